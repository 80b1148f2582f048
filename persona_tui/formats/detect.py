"""Finding a file's format, and the facts that the registered formats declare between them."""

from collections.abc import Iterator
from functools import cache, lru_cache
from pathlib import PurePath
from pkgutil import resolve_name

from persona_tui.formats import REGISTRY
from persona_tui.formats.base import FileProbe, Format
from persona_tui.model.errors import PersonaError
from persona_tui.model.limits import MAX_FILE_BYTES
from persona_tui.syntax.decoding import decode


class NotAPersonaError(PersonaError):
    def __init__(self, cause: PersonaError | None = None) -> None:
        """`cause` is the syntax error, if any, that kept the file from being recognised."""
        titles = ", ".join(kind.title for kind in registered())
        super().__init__("this is not a persona", f"open {titles}; or say which it is with --format")
        if cause:
            self.problem += f" as it stands ({cause.message})"
            self.line, self.column = cause.line, cause.column


@cache
def _class_named(name: str) -> type[Format]:
    kind: type[Format] = resolve_name(name)
    return kind


def registered() -> Iterator[type[Format]]:
    """Yield the format classes, importing each only when it is reached."""
    return map(_class_named, REGISTRY)


def default_format() -> Format:
    """Return the format of templates, and of a new file whose name suggests no other."""
    return next(registered())()


def format_names() -> list[str]:
    return sorted({name for kind in registered() for name in (kind.name, kind.runtime) if name})


def first_named(name: str) -> type[Format]:
    """Return the class that a `--format` name means when there is no file to go by."""
    return next(kind for kind in registered() if name in (kind.name, kind.runtime))


def folder_file_names() -> Iterator[str]:
    """Yield the names of the files that stand for their folder, such as SOUL.md. Some come twice."""
    for kind in registered():
        yield from kind.folder_files()


def is_folder_file(name: str) -> bool:
    return _is_folder_file(name, tuple(REGISTRY))


@lru_cache(maxsize=10_000)
def _is_folder_file(name: str, _registry: tuple[str, ...]) -> bool:
    return name in folder_file_names()  # It stops at a match, before it imports the later formats.


def is_collection_name(name: str) -> bool:
    """Return whether a folder of this name holds a folder for each persona."""
    return any(name == kind.collection for kind in registered())


def size_limit(file_name: str) -> int:
    """Return the most bytes that a persona file of this name can have."""
    return max((kind.file_limit for kind in registered() if kind.matches(file_name)), default=MAX_FILE_BYTES)


def named(name: str, probe: FileProbe) -> Format:
    """Return the format for a file that the user says is of the format `name`."""
    kinds = [kind for kind in registered() if name in (kind.name, kind.runtime)]
    return next((kind for kind in kinds if kind.fits(probe)), kinds[0]).for_file(probe)


def recognised(probe: FileProbe) -> Format | None:
    """Return the format of a file that is certainly a persona. A search of a folder lists only these."""
    for kind in registered():
        if kind.recognises(probe):
            return kind.for_file(probe)
    return None


def detected(probe: FileProbe) -> Format:
    """Return the format of a file that the user has named, which needs less evidence than in a search."""
    for kind in registered():
        if probe.path.name in kind.private_files:
            raise _private_file_error(probe.path.name)
        if kind.recognises(probe):
            return kind.for_file(probe)
    if refusal := next(filter(None, (kind.near_miss(probe) for kind in registered())), None):
        raise refusal
    # The default format accepts the most, so it is asked last.
    for kind in reversed(list(registered())):
        if kind.may_be(probe):
            return kind.for_file(probe)
    if probe.content is None:
        return default_format()
    raise NotAPersonaError(_cause(probe))


def of_stored(path: PurePath, files: dict[str, bytes]) -> Format:
    """Return the format of a persona as the history or a draft stores it: by file, with no container."""
    probe = FileProbe(path, files.get(path.name), files.get)
    for kind in registered():
        if kind.container and kind.matches(path.name):
            return kind.for_file(probe)
    return detected(probe)


def _private_file_error(file_name: str) -> PersonaError:
    return PersonaError(
        f"{file_name} holds what an agent knows of its user, and history keeps a file for ever",
        "open the SOUL.md instead or, if this is a prompt, give --format markdown",
    )


def _cause(probe: FileProbe) -> PersonaError | None:
    """Return what kept a file with a persona's kind of name from being read, if anything did."""
    from persona_tui.syntax.json_tree import parse
    from persona_tui.syntax.yaml_tree import refuse_nul

    name = probe.path.name
    if not any(kind.matches(name) and not kind.container for kind in registered()):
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
