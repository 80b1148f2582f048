"""Converting between the entries of config.yaml and the values of fields."""

import re
from typing import NamedTuple

from persona_tui.formats.ethos.config import KEY, Config, ConfigEntry, with_quoting
from persona_tui.formats.ethos.fields import (
    DEFAULT_MODEL,
    FIELD_NAMED,
    PLAIN_MODEL,
    SITE_PREFIX,
    SITES,
    field_with_key,
)
from persona_tui.formats.ethos.lines import LINE_BREAK, SPACE, trimmed_items
from persona_tui.model.access import PATH_FIELDS
from persona_tui.model.errors import InvalidValueError
from persona_tui.model.fields import MODEL, Field, Kind, Value, Values, items_of, modes_in
from persona_tui.model.text import quoted

COMMA_LISTS = {
    "capabilities",
    "fs_reach.read",
    "fs_reach.write",
    "fs_reach.workdir",
    "context_layering.discovery_files",
    "skills.global_ingest.accept_tags",
    "skills.global_ingest.reject_tags",
    "skills.global_ingest.allow",
    "skills.global_ingest.deny",
}
SPACE_LISTS = {"mcp_servers", "plugins", "outbound_policy.channels", "mcp_export.expose_tools"}


class Separator(NamedTuple):
    name: str
    """For a message."""
    written: str
    pattern: str
    """What Ethos splits at."""


def separator_of(key: str) -> Separator:
    if key in SPACE_LISTS:
        return Separator("spaces", " ", f"[{SPACE}]")
    return Separator("commas", ", ", ",")


def is_tier(key: str) -> bool:
    """Return whether a key sets the model for one kind of turn, as `model.default` and `model.deep` do."""
    return key.startswith(f"{PLAIN_MODEL}.")


def has_tiers(config: Config) -> bool:
    return any(is_tier(key) for key in config.last)


def is_usable(field: Field, entry: ConfigEntry) -> bool:
    """Return False for a value that Ethos ignores: one that is not a choice, or breaks the field's rule."""
    if field.choices:
        if field.kind is Kind.MODES and not re.fullmatch(r"\w+", _site_of(entry)):
            return False
        return entry.value in field.choices
    if field.rule and entry.value:
        return field.rule.holds(entry.value)
    return True


def entries_in_effect(config: Config) -> dict[str, list[ConfigEntry]]:
    """Return the entries that Ethos uses, by field. Only the decision sites can have several."""
    by_field: dict[str, list[ConfigEntry]] = {}
    for key, entry in config.last.items():
        if key == PLAIN_MODEL and has_tiers(config):
            continue
        field = field_with_key(key)
        if field and is_usable(field, entry):
            by_field.setdefault(field.name, []).append(entry)
    return by_field


def read_value(field: Field, entries: list[ConfigEntry]) -> Value:
    if field.kind is Kind.MODES:
        return modes_in(f"{_site_of(entry)}: {entry.value}" for entry in entries)
    entry = entries[0]
    if field.is_list:
        return unset_if_no_paths(field.name, _split_list(entry.key, entry.value))
    return entry.value


def unset_if_no_paths(name: str, value: Value) -> Value:
    """To Ethos, an empty list of paths is not set, so its default applies."""
    if value == () and name in PATH_FIELDS.values():
        return None
    return value


def with_values(config: Config, old: Values, changes: Values) -> str:
    """Return the text of config.yaml with these fields changed."""
    sources: dict[str, str | None] = {}
    for name, value in changes.items():
        if name == SITES:
            sources |= _site_sources(old[name], value)
        elif name != MODEL:
            key = FIELD_NAMED[name].aliases[0]
            sources[key] = _source(config, key, value)
    model = changes.get(MODEL, old[MODEL])
    if MODEL in changes:
        sources[DEFAULT_MODEL] = _source(config, DEFAULT_MODEL, model)
        if model is None:
            sources[PLAIN_MODEL] = None
    # Only a `model.*` key has any effect, so a plain `model` is renamed when the first of them is set.
    sets_tier = any(is_tier(key) and source is not None for key, source in sources.items())
    has_only_plain_model = PLAIN_MODEL in config.last and not has_tiers(config)
    renamed = {}
    if sets_tier and has_only_plain_model and model is not None:
        renamed[PLAIN_MODEL] = DEFAULT_MODEL
    return config.edited(sources, renamed)


def _site_of(entry: ConfigEntry) -> str:
    return entry.key.removeprefix(SITE_PREFIX)


def _split_list(key: str, text: str) -> tuple[str, ...]:
    return tuple(trimmed_items(re.split(separator_of(key).pattern, text)))


def _source(config: Config, key: str, value: Value) -> str | None:
    """Return a value as it is written after its key. Raise if Ethos could not read it back."""
    if value is None:
        return None
    separator = separator_of(key)
    if isinstance(value, tuple):
        for item in value:
            if _split_list(key, item) != (item,):
                problem = f"Ethos splits `{key}` at {separator.name}, so it cannot hold {quoted(item)}"
                raise InvalidValueError(
                    problem, f"give items that are not empty and have no {separator.name}"
                )
    text = separator.written.join(items_of(value))
    if LINE_BREAK.search(text):
        raise InvalidValueError(f"Ethos reads only one line of `{key}`", "take out the line breaks")
    return with_quoting(text, config.last.get(key), is_list=isinstance(value, tuple))


def _site_sources(old: Value, new: Value) -> dict[str, str | None]:
    """Return the new mode, or None, for the key of each decision site that changes."""
    old_modes = _modes_by_site(old)
    new_modes = _modes_by_site(new)
    for site in new_modes:
        if not KEY.fullmatch(site):
            problem = f"Ethos would never read the key `{SITE_PREFIX}{site}`"
            raise InvalidValueError(problem, "name the site with a to z, digits and underscores")
    sources = {}
    for site in old_modes | new_modes:
        if old_modes.get(site) != new_modes.get(site):
            sources[SITE_PREFIX + site] = new_modes.get(site)
    return sources


def _modes_by_site(value: Value) -> dict[str, str]:
    modes = {}
    for item in items_of(value):
        site, _, mode = item.partition(": ")
        modes[site] = mode
    return modes
