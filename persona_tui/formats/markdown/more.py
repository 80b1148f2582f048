"""Fields for the keys that a file has of its own."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

from persona_tui.formats.front_matter.head import Head
from persona_tui.formats.front_matter.keys import Key, Spelling, own
from persona_tui.formats.front_matter.layout import Dialect
from persona_tui.formats.native.fields import BLOCKS, FIELD_NAMED
from persona_tui.formats.yaml_text.tree import Node
from persona_tui.model.errors import PersonaError
from persona_tui.model.fields import Kind
from persona_tui.model.limits import MAX_FILE_BYTES
from persona_tui.model.wording import shortened

Shapes = tuple[tuple[str, Kind], ...]
"""Keys, each with the kind of value that it holds."""

MORE = "More"

_MAX_KEYS = 200
_LONGEST_WORD = 40
_LONGEST_LABEL = 15


def shapes_in(text: str) -> Shapes:
    """Nested keys are left out, as is everything in a text that cannot be read."""
    try:
        entries = Head(text, Dialect.RARE).entries if len(text) <= MAX_FILE_BYTES else {}
    except PersonaError:
        return ()
    kinds = ((name, _kind(entry.value)) for name, entry in entries.items() if name.strip())
    return tuple((name, kind) for name, kind in kinds if kind)[:_MAX_KEYS]


def _kind(node: Node) -> Kind | None:
    if node.kind == "scalar":
        if node.is_plain and node.text.lower() in ("true", "false"):
            return Kind.SWITCH
        return Kind.PROSE if "\n" in node.text else Kind.LINE
    if node.kind == "map" or any(item.kind != "scalar" for item in node.items):
        return None
    is_wordy = any(len(item.text) > _LONGEST_WORD or {",", "\n"} & set(item.text) for item in node.items)
    return Kind.SENTENCES if is_wordy else Kind.WORDS


def further_keys(shapes: Shapes, declared: Sequence[Key], familiar: Sequence[Key]) -> Iterator[Key]:
    """A familiar key gets the field that is ready for it, if that can hold what the file has there."""
    ready = {key.path[0]: key for key in familiar}
    taken = {*FIELD_NAMED, *BLOCKS, *(key.field.name for key in (*declared, *familiar))}
    for written, kind in shapes:
        key = ready.get(written)
        if key and (key.field.is_list or kind not in (Kind.WORDS, Kind.SENTENCES)):
            is_long = kind is Kind.PROSE and not key.field.is_list
            yield replace(key, field=replace(key.field, kind=kind)) if is_long else key
            continue
        # A native name would give it a meaning that it does not have.
        name = written.replace(".", "_")
        while name in taken:
            name = f"own_{name}"
        taken.add(name)
        label, help = shortened(written, _LONGEST_LABEL), f"The file's own `{shortened(written)}`."
        field = own(name, label, kind, help, MORE, aliases=() if name == written else (written,))
        yield Key(field, (written,), Spelling.AS_BEFORE)
