import codecs
from pathlib import PurePath

import pytest
from hypothesis import given
from hypothesis import strategies as st

from persona_tui.formats import detect
from persona_tui.formats.document import Document
from persona_tui.formats.file_probe import FileProbe
from persona_tui.formats.modelfile.format import ModelfileFormat
from persona_tui.lint.checks import check
from persona_tui.lint.fixes import with_certain_fixes
from persona_tui.model.errors import PersonaError
from persona_tui.render.prompt import system_prompt
from tests.formats.modelfile_cases import ACCEPTED, REJECTED
from tests.support import ROOT, recognised_as

MODELFILE = ModelfileFormat()
MODEL = "capabilities.model"
IDENTITY = "identity_description"
OWL = '''\
# Night shift
from  small:1b
TEMPLATE """{{ .System }}
SYSTEM not this
# nor this
"""
SYSTEM "You are Owl."
PARAMETER stop "<end>"
MESSAGE user Who?
'''
FORMS = {
    "plain": lambda text: text.encode(),
    "bom": lambda text: codecs.BOM_UTF8 + text.encode(),
    "crlf": lambda text: text.replace("\n", "\r\n").encode(),
    "utf-16": lambda text: text.encode("utf-16"),
    "unfinished": lambda text: text.removesuffix("\n").encode(),
}
CORPUS = [path for path in (ROOT.parent / "shared/corpus/ollama-modelfile").rglob("*") if path.is_file()]


def modelfile(text):
    return Document.from_bytes(MODELFILE, text.encode() if isinstance(text, str) else text)


def as_ollama_reads(text):
    """Return the value that starts the text, read a character at a time, and the rest."""
    kept = ""
    for index, character in enumerate(text + "\n"):
        if character in "\r\n":
            value = kept.strip()
            quote = next(mark for mark in ('"""', '"', "") if value.startswith(mark))
            if len(value) >= 2 * len(quote) and value.endswith(quote):
                return value[len(quote) : len(value) - len(quote)], text[index:]
        kept += character if character.isprintable() or character in "\t\r\n" else ""
    return None, ""


def test_reads_its_fields_and_lists_the_rest():
    document = modelfile(OWL)
    given = {name for name, value in document.values.items() if value is not None}
    assert given == {MODEL, IDENTITY, "messages", "parameters.stop"}
    assert [document.values[name] for name in (MODEL, "messages")] == ["small:1b", ("user: Who?",)]
    assert list(document.parsed.extras()) == ["# Night shift", "TEMPLATE:"]
    assert system_prompt(document).text == "You are Owl."
    assert check(document) == []


@pytest.mark.parametrize(
    ("source", "system"),
    [
        ("", None),
        ("SYSTEM \n", ""),
        ('SYSTEM ""', ""),
        ("system\t Be brief. # x  \n", "Be brief. # x"),
        ("SYSTEM 'a\\n'", "'a\\n'"),
        ('SYSTEM """\n a "b"\n"""  \n', '\n a "b"\n'),
        ('SYSTEM """Say "hi""""', 'Say "hi"'),
        ('SYSTEM "a "b" c\nd"', 'a "b" c\nd'),
        ('SYSTEM """a""" # x\nLICENSE """b"""', 'a""" # x\nLICENSE """b'),
        ('SYSTEM """a"""\xa0', "a"),
        ("SYSTEM a\nSYSTEM b", "b"),
    ],
)
def test_quoting_rules(source, system):
    assert modelfile(f"FROM m\n{source}").values[IDENTITY] == system


@pytest.mark.parametrize(
    ("source", "line", "problem"),
    [
        ("SYSTEM You are\nan owl.", 3, "not an instruction"),
        ('SYSTEM "Say "hi"\nmore"', 3, "not an instruction"),
        ('SYSTEM """a""" # x\n', 2, "never closed"),
        ('SYSTEM\n"""a"""', 2, "has no value"),
        ("PARAMETER temperature\n", 2, "incomplete"),
        ("MESSAGE robot hi", 2, "system, user or assistant"),
    ],
)
def test_what_ollama_cannot_parse_is_an_error_with_its_place(source, line, problem):
    error = modelfile(f"FROM m\n{source}").error
    assert error.line == line
    assert problem in error.message


