"""`check` reports what misleads an agent, and leaves working files alone."""

import json
import subprocess
from pathlib import Path

import pytest

from persona_tui.review.find_flags import risks_between
from persona_tui.review.flag import FlagKind
from persona_tui.store.reader import PersonaReader
from tests.lint.rule_examples import agent, claude, codex, gemini, modelfile, soul
from tests.store.samples import write

CODEX_ROLE = {".codex/agents/scout.toml": 'developer_instructions = "Look."\n'}
SKILL = "---\nname: style\ndescription: Our style\n---\nBe brief.\n"


@pytest.fixture
def rules_in(cli, tmp_path):
    def check(files):
        write(tmp_path / "project", files)
        return [row["rule"] for row in json.loads(cli("check", tmp_path / "project", "--json").out)]

    return check


def codex_config(keys):
    return {".codex/config.toml": f"[agents.scout]\n{keys}"}


@pytest.mark.parametrize(
    "files",
    [
        CODEX_ROLE | codex_config('description = "Looks"\nconfig_file = "agents/scout.toml"\n'),
        CODEX_ROLE | codex_config('description = "Looks"\nconfig_file = "./agents/scout.toml"\n'),
        claude(agent()) | {".claude/agents/references/scoring.md": "# Scoring\n\nGive 1 to 5.\n"},
        gemini(agent()) | {".gemini/agents/references/scoring.md": "# Scoring\n\nGive 1 to 5.\n"},
        gemini("---\nkind: remote\nname: far\nagent_card_url: https://example.com/card\n---\n"),
        gemini("---\nname: far\nagent_card_json: '{}'\n---\n"),
        claude(agent("tools: Read, Grep, Read\n", "Never push to main.\n\nNever push to main.\n")),
        modelfile("PARAMETER draft_num_predict 4"),
        codex('[mcp_servers.docs]\nurl = "https://example.com"\n[mcp_servers.db]\ncommand = "db"\n'),
    ],
)
def test_working_files_are_clean(rules_in, files):
    assert rules_in(files) == []


@pytest.mark.parametrize(
    ("files", "rules"),
    [
        (CODEX_ROLE | codex_config('config_file = "agents/scout.toml"\n'), ["missing-description"]),
        (
            CODEX_ROLE | codex_config('description = "Looks"\nconfig_file = "agents/other.toml"\n'),
            ["missing-name", "missing-description"],
        ),
        (CODEX_ROLE | {".codex/config.toml": "agents = 3\n"}, ["missing-name", "missing-description"]),
        (codex('[mcp_servers.docs]\nenabled_tools = ["search"]\n'), ["bad-value"]),
        ({".claude/agents/team/scout.md": "You are a scout.\n"}, ["no-front-matter"]),
        (
            {".claude/agents/team/scout.md": "name: scout\ndescription: Looks\n---\nLook.\n"},
            ["no-front-matter"],
        ),
        (gemini("---\nkind: remote\nname: far\n---\n"), ["missing-key"]),
        (gemini("---\nname: far\nagent_card_url: https://example.com\nmodel: pro\n---\n"), ["unknown-key"]),
        (soul("# Soul\n\n<!-- Say who\nyou are. -->\n"), ["empty-prompt"]),
    ],
)
def test_files_that_do_not_work_are_reported(rules_in, files, rules):
    assert rules_in(files) == rules


@pytest.mark.parametrize(
    ("tools", "prompt", "is_reported"),
    [
        ("Read", "Use the AskUserQuestion tool to ask the user which they want.", True),
        ("Read", "If the goal is not clear, ask with `AskUserQuestion`.", True),
        ("Read", "Never use the AskUserQuestion tool.", False),
        ("Read", "You cannot use AskUserQuestion.", False),
        ("Read", "The main agent will then use AskUserQuestion.", False),
        ("Read, Bash", "You never edit files.", True),
        ("Read, Bash", "You never edit tests.", False),
        ("Read, Grep", "You never edit files.", False),
    ],
)
def test_a_prompt_is_held_against_the_tools(rules_in, tools, prompt, is_reported):
    assert rules_in(claude(agent(f"tools: {tools}\n", prompt))) == ["contradicts-access"] * is_reported


