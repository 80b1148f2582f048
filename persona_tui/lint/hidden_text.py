"""Finding characters that a model reads but a person does not see."""

import re
import unicodedata
from collections.abc import Iterator
from typing import NamedTuple

from persona_tui.formats.document import Document
from persona_tui.lint.placing import finding_at
from persona_tui.model.fields import Field, items_of
from persona_tui.model.findings import Finding, Fix
from persona_tui.model.lint_rules import LintRule
from persona_tui.model.patches import Patch
from persona_tui.model.patterns import lazy_pattern
from persona_tui.model.text import counted, quoted

_MAX_FINDINGS = 50
_MAX_TAGS_DECODED = 400
_FIRST_TAG = 0xE0000
"""A tag character is an invisible copy of an ASCII character, this far above it."""

_FIRST_CHARACTER = lazy_pattern(
    "[\u061c\u200b-\u200f\u202a-\u202e\u2060-\u2069\ufeff\ufe00-\ufe0f\U000e0000-\U000e01ef\U0001f3f4]"
)
"""Each match of _HIDDEN starts with one of these, which are much quicker to search for."""
_FLAG_EMOJI = "\U0001f3f4[\U000e0061-\U000e007a]{4,6}\U000e007f"
_TAGS = "[\U000e0000-\U000e007f]+"
_DIRECTION_MARK = "[\u061c\u200e\u200f\u202a-\u202e\u2066-\u2069]"
# Emoji and many scripts need one or two joiners or selectors in a row. Latin words need none.
_LONG_RUN = "[\u200b-\u200d\u2060-\u2064\ufeff\ufe00-\ufe0f\U000e0100-\U000e01ef]{3,}"
_AFTER_ASCII = "(?<=[!-~])[\u200b-\u200d\u2060-\u2064\ufeff]+(?=[ -~]|$)"
_BEFORE_ASCII_WORD = "(?<= )[\u200b\u2060-\u2064\ufeff]+(?=[!-~])"
_HIDDEN = lazy_pattern(
    # A flag such as Scotland's is spelt in tags. It is matched first so that it can be skipped.
    f"{_FLAG_EMOJI}"
    f"|(?P<tags>{_TAGS})"
    f"|(?P<direction>{_DIRECTION_MARK})"
    f"|(?P<zero_width>{_LONG_RUN}|{_AFTER_ASCII}|{_BEFORE_ASCII_WORD})",
    re.MULTILINE,
)


class _HiddenText(NamedTuple):
    rule: LintRule
    start: int
    text: str
    message: str


def hidden_text_findings(document: Document) -> Iterator[Finding]:
    """Yield at most one finding for each rule on each line."""
    by_rule_and_line = {}
    for hidden in _find_hidden(document.text):
        line = document.parsed.lines.at(hidden.start)
        by_rule_and_line[hidden.rule, line] = hidden
    for hidden in list(by_rule_and_line.values())[:_MAX_FINDINGS]:
        fix = Fix("Remove it", Patch(hidden.start, hidden.start + len(hidden.text), ""))
        yield finding_at(document, hidden.rule, hidden.start, hidden.message, fix)


def escaped_hidden_text_findings(document: Document, field: Field) -> Iterator[Finding]:
    """Find the characters that the file writes as escapes, so that only the field's value has them."""
    if not field.editable:
        return
    value = "\n".join(field.readable(item) for item in items_of(document.values[field.name]))
    if value in document.text:
        return
    first_by_rule: dict[LintRule, _HiddenText] = {}
    for hidden in _find_hidden(value):
        first_by_rule.setdefault(hidden.rule, hidden)
    for hidden in first_by_rule.values():
        if hidden.text not in document.text:
            yield finding_at(document, hidden.rule, document.parsed.start_of(field.name), hidden.message)


def _hidden_matches(text: str) -> Iterator[re.Match[str]]:
    if text.isascii():
        return
    position = 0
    while first := _FIRST_CHARACTER.search(text, position):
        match = _HIDDEN.match(text, first.start())
        if match:
            yield match
        position = (match or first).end()


def _find_hidden(text: str) -> Iterator[_HiddenText]:
    for match in _hidden_matches(text):
        characters = match[0]
        if match["direction"]:
            message = (
                f"an invisible direction mark, {_character_name(characters)}, can make text read "
                "differently from what the model gets; remove it"
            )
            yield _HiddenText(LintRule.DIRECTION_MARK, match.start(), characters, message)
        elif match["tags"]:
            decoded = "".join(chr(ord(tag) - _FIRST_TAG) for tag in characters[:_MAX_TAGS_DECODED])
            message = (
                f"invisible Unicode tag characters spell {quoted(decoded, 80)} to the model; remove them"
            )
            yield _HiddenText(LintRule.HIDDEN_TEXT, match.start(), characters, message)
        elif match["zero_width"]:
            message = (
                f"the model gets {counted(len(characters), 'invisible character')} here "
                f"({_character_name(characters[0])}); remove what is not meant"
            )
            yield _HiddenText(LintRule.HIDDEN_TEXT, match.start(), characters, message)


def _character_name(character: str) -> str:
    return f"U+{ord(character):04X} {unicodedata.name(character, '')}".strip()
