"""A persona that has several files in one folder, which are edited and stored as one.

The joined text has each file under a heading such as `==> SOUL.md <==`. If there is only the main file,
there is no heading.
"""

import re
from collections.abc import Mapping
from typing import NamedTuple

from persona_tui.formats import packing


class BundledFile(NamedTuple):
    text: str
    start: int
    """The offset of its text in the joined text."""


class Bundle:
    def __init__(self, main: str, *companions: str) -> None:
        self.main = main
        self.companions = companions
        self.names = (main, *companions)
        any_name = "|".join(re.escape(name) for name in self.names)
        heading = f"==> ({any_name}) <=="
        self._heading_line = rf"(?:\A|\n){heading}(?=\n|\Z)"
        # A file's own line that looks like a heading is escaped with one more `=` in front.
        self._needs_escape = rf"(?m)^(?==*{heading}$)"
        self._escape = rf"(?m)^=(?==*{heading}$)"

    def join(self, texts: Mapping[str, str]) -> str:
        """Return one text for the files that are in `texts`."""
        if list(texts) == [self.main]:
            return self._escaped(texts[self.main])
        sections = []
        for name in self.names:
            if name in texts:
                sections.append(f"==> {name} <==\n{self._escaped(texts[name])}")
        return "\n".join(sections)

    def split(self, text: str) -> dict[str, BundledFile]:
        """Return each file of a joined text. Text above the first heading belongs to the main file."""
        headings = list(re.finditer(self._heading_line, text))
        ends = [heading.start() for heading in headings] + [len(text)]
        files = {}
        if not headings or ends[0] > 0:
            files[self.main] = BundledFile(self._unescaped(text[: ends[0]]), 0)
        for heading, end in zip(headings, ends[1:], strict=True):
            name = heading[1]
            start = min(heading.end() + 1, len(text))
            body = self._unescaped(text[start:end])
            if name in files:  # A repeated heading continues the same file.
                earlier = files[name]
                files[name] = BundledFile(f"{earlier.text}\n{body}", earlier.start)
            else:
                files[name] = BundledFile(body, start)
        return files

    def pack(self, files: Mapping[str, bytes]) -> bytes:
        return packing.pack(files, self.names)

    def unpack(self, data: bytes) -> dict[str, bytes]:
        return packing.unpack(data, self.main)

    def _escaped(self, text: str) -> str:
        return re.sub(self._needs_escape, "=", text)

    def _unescaped(self, text: str) -> str:
        return re.sub(self._escape, "", text)
