"""What an Ethos personality can hold: its fields, keys and tools, and the access that they give."""

import re
from dataclasses import replace
from typing import Any

from persona_tui.formats.ethos.files import KEY, LINE_BREAK, SPACE, Config, Entry, trimmed, with_quoting
from persona_tui.model.access import (
    DELEGATE,
    EDIT,
    OTHER_TOOL,
    PATH_FIELDS,
    READ,
    READ_PATH,
    SEARCH,
    SHELL,
    WEB,
    WRITE_PATH,
    Access,
    Grant,
    listed_access,
)
from persona_tui.model.errors import InvalidValueError
from persona_tui.model.fields import (
    MODEL,
    PROSE,
    TOOLSET,
    Field,
    Guard,
    Kind,
    Value,
    Values,
    items_of,
    modes_in,
)
from persona_tui.model.persona import COMMON_FIELD
from persona_tui.model.text import quoted

# The fields

SITES = "capabilities.decisions.sites"
PROVIDER, WORKDIR = "capabilities.provider", "capabilities.fs_reach.workdir"
PLAIN_MODEL, DEFAULT_MODEL = "model", "model.default"
SITE_PREFIX = "decisions.sites."

COMMA_LISTS = {
    "capabilities",
    "fs_reach.read",
    "fs_reach.write",
    "fs_reach.workdir",
    "context_layering.discovery_files",
    *(f"skills.global_ingest.{key}" for key in ("accept_tags", "reject_tags", "allow", "deny")),
}
SPACE_LISTS = {"mcp_servers", "plugins", "outbound_policy.channels", "mcp_export.expose_tools"}


def _common(name: str, *aliases: str, **changes: Any) -> Field:
    return replace(COMMON_FIELD[name], aliases=aliases, **changes)


def _custom(name: str, key: str, label: str, help: str, section: str, **options: Any) -> Field:
    kind = options.pop("kind", Kind.LINE)
    return Field(name, label, kind, help, section, in_prompt=False, optional=True, aliases=(key,), **options)


def _tier(tier: str, use: str) -> Field:
    help = f"The model for {use}."
    return _custom(f"model_{tier}", f"model.{tier}", f"{tier.title()} model", help, "Model", unset="as Model")


def _reach(kind: str, default: str) -> Field:
    name = f"fs_reach.{kind}"
    wider = f"wider reach ({kind})"
    guard = Guard(added=wider, unset=f"{wider}: Ethos's default applies", holds_paths=True)
    help = f"The paths it may {kind}. With none, Ethos grants {default}."
    return _common(f"capabilities.{name}", name, help=help, unset="Ethos's default", guard=guard)


FIELDS = (
    _common(
        "name",
        "name",
        help="What the agent is called. The model learns it only if the identity says it.",
        unset="the folder's name",
        optional=True,
        in_prompt=False,
    ),
    _custom("description", "description", "Description", "What it is for, in one line.", "Core"),
    _common(
        PROSE, label="Prompt", help="SOUL.md: who the agent is. It goes into the prompt whole.", is_long=True
    ),
    _common(
        MODEL,
        PLAIN_MODEL,
        DEFAULT_MODEL,
        section="Model",
        help="It applies only while Provider is the one that Ethos runs on.",
    ),
    _tier("trivial", "simple turns"),
    _tier("deep", "hard thinking"),
    _tier("dreaming", "dreaming"),
    _common(PROVIDER, "provider", section="Model"),
    _custom("platform", "platform", "Platform", "Where it talks, such as telegram or slack.", "Model"),
    _common("capabilities.decisions.provider", "decisions.provider", section="Model"),
    _common(SITES, "decisions.sites", section="Model"),
    _common(TOOLSET, "toolset"),
    _custom(
        "abilities",
        "capabilities",
        "Capabilities",
        "Labels for what it is good at, such as code or research. They grant no tool.",
        "Access",
        kind=Kind.WORDS,
    ),
    *(_common(f"capabilities.{key}", key) for key in ("mcp_servers", "plugins")),
    _reach("read", "its folder, skills and the working folder"),
    _reach("write", "its own folder and the working folder"),
    _common(WORKDIR, "fs_reach.workdir"),
    _common("presentation.emoji", "display.emoji"),
    _common("presentation.avatar_url", "display.avatar_url"),
    _common("presentation.tts_voice", "voice.tts_voice"),
    _common(
        "presentation.call_style",
        "voice.call_style",
        help="How it is drawn in a call. Unless set, the operator or its folder's name decides.",
    ),
)

