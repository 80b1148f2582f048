"""Filling in a card's macros, such as {{char}}, as SillyTavern 1.19 does."""

import re
from datetime import datetime

from persona_tui.model.fields import PROSE, Values
from persona_tui.model.patterns import lazy_pattern

USER_NAME = "User"
EXAMPLE_START = lazy_pattern("<START>", re.IGNORECASE)

# These two limit a text's size when many macros repeat a long name or field.
_MAX_NAME_LENGTH = 100
_MAX_FIELD_MACROS = 4

# {{// a note}}, {{comment: a note}} or {{hidden_key: a key}}, which may hold other macros.
_COMMENT = lazy_pattern(r"\{\{(?://|comment:|hidden_key:)(?:[^{}]|\{\{[^{}]*+\}\})*+\}\}", re.IGNORECASE)
# {{scenario}} or {{charScenario}}.
_FIELD = lazy_pattern(r"\{\{(?:char)?(description|personality|scenario)\}\}", re.IGNORECASE)
# {{user}}, or the older <USER>.
_WORD = lazy_pattern(r"\{\{\s*+(\w++)\s*+\}\}|<(bot|char|user)>", re.IGNORECASE)
# {{random:a,b}} or {{pick::a::b}}.
_CHOICE = lazy_pattern(r"\{\{(?:random|pick)\s?(?P<colons>::?)(?P<options>[^{}]*+)\}\}", re.IGNORECASE)
# {{trim}}, with the line breaks around it.
_TRIM = lazy_pattern(r"(?<!\n)\n*+\{\{trim\}\}\n*+", re.IGNORECASE)


def character_name(values: Values) -> str:
    return str(values["name"])[:_MAX_NAME_LENGTH]


def expanded(text: str, values: Values, original: str = "", now: datetime | None = None) -> str:
    """Fill in the macros that need no runtime. A random choice takes its first option; unknown macros stay.

    `original` is the runtime's text that this one replaces. Without `now`, dates and times stay too.
    """
    name = character_name(values)
    words = {
        "char": name,
        "bot": name,
        "group": name,
        "charifnotgroup": name,
        "user": USER_NAME,
        "noop": "",
        "persona": "",
        "newline": "\n",
        "space": " ",
        "original": original,
    }
    if now:
        words |= _time_words(now)

    def fill_field(macro: re.Match[str]) -> str:
        key = macro[1].lower()
        field = PROSE if key == "description" else key
        return str(values.get(field) or "")

    def fill_word(macro: re.Match[str]) -> str:
        word = macro[1] or macro[2]
        return words.get(word.lower(), macro[0])

    text = _FIELD.sub(fill_field, text, count=_MAX_FIELD_MACROS)
    text = _COMMENT.sub("", text)
    text = _WORD.sub(fill_word, text)
    text = _CHOICE.sub(_first_option, text)
    return _TRIM.sub("", text)


def _first_option(choice: re.Match[str]) -> str:
    separator = "::" if choice["colons"] == "::" else ","
    return choice["options"].split(separator)[0].strip()


def _time_words(now: datetime) -> dict[str, str]:
    return {
        "time": f"{now:%I:%M %p}".removeprefix("0"),
        "date": f"{now:%B} {now.day}, {now.year}",
        "weekday": f"{now:%A}",
        "isotime": f"{now:%H:%M}",
        "isodate": f"{now:%Y-%m-%d}",
    }
