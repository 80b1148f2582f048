"""A persona on disk, and all that can be done to it. The app, the commands and the API come through here."""

from contextlib import suppress
from pathlib import Path

from persona_tui.formats.document import Document
from persona_tui.model.errors import PersonaError
from persona_tui.review.boundaries import with_restored
from persona_tui.review.changes import describe
from persona_tui.review.dropped import dropped
from persona_tui.store.agents import refuse_agents
from persona_tui.store.finishing import last_good
from persona_tui.store.history import git
from persona_tui.store.history.audit import AuditLog, Entry, with_template_entries
from persona_tui.store.history.backups import Backups
from persona_tui.store.history.revisions import BACKUP, OUTSIDE, History, Revision, existing_history
from persona_tui.store.saving import Change, Saved
from persona_tui.store.writer import PersonaWriter


class PersonaFile(PersonaWriter):
    """Adds looking back and going back: to a revision, to Missy's newest backup, or to the defaults."""

    @property
    def backups(self) -> Backups:
        return Backups(self.real_path)

    def is_remembered(self) -> bool:
        with existing_history(self.real_path) as history:
            return bool(history or self.backups.paths())

    def find(self, history: History, reference: str) -> Revision:
        """By its number or name, else as it stood at a git commit or branch."""
        try:
            return history.find(reference)
        except PersonaError:
            commit = git.last_commit(reference, list(self.paths.values()))
            for revision in history.revisions():
                if commit and revision.origin == commit:
                    return revision
            raise

    def document_at(self, history: History, revision: Revision) -> Document:
        return Document.from_bytes(self.format, history.content(revision))

    def sound_document(self, history: History, revision: Revision) -> Document:
        return _usable(self.document_at(history, revision), f"revision {revision.number}")

    def restore(self, reference: str, field: str | None = None, item: str | None = None) -> Saved:
        """Save a revision as a new one: all of it, one field, or one item of that field."""

        def plan(current: Document, history: History) -> Change:
            revision = self.find(history, reference)
            document = self.sound_document(history, revision)
            if field:
                document = with_restored(current, document, field, item)
            what = describe(current, document) if self.exists else "the file was gone"
            note = f"restored {'from ' if field else ''}r{revision.number}: {what}"
            return Change(document, "restore", note, {"from_revision": revision.number}, exact=not field)

        return self.save(plan)

    def rollback(self) -> tuple[Saved, Path] | None:
        """Put back the newest backup, verbatim. None if there is no backup."""
        self.require_native("rolling back")
        used: list[Path] = []

        def plan(current: Document, _: History) -> Change | None:
            if (backup := self.newest_backup()) is None:
                return None
            path, document = backup
            used.append(path)
            note = f"rolled back: {describe(current, _usable(document, f'the backup {path.name}'))}"
            return Change(document, "rollback", note, {"from_backup": path.name}, verbatim=True)

        saved = self.save(plan) if self.backups.paths() else None
        return (saved, used[0]) if saved and used else None

    def reset(self) -> Saved:
        self.require_native("resetting")

        def plan(current: Document, _: History) -> Change:
            # Missy logs a reset as a save followed by a reset.
            return Change(
                self.after_reset(current), "reset", "reset to the defaults", audited_as=("save", "reset")
            )

        return self.save(plan)

    def after_reset(self, current: Document) -> Document:
        """The default values, amid the file's own comments and keys if it has any to keep."""
        with suppress(PersonaError):
            return current.with_values({**self.defaults().values, "version": current.version})
        return self.defaults()

    def newest_backup(self) -> tuple[Path, Document] | None:
        paths = self.backups.paths()
        document = self.read_from(paths[-1]) if paths else None
        return (paths[-1], document) if document else None

    def name_revision(self, number: int, name: str) -> None:
        refuse_agents()
        with self.history() as history:
            history.name(number, name)

    def audit_log(self) -> list[Entry]:
        """With the entries of the templates that it uses or gave rise to; for the default persona, of all."""
        with self.history() as history:
            entries = AuditLog(self).entries(history.audit_lines())
            return with_template_entries(
                entries, history.connection, None if self.is_default else self.real_path
            )

    def last_good(self, history: History) -> tuple[Revision, Document] | None:
        return last_good(self.format, history)

    def before_outside_edits(self, history: History, current: Document) -> tuple[Revision, Document] | None:
        """If the latest edits, made outside, dropped comments or keys: the last state that had them."""
        latest = history.latest()
        if latest is None or latest.action != OUTSIDE or not self.format.is_native:
            return None
        for revision in reversed(history.revisions()[-20:-1]):
            if dropped(document := self.document_at(history, revision), current):
                return revision, document
            if revision.action not in (OUTSIDE, BACKUP):
                break
        return None


def _usable(document: Document, name: str) -> Document:
    if error := document.error:
        problem = f"{name} is broken on line {error.line or 1} ({error.problem})"
        raise PersonaError(problem, "restore another revision; `history` lists them")
    return document
