"""Takes the filler out of a reply and leaves its code, quotations and substance as they are."""

from collections.abc import Iterator

from persona_tui.behavior.builtin import BLANK_LINES
from persona_tui.behavior.cuts import Cut, blank_line_cuts, filler_cuts
from persona_tui.behavior.layout import Layout, Spans, lay_out
from persona_tui.behavior.placement import find_fillers, says_something
from persona_tui.behavior.results import Cleaning, Removal
from persona_tui.behavior.rules import Rules

_MAX_PASSES = 4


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
