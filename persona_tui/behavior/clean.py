"""Removing filler from a reply, while its code, quotations and content stay as they are.

Each pass parses the Markdown, finds the fillers, and cuts them out with the space around them.
"""

import re
from collections.abc import Iterator
from dataclasses import replace
from functools import cached_property
from itertools import dropwhile, islice, pairwise, takewhile
from typing import NamedTuple

from persona_tui.behavior.builtin import BLANK_LINES, REASONING
from persona_tui.behavior.fillers import (
    CUSTOM_FILLER,
    MAX_FILLER_LENGTH,
    FillerMatch,
    continues_previous_sentence,
    skip_space,
)
from persona_tui.behavior.labels import Cleaning, Removal
from persona_tui.behavior.markdown import LINE_END, Layout, Prose, SpanSet
from persona_tui.behavior.reasoning import parse_layout, split_reasoning
from persona_tui.behavior.rules import Rules
from persona_tui.prose.sentences import EMOJI, sentence_spans

_MAX_PASSES = 4
_MAX_JOINTS = 4
# "I'm sorry, but as an AI, I ..." has a preamble in the middle.
_BEFORE_INNER_PREAMBLE = re.compile(r"(?:, but|\bHowever,|\bUnfortunately,) (?=as an? )")
_CLAUSE_JOINT = re.compile(r"(?:[,;]| ?[—–]| -) ?(?:and |but |or )?| and ")
_BLOCK_MARKER = re.compile(r"[ \t]*+(?:[#>|=]|[-+*](?!\S)|---|~~~|```)")
_CONTENT = re.compile(r"[^\W_]|`")
_EXTRA_BLANK_LINES = re.compile(r"(?:\r\n?+|\n)[ \t]*+(?:\r\n?+|\n)((?:[ \t]*+(?:\r\n?+|\n))++)")


class _Cut(NamedTuple):
    start: int
    end: int
    rule: str
    capitalize_at: int | None = None


def clean(text: str, rules: Rules) -> Cleaning:
    """Remove all filler, and the reasoning before the answer. A reply is never emptied."""
    reasoning, answer = split_reasoning(text)
    if not reasoning or REASONING in rules.disable or not _CONTENT.search(answer):
        return _without_filler(text, rules)
    cleaning, shift = _without_filler(answer, rules), len(reasoning)
    removals = (replace(one, start=one.start + shift, end=one.end + shift) for one in cleaning.removals)
    code = tuple((start + shift, end + shift) for start, end in cleaning.code)
    return Cleaning(cleaning.text, (Removal(REASONING, reasoning, 0, shift), *removals), code)


