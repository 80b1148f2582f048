"""The character sheet: a one-screen summary of a persona's identity, capabilities and routing."""

import re
from collections.abc import Mapping

from persona_tui.formats.base import PersonaState
from persona_tui.model.access import (
    ABILITIES,
    HOOK,
    MCP_SERVER,
    NO_TOOL_LIST,
    OTHER_TOOL,
    PATH_FIELDS,
    READ_PATH,
    WRITE_PATH,
    Access,
    with_sources,
)
from persona_tui.model.blocks import CALL_STYLES, DEFAULT_WEIGHT, look_up
from persona_tui.model.emoji import is_one_emoji
from persona_tui.model.fields import MODEL, TOOLSET, Values
from persona_tui.model.persona import PersonaConfig
from persona_tui.model.text import counted, shortened
from persona_tui.render.prompt import own_request

_NONE, _DEFAULT = "(none)", "(engine default)"  # As on the sheet that Ethos prints.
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
    """Return the name, preceded by the emoji if there is one."""
    emoji = str(look_up(persona.presentation, "emoji"))
    return f"{emoji} {persona.name}" if is_one_emoji(emoji) else persona.name


def derived_call_style(slug: str) -> str:
    """Choose a call style as Ethos does, by a signed 32-bit hash of the slug."""
    number = 0
    for character in slug:
        number = (number * 31 + ord(character) + 2**31) % 2**32 - 2**31
    return CALL_STYLES[abs(number) % len(CALL_STYLES)]


def character_sheet(state: PersonaState, slug: str) -> str:
    """Return the sheet as Markdown. It lists the fields that the format has, and routing if that is set."""
    format, values = state.format, state.values
    persona = format.persona(values)
    facts = _block_facts(persona, values, slug)
    facts = {label: fact for label, fact in facts.items() if _FACT_FIELDS[label] in values}
    if values.get(MODEL) and MODEL in format.ignored_fields(state):
        model, separator, provider = facts["Model"].partition(" · ")
        facts["Model"] = f"{model} (no effect as it is written){separator}{provider}"
    if access := format.access(state):
        facts = (
            _ability_facts(access, has_known_tools=bool(format.tools)) | facts | _access_facts(access, values)
        )
    if parameters := own_request(state).parameters:
        facts["Parameters"] = _one_line(parameters, "")
    facts |= _routing_facts(persona.routing) | ({} if format.has_defaults else {"Kind": format.title})
    name = _one_line(display_name(persona), "(no name)" if format.has_defaults else slug)
    title = name if name == slug else f"{name} ({slug})"
    if role := _one_line(look_up(persona.profile, "role"), ""):
        title += f" · {role}"
    about = _first_paragraph(persona.identity_description)
    if not about or about.startswith(("- ", "* ")):  # A list of topics says less than a description does.
        about = shortened(_one_line(values.get("description"), about or _NONE), _PARAGRAPH_CHARACTERS)
    return "\n".join([f"# {title}", "", about, "", *(f"- {label}: {fact}" for label, fact in facts.items())])


def _block_facts(persona: PersonaConfig, values: Values, slug: str) -> dict[str, str]:
    """Describe the capabilities and presentation blocks."""

    def capability(path: str, otherwise: str = _NONE) -> str:
        return _one_line(look_up(persona.capabilities, path), otherwise)

    def presentation(key: str, otherwise: str = _NONE) -> str:
        return _one_line(look_up(persona.presentation, key), otherwise)

    reach = (f"{key} {capability(f'fs_reach.{key}', _DEFAULT)}" for key in ("read", "write", "workdir"))
    call_style = presentation("call_style")
    if call_style not in CALL_STYLES:
        call_style = f"{derived_call_style(slug)} (derived from the slug)"
    emoji = presentation("emoji") if is_one_emoji(presentation("emoji")) else _NONE
    provider = f" · Provider: {capability('provider', _DEFAULT)}" if "capabilities.provider" in values else ""
    sites = capability("decisions.sites")
    return {
        "Model": capability("model", _DEFAULT) + provider,
        "Memory scope": capability("memory_scope", _DEFAULT),
        "Toolset": _NONE,
        "MCP servers": capability("mcp_servers"),
        "Plugins": capability("plugins"),
        "File reach": "; ".join(reach) if look_up(persona.capabilities, "fs_reach") else _DEFAULT,
        "Decision sites": f"{sites} · Decision model: {capability('decisions.provider')}",
        "Voice": f"{presentation('tts_voice', _DEFAULT)} · Call style: {call_style}",
        "Look": f"emoji {emoji} · avatar {presentation('avatar_url')}",
    }


