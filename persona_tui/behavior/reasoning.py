"""Finding the reasoning that some models put in tags, such as `<think>`, before their answer."""

import re
from collections.abc import Iterator

from persona_tui.behavior.markdown import Layout, parse_markdown
from persona_tui.behavior.spans import Span, SpanSet

_REASONING_NAMES = "think|thinking|thought|thoughts|reasoning|reflection|scratchpad|seed:think"
_REASONING_TAG = re.compile(rf"<(?:{_REASONING_NAMES})>|\[THINK\]", re.IGNORECASE)
_GAP_AFTER_REASONING = re.compile(r"\s*\n|[ \t]+")
# Some servers put the opening tag in the prompt, so the reply has only the closing one.
_LONE_CLOSING_TAG = re.compile(r"</think(?:ing)?>", re.IGNORECASE)
# A tag in the middle of a sentence, which is being talked about.
_MENTIONED_TAG = re.compile(r"(?<=[\w,:] )<[^>]++>(?!\s*+[A-Z*#])")
_SPACE_BEFORE_TEXT = re.compile(r"(?:[ \t]*+[\r\n])*+ {0,3}")


def reasoning_span(text: str) -> Span | None:
    """Return the span of the reasoning block that starts a reply, with its tags, or None if it has none.

    A block that is not closed yet runs to the end of the text. Blocks in a row count as one.
    """
    opening = _reasoning_tag_after(text, 0)
    if opening is None:
        return _reasoning_without_opening_tag(text)
    start = opening.start()
    end = start
    while opening:
        end = _reasoning_end(text, opening) or len(text)
        opening = _reasoning_tag_after(text, end)
    return start, end


def split_reasoning(text: str) -> tuple[str, str]:
    """Return the reasoning block that starts a reply, with the blank lines after it, and then the answer."""
    span = reasoning_span(text)
    if span is None:
        return "", text
    _, end = span
    if gap := _GAP_AFTER_REASONING.match(text, end):
        end = gap.end()
    return text[:end], text[end:]


def _reasoning_tag_after(text: str, position: int) -> re.Match[str] | None:
    if space := _SPACE_BEFORE_TEXT.match(text, position):
        position = space.end()
    return _REASONING_TAG.match(text, position)


def _reasoning_end(text: str, opening: re.Match[str]) -> int | None:
    """Return the end of the tag that closes `opening`. A tag in backticks is only being talked about."""
    opening_tag = opening[0]
    tag = re.escape(opening_tag[0] + "/" + opening_tag[1:])
    closing = re.compile(rf"(?<!`){tag}|{tag}(?!`)", re.IGNORECASE).search(text, opening.end())
    return closing.end() if closing else None


def _reasoning_without_opening_tag(text: str) -> Span | None:
    if not _LONE_CLOSING_TAG.search(text):
        return None
    layout = parse_markdown(text, 0)
    if layout is None:
        return None
    protected = SpanSet(layout.code + layout.quoted)
    for tag in _LONE_CLOSING_TAG.finditer(text):
        if not protected.overlaps(*tag.span()) and not _MENTIONED_TAG.match(text, tag.start()):
            if _REASONING_TAG.search(text, 0, tag.start()):
                return None  # It closes a block in the middle of the answer.
            return 0, tag.end()
    return None


def _later_reasoning(text: str, position: int) -> Iterator[Span]:
    """Yield the closed reasoning blocks in the middle of an answer."""
    while opening := _REASONING_TAG.search(text, position):
        end = _reasoning_end(text, opening)
        if end is None:
            return
        yield opening.start(), end
        position = end


def parse_layout(text: str) -> Layout | None:
    """Parse a whole reply, with its reasoning protected. Return None if it is too complex to parse."""
    _, answer_start = reasoning_span(text) or (0, 0)
    layout = parse_markdown(text, answer_start)
    if layout is not None:
        reasoning = [(0, answer_start), *_later_reasoning(text, answer_start)]
        layout.verbatim += reasoning
        layout.quoted += reasoning
    return layout
