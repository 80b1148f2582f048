"""Characters that a model reads and a person does not see, which can hide instructions in a persona."""

import re
import unicodedata
from collections.abc import Iterator
from typing import NamedTuple

from persona_tui.model.text import counted, quoted

_TAG_BASE = 0xE0000
_INVISIBLE = re.compile(
    "[\u061c\u200b-\u200f\u202a-\u202e\u2060-\u2069\ufeff\ufe00-\ufe0f\U000e0000-\U000e01ef]"
)
_HIDDEN = re.compile(
    # A flag such as Scotland's is spelt in tags, and is matched first so that it is skipped.
    "(?P<flag>\U0001f3f4[\U000e0061-\U000e007a]{4,6}\U000e007f)"
    "|(?P<tags>[\U000e0000-\U000e007f]+)"
    "|(?P<direction>[\u061c\u200e\u200f\u202a-\u202e\u2066-\u2069])"
    # Emoji and many scripts need one or two joiners or selectors in a row. Latin words need none.
    "|(?P<run>[\u200b-\u200d\u2060-\u2064\ufeff\ufe00-\ufe0f\U000e0100-\U000e01ef]{3,}"
    "|(?<=[!-~])[\u200b-\u200d\u2060-\u2064\ufeff]+(?=[ -~]|$)|(?<= )[\u200b\u2060-\u2064\ufeff]+(?=[!-~]))",
    re.MULTILINE,
)


class Hidden(NamedTuple):
    rule: str
    start: int
    text: str
    message: str


def find_hidden(text: str) -> Iterator[Hidden]:
    for found in _HIDDEN.finditer(text) if not text.isascii() and _INVISIBLE.search(text) else ():
        first = f"U+{ord(found[0][0]):04X} {unicodedata.name(found[0][0], '')}".strip()
        if found["direction"]:
            problem = f"an invisible direction mark, {first}, can make text read differently"
            yield Hidden(
                "direction-mark", found.start(), found[0], f"{problem} from what the model gets; remove it"
            )
        elif found["tags"]:
            spelt = "".join(chr(ord(tag) - _TAG_BASE) for tag in found[0][:400])
            problem = f"invisible Unicode tag characters spell {quoted(spelt, 80)} to the model"
            yield Hidden("hidden-text", found.start(), found[0], f"{problem}; remove them")
        elif found["run"]:
            problem = f"the model gets {counted(len(found[0]), 'invisible character')} here ({first})"
            yield Hidden("hidden-text", found.start(), found[0], f"{problem}; remove what is not meant")


def first_of_each_rule(text: str) -> list[Hidden]:
    first: dict[str, Hidden] = {}
    for hidden in find_hidden(text):
        first.setdefault(hidden.rule, hidden)
    return list(first.values())
