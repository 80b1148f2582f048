"""The `route` command."""

import sys
from datetime import datetime

import click

from persona_tui.cli.options import folder_option, json_option, lines_option
from persona_tui.cli.output import notice, print_json, print_table, print_text
from persona_tui.cli.progress import showing_progress
from persona_tui.cli.stdin import read_messages
from persona_tui.library import routing
from persona_tui.library.discovery import require_folder
from persona_tui.model.progress import report_progress
from persona_tui.routing import matching, semantic
from persona_tui.routing.candidate import Scorer
from persona_tui.routing.hours import parse_time
from persona_tui.routing.matching import Routing
from persona_tui.store.locations import library_folder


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
    given_time = parse_time(at) if at else None
    root = library_folder() if folder is None else require_folder(folder)
    pool = routing.RoutingPool.under(root)
    if download:
        _download_model()
        if text is None and not lines and sys.stdin.isatty():
            return
    messages = read_messages(text, lines)
    _explain_pool(pool, is_library=folder is None)
    candidates = list(pool.members.values())
    scorer = None
    if candidates and not no_semantic:
        scorer = _choose_scorer(ask_model)
    for message in messages:
        result = matching.route(message, candidates, given_time or datetime.now().astimezone(), scorer)
        if as_json:
            print_json(routing.as_json(result), one_line=lines)
        elif lines:
            _print_as_line(result)
        else:
            _print_as_table(result)


def _explain_pool(pool: routing.RoutingPool, is_library: bool) -> None:
    for problem in pool.problems:
        notice(f"Left out: {problem}")
    if not pool.members:
        notice(f"{routing.BASE_PERSONALITY}. `new NAME` makes the first.")
        if is_library:
            notice("That is in your library. For those in this folder, add `--dir .`.")


def _choose_scorer(ask_model: bool) -> Scorer | None:
    if ask_model:
        from persona_tui.library.chat_server import model_scorer

        return model_scorer(notice)
    scorer = routing.ready_scorer()
    if scorer is None:
        steps = f"add --download ({semantic.SIZE}, once)"
        if semantic.state(None) == "no-extra":
            steps = f"{routing.INSTALL_SEMANTIC}, then {steps}"
        notice(f"Keywords only. To match by meaning too, {steps}.")
    return scorer


def _download_model() -> None:
    if semantic.state(None) != "ready":
        notice(f"Downloading {semantic.MODEL} ({semantic.SIZE}) into the Hugging Face cache.")
        with showing_progress():
            semantic.download(lambda fraction: report_progress(f"Downloading… {fraction:.0%}"))


def _print_as_line(result: Routing) -> None:
    cells = [f"{match.candidate.slug} {match.weight:.2f} {match.reason}" for match in result.active]
    print_text("\t".join(cells))


def _print_as_table(result: Routing) -> None:
    matches = [*result.active, *result.nearest]
    runtimes = {match.candidate.runtime for match in matches if match.candidate.description}
    rows: list[tuple[str, ...]] = []
    for match in matches:
        name = match.candidate.slug
        if len(runtimes) > 1:
            name += f" ({match.candidate.runtime})"
        if match.reason:
            rows.append((name, f"{match.weight:.2f}", match.reason, match.why))
        else:
            rows.append((name, "", "nearly", match.why))
    print_table(rows)
