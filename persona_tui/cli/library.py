"""Commands over many personas."""

import sys
from collections.abc import Sequence
from datetime import datetime
from pathlib import Path

import click

from persona_tui.cli.options import ANY_PATH, folder_option, json_option, lines_option, messages
from persona_tui.cli.output import notice, print_json, print_table, print_text
from persona_tui.library import routing
from persona_tui.library.discovery import candidates, read_all, require_folder, under
from persona_tui.library.entry import LibraryEntry
from persona_tui.library.search import Query
from persona_tui.library.skipped import describe_skipped, skipped_files
from persona_tui.model.errors import PersonaError
from persona_tui.model.text import first_few
from persona_tui.routing import matching, semantic
from persona_tui.routing.candidate import Candidate, Scorer
from persona_tui.routing.hours import parse_time
from persona_tui.routing.matching import Routing
from persona_tui.store.kept_drafts import drafted_paths
from persona_tui.store.locations import library_folder


@click.command("list")
@click.option("--dir", "folder", type=ANY_PATH, metavar="DIR", help="Also those under this folder.")
@click.option(
    "--search", metavar="QUERY", help="Words, tool:shell, runtime:R, is:changed. With --dir, only there."
)
@json_option
def list_personas(folder: str | None, search: str | None, as_json: bool) -> None:
    """List your library, recent files, Missy's file, and drafts whose file is gone."""
    root = None if folder is None else require_folder(folder)
    unread = list(under(root) if root and search is not None else candidates(root))
    found = list(read_all(unread))
    if skipped := skipped_files((one.path for one in unread if one.origin == "folder"), found):
        notice(f"{describe_skipped(skipped)}: {first_few([path.name for path in skipped], ', ')}.")
    if root and not any(one.origin == "folder" for one in found):
        notice(f"There are no personas under {root}.")
    if search is not None:
        found = _matching(found, Query.of(search), root)
    rows = [
        {
            "slug": one.slug,
            "name": one.name,
            "format": one.file.format.name if one.file else None,
            "runtime": one.runtime,
            "path": str(one.path),
            "archived": one.is_archived,
            "still_loaded": one.is_still_loaded,
            "error": str(one.error) if one.error else None,
        }
        for one in found
    ]
    if as_json:
        print_json(rows)
    elif rows:
        remarks = [f"✗ {row['error']}" if row["error"] else f"{row['path']}" for row in rows]
        formats = [_format_and_state(entry) for entry in found]
        print_table([(one.slug, one.name, *rest) for one, *rest in zip(found, formats, remarks, strict=True)])
    elif search is not None:
        notice("Nothing matches." + ("" if root else " To search this folder, add `--dir .`."))
    else:
        notice("There are no personas yet. `new NAME` makes one, and `list --dir DIR` searches a folder.")


def _format_and_state(entry: LibraryEntry) -> str:
    name = entry.runtime or (entry.file.format.name if entry.file else "?")
    if entry.is_still_loaded:
        return f"{name} (archived, but not switched off)"
    if entry.is_archived:
        return f"{name} (archived)"
    return name


def _matching(found: list[LibraryEntry], query: Query, root: Path | None) -> list[LibraryEntry]:
    if query.problem:
        raise click.UsageError(query.problem)
    changed: set[Path] = set()
    if query.wants_changes:
        from persona_tui.library.branch import uncommitted

        changed = {
            *drafted_paths(),
            *uncommitted(root or Path.cwd(), [one.file for one in found if one.file]),
        }
    passing = (one for one in found if query.lets_through(one, changed))
    return [one for one in passing if all(query.has_word(one, word) for word in query.words)]


@click.command()
@click.argument("text", required=False)
@folder_option
@click.option("--at", metavar="TIME", help="As in 2026-01-31T18:30-03:00, or 18:30. Default: now.")
@lines_option
@click.option("--no-semantic", is_flag=True, help="Match by keyword alone.")
@click.option("--ask-model", is_flag=True, help="Get the scores from the chat model in the settings.")
@click.option("--download", is_flag=True, help="Agree to fetch the embedding model, once.")
@json_option
def route(
    text: str | None,
    folder: str | None,
    at: str | None,
    lines: bool,
    no_semantic: bool,
    ask_model: bool,
    download: bool,
    as_json: bool,
) -> None:
    """Say which personas answer a message, and why.

    Without TEXT, the message is read from standard input.
    """
    when = parse_time(at) if at else None
    found = routing.RoutingPool.under(library_folder() if folder is None else require_folder(folder))
    if download:
        _download()
        if text is None and not lines and sys.stdin.isatty():
            return
    given, members = messages(text, lines), list(found.members.values())
    for problem in found.problems:
        notice(f"Left out: {problem}")
    if not members:
        notice(f"{routing.BASE_PERSONALITY}. `new NAME` makes the first.")
        if folder is None:
            notice("That is in your library. For those in this folder, add `--dir .`.")
    scorer = None
    if members and not no_semantic:
        scorer = _model_scorer() if ask_model else _scorer()
    for message in given:
        result = matching.route(message, members, when or datetime.now().astimezone(), scorer)
        if as_json:
            print_json(routing.as_json(result), one_line=lines)
        elif lines:
            print_text("\t".join(f"{m.candidate.slug} {m.weight:.2f} {m.reason}" for m in result.active))
        else:
            _print(result)


def _print(result: Routing) -> None:
    matches = [*result.active, *result.nearest]
    is_mixed = len({m.candidate.runtime for m in matches if m.candidate.description}) > 1
    print_table(
        [
            (
                m.candidate.slug + (f" ({m.candidate.runtime})" if is_mixed else ""),
                f"{m.weight:.2f}" if m.reason else "",
                m.reason or "nearly",
                m.why,
            )
            for m in matches
        ]
    )


def _scorer() -> Scorer | None:
    if (scorer := routing.ready_scorer()) is None:
        step = f"{routing.INSTALL_SEMANTIC}, then " if semantic.state(None) == "no-extra" else ""
        notice(f"Keywords only. To match by meaning too, {step}add --download ({semantic.SIZE}, once).")
    return scorer


def _model_scorer() -> Scorer:
    import asyncio

    from persona_tui.chat.relevance import scores
    from persona_tui.cli.chat import required_server

    if (server := required_server()) is None:
        raise PersonaError("no server is set", "set one up in the app's playground")

    def score(message: str, candidates: Sequence[Candidate]) -> list[float]:
        if any(one.domains or one.examples for one in candidates):
            return asyncio.run(scores(server, message, candidates))
        notice("The model was not asked, as no remaining persona has domains or examples.")
        return [0.0] * len(candidates)

    return score


def _download() -> None:

    def show(fraction: float) -> None:
        if sys.stderr.isatty():
            print(f"\r{fraction:.0%}", end="\r", file=sys.stderr, flush=True)

    if semantic.state(None) != "ready":
        notice(f"Downloading {semantic.MODEL} ({semantic.SIZE}) into the Hugging Face cache.")
        semantic.download(show)
