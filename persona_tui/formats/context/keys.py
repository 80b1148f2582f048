"""Reading the keys of a project's files, leniently: a broken file only has fewer keys."""

from collections.abc import Mapping
from functools import lru_cache
from typing import NamedTuple

from persona_tui.model.errors import PersonaError
from persona_tui.model.patterns import lazy_pattern
from persona_tui.syntax.front_matter import FrontMatter
from persona_tui.syntax.front_matter_layout import Dialect

_EVERY_FILE = ("**", "**/*")
_ITEM = lazy_pattern(r"(?:\{[^{}]*\}|[^,])+")  # A comma inside braces is part of a glob.


class KeysAndBody(NamedTuple):
    keys: Mapping[str, object]
    """Every scalar is text."""
    body: str

    def text(self, key: str) -> str:
        value = self.keys.get(key)
        return value.strip() if isinstance(value, str) else ""

    def is_true(self, key: str) -> bool:
        return self.text(key).lower() == "true"

    def items(self, key: str) -> list[str]:
        """Return the items of a list, or of a text with commas."""
        items = []
        for text in texts_in(self.keys.get(key)):
            items += [item.strip() for item in _ITEM.findall(text) if item.strip()]
        return items

    def limiting_globs(self, key: str) -> list[str]:
        """Return the globs of the files that a rule is for. There are none if it is for every file."""
        globs = self.items(key)
        if any(glob in _EVERY_FILE for glob in globs):
            return []
        return globs


@lru_cache(maxsize=512)
def keys_and_body(text: str) -> KeysAndBody:
    try:
        front = FrontMatter(text, Dialect.USUAL)
    except PersonaError:
        return KeysAndBody({}, text.strip())
    keys = {name: entry.value.data() for name, entry in front.entries.items()}
    return KeysAndBody(keys, front.layout.body)


def texts_in(value: object) -> list[str]:
    """Return the texts in a setting that is one text or a list of them."""
    items = value if isinstance(value, list) else [value]
    return [item for item in items if isinstance(item, str)]