def _without_filler(text: str, rules: Rules) -> Cleaning:
    """If removing the filler would empty the reply or alter its code, return it unchanged."""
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
        self.layout = layout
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
                    if not (match := self._match(position, block.end, places)):
                        break
                    if match.filler.stays_in_drafts and self._is_signed:
                        break
                    yield match
                    position = skip_space(self.text, match.end)
                    if is_opening:
                        content_start = position
                    if start > block.start and self.text.startswith("as a", start):
                        break  # In mid-sentence, the words before need the clause that follows.

    @cached_property
    def _is_signed(self) -> bool:
        return is_signed_letter(self.text)

    def _sign_offs(self) -> list[FillerMatch]:
        """Return the fillers that end the reply, in order, with any horizontal rule that set them apart."""
        found = self._fillers_ending_at(len(self.text.rstrip()))
        if any(match.filler.stays_in_drafts for match in found) and self._ends_a_draft(found[0].start):
            found = list(takewhile(lambda match: not match.filler.stays_in_drafts, reversed(found)))[::-1]
        found = list(dropwhile(lambda match: match.filler.is_follow_up, found))
        if not found:
            return []
        start = found[0].start
        content_end = _skip_space_back(self.text, start)
        # Text after a colon is content, even if it looks like a sign-off.
        if self.text.endswith((":", ":**", "P.S."), 0, content_end):
            return []
        # In "Which topic? Want me to explain closures?" the offer is part of a real question.
        if self.text.endswith("?", 0, content_end) and "?" in self.text[start : found[0].end]:
            return []
        if is_inside_letter(self.text, self.layout, start) or is_inside_list_or_dialogue(self.text, start):
            return []
        return [found[0]._replace(start=self._include_divider(start)), *found[1:]]

    def _fillers_ending_at(self, end: int) -> list[FillerMatch]:
        found: list[FillerMatch] = []
        for block in reversed(self.prose):
            if block.start >= end:
                continue
            if block.end != end or not block.is_paragraph:
                break
            for start in reversed(self._sentence_starts(block)):
                if end - start > 2 * MAX_FILLER_LENGTH:
                    break
                if match := self._closing_sentence(start, end) or self._two_closing_clauses(start, end):
                    found.append(match)
                    end = _skip_space_back(self.text, start)
            if end > block.start:
                break
        return found[::-1]

    def _closing_sentence(self, start: int, end: int) -> FillerMatch | None:
        match = self._match(start, end, ("anywhere", "closing"))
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
        content_end = _skip_space_back(self.text, start)
        is_verse = self.text[:content_end][-1:].isalpha() and self.text.count("\n", content_end, start) == 1
        return is_verse or is_inside_any_draft(self.text, self.layout, start)

    def _include_divider(self, start: int) -> int:
        """Move a sign-off's start back over a horizontal rule, which would be left dividing nothing."""
        dividers = self.layout.dividers
        if not dividers or dividers[-1][1] != _skip_space_back(self.text, start):
            return start
        divider_start = dividers[-1][0]
        # Text between two rules may be a draft. Without the second rule, its last words would go next.
        if len(dividers) > 1 and self._fillers_ending_at(_skip_space_back(self.text, divider_start)):
            return start
        return divider_start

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
        starts = {span.start for span in sentence_spans(self.text, block.start, block.end, is_chat=True)}
        for joint in _BEFORE_INNER_PREAMBLE.finditer(self.text, block.start, block.end):
            starts.add(joint.end())
        return sorted(starts)

    def _match(self, start: int, limit: int, places: tuple[str, ...]) -> FillerMatch | None:
        match = self.matcher.match(self.text, start, limit, places)
        if match is None or self.protected.overlaps(match.start, match.end):
            return None
        # What follows must not become a heading, quote or fence by moving to the start of the line.
        return None if _BLOCK_MARKER.match(self.text, match.end, limit) else match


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
    previous_end = 0
    for run in _adjacent_runs(text, matches):
        start, end = run[0].start, run[-1].end
        if (block := blocks_with_marker.get(start)) and end >= block.end:
            start = block.line_start  # An emptied list item or heading loses its marker too.
        start, end = _extend_over_space(text, start, end)
        start, previous_end = max(start, previous_end), end  # Two cuts may reach for the same space.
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


# Text that a reply drafts for the user, such as a letter. A sign-off there is content.

_GREETING = "(?:Hi|Hello|Hey|Greetings|Good (?:morning|afternoon|evening))"
_LINE_START = r"(?<![^\r\n])[ *_]{0,6}+"
_LINE_END = r"[ *_\t]{0,6}+(?![^\r\n])"
_SIGNATURE = (
    r"(?i:(?:(?:best|kind|warm|many|with|yours|all the) ){0,2}"
    r"(?:best|regards|wishes|sincerely|faithfully|truly|yours|thanks|thank you|cheers|love|warmly)),"
    + _LINE_END
)
_SALUTATION = (
    r"Dear \S|Subject[*_]{0,2}:|To [Ww]hom [Ii]t [Mm]ay"
    rf"|{_GREETING}\b[^\r\n,.!?]{{0,40}}+,{_LINE_END}"
    rf"|{_GREETING} (?:[A-Z\[]|team|all|everyone|folks)[^\r\n,.!?]{{0,30}}+[,!]"
)
_LETTER_NAMES = "e-?mail|letter|memo|draft|(?<!error )message|note to|reply to|could say|could write|can send"
_CARD_OPENING = r"Happy (?!to\b)|Merry |Congrat|Welcome |Ladies and |Good (?:morning|afternoon|evening)"
_OTHER_DRAFT_NAMES = (
    "card|note|text|post|tweet|caption|toast|speech|poem|verse|song|lyrics|story|script|dialogue|greeting"
    "|announcement|invitation|reply|response|translation|rewrite|rewritten|revised|version"
)