@pytest.mark.parametrize(
    ("prompt", "is_reported"),
    [
        ("Read [the guide](docs/gone.md).", True),
        ("Read [`gone.md`](../../docs/gone.md#top), then [again](../../docs/gone.md).", True),
        ("Read [the guide](/docs/gone.md).", True),
        ("Read [the guide](docs/my%20guide.md#top) and [this](<../../docs/my guide.md>).", False),
        ("See [docs](docs/), [the web](https://example.com/a.md) and [above](#top).", False),
        ("Write [Title](url), [it](docs/{name}.md) or [it](path/to/file.md).", False),
        ("Write `[it](gone.md)`.\n\n```\n[it](gone.md)\n```\n\n<!-- [it](gone.md) -->", False),
        ("Save the plan as [plan](plans/plan.md). Later, read [it](plans/plan.md).", False),
        ("Write your findings\nto the [report](report.md). Create a new [log](log.md).", False),
        ("Add a row like [ADR 1](adr/001.md). For example, [Setup](setup.md).", False),
        ("Read [notes](notes.md) if it exists. If [it](a.md) is present, obey it.", False),
        ("Output format:\n\n- [Migration](migrations/one.sql)", False),
        ("## Report template\n\nSee [details](details.md).", False),
        ("Write code according to [the guide](docs/gone.md).", True),
        ("Write tests as described in [the guide](docs/gone.md).", True),
        ("Save your work. Then go to [the guide](docs/gone.md).", True),
        ("For examples, see [the guide](docs/gone.md).", True),
        ("Read [a neighbour](../../../other/README.md).", False),
    ],
)
def test_a_link_to_a_file_that_is_gone(rules_in, prompt, is_reported):
    files = claude(agent(prompt=prompt)) | {"docs/my guide.md": "Hello.\n"}
    assert rules_in(files) == ["missing-reference"] * is_reported


def test_a_file_that_git_ignores_need_not_exist(cli, tmp_path):
    subprocess.run(["git", "init", "-q", tmp_path], check=True)
    text = "@mine.md\nSee [coverage](out/index.html) and [all](out/).\n@gone.md\n"
    write(tmp_path, {"CLAUDE.md": text, ".gitignore": "out/\nmine.md\n"})
    assert [row["line"] for row in cli("check", tmp_path / "CLAUDE.md", "--json").json] == [3]


def test_an_import_that_is_gone_is_reported_on_its_line(cli, tmp_path):
    write(tmp_path, {"CLAUDE.md": "Ask @ada.\r\n@docs/here.md\r\n@docs/gone.md\r\n", "docs/here.md": "Hi.\n"})
    findings = cli("check", tmp_path / "CLAUDE.md", "--json").json
    assert [(row["rule"], row["line"]) for row in findings] == [("missing-reference", 3)]


def test_a_preloaded_skill_must_exist(cli, tmp_path):
    write(Path.home(), {".claude/skills/mine/SKILL.md": SKILL})
    files = claude(agent("skills: [style, push, mine, plugin:lint, old-style]\n"))
    write(tmp_path, files | {".claude/skills/style/SKILL.md": SKILL, ".claude/commands/push.md": "Push.\n"})
    (finding,) = cli("check", tmp_path / ".claude/agents/scout.md", "--json").json
    assert (finding["rule"], finding["line"]) == ("missing-reference", 4)
    assert '"old-style"' in finding["message"]


@pytest.mark.parametrize(("words", "is_reported"), [(500, False), (5000, True)])
def test_descriptions_that_are_too_long_together_are_reported_once(rules_in, words, is_reported):
    files = {}
    for name in ("alpha", "bravo", "delta", "gamma"):
        description = f"{name} " * words
        files[f".claude/agents/{name}.md"] = f"---\nname: {name}\ndescription: {description}\n---\nLook.\n"
    assert rules_in(files) == ["long-descriptions"] * is_reported


