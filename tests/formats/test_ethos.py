import codecs
import re
from pathlib import PurePath

import pytest
from hypothesis import given
from hypothesis import strategies as st

from persona_tui.formats import detect, packing
from persona_tui.formats.document import Document
from persona_tui.formats.ethos.format import EthosFormat
from persona_tui.formats.file_probe import FileProbe
from persona_tui.lint.checks import check
from persona_tui.lint.fixes import with_certain_fixes
from persona_tui.model.errors import PersonaError
from persona_tui.model.field_names import from_text
from persona_tui.model.fields import Kind
from persona_tui.render.prompt import system_prompt
from persona_tui.review.find_flags import risks_between
from tests.support import ROOT, recognised_as

ETHOS = EthosFormat()
SOUL, CONFIG, TOOLS = ETHOS.bundle.names
IDENTITY = "identity_description"
MODEL = "capabilities.model"
TOOLSET = "capabilities.toolset"
SITES = "capabilities.decisions.sites"
LOAD_ERRORS = {
    "nested-key",
    "bad-mode",
    "approval-off",
    "shallow-item",
    "crlf",
    "inline-comment",
    "lost-quote",
    "list-syntax",
    "block-text",
}
OWL = """\
# Night shift
name:   Owl
description: 'Watches the logs'
model.default: small
provider: ollama
capabilities: logs, alerts
mcp_servers: pager wiki
budgetCapUsd: 2
safety:
  approvalMode: smart
  deny:
    - rm
"""
FORMS = {
    "plain": lambda text: text.encode(),
    "bom": lambda text: codecs.BOM_UTF8 + text.encode(),
    "crlf": lambda text: text.replace("\n", "\r\n").encode(),
    "utf-16": lambda text: text.encode("utf-16"),
    "unfinished": lambda text: text.removesuffix("\n").encode(),
}
CORPUS = sorted((ROOT.parent / "shared/corpus/ethos").glob("*/*"))


def folder(config=OWL, soul="# Owl\n\nI watch.\n", tools="- read_file\n"):
    given = {SOUL: soul, CONFIG: config, TOOLS: tools}
    files = {}
    for name, text in given.items():
        if text is not None:
            files[name] = text.encode() if isinstance(text, str) else text
    return files


def opened(files):
    return Document.from_bytes(ETHOS, ETHOS.bundle.pack(files))


def personality(*args, **texts):
    return opened(folder(*args, **texts))


def files_of(document):
    return packing.unpack(document.data, SOUL)


def rules(document):
    return [(finding.rule, *document.place_of(finding.line)) for finding in check(document)]


def as_ethos_reads(config):
    pairs = (re.fullmatch(r"([\w.]+):([^\r]+)", line, re.ASCII) for line in config.decode().split("\n"))
    return {pair[1]: re.sub(r"""^["']|["']$""", "", pair[2].strip(" \t")) for pair in pairs if pair}


def another(field, value):
    if field.kind is Kind.MODES:
        return ("approvals: shadow",)
    if field.is_list:
        return (*(value or ())[1:], "café")
    if field.choices:
        return field.choices[-1]
    return "🦉" if field.rule else 'Zoë: says "hi"'


def assert_each_field_edits_alone(document):
    for field in ETHOS.fields:
        change = {field.name: another(field, document.values[field.name])}
        edited = Document.from_bytes(ETHOS, document.with_values(change).data)
        assert edited.values == {**document.values, **change}
        before = files_of(document)
        after = files_of(edited)
        assert sum(before.get(name) != after.get(name) for name in ETHOS.bundle.names) == 1


def test_reads_the_three_files_and_nothing_else():
    document = personality()
    assert {name: value for name, value in document.values.items() if value is not None} == {
        "name": "Owl",
        "description": "Watches the logs",
        IDENTITY: "# Owl\n\nI watch.",
        MODEL: "small",
        "capabilities.provider": "ollama",
        TOOLSET: ("read_file",),
        "abilities": ("logs", "alerts"),
        "capabilities.mcp_servers": ("pager", "wiki"),
    }
    assert list(document.parsed.extras()) == ["budgetCapUsd:", "safety:", "# Night shift"]
    assert document.persona.capabilities["toolset"] == ["read_file"]
    assert check(document) == []


@pytest.mark.parametrize(
    ("line", "name"),
    [
        ("name: Owl # x", "Owl # x"),
        ('name: says "hi"', 'says "hi'),
        ("name: 'it''s'", "it''s"),
        (r'name: "a\nb"', r"a\nb"),
        ("name:Owl", "Owl"),
        ("name: A\nname: B", "B"),
        ("name: ", ""),
        ("name:", None),
        (" name: Owl", None),
    ],
)
def test_a_line_reads_as_ethos_reads_it(line, name):
    assert personality(f"{line}\n").values["name"] == name


