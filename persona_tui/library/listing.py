"""Listing the files of the library or of a folder, all at once."""

from collections.abc import Callable
from pathlib import Path

from persona_tui.library.discovery import candidates, read_all, under
from persona_tui.library.entry import LibraryEntry
from persona_tui.library.origin import Origin
from persona_tui.library.search import Query
from persona_tui.library.skipped import skipped_files, skipped_note
from persona_tui.render.kind_counts import counted_kinds
from persona_tui.store.kept_drafts import drafted_paths


def list_entries(
    folder: Path | None, query: Query | None, notify: Callable[[str], None], every_kind: bool = False
) -> list[LibraryEntry]:
    """Return the library's files and the folder's, by kind. A search with a folder looks only there."""
    if folder and query and not query.asks_for_users:
        unread = list(under(folder))
    else:
        unread = [entry for entry in candidates(folder) if not _is_from_elsewhere(entry, folder)]
    entries = list(read_all(unread, every_kind=True))
    paths_in_folder = [entry.path for entry in unread if entry.origin is Origin.FOLDER]
    if skipped := skipped_files(paths_in_folder, entries):
        notify(skipped_note(skipped))
    shows_every_kind = every_kind or (query is not None and query.asks_for_kind)
    in_folder = [entry for entry in entries if entry.origin is Origin.FOLDER]
    if folder and not any(shows_every_kind or entry.is_persona for entry in in_folder):
        notify(f"There are no personas under {folder}.")
    if query:
        entries = _matching(entries, query, folder or Path.cwd())
    if shows_every_kind:
        return sorted(entries, key=lambda entry: entry.kind.rank)
    other_kinds = [entry.kind for entry in entries if not entry.is_persona]
    if other_kinds:
        notify(f"Left out: {counted_kinds(other_kinds)}. `--all` lists every kind of file.")
    return [entry for entry in entries if entry.is_persona]


def _is_from_elsewhere(entry: LibraryEntry, folder: Path | None) -> bool:
    """Return whether a file is known only because it was opened or edited, outside the listed folder."""
    if folder is None or entry.origin not in (Origin.RECENT, Origin.DRAFT):
        return False
    return not entry.real_path.is_relative_to(folder)


def _matching(entries: list[LibraryEntry], query: Query, folder: Path) -> list[LibraryEntry]:
    changed: set[Path] = set()
    if query.wants_changes:
        from persona_tui.library.branch.uncommitted import uncommitted

        files = [entry.file for entry in entries if entry.file]
        changed.update(drafted_paths(), uncommitted(folder, files))
    matches = []
    for entry in entries:
        if query.lets_through(entry, changed) and all(query.has_word(entry, word) for word in query.words):
            matches.append(entry)
    return matches
