"""Finding a file's format."""

from pathlib import PurePath

from persona_tui.formats.base import FileKind, Format
from persona_tui.formats.file_probe import FileProbe
from persona_tui.formats.known_names import size_limit
from persona_tui.formats.registry import all_named, default_format, first_named, persona_formats, registered
from persona_tui.model.errors import PersonaError
from persona_tui.syntax.decoding import decode


class NotAPersonaError(PersonaError):
    def __init__(self, cause: PersonaError | None = None) -> None:
        """`cause` is the syntax error, if any, that kept the file from being recognised."""
        titles = ", ".join(format_class.title for format_class in persona_formats())
        super().__init__("this is not a persona", f"open {titles}; or say which it is with --format")
        if cause:
            self.problem += f" as it stands ({cause.message})"
            self.line = cause.line
            self.column = cause.column


def named(name: str, probe: FileProbe) -> Format:
    """Return the format for a file that the user says is of the format `name`."""
    for format_class in all_named(name):
        if format_class.fits(probe):
            return format_class.for_file(probe)
    return first_named(name).for_file(probe)


def recognised(probe: FileProbe) -> Format | None:
    """Return the format of a file that is certainly of one. A search of a folder lists only these."""
    for format_class in registered():
        if format_class.recognises(probe):
            return format_class.for_file(probe)
    return None


def kind_of(probe: FileProbe) -> FileKind:
    """Return a file's kind without parsing it. Any file of no other kind may be a persona."""
    for format_class in registered():
        if format_class.kind is not FileKind.PERSONA and format_class.recognises(probe):
            return format_class.kind
    return FileKind.PERSONA


def detected(probe: FileProbe) -> Format:
    """Return the format of a file that the user has named, which needs less evidence than in a search."""
    for format_class in registered():
        if probe.path.name in format_class.layout.private_files:
            raise _private_file_error(probe.path.name)
        if format_class.recognises(probe):
            return format_class.for_file(probe)
    for format_class in registered():
        if refusal := format_class.near_miss(probe):
            raise refusal
    # The default format accepts the most, so it is asked last.
    for format_class in reversed(list(registered())):
        if format_class.may_be(probe):
            return format_class.for_file(probe)
    if probe.content is None:
        return default_format()
    raise NotAPersonaError(_reading_error(probe))


def of_stored(path: PurePath, files: dict[str, bytes]) -> Format:
    """Return the format of a persona as the history or a draft stores it: by file, with no container."""
    probe = FileProbe(path, files.get(path.name), files.get)
    for format_class in registered():
        if format_class.container and format_class.layout.matches(path.name):
            return format_class.for_file(probe)
    return detected(probe)


def _private_file_error(file_name: str) -> PersonaError:
    return PersonaError(
        f"{file_name} holds what an agent knows of its user, and history keeps a file for ever",
        "open the SOUL.md instead or, if this is a prompt, give --format markdown",
    )


def _reading_error(probe: FileProbe) -> PersonaError | None:
    """If a file is named like a persona but is empty or broken, return the error that says so."""
    from persona_tui.syntax.json_tree import parse
    from persona_tui.syntax.yaml_tree import refuse_nul

    name = probe.path.name
    text_formats = [format_class for format_class in registered() if not format_class.container]
    if not any(format_class.layout.matches(name) for format_class in text_formats):
        return None
    try:
        text, _ = decode(probe.content or b"", size_limit(name))
        refuse_nul(text)
        if not text.strip():
            return PersonaError("the file is empty")
        if probe.suffix == ".json":
            parse(text)
    except PersonaError as error:
        return error
    return None