@pytest.mark.parametrize("agents", [{}, claude(agent())])
def test_long_descriptions_are_reported_at_a_skill_if_that_has_the_longest(cli, tmp_path, agents):
    files = dict(agents)
    for number in range(70):
        description = "word " * (200 + number)
        files[f".claude/skills/s{number}/SKILL.md"] = f"---\ndescription: {description}\n---\nLook.\n"
    write(tmp_path, files)
    (finding,) = cli("check", tmp_path, "--json").json
    assert (finding["rule"], Path(finding["path"]).parent.name) == ("long-descriptions", "s69")


def test_a_settings_file_is_named_from_the_current_folder(cli, tmp_path, monkeypatch):
    write(tmp_path, claude(agent()) | {".claude/settings.json": "{"})
    monkeypatch.chdir(tmp_path)
    assert [row["path"] for row in cli("check", "--json").json] == [".claude/settings.json"]


def test_a_reference_page_is_not_called_misnamed(cli, tmp_path):
    write(tmp_path, claude(agent()) | {".claude/agents/references/scoring.md": "# Scoring\n"})
    assert "skipped: no front matter: scoring.md" in cli("check", tmp_path).err


def test_a_plain_agent_in_a_plugin_is_claude_codes(cli, tmp_path):
    write(tmp_path, {".claude-plugin/plugin.json": "{}", "agents/scout.md": agent()})
    assert "a Claude Code agent" in cli("sheet", tmp_path / "agents/scout.md").out


def test_a_coding_agents_sheet_has_its_skills_and_no_routing(cli, tmp_path):
    write(tmp_path, claude(agent("skills: [style]\n")))
    sheet = cli("sheet", tmp_path / ".claude/agents/scout.md").out
    assert "- Skills: style" in sheet and "Weight" not in sheet and "Keywords" not in sheet


@pytest.mark.parametrize(
    ("folder", "target", "rules"),
    [
        ("workspace", "shared/a.md", ["not-loaded"]),
        ("workspace", "workspace/a.md", []),
        (".hermes", "a.md", []),
    ],
)
def test_a_soul_that_links_out_of_its_workspace(cli, tmp_path, folder, target, rules):
    write(tmp_path, {target: "You help.\n", f"{folder}/.keep": ""})
    (tmp_path / folder / "SOUL.md").symlink_to(tmp_path / target)
    assert [row["rule"] for row in cli("check", tmp_path / folder / "SOUL.md", "--json").json] == rules


RULES = "Be kind.\n\n- Never push to main.\n- Always cite sources.\n"
FENCED = [
    f"```markdown\n# Soul\n{RULES}```\n",
    f"# Soul\n\n~~~\n{RULES}~~~\n",
    f"```md\n{RULES}\n```\nls\n```\n\nBye.\n```\n",
    f"Hello.\n\n```\n{RULES}",
    f"Hello.\n\n````\n{RULES}```\n",
    f"Hello.\n\n```sh\nls\n\n{RULES}\n```sh\npwd\n```\n",
]


@pytest.mark.parametrize("newline", ["\n", "\r\n"])
@pytest.mark.parametrize("text", FENCED)
def test_a_stray_fence_is_reported_and_hides_no_removal(rules_in, tmp_path, text, newline):
    assert rules_in(soul(text.replace("\n", newline))) == ["open-fence"]
    old = PersonaReader(tmp_path / "project").read()
    write(tmp_path / "project", soul(text.replace("- Never push to main.\n", "").replace("\n", newline)))
    new = PersonaReader(tmp_path / "project").read()
    assert [(flag.kind, flag.old) for flag in risks_between(old, new)] == [
        (FlagKind.REMOVED, "Never push to main.")
    ]


@pytest.mark.parametrize(
    "text",
    [
        "```\nls\n```\n\nBe kind.\n\n```\npwd\n```\n",
        "Reply so:\n\n```markdown\n# Report\n```sh\nls\n```\n```\n",
        "Reply so:\n\n````\n```\n````\n",
        "Run it:\n\n1. ```sh\n   ls\n   ```\n\n```inline``` is fine.\n",
    ],
)
def test_fences_that_close_are_clean(rules_in, text):
    assert rules_in(soul(text)) == []
