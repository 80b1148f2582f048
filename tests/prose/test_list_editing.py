"""Adding, indenting and outdenting list items. In these texts, | is a line break and ^ marks the rows."""

import pytest

from persona_tui.model.errors import PersonaError
from persona_tui.prose.list_editing import (
    indented,
    outdented,
    selected_items,
    with_item_split,
    with_next_item,
)


def read(text):
    lines = text.split("|")
    rows = [row for row, line in enumerate(lines) if "^" in line]
    return [line.replace("^", "") for line in lines], range(rows[0], rows[-1] + 1)


@pytest.mark.parametrize(
    ("before", "after"),
    [
        ("1. a^|2. b|3. c", "1. a|2. |3. b|4. c"),
        ("1) a^||2) b|   more||3) c||End.||4) d", "1) a|2) ||3) b|   more||4) c||End.||4) d"),
        ("1. a^|1. b|1. c", "1. a|1. |1. b|1. c"),
        ("1. a|1. b^", "1. a|1. b|1. "),
        ("1. a^", "1. a|2. "),
        ("1. a^|2. b|   1. x|   2. y|3. c", "1. a|2. |3. b|   1. x|   2. y|4. c"),
        ("1. a^|   1. x|   2. y|2. b", "1. a|   1. |   2. x|   3. y|2. b"),
        ("8. a^|9. b|   - x", "8. a|9. |10. b|    - x"),
        ("01. a^|02. b", "01. a|02. |03. b"),
        ("1. a^|2. b|   ```|   3. code|   ```|3. c", "1. a|2. |3. b|   ```|   3. code|   ```|4. c"),
        ("1. a^|2. b|## Next|3. c", "1. a|2. |3. b|## Next|3. c"),
        ("1. a^|2. b||1. c", "1. a|2. |3. b||1. c"),
        ("10. a^|20. b", "10. a|11. |20. b"),
        ("```|1. a^|2. b|```", None),
        ("Run:||    1. a^|    2. b", None),
    ],
)
def test_a_new_item_renumbers_those_after_it(before, after):
    lines, rows = read(before)
    assert with_next_item(lines, rows.start) == (after and after.split("|"))


@pytest.mark.parametrize(
    ("before", "after"),
    [
        ("1. a^ b|2. c", "1. a|2. b|3. c"),
        ("1. a ^b|1. c", "1. a|1. b|1. c"),
        ("1. ^a|2. c", "1. |2. a|3. c"),
        ("9. a^ b|   more|   - x|10. c", "9. a|10. b|    more|    - x|11. c"),
        ("- a^ b|  - x", "- a|- b|  - x"),
        ("- a|  * x^ y|- b", "- a|  * x|  * y|- b"),
        ("- a|  b^ c|  d", "- a|  b|- c|  d"),
        ("- [x] a^ b", "- [x] a|- [x] b"),
        ("- [ ] ^a", "- [ ] |- [ ] a"),
        ("^1. a", None),
        ("1.^ a", None),
        ("- [x^] a", None),
        ("- a|  ^b", None),
        ("Plain^ text", None),
        ("```|- a^ b|```", None),
        ("- a|  ```|  b^ c|  ```", None),
        ("- a|  ```^sh|  b|  ```", None),
    ],
)
def test_a_cut_in_an_items_text_makes_two_items(before, after):
    lines, rows = read(before)
    column = before.split("|")[rows.start].index("^")
    assert with_item_split(lines, rows.start, column) == (after and after.split("|"))


@pytest.mark.parametrize(
    ("flat", "nested"),
    [
        ("- a|- b^|- c", "- a|  - b^|- c"),
        ("- a|- ^", "- a|  - ^"),
        (
            "- a|- b|  more^|  - x||  ```|  c|  ```|- d",
            "- a|  - b|    more^|    - x||    ```|    c|    ```|- d",
        ),
        ("- a|    - x|- b^", "- a|    - x|    - b^"),
        ("- a|\t- x|- b|- c^", "- a|\t- x|- b|\t- c^"),
        ("1. a|2. b^|3. c", "1. a|   1. b^|2. c"),
        ("5. a|   1. x|6. b^|7. c^|8. d", "5. a|   1. x|   2. b^|   3. c^|6. d"),
        ("1. a|1. b^|1. c", "1. a|   1. b^|1. c"),
        ("1. a|- x^|2. b", "1. a|   - x^|2. b"),
        ("- a|- b^|  - x|- c^|- d", "- a|  - b^|    - x|  - c^|- d"),
    ],
)
def test_indenting_and_outdenting_undo_each_other(flat, nested):
    assert indented(*read(flat)) == read(nested)[0]
    assert outdented(*read(nested)) == read(flat)[0]


def test_the_items_after_an_outdented_one_are_numbered_under_it():
    lines = outdented(*read("1. a|   1. x|   2. y^|   3. z|2. b"))
    assert lines == ["1. a", "   1. x", "2. y", "   1. z", "3. b"]


@pytest.mark.parametrize("change", [indented, outdented])
def test_the_first_item_of_a_list_has_nowhere_to_go(change):
    with pytest.raises(PersonaError):
        change(*read("Rules:|- a^|- b"))


@pytest.mark.parametrize("text", ["- a||Text.^", "* * *^", "~~~|- a|- b^|~~~", "- a|  ```|  x^|  ```"])
def test_other_lines_are_no_items(text):
    assert not selected_items(*read(text))
