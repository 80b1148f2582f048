"""The macros in a card's texts, such as {{char}}, filled in as SillyTavern does."""

import re
from datetime import datetime

from persona_tui.model.fields import PROSE, Values

USER_NAME = "User"

_LONGEST_NAME = 100
_MOST_INCLUSIONS = 4
"""These two limit a text's size when many macros repeat a long name or field."""
_NOTE = re.compile(r"\{\{(?://|comment:|hidden_key:)(?:[^{}]|\{\{[^{}]*+\}\})*+\}\}", re.IGNORECASE)
_FIELD = re.compile(r"\{\{(?:char)?(description|personality|scenario)\}\}", re.IGNORECASE)
_SIMPLE = re.compile(r"\{\{\s*+(\w++)\s*+\}\}|<(bot|char|user)>", re.IGNORECASE)
_CHOICE = re.compile(r"\{\{(?:random|pick)\s?(::?)([^{}]*+)\}\}", re.IGNORECASE)
_TRIM = re.compile(r"(?<!\n)\n*+\{\{trim\}\}\n*+", re.IGNORECASE)


def name_of(values: Values) -> str:
    return str(values["name"])[:_LONGEST_NAME]


def expanded(text: str, values: Values, original: str = "", now: datetime | None = None) -> str:
    """Fill in the macros that need no host. A random choice takes its first option; unknown macros stay.

    `original` is the host's text that this one replaces. Without `now`, dates and times stay too.
    """
    words = {
        **dict.fromkeys(("char", "bot", "group", "charifnotgroup"), name_of(values)),
        **dict.fromkeys(("noop", "persona"), ""),
        "user": USER_NAME,
        "newline": "\n",
        "space": " ",
        "original": original,
        **(_time_words(now) if now else {}),
    }

    def field(found: re.Match[str]) -> str:
        return str(values.get(found[1].lower().replace("description", PROSE)) or "")

    text = _NOTE.sub("", _FIELD.sub(field, text, _MOST_INCLUSIONS))
    text = _SIMPLE.sub(lambda found: words.get((found[1] or found[2]).lower(), found[0]), text)
    text = _CHOICE.sub(lambda found: found[2].split("::" if found[1] == "::" else ",")[0].strip(), text)
    return _TRIM.sub("", text)


def _time_words(now: datetime) -> dict[str, str]:
    return {
        "time": f"{now:%I:%M %p}".removeprefix("0"),
        "date": f"{now:%B} {now.day}, {now.year}",
        "weekday": f"{now:%A}",
        "isotime": f"{now:%H:%M}",
        "isodate": f"{now:%Y-%m-%d}",
    }
