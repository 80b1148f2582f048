"""Imports that a runtime expands in place, as Copilot and Gemini CLI do."""

import re
from dataclasses import replace
from pathlib import Path
from typing import NamedTuple

from persona_tui.formats.context.collector import Collector
from persona_tui.formats.context.markdown import code_masked
from persona_tui.model.omissions import Reason
from persona_tui.model.prompt import Part


class ImportStyle(NamedTuple):
    """Each text replaces an import. `{written}` is its path as written, and `{name}` is from the root."""

    pattern: re.Pattern[str]
    """It matches the @ and the path, which is its first group."""
    max_hops: int
    opening: str
    closing: str
    repeated: str
    missing: str
    imports_once: bool
    """If False, a file is imported as often as it is named, unless that would be a cycle."""


class InlineImports:
    def __init__(self, collector: Collector, style: ImportStyle, within: Path) -> None:
        self._collector = collector
        self._style = style
        self._within = within
        self._imported: set[Path] = set()

    def parts(self, path: Path, text: str, importers: tuple[Path, ...] = ()) -> list[Part]:
        """Return a file's text, split around the files that it imports."""
        chain = (*importers, path)
        parts = []
        pending = ""
        position = 0
        for match in self._style.pattern.finditer(code_masked(text)):
            written = match[1]
            pending += text[position : match.start()]
            position = match.end()
            target = self._collector.find_import(written, path)
            if target is None:
                pending += self._style.missing.format(written=written)
                continue
            names = {"written": written, "name": self._collector.name(target)}
            if target in chain or (self._style.imports_once and target in self._imported):
                pending += self._style.repeated.format_map(names)
                continue
            imported_text = self._read(target, hops=len(chain))
            if imported_text is None:
                pending += match[0]
                continue
            pending += self._style.opening.format_map(names)
            parts.append(self._collector.part(path, pending, opens_section=False))
            parts += self.parts(target, imported_text.rstrip(), chain)
            pending = self._style.closing.format_map(names)
        parts.append(self._collector.part(path, pending + text[position:], opens_section=False))
        return parts

    def _read(self, path: Path, hops: int) -> str | None:
        if hops > self._style.max_hops:
            self._collector.omit(path, Reason.UNUSED, f"it is over {self._style.max_hops} imports deep")
            return None
        self._imported.add(path)
        return self._collector.read(path, self._within, is_import=True)


def enclosed(parts: list[Part], opening: str, closing: str) -> list[Part]:
    """Return the parts as one section, between two lines."""
    result = list(parts)
    result[0] = replace(result[0], text=f"{opening}\n{result[0].text}", opens_section=True)
    result[-1] = replace(result[-1], text=f"{result[-1].text}\n{closing}")
    return result
