"""Between the keys of config.yaml and the values of fields."""

import re

from persona_tui.formats.ethos.config import KEY, Config, Entry, spelt
from persona_tui.formats.ethos.fields import (
    DEFAULT_MODEL,
    FIELD_NAMED,
    PLAIN_MODEL,
    SITE_PREFIX,
    SITES,
    SPACE_LISTS,
    field_with_key,
)
from persona_tui.formats.ethos.files import LINE_BREAK, SPACE, trimmed
from persona_tui.model.errors import InvalidValueError
from persona_tui.model.fields import MODEL, Field, Kind, Value, Values, items_of, modes_in
from persona_tui.model.wording import quoted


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
            key = FIELD_NAMED[name].aliases[0]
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
    return spelt(text, config.last[key].quote if key in config.last else "", is_list=isinstance(value, tuple))


def _site_spellings(old: Value, new: Value) -> dict[str, str | None]:
    before, after = (dict(item.partition(": ")[::2] for item in items_of(side)) for side in (old, new))
    for site in after:
        if not KEY.fullmatch(site):
            problem = f"Ethos would never read the key `{SITE_PREFIX}{site}`"
            raise InvalidValueError(problem, "name the site with a to z, digits and underscores")
    return {
        SITE_PREFIX + site: after.get(site) for site in before | after if before.get(site) != after.get(site)
    }
