"""A persona on disk with its history. The app, the commands and the API all save through this class."""

import os
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple

from persona_tui.edits.dropped import dropped
from persona_tui.formats import detect, packing
from persona_tui.formats.base import Format
from persona_tui.formats.document import Document
from persona_tui.formats.registry import default_format
from persona_tui.model.blocks import SKILLS, TEMPLATE_OVERRIDES
from persona_tui.model.errors import PersonaError, located
from persona_tui.model.fields import Value
from persona_tui.model.slugs import slug_of
from persona_tui.model.text import quoted
from persona_tui.review.changes import changes_between, describe
from persona_tui.store import kept_drafts
from persona_tui.store.agent_guard import refuse_agents
from persona_tui.store.disk import explained, resolved
from persona_tui.store.history.audit import AuditEntry, AuditLog, with_template_entries
from persona_tui.store.history.backups import Backups
from persona_tui.store.history.blobs import read_blob
from persona_tui.store.history.commit_documents import as_checked_out, document_at_reference
from persona_tui.store.history.commits import Checkout
from persona_tui.store.history.database import connect
from persona_tui.store.history.filling import filled_for_saving, text_with_keys, with_keys
from persona_tui.store.history.importing import import_outside_changes
from persona_tui.store.history.joining import take_over_from_link
from persona_tui.store.history.revisions import (
    BACKUP,
    COMMIT,
    DELETE,
    OUTSIDE,
    History,
    Revision,
    existing_history,
)
from persona_tui.store.history.salt import ensure_salt
from persona_tui.store.locations import persona_path, templates_folder
from persona_tui.store.locks import locked
from persona_tui.store.reader import PersonaReader
from persona_tui.store.save import Change, Saved, write
from persona_tui.store.saving.recovery import recover
from persona_tui.store.template_link import link_of
from persona_tui.store.workspace import RosterFile, Workspace, free_name
from persona_tui.store.writing import make_folder

if TYPE_CHECKING:
    from persona_tui.store.history.timeline import Timeline

RENAME, CONVERT = "rename", "convert"
Plan = Callable[[Document, History], Change | None]
"""Given the file as it is under the lock, returns what to save, or None to save nothing."""


class Version(NamedTuple):
    """The persona as of a revision, or of a git reference."""

    name: str
    document: Document
    revision: Revision | None
    """None for a commit that is not on the timeline."""
    commit: str = ""


