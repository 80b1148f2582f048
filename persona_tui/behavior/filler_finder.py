"""Deciding which fillers in a reply can be removed: its openers, its preambles and its sign-offs."""

import re
from collections.abc import Iterator
from functools import cached_property
from itertools import islice, pairwise

from persona_tui.behavior import drafts
from persona_tui.behavior.builtin import CUSTOM_FILLER, FillerPlace
from persona_tui.behavior.filler_context import MAX_FILLER_LENGTH, continues_previous_sentence
from persona_tui.behavior.fillers import FillerMatch, FillerMatcher
from persona_tui.behavior.kept_phrases import KeptPhrases
from persona_tui.behavior.markdown import Layout, ProseSpan
from persona_tui.behavior.spans import Span, SpanSet, skip_space, skip_space_back, text_at
from persona_tui.model.patterns import lazy_pattern
from persona_tui.prose.sentences import sentence_spans

_AT_OPENING = (FillerPlace.ANYWHERE, FillerPlace.AMID_CHAT, FillerPlace.OPENING)
_IN_PARAGRAPH = (FillerPlace.ANYWHERE, FillerPlace.AMID_CHAT)
_IN_LIST_OR_HEADING = (FillerPlace.ANYWHERE,)
_AT_CLOSING = (FillerPlace.ANYWHERE, FillerPlace.AMID_CHAT, FillerPlace.CLOSING)

CONTENT = lazy_pattern(r"[^\W_]|`")
"""A letter, a digit or code. A text with none of them counts as empty."""

_MAX_JOINTS = 4
# "I'm sorry, but as an AI, I ..." has a preamble in the middle.
_BEFORE_INNER_PREAMBLE = lazy_pattern(r"(?:, but|\bHowever,|\bUnfortunately,) (?=as an? )")
_CLAUSE_JOINT = lazy_pattern(r"(?:[,;]| ?[—–]| -) ?(?:and |but |or )?| and ")
_INTRODUCTIONS = (":", ":**", "P.S.")
# A first remark that praise may still follow: "Exactly.", "A puzzle!" or a stage direction such as "*grins*".
_FIRST_REMARK = lazy_pattern(
    r"(?:[*_]{0,3}(?:(?i:yes|yeah|exactly|precisely)\.|[^\r\n.!:]{1,40}+!++)[*_]{0,3}|\*[^*\r\n:]{1,80}+\*)"
    r"(?: |\s*\n\r?\n)\s*+"
)
_MIN_WORDS_AFTER_REMARK = 3  # Shorter ones may be a list of words: "Bravo! Excellent! Superb!"
_NEXT_SENTENCE = lazy_pattern(r"[ \t]++[^\sa-z]")
_EXAMPLE_CUE = lazy_pattern(
    r":|\b(?:say|says|said|saying|tell|try|write|phrases?|examples?)\b", re.IGNORECASE
)
_BLOCK_MARKER = lazy_pattern(r"[ \t]*+(?:[#>|=]|[-+*](?!\S)|---|~~~|```)")


