"""TODO."""

import re
from collections.abc import Iterator

from persona_tui.behavior.markdown import Layout, Span, SpanSet, _parse_from

_REASONING_NAMES = "think|thinking|thought|thoughts|reasoning|reflection|scratchpad|seed:think"
_REASONING_TAG = re.compile(rf"<(?:{_REASONING_NAMES})>|\[THINK\]", re.IGNORECASE)
# Some servers put the opening tag in the prompt, so the reply has only the closing one.
_GAP_AFTER_REASONING = re.compile(r"\s*\n|[ \t]+")
_LONE_CLOSING_TAG = re.compile(r"</think(?:ing)?>", re.IGNORECASE)
_MENTIONED_TAG = re.compile(r"(?<=[\w,:] )<[^>]++>(?!\s*+[A-Z*#])")
_SPACE_BEFORE_TEXT = re.compile(r"(?:[ \t]*+[\r\n])*+ {0,3}")


def reasoning_span(text: str) -> Span | None:
    """Return the span of the reasoning block that starts a reply, with its tags, or None if it has none.

    A block that is not closed yet runs to the end of the text. Blocks in a row count as one.
    """
    opening = _reasoning_tag_after(text, 0)
    if opening is None:
        return _reasoning_without_opening_tag(text)
    start = end = opening.start()
    while opening:
        end = _reasoning_end(text, opening) or len(text)
        opening = _reasoning_tag_after(text, end)
    return start, end


def split_reasoning(text: str) -> tuple[str, str]:
    """Return the reasoning block that starts a reply, with the blank lines after it, and then the answer."""
    if (span := reasoning_span(text)) is None:
        return "", text
    gap = _GAP_AFTER_REASONING.match(text, span[1])
    end = gap.end() if gap else span[1]
    return text[:end], text[end:]


def _reasoning_tag_after(text: str, position: int) -> re.Match[str] | None:
    space = _SPACE_BEFORE_TEXT.match(text, position)
    return _REASONING_TAG.match(text, space.end() if space else position)


def _reasoning_end(text: str, opening: re.Match[str]) -> int | None:
    """Return the end of the tag that closes `opening`. A tag in backticks is only being talked about."""
    tag = re.escape(f"{opening[0][0]}/{opening[0][1:]}")
    closing = re.compile(rf"(?<!`){tag}|{tag}(?!`)", re.IGNORECASE).search(text, opening.end())
    return closing.end() if closing else None


def _reasoning_without_opening_tag(text: str) -> Span | None:
    if not _LONE_CLOSING_TAG.search(text) or not (layout := _parse_from(text, 0)):
        return None
    protected = SpanSet(layout.code + layout.quoted)
    for tag in _LONE_CLOSING_TAG.finditer(text):
        if not protected.overlaps(*tag.span()) and not _MENTIONED_TAG.match(text, tag.start()):
            closes_later_block = _REASONING_TAG.search(text, 0, tag.start())
            return None if closes_later_block else (0, tag.end())
    return None


def _later_reasoning(text: str, position: int) -> Iterator[Span]:
    """Yield the closed reasoning blocks in the middle of an answer."""
    while (opening := _REASONING_TAG.search(text, position)) and (end := _reasoning_end(text, opening)):
        yield opening.start(), end
        position = end


def parse_layout(text: str) -> Layout | None:
    """Return None if the text is nested too deeply, or cannot be parsed in linear time."""
    _, answer_start = reasoning_span(text) or (0, 0)
    layout = _parse_from(text, answer_start)
    if layout is not None:
        reasoning = [(0, answer_start), *_later_reasoning(text, answer_start)]
        layout.verbatim += reasoning
        layout.quoted += reasoning
    return layout
