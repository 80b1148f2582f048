"""Reads server-sent events. The `openai` package's own reader cannot tell a cut stream from a whole one."""

import codecs
import json
import re
from collections.abc import Iterator

from persona_tui.chat import problems
from persona_tui.model.errors import MAX_FILE_BYTES, MAX_NESTING

DONE = "[DONE]"
MAX_BODY = 8 * MAX_FILE_BYTES
"""Room for the longest reply with every character escaped."""

_LINE_END = re.compile(r"\r\n|\r(?!\Z)|\n")
_FIELDS = ("", "data", "error", "event", "id", "retry")


def parsed(text: str) -> object:
    """None if it is not JSON of a sane depth."""
    try:
        value: object = json.loads(text, strict=False)
    except (ValueError, RecursionError):
        return None
    level = [value]
    for _ in range(MAX_NESTING):
        groups = (
            item.values() if isinstance(item, dict) else item
            for item in level
            if isinstance(item, dict | list)
        )
        if not (level := [item for group in groups for item in group]):
            return value
    return None


class Events:
    """Gives each event's JSON, or DONE. From a server that does not stream, the body is the one event."""

    def __init__(self) -> None:
        self._decoder = codecs.getincrementaldecoder("utf-8-sig")("replace")
        self._unread = ""
        self._data: list[str] = []
        self._size = 0
        self._is_error = False
        self._is_stream = False

    def feed(self, chunk: bytes) -> Iterator[object]:
        text = self._decoder.decode(chunk)
        ends_a_line = _LINE_END.search(self._unread[-1:] + text)
        self._unread += text
        if self._size + len(self._unread) > MAX_BODY:
            raise problems.too_large()
        if ends_a_line and (self._is_stream or not self._unread.lstrip().startswith("{")):
            *lines, self._unread = _LINE_END.split(self._unread)
            for line in lines:
                yield from self._read(line)

    def finish(self) -> Iterator[object]:
        """At the end of the body. An event that was cut off is left out."""
        if not self._is_stream and self._unread.strip() and not self._unread.startswith("data:"):
            whole = parsed(self._unread)
            if not (isinstance(whole, dict) and whole.keys() & {"choices", "error"}):
                raise problems.not_the_protocol()
            yield from (whole, DONE)
            return
        last = "\n".join([*self._data, self._unread.removeprefix("data:")]).strip()
        if event := DONE if last == DONE else parsed(last):
            yield event

    def _read(self, line: str) -> Iterator[object]:
        if not line.strip():
            data, is_error = "\n".join(self._data).strip(), self._is_error
            self._data, self._size, self._is_error = [], 0, False
            if is_error:
                yield {"error": parsed(data) or data or True}
            elif data:
                yield DONE if data == DONE else parsed(data)
            return
        name, _, value = line.partition(":")
        if not self._is_stream and name not in _FIELDS:
            raise problems.not_the_protocol()
        self._is_stream = True
        self._is_error |= name == "error" or (name, value.strip()) == ("event", "error")
        if name in ("data", "error"):
            self._data.append(value)
            self._size += len(line)
