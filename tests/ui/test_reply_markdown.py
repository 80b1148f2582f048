"""A reply's Markdown becomes styled text, with nothing lost and nothing live."""

import pytest

from persona_tui.ui.replies.markdown import markdown_cells


def lines_of(text):
    return ["".join(piece for piece, _ in cell.gutter) + cell.text for cell in markdown_cells(text)]


@pytest.mark.parametrize(
    ("text", "lines"),
    [
        ("# Title\r\n\r\nSome *words*.", ["Title", "", "Some words."]),
        ("- one\n  - two\n\n3. three", ["• one", "  • two", "", "3. three"]),
        ("> quoted", ["│ quoted"]),
        ("```sh\n# **a**\n\nb\n```\n\n**c**", ["# **a**", "", "b", "", "c"]),
        ("```\nstill\n\n*streaming*", ["still", "", "*streaming*"]),
        ("[docs](https://example.com) <b>x</b> [/]", ["docs (https://example.com) <b>x</b> [/]"]),
        ("[note]: kept", ["[note]: kept"]),
        ("42.", ["42. "]),
    ],
)
def test_blocks(text, lines):
    assert lines_of(text) == lines


def test_styles_cover_their_words():
    [cell] = markdown_cells("Run `du` **now *please***")
    styled = {(cell.text[start:end], role) for start, end, role in cell.marks}
    assert styled == {("du", "code"), ("now please", "strong"), ("please", "emphasis")}


@pytest.mark.parametrize("text", [">" * 50 + " deep", "- " * 50 + "deep", "*a " * 500 + "deep" + " a*" * 500])
def test_deep_nesting_keeps_its_text(text):
    assert "deep" in lines_of(text)[-1]
