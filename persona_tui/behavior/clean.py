"""Removing filler from a reply, while its code, quotations and content stay as they are."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from persona_tui.behavior.builtin import BLANK_LINES
from persona_tui.behavior.fillers import TAUGHT, Fillers, Match, ends_in_draft, leans_back
from persona_tui.behavior.labels import Cleaning, Removal
from persona_tui.behavior.layout import LINE_END, Layout, Prose, Spans, lay_out
from persona_tui.behavior.rules import Rules

_MAX_PASSES = 4


class Cut(NamedTuple):
    start: int
    end: int
    rule: str
    capital: int | None = None


def clean(text: str, rules: Rules) -> Cleaning:
    """Cuts until no filler is left. If that would empty the reply or alter code, it stays as it is."""
    original = lay_out(text)
    if original is None:
        return Cleaning(text, (), ())
    code = tuple(original.code)
    current, layout = text, original
    made: list[Cut] = []
    for _ in range(_MAX_PASSES):
        cuts = _cuts(current, layout, rules)
        if not cuts:
            removals = (Removal(cut.rule, text[cut.start : cut.end], cut.start, cut.end) for cut in made)
            return Cleaning(current, tuple(removals), code)
        current = _apply(current, cuts)
        made = sorted([*made, *_in_original(cuts, made)], key=lambda cut: cut.start)
        if says_something(text) and not says_something(current):
            break
        # Removing a paragraph can change how the lines after it parse, so the result is read afresh.
        after = lay_out(current)
        if after is None or after.content != original.content:
            break
        layout = after
    return Cleaning(text, (), code)


def _cuts(text: str, layout: Layout, rules: Rules) -> list[Cut]:
    cuts = list(filler_cuts(text, layout, find_fillers(text, layout, rules.fillers)))
    if BLANK_LINES not in rules.tuning.disable:
        taken = Spans((cut.start, cut.end) for cut in cuts)
        cuts += [cut for cut in blank_line_cuts(text, layout) if not taken.touch(cut.start, cut.end)]
    return sorted(cuts, key=lambda cut: cut.start)


def _apply(text: str, cuts: list[Cut]) -> str:
    pieces = []
    position = 0
    for cut in cuts:
        pieces.append(text[position : cut.start])
        position = max(position, cut.end)
        if cut.capital is not None:
            pieces.append(text[position : cut.capital] + text[cut.capital].upper())
            position = cut.capital + 1
    return "".join([*pieces, text[position:]])


def _in_original(cuts: list[Cut], earlier: list[Cut]) -> Iterator[Cut]:
    """Cuts in the text that `earlier` left, as spans of the original. One is split where it straddles."""
    index = shift = 0
    for cut in cuts:
        start = cut.start + shift
        while index < len(earlier) and earlier[index].start < cut.end + shift:
            gap = earlier[index]
            if gap.start > start:
                yield Cut(start, gap.start, cut.rule)
            start = max(start, gap.start) + gap.end - gap.start
            shift += gap.end - gap.start
            index += 1
        yield Cut(start, cut.end + shift, cut.rule)


_SENTENCE_START = re.compile(
    r"""(?:[.!?…](?<!\be\.g\.)(?<!\bi\.e\.)(?<!\bvs\.)[*_)"”’']{0,4}+\s++|[。！？]\s*+"""
    r"|[\r\n](?<![,\r]\n)\s*+(?![a-z])"
    # "I'm sorry, but as an AI, I ..." has a preamble in the middle.
    r"|(?:, but|\bHowever,|\bUnfortunately,) (?=as an? ))"
)
_SPACE = re.compile(r"\s*+")
_BLOCK_SIGN = re.compile(r"[ \t]*+(?:[#>|=]|[-+*](?!\S)|---|~~~|```)")
_SUBSTANCE = re.compile(r"[^\W_]|`")


def find_fillers(text: str, layout: Layout, fillers: Fillers) -> list[Match]:
    """The fillers to remove, in order."""
    finder = _Finder(text, layout, fillers)
    matches = list(finder.from_the_front())
    closers = list(finder.from_the_back())[::-1]
    if closers:
        matches = [match for match in matches if match.end <= closers[0].start] + closers
    if _leaves_something(text, matches):
        return [match for run in runs(text, matches) for match in _not_leant_on(text, run)]
    # A reply of nothing but filler is the answer; only its preambles can go.
    return [match for match in matches if not match.is_sentence and match.filler.place == "anywhere"]


def says_something(text: str) -> bool:
    return _SUBSTANCE.search(text) is not None


def runs(text: str, matches: list[Match]) -> list[list[Match]]:
    """Fillers with only space between them go together."""
    found: list[list[Match]] = []
    for match in matches:
        if found and not text[found[-1][-1].end : match.start].strip():
            found[-1].append(match)
        else:
            found.append([match])
    return found