FIELD_NAMED = {field.name: field for field in FIELDS}
_FIELD_WITH_KEY = {key: f for f in FIELDS if f.name not in (TOOLSET, SITES) for key in f.aliases}


def field_with_key(key: str) -> Field | None:
    return FIELD_NAMED[SITES] if key.startswith(SITE_PREFIX) else _FIELD_WITH_KEY.get(key)


def has_tiers(config: Config) -> bool:
    return any(_is_tier(key) for key in config.last)


def is_usable(field: Field, entry: Entry) -> bool:
    """Return False for a value that Ethos ignores: one that is not a choice, or breaks the field's rule."""
    if field.choices:
        is_named = field.kind is not Kind.MODES or re.fullmatch(r"\w+", entry.key.removeprefix(SITE_PREFIX))
        return entry.value in field.choices and bool(is_named)
    return not (field.rule and entry.value) or field.rule.holds(entry.value)


def entries_in_effect(config: Config) -> dict[str, list[Entry]]:
    """Return the entries that Ethos uses, by field. Only the decision sites can have several."""
    found: dict[str, list[Entry]] = {}
    ignored = PLAIN_MODEL if has_tiers(config) else None
    for key, entry in config.last.items():
        if (field := field_with_key(key)) and key != ignored and is_usable(field, entry):
            found.setdefault(field.name, []).append(entry)
    return found


def read_value(field: Field, entries: list[Entry]) -> Value:
    if field.kind is Kind.MODES:
        return modes_in(f"{entry.key.removeprefix(SITE_PREFIX)}: {entry.value}" for entry in entries)
    return as_read(
        field.name, _items(entries[0].key, entries[0].value) if field.is_list else entries[0].value
    )


def as_read(name: str, value: Value) -> Value:
    """To Ethos, an empty list of paths is not set, so its default applies."""
    return None if value == () and name in PATH_FIELDS.values() else value


def with_values(config: Config, old: Values, changes: Values) -> str:
    sources: dict[str, str | None] = {}
    for name, value in changes.items():
        if name == SITES:
            sources |= _site_sources(old[name], value)
        elif name != MODEL:
            key = FIELD_NAMED[name].aliases[0]
            sources[key] = _source(config, key, value)
    # Only a `model.*` key has any effect, so a plain `model` is renamed when a model is set.
    model = changes.get(MODEL, old[MODEL])
    if MODEL in changes:
        keys = [PLAIN_MODEL, DEFAULT_MODEL] if model is None else [DEFAULT_MODEL]
        sources |= {key: _source(config, key, model) for key in keys}
    sets_tier = any(_is_tier(key) and source is not None for key, source in sources.items())
    is_moving = sets_tier and model is not None and PLAIN_MODEL in config.last and not has_tiers(config)
    return config.edited(sources, {PLAIN_MODEL: DEFAULT_MODEL} if is_moving else {})


def _is_tier(key: str) -> bool:
    return key.startswith(f"{PLAIN_MODEL}.")


def _items(key: str, text: str) -> tuple[str, ...]:
    pieces = re.split(f"[{SPACE}]" if key in SPACE_LISTS else ",", text)
    return tuple(filter(None, map(trimmed, pieces)))


def _source(config: Config, key: str, value: Value) -> str | None:
    if value is None:
        return None
    separator, between = (" ", "spaces") if key in SPACE_LISTS else (", ", "commas")
    for item in value if isinstance(value, tuple) else ():
        if _items(key, item) != (item,):
            problem = f"Ethos splits `{key}` at {between}, so it cannot hold {quoted(item)}"
            raise InvalidValueError(problem, f"give items that are not empty and have no {between}")
    text = separator.join(items_of(value))
    if LINE_BREAK.search(text):
        raise InvalidValueError(f"Ethos reads only one line of `{key}`", "take out the line breaks")
    return with_quoting(text, config.last.get(key), is_list=isinstance(value, tuple))


