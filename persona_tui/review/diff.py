"""Line diffs with the changed words marked, of a persona's source, fields or prompt."""

import difflib
import json
import re
from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass
from enum import Enum
from itertools import zip_longest

from persona_tui.formats.document import Document
from persona_tui.model.fields import Kind, Values, items_of
from persona_tui.model.sequences import differences
from persona_tui.render.prompt import system_prompt

Span = tuple[int, int]

# A word, or one character of a script that is written without spaces, or one sign.
_TOKEN = re.compile(r"[\u3040-\u30ff\u3400-\u9fff]|[^\W\u3040-\u30ff\u3400-\u9fff]+|\S")
_ALIKE = 0.3
_PAIRING_REACH = 12


@dataclass(frozen=True, slots=True)
class Line:
    number: int
    text: str
    stress: tuple[Span, ...] = ()


@dataclass(frozen=True, slots=True)
class Row:
    old: Line | None
    new: Line | None
    changed: bool = False


def diff_rows(old_text: str, new_text: str) -> list[Row]:
    old, new = lines_of(old_text), lines_of(new_text)
    rows: list[Row] = []
    i = j = 0
    for gone, added in [*differences(old, new), (range(len(old), len(old)), range(len(new), len(new)))]:
        rows += [Row(Line(i + n + 1, old[i + n]), Line(j + n + 1, new[j + n])) for n in range(gone.start - i)]
        rows += _changed_rows([Line(n + 1, old[n]) for n in gone], [Line(n + 1, new[n]) for n in added])
        i, j = gone.stop, added.stop
    return rows


def lines_of(text: str) -> list[str]:
    return text.removesuffix("\n").split("\n") if text else []


def unified(old_text: str, new_text: str, old_name: str, new_name: str) -> str:
    """A patch as `diff -u` prints it."""
    old, new = (re.findall(r".*\n|.+", text) for text in (old_text, new_text))
    lines = difflib.unified_diff(old, new, old_name, new_name)
    return "".join(
        line if line.endswith("\n") else f"{line}\n\\ No newline at end of file\n" for line in lines
    )


def _changed_rows(old: Sequence[Line], new: Sequence[Line]) -> Iterator[Row]:
    """Words are compared across the whole stretch, so prose that was merely rewrapped stays calm."""
    old_words, new_words = _words(old), _words(new)
    old_stress: list[list[Span]] = [[] for _ in old]
    new_stress: list[list[Span]] = [[] for _ in new]
    for gone, added in differences([word[2] for word in old_words], [word[2] for word in new_words]):
        _stress(old_words[gone.start : gone.stop], old_stress)
        _stress(new_words[added.start : added.stop], new_stress)
    old = [_stressed(line, spans) for line, spans in zip(old, old_stress, strict=True)]
    new = [_stressed(line, spans) for line, spans in zip(new, new_stress, strict=True)]
    i = j = 0
    for next_i, next_j in [*_alike(old, new), (len(old), len(new))]:
        yield from (Row(one, other, True) for one, other in zip_longest(old[i:next_i], new[j:next_j]))
        i, j = next_i, next_j


def _words(lines: Sequence[Line]) -> list[tuple[int, Span, str]]:
    return [
        (index, found.span(), found[0])
        for index, line in enumerate(lines)
        for found in _TOKEN.finditer(line.text, _words_start(line.text))
    ]


def _words_start(text: str) -> int:
    """After any bullet, which would match that of some other item."""
    bullet = re.match(r" *- ", text)
    return bullet.end() if bullet else 0


def _stress(words: Sequence[tuple[int, Span, str]], stress: list[list[Span]]) -> None:
    """Mark a run of changed words, as one span on each line that it covers."""
    previous = None
    for index, (start, end), _ in words:
        if index == previous:
            start = stress[index].pop()[0]
        stress[index].append((start, end))
        previous = index


def _stressed(line: Line, spans: list[Span]) -> Line:
    """A line with no word in common with the other side is left whole."""
    edges = [0, *(edge for span in spans for edge in span), len(line.text)]
    kept = "".join(line.text[start:end] for start, end in zip(edges[::2], edges[1::2], strict=True))
    return Line(line.number, line.text, tuple(spans)) if re.search(r"\w", kept) else line


def _alike(old: Sequence[Line], new: Sequence[Line]) -> Iterator[tuple[int, int]]:
    """Pairs of lines that should face each other."""
    new_words = [set(re.findall(r"\w+", line.text)) for line in new]
    free = 0
    for i, line in enumerate(old):
        words = set(re.findall(r"\w+", line.text))
        nearby = range(free, min(len(new), free + _PAIRING_REACH))
        scores = [(len(words & new_words[j]) / (len(words | new_words[j]) or 1), -j) for j in nearby]
        score, j = max(scores, default=(0, 0))
        if score >= _ALIKE:
            yield i, -j
            free = 1 - j


CHECKS = "checks"
"""The language of a side whose lines may start with a tick or a cross."""


class View(Enum):
    SOURCE = "Source"
    FIELDS = "Fields"
    PROMPT = "Prompt"


@dataclass(frozen=True)
class Side:
    text: str
    language: str


def side(document: Document | None, view: View) -> Side:
    """What to compare for one document. A broken one has only its source."""
    if document is None:
        return Side("", "text")
    if view is View.SOURCE:
        return Side(_readable(document), document.format.language)
    if document.error:
        return Side(f"(broken on line {document.error.line or 1}: {document.error.problem})", "text")
    if view is View.PROMPT:
        return Side(system_prompt(document.format, document.values).text, "markdown")
    return Side(_outline(document, document.values), "markdown")


def _readable(document: Document) -> str:
    """JSON on one line, as most cards are, is indented so that its diff can be read."""
    if document.format.language == "json" and "\n" not in document.text.strip() and not document.error:
        with suppress(ValueError, RecursionError):
            return json.dumps(json.loads(document.text), indent=2, ensure_ascii=False)
    return document.text


def _outline(document: Document, values: Values) -> str:
    lines = []
    for field in document.format.fields:
        if field.kind is not Kind.COUNTER and values[field.name] is not None:
            bullet = "- " if field.is_list else ""
            items = [bullet + item.rstrip("\n") for item in items_of(values[field.name]) if item]
            lines += [f"# {field.full_label}", *(items or ["(empty)"])]
    return "\n".join(lines)