class FillerFinder:
    def __init__(self, text: str, layout: Layout, matcher: FillerMatcher, keep: KeptPhrases) -> None:
        self.text = text
        self.layout = layout
        self.matcher = matcher
        self.keep = keep
        self.protected = SpanSet(layout.code + layout.quoted)
        self._spared: list[Span] = []
        self._starts_by_block: dict[int, list[int]] = {}

    def find(self, may_empty: bool) -> list[FillerMatch]:
        """Return the fillers to remove, in order."""
        matches = list(self._openers_and_preambles())
        if sign_offs := self._sign_offs():
            matches = [match for match in matches if match.end <= sign_offs[0].start] + sign_offs
        matches = self._without_kept(matches)
        if not may_empty and not self._leaves_content(matches):
            # A reply that is all filler is itself the answer, so only its preambles can go.
            return [match for match in matches if _is_preamble(match)]
        removable = []
        for run in adjacent_runs(self.text, matches):
            removable += self._removable(run)
        return removable

    def kept_spans(self) -> tuple[Span, ...]:
        """Return the author's kept phrases that saved a filler from `find`."""
        if not self._spared:
            return ()
        spared = SpanSet(self._spared)
        return tuple(span for span in self._kept_phrases if spared.overlaps(*span))

    @cached_property
    def _kept_phrases(self) -> list[Span]:
        return self.keep.find(self.text)

    @cached_property
    def _kept(self) -> SpanSet:
        return SpanSet(self._kept_phrases)

    def _is_kept(self, match: FillerMatch) -> bool:
        if not self._kept.overlaps(match.start, match.end):
            return False
        # Of the author's own two phrases, the longer one decides.
        return match.filler is not CUSTOM_FILLER or self._is_all_kept(match)

    def _is_all_kept(self, match: FillerMatch) -> bool:
        words = CONTENT.finditer(self.text, match.start, match.end)
        return all(self._kept.overlaps(*letter.span()) for letter in words)

    def _without_kept(self, matches: list[FillerMatch]) -> list[FillerMatch]:
        remaining = []
        rest_of_kept_sentence = None  # A lead-in that stays needs what follows it.
        for match in matches:
            if match.start != rest_of_kept_sentence and not self._is_kept(match):
                remaining.append(match)
                continue
            self._spared.append((match.start, match.end))
            if not match.is_sentence:
                rest_of_kept_sentence = skip_space(self.text, match.end)
        return remaining

    def _openers_and_preambles(self) -> Iterator[FillerMatch]:
        """Yield the openers before the first content, and the fillers that can start any sentence."""
        content_start = skip_space(self.text, self.layout.answer_start)
        is_after_remark = False
        for block in self.layout.prose:
            position = block.start
            for start, next_start in pairwise([*self._sentence_starts(block), block.end]):
                if start < position:
                    continue
                position = start
                while position < block.end:
                    is_opening = position == content_start and block.is_paragraph
                    if is_opening:
                        match = self._opener(position, next_start, block, is_after_remark)
                    else:
                        match = self._filler_in_middle(position, block)
                    if match is None:
                        if is_opening and not is_after_remark:
                            content_start = self._after_first_remark(position)
                            is_after_remark = True
                        break
                    yield match
                    position = skip_space(self.text, match.end)
                    if is_opening:
                        content_start = position
                    if start > block.start and self.text.startswith("as a", start):
                        break  # In mid-sentence, the words before need the clause that follows.

    def _opener(
        self, start: int, next_sentence: int, block: ProseSpan, is_after_remark: bool
    ) -> FillerMatch | None:
        match = self._match(start, block.end, _AT_OPENING)
        if match is None and start < next_sentence <= start + MAX_FILLER_LENGTH:
            match = self._joined_clauses(start, skip_space_back(self.text, next_sentence), _AT_OPENING)
            if match and self.text.endswith("?", 0, match.end):
                return None
        if match is None or self._opens_a_letter(match):
            return None
        if is_after_remark and match.filler.place is not FillerPlace.ANYWHERE:
            is_short = len(self.text[match.start : match.end].split()) < _MIN_WORDS_AFTER_REMARK
            if is_short or self._has_draft:
                return None
        return match

    def _opens_a_letter(self, match: FillerMatch) -> bool:
        if match.filler.stays_in_drafts and self._is_signed:
            return True
        return match.filler.is_social and self._has_letter_wording

    @cached_property
    def _lists_of_phrases(self) -> SpanSet:
        spans = [(block.start, block.end) for block in self.layout.prose]
        return SpanSet(
            [(start, end) for start, end in spans if drafts.is_list_of_phrases(self.text[start:end])]
        )

    def _after_first_remark(self, start: int) -> int:
        return start + len(text_at(_FIRST_REMARK, self.text, start, len(self.text)))

    def _filler_in_middle(self, start: int, block: ProseSpan) -> FillerMatch | None:
        match = self._match(start, block.end, _IN_PARAGRAPH if block.is_paragraph else _IN_LIST_OR_HEADING)
        if match and match.filler.place is FillerPlace.AMID_CHAT and not self._is_said_to_user(match, block):
            return None
        return match

    def _is_said_to_user(self, match: FillerMatch, block: ProseSpan) -> bool:
        """Whether a remark is the reply's own, rather than an example or part of a draft."""
        if not match.is_sentence or self._has_draft or drafts.is_amid_narration(self.text, match.start):
            return False
        if self.text.endswith(_INTRODUCTIONS, 0, skip_space_back(self.text, match.start)):
            return False
        if _EXAMPLE_CUE.search(self.text, max(block.start, match.start - MAX_FILLER_LENGTH), match.start):
            return False
        if _NEXT_SENTENCE.match(self.text, match.end, block.end):
            return True
        # Alone in its line, it may be one of a list of phrases.
        return match.end == block.end and match.start > block.start and self.text[match.start - 1] == " "

    @cached_property
    def _has_draft(self) -> bool:
        return drafts.has_any_draft(self.text)

    @cached_property
    def _is_signed(self) -> bool:
        return drafts.is_signed_letter(self.text)

    @cached_property
    def _has_letter_wording(self) -> bool:
        return drafts.has_letter_wording(self.text)

    def _sign_offs(self) -> list[FillerMatch]:
        """Return the fillers that end the reply, in order, with any horizontal rule that set them apart."""
        matches = self._fillers_ending_at(len(self.text.rstrip()))
        if any(match.filler.stays_in_drafts for match in matches) and self._ends_a_draft(matches[0].start):
            matches = _after_the_draft(matches)
        if matches and drafts.continues_draft_paragraph(self.text, self.layout, matches[0].start):
            first_start = matches[0].start
            matches = [match for match in matches if "\n" in self.text[first_start : match.start]]
        # A follow-up is filler only after another sign-off.
        while matches and matches[0].filler.is_follow_up:
            matches.pop(0)
        if not matches or self._is_content(matches[0]):
            return []
        if not any(self._is_kept(match) for match in matches):
            matches[0] = matches[0]._replace(start=self._include_divider(matches[0].start))
        return matches

    def _is_content(self, sign_off: FillerMatch) -> bool:
        """Whether the text before a sign-off makes it part of the answer."""
        start = sign_off.start
        content_end = skip_space_back(self.text, start)
        if self.text.endswith(_INTRODUCTIONS, 0, content_end):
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
                match = self._whole_sentence(start, end, _AT_CLOSING)
                if match:
                    matches.append(match)
                    end = skip_space_back(self.text, start)
            if end > block.start:
                break
        matches.reverse()
        return matches

    def _whole_sentence(self, start: int, end: int, places: tuple[FillerPlace, ...]) -> FillerMatch | None:
        return self._clause(start, end, places) or self._joined_clauses(start, end, places)

    def _clause(self, start: int, end: int, places: tuple[FillerPlace, ...]) -> FillerMatch | None:
        match = self._match(start, end, places)
        if match and match.is_sentence and (match.start, match.end) == (start, end):
            return match
        return None

    def _joined_clauses(self, start: int, end: int, places: tuple[FillerPlace, ...]) -> FillerMatch | None:
        """Match a sentence made of several fillers, such as "Hope this helps, and good luck!"."""
        chains: dict[int, list[FillerMatch]] = {start: []}  # The fillers that lead up to each clause.
        for joint in islice(_CLAUSE_JOINT.finditer(self.text, start, end), _MAX_JOINTS):
            for clause_start, earlier in chains.items():
                if clause := self._clause(clause_start, joint.start(), places):
                    chains[joint.end()] = [*earlier, clause]
                    break
            if joint.end() in chains and self._clause(joint.end(), end, places):
                return chains[joint.end()][0]._replace(end=end)
        return None

    def _ends_a_draft(self, start: int) -> bool:
        # A line that follows an unpunctuated one is more likely verse than a farewell.
        content_end = skip_space_back(self.text, start)
        is_next_line = self.text.count("\n", content_end, start) == 1
        has_no_stop = self.text.rstrip()[-1].isalpha()
        is_verse = self.text[:content_end][-1:].isalpha() and (is_next_line or has_no_stop)
        if is_verse or drafts.is_amid_narration(self.text, start):
            return True
        return drafts.is_inside_any_draft(self.text, self.layout, start)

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
        if block.start in self._starts_by_block:
            return self._starts_by_block[block.start]
        starts = {span.start for span in sentence_spans(self.text, block.start, block.end, is_chat=True)}
        for joint in _BEFORE_INNER_PREAMBLE.finditer(self.text, block.start, block.end):
            starts.add(joint.end())
        self._starts_by_block[block.start] = sorted(starts)
        return self._starts_by_block[block.start]

    def _match(self, start: int, limit: int, places: tuple[FillerPlace, ...]) -> FillerMatch | None:
        match = self.matcher.match(self.text, start, limit, places)
        if match is None or self._cuts_protected_text(match):
            return None
        if match.filler is not CUSTOM_FILLER and self._lists_of_phrases.overlaps(match.start, match.end):
            return None
        # What follows must not become a heading, quote or fence by moving to the start of the line.
        if _BLOCK_MARKER.match(self.text, match.end, limit):
            return None
        return match

    def _cuts_protected_text(self, match: FillerMatch) -> bool:
        """Praise of the question may name its topic in quotes. No other filler may hold any."""
        if match.filler.place is not FillerPlace.OPENING or not match.filler.is_aside:
            return self.protected.overlaps(match.start, match.end)
        starts_inside = self.protected.overlaps(match.start, match.start + 1)
        return starts_inside or self.protected.splits(match.end)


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
