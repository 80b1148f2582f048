"""Line diffs with the changed words marked, and unified diffs, of a persona's source, fields or prompt."""

import json
import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from enum import Enum
from itertools import groupby, zip_longest
from typing import Literal

from persona_tui.formats.document import Document
from persona_tui.model.fields import Kind, items_of
from persona_tui.model.secrets import masked
from persona_tui.model.sequences import differences
from persona_tui.render.prompt import system_prompt
from persona_tui.review.changes import masked_document

Span = tuple[int, int]
_Word = tuple[int, Span, str]
"""The index of a word's line, its span in that line, and its text."""

# A word, or one character of a script that is written without spaces, or one symbol.
# Its wide ranges are slow to compile, so that waits for the first diff.
_TOKEN = r"[\u3040-\u30ff\u3400-\u9fff]|[^\W\u3040-\u30ff\u3400-\u9fff]+|\S"
_MIN_SIMILARITY = 0.3
_PAIRING_DISTANCE = 12  # lines
_MIN_MOVED_CHARACTERS = 12
_CONTEXT = 3  # lines
_NO_NEWLINE = "\n\\ No newline at end of file\n"


@dataclass(frozen=True, slots=True)
class Line:
    number: int
    text: str
    highlights: tuple[Span, ...] = ()
    """The spans of the changed words. Empty if the line is unchanged, or changed as a whole."""
    kept: Literal["", "moved", "rewrapped"] = ""
    """In a changed row, why its words are no change."""


@dataclass(frozen=True, slots=True)
class Row:
    old: Line | None
    new: Line | None
    changed: bool = False


def diff_rows(old_text: str, new_text: str) -> list[Row]:
    """Return every line of both texts, in rows for a side-by-side diff."""
    old_lines, new_lines = lines_of(old_text), lines_of(new_text)
    old = [Line(number, text) for number, text in enumerate(old_lines, 1)]
    new = [Line(number, text) for number, text in enumerate(new_lines, 1)]
    rows: list[Row] = []
    i = j = 0
    ranges = list(differences(old_lines, new_lines))
    _mark_moves(old, new, ranges)
    for removed, added in ranges:
        rows += map(Row, old[i : removed.start], new[j : added.start])
        i, j = removed.stop, added.stop
        rows += _changed_rows(old[removed.start : i], new[added.start : j])
    return [*rows, *map(Row, old[i:], new[j:])]


def _mark_moves(old: list[Line], new: list[Line], ranges: list[tuple[range, range]]) -> None:
    """Mark each run of lines that was removed in one place and added in another."""
    removed = {i: place for place, (lines, _) in enumerate(ranges) for i in lines}
    added = {j: place for place, (_, lines) in enumerate(ranges) for j in lines}
    holders: dict[str, list[int]] = defaultdict(list)
    for j in added:
        holders[new[j].text].append(j)
    for start in (i for i in removed if len(old[i].text.strip()) >= _MIN_MOVED_CHARACTERS):
        targets = (j for j in holders[old[start].text][:20] if added[j] != removed[start] and not new[j].kept)
        if old[start].kept or (target := next(targets, None)) is None:
            continue
        for step in (1, -1):
            i, j = (start, target) if step > 0 else (start - 1, target - 1)
            while (
                i in removed
                and j in added
                and old[i].text == new[j].text
                and not (old[i].kept or new[j].kept)
            ):
                old[i], new[j] = replace(old[i], kept="moved"), replace(new[j], kept="moved")
                i, j = i + step, j + step


def without_change(rows: Sequence[Row], run: range) -> str:
    """Return the new text with one run of changed rows taken back. A move is taken back at both its ends."""
    moved = {
        line.text
        for index in run
        for line in (rows[index].old, rows[index].new)
        if line and line.kept == "moved"
    }
    runs = [list(group) for _, group in groupby(enumerate(rows), lambda pair: pair[1].changed)]
    lines = []
    for group in runs:
        sides = (line for _, row in group for line in (row.old, row.new) if line)
        is_chosen = group[0][0] in run or any(
            line.kept == "moved" and line.text.strip() and line.text in moved for line in sides
        )
        lines += [line.text for _, row in group if (line := row.old if is_chosen else row.new)]
    return "\n".join(lines)


def lines_of(text: str) -> list[str]:
    return text.removesuffix("\n").split("\n") if text else []


def unified(old_text: str, new_text: str, old_name: str, new_name: str) -> str:
    """Return a patch in the format of `diff -u`, with keys masked."""
    old, new = (re.findall(r".*\n|.+", masked(text)) for text in (old_text, new_text))
    hunks: list[list[tuple[range, range]]] = []
    position = 0
    for removed, added in differences(old, new):
        if not hunks or removed.start - position > 2 * _CONTEXT:
            hunks.append([])
        hunks[-1].append((removed, added))
        position = removed.stop
    lines = [f"--- {old_name}\n", f"+++ {new_name}\n"] if hunks else []
    for hunk in hunks:
        lines += _hunk_lines(old, new, hunk)
    return "".join(line if line.endswith("\n") else line + _NO_NEWLINE for line in lines)


def _hunk_lines(old: list[str], new: list[str], changes: list[tuple[range, range]]) -> Iterator[str]:
    old_ranges, new_ranges = zip(*changes, strict=True)
    old_shown, new_shown = _with_context(old_ranges, len(old)), _with_context(new_ranges, len(new))
    yield f"@@ -{_format_range(old_shown)} +{_format_range(new_shown)} @@\n"
    position = old_shown.start
    for removed, added in changes:
        yield from (" " + line for line in old[position : removed.start])
        yield from ("-" + old[index] for index in removed)
        yield from ("+" + new[index] for index in added)
        position = removed.stop
    yield from (" " + line for line in old[position : old_shown.stop])


