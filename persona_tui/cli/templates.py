"""The `template` commands."""

import click

from persona_tui.cli.change_output import print_risks, report_save, warn_if_generated
from persona_tui.cli.options import json_option, path_argument
from persona_tui.cli.output import notice, print_diff, print_json, print_table
from persona_tui.cli.personas import existing_persona
from persona_tui.library import template_edits
from persona_tui.model.text import shortened
from persona_tui.review.diffs.patch import unified
from persona_tui.store.agent_guard import refuse_agents
from persona_tui.store.templates import all_templates


@click.group()
def template() -> None:
    """List, save, apply and delete templates.

    Your own are ordinary persona files, which the app and `edit` can open.
    """


@template.command("list")
@json_option
def list_templates(as_json: bool) -> None:
    """List the starters and your own."""
    json_rows = []
    table_rows = []
    for listed in all_templates():
        path = None if listed.is_starter else str(listed.path)
        json_rows.append({"name": listed.name, "summary": listed.summary, "path": path})
        table_rows.append((listed.name, shortened(listed.summary), path or "(starter)"))
    if as_json:
        print_json(json_rows)
    else:
        print_table(table_rows)


@template.command()
@click.argument("name")
@path_argument
@json_option
def save(name: str, path: str | None, as_json: bool) -> None:
    """Make or update a template from a persona."""
    origin = existing_persona(path)
    origin.require_file()
    file, saved = template_edits.save_template(name, origin.load(), origin)
    report_save(file, saved, as_json)
    if saved.written:
        notice(f"The template {file.path.stem} is {file.path}.")


@template.command()
@click.argument("name")
@path_argument
@json_option
def apply(name: str, path: str | None, as_json: bool) -> None:
    """Show the diff, then save the template plus the persona's overrides."""
    refuse_agents()
    file = existing_persona(path)
    chosen = template_edits.recorded_template(name)
    file.require_file()
    before = file.load()
    after = template_edits.applied(chosen, file, before)
    if not as_json:
        print_diff(unified(before.text, after.text, file.path.name, f"with {chosen.name}"))
    print_risks(before, after)
    warn_if_generated(file)
    saved = template_edits.apply_template(chosen, file, before, after)
    report_save(file, saved, as_json)


@template.command()
@click.argument("name")
@json_option
def delete(name: str, as_json: bool) -> None:
    """Delete one of your templates. No persona changes."""
    file = template_edits.delete_template(name)
    if as_json:
        print_json({"path": str(file.path)})
    notice(f"Deleted. `history {file.path}` lists what `restore` can bring back.")
