"""A persona's variants: the drafts that got a reply. Each is a private file in the state folder."""

import base64
import hashlib
import json
import os
import time
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

from persona_tui.formats.document import Document
from persona_tui.model.folders import state_folder
from persona_tui.model.limits import MAX_JSON_BYTES
from persona_tui.review.changes import describe
from persona_tui.store.disk import explained, read_file
from persona_tui.store.draft_records import RECORD_ERRORS
from persona_tui.store.history.filling import with_keys
from persona_tui.store.history.masking import masked_data
from persona_tui.store.writing import remove, write_atomically

FORMAT_VERSION = 1
MAX_VARIANTS = 50
_MAX_RECORD_BYTES = 2 * MAX_JSON_BYTES


@dataclass(frozen=True)
class Variant:
    number: int
    name: str
    """What changed since the variant before it, such as `warm → gruff`."""
    document: Document
    time: float


def load_variants(persona: Path, current: Document) -> list[Variant]:
    """Return the variants, oldest first. Their keys are filled in from `current`."""
    variants = []
    for path in _folder_of(persona).glob("*.json"):
        with suppress(*RECORD_ERRORS):
            record = json.loads(read_file(path, _MAX_RECORD_BYTES) or b"")
            if record["version"] == FORMAT_VERSION:
                stored = Document.from_bytes(current.format, base64.b64decode(record["data"]))
                document = with_keys(stored, current)
                variants.append(Variant(int(path.stem), str(record["name"]), document, float(record["time"])))
    return sorted(variants, key=lambda variant: variant.number)


def keep_variant(persona: Path, document: Document, saved: Document) -> list[Variant]:
    """Keep a draft, unless a variant has its text already. Return all the variants."""
    variants = load_variants(persona, document)
    if any(variant.document.data == document.data for variant in variants):
        return variants
    previous = variants[-1].document if variants else saved
    number = variants[-1].number + 1 if variants else 1
    name = "as saved" if document.data == saved.data else describe(previous, document)
    variant = Variant(number, name, document, time.time())
    record = {
        "version": FORMAT_VERSION,
        "name": variant.name,
        "time": variant.time,
        "data": base64.b64encode(masked_data(document.data)).decode(),
    }
    folder = _folder_of(persona)
    with explained(folder, "keep the variant"):
        write_atomically(folder / f"{number}.json", json.dumps(record).encode())
    variants.append(variant)
    for old_variant in variants[:-MAX_VARIANTS]:
        remove(folder / f"{old_variant.number}.json")
    return variants[-MAX_VARIANTS:]


def follow_move(old_path: Path, new_path: Path) -> None:
    with suppress(OSError):  # Most personas have no variants.
        _folder_of(old_path).rename(_folder_of(new_path))


def _folder_of(persona: Path) -> Path:
    return state_folder() / "variants" / hashlib.sha256(os.fsencode(persona)).hexdigest()[:16]
