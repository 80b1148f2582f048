"""The lines of IDENTITY.md, in which each field is a label and a value: `- **Name:** Ada`."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from persona_tui.formats.front_matter_fields import cannot_hold_error
from persona_tui.formats.front_matter_keys import common_key, custom_key
from persona_tui.formats.markdown.keys import EMOJI, NAME
from persona_tui.model.fields import Kind
from persona_tui.model.patches import Patch, patched
from persona_tui.model.patterns import lazy_pattern

IDENTITY_KEYS = (
    NAME,
    EMOJI,
    custom_key("creature", "Creature", Kind.LINE, "What it is, such as a robot or a familiar."),
    custom_key("vibe", "Vibe", Kind.LINE, "How it comes across, such as sharp or calm."),
    custom_key("theme", "Theme", Kind.LINE, "Its motif, such as a helpful sloth."),
    common_key("presentation.avatar_url", "avatar", "A path or URL. It is never fetched here."),
)
LABEL_OF_FIELD = {key.field.name: key.path[0] for key in IDENTITY_KEYS}
FIELD_OF_LABEL = {label: name for name, label in LABEL_OF_FIELD.items()}

_EMPHASIS = "*_`"
_TRIMMED = _EMPHASIS + " \t\r\f\v\xa0\u3000\ufeff"
"""What OpenClaw strips from both ends of a value."""
_LINE = lazy_pattern(r"^.+", re.MULTILINE)
_LABEL = lazy_pattern(
    r"(?P<before>\s*+-?[*_`\s]*+)"
    r"(?:[*_`]*+[A-Za-z])++"  # The word, which may have emphasis inside it.
    r"(?P<after>[*_`\s]*+:[*_`]*+)"
)
_INDENTED_LINES = lazy_pattern(r"(?:\n[ \t]++\S.*+)*+")
# The prompts in OpenClaw's template, which count as no value.
_PLACEHOLDERS = {
    "not set yet",
    "pick something you like",
    "ai? robot? familiar? ghost in the machine? something weirder?",
    "how do you come across? sharp? warm? chaotic? calm?",
    "your signature - pick one that feels right",
    "workspace-relative path, http(s) url, or data uri",
}


class IdentityLine(NamedTuple):
    text: str
    start: int
    label: str = ""
    """In lower case. Empty unless it is a label that OpenClaw reads."""
    value: str = ""
    """Empty if it is not set."""
    before: str = ""
    """The Markdown before the label, such as `- **`."""
    after: str = ""
    """The Markdown after the label, such as `:**`."""

    @property
    def end(self) -> int:
        return self.start + len(self.text.rstrip("\r"))

    @property
    def next_line_start(self) -> int:
        return self.start + len(self.text) + 1

    @property
    def value_start(self) -> int:
        from_value_on = self.text.partition(":")[2].lstrip(_TRIMMED)
        return self.start + len(self.text) - len(from_value_on)

    @property
    def is_prose(self) -> bool:
        """Whether it is ordinary text: not a field, a heading, a horizontal rule or a placeholder."""
        words = self.text.strip(_TRIMMED + "-")
        if self.label or not words:
            return False
        return not words.startswith("#") and not _is_placeholder(words)


def identity_lines(text: str) -> Iterator[IdentityLine]:
    """Yield each line that is not empty."""
    for match in _LINE.finditer(text):
        yield _parse_line(match[0], match.start())


def _parse_line(text: str, start: int) -> IdentityLine:
    before_colon, colon, after_colon = text.partition(":")
    label = re.sub(f"[{_EMPHASIS}]", "", before_colon.strip().removeprefix("-")).strip().lower()
    if not colon or label not in FIELD_OF_LABEL:
        return IdentityLine(text, start)
    markup = _LABEL.match(text)
    if not markup:
        return IdentityLine(text, start)
    value = after_colon.strip(_TRIMMED)
    if _is_placeholder(value):
        value = ""
    return IdentityLine(text, start, label, value, markup["before"], markup["after"])


def with_label(text: str, label: str, value: str) -> str:
    """Set a label. An empty value removes every line that sets it, not just the last."""
    labelled_lines = [line for line in identity_lines(text) if line.label]
    same_label = [line for line in labelled_lines if line.label == label]
    with_value = [line for line in same_label if line.value]
    if not value:
        return patched(text, [Patch(line.start, line.next_line_start, "") for line in with_value])

    _refuse_unreadable(label, value)
    if with_value:
        line = with_value[-1]
        patch = Patch(line.value_start, line.value_start + len(line.value), value)
    elif same_label:
        line = same_label[-1]
        after_colon = line.start + line.text.index(":") + 1
        closing_emphasis = line.after.partition(":")[2]
        patch = Patch(after_colon + len(closing_emphasis), line.end, f" {value}")
    elif labelled_lines:
        # Add a line in the style of the last one.
        last = labelled_lines[-1]
        offset = _end_of_item(text, last)
        patch = Patch(offset, offset, f"\n{last.before}{label.capitalize()}{last.after} {value}")
    else:
        while text and not text.endswith("\n\n"):
            text += "\n"
        return f"{text}- {label.capitalize()}: {value}\n"
    return patched(text, [patch])


def _end_of_item(text: str, line: IdentityLine) -> int:
    """Return the end of a line and of the indented lines under it, such as its placeholder."""
    indented = _INDENTED_LINES.match(text, line.start + len(line.text))
    assert indented
    return indented.end()


def _refuse_unreadable(label: str, value: str) -> None:
    if "\n" in value or "\r" in value:
        raise cannot_hold_error(label, "IDENTITY.md is read line by line", "keep it to one line")
    if value != value.strip(_TRIMMED):
        raise cannot_hold_error(label, "OpenClaw strips *, _ and ` from its ends", "leave them out")
    if _is_placeholder(value):
        raise cannot_hold_error(label, "OpenClaw takes these words to mean that it is not set", "reword it")


def _is_placeholder(value: str) -> bool:
    if value.startswith("(") and value.endswith(")"):
        value = value[1:-1]
    words = re.sub("[–—]", "-", value).lower().split()
    return " ".join(words) in _PLACEHOLDERS
