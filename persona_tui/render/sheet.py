"""The character sheet: a one-screen summary of a persona's identity, capabilities and routing."""

import re
from collections.abc import Mapping
from dataclasses import replace

from persona_tui.formats.base import PersonaState, tools_of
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
    SettingsUse,
    ToolKinds,
    with_sources,
)
from persona_tui.model.blocks import CALL_STYLES, DEFAULT_WEIGHT, look_up
from persona_tui.model.emoji import is_one_emoji
from persona_tui.model.fields import MODEL, TOOLSET, Values
from persona_tui.model.persona import PersonaConfig
from persona_tui.model.text import counted, first_few, shortened
from persona_tui.render.access_lines import command_lines, note_lines, rule_lines, runner_name, settings_line
from persona_tui.render.prompt import own_request

# The same words as on the sheet that Ethos prints.
_NONE = "(none)"
_DEFAULT = "(engine default)"
_PARAGRAPH_CHARACTERS = 560  # Seven lines, which leaves the rest of a small screen for the facts.
_PANEL_RULES = 6
# Each fact is listed only if the format has this field.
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
    persona = state.format.persona(state.values)
    lines = [f"# {_title(state, persona, slug)}", "", _introduction(persona, state.values), ""]
    access = state.format.access_in_project(state)
    for label, fact in _facts(state, persona, slug, access).items():
        lines.append(f"- {label}: {fact}")
    if access:
        for label, items in _access_details(access, tools_of(state.format).kinds).items():
            lines.append(f"- {label}:")
            lines += [f"  - {item}" for item in items]
    return "\n".join(lines)


def _title(state: PersonaState, persona: PersonaConfig, slug: str) -> str:
    fallback = "(no name)" if state.format.has_defaults else slug
    title = _one_line(display_name(persona), fallback)
    if title != slug:
        title += f" ({slug})"
    role = _one_line(look_up(persona.profile, "role"), "")
    if role:
        title += f" · {role}"
    return title


def _introduction(persona: PersonaConfig, values: Values) -> str:
    paragraph = _first_paragraph(persona.identity_description)
    is_list = paragraph.startswith(("- ", "* "))  # A list of topics says less than a description does.
    if paragraph and not is_list:
        return paragraph
    description = _one_line(values.get("description"), paragraph or _NONE)
    return shortened(description, _PARAGRAPH_CHARACTERS)


def _facts(state: PersonaState, persona: PersonaConfig, slug: str, access: Access | None) -> dict[str, str]:
    """Return the sheet's lines by label, in the order in which they are shown."""
    values = state.values
    facts = {}
    if access and state.format.tools:
        facts["Can"] = _one_line(abilities_of(access), "")
    for label, fact in _block_facts(persona, values, slug).items():
        if _FACT_FIELDS[label] in values:
            facts[label] = fact
    if values.get(MODEL) and MODEL in state.format.ignored_fields(state):
        model, separator, provider = facts["Model"].partition(" · ")
        facts["Model"] = f"{model} (no effect as it is written){separator}{provider}"
    if access:
        facts |= _access_facts(access, values)
    parameters = own_request(state).parameters
    if parameters:
        facts["Parameters"] = _one_line(parameters, "")
    if state.format.agent is None:
        facts |= _routing_facts(persona.routing)
    elif persona.routing.get("skills"):  # A coding agent has no other routing field.
        facts["Skills"] = _one_line(persona.routing["skills"], _NONE)
    if not state.format.has_defaults:
        facts["Kind"] = state.format.title
    return facts


def _block_facts(persona: PersonaConfig, values: Values, slug: str) -> dict[str, str]:
    """Describe the capabilities and presentation blocks."""

    def capability(path: str, otherwise: str = _NONE) -> str:
        return _one_line(look_up(persona.capabilities, path), otherwise)

    def presentation(key: str, otherwise: str = _NONE) -> str:
        return _one_line(look_up(persona.presentation, key), otherwise)

    reach = _DEFAULT
    if look_up(persona.capabilities, "fs_reach"):
        read = capability("fs_reach.read", _DEFAULT)
        write = capability("fs_reach.write", _DEFAULT)
        workdir = capability("fs_reach.workdir", _DEFAULT)
        reach = f"read {read}; write {write}; workdir {workdir}"
    call_style = presentation("call_style")
    if call_style not in CALL_STYLES:
        call_style = f"{derived_call_style(slug)} (derived from the slug)"
    emoji = presentation("emoji")
    if not is_one_emoji(emoji):
        emoji = _NONE
    model = capability("model", _DEFAULT)
    if "capabilities.provider" in values:
        model += f" · Provider: {capability('provider', _DEFAULT)}"
    sites = capability("decisions.sites")
    return {
        "Model": model,
        "Memory scope": capability("memory_scope", _DEFAULT),
        "Toolset": _NONE,
        "MCP servers": capability("mcp_servers"),
        "Plugins": capability("plugins"),
        "File reach": reach,
        "Decision sites": f"{sites} · Decision model: {capability('decisions.provider')}",
        "Voice": f"{presentation('tts_voice', _DEFAULT)} · Call style: {call_style}",
        "Look": f"emoji {emoji} · avatar {presentation('avatar_url')}",
    }


