"""Deciding which fillers in a reply can be removed: its openers, its preambles and its sign-offs."""

import re
from collections.abc import Iterator
from functools import cached_property
from itertools import islice

from persona_tui.behavior import drafts
from persona_tui.behavior.builtin import CUSTOM_FILLER, FillerPlace
from persona_tui.behavior.filler_context import MAX_FILLER_LENGTH, continues_previous_sentence
from persona_tui.behavior.fillers import FillerMatch, FillerMatcher
from persona_tui.behavior.markdown import Layout, ProseSpan
from persona_tui.behavior.spans import SpanSet, skip_space, skip_space_back
from persona_tui.prose.sentences import sentence_spans

_AT_OPENING = (FillerPlace.ANYWHERE, FillerPlace.OPENING)
_IN_MIDDLE = (FillerPlace.ANYWHERE,)
_AT_CLOSING = (FillerPlace.ANYWHERE, FillerPlace.CLOSING)

CONTENT = re.compile(r"[^\W_]|`")
"""A letter, a digit or code. A text with none of them counts as empty."""

_MAX_JOINTS = 4
# "I'm sorry, but as an AI, I ..." has a preamble in the middle.
_BEFORE_INNER_PREAMBLE = re.compile(r"(?:, but|\bHowever,|\bUnfortunately,) (?=as an? )")
_CLAUSE_JOINT = re.compile(r"(?:[,;]| ?[—–]| -) ?(?:and |but |or )?| and ")
_BLOCK_MARKER = re.compile(r"[ \t]*+(?:[#>|=]|[-+*](?!\S)|---|~~~|```)")


