import re
from collections import Counter

import pytest
from hypothesis import given
from hypothesis import strategies as st

from persona_tui.prose.align import align
from persona_tui.prose.reader import parse_prose
from tests.prose.prose_samples import layouts, written


def texts(text):
    return [instruction.text for instruction in parse_prose(text).instructions]


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("One is\nwrapped. Two, e.g. This.\n\nThree", ["One is wrapped.", "Two, e.g. This.", "Three"]),
        ("- One. Still\n  one.\n  - Nested\n1) Step", ["One. Still one.", "Nested", "Step"]),
        ('Run `a. B` now. Say "Hi. There" too.', ["Run `a. B` now.", 'Say "Hi. There" too.']),
        ("Be brief\nNever lie", ["Be brief", "Never lie"]),
        ("**Role:** coder\n**Tone**: dry", ["**Role:** coder", "**Tone**: dry"]),
        ("| a | b |\n|---|---|\n| High | Block |", ["| High | Block |"]),
        ("<rules>\n    Be kind.\n    - Be quick\n</rules>", ["Be kind.", "Be quick"]),
        ("A.\n```\nNever.\n```\n<!--\n## Off\n- Never\n-->\nB <!-- x --> c.", ["A.", "B c."]),
        ("Use `<!--` here. And `-->` too.", ["Use `<!--` here.", "And `-->` too."]),
        ("<example>\nNever this.\n</example>\nReal.", ["Real."]),
        ("## Examples\n- Hi\n### One\nNo.\n## Rules\n- Yes", ["Yes"]),
        ("**Example:**\n> Hi there.\n\nReal.", ["Real."]),
        ("```md\n```sh\nls\n```\n```\nNever lie.", ["Never lie."]),
        ("Be kind.\n---\nBe quick.", ["Be kind.", "Be quick."]),
        ("- One\r\n  more\r\n- Two\r\n", ["One more", "Two"]),
        ("你好。再见。", ["你好。", "再见。"]),
        ("**Never push to main**", ["**Never push to main**"]),
    ],
)
def test_what_is_an_instruction(text, expected):
    assert texts(text) == expected


def test_sections_start_at_headings_labels_and_tags():
    text = "# Ada\n## A\n**B:**\n- x\n**C**\n- y\n<d>\n## E\nz\n</d>\nw\n## F\n```\n# no\n```"
    prose = parse_prose(text)
    paths = []
    for section in prose.sections[1:]:
        paths.append("/".join(outer.title for outer in section.path[1:]))
    assert paths == ["A", "A/B", "A/C", "A/d", "A/d/E", "F"]
    assert [instruction.section.title for instruction in prose.instructions] == ["B", "C", "E", "A"]


@pytest.mark.parametrize(
    "text",
    [
        *("Never lie.", "You **must** test.", "Only read.", "Ask before deleting.", "I don’t guess."),
        *("No emoji.", "❌ Guess", "Pushing is forbidden.", "Deploy with care, and do not rush."),
        *(
            "## Boundaries\nPrivate things stay private.",
            "**Will Not:**\n- Guess",
            "You must never:\n- guess",
        ),
        "<constraints>\n- Short replies\n</constraints>",
    ],
)
def test_a_boundary(text):
    assert parse_prose(text).instructions[-1].is_boundary


@pytest.mark.parametrize(
    "text",
    [
        *("You review code.", 'Say "I don\'t know".', "If you don't know, search.", "You don't need to ask."),
        *("Is it always right?", "Names don't matter.", "# The agent that never sleeps\nIt is cheerful."),
        "## Rate limits\n- Token bucket",
    ],
)
def test_not_a_boundary(text):
    assert not parse_prose(text).boundaries


@given(layouts, st.integers(12, 90))
def test_the_spans_cover_the_text_exactly(layout, width):
    prose = parse_prose(text := written(layout, width))
    spans = [(instruction.start, instruction.end) for instruction in prose.instructions]
    spans += [inert.span for inert in prose.inert]
    spans += [(section.start, section.body_start) for section in prose.sections]
    covered = Counter()
    for start, end in spans:
        covered.update(range(start, end))
    rest = "".join(character for offset, character in enumerate(text) if offset not in covered)
    assert set(covered.values()) <= {1} and re.fullmatch(r"(?:[\s>*|-]|1\.|</notes>)*", rest)


@given(layouts, st.integers(12, 90))
def test_wrapping_changes_no_instruction(layout, width):
    def facts(text):
        return [
            (instruction.text, instruction.force, instruction.section and instruction.section.title)
            for instruction in parse_prose(text).instructions
        ]

    assert facts(written(layout, width)) == facts(written(layout))


@given(st.text("ab #-*>`<!|/\n\r\t\0.1:", max_size=60))
def test_any_text_parses_into_spans_that_are_in_order(text):
    edges = []
    for instruction in parse_prose(text).instructions:
        edges += [instruction.start, instruction.end]
    assert edges == sorted(edges) and all(0 <= edge <= len(text) for edge in edges)


def test_nesting_past_the_parsers_limit_falls_back_to_lines():
    assert texts(">" * 200 + " deep\nNever lie.")[-1] == "Never lie."


def test_alignment_finds_moves_rewordings_additions_and_removals():
    old = parse_prose("- Be kind\n- Never push to main\n- Cite sources\n- Use tabs\n- Sing daily")
    new = parse_prose("- Use **tabs**.\n- Be kind\n- Avoid pushing to main\n- Cite sources\n- Wear hats")
    found = [
        (pair.old and pair.old.text, pair.new and pair.new.text, pair.is_reworded)
        for pair in align(old.instructions, new.instructions)
    ]
    assert found == [
        ("Use tabs", "Use **tabs**.", False),
        ("Be kind", "Be kind", False),
        ("Never push to main", "Avoid pushing to main", True),
        ("Cite sources", "Cite sources", False),
        (None, "Wear hats", False),
        ("Sing daily", None, False),
    ]


@given(layouts, layouts)
def test_alignment_uses_each_instruction_once(first, second):
    old, new = (parse_prose(written(layout)).instructions for layout in (first, second))
    pairs = align(old, new)
    assert [pair.new for pair in pairs if pair.new] == new
    assert sorted(pair.old.start for pair in pairs if pair.old) == [instruction.start for instruction in old]


@pytest.mark.parametrize("names", [["a"] * 1200, [f"t{number}" for number in range(1200)]])
def test_deeply_nested_tags_are_read_line_by_line(names):
    lines = [*(f"<{name}>" for name in names), "Never lie.", *(f"</{name}>" for name in reversed(names))]
    prose = parse_prose("\n".join(lines))
    assert prose.is_too_complex
    assert [boundary.text for boundary in prose.boundaries] == ["Never lie."]