def test_an_edit_keeps_spacing_quotes_and_all_else():
    edited = personality().with_values({"name": "Hoot", "description": "Sleeps", "platform": "cli"})
    expected = OWL.replace("Owl", "Hoot").replace("Watches the logs", "Sleeps") + "platform: cli\n"
    assert files_of(edited) == folder(expected)
    assert files_of(personality().with_values({IDENTITY: "I sleep."})) == folder(soul="I sleep.\n")


def test_unsetting_a_key_removes_its_repeats():
    assert files_of(personality("name: A\nx: 1\nname: B\n").with_values({"name": None}))[CONFIG] == b"x: 1\n"


@pytest.mark.parametrize(
    ("before", "changes", "after"),
    [
        ("model: a\n", {MODEL: "b"}, "model.default: b\n"),
        ("model: a\nmodel.deep: d\n", {MODEL: "b"}, "model: a\nmodel.deep: d\nmodel.default: b\n"),
        ("model: a\nmodel.default: d\n", {MODEL: None}, ""),
        ("model: a\n", {"model_deep": "d"}, "model.default: a\nmodel.deep: d\n"),
        ("model: a\n", {"model_deep": "d", MODEL: "b"}, "model.default: b\nmodel.deep: d\n"),
        ("model.deep: d\n", {"model_deep": None, MODEL: "b"}, "model.default: b\n"),
        ("decisions.sites.a: on\n", {SITES: ("b: off",)}, "decisions.sites.b: off\n"),
        ("plugins:\nx: 1\n", {"capabilities.plugins": ("a", "b")}, "plugins: a b\nx: 1\n"),
        ("", {"capabilities.fs_reach.read": ("${CWD}", "~/a b")}, "fs_reach.read: ${CWD}, ~/a b\n"),
        ("x: 1\r\nname: A\r\ny: 2\n", {"name": "B"}, "x: 1\r\nname: B\r\ny: 2\n"),
    ],
)
def test_an_edit_takes_effect(before, changes, after):
    assert files_of(personality(before).with_values(changes))[CONFIG].decode() == after


@pytest.mark.parametrize(
    ("config", "changes", "reason"),
    [
        ("", {"description": "a\nb"}, "one line"),
        ("", {"name": "a\u2028b"}, "one line"),
        ("", {"abilities": ("a, b",)}, "commas"),
        ("", {"capabilities.plugins": ("a b",)}, "spaces"),
        ("", {SITES: ("model-routing: on",)}, "never read"),
        ("", {TOOLSET: (" ",)}, "not a tool"),
        ("", {"presentation.emoji": "owl"}, "one emoji"),
        ("model: a\nmodel.deep: d\n", {"model_deep": None}, "would then read capabilities.model"),
        ("safety:\n  approvalMode: off\n", {"platform": "slack"}, "fail to load"),
    ],
)
def test_refuses_what_ethos_cannot_hold(config, changes, reason):
    with pytest.raises(PersonaError, match=reason):
        personality(config).with_values(changes)


@pytest.mark.parametrize(
    "key", ["abilities", "model", "model.default", "model.deep", "fs_reach.read", "toolset"]
)
def test_set_reaches_a_field_by_its_key(key):
    document = personality()
    [(name, value)] = from_text(ETHOS.fields, document.values, key, "x").items()
    assert document.with_values({name: value}).values[name] in ("x", ("x",))


@pytest.mark.parametrize(
    ("tools", "value"),
    [(None, None), ("", None), ("\n", ()), ("# none", ()), ("[a, b]\n", ()), (codecs.BOM_UTF16_LE, ())],
)
def test_only_a_toolset_of_no_bytes_allows_every_tool(tools, value):
    document = personality(tools=tools)
    assert document.values[TOOLSET] == opened(files_of(with_certain_fixes(document))).values[TOOLSET] == value
    assert any(finding.rule == "every-tool" for finding in check(document)) == (value is None)


@pytest.mark.parametrize("tools", [None, "", "- a", "- a\n- b\n", "# why\n- a\n", "- a\r\n"])
def test_an_emptied_toolset_is_a_comment(tools):
    emptied = files_of(personality(tools=tools).with_values({TOOLSET: ()}))
    assert re.fullmatch(rb"#.*\n?", emptied[TOOLS])
    assert opened(emptied).values[TOOLSET] == ()


def test_toolset_edits_keep_comments_in_place():
    document = personality(tools="  - a\n  # why b\n  - b\n  - c\n")
    edited = document.with_values({TOOLSET: ("z", "a", "b", "d")})
    assert files_of(edited)[TOOLS] == b"  - z\n  - a\n  # why b\n  - b\n  - d\n"
    with pytest.raises(PersonaError, match="comments"):
        document.with_values({TOOLSET: None})


