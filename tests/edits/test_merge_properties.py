"""What any merge and any revert must keep, checked by following marker words through random edits."""

import re
from collections import Counter
from functools import cache
from random import Random

import pytest

from persona_tui.edits.merge.by_field import merge
from persona_tui.edits.merge.by_line import merge_lines
from persona_tui.edits.revert import reverted
from persona_tui.formats.document import Document
from persona_tui.model.errors import PersonaError
from persona_tui.model.fields import PROSE
from persona_tui.store.reader import PersonaReader
from tests.edits.random_edits import MARKER, Editor, markers_in
from tests.support import ADA, ROOT, document

SHARED = ROOT.parent / "shared"
SAMPLES = {
    "SOUL.md": "# Wren\n\nYou keep the shop.\n\n## Never\n\n- Guess a price\n- Open the safe\n",
    ".claude/agents/wren.md": "---\nname: wren\ndescription: Keeps the shop\ntools: Read\n---\n\n"
    "<rules>\nBe brief.\n</rules>\n\n## Steps\n\n1. Unlock\n2. Sweep\n\n```sh\n# Count\nls till\n```\n",
    ".codex/agents/wren.toml": 'name = "wren"\ndescription = "Shop"\n'
    'developer_instructions = """\nBe brief.\n"""\n',
    "Modelfile": 'FROM llama3\nSYSTEM """\nYou keep the shop.\n"""\n',
    "persona.yaml": ADA,
}


@cache
def real_documents():
    documents = []
    for path in sorted([*SHARED.glob("corpus/**/*"), *SHARED.glob("agents/**/*")]):
        if path.suffix in (".md", ".toml", ".json") or path.name.startswith("Modelfile"):
            try:
                loaded = PersonaReader(path).load()
            except PersonaError:
                continue
            if loaded.values.get(PROSE) and len(loaded.text) < 6000:
                documents.append(loaded)
    return documents


@pytest.fixture(params=["samples", "real files"])
def documents(request, tmp_path):
    """Personas in many formats. Each sample is there with LF and with CRLF."""
    if request.param == "real files":
        if not SHARED.is_dir():
            pytest.skip("the public corpus is not beside this checkout")
        return real_documents()
    samples = []
    for name, text in SAMPLES.items():
        path = tmp_path / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text(text)
        file_format = PersonaReader(path).format
        for newline in ("\n", "\r\n"):
            samples.append(Document.from_bytes(file_format, text.replace("\n", newline).encode()))
    return samples * 3


def three_versions(documents, are_independent):
    """Yield each document with marked prose, and two edited versions of that."""
    for seed, original in enumerate(documents):
        editor = Editor(Random(seed))
        base = editor.prompt(original.values[PROSE])
        mine = editor.edited(base, 2)
        if are_independent:
            edits = [edit for edit in Editor.EDITS if edit != "move_section"]
            theirs = editor.edited(base, 2, edits, spare=mine.touched)
        else:
            theirs = editor.edited(base, 2, prefer=mine.touched)
        yield [original.with_values({PROSE: prompt.render()}) for prompt in (base, mine, theirs)]


def merged_with(choice, base, mine, theirs):
    """Return the result of giving one answer to every conflict, and those conflicts."""
    asked = []

    def choose(conflict):
        asked.append(conflict)
        return choice

    return merge(base, mine, theirs, choose), asked


def expected_markers(base, mine, theirs):
    kept_by_both = markers_in(mine) & markers_in(theirs)
    added_by_either = (markers_in(mine) | markers_in(theirs)) - markers_in(base)
    return kept_by_both | added_by_either


def assert_both_sides_hold(base, mine, theirs, merged):
    assert markers_in(merged) == expected_markers(base, mine, theirs)
    for marker, count in Counter(MARKER.findall(merged)).items():
        added = [max(0, side.count(marker) - base.count(marker)) for side in (mine, theirs)]
        assert count <= base.count(marker) + sum(added)


