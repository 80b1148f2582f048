"""Arguments and options that several commands share."""

from collections.abc import Callable, Sequence
from pathlib import Path
from typing import TYPE_CHECKING

import click

from persona_tui.behavior.file_name import RULES_FILE
from persona_tui.model.errors import PersonaError

if TYPE_CHECKING:
    from persona_tui.behavior.rules import Rules


class _FormatChoice(click.Choice[str]):
    """The formats' names. Looking them up imports every format, so it waits until they are needed."""

    def __init__(self) -> None:
        self.case_sensitive = True

    def get_metavar(self, param: click.Parameter, ctx: click.Context) -> str:
        return "FORMAT"  # The list is too long for one line. The error for a wrong name has it.

    @property
    def choices(self) -> Sequence[str]:  # type: ignore[override]
        from persona_tui.formats.registry import format_names

        return format_names()


ANY_PATH = click.Path(readable=False)
FORMATS = _FormatChoice()


def _remember_format(ctx: click.Context, _option: click.Parameter, name: str | None) -> None:
    ctx.meta["format"] = name or ctx.meta.get("format")


def given_format() -> str | None:
    """Return the value of --format, which may come before or after the command's name."""
    name: str | None = click.get_current_context().meta.get("format")
    return name


format_option = click.option(
    "--format",
    type=FORMATS,
    expose_value=False,
    callback=_remember_format,
    help="Such as claude or card, if the file's format is not detected.",
)
folder_option = click.option("--dir", "folder", type=ANY_PATH, metavar="DIR", help="Default: your library.")
json_option = click.option("--json", "as_json", is_flag=True, help="Print JSON.")
lines_option = click.option("--lines", is_flag=True, help="Read one message per line from standard input.")
rules_option = click.option(
    "--rules", type=ANY_PATH, metavar="FILE", help="A behavior.yaml, in place of the one beside the persona."
)
shape_option = click.option(
    "--shape/--no-shape",
    default=None,
    help="Add guidelines that suit the message, and clean replies. Default: for Missy files only.",
)
url_option = click.option(
    "--url", metavar="URL", help="An OpenAI-compatible server. Default: from the settings."
)
model_option = click.option(
    "--model", metavar="M", help="Default: from the settings, else the server's only one."
)


def path_argument(command: Callable[..., None]) -> Callable[..., None]:
    """Add an optional PATH, and --format to say how to read it."""
    add_path = click.argument("path", required=False, type=ANY_PATH)
    return add_path(format_option(command))


def load_rules(rules_path: str | None, persona_path: str | None = None) -> "Rules":
    """Return the rules that --rules names or, without it, those beside the persona."""
    from persona_tui.behavior.rules_file import RulesFile
    from persona_tui.store.locations import beside

    if rules_path is None:
        return RulesFile(beside(persona_path, RULES_FILE)).current()
    if not Path(rules_path).exists():
        raise PersonaError("there is no such file", "check the path given to --rules", path=rules_path)
    return RulesFile(rules_path).current()
