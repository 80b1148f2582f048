"""The `list` command."""

from pathlib import Path

import click

from persona_tui.cli.options import ANY_PATH, json_option
from persona_tui.cli.output import notice, print_json, print_table
from persona_tui.cli.progress import showing_progress
from persona_tui.library.discovery import folder_to_open, require_folder
from persona_tui.library.entry import LibraryEntry
from persona_tui.library.listing import list_entries
from persona_tui.library.search import Query


@click.command("list")
@click.argument("folder", type=ANY_PATH, metavar="[DIR]", required=False)
@click.option("--dir", "dir_option", type=ANY_PATH, metavar="DIR", help="The same as giving DIR.")
@click.option(
    "--search",
    metavar="QUERY",
    help="Words, tool:shell, runtime:R, kind:K, is:changed, is:user. With DIR, only there.",
)
@click.option("--all", "every_kind", is_flag=True, help="Also instruction files, skills and commands.")
@json_option
@showing_progress()
def list_personas(
    folder: str | None, dir_option: str | None, search: str | None, every_kind: bool, as_json: bool
) -> None:
    """List your library, your own agents, recent files, Missy's file, and drafts whose file is gone.

    With DIR, also list those under that folder, and leave out recent files and drafts from elsewhere.
    """
    if folder is None:
        folder = dir_option
    elif dir_option is not None:
        raise click.UsageError("give the folder once, as DIR or with --dir")
    root = None if folder is None else require_folder(folder)
    query = None if search is None else Query.of(search)
    if query and query.problem:
        raise click.UsageError(query.problem)
    entries = list_entries(root, query, notice, every_kind)
    is_project_left_out = root is None and folder_to_open(Path.cwd(), every_kind=True) is not None
    if as_json:
        print_json([_as_json(entry) for entry in entries])
    elif entries:
        print_table([_table_row(entry) for entry in entries])
    elif is_project_left_out:
        notice("Nothing was found in your library, your own agents or your recent files.")
    elif query is None:
        notice("There are no personas yet. `new NAME` makes one, and `list DIR` searches a folder.")
    elif root:
        notice("Nothing matches.")
    else:
        notice("Nothing matches. To search this folder, add `--dir .`.")
    if is_project_left_out:
        notice("This project was not searched. To include it, run `list .`.")


def _as_json(entry: LibraryEntry) -> dict[str, object]:
    return {
        "slug": entry.slug,
        "name": entry.name,
        "kind": entry.kind.value,
        "format": entry.file.format.name if entry.file else None,
        "runtime": entry.runtime,
        "path": str(entry.path),
        "user": entry.is_users,
        "archived": entry.is_archived,
        "still_loaded": entry.is_still_loaded,
        "error": str(entry.error) if entry.error else None,
    }


def _table_row(entry: LibraryEntry) -> list[str]:
    path_or_error = f"✗ {entry.error}" if entry.error else str(entry.path)
    return [entry.slug, entry.name, _format_and_state(entry), path_or_error]


def _format_and_state(entry: LibraryEntry) -> str:
    format_name = entry.file.format.name if entry.file else "?"
    name = entry.runtime or format_name
    if not entry.is_persona:
        return f"{entry.runtime or ''} {entry.kind}".strip()
    if entry.is_users:
        name += " (user)"
    if entry.is_still_loaded:
        return f"{name} (archived, but not switched off)"
    if entry.is_archived:
        return f"{name} (archived)"
    return name
