"""The front matter keys that several Markdown formats share."""

from dataclasses import replace

from persona_tui.formats.front_matter_keys import Key, Style, common_key, custom_key
from persona_tui.model.fields import TOOLSET, Kind

PROMPT_SECTION = "Prompt"
SETTINGS = "Settings"
EXTRA_SECTION = "More"
"""Marks the keys that are fields only in a file that has them. They come last in the form."""

_TONE_HELP = "How it sounds, such as: warm, direct."

NAME = common_key("name", "name", "What it is called.")
DESCRIPTION = custom_key("description", "Description", Kind.LINE, "What it is for, in a line.")
MODEL = common_key("capabilities.model", "model", "The model that its runtime should run it on.")
TOOLS = common_key(TOOLSET, "tools", "The tools it may use.", Style.COMMAS)
TONE = replace(common_key("tone", "tone", _TONE_HELP, Style.COMMAS), when_empty="")
EMOJI = common_key("presentation.emoji", "emoji", "Shown beside its name.", rule=None)


def in_extra_section(*keys: Key) -> tuple[Key, ...]:
    return tuple(replace(key, field=replace(key.field, section=EXTRA_SECTION)) for key in keys)
