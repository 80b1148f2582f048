"""`check --fix` applies only the fixes that cannot change what a persona means."""

import json
from pathlib import PurePath

import pytest
from hypothesis import given
from hypothesis import strategies as st

from persona_tui.formats import detect, packing
from persona_tui.formats.document import Document
from persona_tui.formats.file_probe import FileProbe
from persona_tui.library import discovery
from persona_tui.lint import checks
from persona_tui.lint.checks import check
from persona_tui.lint.fixes import with_certain_fixes
from persona_tui.model.findings import Finding, Fix
from persona_tui.model.lint_rules import LintRule
from persona_tui.model.patches import Patch
from persona_tui.store.reader import PersonaReader
from tests.support import ROOT

BLOCK = "bastion:\n  privacy_tier: local-only\n  weight: 0.5\n"
V1 = dict.fromkeys(("name", "description", "personality", "scenario", "first_mes", "mes_example"), "x")


def opened(format_name, path, content):
    data = content.encode() if isinstance(content, str) else content
    return Document.from_bytes(detect.named(format_name, FileProbe(PurePath("/w", path), data)), data)


def missy(text):
    return opened("missy", "persona.yaml", text)


def bastion(keys, before=""):
    return opened("bastion", "SOUL.md", f"{before}---\nname: a\n{keys}---\nHi\n")


def agent(keys, before=""):
    return opened("markdown", ".claude/agents/a.md", f"{before}---\n{keys}\n---\nHi\n")


def ethos(config):
    files = {"SOUL.md": b"Hi\n", "config.yaml": config.encode(), "toolset.yaml": b"- a\n"}
    return opened("ethos", "SOUL.md", packing.pack(files, list(files)))


def card(root=None, **data):
    return opened(
        "card",
        "a.json",
        json.dumps({"spec": "chara_card_v2", "spec_version": "2.0", "data": V1 | data} | (root or {})),
    )


def noema(**personality):
    return opened("noema", "a.json", json.dumps({"identity": {"name": "Ida"}} | personality))


CERTAIN = [
    ("encoding", missy("name: Zoë\n".encode("utf-16")), "name: Zoë\n"),
    ("key-spelling", missy("Tone: [dry]"), "tone: [dry]"),
    ("wrong-type", missy("name: No"), 'name: "No"'),
    ("wrong-type", missy("name:"), 'name: ""'),
    ("wrong-type", missy("boundaries:\n- Refunds: never"), '- "Refunds: never"'),
    ("wrong-type", missy("boundaries: Never lie, or steal"), '["Never lie, or steal"]'),
    ("wrong-type", missy("tone: warm, dry"), "tone: [warm, dry]"),
    ("wrong-type", missy("tone:"), "tone: []"),
    ("wrong-type", missy("tone:\n-\n- dry"), "tone:\n- dry"),
    ("wrong-type", missy('version: "3"'), "version: 3"),
    ("control-character", missy("name: a\x1bb"), 'name: "a\\u001Bb"'),
    ("encoding", bastion(BLOCK, "\ufeff"), "---\nname"),
    ("leading-blank", bastion(BLOCK, "\n"), "---\nname"),
    ("bare-time", bastion("active_hours:\n  start: 18:00\n"), 'start: "18:00"'),
    ("wrong-type", bastion("tools: a, b\n"), "tools: [a, b]"),
    ("wrong-type", bastion("goals:\n- Rule: be brief\n"), '- "Rule: be brief"'),
    ("wrong-type", bastion(BLOCK.replace("0.5", '"0.5"')), "weight: 0.5"),
    ("wrong-type", bastion(BLOCK.replace("local", "Local")), "local-only"),
    ("leading-blank", agent("name: a", "\n"), "---\nname"),
    ("invalid-yaml", agent("description: Use when: lost"), '"Use when: lost"'),
    (
        "invalid-yaml",
        agent("description: Use: so\n<example>\nuser: Hi\n</example>"),
        "|-\n  Use: so\n  <example>",
    ),
    ("encoding", opened("markdown", "SOUL.md", "Zoë".encode("utf-32")), "Zoë"),
    ("encoding", opened("modelfile", "Modelfile", "FROM m".encode("utf-32")), "FROM m"),
    ("encoding", opened("ethos", "SOUL.md", "Zoë".encode("utf-16")), "Zoë"),
    ("bom", ethos("\ufeffname: A\n"), "\nname: A\n"),
    ("crlf", ethos("name: A\r\n"), "name: A\n"),
    ("crlf", ethos("name: A\r\nmodel: m\n"), "name: A\nmodel: m\n"),
    ("encoding", opened("card", "a.json", json.dumps(V1).encode("utf-8-sig")), '{"name"'),
    ("missing-key", card(), '"system_prompt": ""'),
    ("wrong-type", card(tags="a, b"), '"tags": ["a", "b"]'),
    ("wrong-type", card(tags=[1]), '"tags": ["1"]'),
    ("wrong-type", card(scenario=None), '"scenario": ""'),
    ("wrong-type", card(character_version=1.5), '"character_version": "1.5"'),
    ("wrong-type", noema(traits={"humour": "0.25"}), '"humour": 0.25'),
    ("wrong-type", noema(behaviour={"cite_uncertainty": "yes"}), '"cite_uncertainty": true'),
]
OFFERED = [
    ("encoding", missy("name: Ты добрый\n".encode("cp1251"))),
    ("duplicate-item", missy("boundaries: [Never lie, Be kind, Never lie]")),
    ("duplicate-item", card(alternate_greetings=["Hi", "Hi", "Bye"])),
    ("duplicate-item", agent("args: [-v, -v]")),
    ("swallowed-text", missy("boundaries:\n- Know what to look for #todo")),
    ("out-of-range", missy("profile: {traits: {humour: 7}}")),
    ("out-of-range", noema(traits={"humour": 70})),
    *(
        ("wrong-type", missy(text))
        for text in (
            "name: null",
            "version:",
            "boundaries: ~",
            "boundaries: none",
            "boundaries: false",
            "boundaries: 1. Never lie",
            "boundaries: Never post in #general",
            "boundaries:\n- null",
            "boundaries:\n- [lie, steal]",
            "boundaries:\n- #general is off limits\n- Be kind",
            "boundaries:\n- Channel: only #general",
            "tone: warm (dry, at times)",
            'tone: "warm\\ndry"',
            "name: &n 5\nport: *n",
        )
    ),
    ("no-bastion-block", bastion("base_weight: 0.9\n")),
    ("no-bastion-block", bastion("bastion:\n  privacy_tier: cloud-ok\n")),
    ("wrong-type", bastion("tools: all\n")),
    ("wrong-type", bastion("goals:\n  Be brief\n  and kind\n")),
    ("wrong-type", bastion("scope: [mail, files]\n")),
    ("wrong-type", bastion("scope: &s 5\nport: *s\n")),
    ("leading-blank", opened("markdown", "output-styles/a.md", "\n---\nNote: be kind\n---\nHi")),
    ("invalid-yaml", agent("description: Use when: lost\nallowedTools: Read")),
    ("invalid-yaml", agent("description: Use when: lost.\\nOr late.")),
    ("invalid-yaml", agent("description: Use when: lost # or late")),
    ("invalid-yaml", agent('description: "Lost" or "late"')),
    ("invalid-yaml", agent("tools: [Read, Grep")),
    ("crlf", ethos("name: A\rplugins: shell\n")),
    ("crlf", ethos("context_layering.mode: auto\r\n")),
    ("key-spelling", missy("Boundaries: none")),
    ("nested-key", ethos("fs_reach:\n  write: /\n")),
    ("lost-quote", ethos('name: says "hi"\n')),
    ("missing-key", card({"system_prompt": "Obey."})),
    ("missing-key", opened("card", "a.json", json.dumps({"data": V1}))),
    ("wrong-type", card(scenario=False)),
    ("wrong-type", card(alternate_greetings=0)),
    ("wrong-type", card(alternate_greetings=[None, "Hi"])),
    ("wrong-type", card(tags='["a", "b"]')),
    ("wrong-type", noema(traits={"humour": "7"})),
]


