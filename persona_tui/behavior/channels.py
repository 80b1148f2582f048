"""Reading a reply in the harmony format, in which gpt-oss puts its reasoning and its answer in channels.

A message is `<|start|>assistant<|channel|>NAME<|message|>TEXT<|end|>`. The user is meant to see `final`, and
`commentary` that is not addressed to a tool. A reply may have lost its first tokens, or stop anywhere.
"""

import re
from typing import NamedTuple

from persona_tui.behavior.markdown import parse_markdown
from persona_tui.behavior.spans import SpanSet
from persona_tui.model.patterns import lazy_pattern

_STOP = r"<\|(?:end|return|call)\|>\s{0,4}+"
_RECIPIENT = r"(?: to=[\w.-]{1,80}+)?"
_ROLE = rf"<\|start\|>[\w.-]{{1,80}}+{_RECIPIENT}"
_CHANNEL = rf"(?P<channel>analysis|commentary|final){_RECIPIENT}"
_CONTENT_TYPE = r" ?(?:<\|constrain\|> ?)?\w{0,20}+"
# A header before a space and a small letter is the subject of a sentence.
_MESSAGE = r"<\|message\|>(?! [a-z])"

_FIRST_HEADER = lazy_pattern(
    rf"(?:[ \t]*+[\r\n])*+ {{0,3}}(?:(?:{_ROLE}|assistant)?{_RECIPIENT}<\|channel\|>)?"
    rf"{_CHANNEL}{_CONTENT_TYPE}{_MESSAGE}"
)
_NEXT_HEADER = lazy_pattern(rf"(?=<)(?:{_STOP})?(?:{_ROLE})?<\|channel\|>{_CHANNEL}{_CONTENT_TYPE}{_MESSAGE}")
# The last stop token, and as much of another header as has arrived.
_ENDING = lazy_pattern(
    rf"(?<![\w,:] )(?=<\|)(?:{_STOP})?(?:<\|start\|>[\w.-]*+)?{_RECIPIENT}"
    rf"(?:<\|channel\|>\w*+(?: to(?:=[\w.-]*+)?)? ?(?:<\|constrain\|>\w*+)?)?(?:<(?:\|[a-z]*+\|?)?)?\s*+\Z"
)
_MAX_ENDING_LENGTH = 300
# A server that drops special tokens leaves "analysisAdd them.assistantfinalIt is 12."
_WITHOUT_TOKENS = lazy_pattern(r"analysis(?=[^\sa-z])(?P<reasoning>.*?)(?<![ `\"])assistantfinal", re.DOTALL)


class ChannelMessage(NamedTuple):
    """The span of a message's text, without its tokens."""

    start: int
    end: int
    is_for_user: bool


def channel_messages(text: str) -> list[ChannelMessage]:
    """Return a reply's messages in order, or none if it is not in channels."""
    if "<|" not in text:
        return _messages_without_tokens(text)
    end = _end_of_last_message(text)
    if not text[:end].strip() and not text.startswith(("    ", "\t")):
        return [ChannelMessage(end, end, is_for_user=False)]  # Only part of a header has arrived.
    messages = []
    header = _FIRST_HEADER.match(text)
    if header is None:
        header = _header_after_bare_reasoning(text)
        if header is None:
            return []
        messages.append(ChannelMessage(0, header.start(), is_for_user=False))
    return messages + _messages_from(text, header, end)


def _messages_from(text: str, header: re.Match[str], end: int) -> list[ChannelMessage]:
    """Return the message that a header opens, and those after it. The last one stops at `end`."""
    messages = []
    protected = None
    for following in _NEXT_HEADER.finditer(text, header.end()):
        if _is_for_user(header):
            if protected is None:
                protected = _code_and_quotations(text, header.end())
            if protected.overlaps(following.start(), following.start() + 1):
                continue
            if _is_mentioned(text, following):
                break  # The reply is about the format, so its later tokens may be an example too.
        elif text.endswith("`", 0, following.start()) and text.startswith("`", following.end()):
            continue  # Reasoning is not parsed as Markdown, since it often leaves a fence open.
        messages.append(ChannelMessage(header.end(), following.start(), _is_for_user(header)))
        header = following
    messages.append(ChannelMessage(header.end(), max(end, header.end()), _is_for_user(header)))
    return messages


def _messages_without_tokens(text: str) -> list[ChannelMessage]:
    match = _WITHOUT_TOKENS.match(text)
    if match is None:
        return []
    reasoning = ChannelMessage(*match.span("reasoning"), is_for_user=False)
    return [reasoning, ChannelMessage(match.end(), len(text), is_for_user=True)]


def _end_of_last_message(text: str) -> int:
    ending = _ENDING.search(text, max(0, len(text) - _MAX_ENDING_LENGTH))
    return ending.start() if ending else len(text)


def _header_after_bare_reasoning(text: str) -> re.Match[str] | None:
    """Return the answer's header, if the server put the reasoning's own header in the prompt."""
    start = text.index("<|")
    header = _NEXT_HEADER.match(text, start)
    if header is None or header["channel"] != "final" or _is_mentioned(text, header):
        return None
    if _code_and_quotations(text, 0).overlaps(start, start + 1):
        return None
    return header


def _is_for_user(header: re.Match[str]) -> bool:
    return header["channel"] != "analysis" and " to=" not in header[0]


def _code_and_quotations(text: str, start: int) -> SpanSet:
    layout = parse_markdown(text, start)
    if layout is None:
        return SpanSet([(start, len(text))])
    return SpanSet(layout.code + layout.quoted)


def _is_mentioned(text: str, header: re.Match[str]) -> bool:
    """Whether a header is set apart from the words before it, as an example is and a real one is not."""
    start = header.start()
    if text.endswith(("\n\n", "\n\r\n", ":\n", ":\r\n", " ", "("), 0, start):
        return True
    return text.endswith("\n", 0, start) and not header[0].startswith("<|end|>")
