"""A persona on disk with its history. The app, the commands and the API all save through this class.

The code that saves, and that reads git, is imported on first use, so that opening a file is quick.
"""

import os
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING

from persona_tui.formats import detect, packing
from persona_tui.formats.base import Format
from persona_tui.formats.document import Document
from persona_tui.formats.registry import default_format
from persona_tui.model.errors import PersonaError, located
from persona_tui.review.diffs.changes import describe
from persona_tui.store import kept_drafts
from persona_tui.store.agent_guard import refuse_agents
from persona_tui.store.disk import explained, resolved
from persona_tui.store.history.backups import Backups
from persona_tui.store.history.database import connect
from persona_tui.store.history.revisions import History, existing_history
from persona_tui.store.history.salt import ensure_salt
from persona_tui.store.locations import persona_path, templates_folder
from persona_tui.store.locks import locked
from persona_tui.store.reader import PersonaReader
from persona_tui.store.writing import make_folder

if TYPE_CHECKING:
    from persona_tui.store.history.audit import AuditEntry
    from persona_tui.store.history.timeline import Timeline
    from persona_tui.store.history.versions import RevisionDocument, Version
    from persona_tui.store.save import Change, Saved

Plan = Callable[[Document, History], "Change | None"]
"""Given the file as it is under the lock, returns what to save, or None to save nothing."""