def _draft_marks(first_lines: str, names: str) -> re.Pattern[str]:
    """Match a draft's first line, a line that introduces one ("Here is the email:"), or a signature."""
    return re.compile(
        rf"{_LINE_START}(?:(?P<first_line>{first_lines})|(?P<signature>{_SIGNATURE}))"
        rf"|(?P<introduction>\b(?i:{names})\b[^\r\n.:]{{0,60}}+:{_LINE_END})"
    )


_LETTER_MARKS = _draft_marks(_SALUTATION, _LETTER_NAMES)
_ANY_DRAFT_MARKS = _draft_marks(f"{_SALUTATION}|{_CARD_OPENING}", f"{_LETTER_NAMES}|{_OTHER_DRAFT_NAMES}")
_SIGNATURE_LINE = re.compile(_LINE_START + _SIGNATURE)
_BULLET = re.compile(rf" *+(?:[•◦▪‣→]|{EMOJI})")
_SPEAKER = re.compile(r"[*_]{0,2}[A-Z][\w ]{0,20}+[*_]{0,2}:[*_]{0,2} \S")


def is_signed_letter(text: str) -> bool:
    return _SIGNATURE_LINE.search(text) is not None


def is_inside_letter(text: str, layout: Layout, position: int) -> bool:
    return _is_inside(_LETTER_MARKS, text, layout, position)


def is_inside_any_draft(text: str, layout: Layout, position: int) -> bool:
    """Like `is_inside_letter`, but a card, a speech, a poem or a translation counts too."""
    return _is_inside(_ANY_DRAFT_MARKS, text, layout, position)


def _is_inside(marks: re.Pattern[str], text: str, layout: Layout, position: int) -> bool:
    protected = SpanSet(layout.code + layout.quoted)
    paragraph_starts = {block.start for block in layout.prose if block.is_paragraph}
    divider_ends = dict(layout.dividers)
    draft_start = None
    for block in layout.prose:
        for mark in marks.finditer(text, block.start, min(block.end, position)):
            if protected.overlaps(*mark.span()):
                continue
            after = skip_space(text, mark.end())
            if mark.lastgroup == "signature" and after < position:
                draft_start = None
            elif mark.lastgroup == "first_line":
                draft_start = mark.end()
            elif mark.lastgroup == "introduction":
                after = skip_space(text, divider_ends.get(after, after))  # A rule here opens the draft.
                # A draft in a code block, a list or quotation marks ends where they do.
                is_prose = after in paragraph_starts or after < block.end
                if is_prose and not protected.overlaps(after, after + 1):
                    draft_start = after
    return draft_start is not None and not SpanSet(layout.dividers).overlaps(draft_start, position)


def is_inside_list_or_dialogue(text: str, position: int) -> bool:
    """Whether the line at `position` continues a dialogue, or a list whose bullets are not Markdown's."""
    line_start = text.rfind("\n", 0, position) + 1
    earlier = text[:line_start].rstrip()
    if not earlier:
        return False
    previous_start = earlier.rfind("\n") + 1
    if _SPEAKER.match(text, line_start) and _SPEAKER.match(text, previous_start):
        return True
    is_next_line = text.count("\n", len(earlier), line_start) == 1
    return is_next_line and bool(_BULLET.match(text, line_start) and _BULLET.match(text, previous_start))
