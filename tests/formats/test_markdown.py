from pathlib import PurePath

import pytest
import yaml
from hypothesis import given
from hypothesis import strategies as st

from persona_tui.formats import detect, packing
from persona_tui.formats.agents.claude.format import AgentFormat, OutputStyleFormat, UnknownAgentFormat
from persona_tui.formats.agents.opencode.format import OpenCodeFormat
from persona_tui.formats.document import Document
from persona_tui.formats.file_probe import FileProbe
from persona_tui.formats.markdown.format import MarkdownFormat
from persona_tui.formats.project.command import CommandFormat
from persona_tui.formats.project.skill import SkillFormat
from persona_tui.formats.soul.files import FILES
from persona_tui.formats.soul.format import SoulFormat
from persona_tui.lint.checks import check
from persona_tui.lint.fixes import with_certain_fixes
from persona_tui.model.errors import PersonaError
from persona_tui.render.prompt import system_prompt
from tests.support import recognised_as
from tests.syntax.test_front_matter import (
    FORMS,
    RUN_ON,
    TEXTS,
    assert_each_edit_is_alone,
    corpus,
    values_for,
)

BODY, TOOLS, EMOJI = "identity_description", "capabilities.toolset", "presentation.emoji"
AGENT = """\
---
name: scout
description: Finds things.
tools: Read, Agent(a, b)
maxTurns: 5
background: false
version: 1.10
ports: [80]
a.b: text
hooks:
  stop: [{run: x}]
---

You are a scout.
"""
IDENTITY = """\
# Who am I?

- **Name:** _Pip_
- **Creature:**
  _(AI? robot? familiar? ghost in the machine? something weirder?)_
- **Role:** Guide
- **Vibe:** not set yet
"""
AGENT_PATH = ".claude/agents/scout.md"


def probe(path, text):
    return FileProbe(PurePath("/w", path), None if text is None else text.encode())


def opened(text, path=AGENT_PATH):
    return Document.from_bytes(detect.named("markdown", probe(path, text)), text.encode())


def soul(text="Be kind.\n", identity=None):
    files = {"SOUL.md": text.encode()} | ({} if identity is None else {"IDENTITY.md": identity.encode()})
    return Document.from_bytes(detect.named("markdown", probe("SOUL.md", text)), packing.pack(files, FILES))


def identity_of(document):
    return packing.unpack(document.data, "SOUL.md")["IDENTITY.md"].decode()


def rules(document):
    return {finding.rule for finding in check(document)}


@pytest.mark.parametrize(
    ("path", "text", "kind"),
    [
        ("Soul.md", "Hello", SoulFormat),
        ("agents/pip/SOUL.md", "Hello", SoulFormat),
        ("IDENTITY.md", IDENTITY, SoulFormat),
        (".claude/agents/deep/x.md", "---\nname: [\n", AgentFormat),
        ("plugin/agents/x.md", "---\nname: a\ndescription: b\n---\n", UnknownAgentFormat),
        ("x.md", AGENT, AgentFormat),
        ("x.md", RUN_ON, AgentFormat),
        (".claude/output-styles/x.md", AGENT, OutputStyleFormat),
        ("plugin/output-styles/x.md", "Be terse.", OutputStyleFormat),
        ("x.md", "---\nkeep-coding-instructions: true\n---\n", OutputStyleFormat),
        ("SOUL.md", "---\nbase_weight: 1\n---\n", None),
        ("personalities/owl/SOUL.md", "Hello", None),
        ("docs/identity.md", "Name: yours", None),
        (".claude/agents/README.md", "# Agents", None),
        (".claude/commands/x.md", AGENT, CommandFormat),
        ("x/SKILL.md", AGENT, SkillFormat),
        ("docs/agents/intro.md", "---\ntitle: a\ndescription: b\n---\n", None),
        ("post.md", "---\ntitle: a\nname: b\ndescription: c\nmodel: T\n---\n", None),
        ("x.md", "---\nname: a\ndescription: b\ntools:\n  bash: false\n---\n", OpenCodeFormat),
        ("prompt.txt", "You are a scout.", None),
    ],
)
def test_recognising(path, text, kind):
    found = detect.recognised(probe(path, text))
    found = found if found and found.name == "markdown" else None
    assert (found and type(found)) == kind
    assert found in (None, detect.named("markdown", probe(path, text)))


