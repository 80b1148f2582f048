"""Finding the reasoning that some models put before their answer, in a channel or a tag such as `<think>`."""

import re
from bisect import bisect_right
from collections.abc import Iterator

from persona_tui.behavior.channels import channel_messages
from persona_tui.behavior.markdown import Layout, parse_markdown
from persona_tui.behavior.spans import Span, SpanSet
from persona_tui.model.patterns import lazy_pattern

_REASONING_NAMES = "think|thinking|thought|thoughts|reasoning|reflection|scratchpad|seed:think"
_REASONING_TAG = lazy_pattern(rf"<(?:{_REASONING_NAMES})>|\[THINK\]", re.IGNORECASE)
_GAP_AFTER_REASONING = lazy_pattern(r"\s*\n|[ \t]+")
# Some servers put the opening tag in the prompt, so the reply has only the closing one.
_LONE_CLOSING_TAG = lazy_pattern(r"</think(?:ing)?>", re.IGNORECASE)
# A tag in the middle of a sentence, which is being talked about.
_MENTIONED_TAG = lazy_pattern(r"(?<=[\w,:] )<[^>]++>(?!\s*+[A-Z*#])")
_SPACE_BEFORE_TEXT = lazy_pattern(r"(?:[ \t]*+[\r\n])*+ {0,3}")
_PART_SEPARATOR = "\n\n"


class Answer:
    """What a reply says to its user: all but its reasoning. A reply in channels may say it in parts."""

    def __init__(self, reply: str) -> None:
        self._reply = reply
        self._parts: list[Span] = []
        thoughts = []
        messages = channel_messages(reply)
        for message in messages:
            if not message.is_for_user:
                thoughts.append(reply[message.start : message.end])
            elif message.start < message.end:
                self._parts.append((message.start, message.end))
        if not messages:
            start = _answer_start_after_tags(reply)
            thoughts.append(reply[:start])
            self._parts.append((start, len(reply)))
        self.reasoning = _PART_SEPARATOR.join(thoughts)
        self.text = _PART_SEPARATOR.join(reply[start:end] for start, end in self._parts)
        self._offsets = [0]  # Where each part starts in `text`.
        for start, end in self._parts[:-1]:
            self._offsets.append(self._offsets[-1] + end - start + len(_PART_SEPARATOR))

    def left_out(self) -> Iterator[Span]:
        """Yield the spans of the reply that are not in the answer."""
        position = 0
        for start, end in [*self._parts, (len(self._reply), len(self._reply))]:
            if start > position:
                yield position, start
            position = end

    def spans_in_reply(self, start: int, end: int) -> Iterator[Span]:
        """Yield where a span of the answer is in the reply, once for each part that it touches."""
        index = bisect_right(self._offsets, start) - 1
        while index < len(self._parts) and self._offsets[index] < end:
            part_start, part_end = self._parts[index]
            shift = part_start - self._offsets[index]
            if start + shift < part_end:
                yield max(start + shift, part_start), min(end + shift, part_end)
            index += 1


def split_reasoning(text: str) -> tuple[str, str]:
    """Return a reply's reasoning, and then its answer. Neither holds the tokens that mark a channel."""
    answer = Answer(text)
    return answer.reasoning, answer.text


def reasoning_span(text: str) -> Span | None:
    """Return the span of the reasoning block that starts a reply, with its tags, or None if it has none.

    A block that is not closed yet runs to the end of the text. Blocks in a row count as one.
    """
    if messages := channel_messages(text):
        last = messages[-1]
        return 0, last.start if last.is_for_user else len(text)
    return _tagged_reasoning(text)


def _tagged_reasoning(text: str) -> Span | None:
    opening = _reasoning_tag_after(text, 0)
    if opening is None:
        return _reasoning_without_opening_tag(text)
    start = opening.start()
    end = start
    while opening:
        end = _reasoning_end(text, opening) or len(text)
        opening = _reasoning_tag_after(text, end)
    return start, end


def _answer_start_after_tags(text: str) -> int:
    """Return the end of the reasoning block that starts a reply, and of the blank lines after it."""
    span = _tagged_reasoning(text)
    if span is None:
        return 0
    _, end = span
    gap = _GAP_AFTER_REASONING.match(text, end)
    return gap.end() if gap else end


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
