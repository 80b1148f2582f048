"""Recording what other programs do to personas, as it happens. Nothing here changes a persona."""

from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import NamedTuple

from persona_tui.library import discovery
from persona_tui.model.errors import PersonaError
from persona_tui.model.secrets import masked
from persona_tui.review.flag_types import Flag
from persona_tui.review.flags import flags_between
from persona_tui.store.history.revisions import IMPORTED, Revision, existing_history
from persona_tui.store.persona_file import PersonaFile

_POLLS_PER_SEARCH = 10


class Event(NamedTuple):
    path: Path
    revision: Revision | None
    """None if there was nothing to record, as for a deletion."""
    note: str
    flags: list[Flag]


@dataclass
class _Watched:
    file: PersonaFile
    recorded: object = None
    """The signature of the files as they were last recorded."""
    seen: object = None
    last_number: int = 0


class Watch:
    def __init__(self, folder: Path | None, file: PersonaFile | None) -> None:
        self.folder = folder
        self.watched = {file.real_path: _Watched(file)} if file else {}
        self._polls = 0

    def start(self) -> Iterator[Event]:
        """Record each persona as it is, and yield what happened to it since it was last looked at."""
        self._search()
        for one in self.watched.values():
            with existing_history(one.file.real_path) as history:
                numbers = [revision.number for revision in history.revisions()] if history else []
            one.last_number = max(numbers, default=0)
            events = list(self._record(one))
            yield from (event for event in events if numbers or event.revision is None)

    def poll(self) -> Iterator[Event]:
        self._polls += 1
        if self._polls % _POLLS_PER_SEARCH == 0:
            self._search()
        for one in self.watched.values():
            previous, one.seen = one.seen, one.file.signature
            # Wait for two equal readings, because the other program may be halfway through writing.
            if previous == one.seen != one.recorded:
                yield from self._record(one)

    def _search(self) -> None:
        known = {path for one in self.watched.values() for path in one.file.paths.values()}
        candidates = discovery.under(self.folder) if self.folder else ()
        for entry in discovery.read_all(one for one in candidates if one.path not in known):
            if entry.file and not entry.is_archived and entry.real_path not in self.watched:
                self.watched[entry.real_path] = _Watched(PersonaFile(entry.path, entry.file.format))

    def _record(self, one: _Watched) -> Iterator[Event]:
        file, is_first, one.recorded = one.file, one.recorded is None, one.file.signature
        try:
            timeline = file.timeline()
            for index, revision in enumerate(timeline.revisions):
                if (
                    revision.number > one.last_number
                    and revision.action in IMPORTED
                    and not timeline.changes_nothing(index)
                ):
                    change = timeline.change(index)
                    yield Event(file.path, revision, change.subject, change.flags)
            one.last_number = max((revision.number for revision in timeline.revisions), default=0)
            if timeline.revisions and not file.exists and not is_first:
                last = timeline.document(len(timeline.revisions) - 1)
                yield Event(file.path, None, "the file is gone", flags_between(last, None))
        except PersonaError as error:
            yield Event(file.path, None, masked(f"not recorded: {error.message}"), [])
