"""Three-way merging of one text. Only edits to the same sentence conflict."""

import json
import re
from collections.abc import Callable, Iterator, Sequence
from typing import NamedTuple

from persona_tui.model.instructions import align, parse_prose, topic_words
from persona_tui.model.sequences import differences
from persona_tui.model.wording import words_of

Resolver = Callable[[str, str], str]
"""Given my text and theirs for one passage, returns the one to keep."""

_SENTENCE_OR_SPACE = re.compile(r"\s+|(?:[^\n.!?]|[.!?](?!\s))*[.!?]?")


class _Edit(NamedTuple):
    start: int
    end: int
    new: tuple[str, ...]
    is_mine: bool


class _Passage(NamedTuple):
    base: str
    mine: str
    theirs: str

    @property
    def is_conflict(self) -> bool:
        return len({*self}) == 3

    @property
    def merged(self) -> str:
        return self.theirs if self.mine == self.base else self.mine


def merge_lines(base: str, mine: str, theirs: str) -> str | None:
    """Merge text of any syntax. Return None if two edits overlap, or insert at the same line."""
    passages = list(_passages(_Passage(base, mine, theirs), _lines))
    if any(passage.is_conflict for passage in passages):
        return None
    return "".join(passage.merged for passage in passages).removesuffix("\n")


def merge_items(base: Sequence[str], mine: Sequence[str], theirs: Sequence[str]) -> tuple[str, ...] | None:
    """Merge a list. Return None if both sides changed one item, each in its own way."""
    sides = ["".join(f"{json.dumps(item)}\n" for item in side) for side in (base, mine, theirs)]
    lines = []
    for passage in _passages(_Passage(*sides), lambda text: text.splitlines(keepends=True)):
        if not passage.is_conflict:
            lines += passage.merged.splitlines()
            continue
        original, own, other = (side.splitlines() for side in passage)
        if any(line not in own and line not in other for line in original):
            return None
        kept = (line for line in [*own, *other] if line not in original or (line in own and line in other))
        lines += dict.fromkeys(kept)
    return tuple(map(json.loads, lines))


def merge_prose(base: str, mine: str, theirs: str, resolve: Resolver) -> str:
    if (merged := merge_lines(base, mine, theirs)) is not None:
        return merged
    base, theirs = _with_rewordings(base, mine, theirs)
    base, mine = _with_rewordings(base, theirs, mine)
    passages = _passages(_Passage(base, mine, theirs), _lines)
    return "".join(_settled(passage, resolve) for passage in passages).removesuffix("\n")


def _settled(passage: _Passage, resolve: Resolver) -> str:
    if not passage.is_conflict:
        return passage.merged
    if not passage.base.strip() and (both := _both_additions(passage)) is not None:
        return both
    parts = list(_passages(passage, _sentences))
    if sum(part.is_conflict for part in parts) < 2:
        return "".join(resolve(part.mine, part.theirs) if part.is_conflict else part.merged for part in parts)
    return resolve(passage.mine, passage.theirs)


def _both_additions(passage: _Passage) -> str | None:
    """Keep what both sides added at one place, unless they are two versions of the same thing."""
    _, mine, theirs = passage
    if mine.strip() in theirs or theirs.strip() in mine:
        return max(mine, theirs, key=len)
    own, other = topic_words(words_of(mine)), topic_words(words_of(theirs))
    return None if len(own & other) > 0.6 * max(len(own), len(other)) else mine + theirs


def _with_rewordings(base: str, edited: str, other: str) -> tuple[str, str]:
    """Copy one side's rewordings to the base, and to the other side even if it moved or re-wrapped them."""
    original = parse_prose(base).instructions
    copies = {pair.old: pair.new for pair in align(original, parse_prose(other).instructions)}
    in_base, in_other = [], []
    for pair in align(original, parse_prose(edited).instructions):
        old, new, copy = pair.old, pair.new, copies.get(pair.old)
        if not (old and new and copy) or old.text == new.text:
            continue
        if base[old.start : old.end].split() == other[copy.start : copy.end].split():
            in_base.append((old.start, old.end, edited[new.start : new.end]))
            in_other.append((copy.start, copy.end, edited[new.start : new.end]))
    return _replaced(base, in_base), _replaced(other, in_other)


def _replaced(text: str, replacements: list[tuple[int, int, str]]) -> str:
    for start, end, new in sorted(replacements, reverse=True):
        text = text[:start] + new + text[end:]
    return text


def _lines(text: str) -> list[str]:
    return [f"{line}\n" for line in text.split("\n")]


def _sentences(text: str) -> list[str]:
    return [piece for piece in _SENTENCE_OR_SPACE.findall(text) if piece]


def _passages(whole: _Passage, split: Callable[[str], list[str]]) -> Iterator[_Passage]:
    """Cut the three texts into passages. Edits that overlap, or insert at one place, share a passage."""
    base, mine, theirs = map(split, whole)
    edits = sorted(
        _Edit(old.start, old.stop, tuple(side[new.start : new.stop]), side is mine)
        for side in (mine, theirs)
        for old, new in differences(base, side)
    )
    groups: list[list[_Edit]] = []
    end = 0
    for edit in edits:
        if groups and (edit.start < end or groups[-1][-1][:2] == edit[:2]):
            groups[-1].append(edit)
        else:
            groups.append([edit])
        end = max(end, edit.end)
    done = 0
    for group in groups:
        start, end = group[0].start, max(edit.end for edit in group)
        yield _unchanged(base[done:start])
        sides = ([edit for edit in group if edit.is_mine == is_mine] for is_mine in (True, False))
        yield _Passage("".join(base[start:end]), *(_applied(base, start, end, side) for side in sides))
        done = end
    yield _unchanged(base[done:])


def _unchanged(pieces: Sequence[str]) -> _Passage:
    text = "".join(pieces)
    return _Passage(text, text, text)


def _applied(base: list[str], start: int, end: int, edits: list[_Edit]) -> str:
    pieces: list[str] = []
    for edit in edits:
        pieces += [*base[start : edit.start], *edit.new]
        start = edit.end
    return "".join([*pieces, *base[start:end]])
