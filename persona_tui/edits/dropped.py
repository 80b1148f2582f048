"""TODO."""

from difflib import get_close_matches

from persona_tui.formats.document import Document
from persona_tui.model.errors import PersonaError
from persona_tui.model.text import counted, first_few, shortened

_MAX_COMPARED = 50


def dropped(before: Document, after: Document) -> list[str]:
    """Return the comments and unknown keys that `after` lacks. A reworded comment does not count."""
    if before.error or after.error:
        return []
    old, new = before.parsed.extras(), after.parsed.extras()
    added = [name[:200] for name in new if name not in old][:_MAX_COMPARED]

    def is_reworded(name: str) -> bool:
        return name.startswith("#") and bool(get_close_matches(name[:200], added, 1))

    return [name for name in old if name not in new and not is_reworded(name)]


def describe_dropped(names: list[str]) -> str:
    keys = [shortened(name.removesuffix(":"), 20) for name in names if not name.startswith("#")]
    parts = [counted(len(names) - len(keys), "comment")] if len(keys) < len(names) else []
    if keys:
        noun = "keys" if len(keys) > 1 else "key"
        parts.append(f"the {noun} {first_few(keys, ', ')}")
    return " and ".join(parts)


def put_back(before: Document, after: Document) -> Document:
    """Return `before`, updated with the values of `after` and its new comments and unknown keys."""
    missing = set(dropped(before, after))
    values = {}
    for field in after.format.fields:
        side = before if f"{field.block}:" in missing else after
        values[field.name] = side.values[field.name]
    restored = before.with_values(values)
    old, new = restored.parsed.extras(), after.parsed.extras()
    text, additions = restored.text, ""
    for name, source in new.items():
        if name not in old and source not in additions:
            additions += source + "\n"
        elif name in old and old[name] != source:
            text = text.replace(old[name], source, 1)
    if additions and not text.endswith("\n"):
        text += "\n"
    result = Document(after.format, text + additions, after.encoding)
    if result.error or result.values != values:
        raise PersonaError("the two texts cannot be merged", "copy what you need from the timeline")
    return result