@pytest.mark.parametrize(
    ("before", "changes", "after"),
    [
        ("", {IDENTITY: "a", MODEL: "m"}, 'FROM m\nSYSTEM """a"""\n'),
        ("FROM m", {IDENTITY: ""}, 'FROM m\nSYSTEM """"""'),
        ("# x\nSYSTEM a\n", {MODEL: " ./a b.gguf "}, "# x\nFROM ./a b.gguf\nSYSTEM a\n"),
        ('FROM "m" \r\nSYSTEM a\n', {MODEL: "n"}, 'FROM "n" \r\nSYSTEM a\n'),
        ("FROM m\nSYSTEM a\nSYSTEM b\n", {IDENTITY: "c"}, "FROM m\nSYSTEM a\nSYSTEM c\n"),
        ('  SYSTEM a\nFROM m\n# x\nSYSTEM "b\nc"', {IDENTITY: None}, "FROM m\n# x"),
        ("FROM m\nSYSTEM a\xa0b", {IDENTITY: "a\xa0b 🩷"}, "FROM m\nSYSTEM a\xa0b 🩷"),
    ],
)
def test_writing(before, changes, after):
    assert modelfile(before).with_values(changes).data.decode() == after


@pytest.mark.parametrize(
    ("word", "quote", "value", "new_quote"),
    [
        ("SYSTEM", "", "Be kind.", ""),
        ("SYSTEM", "", 'Say "hi"', ""),
        ("SYSTEM", '"', 'Say "hi"', '"'),
        ("SYSTEM", '"', "a\nb", '"'),
        ("SYSTEM", '"""', "Be kind.", '"""'),
        ("SYSTEM", "", "", '"""'),
        ("SYSTEM", "", "a ", '"""'),
        ("SYSTEM", "", '"Hi" is all', '"""'),
        ("SYSTEM", "", "a\nPARAMETER seed 1", '"""'),
        ("SYSTEM", '"', 'Say "hi"\nthen go', '"""'),
        ("FROM", "", './my "big".gguf', ""),
        ("FROM", '"', './my "big".gguf', '"'),
        ("FROM", '"""', "big", '"""'),
        ("FROM", "", '"big"', '"""'),
    ],
)
def test_quoting_stays_if_it_can_hold_the_new_text(word, quote, value, new_quote):
    before = modelfile(f'{word} {quote}old{quote}\nPARAMETER stop "x"\n')
    after = before.with_values({MODEL if word == "FROM" else IDENTITY: value})
    assert after.text == f'{word} {new_quote}{value}{new_quote}\nPARAMETER stop "x"\n'


@pytest.mark.parametrize(
    ("changes", "reason"),
    [
        ({IDENTITY: 'a """ \nb'}, "close SYSTEM early"),
        ({IDENTITY: "a\xa0b"}, "NO-BREAK SPACE"),
        ({IDENTITY: "👩\u200d💻"}, "ZERO WIDTH JOINER"),
        ({MODEL: None}, "must have a model"),
        ({MODEL: " "}, "must have a model"),
        ({MODEL: "m\nSYSTEM a"}, "line break"),
    ],
)
def test_refuses_what_cannot_be_represented(changes, reason):
    with pytest.raises(PersonaError, match=reason):
        modelfile(OWL).with_values(changes)


@pytest.mark.parametrize("encoding", FORMS)
def test_every_form_reads_clean_and_is_kept(encoding):
    document = modelfile(FORMS[encoding](OWL))
    assert (document.values, check(document)) == (modelfile(OWL).values, [])
    edited = document.with_values({IDENTITY: "Zoë\nwatches", MODEL: "big"})
    expected = OWL.replace("You are Owl.", "Zoë\nwatches").replace("small:1b", "big")
    assert edited.data == FORMS[encoding](expected)