class FillerFinder:
    def __init__(self, text: str, layout: Layout, matcher: FillerMatcher) -> None:
        self.text = text
        self.layout = layout
        self.matcher = matcher
        self.protected = SpanSet(layout.code + layout.quoted)

    def find(self) -> list[FillerMatch]:
        """Return the fillers to remove, in order."""
        matches = list(self._openers_and_preambles())
        if sign_offs := self._sign_offs():
            matches = [match for match in matches if match.end <= sign_offs[0].start] + sign_offs
        if not self._leaves_content(matches):
            # A reply that is all filler is itself the answer, so only its preambles can go.
            return [match for match in matches if _is_preamble(match)]
        removable = []
        for run in adjacent_runs(self.text, matches):
            removable += self._removable(run)
        return removable

    def _openers_and_preambles(self) -> Iterator[FillerMatch]:
        """Yield the openers before the first content, and the fillers that can start any sentence."""
        content_start = skip_space(self.text, self.layout.answer_start)
        for block in self.layout.prose:
            position = block.start
            for start in self._sentence_starts(block):
                if start < position:
                    continue
                position = start
                while position < block.end:
                    is_opening = position == content_start and block.is_paragraph
                    places = _AT_OPENING if is_opening else _IN_MIDDLE
                    match = self._match(position, block.end, places)
                    if match is None or (match.filler.stays_in_drafts and self._is_signed):
                        break
                    yield match
                    position = skip_space(self.text, match.end)
                    if is_opening:
                        content_start = position
                    if start > block.start and self.text.startswith("as a", start):
                        break  # In mid-sentence, the words before need the clause that follows.

    @cached_property
    def _is_signed(self) -> bool:
        return drafts.is_signed_letter(self.text)

    def _sign_offs(self) -> list[FillerMatch]:
        """Return the fillers that end the reply, in order, with any horizontal rule that set them apart."""
        matches = self._fillers_ending_at(len(self.text.rstrip()))
        if any(match.filler.stays_in_drafts for match in matches) and self._ends_a_draft(matches[0].start):
            matches = _after_the_draft(matches)
        # A follow-up is filler only after another sign-off.
        while matches and matches[0].filler.is_follow_up:
            matches.pop(0)
        if not matches or self._is_content(matches[0]):
            return []
        matches[0] = matches[0]._replace(start=self._include_divider(matches[0].start))
        return matches

    def _is_content(self, sign_off: FillerMatch) -> bool:
        """Whether the text before a sign-off makes it part of the answer."""
        start = sign_off.start
        content_end = skip_space_back(self.text, start)
        if self.text.endswith((":", ":**", "P.S."), 0, content_end):
            return True
        # In "Which topic? Want me to explain closures?" the offer is part of a real question.
        if self.text.endswith("?", 0, content_end) and "?" in self.text[start : sign_off.end]:
            return True
        if drafts.is_inside_letter(self.text, self.layout, start):
            return True
        return drafts.is_inside_list_or_dialogue(self.text, start)

    def _fillers_ending_at(self, end: int) -> list[FillerMatch]:
        """Return the unbroken run of closing fillers that ends at `end`, in order."""
        matches: list[FillerMatch] = []
        for block in reversed(self.layout.prose):
            if block.start >= end:
                continue
            if block.end != end or not block.is_paragraph:
                break
            for start in reversed(self._sentence_starts(block)):
                if end - start > 2 * MAX_FILLER_LENGTH:
                    break
                match = self._closing_sentence(start, end) or self._two_closing_clauses(start, end)
                if match:
                    matches.append(match)
                    end = skip_space_back(self.text, start)
            if end > block.start:
                break
        matches.reverse()
        return matches

    def _closing_sentence(self, start: int, end: int) -> FillerMatch | None:
        match = self._match(start, end, _AT_CLOSING)
        if match and match.is_sentence and (match.start, match.end) == (start, end):
            return match
        return None

    def _two_closing_clauses(self, start: int, end: int) -> FillerMatch | None:
        """Match a sentence made of two sign-offs, such as "Hope this helps, and good luck!"."""
        for joint in islice(_CLAUSE_JOINT.finditer(self.text, start, end), _MAX_JOINTS):
            first = self._closing_sentence(start, joint.start())
            if first and self._closing_sentence(joint.end(), end):
                return first._replace(end=end)
        return None

    def _ends_a_draft(self, start: int) -> bool:
        # A line that follows an unpunctuated one is more likely verse than a farewell.
        content_end = skip_space_back(self.text, start)
        is_verse = self.text[:content_end][-1:].isalpha() and self.text.count("\n", content_end, start) == 1
        return is_verse or drafts.is_inside_any_draft(self.text, self.layout, start)

    def _include_divider(self, start: int) -> int:
        """Move a sign-off's start back over a horizontal rule, which would be left dividing nothing."""
        dividers = self.layout.dividers
        if not dividers:
            return start
        divider_start, divider_end = dividers[-1]
        if divider_end != skip_space_back(self.text, start):
            return start
        # Text between two rules may be a draft. Without the second rule, its last words would go next.
        if len(dividers) > 1 and self._fillers_ending_at(skip_space_back(self.text, divider_start)):
            return start
        return divider_start

    def _leaves_content(self, matches: list[FillerMatch]) -> bool:
        position = self.layout.answer_start
        for match in matches:
            if CONTENT.search(self.text, position, match.start):
                return True
            position = match.end
        return CONTENT.search(self.text, position) is not None

    def _removable(self, run: list[FillerMatch]) -> list[FillerMatch]:
        """Leave out a filler that the next sentence needs, like "Sure!" in "Sure! But back up first."."""
        if run[-1].filler is CUSTOM_FILLER or not continues_previous_sentence(self.text, run[-1].end):
            return run
        # The last filler that is not an aside stays, and so does all after it.
        for index in reversed(range(len(run))):
            if not run[index].filler.is_aside:
                return run[:index]
        return []

    def _sentence_starts(self, block: ProseSpan) -> list[int]:
        starts = {span.start for span in sentence_spans(self.text, block.start, block.end, is_chat=True)}
        for joint in _BEFORE_INNER_PREAMBLE.finditer(self.text, block.start, block.end):
            starts.add(joint.end())
        return sorted(starts)

    def _match(self, start: int, limit: int, places: tuple[FillerPlace, ...]) -> FillerMatch | None:
        match = self.matcher.match(self.text, start, limit, places)
        if match is None or self.protected.overlaps(match.start, match.end):
            return None
        # What follows must not become a heading, quote or fence by moving to the start of the line.
        if _BLOCK_MARKER.match(self.text, match.end, limit):
            return None
        return match


def _is_preamble(match: FillerMatch) -> bool:
    return not match.is_sentence and match.filler.place is FillerPlace.ANYWHERE


def _after_the_draft(matches: list[FillerMatch]) -> list[FillerMatch]:
    """Return the sign-offs that come after the last one that belongs to a draft."""
    for index in reversed(range(len(matches))):
        if matches[index].filler.stays_in_drafts:
            return matches[index + 1 :]
    return matches


def adjacent_runs(text: str, matches: list[FillerMatch]) -> list[list[FillerMatch]]:
    """Group the fillers that have only space between them."""
    runs: list[list[FillerMatch]] = []
    for match in matches:
        if runs and not text[runs[-1][-1].end : match.start].strip():
            runs[-1].append(match)
        else:
            runs.append([match])
    return runs
