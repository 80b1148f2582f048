"""Writes the manual's tables of keys, commands and fields from the code."""

import re
from pathlib import PurePath

import click

from persona_tui.cli.main import commands
from persona_tui.formats.file_probe import FileProbe
from persona_tui.formats.registry import registered
from persona_tui.model.fields import items_of
from persona_tui.model.lint_rules import LintRule
from persona_tui.ui.actions import ACTIONS
from persona_tui.ui.keymap import Keymap
from persona_tui.ui.scopes import SCOPES
from tests.support import ROOT

# The content of a file with all of its format's fields, where a new file has fewer.
_FULLEST = {"card": b'{"spec": "chara_card_v3", "spec_version": "3.0", "data": {}}'}
_SHARED_OPTIONS = {"--json", "--help"}


def table(headings, rows):
    lines = [headings, ["---"] * len(headings), *rows]
    return "\n".join("| " + " | ".join(cell.replace("|", "\\|") for cell in line) + " |" for line in lines)


def keys():
    rows = [
        (
            SCOPES[scope].label if not index else "",
            Keymap().all_labels(action.id),
            action.help,
            f"`{action.id}`",
        )
        for scope in sorted(SCOPES, key=lambda scope: scope != "app")
        for index, action in enumerate(action for action in ACTIONS if action.scope == scope)
    ]
    return table(("Where", "Keys", "Does", "Id"), rows)


def _usages(group, lead=""):
    context = click.Context(group)
    for name in group.list_commands(context):
        command = group.get_command(context, name)
        if isinstance(command, click.Group):
            yield from _usages(command, f"{name} ")
            continue
        context, options = click.Context(command), [p for p in command.params if isinstance(p, click.Option)]
        arguments = [p.make_metavar(context) for p in command.params if isinstance(p, click.Argument)]
        needed = [f"{o.opts[0]} {o.metavar or 'F'}" for o in options if o.required]
        others = [o.opts[0] for o in options if not o.required and o.opts[0] not in _SHARED_OPTIONS]
        usage = " ".join([lead + name, *arguments, *needed])
        yield (
            f"`{usage}`",
            " ".join(command.help.partition("\n\n")[0].split()),
            " ".join(f"`{o}`" for o in others),
        )


def command_table():
    return table(("Command", "Does", "Options"), _usages(commands))


def _field_row(field):
    holds = ", ".join(field.choices) or field.kind.value
    meaning = field.help
    if field.default is not None:
        meaning += f" Default: {', '.join(items_of(field.default))}."
    if not field.editable:
        meaning += " Read only."
    names = ", ".join(f"`{name}`" for name in dict.fromkeys((field.name, *field.aliases)))
    return names, field.label, holds, "yes" if field.in_prompt else "", meaning


def fields():
    """Describe each format's fields. Those that it shares with Missy are listed by name only."""
    sections, missy_names = [], {}
    for kind in registered():
        if kind.container:
            continue  # It holds a persona of another format.
        own = kind.for_file(FileProbe(PurePath("/", kind.layout.file_name), _FULLEST.get(kind.name))).fields
        shared = [field for field in own if field.block and field.name in missy_names]
        names = dict.fromkeys(
            field.block + ".*" if field.block == "profile" else field.name for field in shared
        )
        rows = [_field_row(field) for field in own if field not in shared]
        sections += [
            f"## {kind.label}",
            table(("Field", "In the form", "Holds", "In the prompt", "Meaning"), rows),
        ]
        if shared:
            sections.append(f"As in Missy: {', '.join(f'`{name}`' for name in names)}.")
        missy_names = missy_names or {field.name for field in own}
    return "\n\n".join(sections)


def lint_rules():
    rows = [(f"`{rule}`", rule.severity, rule.help) for rule in sorted(LintRule)]
    return table(("Rule", "Severity", "Finds"), rows)


def current_pages():
    for name, generated in {
        "keys": keys(),
        "commands": command_table(),
        "fields": fields(),
        "rules": lint_rules(),
    }.items():
        path = ROOT / "docs" / f"{name}.md"
        lead, _, rest = re.split(
            r"(?s)(?<=<!-- make docs -->\n)(.*?)(?=<!-- end -->)", path.read_text("utf-8")
        )
        yield path, f"{lead}{generated}\n{rest}"


if __name__ == "__main__":
    for path, text in list(current_pages()):
        path.write_text(text, "utf-8")