def test_allowing_every_tool_removes_the_file_and_is_flagged():
    emptied = personality().with_values({TOOLSET: ()})
    widened = emptied.with_values({TOOLSET: None})
    assert files_of(widened) == folder(tools=None)
    assert list(map(str, risks_between(emptied, widened))) == ["every tool allowed"]
    assert files_of(emptied.with_values({TOOLSET: ("read_file",)})) == folder()


@pytest.mark.parametrize("encoding", FORMS)
def test_every_form_reads_clean_and_is_kept(encoding):
    def encoded(config):
        return {name: FORMS[encoding](data.decode()) for name, data in folder(config).items()}

    document = opened(encoded(OWL))
    assert document.values == personality().values
    assert files_of(document.with_values({"name": "Zoë"})) == encoded(OWL.replace("Owl", "Zoë"))
    expected = {"plain": [], "unfinished": [], "utf-16": ["encoding"] * 3}.get(encoding, [encoding])
    assert [finding.rule for finding in check(document)] == expected
    assert check(with_certain_fixes(document)) == []
    assert as_ethos_reads(files_of(with_certain_fixes(document))[CONFIG]) == as_ethos_reads(OWL.encode())


@pytest.mark.parametrize(
    ("config", "rule", "line", "fixed"),
    [
        ("a: 1\nname: A\r\n", "crlf", 2, "a: 1\nname: A\n"),
        ("name: A\nname: B\n", "duplicate-key", 1, None),
        ('name: "Owl" # x\n', "inline-comment", 1, '# x\nname: "Owl"\n'),
        ('name: says "hi"\n', "lost-quote", 1, 'name: "says "hi""\n'),
        ("name: 'it''s'\n", "escape", 1, None),
        ("description: >-\n", "block-text", 1, None),
        ("name: A\n  folded\n", "ignored-line", 2, None),
        ("plugins:\n  - a\n", "ignored-line", 1, None),
        ("voice.languages.pt-BR: x\n", "ignored-line", 1, None),
        ("safety.approvalMode: manual\n", "ignored-line", 1, None),
        ('capabilities: [a, "b"]\n', "list-syntax", 1, "capabilities: a, b\n"),
        ("plugins: a, b\n", "list-syntax", 1, "plugins: a b\n"),
        ("dreaming.enable: Yes\n", "boolean", 1, "dreaming.enable: true\n"),
        ("model: a\n", "ignored-model", 1, "model.default: a\n"),
        ("display.emoji: owl\n", "ignored-value", 1, None),
        ("voice.call_style: Orb\n", "ignored-value", 1, None),
        ("safety:\n  deny:\n  - rm\n", "shallow-item", 3, None),
        ("voice:\n  # v\n  tts_voice: a\n", "nested-key", 1, "  # v\nvoice.tts_voice: a\n"),
        ("context_layering.mode: auto\n", "bad-mode", 1, None),
        ("safety:\n  approvalMode:\n", "bad-mode", 2, None),
        ("safety:\n  denyRules: [x]\n", "list-syntax", 2, None),
        ("voice.languages:\n  pt: x\n", "ignored-line", 1, None),
        ("fs_reach.wirte: /a\n", "misspelt-key", 1, "fs_reach.write: /a\n"),
        ("provider: antropic\n", "unknown-value", 1, "provider: anthropic\n"),
        ("model.deep: claude-x\n", "no-provider", 1, "model.deep: claude-x\nprovider: anthropic\n"),
        ("safety:\n  approvalMode: never\n", "bad-mode", 2, None),
        ("platform: email\nsafety:\n  approvalMode: off\n", "approval-off", 3, None),
    ],
)
def test_config_findings(config, rule, line, fixed):
    document = personality(config)
    assert rules(document) == [(rule, CONFIG, line)]
    [finding] = check(document)
    assert (finding.severity == "error") == (rule in LOAD_ERRORS and finding.field != "description")
    assert (finding.fix and files_of(document.with_fixes([finding.fix]))) == (fixed and folder(fixed))


def test_findings_in_the_other_files():
    document = personality(tools='- a\n- "b" # why\n[c]\n')
    assert rules(document) == [("tool-name", TOOLS, 2), ("ignored-line", TOOLS, 3)]
    assert with_certain_fixes(document) == document
    assert files_of(document.with_fixes([check(document)[0].fix]))[TOOLS] == b"- a\n# why\n- b\n[c]\n"
    assert rules(personality(soul="\nHi\n# Core\na\n# Expression\nb\n")) == [("lost-preamble", "", 2)]
    assert rules(personality(None, soul=None))[0][0] == "no-soul"