@pytest.mark.parametrize(
    ("path", "kind"),
    [
        (".claude/agents/x.md", AgentFormat),
        ("output-styles/x.md", OutputStyleFormat),
        ("SOUL.md", SoulFormat),
        ("x.md", MarkdownFormat),
    ],
)
def test_a_new_file_goes_by_its_place_and_opens_as_the_same_kind(path, kind):
    file_format = detect.named("markdown", probe(path, None))
    new = Document(file_format, file_format.default_text()).with_values({BODY: "# Hi\nYou help."})
    new = new.with_values(file_format.required(new.values))
    assert file_format == kind() == opened(new.text, path).format
    assert system_prompt(new).text == "# Hi\nYou help."
    assert all(len(field.label) <= 15 and len(field.help) <= 90 for field in file_format.fields)


def test_a_new_agent_gets_a_slug_and_a_description():
    assert AgentFormat().required({"name": "Zoë Q", BODY: "# Hi\nYou help."}) == {
        "name": "zoe-q",
        "description": "You help.",
    }


def test_extra_keys_are_fields_and_keep_their_types():
    document = opened(AGENT)
    assert [f.name for f in document.format.fields if f.section == "Settings"][-4:] == [
        "background",
        "own_version",
        "ports",
        "a_b",
    ]
    assert set(document.parsed.extras()) == {"hooks:"}
    changes = {"maxTurns": "9", "background": True, "own_version": "1.20", "ports": ("80", "443"), "a_b": "7"}
    assert document.with_values(changes).text == AGENT.replace(
        "5\nbackground: false\nversion: 1.10\nports: [80]\na.b: text",
        '9\nbackground: true\nversion: 1.20\nports: [80, 443]\na.b: "7"',
    )


def test_a_text_with_other_keys_still_reads():
    older = opened(AGENT).with_text("---\nname: a\nports: {http: 80}\nbackground: sometimes\nnew: 1\n---\nHi")
    assert (older.values["name"], older.values["background"], older.values["a_b"]) == ("a", None, None)
    assert set(older.parsed.extras()) == {"ports:", "background:", "new:"}


@pytest.mark.parametrize(
    ("before", "after"),
    [
        ("Read, Agent(a, b)", "Agent(a, b), Grep"),
        ('["Read"]', '["Agent(a, b)", "Grep"]'),
        ("*", "Agent(a, b), Grep"),
    ],
)
def test_tools_keep_their_form_and_none_is_not_all(before, after):
    document = opened(f"---\ntools: {before}\n---\n")
    assert document.with_values({TOOLS: ("Agent(a, b)", "Grep")}).text == f"---\ntools: {after}\n---\n"
    assert document.with_values({TOOLS: ()}).text == "---\ntools: []\n---\n"


def test_a_plain_prompt_has_only_its_own_fields():
    assert opened("Hi\n", "p.txt").values == {BODY: "Hi"}
    document = opened("---\nname: Pip\ntone: warm, dry\nprofile: x\n---\nHi", "p.md")
    assert document.values == {"name": "Pip", "tone": ("warm", "dry"), "own_profile": "x", BODY: "Hi"}
    assert document.persona.profile == {}


def test_identity_lines_keep_their_decoration():
    document = soul(identity=IDENTITY)
    assert [document.values[name] for name in ("name", "creature", "vibe")] == ["Pip", None, None]
    assert set(document.parsed.extras()) == {"- **Role:** Guide"}
    changed = document.with_values({"name": "Zoë", "creature": "Owl", "vibe": "calm", EMOJI: "🦉"})
    assert identity_of(changed) == IDENTITY.replace("Pip", "Zoë").replace("ture:**", "ture:** Owl").replace(
        "not set yet", "calm\n- **Emoji:** 🦉"
    )


def test_the_last_label_wins_and_unsetting_leaves_none():
    document = soul(identity="Name: One\n* name: Two\nName:\n")
    assert identity_of(document.with_values({"name": "Three"})) == "Name: One\n* name: Three\nName:\n"
    assert identity_of(document.with_values({"name": None})) == "Name:\n"


def test_setting_an_identity_field_creates_the_file_and_changes_the_preview():
    assert system_prompt(soul()).text == "Be kind."
    named = soul().with_values({"name": "Pip"})
    assert packing.unpack(named.data, "SOUL.md") == {
        "SOUL.md": b"Be kind.\n",
        "IDENTITY.md": b"- Name: Pip\n",
    }
    assert system_prompt(named).text == (
        "# Project Context\n\n## SOUL.md\n\nBe kind.\n\n## IDENTITY.md\n\n- Name: Pip"
    )


def test_a_name_in_front_matter_is_edited_there():
    document = soul("---\nname: Pip\nsummary: s\n---\nHi")
    assert (
        document.with_values({"name": "Zoë", "summary": "t"}).data.decode()
        == "---\nname: Zoë\nsummary: t\n---\nHi"
    )


@pytest.mark.parametrize("value", ["a\nb", "*a*", "not set yet"])
def test_identity_refuses_what_openclaw_would_misread(value):
    with pytest.raises(PersonaError, match="vibe cannot hold"):
        soul().with_values({"vibe": value})


