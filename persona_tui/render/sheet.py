"""The character sheet: who a persona is, what it has and what it can reach, with no blanks."""

import re
from collections.abc import Mapping

from persona_tui.model.blocks import CALL_STYLES, look_up
from persona_tui.model.config import PersonaConfig
from persona_tui.model.emoji import is_one_emoji
from persona_tui.model.wording import counted, shortened

_NONE, _ENGINE = "(none)", "(engine default)"
_PARAGRAPH_CHARACTERS = 560  # Seven lines, which leaves the rest of a small screen for the facts.


def display_name(persona: PersonaConfig) -> str:
    """The name, after the emoji if there is one."""
    emoji = str(look_up(persona.presentation, "emoji"))
    return f"{emoji} {persona.name}" if is_one_emoji(emoji) else persona.name


def derived_call_style(slug: str) -> str:
    """Ethos's rule: a hash that wraps as a signed 32-bit number."""
    number = 0
    for character in slug:
        number = (number * 31 + ord(character) + 2**31) % 2**32 - 2**31
    return CALL_STYLES[abs(number) % len(CALL_STYLES)]


def character_sheet(persona: PersonaConfig, slug: str) -> str:
    """As Markdown."""

    def has(path: str, otherwise: str = _NONE) -> str:
        return _said(look_up(persona.capabilities, path), otherwise)

    def shows(key: str, otherwise: str = _NONE) -> str:
        return _said(look_up(persona.presentation, key), otherwise)

    role = _said(look_up(persona.profile, "role"), "")
    tools = look_up(persona.capabilities, "toolset")
    count = f"{counted(len(tools), 'tool')}: " if isinstance(tools, list) and tools else ""
    reach = (f"{key} {has(f'fs_reach.{key}', _ENGINE)}" for key in ("read", "write", "workdir"))
    call_style = shows("call_style")
    if call_style not in CALL_STYLES:
        call_style = f"{derived_call_style(slug)} (derived from the slug)"
    emoji = shows("emoji") if is_one_emoji(shows("emoji")) else _NONE
    facts = {
        "Model": f"{has('model', _ENGINE)} · Provider: {has('provider', _ENGINE)}",
        "Memory scope": has("memory_scope", _ENGINE),
        "Toolset": count + has("toolset", "not set, so every tool is allowed"),
        "MCP servers": has("mcp_servers"),
        "Plugins": has("plugins"),
        "File reach": "; ".join(reach) if look_up(persona.capabilities, "fs_reach") else _ENGINE,
        "Decision sites": f"{has('decisions.sites')} · Decision model: {has('decisions.provider')}",
        "Voice": f"{shows('tts_voice', _ENGINE)} · Call style: {call_style}",
        "Look": f"emoji {emoji} · avatar {shows('avatar_url')}",
    }
    title = " · ".join(filter(None, [f"{_said(display_name(persona), '(no name)')} ({slug})", role]))
    lines = [f"- {label}: {fact}" for label, fact in facts.items()]
    return "\n".join([f"# {title}", "", _first_paragraph(persona.identity_description), "", *lines])


def _said(value: object, otherwise: str) -> str:
    """On one line, so that no value can pass for a line of the sheet."""
    if isinstance(value, Mapping):
        value = [f"{name}: {mode}" for name, mode in value.items()]
    if isinstance(value, list):
        value = ", ".join(map(str, value)) or _NONE
    return " ".join(str(value or "").split()) or otherwise


def _first_paragraph(prose: str) -> str:
    without_headings = re.sub(r"(?m)^[ \t]*#.*", "", prose).strip()
    return shortened(re.split(r"\n\s*\n", without_headings, maxsplit=1)[0], _PARAGRAPH_CHARACTERS) or _NONE
