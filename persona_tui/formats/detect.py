"""Telling a file's format from its content and location."""

from importlib import import_module

from persona_tui.formats import ETHOS_YAML, MODULES, PROSE_SUFFIXES, USER_FILE, YAML_SUFFIXES, missy
from persona_tui.formats.base import FileProbe, Format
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


def variant(name: str, probe: FileProbe) -> Format:
    """The kind of the named format that suits the file."""
    format: Format = import_module(f"{__package__}.{MODULES[name]}").variant(probe)
    return format


def recognised(probe: FileProbe) -> Format | None:
    """Only what is surely a persona, which is what a search of a folder lists."""
    is_plain_yaml = probe.suffix in YAML_SUFFIXES and probe.path.name not in ETHOS_YAML
    for module in ["missy"] if is_plain_yaml else MODULES.values():
        format: Format | None = import_module(f"{__package__}.{module}").recognise(probe)
        if format:
            return format
    return None


def detected(probe: FileProbe) -> Format:
    """For a file that the user has named, and so gets the benefit of the doubt."""
    if probe.path.name in _PRIVATE:
        problem = (
            f"{probe.path.name} holds what an agent knows of its user, and history keeps a file for ever"
        )
        raise PersonaError(
            problem, "open the SOUL.md instead or, if this is a prompt, give --format markdown"
        )
    if format := recognised(probe):
        return format
    if probe.suffix in PROSE_SUFFIXES and (probe.text or not (probe.content or b"").strip()):
        return variant("markdown", probe)
    if probe.content is None or missy.may_be(probe):
        return missy.MISSY
    raise NotAPersonaError(_json_fault(probe))


def _json_fault(probe: FileProbe) -> PersonaError | None:
    from persona_tui.formats.syntax.json_tree import parse

    try:
        if probe.suffix == ".json" and probe.text.strip():
            parse(probe.text)
    except PersonaError as error:
        return error
    return None
