"""Makes fields of the front matter keys that a file has and its format does not declare."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

from persona_tui.formats.front_matter_keys import Key, Style, custom_key
from persona_tui.formats.markdown.keys import EXTRA_SECTION
from persona_tui.model.errors import PersonaError
from persona_tui.model.fields import Kind
from persona_tui.model.limits import MAX_FILE_BYTES
from persona_tui.model.persona import BLOCKS, COMMON_FIELD
from persona_tui.model.text import shortened
from persona_tui.syntax.front_matter import FrontMatter
from persona_tui.syntax.front_matter_layout import Dialect
from persona_tui.syntax.yaml_tree import Node

KeyKinds = tuple[tuple[str, Kind], ...]
"""The keys of a file's front matter, each with the kind of value that it holds."""

LIST_KINDS = (Kind.WORDS, Kind.SENTENCES)

_MAX_KEYS = 200
_LONGEST_WORD = 40
_LONGEST_LABEL = 15


def key_kinds(text: str) -> KeyKinds:
    """Return the front matter's keys that are not nested, or none if the text cannot be read."""
    if len(text) > MAX_FILE_BYTES:
        return ()
    try:
        entries = FrontMatter(text, Dialect.RARE).entries
    except PersonaError:
        return ()
    kinds = []
    for name, entry in entries.items():
        kind = _kind_of(entry.value)
        if kind and name.strip():
            kinds.append((name, kind))
    return tuple(kinds[:_MAX_KEYS])


def _kind_of(node: Node) -> Kind | None:
    """Return the kind of field that can hold a value, or None if the value is nested."""
    if node.kind == "scalar":
        if node.is_plain and node.text.lower() in ("true", "false"):
            return Kind.SWITCH
        if "\n" in node.text:
            return Kind.PROSE
        return Kind.LINE
    if node.kind == "map" or any(item.kind != "scalar" for item in node.items):
        return None
    for item in node.items:
        if len(item.text) > _LONGEST_WORD or "," in item.text or "\n" in item.text:
            return Kind.SENTENCES
    return Kind.WORDS


def extra_keys(kinds: KeyKinds, declared: Sequence[Key], known: Sequence[Key]) -> Iterator[Key]:
    """Yield a Key for each key in the file: the known one if that can hold the value, or else a new one."""
    known_by_name = {key.path[0]: key for key in known}
    taken_names = {*COMMON_FIELD, *BLOCKS}
    taken_names.update(key.field.name for key in (*declared, *known))
    for key_name, kind in kinds:
        key = known_by_name.get(key_name)
        if key is None or (kind in LIST_KINDS and not key.field.is_list):
            field_name = _free_field_name(key_name, taken_names)
            taken_names.add(field_name)
            yield _new_key(key_name, field_name, kind)
        elif kind is Kind.PROSE and not key.field.is_list:
            yield replace(key, field=replace(key.field, kind=kind))
        else:
            yield key


def _free_field_name(key_name: str, taken_names: set[str]) -> str:
    """Avoid the name of a common field, or an export would convert the key as that field."""
    name = key_name.replace(".", "_")
    while name in taken_names:
        name = f"own_{name}"
    return name


def _new_key(key_name: str, field_name: str, kind: Kind) -> Key:
    label = shortened(key_name, _LONGEST_LABEL)
    help_text = f"The file's own `{shortened(key_name)}`."
    aliases = () if field_name == key_name else (key_name,)
    field = custom_key(field_name, label, kind, help_text, EXTRA_SECTION, aliases=aliases).field
    return Key(field, (key_name,), Style.AS_BEFORE)
