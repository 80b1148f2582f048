"""Commands and checks on personas that are prose."""

import json

import pytest

HEAD = "---\nname: scout\ndescription: Reviews the code base\ntools: Read, Bash\n---\n"
BODY = (
    "You review the code\nbase.\n\n## Boundaries\n\n* **Never** push\n  to main.\n\n## Style\n\nBe brief.\n"
)


@pytest.fixture
def agent(tmp_path):
    path = tmp_path / ".claude/agents/scout.md"
    path.parent.mkdir(parents=True)
    path.write_text(HEAD + BODY)
    return path


def test_replace_covers_every_field_and_a_wrapped_phrase(cli, agent):
    result = cli("edit", agent, "--replace", "code base", r"repo\1")
    assert agent.read_text() == (HEAD + BODY).replace("code\nbase", "code base").replace(
        "code base", r"repo\1"
    )
    assert "Description:" in result.out and "Prompt:" in result.out


def test_replace_keeps_a_line_break_between_the_words(cli, agent):
    cli("edit", agent, "--replace", "push to main", "commit to main")
    assert "commit\n  to main" in agent.read_text()


def test_replacing_what_is_not_there_is_refused(cli, agent):
    result = cli("edit", agent, "--replace", "BE BRIEF", "x", "--name", "other")
    assert result.code == 1 and "capitals" in result.err and agent.read_text() == HEAD + BODY


def test_replace_reaches_a_lorebook(cli, tmp_path):
    entry = {"keys": ["Rome"], "content": "Rome is old.", "enabled": True}
    card = tmp_path / "card.json"
    card.write_text(
        json.dumps({"spec": "chara_card_v2", "data": {"name": "A", "character_book": {"entries": [entry]}}})
    )
    assert cli("edit", card, "--replace", "Rome", "Oslo").code == 0
    assert "Rome" not in card.read_text() and card.read_text().count("Oslo") == 2


@pytest.mark.parametrize("newline", ["\n", "\r\n"])
def test_boundaries_are_added_and_removed_in_prose(cli, agent, newline):
    agent.write_text(HEAD + BODY, newline=newline)
    assert cli("edit", agent, "--add", "boundaries=Ask first.").code == 0
    assert cli("edit", agent, "--remove", "boundaries=Never push to main").code == 0
    expected = HEAD + BODY.replace("**Never** push\n  to main.", "Ask first.")
    assert agent.read_bytes() == expected.replace("\n", newline).encode()


@pytest.mark.parametrize("name", ["tools", "Toolset", "toolset", "capabilities.toolset"])
def test_a_field_is_named_by_its_key_or_label(cli, agent, name):
    result = cli("edit", agent, "--remove", f"{name}=Bash")
    assert "Toolset: -Bash" in result.out and "tools: Read\n" in agent.read_text()
    assert "Toolset has no item" in cli("edit", agent, "--remove", f"{name}=Bash").err


def test_converting_to_missy_lifts_the_boundaries(cli, agent, tmp_path):
    assert cli("convert", agent, tmp_path / "persona.yaml", "--to", "missy").code == 0
    fields = cli("show", tmp_path / "persona.yaml", "--json").json["fields"]
    assert fields["boundaries"] == ["**Never** push to main."]
    assert "push" not in fields["identity_description"] and "Be brief." in fields["identity_description"]


@pytest.mark.parametrize(
    ("tools", "body", "rule"),
    [
        ("Read, Write", "Hi.\nYou are **read-only**: never modify files.", "contradicts-access"),
        ("Read", "Hi.\nUse the Write tool to save the report.", "contradicts-access"),
        ("Read", "- Always cite the sources\n- Never cite sources.", "contradiction"),
        ("Read", "Never push to main.\n**Never** push to main!", None),
        ("Read", "**Will:**\n- Guess\n**Will not:**\n- Sing", None),
        ("Read", "Use emoji.\nNever use emoji.", "contradiction"),
        ("Read", "Hi.\nUse WebFetch to get the docs.", "contradicts-access"),
        ("Read", "## Python\nAlways use tabs.\n## Go\nNever use tabs.", None),
        ("Read", "Always use C++. Never use C. Always run `rm -i`. Never run `rm -I`.", None),
        ("Read", "You are read-only.\nNever use the Write tool.", None),
        ("Read, Write", "When planning, do not modify files.\nDo not edit files outside src.", None),
        ("Read, Write", "Give the database user read-only access.", None),
        ("Read", "## When drafting\nAlways guess.\n## When editing\nNever guess.", None),
        ("Read", "## Go\n- Run the tests\n## Rust\n- Run the tests", None),
        ("Read", "Never push to main.\n```\nNever push to main.\n```", None),
    ],
)
def test_check_reads_the_prose(cli, agent, tools, body, rule):
    agent.write_text(HEAD.replace("Read, Bash", tools) + body)
    found = [(one["rule"], one["line"]) for one in cli("check", agent, "--json").json]
    assert found == ([(rule, 7)] if rule else [])


def test_size_warnings_name_the_sections(cli, tmp_path):
    soul = tmp_path / "SOUL.md"
    soul.write_text(
        "".join(f"## {title}\n{'word ' * size}\n" for title, size in (("Tone", 90), ("Lore", 5000)))
    )
    (tmp_path / ".persona-tui.yaml").write_text("budget: 20000\n")
    found = cli("check", soul, "--json").json
    assert {one["rule"] for one in found if '"Lore" 25,' in one["message"]} == {"over-budget", "cut-text"}


def test_a_misspelt_card_key_gets_the_nearest(cli, tmp_path):
    card = tmp_path / "card.json"
    card.write_text(json.dumps({"spec": "chara_card_v2", "data": {"name": "A", "personalty": "dry"}}))
    assert "did you mean `personality`" in cli("check", card).out


def test_an_example_turn_can_be_added_twice(cli, tmp_path):
    path = tmp_path / "Modelfile"
    path.write_text("FROM base\nMESSAGE assistant no\n")
    assert cli("edit", path, "--add", "messages=assistant: no").code == 0
    assert path.read_text().count("MESSAGE assistant") == 2
