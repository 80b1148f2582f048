"""Arguments and options that several commands share."""

from pathlib import Path
from typing import TYPE_CHECKING

import click

if TYPE_CHECKING:
    from persona_tui.behavior.rules import Rules
    from persona_tui.store.persona_file import PersonaFile

ANY_PATH = click.Path(readable=False)

path_argument = click.argument("path", required=False, type=ANY_PATH)
json_option = click.option("--json", "as_json", is_flag=True, help="Print JSON.")
rules_option = click.option(
    "--rules", type=ANY_PATH, metavar="FILE", help="A behavior.yaml, in place of the one beside the persona."
)


def existing_persona(path: str | None) -> "PersonaFile":
    """A deleted file counts, as long as its history can bring it back."""
    from persona_tui.store.persona_file import PersonaFile

    file = PersonaFile(path)
    if not file.path.exists() and not file.is_remembered():
        file.require()
    return file


def load_rules(given: str | None, persona: str | None = None) -> "Rules":
    from persona_tui.behavior import RULES_FILE
    from persona_tui.behavior.rules import RulesFile
    from persona_tui.model.errors import PersonaError
    from persona_tui.store.locations import beside

    if given is None:
        return RulesFile(beside(persona, RULES_FILE)).current()
    if not Path(given).exists():
        raise PersonaError("there is no such file", "check the path given to --rules", path=given)
    return RulesFile(given).current()
