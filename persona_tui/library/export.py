"""Exporting a persona to a file in another format."""

import os
from dataclasses import dataclass, replace
from pathlib import Path
from typing import NamedTuple

from persona_tui.formats import detect
from persona_tui.formats.document import Document
from persona_tui.formats.file_probe import FileProbe
from persona_tui.formats.known_names import agent_folder_names
from persona_tui.formats.places import place_of
from persona_tui.formats.registry import first_named, registered
from persona_tui.library.generated import generated_mark
from persona_tui.library.writable import require_writable_files
from persona_tui.model.errors import PersonaError, located
from persona_tui.model.fields import MODEL
from persona_tui.model.text import shortened
from persona_tui.render.conversion import (
    Conversion,
    access_warnings,
    completed,
    converted,
)
from persona_tui.store.disk import resolved
from persona_tui.store.locations import expanded, names_folder, probe_file
from persona_tui.store.persona_file import PersonaFile
from persona_tui.store.reader import PersonaReader
from persona_tui.store.save import Change, Saved
from persona_tui.store.saving.renaming import CONVERT

_MAX_VALUE_SHOWN = 60


class ExportOptions(NamedTuple):
    format_name: str
    model: str = ""
    force: bool = False
    """Overwrite a file that exists or, with `update`, change one that says it is generated."""
    update: bool = False
    """Change only the prompt and description of a file that exists."""


@dataclass(frozen=True)
class Export:
    """A conversion and the file that it is for. Nothing is written until `write`."""

    source: PersonaReader
    file: PersonaFile
    conversion: Conversion
    old_contents: dict[str, bytes]
    """What the file held when the result was compared with it."""
    is_update: bool = False

    @classmethod
    def of(
        cls, source: PersonaReader, document: Document, out: str, format_name: str, model: str = ""
    ) -> "Export":
        file = _target(source, out, format_name, source.slug(document.values))
        conversion = _with_model(converted(document, file.format), model)
        result = _finished(conversion.document, source, document, file)
        dropped = list(conversion.dropped)
        dropped += _replaced_values(conversion.document, result)
        dropped += _lost_container(source, file)
        errors = [finding.message for finding in result.parsed.findings() if finding.is_error]
        old_contents = file.contents()
        replaced = _replaced_persona(file)
        mark = generated_mark(file, replaced) if replaced else None
        if mark:
            errors.append(f"the file that it replaces is not the source: {mark.warning}")
        conversion = replace(
            conversion,
            document=result,
            dropped=tuple(dropped),
            remarks=(*conversion.remarks, *errors),
            access_warnings=access_warnings(document, _as_read_back(file, result), replaced),
        )
        return cls(source, file, conversion, old_contents)

    def require_writable(self, may_overwrite: bool) -> None:
        """Raise now whatever error `write` would raise."""
        self._require_as_planned(may_overwrite)
        before = self.file.read() or self.file.defaults()
        with located(self.file.path):
            require_writable_files(self.file, before, self.conversion.document, is_new=not self.file.exists)

    def _require_as_planned(self, may_overwrite: bool) -> None:
        existing = [path for path in self.file.paths.values() if os.path.lexists(path)]
        if existing and not may_overwrite:
            hint = "give another path, or --force"
            if self.file.format.agent:
                hint += "; --update changes only its prompt and description"
            raise PersonaError("this exists already", hint, path=existing[0])
        if self.file.contents() != self.old_contents:
            raise PersonaError("this has changed meanwhile", "convert it again", path=self.file.path)

    def write(self, may_overwrite: bool) -> Saved:
        def plan(current: Document, _history: object) -> Change | None:
            self._require_as_planned(may_overwrite)
            if self.is_update and current.data == self.conversion.document.data:
                return None
            origin = {"from_file": str(self.source.real_path)}
            note = f"converted from {self.source.path.name}"
            if self.is_update:
                return Change(self.conversion.document, note=f"updated from {self.source.path.name}")
            container = self.source.container_for(self.file.format)
            return Change(self.conversion.document, CONVERT, note, origin, container=container)

        saved = self.file.save(plan)
        if _is_format_detected(self.file):
            return saved
        file_format = self.file.format
        name = file_format.runtime if file_format.agent else file_format.name
        warning = f"Its name and folder do not show its format, so open it with --format {name}."
        return replace(saved, warnings=(*saved.warnings, warning))


def _is_format_detected(file: PersonaReader) -> bool:
    """Return whether opening a file by its path alone gives the format that it was written in."""
    try:
        detected = PersonaReader(file.path).format
    except PersonaError:
        return False
    if file.format.agent and detected.runtime != file.format.runtime:
        return False
    return detected.name == file.format.name


