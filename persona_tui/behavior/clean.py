"""Removing filler from a reply, while its code, quotations and content stay as they are.

Each pass parses the Markdown, finds the fillers, and cuts them out with the space around them.
"""

from collections.abc import Iterator
from itertools import pairwise
from typing import NamedTuple

from persona_tui.behavior.builtin import BLANK_LINES, REASONING
from persona_tui.behavior.filler_finder import CONTENT, FillerFinder, adjacent_runs
from persona_tui.behavior.fillers import FillerMatch
from persona_tui.behavior.labels import Cleaning, Removal
from persona_tui.behavior.markdown import Layout
from persona_tui.behavior.reasoning import Answer, parse_layout
from persona_tui.behavior.rules import Rules
from persona_tui.behavior.spans import LINE_END, Span, SpanSet, skip_space, skip_space_back
from persona_tui.model.patterns import lazy_pattern

_MAX_PASSES = 4
_PARAGRAPH_BREAKS = 2  # More line breaks than this still make only one paragraph break.
_NEWLINE = r"(?:\r\n?+|\n)"
# The group holds every blank line after the first.
_EXTRA_BLANK_LINES = lazy_pattern(rf"{_NEWLINE}[ \t]*+{_NEWLINE}((?:[ \t]*+{_NEWLINE})++)")


class _Cut(NamedTuple):
    start: int
    end: int
    rule: str
    capitalize_at: int | None = None


def clean(text: str, rules: Rules) -> Cleaning:
    """Remove all filler, and the reasoning before the answer. A reply is never emptied."""
    return _clean(text, rules, may_empty=False)


def find_filler(text: str, rules: Rules) -> list[Removal]:
    """Return what `clean` removes, and also the filler that it leaves because the reply has nothing else."""
    removals = _clean(text, rules, may_empty=True).removals
    return [removal for removal in removals if removal.rule != BLANK_LINES]


def _clean(text: str, rules: Rules, may_empty: bool) -> Cleaning:
    answer = Answer(text)
    if answer.text == text or REASONING in rules.disable or not CONTENT.search(answer.text):
        return _without_filler(text, rules, may_empty)
    cleaning = _without_filler(answer.text, rules, may_empty)
    removals = [Removal(REASONING, text[start:end], start, end) for start, end in answer.left_out()]
    for removal in cleaning.removals:
        for start, end in answer.spans_in_reply(removal.start, removal.end):
            removals.append(Removal(removal.rule, text[start:end], start, end))
    removals.sort(key=lambda removal: removal.start)
    code = _spans_in_reply(answer, cleaning.code)
    return Cleaning(cleaning.text, tuple(removals), code, _spans_in_reply(answer, cleaning.kept))


def _spans_in_reply(answer: Answer, spans: tuple[Span, ...]) -> tuple[Span, ...]:
    in_reply: list[Span] = []
    for start, end in spans:
        in_reply += answer.spans_in_reply(start, end)
    return tuple(in_reply)


def _without_filler(text: str, rules: Rules, may_empty: bool) -> Cleaning:
    """If removing the filler would empty the reply or alter its code, return it unchanged."""
    original = parse_layout(text)
    if original is None:
        return Cleaning(text, (), ())
    code = tuple(original.code)
    current = text
    layout = original
    all_cuts: list[_Cut] = []
    kept: tuple[Span, ...] = ()
    for _ in range(_MAX_PASSES):
        finder = FillerFinder(current, layout, rules.fillers, rules.kept_phrases)
        cuts = _find_cuts(current, layout, finder.find(may_empty), rules)
        if not all_cuts:
            kept = finder.kept_spans()  # Only the first pass has the offsets of the original.
        if not cuts:
            removals = (Removal(cut.rule, text[cut.start : cut.end], cut.start, cut.end) for cut in all_cuts)
            return Cleaning(current, tuple(removals), code, kept)
        current = _apply_cuts(current, cuts)
        all_cuts += list(_map_to_original(cuts, all_cuts))
        all_cuts.sort(key=lambda cut: cut.start)
        if not may_empty and _has_answer(text, original) and not _has_answer(current, original):
            break
        # Removing a paragraph can change how the lines after it parse.
        new_layout = parse_layout(current)
        if new_layout is None or not _keeps_code_and_reasoning(original, new_layout):
            break
        layout = new_layout
    return Cleaning(text, (), code, kept)


def _has_answer(text: str, layout: Layout) -> bool:
    return CONTENT.search(text, layout.answer_start) is not None


def _keeps_code_and_reasoning(before: Layout, after: Layout) -> bool:
    return after.code_texts == before.code_texts and after.answer_start == before.answer_start


def _find_cuts(text: str, layout: Layout, fillers: list[FillerMatch], rules: Rules) -> list[_Cut]:
    cuts = list(_filler_cuts(text, layout, fillers))
    if BLANK_LINES not in rules.disable:
        cut_spans = [(cut.start, cut.end) for cut in cuts]
        excluded = SpanSet(layout.verbatim + cut_spans)
        for match in _EXTRA_BLANK_LINES.finditer(text):
            start, end = match.span(1)
            if not excluded.overlaps(start, end):
                cuts.append(_Cut(start, end, BLANK_LINES))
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
    pieces.append(text[position:])
    return "".join(pieces)


def _map_to_original(cuts: list[_Cut], earlier: list[_Cut]) -> Iterator[_Cut]:
    """Convert a later pass's cuts to offsets in the original text, splitting any that span an earlier cut."""
    index = 0
    shift = 0  # The total length of the earlier cuts that have been passed.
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


def _filler_cuts(text: str, layout: Layout, matches: list[FillerMatch]) -> Iterator[_Cut]:
    blocks_with_marker = {block.start: block for block in layout.prose if not block.is_paragraph}
    previous_end = 0
    for run in adjacent_runs(text, matches):
        start = run[0].start
        end = run[-1].end
        block = blocks_with_marker.get(start)
        if block and end >= block.end:
            start = block.line_start  # An emptied list item or heading loses its marker too.
        start, end = _extend_over_space(text, start, end)
        start = max(start, previous_end)  # Two cuts may extend over the same space.
        previous_end = end
        for match, following in pairwise(run):
            yield _Cut(start, following.start, match.filler.name)
            start = following.start
        yield _Cut(start, end, run[-1].filler.name, run[-1].capitalize_at)


def _extend_over_space(text: str, start: int, end: int) -> tuple[int, int]:
    """Extend a span over the space on one side of it. The side with more line breaks is kept."""
    left = skip_space_back(text, start)
    right = skip_space(text, end)
    breaks_before = list(LINE_END.finditer(text, left, start))
    breaks_after = list(LINE_END.finditer(text, end, right))
    # The next line keeps its indent and the previous line its trailing spaces: either may be code.
    next_start = breaks_after[-1].end() if breaks_after else right
    if left == 0:
        return 0, next_start
    has_wider_gap_after = min(len(breaks_after), _PARAGRAPH_BREAKS) > len(breaks_before)
    if right == len(text) or has_wider_gap_after:
        previous_end = breaks_before[0].start() if breaks_before else left
        return previous_end, end
    if breaks_before and breaks_after:
        return breaks_before[-1].end(), next_start
    return start, next_start