def abilities_of(access: Access) -> str:
    """Describe what an agent can do, as in "read, search; edit (from memory: project)"."""
    sources = ((kind, min(grant.source for grant in access.of_kind(kind))) for kind in access.abilities)
    return with_sources(list(sources)) or "nothing with files, the shell or the web"


def access_summary(state: PersonaState) -> list[str]:
    """Describe in a few lines what an agent can do. It is empty if its file has no say in that."""
    access = state.format.access(state)
    if access is None:
        return []
    facts = _access_facts(access, state.values)
    tools = facts.pop("Toolset")
    others = (f"{label}: {fact}" for label, fact in facts.items() if NO_TOOL_LIST not in fact)
    return [abilities_of(access) if state.format.tools else f"Tools: {tools}", *others]


def _ability_facts(access: Access, has_known_tools: bool) -> dict[str, str]:
    return {"Can": _one_line(abilities_of(access), "")} if has_known_tools else {}


def _access_facts(access: Access, values: Values) -> dict[str, str]:
    """Describe the tools, servers, hooks and paths that the agent really has, in place of those listed."""

    def named(*kinds: str) -> str:
        return with_sources([(grant.name, grant.source) for grant in access.of_kind(*kinds)])

    if access.has_every_tool:
        tools = "every tool" if values.get(TOOLSET) else "not set, so every tool is allowed"
        tools += f", except {', '.join(access.denied)}" if access.denied else ""
    else:
        tools = (
            f"{counted(len(access.tools), 'tool')}: {named(*ABILITIES, OTHER_TOOL)}"
            if access.tools
            else _NONE
        )
        tools += f" · unknown or retired, so not given: {', '.join(access.ignored)}" if access.ignored else ""
    facts = {"Toolset": tools, "MCP servers": named(MCP_SERVER), "Hooks": named(HOOK)}
    if any(grant.source for grant in access.of_kind(*PATH_FIELDS)):
        facts["File reach"] = f"read {named(READ_PATH)} · write {named(WRITE_PATH)}"
    return {label: _one_line(fact, "") for label, fact in facts.items() if fact}


def _routing_facts(routing: Mapping[str, object]) -> dict[str, str]:
    if not routing.keys() - {"created_at"}:
        return {}
    start, end, zone = (look_up(routing, f"active_hours.{key}") for key in ("start", "end", "timezone"))
    hours = _one_line(f"{start} to {end} {zone or ''}" if start and end else "", "always")
    return {
        **{label: _one_line(routing.get(key), _NONE) for label, key in _ROUTING_LISTS.items()},
        "Weight": f"{routing.get('base_weight', DEFAULT_WEIGHT)} · Active: {hours}",
    }


def _one_line(value: object, otherwise: str) -> str:
    """Format a value on one line, so that it cannot be mistaken for other lines of the sheet."""
    if isinstance(value, Mapping):
        value = [f"{name}: {mode}" for name, mode in value.items()]
    if isinstance(value, list):
        value = ", ".join(map(str, value)) or _NONE
    return " ".join(str(value or "").split()) or otherwise


def _first_paragraph(prose: str) -> str:
    without_headings = re.sub(r"(?m)^[ \t]*#.*", "", prose).strip()
    return shortened(re.split(r"\n\s*\n", without_headings, maxsplit=1)[0], _PARAGRAPH_CHARACTERS)
