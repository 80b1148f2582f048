"""Reading the key sequences that Textual's parser gets wrong.

It raises on a key that the kitty protocol sends with its place on the keyboard. It also types alt with a
digit or a sign as text, and an alt key that is held down as "^s^s".
"""

import re
from collections.abc import Iterable

from textual import constants, events
from textual._xterm_parser import XTermParser
from textual.driver import Driver
from textual.keys import Keys

from persona_tui.ui.keyboard_layouts import note_place

_ESCAPE = "\x1b"
_REPORT_BASE_KEYS = "\x1b[=4;2u"  # Adds this to the kitty flags that Textual sets, and later resets.
_KITTY_KEY = re.compile(
    r"\x1b\[(?P<code>\d{1,6})(?::\d*(?::(?P<base>\d{1,6}))?)?"  # The key, shifted, and on a US keyboard.
    r"(?:;(?P<modifiers>\d*)(?::(?P<event>\d))?)?"
    r"(?P<rest>(?:;[\d:]*)?[u~ABCDEFHPQRS])"
)
_KEY_RELEASE = "3"
# Greek and Hebrew have signs at Q and W. No Latin layout has these signs there.
_SIGNS_ON_LETTER_KEYS = {(";", "q"), ("/", "q"), ("'", "w")}
# After an escape, the first two start a longer sequence. The others are how macOS moves by a word.
_NOT_ALT_KEYS = "[Obf"

_textual_key_events = XTermParser._sequence_to_key_events


def correct_key_parser() -> None:
    """Each of Textual's drivers makes its own parser, so the class itself has to be changed."""
    XTermParser._sequence_to_key_events = _key_events  # type: ignore[method-assign,assignment]


def ask_for_base_keys(driver: Driver | None) -> None:
    if driver and not constants.DISABLE_KITTY_KEY:
        driver.write(_REPORT_BASE_KEYS)


def _key_events(parser: XTermParser, sequence: str, alt: bool = False) -> Iterable[events.Key]:
    if len(sequence) == 2 and sequence[0] == _ESCAPE and sequence[1] not in _NOT_ALT_KEYS:
        if sequence[1].isprintable():
            return [_alt_key(parser, sequence[1])]
    elif alt and sequence.isprintable():
        return [_alt_key(parser, sequence)]
    elif kitty_key := _KITTY_KEY.fullmatch(sequence):
        if kitty_key["event"] == _KEY_RELEASE:
            return [events.Key(Keys.Ignore, sequence)]
        sequence = _without_base_key(kitty_key)
    return _textual_key_events(parser, sequence, alt)


def _alt_key(parser: XTermParser, character: str) -> events.Key:
    if character.isupper():
        return events.Key(f"alt+shift+{character.lower()}", None)
    [key] = _textual_key_events(parser, character)
    return events.Key(f"alt+{key.key}", None)


def _without_base_key(key: re.Match[str]) -> str:
    """Note the key's place, and return the sequence in the short form that Textual reads."""
    code = key["code"]
    if key["base"]:
        character = chr(int(code))
        latin = chr(int(key["base"]))
        note_place(character, latin)
        if (character, latin) in _SIGNS_ON_LETTER_KEYS:
            code = key["base"]  # If the key types text, that comes in the rest and names it.
    if key["modifiers"] is None:
        return f"{_ESCAPE}[{code}{key['rest']}"
    return f"{_ESCAPE}[{code};{key['modifiers']}{key['rest']}"
