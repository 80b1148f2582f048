"""The comments and unknown keys that another program's save dropped from a file."""

from difflib import get_close_matches

from persona_tui.formats.document import Document
from persona_tui.model.errors import PersonaError
from persona_tui.model.text import counted, first_few, shortened

# Comparing comments takes quadratic time, so it is limited.
_MAX_COMPARED_NAMES = 50
_MAX_COMPARED_LENGTH = 200
_MAX_SHOWN_KEY_LENGTH = 20


def dropped(before: Document, after: Document) -> list[str]:
    """Return the comments and unknown keys that `after` lacks. A reworded comment does not count."""
    if before.error or after.error:
        return []
    old_names = before.parsed.extras()
    new_names = after.parsed.extras()
    added = [name[:_MAX_COMPARED_LENGTH] for name in new_names if name not in old_names]
    names = []
    for name in old_names:
        if name not in new_names and not _is_reworded_comment(name, added[:_MAX_COMPARED_NAMES]):
            names.append(name)
    return names


def describe_dropped(names: list[str]) -> str:
    """Return a phrase such as "2 comments and the key owner"."""
    keys = []
    for name in names:
        if not _is_comment(name):
            keys.append(shortened(name.removesuffix(":"), _MAX_SHOWN_KEY_LENGTH))
    comment_count = len(names) - len(keys)
    parts = []
    if comment_count:
        parts.append(counted(comment_count, "comment"))
    if keys:
        noun = "keys" if len(keys) > 1 else "key"
        parts.append(f"the {noun} {first_few(keys, ', ')}")
    return " and ".join(parts)


def put_back(before: Document, after: Document) -> Document:
    """Return `before`, updated with the values of `after` and its new comments and unknown keys."""
    dropped_names = set(dropped(before, after))
    values = {}
    for field in after.format.fields:
        source = before if f"{field.block}:" in dropped_names else after
        values[field.name] = source.values[field.name]
    text = _with_extras_of(after, before.with_values(values))
    result = Document(after.format, text, after.encoding)
    if result.error or result.values != values:
        raise PersonaError("the two texts cannot be merged", "copy what you need from the timeline")
    return result


def _with_extras_of(newer: Document, document: Document) -> str:
    """Return a document's text, with the comments and unknown keys that `newer` added or changed."""
    old_sources = document.parsed.extras()
    text = document.text
    additions = ""
    for name, source in newer.parsed.extras().items():
        if name not in old_sources and source not in additions:
            additions += source + "\n"
        elif name in old_sources and old_sources[name] != source:
            text = text.replace(old_sources[name], source, 1)
    if additions and not text.endswith("\n"):
        text += "\n"
    return text + additions


def _is_comment(name: str) -> bool:
    return name.startswith("#")


def _is_reworded_comment(name: str, added_names: list[str]) -> bool:
    return _is_comment(name) and bool(get_close_matches(name[:_MAX_COMPARED_LENGTH], added_names, 1))
