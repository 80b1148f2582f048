"""Recording what other programs do to personas, as it happens. Nothing here changes a persona.

A change to a settings file is only reported. Settings may hold secrets, so no state of one is stored.
"""

from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import NamedTuple

from persona_tui.formats.base import FileKind
from persona_tui.library import discovery
from persona_tui.library.branch.comparison import not_reviewed
from persona_tui.library.settings_on_disk import read_settings_file, settings_change, settings_files_under
from persona_tui.model.errors import PersonaError
from persona_tui.model.file_signature import signature
from persona_tui.model.secrets import masked
from persona_tui.review.find_flags import flags_between
from persona_tui.review.flag import Flag
from persona_tui.store.disk import resolved
from persona_tui.store.history.revisions import IMPORTED, Revision, existing_history
from persona_tui.store.persona_file import PersonaFile

_POLLS_PER_SEARCH = 10


class Event(NamedTuple):
    path: Path
    revision: Revision | None
    """None if there was nothing to record, as for a deletion or for settings."""
    note: str
    flags: list[Flag]


@dataclass
class _Watched:
    file: PersonaFile
    recorded: object = None
    """The signature of the files as they were last recorded."""
    seen: object = None
    """Their signature at the last poll."""
    last_number: int = 0
    """The newest revision that is already known, and so is not reported."""


@dataclass
class _WatchedSettings:
    content: bytes | None = None
    """As it was last read. None while there is no such file."""
    reported: object = None
    """The file's signature at that time."""
    seen: object = None
    """Its signature at the last poll."""


class Watch:
    def __init__(self, folder: Path | None, file: PersonaFile | None) -> None:
        self.folder = folder
        self.watched = {file.real_path: _Watched(file)} if file else {}
        self._settings: dict[Path, _WatchedSettings] = {}
        self._polls = 0

    @property
    def kinds(self) -> list[FileKind]:
        """The kind of each file that is watched."""
        kinds = [persona.file.format.kind for persona in self.watched.values()]
        return kinds + [FileKind.SETTINGS] * len(self._settings)

    def start(self) -> Iterator[Event]:
        """Record each persona as it is, and yield what happened to it since it was last looked at."""
        self._search()
        for persona in self.watched.values():
            with existing_history(persona.file.real_path) as history:
                revisions = history.revisions() if history else []
            persona.last_number = max((revision.number for revision in revisions), default=0)
            for event in list(self._record(persona)):
                # With no earlier history, what is recorded now is a starting point and not a change.
                if revisions or event.revision is None:
                    yield event
        for path in self._settings:
            try:
                self._read_settings(path)
            except PersonaError as error:
                yield _unread_event(path, error)

    def poll(self) -> Iterator[Event]:
        self._polls += 1
        if self._polls % _POLLS_PER_SEARCH == 0:
            self._search()
        for persona in self.watched.values():
            current = persona.file.signature
            # Wait for two equal readings, because the other program may be halfway through writing.
            is_stable = current == persona.seen
            persona.seen = current
            if is_stable and current != persona.recorded:
                yield from self._record(persona)
        for path, settings in self._settings.items():
            current_file = signature(path)
            is_stable = current_file == settings.seen
            settings.seen = current_file
            if is_stable and current_file != settings.reported:
                yield from self._report_settings(path)

    def _search(self) -> None:
        """Start watching the files of any kind that have appeared in the folder."""
        if self.folder is None:
            return
        known_paths: set[Path] = set()
        for persona in self.watched.values():
            known_paths.update(persona.file.paths.values())
        unknown = [entry for entry in discovery.under(self.folder) if entry.path not in known_paths]
        for entry in discovery.read_all(unknown, every_kind=True):
            if entry.file and not entry.is_archived and entry.real_path not in self.watched:
                self.watched[entry.real_path] = _Watched(PersonaFile(entry.path, entry.file.format))
        for path in settings_files_under(self.folder):
            if path not in known_paths and resolved(path) not in self.watched:
                self._settings.setdefault(path, _WatchedSettings())

    def _read_settings(self, path: Path) -> None:
        assert self.folder
        settings = self._settings[path]
        settings.reported = signature(path)
        settings.content = read_settings_file(path, self.folder)

    def _report_settings(self, path: Path) -> Iterator[Event]:
        old = self._settings[path].content
        try:
            self._read_settings(path)
        except PersonaError as error:
            yield _unread_event(path, error)
            return
        if change := settings_change(path, old, self._settings[path].content):
            yield Event(path, None, f"settings {change.status}", list(change.flags))

    def _record(self, persona: _Watched) -> Iterator[Event]:
        file = persona.file
        is_first_look = persona.recorded is None
        persona.recorded = file.signature
        try:
            timeline = file.timeline()  # This is what records outside edits.
            for index, revision in enumerate(timeline.revisions):
                is_news = revision.number > persona.last_number and revision.action in IMPORTED
                if is_news and not timeline.changes_nothing(index):
                    change = timeline.change(index)
                    yield Event(file.path, revision, change.subject, change.flags)
            persona.last_number = max((revision.number for revision in timeline.revisions), default=0)
            if timeline.revisions and not file.exists and not is_first_look:
                last_document = timeline.document(len(timeline.revisions) - 1)
                yield Event(file.path, None, "the file is gone", flags_between(last_document, None))
        except PersonaError as error:
            yield Event(file.path, None, masked(f"not recorded: {error.message}"), [])


def _unread_event(path: Path, error: PersonaError) -> Event:
    return Event(path, None, "settings not read", [not_reviewed(error.problem)])
