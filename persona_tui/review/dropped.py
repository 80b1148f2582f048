"""Comments and unknown keys that another program's save has erased, and putting them back."""

from difflib import get_close_matches

from persona_tui.formats.document import Document
from persona_tui.model.errors import PersonaError
from persona_tui.model.wording import counted, shortened

_MAX_COMPARED = 50


def dropped(before: Document, after: Document) -> list[str]:
    """The names of the extras that `after` lacks. A reworded comment is not a dropped one."""
    if before.error or after.error:
        return []
    old, new = before.reading.extras(), after.reading.extras()
    fresh = [name[:200] for name in new if name not in old][:_MAX_COMPARED]
    gone = [name for name in old if name not in new]
    return [name for name in gone if not (name.startswith("#") and get_close_matches(name[:200], fresh, 1))]


def describe_dropped(names: list[str]) -> str:
    keys = [shortened(name.removesuffix(":"), 20) for name in names if not name.startswith("#")]
    parts = [counted(len(names) - len(keys), "comment")] if len(keys) < len(names) else []
    if keys:
        more = f" and {len(keys) - 3} more" if len(keys) > 3 else ""
        parts.append(f"the key{'s' if len(keys) > 1 else ''} {', '.join(keys[:3])}{more}")
    return " and ".join(parts)


def put_back(before: Document, after: Document) -> Document:
    """The earlier layout, with the values of `after` and any extras that are new in it."""
    gone = set(dropped(before, after))
    values = {
        f.name: (before if f"{f.block}:" in gone else after).values[f.name] for f in after.format.fields
    }
    restored = before.with_values(values)
    old, new = restored.reading.extras(), after.reading.extras()
    text, additions = restored.text, ""
    for name, source in new.items():
        if name not in old and source not in additions:
            additions += source + "\n"
        elif name in old and old[name] != source:
            text = text.replace(old[name], source, 1)
    text += ("\n" if additions and not text.endswith("\n") else "") + additions
    result = Document(after.format, text, after.form)
    if result.error or result.values != values:
        raise PersonaError("the two texts do not fit together", "copy what you need from the timeline")
    return result