class PersonaFile(PersonaReader):
    def __init__(
        self, path: str | os.PathLike[str] | None = None, format: Format | str | None = None
    ) -> None:
        super().__init__(path, format or _format_before_deletion(persona_path(path)))
        if self.needs_recovery:
            with suppress(PersonaError), self.history():
                pass  # Opening the history recovers, so that no half-saved state is read.

    def move_to(self, path: Path) -> None:
        super().move_to(path)
        # A symlink that has a history of its own keeps it, even after its last companion is deleted.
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

    # Saving.

    def save(self, plan: Plan) -> Saved:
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
            document, about_keys = filled_for_saving(change.document, on_disk)
            change = replace(change, document=document, warnings=(*change.warnings, *about_keys))
            change = self.prepared(change, history, on_disk)
            if self.is_template:
                action = "template.update" if on_disk else "template.create"
                details = {**change.details, "template": self.real_path.stem}
                change = replace(change, audited_as=(action,), details=details)
            saved = write(self, history, on_disk, change)
        warnings = [*saved.warnings, *change.warnings]
        warnings += [f"the save also {step}" for step in change.details.get("normalised", ())]
        if on_disk and not on_disk.error and (change.slug or change.action == RENAME):
            warnings += old_name_notices(on_disk, change.document)
        if self.format.bundle:
            saved = replace(saved, document=self._after_saving_several(saved.document))
        return replace(saved, warnings=tuple(warnings), replaced=on_disk)

    def _after_saving_several(self, document: Document) -> Document:
        """Return the saved document with its files in their usual order, which an edit may have changed."""
        if self.own_path != self.real_path:
            with suppress(PersonaError), self.history():
                pass  # A link that has just gained a companion takes its history along.
        on_disk = self.read()
        return on_disk if on_disk and on_disk.data == document.data else document

    def prepared(self, change: Change, history: History | None, on_disk: Document | None) -> Change:
        """Return a change as it would be written: checked, normalised, and with the next version.

        A dry run has no history, which only the version of a broken or deleted file depends on.
        """
        change = self._with_new_folder(change, on_disk)
        if change.verbatim:
            return change
        document, details = change.document, change.details
        values: dict[str, Value] = {}
        if self.format.has_bookkeeping:
            values["version"] = self._last_version(history, on_disk) + 1
        if not change.exact:
            self._check_edits(on_disk, document)
            document, steps = document.normalised()
            if steps:
                details = {**details, "normalised": steps}
            if change.action != "template" and (link := link_of(document, self.real_path)):
                values[TEMPLATE_OVERRIDES] = link.overrides(document.values)
        document = document.with_values(values)
        if document.error:
            raise document.error
        return replace(change, document=document, details=details)

    def _check_edits(self, on_disk: Document | None, document: Document) -> None:
        workspace = Workspace.around(self.real_path)
        for edit in changes_between(on_disk or self.defaults(), document):
            edit.field.accept(edit.new)
            if edit.field.name == SKILLS and on_disk and workspace and workspace.skills_folder.is_dir():
                workspace.require_skills(tuple(edit.added))

    def _last_version(self, history: History | None, on_disk: Document | None) -> int:
        """A broken or deleted file goes on counting from its last valid revision."""
        if on_disk and not on_disk.error:
            return on_disk.persona.version
        last = self.last_valid(history) if history else None
        return (last[1] if last else self.defaults()).persona.version

    def _with_new_folder(self, change: Change, old: Document | None) -> Change:
        """Have the folder follow a new name: always if a roster lists it, else only for a rename."""
        roster, new, folder = RosterFile.of(self), change.document, self.real_path.parent
        is_asked = change.action == RENAME and self.owns_folder and Workspace.around(self.real_path)
        if old is None or old.error or new.error or change.action == CONVERT or not (roster or is_asked):
            return change
        wanted = slug_of(new.persona.name)
        if wanted == slug_of(old.persona.name) or not new.persona.name.strip():
            return change
        if roster:
            roster.read()  # A broken roster refuses the rename now, before anything has moved.
        given = new.values.get("slug")
        if given and given != old.values.get("slug"):
            wanted = slug_of(str(given))  # An earlier revision goes back to the folder that it had.
        slug = free_name(wanted, lambda name: name != folder.name and os.path.lexists(folder.with_name(name)))
        return replace(change, document=new.with_values({"slug": slug} if given else {}), slug=slug)

    # Reading the history.

    @contextmanager
    def history(self) -> Iterator[History]:
        """Lock the persona and open its history, brought up to date with what happened elsewhere."""
        with self._locked_history() as (history, _):
            yield history

    @contextmanager
    def _locked_history(self) -> Iterator[tuple[History, Document | None]]:
        self.move_to(self.path)  # A link may have gained a companion.
        folders = [self.real_path.parent, *(resolved(path).parent for path in self.paths.values())]
        with located(self.path), locked(*folders), connect() as connection:
            ensure_salt(connection)
            current = self.read()
            if self.shares_main_file:
                take_over_from_link(connection, self)
            history = History(connection, self.real_path, current.data if current else None)
            recover(self, history)
            current = self.read()
            import_outside_changes(history, self, current)
            yield history, current

    def has_history(self) -> bool:
        with existing_history(self.real_path) as history:
            return bool(history or self.backups.paths())

    def was_committed(self) -> bool:
        with suppress(PersonaError):
            return bool((checkout := Checkout.of(self)) and checkout.log().states)
        return False

    def find(self, history: History, reference: str) -> "Version":
        """Return the revision with this number or name, else the persona at this git reference."""
        try:
            revision = history.find(reference)
            return Version(f"r{revision.number}", self.document_at(history, revision), revision)
        except PersonaError as error:
            with located(self.path):
                found = document_at_reference(self, reference)
            if found is None:
                raise PersonaError(
                    error.problem, history.git_problem or error.hint, path=error.path
                ) from error
        commit, document = found
        same = (one for one in reversed(history.revisions()) if one.action == COMMIT and one.origin == commit)
        return Version(reference, document, next(same, None), commit)

    def timeline(self) -> "Timeline":
        from persona_tui.store.history.timeline import Timeline

        with self.history() as history:
            return Timeline(self, history)

    def document_at(self, history: History, revision: Revision) -> Document:
        return self.stored_document(history, revision.hash)

    def stored_document(self, history: History, content_hash: str) -> Document:
        """Return what the history holds, with those of its keys that the file still has."""
        return with_keys(self.document_of(read_blob(history.connection, content_hash)), self.read())

    def valid_version(self, history: History, reference: str) -> Document:
        version = self.find(history, reference)
        return _require_valid(version.document, version.name)

    def last_valid(self, history: History) -> tuple[Revision, Document] | None:
        for revision in reversed(history.revisions()):
            document = self.document_at(history, revision)
            if not document.error:
                return revision, document
        return None

    def before_outside_edits(self, history: History, current: Document) -> tuple[Revision, Document] | None:
        """If the latest outside edits dropped comments or keys, return the last revision that had them.

        Only a format with BACKUPS is checked, as only its runtime rewrites the file.
        """
        latest = history.latest()
        if latest is None or latest.action != OUTSIDE or not self.format.has_bookkeeping:
            return None
        for revision in reversed(history.revisions()[-20:-1]):
            if dropped(document := self.document_at(history, revision), current):
                return revision, document
            if revision.action not in (OUTSIDE, BACKUP):
                break
        return None

    def newest_backup(self) -> tuple[Path, Document] | None:
        newest = self.backups.newest()
        return (newest[0], self.document_of(newest[1])) if newest else None

    def audit_log(self) -> list[AuditEntry]:
        """Return its entries and those of its templates. The default persona gets every template's."""
        with self.history() as history:
            entries = AuditLog(self).entries(history.audit_lines())
            return with_template_entries(
                entries, history.connection, None if self.is_default else self.real_path
            )

    def name_revision(self, number: int, name: str) -> None:
        refuse_agents()
        with self.history() as history:
            history.name(number, name)

    # Going back.

    def restore(self, reference: str, field: str | None = None, item: str | None = None) -> Saved:
        """Save a revision as a new one: all of it, one field, or one item of that field."""

        def plan(current: Document, history: History) -> Change | None:
            name, document, revision, commit = self.find(history, reference)
            if commit := commit or (revision.origin if revision and revision.action == COMMIT else ""):
                document = as_checked_out(document, commit, self, current if self.exists else None)
            if field:
                from persona_tui.edits.restore import with_restored

                # The item may come from a flag, which shows its keys masked.
                whole_item = item and text_with_keys(item, current)
                document = with_restored(current, _require_valid(document, name), field, whole_item)
            what = "the file was gone"
            if self.exists:
                filled, key_warnings = filled_for_saving(document, current)
                if filled.data == current.data and not key_warnings:
                    return None
                what = describe(current, filled)
            note = f"restored {'from ' if field else ''}{name}: {what}"
            details = {"from_revision": revision.number} if revision else {"from_commit": commit}
            change = Change(document, "restore", note, details, exact=not field)
            if document.error:
                warning = f"{_broken(document.error, name)}, and is restored as it was; fix that line"
                return replace(change, verbatim=True, warnings=(warning,))
            return replace(change, verbatim=self.is_foreign(document.data))

        return self.save(plan)

    def revert(self, reference: str) -> Saved:
        """Save the persona without one revision's changes, and with all later ones."""
        from persona_tui.edits.revert import reverted
        from persona_tui.store.history.timeline import Timeline

        def plan(current: Document, history: History) -> Change | None:
            version = self.find(history, reference)
            if version.revision:
                timeline = Timeline(self, history)
                parents = timeline.valid_parents(timeline.index_of(version.revision))
                if not parents or version.revision.action == DELETE:
                    what = "deleted the persona" if parents else "has nothing before it"
                    raise PersonaError(f"{version.name} {what}, so it cannot be reverted", "use `restore`")
                before = self.document_at(history, timeline.revisions[parents[0]])
            else:
                before = self.find(history, f"{version.commit}^").document
            name = f"r{version.revision.number}" if version.revision else version.commit[:7]
            return reversal(current, reverted(before, version.document, current), name)

        return self.save(plan)

    def rollback(self) -> tuple[Saved, Path] | None:
        """Put back the newest backup, verbatim, and return its path too. None if there is no backup."""
        self.require_bookkeeping("rolling back")
        used: list[Path] = []

        def plan(current: Document, _: History) -> Change | None:
            if (backup := self.newest_backup()) is None:
                return None
            path, document = backup
            used.append(path)
            note = f"rolled back: {describe(current, _require_valid(document, f'the backup {path.name}'))}"
            return Change(document, "rollback", note, {"from_backup": path.name}, verbatim=True)

        saved = self.save(plan) if self.backups.paths() else None
        return (saved, used[0]) if saved and used else None

    def reset(self) -> Saved:
        self.require_defaults("resetting")

        def plan(current: Document, _: History) -> Change:
            # Missy logs a reset as a save followed by a reset.
            return Change(
                self.after_reset(current), "reset", "reset to the defaults", audited_as=("save", "reset")
            )

        return self.save(plan)

    def after_reset(self, current: Document) -> Document:
        """Return the default values, keeping the file's comments and unknown keys if it can be read."""
        with suppress(PersonaError):
            return current.with_values({**self.defaults().values, "version": current.version})
        return self.defaults()


