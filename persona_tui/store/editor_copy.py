"""The copy of a draft that is handed to $EDITOR."""

import shutil
from pathlib import Path
from typing import NamedTuple

from persona_tui.formats.document import Document
from persona_tui.model.errors import located
from persona_tui.model.folders import state_folder
from persona_tui.model.limits import MAX_JSON_BYTES
from persona_tui.store.disk import read_file
from persona_tui.store.draft_records import DraftRecord
from persona_tui.store.history.blobs import digest
from persona_tui.store.writing import remove
from persona_tui.syntax.decoding import decode


class EditorCopy(NamedTuple):
    """It has a draft record of its own, which is offered back only if the editor has changed the file."""

    record_path: Path
    file: Path
    known_hash: str
    """The hash of the text that the app gave to the editor, or last took from it."""

    @classmethod
    def of(cls, record_path: Path, record: DraftRecord) -> "EditorCopy | None":
        """Return None for the record of an ordinary draft."""
        if "editor" not in record:
            return None
        name, known_hash = record["editor"]
        return cls(record_path, state_folder() / "editor" / record_path.stem / name, known_hash)

    def new_data(self) -> bytes | None:
        """Return the file's bytes, or None if it is unchanged or gone."""
        data = read_file(self.file, MAX_JSON_BYTES)
        if data is None or digest(data) == self.known_hash:
            return None
        return data

    def edited_document(self, original: Document) -> Document | None:
        """Return what the editor has saved, or None if that is nothing new."""
        data = self.new_data()
        if data is None:
            return None
        if not original.format.bundle:
            return Document.from_bytes(original.format, data)
        with located(self.file):
            text, _encoding = decode(data, MAX_JSON_BYTES)
            return original.with_text(text)

    def delete(self) -> None:
        remove(self.record_path)
        shutil.rmtree(self.file.parent, ignore_errors=True)


def with_editor_file(record: DraftRecord, file_name: str, known_data: bytes) -> DraftRecord:
    """Return a record that belongs to an editor's file, whose `known_data` is no news to the app."""
    return record | {"editor": [file_name, digest(known_data)]}