def _site_sources(old: Value, new: Value) -> dict[str, str | None]:
    before, after = (dict(item.partition(": ")[::2] for item in items_of(side)) for side in (old, new))
    for site in after:
        if not KEY.fullmatch(site):
            problem = f"Ethos would never read the key `{SITE_PREFIX}{site}`"
            raise InvalidValueError(problem, "name the site with a to z, digits and underscores")
    changed = (site for site in before | after if before.get(site) != after.get(site))
    return {SITE_PREFIX + site: after.get(site) for site in changed}


# The keys, tools and providers that Ethos knows

KEYS = (
    *(key for field in FIELDS for key in field.aliases if key not in ("toolset", "decisions.sites")),
    *("streamingTimeoutMs", "budgetCapUsd", "execution", "evolution_approval_mode", "context_engine"),
    *("context_layering.mode", "context_layering.discovery_files", "skill_evolution.enabled"),
)
"""Ethos has more, and adds them often, so only a key that is close to one of these is reported."""

PROVIDERS = ("anthropic", "openai", "openrouter", "openai-compat", "ollama", "azure")

_OTHER_TOOLS = """
    memory_read memory_write session_search think_deeper todo_add todo_clear todo_list todo_set todo_update
    image_generate vision_analyze
"""
KNOWN_TOOLS = {
    "read_file": READ,
    "search_files": SEARCH,
    **dict.fromkeys(("write_file", "patch_file", "scaffold_personality"), EDIT),
    **dict.fromkeys(("terminal", "execute_code", "run_code", "run_tests", "lint", "process_start"), SHELL),
    **dict.fromkeys(("web_search", "web_extract", "web_crawl", "browse_url"), WEB),
    **dict.fromkeys(("delegate_task", "route_to_agent", "dispatch_team", "broadcast_to_agents"), DELEGATE),
    **dict.fromkeys(_OTHER_TOOLS.split(), OTHER_TOOL),
}
"""The usual ones. Plugins add others."""
_NARROW_TOOLS = ("run_tests", "lint", "scaffold_personality")
"""Each runs or writes only one kind of thing."""
USUAL_TOOLS = {
    READ: ("read_file",),
    SEARCH: ("search_files",),
    EDIT: ("patch_file", "write_file"),
    SHELL: ("terminal",),
    WEB: ("web_extract", "web_search"),
    DELEGATE: ("delegate_task",),
}

_OWN_FOLDER, _WORKING_FOLDER = "${ETHOS_HOME}/personalities/${self}", "${CWD}"
_DEFAULT_REACH = {READ_PATH: (_OWN_FOLDER, "${ETHOS_HOME}/skills"), WRITE_PATH: (_OWN_FOLDER,)}
_BY_DEFAULT = "Ethos's default: its own folder and the working directory"


def provider_of(model: str) -> str | None:
    """Return the provider that a model's name suggests."""
    return {"claude": "anthropic", "gpt": "openai"}.get(model.partition("-")[0])


def access_of(values: Values) -> Access:
    access, workdir = listed_access(values, KNOWN_TOOLS), str(values[WORKDIR] or "").partition(",")[0].strip()
    grants = [
        replace(grant, limit=f"only {grant.name}") if grant.name in _NARROW_TOOLS else grant
        for grant in access.grants
    ]
    for kind, defaults in _DEFAULT_REACH.items():
        if not access.of_kind(kind):
            grants += [Grant(kind, path, _BY_DEFAULT) for path in (*defaults, workdir or _WORKING_FOLDER)]
        elif workdir:
            grants.append(Grant(kind, workdir, "its working directory"))
    general = {grant.kind for grant in grants if grant.name not in _NARROW_TOOLS}
    return replace(access, grants=tuple(grants), held_back=tuple(set(access.abilities) - general))