def reversal(current: Document, result: Document, what: str) -> Change:
    """Return the change that saves the result of reverting something."""
    if _is_same(result, current):
        raise PersonaError(f"the file has none of the changes of {what}", "`history` lists the others")
    filled = filled_for_saving(result, current).document
    if _is_same(filled, current):
        problem = f"{what} changed only a secret, and the history does not hold the earlier key"
        raise PersonaError(problem, "put that key into the file yourself")
    return Change(result, "revert", f"reverted {what}: {describe(current, filled)}")


def _is_same(result: Document, current: Document) -> bool:
    if result == current:
        return True
    return result.version is not None and result.with_values({"version": current.version}) == current


def old_name_notices(old: Document, new: Document) -> list[str]:
    """Point out an old name in the prose. It is not replaced, as the prose is the author's."""
    old_name, persona = old.persona.name.strip(), new.persona
    if not old_name or old_name == persona.name:
        return []
    # The new name may contain the old one.
    prose = persona.identity_description.replace(persona.name or old_name, "")
    return [f"Its prose still says {quoted(old_name)}."] if old_name in prose else []


def _format_before_deletion(path: Path) -> Format | None:
    """Return the format that a missing file had in its last revision or, failing that, in a draft."""
    if os.path.lexists(path) or default_format().layout.matches(path.name):
        return None
    real = resolved(path)
    with suppress(PersonaError), existing_history(real) as history:
        latest = history.latest() if history else None
        data = history.content(latest) if history and latest else kept_drafts.saved_data(real)
        if data is not None:
            return detect.of_stored(real, packing.unpack(data, path.name))
    return None


def _broken(error: PersonaError, name: str) -> str:
    return f"{name} is broken on line {error.line or 1} ({error.problem})"


def _require_valid(document: Document, name: str) -> Document:
    if document.error:
        raise PersonaError(_broken(document.error, name), "restore another revision; `history` lists them")
    return document
