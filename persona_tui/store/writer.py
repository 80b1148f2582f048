"""Saving a persona: under the lock, and with its history brought up to date first."""

import os
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from dataclasses import replace
from pathlib import Path

from persona_tui.formats import YAML_SUFFIXES, bundle, detect
from persona_tui.formats.base import Clue, Format
from persona_tui.formats.document import Document
from persona_tui.model.errors import PersonaError, located
from persona_tui.store.agents import refuse_agents
from persona_tui.store.disk import explained, make_folder
from persona_tui.store.finishing import finished
from persona_tui.store.history.database import connect
from persona_tui.store.history.intake import take_in
from persona_tui.store.history.revisions import History, existing_history
from persona_tui.store.locations import persona_path, templates_folder
from persona_tui.store.lock import locked
from persona_tui.store.reader import PersonaReader
from persona_tui.store.saving import Change, Saved, recover, write
from persona_tui.store.workspace.renaming import RENAME, name_left_behind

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
            take_in(history, self, current.data if current else None)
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
            clue = Clue(real, files.get(path.name), files.get)
            return (
                detect.variant("card", Clue(real, None))
                if path.suffix.lower() == ".png"
                else detect.detected(clue)
            )
    return None
