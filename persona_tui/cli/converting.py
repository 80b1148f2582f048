"""The `convert` command."""

from typing import Any

import click

from persona_tui.cli.options import ANY_PATH, FORMATS, format_option, given_format, json_option
from persona_tui.cli.output import notice, print_json, print_text
from persona_tui.cli.personas import persona_reader
from persona_tui.cli.progress import showing_progress
from persona_tui.formats.registry import first_named
from persona_tui.library.discovery import is_collection
from persona_tui.library.export import Export, ExportOptions
from persona_tui.library.export_batch import plan_folder, plan_persona, write_all
from persona_tui.model.text import counted


@click.command()
@click.argument("path", type=ANY_PATH)
@click.argument("out", type=ANY_PATH)
@click.option("--to", "format_name", type=FORMATS, required=True, help="The format to write.")
@click.option("--model", default="", metavar="M", help="The model to name, as in a Modelfile's FROM.")
@click.option("--force", is_flag=True, help="Overwrite OUT.")
@click.option("--update", is_flag=True, help="In a copy that exists, change only the prompt and description.")
@format_option
@json_option
@showing_progress()
def convert(path: str, out: str, as_json: bool, **choices: Any) -> None:
    """Write a persona in another format, and say what did not fit.

    OUT is a file or a folder. For Ethos it is a folder. If PATH is a folder of agents, each is converted,
    and all are checked before any is written.
    """
    options = ExportOptions(**choices)
    if options.update and not first_named(options.format_name).agent:
        raise click.UsageError("--update is for a coding agent's copies; to overwrite a file, give --force")
    if is_collection(path):
        _convert_folder(path, out, options, as_json)
    else:
        _convert_persona(path, out, options, as_json)


def _convert_persona(path: str, out: str, options: ExportOptions, as_json: bool) -> None:
    export = plan_persona(persona_reader(path), out, options)
    for text in export.conversion.report:
        notice(text)
    saved = export.write(may_overwrite=options.force or options.update)
    for text in saved.warnings:
        notice(text)
    if not saved.written:
        notice("It is up to date, so nothing was saved.")
    if as_json:
        print_json(_as_json(export))
    else:
        print_text(str(export.file.path.absolute()))


def _convert_folder(folder: str, out: str, options: ExportOptions, as_json: bool) -> None:
    planned = plan_folder(folder, given_format(), out, options)
    for path, reason in planned.left_out.items():
        notice(f"{path}: not converted: {reason}.")
    for export in planned.exports:
        for text in export.conversion.report:
            notice(f"{export.file.path}: {text}")
    results = write_all(planned.exports)
    for export, saved in zip(planned.exports, results, strict=True):
        for text in saved.warnings:
            notice(f"{export.file.path}: {text}")
        if not as_json:
            print_text(str(export.file.path.absolute()))
    if as_json:
        print_json([_as_json(export) for export in planned.exports])
    written_count = sum(saved.written for saved in results)
    summary = f"Wrote {counted(written_count, 'file')}."
    if written_count < len(results):
        summary += f" Up to date already: {len(results) - written_count}."
    notice(summary)


def _as_json(export: Export) -> dict[str, object]:
    return {
        "path": str(export.file.path.absolute()),
        "format": export.file.format.name,
        "folded": export.conversion.folded,
        "dropped": export.conversion.dropped,
        "warnings": export.conversion.warnings,
    }
