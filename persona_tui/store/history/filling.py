"""Putting keys back in place of their markers. The only source is the file as it is now."""

import re
from collections import defaultdict
from typing import NamedTuple

from persona_tui.formats.document import Document
from persona_tui.model.errors import PersonaError
from persona_tui.model.markers import MARKER, current_salt, marker_for
from persona_tui.model.patches import line_end, line_start
from persona_tui.model.patterns import lazy_pattern
from persona_tui.model.secret_search import secrets_to_mask
from persona_tui.model.secrets import masked
from persona_tui.model.text import counted
from persona_tui.store.history.masking import rewritten, text_of

Place = tuple[str, ...]
"""The words, lines and table that a key stands under, innermost first."""

_MAX_LEAD_CHARACTERS = 80
_LEAD_WORDS = 3
_HOST = lazy_pattern(r"@[\w.-]+")
_TABLE_HEADER = lazy_pattern(r"\[.+\]")


class Filled(NamedTuple):
    document: Document
    warnings: tuple[str, ...] = ()


def data_with_keys(data: bytes, current: bytes | None) -> bytes:
    """Replace each marker with its key, if `current` has that same key."""
    if current is None or not MARKER.search(text_of(data)):
        return data
    return _replaced(data, _keys_in(text_of(current)))


def with_keys(document: Document, current: Document | None) -> Document:
    """Return the document as it was before masking, as far as `current` still has its keys."""
    if current is None or document.refusal:
        return document
    return _with_data(document, data_with_keys(document.data, current.data))


def text_with_keys(text: str, current: Document) -> str:
    return _filled(text, _keys_in(current.text))


def filled_for_saving(document: Document, current: Document | None) -> Filled:
    """Return what to write in place of `current`, and what the user must know about its keys.

    A key that has been rotated stays as it is now. Raise PersonaError if a marker would take a key's place.
    """
    text = text_of(document.data)
    current_text = text_of(current.data) if current else ""
    keys = _keys_in(current_text)
    markers = set(MARKER.findall(text)) - set(MARKER.findall(current_text))
    # The markers of the file's keys that the new text does not have, masked or not.
    unused = {marker for marker in keys.keys() - markers if keys[marker] not in text}
    successors = _successors(text, markers - keys.keys(), masked(current_text), unused)
    unfilled = markers - keys.keys() - successors.keys()
    lost = unused - set(successors.values())
    if unfilled and lost:
        raise PersonaError(
            f"nothing was saved: the history does not hold the key for {min(unfilled)}, "
            "and the file would lose a secret that it has now",
            "restore single fields, or first move the file's key into an environment variable",
        )
    replacements = {marker: keys[marker] for marker in markers & keys.keys()}
    for marker, successor in successors.items():
        replacements[marker] = keys[successor]
    if replacements:
        document = _with_data(document, _replaced(document.data, replacements))
    return Filled(document, _warnings(len(successors), unfilled, len(lost)))


def _warnings(rotated_count: int, unfilled: set[str], lost_count: int) -> tuple[str, ...]:
    warnings = []
    if rotated_count:
        warnings.append(
            f"{counted(rotated_count, 'secret')} changed since, and the history holds no keys, "
            "so the file keeps the key that it had before this save."
        )
    if unfilled:
        warnings.append(
            f"The file has a marker in place of {counted(len(unfilled), 'secret')}, as the history holds "
            f"no keys. Put the key back where it says {', '.join(sorted(unfilled))}."
        )
    if lost_count:
        secrets = counted(lost_count, "secret")
        warnings.append(f"The file no longer has {secrets}, and the history cannot bring a key back.")
    return tuple(warnings)


def _keys_in(text: str) -> dict[str, str]:
    """Return each key by its marker."""
    salt = current_salt()
    return {marker_for(secret.text, salt): secret.text for secret in secrets_to_mask(text)}


def _replaced(data: bytes, keys: dict[str, str]) -> bytes:
    return rewritten(data, lambda text: _filled(text, keys))


def _filled(text: str, keys: dict[str, str]) -> str:
    return MARKER.sub(lambda match: keys.get(match[0], match[0]), text)


def _with_data(document: Document, data: bytes) -> Document:
    return document if data == document.data else Document.from_bytes(document.format, data)


def _successors(text: str, markers: set[str], current_text: str, candidates: set[str]) -> dict[str, str]:
    """Return, for each marker, the candidate that stands in exactly its place in the current text.

    A looser match could hand one server's key to another.
    """
    if not (markers and candidates):
        return {}
    current_markers = _markers_by_place(current_text)
    matches: dict[str, set[str]] = defaultdict(set)
    for place, old_markers in _markers_by_place(text).items():
        if len(old_markers) != len(current_markers[place]):
            continue
        for old, new in zip(old_markers, current_markers[place], strict=True):
            if old in markers and new in candidates:
                matches[old].add(new)
    return {marker: min(successors) for marker, successors in matches.items() if len(successors) == 1}


def _markers_by_place(text: str) -> dict[Place, list[str]]:
    places: dict[Place, list[str]] = defaultdict(list)
    for marker in MARKER.finditer(text):
        places[_place_of(text, marker)].append(marker[0])
    return places


def _place_of(text: str, marker: re.Match[str]) -> Place:
    """Return the words before a marker, the host after it, the lines that it is nested in, and its table."""
    start = line_start(text, marker.start())
    lead = MARKER.sub("", text[start : marker.start()])
    lead_words = re.findall(r"\w+", lead[-_MAX_LEAD_CHARACTERS:])[-_LEAD_WORDS:]
    host = _HOST.match(text[marker.end() : line_end(text, marker.end())])
    place = [" ".join(lead_words), host[0] if host else ""]
    depth = len(lead) - len(lead.lstrip())
    for line in reversed(text[:start].splitlines()):
        indent = len(line) - len(line.lstrip())
        if _TABLE_HEADER.fullmatch(line):
            return (*place, line)
        if line.strip() and indent < depth:
            place.append(MARKER.sub("", line.strip()))
            depth = indent
    return tuple(place)
