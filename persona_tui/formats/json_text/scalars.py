"""Spelling strings and numbers as the file does."""

import json
import re
from collections.abc import Iterable
from functools import cached_property

from persona_tui.formats.encoding import TextForm
from persona_tui.formats.json_text.tree import Node

_ESCAPE = re.compile(r"\\u[dD][89abAB]..\\u[dD][c-fC-F]..|\\u....|\\.")
_BEYOND_ASCII = re.compile(r"\\u(?!00[0-7])[0-9a-fA-F]{4}")
_PADDED = re.compile(r"-?[0-9]+\.([0-9]{0,15}0)")


class Speller:
    def __init__(self, text: str, form: TextForm) -> None:
        self.text = text
        self.form = form

    @cached_property
    def _keeps_to_ascii(self) -> bool:
        return self.text.isascii() and bool(_BEYOND_ASCII.search(self.text))

    def string(self, value: str, old: str = "") -> str:
        """A character that `old`, the source that it replaces, escapes is escaped the same way."""
        habits = {json.loads(f'"{escape}"'): escape for escape in sorted(set(_ESCAPE.findall(old)))}
        spellings = {ord(letter): habits.get(letter) or self._letter(letter) for letter in set(value)}
        return f'"{value.translate(spellings)}"'

    def _letter(self, letter: str) -> str:
        escapes = not letter.isascii() and (self._keeps_to_ascii or not self.form.can_hold(letter))
        return json.dumps(letter, ensure_ascii=escapes)[1:-1]


def number(value: float, neighbours: Iterable[Node]) -> str:
    """Padded with zeros if its neighbours are, as in 1.0 or 0.50."""
    padded = (_PADDED.fullmatch(node.text, node.start, node.end) for node in neighbours)
    places = max((len(found[1]) for found in padded if found), default=0)
    return f"{value:.{places}f}" if round(value, places) == value else repr(value)
