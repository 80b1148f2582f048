"""Decides which fillers in a reply stand where they can go without harm."""

import re
from collections.abc import Iterator

from persona_tui.behavior.context import ends_in_draft, leans_back
from persona_tui.behavior.fillers import TAUGHT, Fillers, Match
from persona_tui.behavior.layout import Layout, Prose, Spans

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
