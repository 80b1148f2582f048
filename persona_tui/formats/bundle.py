"""Joining a persona's files into one text and one byte string, so that they are edited and stored together.

The text has each file under a line such as `==> SOUL.md <==`. If there is only the main file, there is no
such line, and the bytes are that file's.
"""

import re
from collections.abc import Mapping, Sequence
from typing import NamedTuple

_PACKED = b"\0persona-tui files 1\n"


class Member(NamedTuple):
    text: str
    start: int
    """The offset of its text in the joined text."""


def split(text: str, names: Sequence[str]) -> dict[str, Member]:
    """Return each file of a joined text. Text above the first heading is the main file's, `names[0]`."""
    headings = list(re.finditer(rf"(?:\A|\n){_heading(names)}(?=\n|\Z)", text))
    members = {}
    if not headings or headings[0].start():
        members[names[0]] = Member(text[: headings[0].start()] if headings else text, 0)
    for heading, after in zip(headings, [*headings[1:], None], strict=False):
        start = min(heading.end() + 1, len(text))
        body = text[start : after.start() if after else None]
        if earlier := members.get(heading[1]):
            body, start = f"{earlier.text}\n{body}", earlier.start
        members[heading[1]] = Member(body, start)
    unescape = re.compile(rf"^=(?==*{_heading(names)}$)", re.MULTILINE)
    return {name: Member(unescape.sub("", one.text), one.start) for name, one in members.items()}


def join(texts: Mapping[str, str], names: Sequence[str]) -> str:
    """Join the files' texts. A line that looks like a heading is escaped with one more `=`."""
    escape = re.compile(rf"^(?==*{_heading(names)}$)", re.MULTILINE)
    if list(texts) == [names[0]]:
        return escape.sub("=", texts[names[0]])
    return "\n".join(f"==> {name} <==\n{escape.sub('=', texts[name])}" for name in names if name in texts)


def pack(files: Mapping[str, bytes], names: Sequence[str]) -> bytes:
    if list(files) == [names[0]] and not files[names[0]].startswith(_PACKED):
        return files[names[0]]
    present = (name for name in names if name in files)
    return _PACKED + b"".join(f"{len(files[name])} {name}\n".encode() + files[name] for name in present)


def unpack(data: bytes, main: str) -> dict[str, bytes]:
    if not data.startswith(_PACKED):
        return {main: data}
    files, at = {}, len(_PACKED)
    while entry := re.compile(rb"([0-9]{1,12}) (.*)\n").match(data, at):
        at = entry.end() + int(entry[1])
        files[entry[2].decode(errors="replace")] = data[entry.end() : at]
    return files


def _heading(names: Sequence[str]) -> str:
    return f"==> ({'|'.join(map(re.escape, names))}) <=="
