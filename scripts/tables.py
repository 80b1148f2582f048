"""Writes the manual's tables of keys, commands, fields and lint rules from the code."""

from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path, PurePath

import click

from persona_tui.cli.main import commands
from persona_tui.formats.file_probe import FileProbe
from persona_tui.formats.registry import registered
from persona_tui.model.fields import Field, items_of
from persona_tui.model.lint_rules import LintRule
from persona_tui.ui.actions import ACTIONS
from persona_tui.ui.keymap import Keymap
from persona_tui.ui.scopes import SCOPES
from tests.support import ROOT

_START_MARKER = "<!-- make docs -->\n"
_END_MARKER = "<!-- end -->"
# For a format whose new files lack some fields: the content of a file that has them all.
_CONTENT_WITH_ALL_FIELDS = {"card": b'{"spec": "chara_card_v3", "spec_version": "3.0", "data": {}}'}
_SHARED_OPTIONS = {"--json", "--help"}


def table(headings: Sequence[str], rows: Iterable[Sequence[str]]) -> str:
    lines = []
    for row in [headings, ["---"] * len(headings), *rows]:
        cells = [cell.replace("|", "\\|") for cell in row]
        lines.append(f"| {' | '.join(cells)} |")
    return "\n".join(lines)


def _as_code(names: Iterable[str], separator: str) -> str:
    """Return each distinct name as a code span."""
    return separator.join(f"`{name}`" for name in dict.fromkeys(names))


def key_table() -> str:
    keymap = Keymap()
    rows = []
    for scope in sorted(SCOPES, key=lambda scope: scope != "app"):
        label = SCOPES[scope].label
        for action in ACTIONS:
            if action.scope == scope:
                letter = f"`{action.letter}`" if action.letter else ""
                rows.append((label, keymap.all_labels(action.id), letter, action.help, f"`{action.id}`"))
                label = ""  # Only a scope's first row names it.
    return table(("Where", "Keys", "Menu", "Does", "Id"), rows)


def command_table() -> str:
    return table(("Command", "Does", "Options"), _command_rows(commands))


def _command_rows(group: click.Group, prefix: str = "") -> Iterator[list[str]]:
    context = click.Context(group)
    for name in group.list_commands(context):
        command = group.get_command(context, name)
        if isinstance(command, click.Group):
            yield from _command_rows(command, f"{name} ")
        elif command:
            yield _command_row(prefix + name, command)


def _command_row(name: str, command: click.Command) -> list[str]:
    arguments = []
    required_options = []
    other_options = []
    for parameter in command.params:
        spelling = parameter.opts[0]
        if isinstance(parameter, click.Argument):
            arguments.append(parameter.make_metavar(click.Context(command)))
        elif parameter.required:
            required_options.append(f"{spelling} {parameter.metavar or 'F'}")
        elif spelling not in _SHARED_OPTIONS:
            other_options.append(spelling)
    usage = " ".join([name, *arguments, *required_options])
    first_paragraph = (command.help or "").partition("\n\n")[0]
    return [f"`{usage}`", " ".join(first_paragraph.split()), _as_code(other_options, " ")]


def field_tables() -> str:
    """Describe each format's fields. Those that it shares with Missy are listed by name only."""
    sections = []
    missy_names: set[str] = set()
    for persona_format in registered():
        if persona_format.container:
            continue  # It holds a persona of another format.
        path = PurePath("/", persona_format.layout.file_name)
        probe = FileProbe(path, _CONTENT_WITH_ALL_FIELDS.get(persona_format.name))
        fields = persona_format.for_file(probe).fields
        rows = []
        shared_names = []
        for field in fields:
            if not field.block or field.name not in missy_names:
                rows.append(_field_row(field))
            elif field.block == "profile":
                shared_names.append("profile.*")
            else:
                shared_names.append(field.name)
        sections.append(f"## {persona_format.label}")
        sections.append(table(("Field", "In the form", "Holds", "In the prompt", "Meaning"), rows))
        if shared_names:
            sections.append(f"As in Missy: {_as_code(shared_names, ', ')}.")
        if not missy_names:  # Missy is the first format.
            missy_names = {field.name for field in fields}
    return "\n\n".join(sections)


def _field_row(field: Field) -> list[str]:
    names = _as_code([field.name, *field.aliases], ", ")
    holds = ", ".join(field.choices) or field.kind.value
    in_prompt = "yes" if field.in_prompt else ""
    meaning = field.help
    if field.default is not None:
        meaning += f" Default: {', '.join(items_of(field.default))}."
    if not field.editable:
        meaning += " Read only."
    return [names, field.label, holds, in_prompt, meaning]


def lint_rule_table() -> str:
    rows = [(f"`{rule}`", rule.severity, rule.help) for rule in sorted(LintRule)]
    return table(("Rule", "Severity", "Finds"), rows)


def current_pages() -> Iterator[tuple[Path, str]]:
    """Yield each page that has a generated part, with the text that it should have."""
    generated_parts = {
        "keys": key_table(),
        "commands": command_table(),
        "fields": field_tables(),
        "rules": lint_rule_table(),
    }
    for name, generated in generated_parts.items():
        path = ROOT / "docs" / f"{name}.md"
        before, rest = path.read_text("utf-8").split(_START_MARKER)
        _, after = rest.split(_END_MARKER)
        yield path, f"{before}{_START_MARKER}{generated}\n{_END_MARKER}{after}"


def main() -> None:
    for path, text in list(current_pages()):
        path.write_text(text, "utf-8")


if __name__ == "__main__":
    main()