@pytest.mark.parametrize(
    ("source", "rule", "line"),
    [
        ("SYSTEM a", "no-model", 1),
        ("FROM m\nSYSTEM a\nSYSTEM b", "duplicate-key", 2),
        ("FROM m #small", "inline-comment", 1),
        ("FROM m\nSYSTEM 'a'", "single-quotes", 2),
        ('FROM m\nSYSTEM "a" # x\nPARAMETER stop "b"', "open-quote", 2),
        ('FROM m\nSYSTEM "a\\nb"', "escape", 2),
        ('FROM m\nSYSTEM "a\nb\U0001fae9"', "dropped-character", 3),
        ("FROM m\nSYSTEM Zoë".encode("cp1252"), "encoding", 2),
    ],
)
def test_findings(source, rule, line):
    [finding] = check(modelfile(source))
    is_error = rule in ("no-model", "inline-comment", "open-quote", "encoding")
    assert (finding.rule, finding.line, finding.severity == "error") == (rule, line, is_error)


def test_fixes_and_the_preview_of_dropped_characters():
    legacy = modelfile("FROM Zoë".encode("cp1252"))
    assert with_certain_fixes(legacy) == legacy
    assert legacy.converted_from("cp1252").data == "FROM Zoë".encode()
    document = modelfile("FROM m\nSYSTEM a\xa0b\u200b")
    assert system_prompt(document).text == "ab"
    assert document.with_fixes([check(document)[0].fix]).values[IDENTITY] == "a b"


def test_a_new_file_needs_a_model():
    assert MODELFILE.required({MODEL: "m", IDENTITY: None}) == {}
    with pytest.raises(PersonaError, match="--model"):
        MODELFILE.required(Document(MODELFILE, MODELFILE.default_text()).values)


@pytest.mark.parametrize(
    ("name", "content", "is_modelfile"),
    [
        ("Modelfile", b"nonsense", True),
        ("owl.MODELFILE", None, True),
        ("OwlModelfile", b"", True),
        ("Modelfile.owl", b"FROM m\noops", True),
        ("Modelfile.owl", b"SYSTEM a", True),
        ("owl.txt", OWL.encode("utf-16"), True),
        ("owl", b'FROM m\nSYSTEM """never closed', True),
        ("Dockerfile", b"FROM debian\nRUN cat <<EOF\nSYSTEM a\nEOF", False),
        ("Dockerfile.modelfile-builder", b"FROM debian\nRUN make", False),
        ("modelfile.py", b"from os import path\n", False),
        ("modelfile.md", b"# Modelfile\n\nIt looks like:\n\nFROM m\nSYSTEM a\n", False),
        ("make-modelfile", b"#!/bin/sh\necho FROM m\n", False),
        ("prompt.txt", b"From now on be brief.\nSystem details are secret.", False),
        ("modelfile", b"\x89PNG\r\n\x1a\n\0\0", False),
    ],
)
def test_recognising(name, content, is_modelfile):
    probe = FileProbe(PurePath("/models", name), content)
    assert recognised_as("modelfile", probe) == (MODELFILE if is_modelfile else None)
    assert detect.named("modelfile", probe) == MODELFILE


@pytest.mark.parametrize("encoding", ["plain", "bom", "crlf"])
def test_the_public_modelfiles(encoding):
    if not CORPUS:
        pytest.skip("the public corpus is not beside this checkout")
    for path in CORPUS:
        data = FORMS[encoding](path.read_bytes().decode())
        assert (
            recognised_as("modelfile", FileProbe(path, data))
            == recognised_as("modelfile", FileProbe(path.with_name("copy"), data))
            == MODELFILE
        )
        document = modelfile(data)
        assert (document.data, document.values) == (data, modelfile(path.read_bytes()).values)
        for name, (start, end) in document.parsed.spans.items():
            old = document.values[name]
            change = {name: (*old, "é") if isinstance(old, tuple) else old + "1"}
            edited = modelfile(document.with_values(change).data)
            assert edited.values == document.values | change
            assert edited.text.startswith(document.text[:start]) and edited.text.endswith(document.text[end:])


PIECES = [*'\n\n\r""" \t#\\aé\xa0', '"""', "\nSYSTEM ", "\nFROM ", "\nLICENSE "]
fragments = st.lists(st.sampled_from(PIECES), max_size=12).map("".join)


