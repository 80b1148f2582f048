"""The front matter keys that the agents of several runtimes share."""

import re

from persona_tui.formats.front_matter_keys import Key, Style, custom_key
from persona_tui.model.fields import Kind, Rule, number_in

DESCRIPTION = custom_key("description", "Description", Kind.PROSE, "When work should be handed to it.")

WHOLE_NUMBER = Rule("a whole number above 0", lambda text: bool(re.fullmatch("0*[1-9][0-9]*", text)))
_NUMBER = Rule("a number", lambda text: number_in(text) is not None and "," not in text)


def number_key(name: str, label: str, help_text: str, rule: Rule) -> Key:
    return custom_key(name, label, Kind.LINE, help_text, style=Style.NUMBER, rule=rule, unset="the usual")


TEMPERATURE = number_key("temperature", "Temperature", "Higher is more varied.", _NUMBER)
