import re
from contextlib import suppress

import pytest
from hypothesis import given
from hypothesis import strategies as st

from persona_tui.model.errors import PersonaError
from persona_tui.prose.boundary_addition import with_boundary
from persona_tui.prose.boundary_removal import without_boundary
from persona_tui.prose.editing import unit_at, without
from persona_tui.prose.lifting import lifted_boundaries
from persona_tui.prose.moving import moved
from persona_tui.prose.reader import parse_prose
from persona_tui.prose.selection_moves import moved_selection
from persona_tui.prose.sentences import Span
from tests.prose.prose_samples import layouts, written


def at_cursor(marked, edit, *arguments):
    """The cursor is written as ^, before and after."""
    prose = parse_prose(marked.replace("^", ""))
    text, cursor = edit(prose, unit_at(prose, marked.index("^")), *arguments)
    return f"{text[:cursor]}^{text[cursor:]}"


@pytest.mark.parametrize(
    ("upper", "lower"),
    [
        ("- ^a\n  more\n  - child\n- b", "- b\n- ^a\n  more\n  - child"),
        ("1. ^a\n2. b", "1. b\n2. ^a"),
        ("Steps:\n1. ^a\n2. b", "Steps:\n1. b\n2. ^a"),
        ("^One\nhere. Two.", "Two. ^One\nhere."),
        ("^One.\n\nTwo.\n\nThree.", "Two.\n\n^One.\n\nThree."),
        ("^## A\na\n### A1\nx\n\n## B\nb", "## B\nb\n\n^## A\na\n### A1\nx"),
        ("^<a>\nx\n</a>\n<b>\ny\n</b>", "<b>\ny\n</b>\n^<a>\nx\n</a>"),
        ("## A\n- a\n- ^b\n\n## B\n1. c\n2. d", "## A\n- a\n\n## B\n1. ^b\n2. c\n3. d"),
        ("|h|\n|-|\n^|a|\n|b|", "|h|\n|-|\n|b|\n^|a|"),
    ],
)
def test_moving_down_and_back_up(upper, lower):
    assert at_cursor(upper, moved, 1) == lower and at_cursor(lower, moved, -1) == upper


@pytest.mark.parametrize(
    "text", ["- ^a\n- b", "Hi.\n\nSteps:\n1. ^a\n2. b", "Never:\n- ^guess", "- a\n  - ^b", "## A\n^### B\nx"]
)
def test_the_first_cannot_move_up(text):
    with pytest.raises(PersonaError, match="already the first"):
        at_cursor(text, moved, -1)


@pytest.mark.parametrize(
    ("before", "after"),
    [
        ("- a\n- b^\n  more\n  - child\n- c", "- a\n^- c"),
        ("1. a\n2. ^b\n3. c", "1. a\n^2. c"),
        ("Steps:\n1. ^a\n2. b\n3. c", "Steps:\n^1. b\n2. c"),
        ("Steps:\n1. ^a\n3. b\n7. c", "Steps:\n^1. b\n7. c"),
        ("<a>\nOne.\n\n^Two.\n</a>", "<a>\nOne.\n^</a>"),
        ("- a\n  - ^b\n- c", "- a\n^- c"),
        ("One. T^wo\nlines. Three.", "One. ^Three."),
        ("One.\n\nT^wo. Three.", "One.\n\n^Three."),
        ("One. T^wo.\n\nThree.", "One.\n\n^Three."),
        ("## A\na\n\n## ^B\nb\n### C\nc\n\n## D", "## A\na\n\n^## D"),
    ],
)
def test_removing(before, after):
    assert at_cursor(before, without) == after


@given(layouts, st.integers(20, 90), st.integers(0, 99), st.sampled_from([-1, 1]))
def test_a_move_loses_no_word_and_a_removal_only_its_own(layout, width, choice, step):
    def words(text):
        return sorted(re.findall("[a-zA-Z]+", text))

    prose = parse_prose(written(layout, width))
    units = [*prose.instructions, *prose.sections]
    for unit in units[choice % max(len(units), 1) :][:1]:
        with suppress(PersonaError):
            assert words(moved(prose, unit, step).text) == words(prose.text)
        own = prose.text[slice(*getattr(unit, "extent", (unit.start, unit.end)))]
        assert words(f"{without(prose, unit).text} {own}") == words(prose.text)


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("## Boundaries\n* a\n  * b\n\n## Next", "## Boundaries\n* a\n  * b\n* NEW\n\n## Next"),
        ("## Rules\n1. a\n\n2. b", "## Rules\n1. a\n\n2. b\n\n3. NEW"),
        ("## Boundaries\nStay calm.\n## Next", "## Boundaries\nStay calm.\n\nNEW\n## Next"),
        ("<constraints>\n  - a\n</constraints>", "<constraints>\n  - a\n  - NEW\n</constraints>"),
        ("# Ada\n\n### Style\n\n+ a", "# Ada\n\n### Style\n\n+ a\n\n### Boundaries\n\n+ NEW"),
        ("**Never:**\n- guess", "**Never:**\n- guess\n\n**Boundaries:**\n- NEW"),
        ("<rules>\n- a\n  </rules>", "<rules>\n- a\n- NEW\n  </rules>"),
        ("<rules>\n## Rules\n- a\n</rules>", "<rules>\n## Rules\n- a\n- NEW\n</rules>"),
        ("Be kind.\n", "Be kind.\n\n## Boundaries\n\n- NEW\n"),
        ("", "## Boundaries\n\n- NEW"),
        ("**Ask\nfirst**", "**Ask\nfirst**"),
    ],
)
def test_adding_a_boundary_in_the_texts_own_style(text, expected):
    assert with_boundary(text, "Ask first.") == expected.replace("NEW", "Ask first.")