@pytest.mark.parametrize(
    ("place", "files", "is_ethos"),
    [
        ("personalities/owl", folder(None, tools=None), True),
        ("personalities/owl", folder("voice:\n  a: b\n", None, None), True),
        ("owl", folder(None), True),
        ("owl", folder(soul=None), True),
        ("owl", folder(tools=None), True),
        ("owl", folder("name: Owl\nmodel: a\n", tools=None), True),
        ("owl", folder(b"\xef\xbb\xbffs_reach.read: a\r\n", None, None), True),
        ("owl", folder(None, tools=None), False),
        ("owl", folder(None, None), False),
        ("personalities/owl", {}, False),
        ("personalities/owl", folder(None, "---\nname: a\nbastion:\n  weight: 1\n---\n", None), False),
        ("hermes", folder("name: a\ndescription: b\nmodel:\n  default: c\n", tools=None), False),
        ("hermes", folder("model: a\nprovider: b\n", tools=None), False),
        ("app", folder("name: shop\ndescription: A shop\n", None, None), False),
        ("app", folder("db:\n  port: 1\n", None, "lint:\n  on: true\n"), False),
        (".ethos", folder("personality: owl\nmodel.deep: a\n", None, None), False),
        ("app", folder(b"\xff\xd8\0\0", tools=None), False),
    ],
)
def test_recognises_a_folder_from_any_of_its_files(place, files, is_ethos):
    for name in {SOUL, *files}:
        probe = FileProbe(PurePath("/", place, name), files.get(name), files.get)
        assert recognised_as("ethos", probe) == (ETHOS if is_ethos else None)
        assert detect.named("ethos", probe) == ETHOS
    assert recognised_as("ethos", FileProbe(PurePath("/", place, "README.md"), b"Hello", files.get)) is None


def test_a_new_folder_has_no_tools_and_takes_every_field():
    new = Document(ETHOS, ETHOS.default_text())
    assert (new.values[TOOLSET], check(new), system_prompt(new).parts) == ((), [], ())
    assert_each_field_edits_alone(new)
    assert_each_field_edits_alone(personality(None, tools=None))
    for field in ETHOS.fields:
        prompt = system_prompt(new.with_values({field.name: another(field, None)}))
        assert bool(prompt.text) == field.in_prompt
        assert len(field.label) <= 15 and len(field.help) <= 90


@pytest.mark.parametrize("encoding", ["plain", "bom", "crlf"])
def test_the_public_personalities(encoding):
    if not CORPUS:
        pytest.skip("the public corpus is not beside this checkout")
    for path in CORPUS:
        clean = {name: (path / name).read_bytes() for name in ETHOS.bundle.names}
        files = {name: FORMS[encoding](data.decode()) for name, data in clean.items()}
        assert recognised_as("ethos", FileProbe(path / CONFIG, files[CONFIG], files.get)) == ETHOS
        document = opened(files)
        assert (files_of(document), document.values) == (files, opened(clean).values)
        found = [finding.rule for finding in check(document) if not finding.summary]
        assert found == ([] if encoding == "plain" else [encoding])
        assert_each_field_edits_alone(document)


PIECES = [*"\n\n\r\"'#:,-[]| \té\u2028\xa0", "- ", "  ", "on", "off", "==> config.yaml <==\n"]
KEYS = [
    "name",
    "model",
    "model.deep",
    "model.default",
    "safety",
    "  approvalMode",
    "plugins",
    "decisions.sites.a",
]
fragments = st.lists(st.sampled_from(PIECES), max_size=6).map("".join)
lines = st.tuples(st.sampled_from([*(f"{key}:" for key in KEYS), "", "- "]), fragments).map("".join)
texts = st.none() | st.lists(lines, max_size=7).map("\n".join)


@given(st.text(st.sampled_from("ab \"'#:\\[é-"), max_size=8))
def test_ethos_reads_back_any_one_line(text):
    config = files_of(personality().with_values({"description": text}))[CONFIG]
    assert as_ethos_reads(config) == as_ethos_reads(OWL.encode()) | {"description": text}


@given(
    texts, texts, texts, st.sampled_from(ETHOS.fields), st.none() | fragments, st.lists(fragments, max_size=3)
)
def test_any_folder_reads_and_an_edit_is_exact_or_refused(config, soul, tools, field, text, items):
    files = folder(config, soul, tools) or folder()
    document = opened(files)
    assert files_of(document) == files
    assert opened(files_of(with_certain_fixes(document))).values == document.values
    value = tuple(items) if field.is_list and text is not None else text
    try:
        edited = document.with_values({field.name: value})
    except PersonaError as error:
        assert error.hint
        return
    saved = opened(files_of(edited)).values
    assert {**saved, field.name: None} == {**document.values, field.name: None}
    assert field.name != TOOLSET or (saved[TOOLSET] is None) == (value is None)
