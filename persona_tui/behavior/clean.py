"""Removing filler from a reply, while its code, quotations and content stay as they are.

Each pass parses the Markdown, finds the fillers, and cuts them out with the space around them.
"""

import re
from collections.abc import Iterator
from itertools import pairwise
from typing import NamedTuple

from persona_tui.behavior.builtin import BLANK_LINES
from persona_tui.behavior.fillers import (
    CUSTOM_FILLER,
    FillerMatch,
    continues_previous_sentence,
    is_inside_letter,
    skip_space,
)
from persona_tui.behavior.labels import Cleaning, Removal
from persona_tui.behavior.markdown import LINE_END, Layout, Prose, SpanSet, parse_layout
from persona_tui.behavior.rules import Rules

_MAX_PASSES = 4
_SENTENCE_START = re.compile(
    r"""(?:[.!?…](?<!\be\.g\.)(?<!\bi\.e\.)(?<!\bvs\.)[*_)"”’']{0,4}+\s++|[。！？]\s*+"""
    r"|[\r\n](?<![,\r]\n)\s*+(?![a-z])"
    # "I'm sorry, but as an AI, I ..." has a preamble in the middle.
    r"|(?:, but|\bHowever,|\bUnfortunately,) (?=as an? ))"
)
_BLOCK_MARKER = re.compile(r"[ \t]*+(?:[#>|=]|[-+*](?!\S)|---|~~~|```)")
_CONTENT = re.compile(r"[^\W_]|`")
_EXTRA_BLANK_LINES = re.compile(r"(?:\r\n?+|\n)[ \t]*+(?:\r\n?+|\n)((?:[ \t]*+(?:\r\n?+|\n))++)")


class _Cut(NamedTuple):
    start: int
    end: int
    rule: str
    capitalize_at: int | None = None


def clean(text: str, rules: Rules) -> Cleaning:
    """Remove all filler. If that would empty the reply or alter its code, return it unchanged."""
    original = parse_layout(text)
    if original is None:
        return Cleaning(text, (), ())
    code = tuple(original.code)
    current, layout = text, original
    all_cuts: list[_Cut] = []
    for _ in range(_MAX_PASSES):
        cuts = _find_cuts(current, layout, rules)
        if not cuts:
            removals = (Removal(cut.rule, text[cut.start : cut.end], cut.start, cut.end) for cut in all_cuts)
            return Cleaning(current, tuple(removals), code)
        current = _apply_cuts(current, cuts)
        all_cuts = sorted([*all_cuts, *_map_to_original(cuts, all_cuts)], key=lambda cut: cut.start)
        if _CONTENT.search(text, original.answer_start) and not _CONTENT.search(
            current, original.answer_start
        ):
            break
        # Removing a paragraph can change how the lines after it parse.
        after = parse_layout(current)
        if (
            after is None
            or after.code_texts != original.code_texts
            or after.answer_start != original.answer_start
        ):
            break
        layout = after
    return Cleaning(text, (), code)


def _find_cuts(text: str, layout: Layout, rules: Rules) -> list[_Cut]:
    cuts = list(_filler_cuts(text, layout, _FillerFinder(text, layout, rules).find()))
    if BLANK_LINES not in rules.disable:
        excluded = SpanSet([*layout.verbatim, *((cut.start, cut.end) for cut in cuts)])
        for match in _EXTRA_BLANK_LINES.finditer(text):
            if not excluded.overlaps(*match.span(1)):
                cuts.append(_Cut(*match.span(1), BLANK_LINES))
    return sorted(cuts, key=lambda cut: cut.start)


def _apply_cuts(text: str, cuts: list[_Cut]) -> str:
    pieces = []
    position = 0
    for cut in cuts:
        pieces.append(text[position : cut.start])
        position = max(position, cut.end)
        if cut.capitalize_at is not None:
            pieces.append(text[position : cut.capitalize_at] + text[cut.capitalize_at].upper())
            position = cut.capitalize_at + 1
    return "".join([*pieces, text[position:]])


def _map_to_original(cuts: list[_Cut], earlier: list[_Cut]) -> Iterator[_Cut]:
    """Convert a later pass's cuts to offsets in the original text, splitting any that span an earlier cut."""
    index = shift = 0
    for cut in cuts:
        start = cut.start + shift
        while index < len(earlier) and earlier[index].start < cut.end + shift:
            gap = earlier[index]
            if gap.start > start:
                yield _Cut(start, gap.start, cut.rule)
            start = max(start, gap.start) + gap.end - gap.start
            shift += gap.end - gap.start
            index += 1
        yield _Cut(start, cut.end + shift, cut.rule)