@given(layouts)
def test_an_added_boundary_is_one_and_can_be_removed(layout):
    text = written(layout)
    added = with_boundary(text, "Stay in the sandbox.")
    assert "Stay in the sandbox." in [boundary.text for boundary in parse_prose(added).boundaries]
    assert without_boundary(added, "stay in the sandbox") == text


def test_removing_an_unknown_boundary_names_the_nearest():
    with pytest.raises(PersonaError, match="Never push to main"):
        without_boundary("- Never push to main", "Never push")


def test_a_list_survives_its_first_step_moving_out():
    assert at_cursor("Work well.\n1. ^a\n2. b", moved, -1) == "1. ^a\n\nWork well.\n1. b"


def with_selection_moved(marked, step):
    """The selection is written in [ and ], before and after."""
    selection = Span(marked.index("["), marked.index("]") - 1)
    text, (start, end) = moved_selection(parse_prose(re.sub(r"[][]", "", marked)), selection, step)
    return f"{text[:start]}[{text[start:end]}]{text[end:]}"


@pytest.mark.parametrize(
    ("upper", "lower"),
    [
        ("[- a\n- b]\n- c", "- c\n[- a\n- b]"),
        ("[1. a\n   - x\n2. b]\n3. c\n4. d", "1. c\n[2. a\n   - x\n3. b]\n4. d"),
        ("[One. Two.] Three.", "Three. [One. Two.]"),
        ("[One. Two.]\n\nThree.", "Three.\n\n[One. Two.]"),
        ("[One.\n\nTwo.]\n\n## A", "## A\n\n[One.\n\nTwo.]"),
        ("[## A\na\n\n## B\nb]\n\n## C\nc", "## C\nc\n\n[## A\na\n\n## B\nb]"),
        ("## A\n- a\n[- b\n- c]\n\n## B\n- d", "## A\n- a\n\n## B\n[- b\n- c]\n- d"),
        ("|h|\n|-|\n[|a|\n|b|]\n|c|", "|h|\n|-|\n|c|\n[|a|\n|b|]"),
    ],
)
def test_a_selection_moves_as_one(upper, lower):
    assert with_selection_moved(upper, 1) == lower
    assert with_selection_moved(lower, -1) == upper


@pytest.mark.parametrize("marked", ["[- a\n- b\n]- c\n- d", "- [a\n- b]\n- c\n- d"])
def test_a_selection_moves_the_whole_items_that_it_touches(marked):
    assert with_selection_moved(marked, 1) == "- c\n[- a\n- b]\n- d"


@pytest.mark.parametrize("marked", ["- a\n[- b\n- c]", "- a\n[- b\n\nOne.] Two."])
def test_a_selection_that_cannot_move_whole_is_refused(marked):
    with pytest.raises(PersonaError):
        with_selection_moved(marked, 1)


def test_only_boundaries_that_stand_alone_are_lifted():
    text = "Never do that. Be Ada. Never lie.\n\n## When busy\n- Never wait\n\n"
    text += "## Don't\n- Guess\n\n## Rules\n- Stay calm"
    rest, lifted = lifted_boundaries(text)
    assert lifted == ["Never lie.", "Never: Guess", "Stay calm"]
    assert rest == "Never do that. Be Ada.\n\n## When busy\n- Never wait"


def test_removing_takes_only_what_was_named_and_the_heading_that_was_added_for_it():
    assert without_boundary("- Never use C.\n- Never use C#.", "never use c#") == "- Never use C."
    assert without_boundary(with_boundary("Be kind.", "- Never swear"), "Never swear") == "Be kind."
    with pytest.raises(PersonaError, match="2 places"):
        without_boundary("If a:\n- Set the flag\n\nIf b:\n- Set the flag", "Set the flag")
