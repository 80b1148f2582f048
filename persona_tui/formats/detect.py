"""Telling a file's format from its content and location."""

from importlib import import_module

from persona_tui.formats import ETHOS_YAML, MODULES, PROSE_SUFFIXES, USER_FILE, YAML_SUFFIXES, native
from persona_tui.formats.base import Clue, Format
from persona_tui.model.errors import PersonaError

_PRIVATE = (USER_FILE, "MEMORY.md")
_OPENABLE = (
    "open a Missy persona.yaml, a SOUL.md, a Claude Code agent or output style, a prompt in .md or .txt, "
    "an Ethos folder, a character card in JSON or PNG, Noema JSON or an Ollama Modelfile; "
    "or say which it is with --format"
)


class NotAPersonaError(PersonaError):
    def __init__(self, fault: PersonaError | None = None) -> None:
        """`fault` is what kept the file from being read far enough to tell."""
        super().__init__(
            "this is not a persona" + (f" as it stands ({fault.message})" if fault else ""), _OPENABLE
        )
        self.line, self.column = (fault.line, fault.column) if fault else (None, None)


def variant(name: str, clue: Clue) -> Format:
    """The kind of the named format that suits the file."""
    format: Format = import_module(f"{__package__}.{MODULES[name]}").variant(clue)
    return format


def recognised(clue: Clue) -> Format | None:
    """Only what is surely a persona, which is what a search of a folder lists."""
    is_plain_yaml = clue.suffix in YAML_SUFFIXES and clue.path.name not in ETHOS_YAML
    for module in ["native"] if is_plain_yaml else MODULES.values():
        format: Format | None = import_module(f"{__package__}.{module}").recognise(clue)
        if format:
            return format
    return None


def detected(clue: Clue) -> Format:
    """For a file that the user has named, and so gets the benefit of the doubt."""
    if clue.path.name in _PRIVATE:
        problem = f"{clue.path.name} holds what an agent knows of its user, and history keeps a file for ever"
        raise PersonaError(
            problem, "open the SOUL.md instead or, if this is a prompt, give --format markdown"
        )
    if format := recognised(clue):
        return format
    if clue.suffix in PROSE_SUFFIXES and (clue.text or not (clue.content or b"").strip()):
        return variant("markdown", clue)
    if clue.content is None or native.may_be(clue):
        return native.NATIVE
    raise NotAPersonaError(_json_fault(clue))


def _json_fault(clue: Clue) -> PersonaError | None:
    from persona_tui.formats.json_text.tree import parse  # Late, as a YAML persona never needs it.

    try:
        if clue.suffix == ".json" and clue.text.strip():
            parse(clue.text)
    except PersonaError as error:
        return error
    return None