def miscounted_lists(text):
    count = 0
    for block in text.split("\n\n"):
        numbers = [int(number) for number in re.findall(r"(?m)^(\d+)\. ", block)]
        if numbers != list(range(1, len(numbers) + 1)):
            count += 1
    return count


def headings_by_marker(text):
    headings = {}
    for section in re.split(r"(?m)^## ", text):
        for marker in markers_in(section):
            headings.setdefault(marker, set()).add(section.partition("\n")[0])
    return headings


def test_independent_edits_merge_with_their_headings_and_numbers_right(documents):
    for versions in three_versions(documents, are_independent=True):
        merged, asked = merged_with("mine", *versions)
        assert asked == []
        base, mine, theirs, result = (version.values[PROSE] for version in (*versions, merged))
        assert_both_sides_hold(base, mine, theirs, result)
        assert miscounted_lists(result) <= miscounted_lists(base)
        assert merged.encoding == versions[0].encoding
        base_headings, my_headings, their_headings = map(headings_by_marker, (base, mine, theirs))
        for marker, headings in headings_by_marker(result).items():
            if my_headings.get(marker) == base_headings.get(marker):
                assert headings == their_headings[marker]
            else:
                assert headings == my_headings[marker]


@pytest.mark.parametrize("choice", ["mine", "theirs"])
def test_deletions_and_additions_hold_unless_a_conflict_shows_them(documents, choice):
    outcomes = set()
    for base, mine, theirs in three_versions(documents, are_independent=False):
        merged, asked = merged_with(choice, base, mine, theirs)
        outcomes.add(bool(asked))
        if not asked:
            assert_both_sides_hold(base.text, mine.text, theirs.text, merged.text)
        shown = markers_in(" ".join(f"{conflict.mine} {conflict.theirs}" for conflict in asked))
        result = markers_in(merged.text)
        surprises = result ^ expected_markers(base.text, mine.text, theirs.text)
        assert surprises <= shown
        chosen = mine if choice == "mine" else theirs
        assert markers_in(chosen.text) - markers_in(base.text) <= result
    assert outcomes == {True, False}


def test_a_revert_leaves_nothing_of_its_revision_or_refuses(documents):
    outcomes = set()
    for seed, original in enumerate(documents):
        editor = Editor(Random(seed))
        first = editor.prompt(original.values[PROSE])
        second = editor.edited(first, 2)
        third = editor.edited(second, 2, prefer=markers_in(second.render()) - markers_in(first.render()))
        before, after, current = (original.with_values({PROSE: p.render()}) for p in (first, second, third))
        try:
            result = reverted(before, after, current)
        except PersonaError as refusal:
            assert '"' in refusal.problem
            outcomes.add("refused")
            continue
        outcomes.add("reverted")
        assert_both_sides_hold(after.text, before.text, current.text, result.text)
    assert outcomes == {"reverted", "refused"}


def test_a_list_field_keeps_both_sides_work_or_asks():
    clean = 0
    for seed in range(60):
        editor = Editor(Random(seed))
        base = editor.prompt()
        mine = editor.edited(base, 2)
        versions = []
        for prompt in (base, mine, editor.edited(base, 2, prefer=mine.touched)):
            versions.append(document(ADA).with_values({"boundaries": prompt.instructions()}))
        merged, asked = merged_with("mine", *versions)
        if not asked:
            clean += 1
            assert_both_sides_hold(
                *(" ".join(version.values["boundaries"]) for version in (*versions, merged))
            )
    assert clean > 20


def test_a_merge_by_line_keeps_both_sides_work_or_gives_up():
    clean = 0
    for seed in range(300):
        editor = Editor(Random(seed))
        base = editor.prompt()
        mine = editor.edited(base, 1)
        texts = [prompt.render() for prompt in (base, mine, editor.edited(base, 1, prefer=mine.touched))]
        merged = merge_lines(*texts)
        if merged is not None:
            clean += 1
            assert_both_sides_hold(*texts, merged)
    assert clean > 50
