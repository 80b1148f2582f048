"""OpenClaw's IDENTITY.md: lines such as `- **Name:** Pip`, of which the last for each label counts."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from persona_tui.formats.front_matter.keys import unheld
from persona_tui.formats.patch import Patch, patched

LABELS = ("name", "emoji", "creature", "vibe", "theme", "avatar")

_SIGNS = "*_`"
_MARGIN = _SIGNS + " \t\r\f\v\xa0\u3000\ufeff"
_LINE = re.compile(r"^.+", re.MULTILINE)
_LABEL = re.compile(r"(\s*+-?[*_`\s]*+)((?:[*_`]*+[A-Za-z])++)([*_`\s]*+:[*_`]*+)")
_HINTS = {
    "not set yet",
    "pick something you like",
    "ai? robot? familiar? ghost in the machine? something weirder?",
    "how do you come across? sharp? warm? chaotic? calm?",
    "your signature - pick one that feels right",
    "workspace-relative path, http(s) url, or data uri",
}


class Line(NamedTuple):
    text: str
    start: int
    label: str = ""
    """In lower case, if it is one of LABELS."""
    value: str = ""
    """Empty if it is not set."""
    before: str = ""
    after: str = ""
    """`before` and `after` decorate the label."""

    @property
    def end(self) -> int:
        return self.start + len(self.text.rstrip("\r"))

    @property
    def value_start(self) -> int:
        return self.start + len(self.text) - len(self.text.partition(":")[2].lstrip(_MARGIN))

    @property
    def is_prose(self) -> bool:
        """Whether it says something that is no field: not a heading, a rule or a hint."""
        words = self.text.strip(_MARGIN + "-")
        return not (self.label or not words or words.startswith("#") or _is_hint(words))


def lines_in(text: str) -> Iterator[Line]:
    for found in _LINE.finditer(text):
        label, colon, rest = found[0].partition(":")
        word = re.sub(f"[{_SIGNS}]", "", label.strip().removeprefix("-")).strip().lower()
        parts = _LABEL.match(found[0]) if colon and word in LABELS else None
        if parts:
            value = rest.strip(_MARGIN)
            yield Line(found[0], found.start(), word, "" if _is_hint(value) else value, parts[1], parts[3])
        else:
            yield Line(found[0], found.start())


def settings_in(text: str) -> dict[str, Line]:
    return {line.label: line for line in lines_in(text) if line.value}


def with_label(text: str, label: str, value: str) -> str:
    """An empty value removes every line that sets the label, or an earlier one would count instead."""
    lines = [line for line in lines_in(text) if line.label]
    own = [line for line in lines if line.label == label]
    setters = [line for line in own if line.value]
    if not value:
        return patched(text, (Patch(line.start, line.start + len(line.text) + 1, "") for line in setters))
    _refuse_unreadable(label, value)
    if setters:
        line = setters[-1]
        patch = Patch(line.value_start, line.value_start + len(line.value), value)
    elif own:
        line = own[-1]
        patch = Patch(
            line.start + line.text.index(":") + len(line.after.partition(":")[2]) + 1, line.end, f" {value}"
        )
    elif lines:
        at = _end_of_item(text, like := lines[-1])
        patch = Patch(at, at, f"\n{like.before}{label.capitalize()}{like.after} {value}")
    else:
        gap = "" if not text or text.endswith("\n\n") else "\n" if text.endswith("\n") else "\n\n"
        patch = Patch(len(text), len(text), f"{gap}- {label.capitalize()}: {value}\n")
    return patched(text, [patch])


def _end_of_item(text: str, line: Line) -> int:
    """Past the indented lines under it, such as its hint."""
    indented = re.compile(r"(?:\n[ \t]++\S.*+)*+").match(text, line.start + len(line.text))
    assert indented
    return indented.end()


def _refuse_unreadable(label: str, value: str) -> None:
    if "\n" in value or "\r" in value:
        raise unheld(label, "IDENTITY.md is read line by line", "keep it to one line")
    if value != value.strip(_MARGIN):
        raise unheld(label, "OpenClaw strips *, _ and ` from its ends", "leave them out")
    if _is_hint(value):
        raise unheld(label, "OpenClaw takes these words to mean that it is not set", "reword it")


def _is_hint(value: str) -> bool:
    words = value[1:-1] if value.startswith("(") and value.endswith(")") else value
    return " ".join(re.sub("[–—]", "-", words).lower().split()) in _HINTS
