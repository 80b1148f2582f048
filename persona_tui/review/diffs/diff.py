"""The rows of a side-by-side diff, with changed words, moved lines and rewrapped lines marked."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from enum import StrEnum
from itertools import groupby, zip_longest
from typing import NamedTuple

from persona_tui.model.patterns import lazy_pattern
from persona_tui.model.sequences import differences

# A word, or one character of a script that is written without spaces, or one symbol.
_TOKEN = lazy_pattern(r"[\u3040-\u30ff\u3400-\u9fff]|[^\W\u3040-\u30ff\u3400-\u9fff]+|\S")
_BULLET = lazy_pattern(r" *- ")
_WORD = lazy_pattern(r"\w+")
_MIN_SIMILARITY = 0.3
_MAX_PAIRING_LINES = 12
_MIN_MOVED_CHARACTERS = 12
_MAX_MOVE_CANDIDATES = 20


class Kept(StrEnum):
    """Why a line whose words did not change is in a changed row. The value is its class in HTML."""

    MOVED = "moved"
    REWRAPPED = "rewrapped"


@dataclass(frozen=True, slots=True)
class Line:
    number: int
    text: str
    highlights: tuple[tuple[int, int], ...] = ()
    """The start and end of each run of changed words. Empty if the line is unchanged, or wholly changed."""
    kept: Kept | None = None
    """Set if the line is in a changed row although its words did not change."""


@dataclass(frozen=True, slots=True)
class Row:
    old: Line | None
    new: Line | None
    changed: bool = False


class _Token(NamedTuple):
    line_index: int
    start: int
    end: int
    text: str


def lines_of(text: str) -> list[str]:
    if not text:
        return []
    return text.removesuffix("\n").split("\n")


def diff_rows(old_text: str, new_text: str) -> list[Row]:
    """Return every line of both texts, in rows for a side-by-side diff."""
    old_lines = lines_of(old_text)
    new_lines = lines_of(new_text)
    old = [Line(number, text) for number, text in enumerate(old_lines, 1)]
    new = [Line(number, text) for number, text in enumerate(new_lines, 1)]
    changes = list(differences(old_lines, new_lines))
    _mark_moves(old, new, changes)

    rows: list[Row] = []
    old_done = 0
    new_done = 0
    for removed, added in changes:
        rows += map(Row, old[old_done : removed.start], new[new_done : added.start])
        rows += _changed_rows(old[removed.start : removed.stop], new[added.start : added.stop])
        old_done = removed.stop
        new_done = added.stop
    rows += map(Row, old[old_done:], new[new_done:])
    return rows


def without_change(rows: Sequence[Row], run: range) -> str:
    """Return the new text with one run of changed rows undone. A move is undone at both of its ends."""
    moved_texts = _moved_texts([rows[index] for index in run])
    lines = []
    start = 0
    for _, group in groupby(rows, key=lambda row: row.changed):
        group_rows = list(group)
        is_undone = start in run or not moved_texts.isdisjoint(_moved_texts(group_rows))
        for row in group_rows:
            line = row.old if is_undone else row.new
            if line:
                lines.append(line.text)
        start += len(group_rows)
    return "\n".join(lines)


def _moved_texts(rows: list[Row]) -> set[str]:
    texts = set()
    for row in rows:
        for line in (row.old, row.new):
            if line and line.kept is Kept.MOVED and line.text.strip():
                texts.add(line.text)
    return texts


def _mark_moves(old: list[Line], new: list[Line], changes: list[tuple[range, range]]) -> None:
    """Mark each run of lines that was removed in one place and added in another."""
    removed_in: dict[int, int] = {}  # The number of the change, by the index of the line.
    added_in: dict[int, int] = {}
    for number, (removed, added) in enumerate(changes):
        removed_in.update(dict.fromkeys(removed, number))
        added_in.update(dict.fromkeys(added, number))
    added_by_text: dict[str, list[int]] = defaultdict(list)
    for new_index in added_in:
        added_by_text[new[new_index].text].append(new_index)

    def mark_while_equal(old_index: int, new_index: int, step: int) -> None:
        while old_index in removed_in and new_index in added_in:
            if old[old_index].text != new[new_index].text or old[old_index].kept or new[new_index].kept:
                return
            old[old_index] = replace(old[old_index], kept=Kept.MOVED)
            new[new_index] = replace(new[new_index], kept=Kept.MOVED)
            old_index += step
            new_index += step

    for source, number in removed_in.items():
        line = old[source]
        if line.kept or len(line.text.strip()) < _MIN_MOVED_CHARACTERS:
            continue
        for target in added_by_text[line.text][:_MAX_MOVE_CANDIDATES]:
            if added_in[target] != number and not new[target].kept:
                mark_while_equal(source, target, step=1)
                mark_while_equal(source - 1, target - 1, step=-1)
                break


def _changed_rows(old: list[Line], new: list[Line]) -> Iterator[Row]:
    """Mark and pair changed lines. Words are compared across lines, so that rewrapping highlights nothing."""
    old_tokens = _tokens(old)
    new_tokens = _tokens(new)
    changes = list(differences([token.text for token in old_tokens], [token.text for token in new_tokens]))
    removed_runs = [removed for removed, _ in changes]
    added_runs = [added for _, added in changes]
    old = _mark_rewrapped(_mark_words(old, old_tokens, removed_runs), new, old_tokens, removed_runs)
    new = _mark_rewrapped(_mark_words(new, new_tokens, added_runs), old, new_tokens, added_runs)

    # Each similar pair starts a row. The lines between two pairs are set side by side in order.
    old_start = 0
    new_start = 0
    for old_end, new_end in [*_similar_pairs(old, new), (len(old), len(new))]:
        for old_line, new_line in zip_longest(old[old_start:old_end], new[new_start:new_end]):
            yield Row(old_line, new_line, changed=True)
        old_start = old_end
        new_start = new_end


def _tokens(lines: list[Line]) -> list[_Token]:
    tokens = []
    for index, line in enumerate(lines):
        if line.kept:
            continue
        bullet = _BULLET.match(line.text)  # Skipped, or it would match any other item's bullet.
        start = bullet.end() if bullet else 0
        for match in _TOKEN.finditer(line.text, start):
            tokens.append(_Token(index, match.start(), match.end(), match[0]))
    return tokens


def _mark_words(lines: list[Line], tokens: list[_Token], changed_runs: list[range]) -> list[Line]:
    """Highlight each run of changed tokens, as one span on each line that it covers."""
    spans: list[list[tuple[int, int]]] = [[] for _ in lines]
    for run in changed_runs:
        for index, group in groupby(tokens[run.start : run.stop], key=lambda token: token.line_index):
            on_line = list(group)
            spans[index].append((on_line[0].start, on_line[-1].end))
    return list(map(_with_highlights, lines, spans))


def _with_highlights(line: Line, spans: list[tuple[int, int]]) -> Line:
    """Add the spans to a line, unless they cover all of its words."""
    unchanged = ""
    position = 0
    for start, end in spans:
        unchanged += line.text[position:start]
        position = end
    unchanged += line.text[position:]
    if spans and _WORD.search(unchanged):
        return replace(line, highlights=tuple(spans))
    return line


def _mark_rewrapped(
    lines: list[Line], other_side: list[Line], tokens: list[_Token], changed_runs: list[range]
) -> list[Line]:
    """Mark the lines that differ only in where they break. A new indent or bullet is a real change."""
    if not tokens:
        return lines
    untouched = {token.line_index for token in tokens}
    for run in changed_runs:
        # An empty run is an insertion on the other side. It touches the token before it.
        for position in run or [max(run.start - 1, 0)]:
            untouched.discard(tokens[position].line_index)
    other_texts = {_without_bullet(line) for line in other_side}
    marked = list(lines)
    for index in untouched:
        if _without_bullet(lines[index]) not in other_texts:
            marked[index] = replace(lines[index], kept=Kept.REWRAPPED)
    return marked


def _without_bullet(line: Line) -> str:
    return line.text.strip().removeprefix("- ")


def _similar_pairs(old: list[Line], new: list[Line]) -> Iterator[tuple[int, int]]:
    """Yield the indexes of old and new lines that share enough words to be shown in one row."""
    new_words = [set(_WORD.findall(line.text)) for line in new]
    first_unpaired = 0
    for old_index, line in enumerate(old):
        words = set(_WORD.findall(line.text))
        candidates = new_words[first_unpaired : first_unpaired + _MAX_PAIRING_LINES]
        scores = [len(words & other) / max(1, len(words | other)) for other in candidates]
        if scores and max(scores) >= _MIN_SIMILARITY:
            new_index = first_unpaired + scores.index(max(scores))
            yield old_index, new_index
            first_unpaired = new_index + 1
