"""A persona on disk, and all that can be done to it. The app, the commands and the API come through here."""

import os
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from dataclasses import replace
from pathlib import Path

from persona_tui.formats import YAML_SUFFIXES, bundle, detect
from persona_tui.formats.base import FileProbe, Format
from persona_tui.formats.document import Document
from persona_tui.model.blocks import TEMPLATE_OVERRIDES
from persona_tui.model.errors import PersonaError, located
from persona_tui.model.fields import Value
from persona_tui.model.routing import SKILLS
from persona_tui.model.text import quoted, slug_of
from persona_tui.review.changes import changes_between, describe, with_restored
from persona_tui.review.merge import dropped
from persona_tui.store.agents import refuse_agents
from persona_tui.store.disk import explained, make_folder
from persona_tui.store.history import git
from persona_tui.store.history.audit import AuditLog, Entry, with_template_entries
from persona_tui.store.history.backups import Backups
from persona_tui.store.history.database import connect
from persona_tui.store.history.revisions import BACKUP, OUTSIDE, History, Revision, existing_history
from persona_tui.store.history.sync import import_outside_changes
from persona_tui.store.locations import persona_path, templates_folder
from persona_tui.store.lock import locked
from persona_tui.store.reader import PersonaReader
from persona_tui.store.save import Change, Saved, recover, write
from persona_tui.store.templates import link_of
from persona_tui.store.workspace import Workspace, free_name

Plan = Callable[[Document, History], Change | None]
"""Given the file as it is under the lock, what to save. None saves nothing."""


class PersonaWriter(PersonaReader):
    def __init__(
        self, path: str | os.PathLike[str] | None = None, format: Format | str | None = None
    ) -> None:
        super().__init__(path, format or _former_format(persona_path(path)))
        if self.is_unsettled:
            with suppress(PersonaError), self.history():
                pass  # Which settles a save or a move that was cut short, so that no half of one is read.

    @property
    def is_template(self) -> bool:
        return self.real_path.parent == templates_folder()

    @contextmanager
    def history(self) -> Iterator[History]:
        """The history, brought up to date with whatever happened elsewhere."""
        with self._caught_up() as (history, _):
            yield history

    @contextmanager
    def _caught_up(self) -> Iterator[tuple[History, Document | None]]:
        with located(self.path), locked(self.real_path.parent), connect() as connection:
            current = self.read()
            history = History(connection, self.real_path, current.data if current else None)
            recover(self, history)
            current = self.read()
            import_outside_changes(history, self, current.data if current else None)
            yield history, current

    def save(self, plan: Plan) -> Saved:
        refuse_agents()
        with explained(self.path, "create its folder"):
            make_folder(self.real_path.parent, self.format.is_native)
        with self._caught_up() as (history, on_disk):
            current = on_disk or self.defaults()
            change = plan(current, history)
            if change is None:
                return Saved(current, None, written=False)
            if change.document.error:
                raise change.document.error
            change = finished(self, history, on_disk, change)
            if self.is_template:
                action = "template.update" if on_disk else "template.create"
                details = {**change.details, "template": self.real_path.stem}
                change = replace(change, audited_as=(action,), details=details)
            saved = write(self, history, on_disk, change)
        tidied = [f"the save also {step}" for step in change.details.get("normalised", ())]
        if on_disk and not on_disk.error and (change.slug or change.action == RENAME):
            tidied += name_left_behind(on_disk, change.document)
        # The source may have had its files out of order.
        document = self.read() if self.format.files else None
        is_same = document and document.data == saved.document.data
        return replace(
            saved,
            document=document if document and is_same else saved.document,
            warnings=(*saved.warnings, *tidied),
        )