class PersonaFile(PersonaReader):
    def __init__(
        self, path: str | os.PathLike[str] | None = None, persona_format: Format | str | None = None
    ) -> None:
        super().__init__(path, persona_format or _format_before_deletion(persona_path(path)))
        if self.needs_recovery:
            self._update_history()  # So that no half-saved state is read.

    def move_to(self, path: Path) -> None:
        super().move_to(path)
        # A link that has a history of its own keeps it, even after its last companion is deleted.
        if self.format.bundle and self.own_path != self.real_path:
            with suppress(PersonaError), existing_history(self.own_path) as history:
                if history:
                    self.real_path = self.own_path

    @property
    def is_template(self) -> bool:
        return self.real_path.parent == templates_folder()

    @property
    def backups(self) -> Backups:
        return Backups(self.real_path)

    @contextmanager
    def history(self) -> Iterator[History]:
        """Lock the persona and open its history, brought up to date with what happened elsewhere."""
        with self._locked_history() as (history, _on_disk):
            yield history

    @contextmanager
    def _locked_history(self) -> Iterator[tuple[History, Document | None]]:
        """Yield the history, and the persona as it is under the lock."""
        from persona_tui.store.history.importing import import_outside_changes
        from persona_tui.store.history.joining import take_over_from_link
        from persona_tui.store.saving.recovery import recover

        self.move_to(self.path)  # A link may have gained a companion.
        folders = [resolved(path).parent for path in self.paths.values()]
        with located(self.path), locked(self.real_path.parent, *folders), connect() as connection:
            ensure_salt(connection)
            on_disk = self.read()
            if self.shares_main_file:
                take_over_from_link(connection, self)
            history = History(connection, self.real_path, on_disk.data if on_disk else None)
            recover(self, history)
            on_disk = self.read()
            import_outside_changes(history, self, on_disk)
            yield history, on_disk

    def _update_history(self) -> None:
        """Open and close the history, which finishes an interrupted save and follows a link."""
        with suppress(PersonaError), self.history():
            pass

    def save(self, plan: Plan) -> "Saved":
        """Lock the persona, ask `plan` what to save, and save that."""
        from persona_tui.store.history.filling import filled_for_saving
        from persona_tui.store.save import Saved, write

        refuse_agents()
        with explained(self.path, "create its folder"):
            make_folder(self.real_path.parent, self.format.layout.is_private)
        with self._locked_history() as (history, on_disk):
            current = on_disk or self.defaults()
            change = plan(current, history)
            if change is None:
                return Saved(current, None, written=False)
            if change.document.error and not change.verbatim:
                raise change.document.error
            document, key_warnings = filled_for_saving(change.document, on_disk)
            change = replace(change, document=document, warnings=(*change.warnings, *key_warnings))
            change = self.prepared(change, history, on_disk)
            if self.is_template:
                action = "template.update" if on_disk else "template.create"
                details = {**change.details, "template": self.real_path.stem}
                change = replace(change, audited_as=(action,), details=details)
            saved = write(self, history, on_disk, change)
        warnings = (*saved.warnings, *_warnings_about(change, on_disk))
        if self.format.bundle:
            saved = replace(saved, document=self._after_saving_bundle(saved.document))
        return replace(saved, warnings=warnings, replaced=on_disk)

    def prepared(self, change: "Change", history: History | None, on_disk: Document | None) -> "Change":
        """Return a change as it would be written."""
        from persona_tui.store.saving.preparing import prepare

        return prepare(self, change, history, on_disk)

    def _after_saving_bundle(self, document: Document) -> Document:
        """Return the saved document with its files in their usual order, which an edit may have changed."""
        if self.own_path != self.real_path:
            self._update_history()  # A link that has just gained a companion takes its history along.
        on_disk = self.read()
        if on_disk and on_disk.data == document.data:
            return on_disk
        return document

    def has_history(self) -> bool:
        with existing_history(self.real_path) as history:
            return bool(history or self.backups.paths())

    def was_committed(self) -> bool:
        from persona_tui.store.history.commits import Checkout

        with suppress(PersonaError):
            checkout = Checkout.of(self)
            return checkout is not None and bool(checkout.log().states)
        return False

    def timeline(self) -> "Timeline":
        from persona_tui.store.history.timeline import Timeline

        with self.history() as history:
            return Timeline(self, history)

    def find(self, history: History, reference: str) -> "Version":
        from persona_tui.store.history import versions

        return versions.find_version(self, history, reference)

    def valid_version(self, history: History, reference: str) -> Document:
        """Return the persona at a revision or a git reference. Raise PersonaError if it is broken there."""
        from persona_tui.store.history import versions

        version = self.find(history, reference)
        return versions.require_valid(version.document, version.name)

    def last_valid(self, history: History) -> "RevisionDocument | None":
        from persona_tui.store.history import versions

        return versions.last_valid_revision(self, history)

    def before_outside_edits(self, history: History, current: Document) -> "RevisionDocument | None":
        from persona_tui.store.history import versions

        return versions.revision_before_loss(self, history, current)

    def newest_backup(self) -> tuple[Path, Document] | None:
        newest = self.backups.newest()
        if newest is None:
            return None
        path, data = newest
        return path, self.document_of(data)

    def audit_log(self) -> list["AuditEntry"]:
        """Return its entries and those of its templates. The default persona gets every template's."""
        from persona_tui.store.history.audit import AuditLog, with_template_entries

        with self.history() as history:
            entries = AuditLog(self).entries(history.audit_lines())
            file = None if self.is_default else self.real_path
            return with_template_entries(entries, history.connection, file)

    def name_revision(self, number: int, name: str) -> None:
        refuse_agents()
        with self.history() as history:
            history.name(number, name)

    def restore(self, reference: str, field: str | None = None, item: str | None = None) -> "Saved":
        """Save a revision as a new one: all of it, one field, or one item of that field."""
        from persona_tui.store.restoring import plan_restore

        def plan(current: Document, history: History) -> "Change | None":
            return plan_restore(self, current, self.find(history, reference), field, item)

        return self.save(plan)

    def revert(self, reference: str) -> "Saved":
        """Save the persona without one revision's changes, and with all later ones."""
        from persona_tui.store.restoring import plan_revert

        return self.save(lambda current, history: plan_revert(self, history, current, reference))

    def rollback(self) -> tuple["Saved", Path] | None:
        """Put back the newest backup, verbatim, and return its path too. None if there is no backup."""
        from persona_tui.store.history import versions
        from persona_tui.store.save import Change

        self.require_bookkeeping("rolling back")
        if not self.backups.paths():
            return None
        backup_path: Path | None = None

        def plan(current: Document, _history: History) -> Change | None:
            nonlocal backup_path
            backup = self.newest_backup()
            if backup is None:
                return None
            backup_path, document = backup
            versions.require_valid(document, f"the backup {backup_path.name}")
            note = f"rolled back: {describe(current, document)}"
            return Change(document, "rollback", note, {"from_backup": backup_path.name}, verbatim=True)

        saved = self.save(plan)
        return None if backup_path is None else (saved, backup_path)

    def reset(self) -> "Saved":
        from persona_tui.store.save import Change

        self.require_defaults("resetting")

        def plan(current: Document, _history: History) -> Change:
            document = self.after_reset(current)
            # Missy logs a reset as a save followed by a reset.
            return Change(document, "reset", "reset to the defaults", audited_as=("save", "reset"))

        return self.save(plan)

    def after_reset(self, current: Document) -> Document:
        """Return the default values, keeping the file's comments and unknown keys if it can be read."""
        with suppress(PersonaError):
            return current.with_values({**self.defaults().values, "version": current.version})
        return self.defaults()


def _warnings_about(change: "Change", old: Document | None) -> list[str]:
    """Return what the user must be told about a change that was saved."""
    from persona_tui.store.saving.renaming import RENAME, old_name_notices

    warnings = list(change.warnings)
    warnings += [f"the save also {step}" for step in change.details.get("normalised", ())]
    is_rename = change.slug or change.action == RENAME
    if is_rename and old and not old.error:
        warnings += old_name_notices(old, change.document)
    return warnings


def _format_before_deletion(path: Path) -> Format | None:
    """Return the format that a missing file had in its last revision or, failing that, in a draft."""
    if os.path.lexists(path) or default_format().layout.matches(path.name):
        return None
    real_path = resolved(path)
    with suppress(PersonaError), existing_history(real_path) as history:
        latest = history.latest() if history else None
        data = history.content(latest) if history and latest else kept_drafts.saved_data(real_path)
        if data is not None:
            return detect.of_stored(real_path, packing.unpack(data, path.name))
    return None