def abilities_of(access: Access) -> str:
    """Describe what an agent can do, as in "read, search; edit (from memory: project)"."""
    sources = []
    for ability in access.abilities:
        # A tool that the file lists itself has an empty source, which `min` prefers.
        source = min(grant.source for grant in access.of_kind(ability))
        sources.append((ability, source))
    groups = [with_sources(sources)] if sources else []
    own_runners = [runner_name(grant) for grant in access.running_commands if not grant.source]
    if own_runners:
        groups.append(f"runs commands ({first_few(own_runners, ', ')})")
    return "; ".join(groups) or "nothing with files, the shell or the web"


def access_summary(state: PersonaState) -> list[str]:
    """Describe in a few lines what an agent can do. It is empty if its file has no say in that."""
    access = state.format.access_in_project(state)
    if access is None:
        return []
    tools = _access_facts(access, state.values)["Toolset"]
    first_line = abilities_of(access) if state.format.tools else f"Tools: {tools}"
    lines = [first_line]
    # The first line has said what it gets for lack of a tool list.
    other_grants = tuple(grant for grant in access.grants if grant.source != NO_TOOL_LIST)
    facts = _access_facts(replace(access, grants=other_grants), state.values)
    del facts["Toolset"]
    for label, fact in facts.items():
        lines.append(f"{label}: {fact}")
    lines += rule_lines(access, tools_of(state.format).kinds, _PANEL_RULES)
    commands = command_lines(access)
    if commands:
        lines.append(f"Runs: {first_few(commands, ' · ')}")
    lines += note_lines(access)
    for status in access.settings_files:
        if status.use is not SettingsUse.APPLIED:
            lines.append(settings_line(status))
    return lines


def _access_details(access: Access, kinds: ToolKinds) -> dict[str, list[str]]:
    """Return the lists that end the sheet, by label."""
    details = {
        "Rules (the first that matches wins)": rule_lines(access, kinds),
        "Runs commands": command_lines(access),
        "Also": note_lines(access),
        "Settings": [settings_line(status) for status in access.settings_files],
    }
    return {label: items for label, items in details.items() if items}


def _grant_names(access: Access, *kinds: str) -> str:
    return with_sources([(grant.name, grant.source) for grant in access.of_kind(*kinds)])


def _toolset_fact(access: Access, values: Values) -> str:
    if access.has_every_tool:
        fact = "every tool" if values.get(TOOLSET) else "not set, so every tool is allowed"
        if access.denied:
            fact += f", except {', '.join(access.denied)}"
        return fact
    fact = _NONE
    if access.tools:
        fact = f"{counted(len(access.tools), 'tool')}: {_grant_names(access, *ABILITIES, OTHER_TOOL)}"
    if access.ignored:
        fact += f" · unknown or retired, so not given: {', '.join(access.ignored)}"
    return fact


def _access_facts(access: Access, values: Values) -> dict[str, str]:
    """Describe the tools, servers, hooks and paths that the agent really has, in place of those listed."""
    facts = {
        "Toolset": _toolset_fact(access, values),
        "MCP servers": _grant_names(access, MCP_SERVER),
        "Hooks": _grant_names(access, HOOK),
    }
    if any(grant.source for grant in access.of_kind(*PATH_FIELDS)):
        facts["File reach"] = (
            f"read {_grant_names(access, READ_PATH)} · write {_grant_names(access, WRITE_PATH)}"
        )
    return {label: _one_line(fact, "") for label, fact in facts.items() if fact}


def _routing_facts(routing: Mapping[str, object]) -> dict[str, str]:
    if routing.keys() <= {"created_at"}:  # Every new persona has this, even with no routing.
        return {}
    facts = {label: _one_line(routing.get(key), _NONE) for label, key in _ROUTING_LISTS.items()}
    start = look_up(routing, "active_hours.start")
    end = look_up(routing, "active_hours.end")
    zone = look_up(routing, "active_hours.timezone") or ""
    hours = "always"
    if start and end:
        hours = _one_line(f"{start} to {end} {zone}", hours)
    facts["Weight"] = f"{routing.get('base_weight', DEFAULT_WEIGHT)} · Active: {hours}"
    return facts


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