def _finished(result: Document, source: PersonaReader, original: Document, file: PersonaReader) -> Document:
    """Return a converted document with the name, slug and required values that its new file needs."""
    if "name" in result.values and not result.values["name"] and not file.format.bundle:
        result = result.with_values({"name": source.slug(original.values)})
    is_plain_copy = result.text == original.text and file.format.runtime == source.format.runtime
    if not is_plain_copy:
        result = completed(result)
    if file.owns_folder and result.values.get("slug"):
        result = result.with_values({"slug": file.real_path.parent.name})
    return result


def _replaced_values(carried: Document, finished: Document) -> list[str]:
    """Describe each value that the conversion carried over, but that finishing the file replaced."""
    descriptions = []
    for name, value in finished.values.items():
        if carried.values[name] not in (value, None, ""):
            shown = shortened(str(value or "taken from its file"), _MAX_VALUE_SHOWN)
            descriptions.append(f"{name} (now {shown})")
    return descriptions


def _lost_container(source: PersonaReader, file: PersonaReader) -> list[str]:
    """Describe the source's container, such as a card's picture, if the export does not carry it."""
    container = source.format.container
    if container is None:
        return []
    if container != file.format.container:
        return [f"the {container.name}"]
    if file.exists:
        return [f"the {container.name} ({file.path.name} keeps its own)"]
    return []


def _target(source: PersonaReader, out: str, format_name: str, slug: str) -> PersonaFile:
    """Return the file that OUT means. Refuse one that the history could not bring back."""
    path = target_path(out, format_name, slug)
    file = PersonaFile(path, detect.named(format_name, FileProbe(resolved(path), None)))
    source_paths = {resolved(source_path) for source_path in source.paths.values()}
    for own_path in file.paths.values():
        if os.path.lexists(own_path) and resolved(own_path) in source_paths:
            raise PersonaError("that is the persona itself", "give another path", path=path)
    old_format = detect.recognised(probe_file(path)) if path.is_file() else None
    if old_format and old_format.container and old_format.container != file.format.container:
        container = old_format.container.name
        problem = f"this is {old_format.title}, and {file.format.title} would replace its {container}"
        raise PersonaError(problem, "give another path", path=path)
    try:
        file.read()
    except PersonaError as error:  # Such as a picture with no card.
        raise PersonaError(f"this exists already: {error.problem}", "give another path", path=path) from error
    return file


def target_path(out: str, format_name: str, slug: str) -> Path:
    format_class = first_named(format_name)
    path = expanded(out)
    is_new_project = format_class.agent and not path.suffix and not os.path.lexists(path)
    if is_new_project or names_folder(out):
        return _in_folder(path, format_name, slug)
    return format_class.layout.main_file(path)


def _in_folder(folder: Path, format_name: str, slug: str) -> Path:
    """Return the file to write in a folder, which may be a runtime's own folder of agents, or a project."""
    for format_class in registered():
        if format_class.agent is None or format_name not in (format_class.name, format_class.runtime):
            continue
        path_in_project = Path(format_class.agent.path_for(slug))
        if format_class.recognises(FileProbe(resolved(folder) / f"{slug}{path_in_project.suffix}", None)):
            return folder / path_in_project.name
        if format_name == format_class.runtime:
            if folder.name in agent_folder_names():
                return folder / path_in_project.name
            return folder / path_in_project
    return folder / first_named(format_name).layout.file_name


def _with_model(conversion: Conversion, model: str) -> Conversion:
    if not model:
        return conversion
    if MODEL not in conversion.document.values:
        return replace(conversion, dropped=(*conversion.dropped, f"the model {model}"))
    return replace(conversion, document=conversion.document.with_values({MODEL: model}), model_warning="")


def _as_read_back(file: PersonaReader, result: Document) -> Document:
    """Return a new file as it will be read. In a runtime's folder, that runtime decides what it means."""
    if file.format.bundle or file.format.container:
        return result
    probe = FileProbe(file.own_path, result.data)
    file_format = detect.recognised(probe) if place_of(probe.path) else None
    if file_format is None:
        file_format = type(file.format).for_file(probe)
    document = Document.from_bytes(file_format, result.data)
    return result if document.error else document


def _replaced_persona(file: PersonaReader) -> Document | None:
    """Return the persona that is there now, in its own format."""
    if not file.exists:
        return None
    try:
        return PersonaReader(file.path).read()
    except PersonaError:
        return file.read()
