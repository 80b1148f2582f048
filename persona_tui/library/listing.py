"""Listing the personas of the library or of a folder, all at once."""

from collections.abc import Callable
from pathlib import Path

from persona_tui.library.discovery import candidates, read_all, under
from persona_tui.library.entry import LibraryEntry
from persona_tui.library.search import Query
from persona_tui.library.skipped import describe_skipped, skipped_files
from persona_tui.model.text import first_few
from persona_tui.store.kept_drafts import drafted_paths


def list_entries(
    folder: Path | None, query: Query | None, notify: Callable[[str], None]
) -> list[LibraryEntry]:
    """Return the library's personas and the folder's. A search with a folder looks only in that folder."""
    if folder and query:
        unread = list(under(folder))
    else:
        unread = list(candidates(folder))
    entries = list(read_all(unread))
    paths_in_folder = [entry.path for entry in unread if entry.origin == "folder"]
    if skipped := skipped_files(paths_in_folder, entries):
        names = first_few([path.name for path in skipped], ", ")
        notify(f"{describe_skipped(skipped)}: {names}.")
    if folder and not any(entry.origin == "folder" for entry in entries):
        notify(f"There are no personas under {folder}.")
    if query:
        return _matching(entries, query, folder or Path.cwd())
    return entries


def _matching(entries: list[LibraryEntry], query: Query, folder: Path) -> list[LibraryEntry]:
    changed: set[Path] = set()
    if query.wants_changes:
        from persona_tui.library.branch import uncommitted

        files = [entry.file for entry in entries if entry.file]
        changed.update(drafted_paths(), uncommitted(folder, files))
    matches = []
    for entry in entries:
        if query.lets_through(entry, changed) and all(query.has_word(entry, word) for word in query.words):
            matches.append(entry)
    return matches
