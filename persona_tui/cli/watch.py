"""The `watch` command."""

import sys
import time
from contextlib import suppress
from datetime import datetime

import click

from persona_tui.cli.options import json_option, path_argument
from persona_tui.cli.output import notice, print_json, print_text
from persona_tui.cli.personas import existing_persona
from persona_tui.library import discovery
from persona_tui.library.watching import Event, Watch
from persona_tui.render.kind_counts import counted_kinds
from persona_tui.review.reports.flag_text import flag_lines
from persona_tui.review.reports.safe_text import inert_line

_POLL_SECONDS = 0.1


@click.command()
@path_argument
@json_option
def watch(path: str | None, as_json: bool) -> None:
    """Record outside edits as they happen, and print their flags. It restores nothing.

    PATH is a persona or a folder of them. Changes to the folder's settings files are flagged, but never
    recorded. It runs until ctrl+c.
    """
    if path and discovery.is_collection(path):
        watcher = Watch(discovery.require_folder(path), None)
    else:
        watcher = Watch(None, existing_persona(path))
    with suppress(KeyboardInterrupt):
        events = list(watcher.start())
        notice(f"Watching {counted_kinds(watcher.kinds)}. ctrl+c stops.")
        while True:
            for event in events:
                _print_event(event, as_json)
            time.sleep(_POLL_SECONDS)
            events = list(watcher.poll())


def _print_event(event: Event, as_json: bool) -> None:
    number = event.revision.number if event.revision else None
    if as_json:
        flags = [flag.as_json() for flag in event.flags]
        print_json(
            {"path": str(event.path.absolute()), "revision": number, "note": event.note, "flags": flags},
            one_line=True,
        )
        return
    name = f"{event.path} r{number}" if number else str(event.path)
    print_text(inert_line(f"{datetime.now():%H:%M:%S} {name}: {event.note}"))
    for flag in event.flags:
        print_text("  " + "\n      ".join(flag_lines(flag)))
    sys.stdout.flush()
