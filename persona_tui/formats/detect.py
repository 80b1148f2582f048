"""Telling a file's format from its content and location."""

from importlib import import_module

from persona_tui.formats import native
from persona_tui.formats.base import Clue, Format
from persona_tui.model.errors import PersonaError

# In the order in which they are asked. Each module has `recognise` and `variant`, and is imported late.
_MODULES = {
    "bastion": "bastion",
    "ethos": "ethos",
    "card": "card",
    "noema": "noema",
    "modelfile": "modelfile",
    "markdown": "markdown",
    "missy": "native",
}
PROSE_SUFFIXES = (".md", ".markdown", ".txt")
YAML_SUFFIXES = (".yaml", ".yml")
ETHOS_YAML = ("config.yaml", "toolset.yaml")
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
    format: Format = import_module(f"{__package__}.{_MODULES[name]}").variant(clue)
    return format


def recognised(clue: Clue) -> Format | None:
    """Only what is surely a persona, which is what a search of a folder lists."""
    is_plain_yaml = clue.path.suffix.lower() in YAML_SUFFIXES and clue.path.name not in ETHOS_YAML
    for module in ["native"] if is_plain_yaml else _MODULES.values():
        format: Format | None = import_module(f"{__package__}.{module}").recognise(clue)
        if format:
            return format
    return None


def detected(clue: Clue) -> Format:
    """For a file that the user has named, and so gets the benefit of the doubt."""
    if format := recognised(clue):
        return format
    if clue.path.suffix.lower() in PROSE_SUFFIXES and (clue.text or not (clue.content or b"").strip()):
        return variant("markdown", clue)
    if clue.content is None or native.may_be(clue):
        return native.NATIVE
    raise NotAPersonaError(_json_fault(clue))


def _json_fault(clue: Clue) -> PersonaError | None:
    from persona_tui.formats.json_text.tree import parse

    try:
        if clue.path.suffix.lower() == ".json" and clue.text.strip():
            parse(clue.text)
    except PersonaError as error:
        return error
    return None