def _with_context(ranges: Sequence[range], line_count: int) -> range:
    return range(max(0, ranges[0].start - _CONTEXT), min(line_count, ranges[-1].stop + _CONTEXT))


def _format_range(lines: range) -> str:
    if not lines:
        return f"{lines.start},0"
    return f"{lines.start + 1},{len(lines)}" if len(lines) > 1 else str(lines.start + 1)


def _changed_rows(old: Sequence[Line], new: Sequence[Line]) -> Iterator[Row]:
    """Mark and pair changed lines. Words are compared across lines, so that rewrapping marks nothing."""
    old_words, new_words = _words(old), _words(new)
    ranges = list(differences([text for _, _, text in old_words], [text for _, _, text in new_words]))
    old = _mark_words(old, [old_words[removed.start : removed.stop] for removed, _ in ranges])
    new = _mark_words(new, [new_words[added.start : added.stop] for _, added in ranges])
    old, new = (
        _mark_rewrapped(old, new, old_words, [run for run, _ in ranges]),
        _mark_rewrapped(new, old, new_words, [run for _, run in ranges]),
    )
    i = j = 0
    for next_i, next_j in [*_similar_pairs(old, new), (len(old), len(new))]:
        yield from (Row(one, other, changed=True) for one, other in zip_longest(old[i:next_i], new[j:next_j]))
        i, j = next_i, next_j


def _mark_rewrapped(
    lines: Sequence[Line], others: Sequence[Line], words: list[_Word], changed: list[range]
) -> list[Line]:
    """Mark the lines that differ only in where they break. A new indent or bullet is a real change."""
    touched = (at for run in changed for at in run or [max(run.start - 1, 0)])  # Also by an insertion.
    same = {index for index, _, _ in words} - {words[at][0] for at in touched if words}
    whole = {line.text.strip().removeprefix("- ") for line in others}
    return [
        replace(line, kept="rewrapped")
        if index in same and line.text.strip().removeprefix("- ") not in whole
        else line
        for index, line in enumerate(lines)
    ]


def _words(lines: Sequence[Line]) -> list[_Word]:
    words, token = [], re.compile(_TOKEN)
    for index, line in enumerate(lines):
        if line.kept:
            continue
        bullet = re.match(r" *- ", line.text)  # Skipped, or it would match any other item's bullet.
        start = bullet.end() if bullet else 0
        words += [(index, found.span(), found[0]) for found in token.finditer(line.text, start)]
    return words


def _mark_words(lines: Sequence[Line], runs: list[list[_Word]]) -> list[Line]:
    """Mark each run of changed words, as one span on each line that it covers."""
    spans: list[list[Span]] = [[] for _ in lines]
    for run in runs:
        for index, words in groupby(run, key=lambda word: word[0]):
            covered = [span for _, span, _ in words]
            spans[index].append((covered[0][0], covered[-1][1]))
    return list(map(_with_spans, lines, spans))


def _with_spans(line: Line, spans: list[Span]) -> Line:
    """Add the spans to a line, unless they cover all of its words."""
    edges = [0, *(edge for span in spans for edge in span), len(line.text)]
    kept = "".join(line.text[start:end] for start, end in zip(edges[::2], edges[1::2], strict=True))
    return replace(line, highlights=tuple(spans)) if re.search(r"\w", kept) else line


def _similar_pairs(old: Sequence[Line], new: Sequence[Line]) -> Iterator[tuple[int, int]]:
    """Yield the indexes of old and new lines that share enough words to be shown in one row."""
    new_words = [set(re.findall(r"\w+", line.text)) for line in new]
    first_unpaired = 0
    for i, line in enumerate(old):
        words = set(re.findall(r"\w+", line.text))
        nearby = range(first_unpaired, min(len(new), first_unpaired + _PAIRING_DISTANCE))
        scores = [len(words & new_words[j]) / max(1, len(words | new_words[j])) for j in nearby]
        if scores and max(scores) >= _MIN_SIMILARITY:
            j = nearby[scores.index(max(scores))]
            yield i, j
            first_unpaired = j + 1


CHECKS = "checks"
"""The `Side.language` of scenario results, whose lines may start with a tick or a cross."""


class View(Enum):
    SOURCE = "Source"
    FIELDS = "Fields"
    PROMPT = "Prompt"


@dataclass(frozen=True)
class Side:
    text: str
    language: str


def side(document: Document | None, view: View) -> Side:
    """Return a document's text for one side of a diff, masked. A broken document has only its source view."""
    if document is None:
        return Side("", "text")
    document = masked_document(document)
    if view is View.SOURCE:
        return Side(_readable(document), document.format.language)
    if document.error:
        return Side(f"(broken on line {document.error.line or 1}: {document.error.problem})", "text")
    if view is View.PROMPT:
        return Side(masked(system_prompt(document).text), "markdown")
    return Side(_outline(document), "markdown")


def _readable(document: Document) -> str:
    """Return the source. One-line JSON, as in most cards, is indented to make its diff readable."""
    if document.format.language == "json" and "\n" not in document.text.strip() and not document.error:
        with suppress(ValueError, RecursionError):
            return json.dumps(json.loads(document.text), indent=2, ensure_ascii=False)
    return document.text


def _outline(document: Document) -> str:
    lines, values = [], document.values
    for field in document.format.fields:
        if field.kind is not Kind.COUNTER and values[field.name] is not None:
            bullet = "- " if field.is_list else ""
            shown = map(field.readable, items_of(values[field.name]))
            items = [bullet + item.rstrip("\n") for item in shown if item]
            lines += [f"# {field.full_label}", *(items or ["(empty)"])]
    return "\n".join(lines)