class _FillerFinder:
    def __init__(self, text: str, layout: Layout, rules: Rules) -> None:
        self.text = text
        self.prose = layout.prose
        self.dividers = layout.dividers
        self.answer_start = layout.answer_start
        self.matcher = rules.fillers
        self.protected = SpanSet(layout.code + layout.quoted)

    def find(self) -> list[FillerMatch]:
        """Return the fillers to remove, in order."""
        matches = list(self._openers_and_preambles())
        if sign_offs := self._sign_offs():
            matches = [match for match in matches if match.end <= sign_offs[0].start] + sign_offs
        if not self._leaves_content(matches):
            # A reply that is all filler is itself the answer, so only its preambles can go.
            return [match for match in matches if not match.is_sentence and match.filler.place == "anywhere"]
        return [match for run in _adjacent_runs(self.text, matches) for match in self._removable(run)]

    def _openers_and_preambles(self) -> Iterator[FillerMatch]:
        """Yield the openers before the first content, and the fillers that can start any sentence."""
        content_start = skip_space(self.text, self.answer_start)
        for block in self.prose:
            position = block.start
            for start in self._sentence_starts(block):
                if start < position:
                    continue
                position = start
                while position < block.end:
                    is_opening = position == content_start and block.is_paragraph
                    places = ("anywhere", "opening") if is_opening else ("anywhere",)
                    if not (match := self._match(position, block, places)):
                        break
                    yield match
                    position = skip_space(self.text, match.end)
                    if is_opening:
                        content_start = position
                    if start > block.start and self.text.startswith("as a", start):
                        break  # In mid-sentence, the words before need the clause that follows.

    def _sign_offs(self) -> list[FillerMatch]:
        """Return the fillers that end the reply, in order."""
        end = len(self.text.rstrip())
        found: list[FillerMatch] = []
        for block in reversed(self.prose):
            if block.end != end or not block.is_paragraph:
                break
            for start in reversed(self._sentence_starts(block)):
                match = self._match(start, block, ("anywhere", "closing"))
                if match and match.is_sentence and match.start == start and match.end == end:
                    found.append(match)
                    end = _skip_space_back(self.text, start)
            if end > block.start:
                break
        # Text after a colon is content, even if it looks like a sign-off.
        is_introduced = self.text.endswith((":", ":**", "P.S."), 0, end)
        if not found or is_introduced or is_inside_letter(self.text, self.prose, self.protected, end):
            return []
        return found[::-1]

    def _leaves_content(self, matches: list[FillerMatch]) -> bool:
        starts = [self.answer_start, *(match.end for match in matches)]
        ends = [*(match.start for match in matches), len(self.text)]
        return any(_CONTENT.search(self.text, start, end) for start, end in zip(starts, ends, strict=True))

    def _removable(self, run: list[FillerMatch]) -> list[FillerMatch]:
        """Leave out a filler that the next sentence needs, like "Sure!" in "Sure! But back up first."."""
        if run[-1].filler is CUSTOM_FILLER or not continues_previous_sentence(self.text, run[-1].end):
            return run
        last_answer = max((index for index, match in enumerate(run) if not match.filler.is_aside), default=0)
        return run[:last_answer]

    def _sentence_starts(self, block: Prose) -> list[int]:
        starts = (match.end() for match in _SENTENCE_START.finditer(self.text, block.start, block.end))
        return [block.start, *(start for start in starts if start < block.end)]

    def _match(self, start: int, block: Prose, places: tuple[str, ...]) -> FillerMatch | None:
        match = self.matcher.match(self.text, start, block.end, places)
        if match is None or self.protected.overlaps(match.start, match.end):
            return None
        # What follows must not become a heading, quote or fence by moving to the start of the line.
        return None if _BLOCK_MARKER.match(self.text, match.end, block.end) else match


def _adjacent_runs(text: str, matches: list[FillerMatch]) -> list[list[FillerMatch]]:
    """Group the fillers that have only space between them."""
    runs: list[list[FillerMatch]] = []
    for match in matches:
        if runs and not text[runs[-1][-1].end : match.start].strip():
            runs[-1].append(match)
        else:
            runs.append([match])
    return runs


def _filler_cuts(text: str, layout: Layout, matches: list[FillerMatch]) -> Iterator[_Cut]:
    blocks_with_marker = {block.start: block for block in layout.prose if not block.is_paragraph}
    for run in _adjacent_runs(text, matches):
        start, end = run[0].start, run[-1].end
        if (block := blocks_with_marker.get(start)) and end >= block.end:
            start = block.line_start  # An emptied list item or heading loses its marker too.
        start, end = _extend_over_space(text, start, end)
        for match, following in pairwise(run):
            yield _Cut(start, following.start, match.filler.name)
            start = following.start
        yield _Cut(start, end, run[-1].filler.name, run[-1].capitalize_at)


def _extend_over_space(text: str, start: int, end: int) -> tuple[int, int]:
    """Extend a span over the space on one side of it. The side with more line breaks is kept."""
    left, right = _skip_space_back(text, start), skip_space(text, end)
    breaks_before = list(LINE_END.finditer(text, left, start))
    breaks_after = list(LINE_END.finditer(text, end, right))
    # The next line keeps its indent and the previous line its trailing spaces: either may be code.
    next_start = breaks_after[-1].end() if breaks_after else right
    if left == 0:
        return 0, next_start
    if right == len(text) or min(len(breaks_after), 2) > min(len(breaks_before), 2):
        previous_end = breaks_before[0].start() if breaks_before else left
        return previous_end, end
    if breaks_before and breaks_after:
        return breaks_before[-1].end(), next_start
    return start, next_start


def _skip_space_back(text: str, position: int) -> int:
    while position and text[position - 1].isspace():
        position -= 1
    return position
