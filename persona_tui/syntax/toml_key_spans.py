"""Finds the top-level keys in a TOML text, since the parser gives no positions."""

import re

from persona_tui.model.patterns import lazy_pattern

_TABLE_HEADER = r"\["
_KEY = r"""["']?(?P<key>\w+)["']?[ \t]*=[ \t]*"""
_TRIPLE_QUOTES = "(?P<quotes>\"\"\"|''')"
_TOKEN = lazy_pattern(rf"^[ \t]*(?:{_TABLE_HEADER}|{_KEY})|{_TRIPLE_QUOTES}", re.MULTILINE)


def key_spans(text: str) -> dict[str, tuple[int, int]]:
    """Return the span of each top-level key. It runs to the next key, the first table or the end."""
    keys = []
    boundaries = []
    last_end = len(text)
    position = 0
    while token := _TOKEN.search(text, position):
        position = token.end()
        if quotes := token["quotes"]:
            # Skip a string of several lines, as they may look like keys.
            closing = text.find(quotes, position)
            if closing < 0:
                break
            position = closing + len(quotes)
        elif token["key"]:
            keys.append(token["key"])
            boundaries.append(token.start())
        else:
            last_end = token.start()
            break
    boundaries.append(last_end)
    return {key: (boundaries[index], boundaries[index + 1]) for index, key in enumerate(keys)}
