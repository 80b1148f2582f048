"""The character sheet: who a persona is, what it has and what it can reach, with no blanks."""

import re
from collections.abc import Mapping

from persona_tui.formats.base import Ability, Format
from persona_tui.model.blocks import CALL_STYLES, look_up
from persona_tui.model.fields import Values
from persona_tui.model.persona import PersonaConfig
from persona_tui.model.routing import DEFAULT_WEIGHT
from persona_tui.model.text import counted, is_one_emoji, shortened

_NONE, _ENGINE = "(none)", "(engine default)"
_PARAGRAPH_CHARACTERS = 560  # Seven lines, which leaves the rest of a small screen for the facts.
_FACT_FIELDS = {
    "Model": "capabilities.model",
    "Memory scope": "capabilities.memory_scope",
    "Toolset": "capabilities.toolset",
    "MCP servers": "capabilities.mcp_servers",
    "Plugins": "capabilities.plugins",
    "File reach": "capabilities.fs_reach.read",
    "Decision sites": "capabilities.decisions.sites",
    "Voice": "presentation.tts_voice",
    "Look": "presentation.emoji",
}
_ROUTING_LISTS = {"Domains": "domains", "Keywords": "trigger_keywords", "Skills": "skills"}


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


def character_sheet(format: Format, values: Values, slug: str) -> str:
    """As Markdown. It has a line for what the format can hold, and for routing once that is set."""
    persona = format.persona(values)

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
    provider = f" · Provider: {has('provider', _ENGINE)}" if "capabilities.provider" in values else ""
    facts = {
        "Model": has("model", _ENGINE) + provider,
        "Memory scope": has("memory_scope", _ENGINE),
        "Toolset": count + has("toolset", "not set, so every tool is allowed"),
        "MCP servers": has("mcp_servers"),
        "Plugins": has("plugins"),
        "File reach": "; ".join(reach) if look_up(persona.capabilities, "fs_reach") else _ENGINE,
        "Decision sites": f"{has('decisions.sites')} · Decision model: {has('decisions.provider')}",
        "Voice": f"{shows('tts_voice', _ENGINE)} · Call style: {call_style}",
        "Look": f"emoji {emoji} · avatar {shows('avatar_url')}",
    }
    facts = {label: fact for label, fact in facts.items() if _FACT_FIELDS[label] in values}
    facts |= _routing_facts(persona.routing) | (
        {} if format.has(Ability.DEFAULTS) else {"Kind": format.title}
    )
    name = _said(display_name(persona), "(no name)" if format.has(Ability.DEFAULTS) else slug)
    title = " · ".join(
        filter(None, [name if name == slug and not persona.name else f"{name} ({slug})", role])
    )
    about = _first_paragraph(persona.identity_description) or _said(values.get("description"), _NONE)
    return "\n".join([f"# {title}", "", about, "", *(f"- {label}: {fact}" for label, fact in facts.items())])


def _routing_facts(routing: Mapping[str, object]) -> dict[str, str]:
    if not routing.keys() - {"created_at"}:
        return {}
    start, end, zone = (look_up(routing, f"active_hours.{key}") for key in ("start", "end", "timezone"))
    hours = _said(f"{start} to {end} {zone or ''}" if start and end else "", "always")
    return {
        **{label: _said(routing.get(key), _NONE) for label, key in _ROUTING_LISTS.items()},
        "Weight": f"{routing.get('base_weight', DEFAULT_WEIGHT)} · Active: {hours}",
    }


def _said(value: object, otherwise: str) -> str:
    """On one line, so that no value can pass for a line of the sheet."""
    if isinstance(value, Mapping):
        value = [f"{name}: {mode}" for name, mode in value.items()]
    if isinstance(value, list):
        value = ", ".join(map(str, value)) or _NONE
    return " ".join(str(value or "").split()) or otherwise


def _first_paragraph(prose: str) -> str:
    without_headings = re.sub(r"(?m)^[ \t]*#.*", "", prose).strip()
    return shortened(re.split(r"\n\s*\n", without_headings, maxsplit=1)[0], _PARAGRAPH_CHARACTERS)
