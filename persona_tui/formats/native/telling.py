"""Whether a file is a native one: it is named persona.yaml, or has a key that only a persona has."""

import re
from contextlib import suppress

from persona_tui.formats import FILE_NAME, MARKDOWN_SUFFIXES, YAML_SUFFIXES
from persona_tui.formats.base import Clue
from persona_tui.formats.encoding import TextForm
from persona_tui.formats.native.reading import NativeReading
from persona_tui.formats.yaml_text.tree import parse
from persona_tui.model.blocks import TEMPLATE_NAME
from persona_tui.model.errors import PersonaError
from persona_tui.model.limits import MAX_FILE_BYTES

_OWN_KEYS = "identity_description|personality_traits|behavioral_tendencies|response_style_rules"
_OWN_LINE = re.compile(f"^(?:{_OWN_KEYS}):", re.MULTILINE)
_LIKELY_LINE = re.compile(r"^(?:tone|boundaries):", re.MULTILINE | re.IGNORECASE)
_FOREIGN_LINE = re.compile(
    r"^(?!(?:name|version|template|profile|routing|capabilities|presentation):)[\w-]+:\s|^-\s", re.M | re.I
)
_COMMON_KEYS = {"name", "version", TEMPLATE_NAME}


def surely_is(clue: Clue) -> bool:
    if clue.path.name == FILE_NAME:
        return True
    is_prose = clue.suffix in MARKDOWN_SUFFIXES
    return not is_prose and bool(
        _OWN_LINE.search(clue.text) or (_is_yaml(clue) and _LIKELY_LINE.search(clue.text))
    )


def may_be(clue: Clue) -> bool:
    """A file with nothing foreign in it counts too, and so does a broken one that shows no sign of that."""
    if surely_is(clue):
        return True
    with suppress(PersonaError):
        if len(clue.text) <= MAX_FILE_BYTES:
            reading = NativeReading(clue.text, TextForm(), parse(clue.text))
            is_bare = not reading.unknown and clue.suffix != ".json"
            return is_bare or bool(reading.spans.keys() - _COMMON_KEYS)
    return _is_yaml(clue) and not _FOREIGN_LINE.search(clue.text)


def _is_yaml(clue: Clue) -> bool:
    return clue.suffix in YAML_SUFFIXES