@given(fragments)
def test_a_value_reads_as_ollama_reads_it(text):
    system, rest = as_ollama_reads(text)
    document = Document(MODELFILE, f"FROM m\nSYSTEM {text.removesuffix(rest)}")
    assert (None if document.error else system_prompt(document).text.strip()) == (system and system.strip())


@given(fragments, st.sampled_from(["", '"', '"""']))
def test_a_prompt_is_requoted_or_refused_only_if_ollama_would_misread_it(text, quote):
    sources = (f"{quote}{text}{quote}", f'"""{text}"""')
    valid = []
    for source in sources:
        if source and as_ollama_reads(source) == (text, ""):
            valid.append(source)
    before = modelfile(OWL.replace('"You are Owl."', f"{quote}Owl{quote}"))
    try:
        written = before.with_values({IDENTITY: text}).text
    except PersonaError:
        written = None
    assert written == (OWL.replace('"You are Owl."', valid[0]) if valid else None)


@given(fragments, st.sampled_from([MODEL, IDENTITY]), st.sampled_from(["x", 'a"b"', None]))
def test_any_text_is_an_error_or_can_be_edited(text, name, value):
    document = modelfile(f"LICENSE {text}")
    assert all(finding.line >= 1 for finding in check(document))
    if not document.error and (value or name == IDENTITY):
        assert modelfile(document.with_values({name: value}).data).values == document.values | {name: value}


@pytest.mark.parametrize("lines", ACCEPTED)
def test_what_ollama_accepts_has_no_error(lines):
    findings = check(modelfile(f"FROM base\n{lines}\n"))
    assert [finding for finding in findings if finding.severity == "error"] == []


@pytest.mark.parametrize(("lines", "rule"), REJECTED)
def test_what_ollama_rejects_is_one_error(lines, rule):
    [finding] = check(modelfile(f"FROM base\n{lines}\n"))
    assert (finding.rule, finding.severity, finding.line) == (rule, "error", 2)


@pytest.mark.parametrize(
    ("changes", "expected"),
    [
        (
            {"parameters.top_k": " 5"},
            "FROM m|PARAMETER seed 1|PARAMETER top_k 5|# why|MESSAGE user a|MESSAGE assistant b",
        ),
        ({"parameters.seed": None}, "FROM m|# why|MESSAGE user a|MESSAGE assistant b"),
        (
            {"messages": ("user: a", "User:c # d")},
            'FROM m|PARAMETER seed 1|# why|MESSAGE user a|MESSAGE user """c # d"""',
        ),
        (
            {"messages": ("system: s", "user: a")},
            "FROM m|PARAMETER seed 1|# why|MESSAGE system s|MESSAGE user a",
        ),
        ({"messages": ()}, "FROM m|PARAMETER seed 1|# why"),
    ],
)
def test_parameters_and_turns_are_edited_in_place(changes, expected):
    document = modelfile("FROM m\nPARAMETER seed 1\n# why\nMESSAGE user a\nMESSAGE assistant b\n")
    assert document.with_values(changes).text == expected.replace("|", "\n") + "\n"


TURNS = st.lists(st.sampled_from(["user: a", "assistant: b", 'user: "c"\nd', "system: "]), min_size=1).map(
    tuple
)


@given(TURNS, TURNS)
def test_any_turns_can_replace_any_others(old, new):
    document = modelfile("FROM m").with_values({"messages": old}).with_values({"messages": new})
    assert modelfile(document.data).values["messages"] == new


@pytest.mark.parametrize("changes", [{"parameters.top_k": "0.5"}, {"messages": ("Hello",)}, {MODEL: "a b"}])
def test_a_value_that_ollama_rejects_is_not_written(changes):
    with pytest.raises(PersonaError):
        modelfile(OWL).with_values(changes)


def test_a_system_prompt_under_the_retired_first_is_never_sent(cli, tmp_path):
    template = "{{ if .First }}{{ .System }}{{ end }}{{ .Prompt }}"
    (path := tmp_path / "Modelfile").write_text(f'FROM base\nSYSTEM Be Ada.\nTEMPLATE "{template}"\n')
    assert cli("prompt", path, "--json").json["messages"] == [] and "never sent" in cli("check", path).out