def _former_format(path: Path) -> Format | None:
    """A deleted file is of the format that it had."""
    if os.path.lexists(path) or path.suffix.lower() in YAML_SUFFIXES:
        return None
    real = Path(os.path.realpath(path))
    with suppress(PersonaError), existing_history(real) as history:
        if history and (latest := history.latest()):
            files = bundle.unpack(history.content(latest), path.name)
            probe = FileProbe(real, files.get(path.name), files.get)
            return (
                detect.variant("card", FileProbe(real, None))
                if path.suffix.lower() == ".png"
                else detect.detected(probe)
            )
    return None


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

    def valid_document_at(self, history: History, revision: Revision) -> Document:
        return _usable(self.document_at(history, revision), f"revision {revision.number}")

    def restore(self, reference: str, field: str | None = None, item: str | None = None) -> Saved:
        """Save a revision as a new one: all of it, one field, or one item of that field."""

        def plan(current: Document, history: History) -> Change:
            revision = self.find(history, reference)
            document = self.valid_document_at(history, revision)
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


def finished(file: PersonaReader, history: History, on_disk: Document | None, change: Change) -> Change:
    """A change as it would be written: checked, normalised, with its overrides and the next version."""
    change = rehomed(file, on_disk, change)
    if change.verbatim:
        return change
    document, details = change.document, change.details
    values: dict[str, Value] = {}
    if file.format.is_native:
        values["version"] = _last_version(file, history, on_disk) + 1
    if not change.exact:
        _check_edits(file, on_disk, document)
        document, steps = document.normalised()
        details = {**details, "normalised": steps} if steps else details
        if change.action != "template" and (link := link_of(document, file.real_path)):
            values[TEMPLATE_OVERRIDES] = link.overrides(document.values)
    document = document.with_values(values)
    if document.error:
        raise document.error
    return replace(change, document=document, details=details)


def last_good(format: Format, history: History) -> tuple[Revision, Document] | None:
    documents = ((r, Document.from_bytes(format, history.content(r))) for r in reversed(history.revisions()))
    return next((pair for pair in documents if not pair[1].error), None)


def _check_edits(file: PersonaReader, on_disk: Document | None, document: Document) -> None:
    workspace = Workspace.around(file.real_path)
    for edit in changes_between(on_disk or file.defaults(), document):
        edit.field.accept(edit.new)
        if edit.field.name == SKILLS and on_disk and workspace and workspace.skills_folder.is_dir():
            workspace.require_skills(tuple(edit.added))


def _last_version(file: PersonaReader, history: History, current: Document | None) -> int:
    """A broken or deleted file goes on counting from its last good state."""
    if current and not current.error:
        return current.persona.version
    good = last_good(file.format, history)
    return (good[1] if good else file.defaults()).persona.version


RENAME, CONVERT = "rename", "convert"


def rehomed(file: PersonaReader, old: Document | None, change: Change) -> Change:
    """In a Bastion workspace the folder always follows the name. Elsewhere it does so for a rename."""
    bastion, new, folder = Workspace.of_bastion(file), change.document, file.real_path.parent
    is_asked = change.action == RENAME and file.owns_folder and Workspace.around(file.real_path)
    if old is None or old.error or change.action == CONVERT or not (bastion or is_asked):
        return change
    before, wanted = (slug_of(side.persona.name) for side in (old, new))
    if before == wanted or not new.persona.name.strip():
        return change
    if bastion:
        bastion.roster()  # A broken USER.md refuses the rename now, rather than being left behind by it.
    given = new.values.get("slug")
    if given and given != old.values.get("slug"):
        wanted = slug_of(str(given))  # An earlier revision goes back to the folder that it had.
    slug = free_name(wanted, lambda name: name != folder.name and os.path.lexists(folder.with_name(name)))
    return replace(change, document=new.with_values({"slug": slug} if given else {}), slug=slug)


def name_left_behind(old: Document, new: Document) -> list[str]:
    """The prose is the author's, so an old name in it is pointed out and not replaced."""
    was, now = old.persona.name.strip(), new.persona
    is_left = was and was != now.name and was in now.identity_description.replace(now.name or was, "")
    return [f"Its prose still says {quoted(was)}."] if is_left else []