def _not_leant_on(text: str, run: list[Match]) -> list[Match]:
    """In "Sure! But back up first." the filler is the answer, and the rest makes no sense without it."""
    if run[-1].filler is TAUGHT or not leans_back(text, run[-1].end):
        return run
    answers = (index for index, match in enumerate(run) if not match.filler.is_aside)
    return run[: max(answers, default=0)]


def _leaves_something(text: str, matches: list[Match]) -> bool:
    starts = [0, *(match.end for match in matches)]
    ends = [*(match.start for match in matches), len(text)]
    return any(says_something(text[start:end]) for start, end in zip(starts, ends, strict=True))


class _Finder:
    def __init__(self, text: str, layout: Layout, fillers: Fillers) -> None:
        self.text = text
        self.prose = layout.prose
        self.fillers = fillers
        self.protected = Spans(layout.code + layout.quoted)

    def from_the_front(self) -> Iterator[Match]:
        """Openers, for as long as nothing else has been said, and the fillers that can stand anywhere."""
        front = self._skip_space(0)
        for block in self.prose:
            position = block.start
            for start in self._sentence_starts(block):
                if start < position:
                    continue
                position = start
                while position < block.end:
                    opening = position == front and block.is_plain
                    match = self._match(
                        position, block, ("anywhere", "opening") if opening else ("anywhere",)
                    )
                    if not match:
                        break
                    yield match
                    position = self._skip_space(match.end)
                    front = position if opening else front
                    if start > block.start and self.text.startswith("as a", start):
                        break  # In mid-sentence, the words before need the clause that follows.

    def from_the_back(self) -> Iterator[Match]:
        """The sign-offs that end the reply, last first."""
        end = len(self.text.rstrip())
        found: list[Match] = []
        for block in reversed(self.prose):
            if block.end != end or not block.is_plain:
                break
            for start in reversed(self._sentence_starts(block)):
                match = self._match(start, block, ("anywhere", "closing"))
                if match and match.is_sentence and match.start == start and match.end == end:
                    found.append(match)
                    end = self._skip_space_back(start)
            if end > block.start:
                break
        # After a colon, the words are what the reply set out to give.
        introduced = self.text.endswith((":", ":**", "P.S."), 0, end)
        if found and not introduced and not ends_in_draft(self.text, self.prose, self.protected, end):
            yield from found

    def _sentence_starts(self, block: Prose) -> list[int]:
        starts = (match.end() for match in _SENTENCE_START.finditer(self.text, block.start, block.end))
        return [block.start, *(start for start in starts if start < block.end)]

    def _match(self, start: int, block: Prose, places: tuple[str, ...]) -> Match | None:
        match = self.fillers.match(self.text, start, block.end, places)
        if match is None or self.protected.touch(match.start, match.end):
            return None
        # What follows must not become a heading, quote or fence by moving to the start of the line.
        return None if _BLOCK_SIGN.match(self.text, match.end, block.end) else match

    def _skip_space(self, position: int) -> int:
        match = _SPACE.match(self.text, position)
        return match.end() if match else position

    def _skip_space_back(self, position: int) -> int:
        while position and self.text[position - 1].isspace():
            position -= 1
        return position


_BLANK_LINES = re.compile(r"(?:\r\n?+|\n)[ \t]*+(?:\r\n?+|\n)((?:[ \t]*+(?:\r\n?+|\n))++)")
_CUT_SPACE = re.compile(r"\s*+")


def blank_line_cuts(text: str, layout: Layout) -> list[Cut]:
    verbatim = Spans(layout.verbatim)
    spans = (match.span(1) for match in _BLANK_LINES.finditer(text))
    return [Cut(start, end, BLANK_LINES) for start, end in spans if not verbatim.touch(start, end)]


def filler_cuts(text: str, layout: Layout, matches: list[Match]) -> Iterator[Cut]:
    marked = {block.start: block for block in layout.prose if not block.is_plain}
    for run in runs(text, matches):
        start, end = run[0].start, run[-1].end
        if (block := marked.get(start)) and end >= block.end:
            start = block.line_start  # An emptied list item or heading loses its marker too.
        start, end = _with_space(text, start, end)
        edges = [start, *(match.start for match in run[1:]), end]
        for index, match in enumerate(run):
            capital = match.capital if match is run[-1] else None
            yield Cut(edges[index], edges[index + 1], match.filler.name, capital)


def _with_space(text: str, start: int, end: int) -> tuple[int, int]:
    """Take the space on one side of a span, leaving the side that separates more strongly."""
    left = start
    while left and text[left - 1].isspace():
        left -= 1
    space = _CUT_SPACE.match(text, end)
    right = space.end() if space else end
    before, after = (list(LINE_END.finditer(text, *span)) for span in ((left, start), (end, right)))
    # The next line keeps its indent and the last its trailing spaces: either may be code.
    forward = after[-1].end() if after else right
    if left == 0:
        return 0, forward
    if right == len(text) or min(len(after), 2) > min(len(before), 2):
        return (before[0].start() if before else left), end
    return (before[-1].end() if before and after else start), forward