@pytest.mark.parametrize(
    ("document", "rule", "is_fixed"),
    [
        (opened(RUN_ON), "invalid-yaml", False),
        (opened(RUN_ON.replace("\\n", " ")), "invalid-yaml", True),
        (opened(AGENT.replace("maxTurns", "name")), "invalid-yaml", False),
        (opened("\n" + AGENT), "leading-blank", True),
        (opened(AGENT.replace("things.", "#bugs")), "swallowed-text", False),
        (opened("---\nname: a\n---\n"), "missing-description", False),
        (opened("Hi"), "no-front-matter", False),
        (soul(identity="Emoji: your signature, a crab"), "not-an-emoji", False),
        (opened("---\ntools:\n---\n"), "blank-tools", False),
        (opened("---\ntools: {bash: true}\n---\n"), "wrong-type", False),
        (opened(AGENT.replace("name: scout", "name: The Scout")), "agent-name", False),
        (opened("Hi", "output-styles/x.md"), "coding-instructions", False),
        (soul("---\na: b: c\n---\n", "Name: Pip"), "invalid-yaml", True),
        (soul(identity="Name: a\nName: b"), "repeated-label", False),
        (soul(identity="- **Name:**\n  Pip"), "value-below-label", False),
        (soul(identity="- **Avatar:**\n  https://example.com/a.png"), "value-below-label", False),
    ],
)
def test_findings(document, rule, is_fixed):
    assert rule in rules(document)
    assert (rule not in rules(with_certain_fixes(document))) == is_fixed
    assert with_certain_fixes(document).values == document.values


def test_valid_files_have_no_findings():
    assert not rules(opened(AGENT)) | rules(soul(identity=IDENTITY))


@given(
    st.sampled_from([AGENT, "---\ndescription: a: b\nuser: c\ntools: *\n---\n", "Hi"]),
    values_for(AgentFormat().fields),
)
def test_what_is_written_reads_back(text, changes):
    before = opened(text)
    try:
        after = Document.from_bytes(before.format, before.with_values(changes).data)
    except PersonaError as error:
        # Only a name, an empty description or a tool can be one that Claude Code has no way to read.
        assert changes.keys() & {"name", "capabilities.toolset", "disallowedTools"} or "description" in str(
            error
        )
        return
    assert after.values == {**before.values, **changes}
    if text == AGENT and "description" in changes:
        assert (
            yaml.safe_load(after.text[3:].partition("---")[0] + "\n").get("description")
            == changes["description"]
        )


PIECES = [*(AGENT + RUN_ON + IDENTITY).splitlines(keepends=True), *"[]{}:#&*_|-\r\t\n ", "==> SOUL.md <==\n"]
RANDOM_TEXT = st.lists(st.sampled_from(PIECES), max_size=8).map("".join)


@given(RANDOM_TEXT, st.sampled_from([AGENT_PATH, "x.md"]), st.data())
def test_any_text_gives_a_result_or_an_error(keys, path, data):
    document = opened(f"---\n{keys}\n---\n", path)
    assert bool(with_certain_fixes(document).error) == bool(document.error)
    changes = data.draw(values_for(document.format.fields))
    try:
        expected = {**document.values, **changes}
        written = document.with_values(changes)
    except PersonaError:
        return
    assert Document.from_bytes(document.format, written.data).values == expected


@given(RANDOM_TEXT, RANDOM_TEXT, st.sampled_from(["name", "vibe", EMOJI]), st.none() | TEXTS)
def test_any_identity_takes_an_edit_or_refuses_it(text, identity, name, value):
    document = soul(text, identity)
    check(document)
    try:
        written = document.with_values({name: value})
    except PersonaError:
        return
    after = Document.from_bytes(document.format, written.data).values
    assert {**after, name: None} == {**document.values, name: None}
    assert (after[name] or "").strip() == (value or "").strip()


@pytest.mark.parametrize("encoding", FORMS)
@pytest.mark.parametrize(
    ("folder", "kind"),
    [("claude-subagent", AgentFormat), ("claude-output-style", OutputStyleFormat), ("soul-md", SoulFormat)],
)
def test_the_corpus(folder, kind, encoding):
    for path in corpus(folder):
        data = encoding(path.read_bytes())
        file_format = recognised_as("markdown", FileProbe(path, data))
        assert type(file_format) is kind
        if path.name == "IDENTITY.md":
            data = packing.pack(
                {"SOUL.md": encoding(path.with_name("SOUL.md").read_bytes()), path.name: data}, FILES
            )
            assert Document.from_bytes(file_format, data).values["name"]
        assert_each_edit_is_alone(file_format, data)
