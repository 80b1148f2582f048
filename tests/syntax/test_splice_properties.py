"""For any document and edit: it reads back as intended, and every other byte stays."""

import yaml
from hypothesis import given
from hypothesis import strategies as st

from persona_tui import PersonaError
from persona_tui.formats.document import Document
from persona_tui.lint.checks import check
from persona_tui.lint.fixes import with_certain_fixes
from tests.support import MISSY

TEXT_FIELDS = ["name", "identity_description"]
LIST_FIELDS = ["tone", "personality_traits", "behavioral_tendencies", "response_style_rules", "boundaries"]
AWKWARD = [
    *["no", "42", "18:00", "a: b", "#1", "{{user}}", "🦉", "小雨", "null", "~", "- x", "it's", '"q"', "a, b"],
    *[
        "\n",
        "\n\n",
        " ",
        "  ",
        "\t",
        "\r\n",
        "\x1b",
        "\u2028",
        "\\",
        "[x]",
        "*a",
        "&b",
        "!c",
        "---",
        "é",
        "|",
    ],
]
WORDS = st.sampled_from(["warm", "dry", "keeps", "servers", "healthy", "Never", "guess"])
PHRASES = st.lists(WORDS, min_size=1, max_size=5).map(" ".join)
TEXTS = st.one_of(
    PHRASES,
    st.lists(st.one_of(PHRASES, st.sampled_from(AWKWARD)), max_size=5).map("".join),
    st.text(max_size=8),
)
COMMENTS = st.sampled_from(["", "", "  # why", " # a, b: [c]"])
FORMS = [("utf-8", "\n"), ("utf-8", "\r\n"), ("utf-8-sig", "\n"), ("utf-16", "\r\n"), ("cp1252", "\n")]


@st.composite
def scalars(draw, indent):
    text, more, comment, pad = draw(PHRASES), draw(PHRASES), draw(COMMENTS), " " * indent
    sources = [f"{text}{comment}", f'"{text}"{comment}', f"'{text}'{comment}", f"{text}\n{pad}{more}"]
    sources += [f"{sign}{comment}\n{pad}{text}\n{pad}{more}" for sign in ("|", "|-", ">", ">-")]
    sources += [f'"{text}\n{pad}{more}"', f">\n{pad}{text}\n\n{pad}{more}", f"|+\n{pad}{text}\n"]
    return draw(st.sampled_from(sources))


@st.composite
def lists(draw):
    words, comment = draw(st.lists(PHRASES, min_size=1, max_size=4)), draw(COMMENTS)
    pad = " " * draw(st.sampled_from([0, 2, 4]))
    between = st.sampled_from(["", "", "\n", f"\n{pad}# about the next"])
    block = "".join(f"{draw(between)}\n{pad}- {draw(scalars(len(pad) + 2))}" for _ in words)
    spread = "".join(f"\n  {word},{draw(COMMENTS)}" for word in words)
    flow = f" [{', '.join(words)}]{comment}"
    return draw(st.sampled_from([comment + block, block, flow, f" [{spread}\n]", f" []{comment}"]))


@st.composite
def documents(draw):
    """Draw the text of each top-level entry, in order."""
    entries = {name: f"{name}: {draw(scalars(2))}" for name in TEXT_FIELDS}
    entries |= {name: f"{name}:{draw(lists())}" for name in LIST_FIELDS}
    entries |= {"version": "version: 4", "owner": "owner: {team: café, ids: [1, 2]}  # ours"}
    names = draw(st.lists(st.sampled_from(list(entries)), min_size=1, unique=True))
    return {name: entries[name] + draw(st.sampled_from(["\n", "\n\n", "\n# next\n"])) for name in names}


@st.composite
def edits(draw, values):
    name = draw(st.sampled_from(TEXT_FIELDS + LIST_FIELDS))
    if name in TEXT_FIELDS:
        return name, draw(st.sampled_from(["", values[name]])) + draw(TEXTS)
    kept = draw(st.permutations(values[name]))[: draw(st.integers(0, 4))]
    return name, tuple(draw(st.permutations(kept + draw(st.lists(TEXTS, max_size=2)))))


@given(documents(), st.sampled_from(FORMS), st.booleans(), st.data())
def test_an_edit_reads_back_and_changes_nothing_else(entries, encoding, final_newline, data):
    encoding, newline = encoding
    text = "# top é\n" + "".join(entries.values())
    text = text if final_newline else text.rstrip("\n")
    original = text.replace("\n", newline).encode(encoding)
    before = Document.from_bytes(MISSY, original)
    assert before.data == original
    name, value = data.draw(edits(before.values))

    after = Document.from_bytes(MISSY, before.with_values({name: value}).data)

    assert after.values == {**before.values, name: value}
    assert after.encoding == before.encoding
    if value == before.values[name]:
        assert after.data == original
        return
    assert yaml.safe_load(after.text) == yaml.safe_load(text) | {
        name: list(value) if name in LIST_FIELDS else value
    }
    start, end = before.parsed.spans.get(name, (0, 0))
    if name in entries:
        assert after.text.startswith(text[: start + len(name)])
        assert after.text.endswith("".join(text[end:].partition("\n")[1:]))
    else:
        remaining = iter(after.text.split("\n"))
        assert all(line in remaining for line in text.split("\n"))
    for comment in ("# why", "# a, b: [c]", "# about the next", "# next"):
        assert after.text.count(comment) == text.count(comment)


FRAGMENTS = [
    "name:",
    "tone:",
    "Tone: ",
    "version: ",
    "boundaries:",
    "\n",
    "\n  ",
    "- ",
    " ",
    "[",
    "]",
    "{",
    "}",
]
FRAGMENTS += [
    "&a ",
    "*a",
    "<<: ",
    "? ",
    ": ",
    ",",
    '"',
    "'",
    "|",
    ">",
    "!x ",
    " #c",
    "no",
    "3",
    "x",
    "\t",
    "\x1b",
]


@given(st.one_of(st.binary(max_size=30), st.lists(st.sampled_from(FRAGMENTS)).map("".join).map(str.encode)))
def test_any_bytes_give_a_persona_or_an_error_with_a_line(data):
    document = Document.from_bytes(MISSY, data)
    assert document.data == data
    if document.error:
        assert document.error.line and document.error.hint
        assert [finding.severity for finding in check(document) if finding.rule != "encoding"] == ["error"]
        return
    assert with_certain_fixes(document).error is None
    try:
        edited = document.with_values({"name": "Ada", "tone": ("no", "x"), "boundaries": (), "version": 9})
    except PersonaError as error:
        assert "cannot be changed here" in str(error)
    else:
        assert Document.from_bytes(MISSY, edited.data).values["tone"] == ("no", "x")
