"""The fields of an Ethos personality, and the keys of config.yaml that hold them."""

import re
from dataclasses import replace
from typing import Any

from persona_tui.formats.ethos.files import KEY, LINE_BREAK, SPACE, Config, Entry, spelt, trimmed
from persona_tui.model.errors import InvalidValueError
from persona_tui.model.fields import MODEL, PROSE, TOOLSET, Field, Kind, Value, Values, items_of, modes_in
from persona_tui.model.persona import COMMON_FIELD as NATIVE_FIELDS
from persona_tui.model.text import quoted

SITES = "capabilities.decisions.sites"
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

NOTES = dict.fromkeys(("Model", "Reach", "Look"), "For Ethos. None of it is in the prompt.")


def _native(name: str, *aliases: str, **changes: Any) -> Field:
    return replace(NATIVE_FIELDS[name], aliases=aliases, **changes)


def _own(name: str, key: str, label: str, help: str, section: str, **options: Any) -> Field:
    kind = options.pop("kind", Kind.LINE)
    return Field(name, label, kind, help, section, in_prompt=False, optional=True, aliases=(key,), **options)


def _tier(tier: str, use: str) -> Field:
    help = f"The model for {use}. With any tier set, Model is written as `model.default`."
    return _own(f"model_{tier}", f"model.{tier}", f"{tier.title()} model", help, "Model", unset="as Model")


FIELDS = (
    _native(
        "name",
        "name",
        help="What the agent is called. The model learns it only if the identity says it.",
        unset="the folder's name",
        optional=True,
        in_prompt=False,
    ),
    _own("description", "description", "Description", "What it is for, in one line.", "Core"),
    _native(PROSE, help="SOUL.md: who the agent is. It goes into the prompt whole.", is_long=True),
    _native(MODEL, PLAIN_MODEL, DEFAULT_MODEL, section="Model"),
    _tier("trivial", "simple turns"),
    _tier("deep", "hard thinking"),
    _tier("dreaming", "dreaming"),
    _native("capabilities.provider", "provider", section="Model"),
    _own("platform", "platform", "Platform", "Where it talks, such as telegram or slack.", "Model"),
    _native("capabilities.decisions.provider", "decisions.provider", section="Model"),
    _native(SITES, "decisions.sites", section="Model"),
    _native(TOOLSET, "toolset"),
    _own(
        "abilities",
        "capabilities",
        "Capabilities",
        "Labels for what it is good at, such as code or research. They grant no tool.",
        "Reach",
        kind=Kind.WORDS,
    ),
    *(
        _native(f"capabilities.{key}", key)
        for key in ("mcp_servers", "plugins", "fs_reach.read", "fs_reach.write", "fs_reach.workdir")
    ),
    _native("presentation.emoji", "display.emoji"),
    _native("presentation.avatar_url", "display.avatar_url"),
    _native("presentation.tts_voice", "voice.tts_voice"),
    _native(
        "presentation.call_style",
        "voice.call_style",
        help="How it is drawn in a call. Unless set, the operator or its folder's name decides.",
    ),
)

COMMON_FIELD = {field.name: field for field in FIELDS}
_FIELD_WITH_KEY = {key: f for f in FIELDS if f.name not in (TOOLSET, SITES) for key in f.aliases}


def field_with_key(key: str) -> Field | None:
    return COMMON_FIELD[SITES] if key.startswith(SITE_PREFIX) else _FIELD_WITH_KEY.get(key)


def has_tiers(config: Config) -> bool:
    return any(_is_tier(key) for key in config.last)


def is_usable(field: Field, entry: Entry) -> bool:
    """Ethos ignores a value that is not one of the choices, or breaks the field's rule."""
    if field.choices:
        is_named = field.kind is not Kind.MODES or re.fullmatch(r"\w+", entry.key.removeprefix(SITE_PREFIX))
        return entry.value in field.choices and bool(is_named)
    return not (field.rule and entry.value) or field.rule.holds(entry.value)


def entries_in_effect(config: Config) -> dict[str, list[Entry]]:
    """By field. Only the decision sites have more than one."""
    found: dict[str, list[Entry]] = {}
    ignored = PLAIN_MODEL if has_tiers(config) else None
    for key, entry in config.last.items():
        if (field := field_with_key(key)) and key != ignored and is_usable(field, entry):
            found.setdefault(field.name, []).append(entry)
    return found


def read_value(field: Field, entries: list[Entry]) -> Value:
    if field.kind is Kind.MODES:
        return modes_in(f"{entry.key.removeprefix(SITE_PREFIX)}: {entry.value}" for entry in entries)
    return _items(entries[0].key, entries[0].value) if field.is_list else entries[0].value


def with_values(config: Config, old: Values, changes: Values) -> str:
    spellings: dict[str, str | None] = {}
    for name, value in changes.items():
        if name == SITES:
            spellings |= _site_spellings(old[name], value)
        elif name != MODEL:
            key = COMMON_FIELD[name].aliases[0]
            spellings[key] = _spelling(config, key, value)
    is_tiered = any(
        _is_tier(key) and spellings.get(key, "") is not None for key in (*config.last, *spellings)
    )
    model = changes.get(MODEL, old[MODEL])
    if MODEL in changes:
        home = DEFAULT_MODEL if is_tiered else PLAIN_MODEL
        keys = [PLAIN_MODEL, DEFAULT_MODEL] if model is None else [home]
        spellings |= {key: _spelling(config, key, model) for key in keys}
    # The first tier would silence a plain `model`, so that becomes a tier too.
    is_moving = is_tiered and model is not None and PLAIN_MODEL in config.last and not has_tiers(config)
    return config.edited(spellings, {PLAIN_MODEL: DEFAULT_MODEL} if is_moving else {})


def _is_tier(key: str) -> bool:
    return key.startswith(f"{PLAIN_MODEL}.")


def _items(key: str, text: str) -> tuple[str, ...]:
    pieces = re.split(f"[{SPACE}]" if key in SPACE_LISTS else ",", text)
    return tuple(filter(None, map(trimmed, pieces)))


def _spelling(config: Config, key: str, value: Value) -> str | None:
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
    return spelt(text, config.last.get(key), is_list=isinstance(value, tuple))


def _site_spellings(old: Value, new: Value) -> dict[str, str | None]:
    before, after = (dict(item.partition(": ")[::2] for item in items_of(side)) for side in (old, new))
    for site in after:
        if not KEY.fullmatch(site):
            problem = f"Ethos would never read the key `{SITE_PREFIX}{site}`"
            raise InvalidValueError(problem, "name the site with a to z, digits and underscores")
    return {
        SITE_PREFIX + site: after.get(site) for site in before | after if before.get(site) != after.get(site)
    }
