"""A persona's variants: the drafts that got a reply. Each is a private file in the state folder."""

import base64
import hashlib
import json
import os
import threading
import time
from contextlib import suppress
from pathlib import Path

from persona_tui.edits.variants import Variant, is_same_text, matching_variant
from persona_tui.formats.document import Document
from persona_tui.model.fields import PROSE
from persona_tui.model.folders import state_folder
from persona_tui.model.limits import MAX_JSON_BYTES
from persona_tui.review.diffs.changes import describe
from persona_tui.store.disk import explained, read_file
from persona_tui.store.draft_records import RECORD_ERRORS
from persona_tui.store.history.database import connect
from persona_tui.store.history.filling import with_keys
from persona_tui.store.history.masking import masked_data
from persona_tui.store.history.salt import ensure_salt
from persona_tui.store.writing import remove, write_atomically

FORMAT_VERSION = 1
MAX_VARIANTS = 50
_MAX_RECORD_BYTES = 4 * MAX_JSON_BYTES
_WRITE_LOCK = threading.Lock()  # Two replies can end at once, and must not take the same number.


def load_variants(persona: Path, *current: Document) -> list[Variant]:
    """Return the variants, oldest first. Their keys are filled in from the `current` documents."""
    variants = []
    for path in folder_of(persona).glob("[0-9]*.json"):
        with suppress(*RECORD_ERRORS):
            record = json.loads(read_file(path, _MAX_RECORD_BYTES) or b"")
            if record["version"] == FORMAT_VERSION:
                document = _decoded(record["data"], current)
                base = _decoded(record["base"], current)
                variants.append(
                    Variant(int(path.stem), str(record["name"]), document, base, float(record["time"]))
                )
    return sorted(variants, key=lambda variant: variant.number)


def keep_variant(
    persona: Path, document: Document, saved: Document, parent: Document | None = None
) -> list[Variant]:
    """Keep a draft, unless a variant has its text already. Return all the variants.

    It is named by what changed since `parent`, which by default is the newest variant.
    """
    with _WRITE_LOCK:
        variants = load_variants(persona, document, saved)
        if matching_variant(variants, document):
            return variants
        if parent is None:
            is_on_same_file = bool(variants) and is_same_text(variants[-1].base, saved)
            parent = variants[-1].document if is_on_same_file else saved
        number = variants[-1].number + 1 if variants else 1
        variant = Variant(number, _name_of(document, parent, saved), document, saved, time.time())
        _write(persona, variant)
        variants.append(variant)
        for old_variant in variants[:-MAX_VARIANTS]:
            remove(folder_of(persona) / f"{old_variant.number}.json")
        return variants[-MAX_VARIANTS:]


def clear_variants(persona: Path) -> None:
    folder = folder_of(persona)
    with _WRITE_LOCK, explained(folder, "clear the variants"):
        for path in folder.glob("[0-9]*.json"):
            path.unlink(missing_ok=True)


def follow_move(old_path: Path, new_path: Path) -> None:
    with suppress(OSError):  # Most personas have no variants.
        folder_of(old_path).rename(folder_of(new_path))


def folder_of(persona: Path) -> Path:
    return state_folder() / "variants" / hashlib.sha256(os.fsencode(persona)).hexdigest()[:16]


def _name_of(document: Document, parent: Document, saved: Document) -> str:
    if is_same_text(document, saved):
        return "starting text"
    name = describe(parent, document)
    for field in document.format.fields:
        if field.name == PROSE:
            name = name.removeprefix(f"{field.full_label}: ")
    return name


def _write(persona: Path, variant: Variant) -> None:
    if any(masked_data(document.data) != document.data for document in (variant.document, variant.base)):
        # Without a saved salt, the next run could not tell which key a marker stands for.
        with connect() as connection:
            ensure_salt(connection)
    record = {
        "version": FORMAT_VERSION,
        "name": variant.name,
        "time": variant.time,
        "data": _encoded(variant.document),
        "base": _encoded(variant.base),
    }
    folder = folder_of(persona)
    with explained(folder, "keep the variant"):
        write_atomically(folder / f"{variant.number}.json", json.dumps(record).encode())


def _encoded(document: Document) -> str:
    return base64.b64encode(masked_data(document.data)).decode()


def _decoded(stored: str, current: tuple[Document, ...]) -> Document:
    document = Document.from_bytes(current[0].format, base64.b64decode(stored))
    for source in current:
        document = with_keys(document, source)
    return document