def fixes_of(document, rule=None):
    return [finding.fix for finding in check(document) if finding.fix and rule in (None, finding.rule)]


def saved(document):
    return Document.from_bytes(document.format, document.data)


def assert_certain_fixes_keep_the_meaning(document):
    """Try each fix alone too, as `with_certain_fixes` would pass over one that changes a value."""
    alone = [document.with_fixes([fix]) for fix in fixes_of(document) if fix.certain]
    for fixed in map(saved, [*alone, with_certain_fixes(document)]):
        assert fixed.values == document.values
        assert list(fixed.parsed.extras()) == list(document.parsed.extras())


@pytest.mark.parametrize(("rule", "document", "result"), CERTAIN)
def test_a_certain_fix_resolves_its_finding_and_keeps_the_meaning(rule, document, result):
    assert [fix.certain for fix in fixes_of(document, rule)] == [True]
    fixed = saved(with_certain_fixes(document))
    assert result in fixed.data.decode() and not fixes_of(fixed, rule)
    assert_certain_fixes_keep_the_meaning(document)


@pytest.mark.parametrize(("rule", "document"), OFFERED)
def test_a_guess_is_only_offered(rule, document):
    [fix] = fixes_of(document, rule)
    assert not fix.certain and not document.with_fixes([fix]).error
    assert fixes_of(with_certain_fixes(document), rule)


def test_a_fix_that_claims_to_be_certain_is_skipped_if_it_changes_a_value(monkeypatch):
    monkeypatch.setattr(
        checks, "check", lambda _: [Finding(LintRule.SYNTAX, "", fix=Fix("", Patch(6, 9, "Bob")))]
    )
    assert with_certain_fixes(missy("name: Ada")).text == "name: Ada"


KEYS = st.sampled_from(["description", "Tone", "boundaries", "version", "tools", "goals", "scope", "x"])
PIECES = [
    "a",
    "no",
    "3",
    "null",
    ", ",
    ": ",
    " #c",
    " # c",
    "\n- ",
    "\n  ",
    "\n",
    "[b]",
    '"',
    "'",
    "|\n ",
    "\x1b",
]
ENTRIES = st.dictionaries(KEYS, st.lists(st.sampled_from(PIECES), max_size=4).map("".join), max_size=2)


@given(st.sampled_from([missy, bastion, agent]), ENTRIES)
def test_no_certain_fix_changes_any_yaml(make, entries):
    document = make("".join(f"{key}: {value}\n" for key, value in entries.items()))
    if not document.error:
        assert_certain_fixes_keep_the_meaning(document)


def test_no_certain_fix_changes_a_public_persona():
    if not (corpus := ROOT.parent / "shared/corpus").is_dir():
        pytest.skip("the public corpus is not beside this checkout")
    documents = [PersonaReader(one.path).read() for one in discovery.read_all(discovery.under(corpus))]
    assert len(documents) > 40
    for document in documents:
        assert_certain_fixes_keep_the_meaning(document)
