"""Exporting a persona to a file in another format."""

import os
from contextlib import suppress
from dataclasses import dataclass, replace
from pathlib import Path

from persona_tui.formats import detect
from persona_tui.formats.document import Document
from persona_tui.formats.file_probe import FileProbe
from persona_tui.formats.known_names import agent_folder_names
from persona_tui.formats.places import place_of
from persona_tui.formats.registry import first_named, registered
from persona_tui.model.errors import PersonaError
from persona_tui.model.fields import MODEL
from persona_tui.model.text import shortened
from persona_tui.render.conversion import Conversion, access_warnings, completed, converted
from persona_tui.store.disk import resolved
from persona_tui.store.locations import expanded, names_folder, probe_file
from persona_tui.store.persona_file import PersonaFile
from persona_tui.store.reader import PersonaReader
from persona_tui.store.save import Change, Saved
from persona_tui.store.saving.renaming import CONVERT


@dataclass(frozen=True)
class Export:
    """A conversion and the file that it is for. Nothing is written until `write`."""

    source: PersonaReader
    file: PersonaFile
    conversion: Conversion
    old_contents: dict[str, bytes]
    """What the file held when the result was compared with it."""

    @classmethod
    def of(
        cls, source: PersonaReader, document: Document, out: str, format_name: str, model: str = ""
    ) -> "Export":
        file = _target(source, out, format_name, source.slug(document.values))
        conversion = _with_model(converted(document, file.format), model)
        result = conversion.document
        if "name" in result.values and not result.values["name"] and not file.format.bundle:
            result = result.with_values({"name": source.slug(document.values)})
        if result.text != document.text or file.format.runtime != source.format.runtime:
            result = completed(result)
        if file.owns_folder and result.values.get("slug"):
            result = result.with_values({"slug": file.real_path.parent.name})
        dropped, carried = list(conversion.dropped), conversion.document.values
        for name, value in result.values.items():
            if carried[name] not in (value, None, ""):
                dropped.append(f"{name} (now {shortened(str(value or 'taken from its file'), 60)})")
        if (container := source.format.container) and container != file.format.container:
            dropped.append(f"the {container.name}")
        elif container and file.exists:
            dropped.append(f"the {container.name} ({file.path.name} keeps its own)")
        errors = [finding.message for finding in result.parsed.findings() if finding.is_error]
        old_contents = file.contents()
        conversion = replace(
            conversion,
            document=result,
            dropped=tuple(dropped),
            remarks=(*conversion.remarks, *errors),
            access_warnings=access_warnings(document, _as_read_back(file, result), _replaced_persona(file)),
        )
        return cls(source, file, conversion, old_contents)

    def write(self, may_overwrite: bool) -> Saved:
        def plan(*_: object) -> Change:
            existing = [path for path in self.file.paths.values() if os.path.lexists(path)]
            if existing and not may_overwrite:
                raise PersonaError("this exists already", "give another path, or --force", path=existing[0])
            if self.file.contents() != self.old_contents:
                raise PersonaError("this has changed meanwhile", "convert it again", path=self.file.path)
            origin = {"from_file": str(self.source.real_path)}
            note = f"converted from {self.source.path.name}"
            container = self.source.container_for(self.file.format)
            return Change(self.conversion.document, CONVERT, note, origin, container=container)

        saved, format = self.file.save(plan), self.file.format
        with suppress(PersonaError):
            found = PersonaReader(self.file.path).format
            if found.name == format.name and (found.runtime == format.runtime or not format.agent):
                return saved
        name = format.runtime if format.agent else format.name
        warning = f"Its name and folder do not show its format, so open it with --format {name}."
        return replace(saved, warnings=(*saved.warnings, warning))


def _target(source: PersonaReader, out: str, format_name: str, slug: str) -> PersonaFile:
    """Return the file that OUT means. Refuse one that the history could not bring back."""
    kind = first_named(format_name)
    is_project = kind.agent and not (expanded(out).suffix or os.path.lexists(expanded(out)))
    is_folder = is_project or names_folder(out)
    path = _in_folder(expanded(out), format_name, slug) if is_folder else kind.layout.main_file(expanded(out))
    file = PersonaFile(path, detect.named(format_name, FileProbe(resolved(path), None)))
    source_files = set(map(resolved, source.paths.values()))
    if any(resolved(own) in source_files for own in file.paths.values() if os.path.lexists(own)):
        raise PersonaError("that is the persona itself", "give another path", path=path)
    held = detect.recognised(probe_file(path)) if path.is_file() else None
    if held and held.container and held.container != file.format.container:
        problem = f"this is {held.title}, and {file.format.title} would replace its {held.container.name}"
        raise PersonaError(problem, "give another path", path=path)
    try:
        file.read()
    except PersonaError as error:  # Such as a picture with no card.
        raise PersonaError(f"this exists already: {error.problem}", "give another path", path=path) from error
    return file


def _in_folder(folder: Path, format_name: str, slug: str) -> Path:
    """Return the file to write in a folder, which may be a runtime's own folder of agents, or a project."""
    for kind in registered():
        if kind.agent is None or format_name not in (kind.name, kind.runtime):
            continue
        own = Path(kind.agent.path_for(slug))
        if kind.recognises(FileProbe(resolved(folder) / f"{slug}{own.suffix}", None)):
            return folder / own.name
        if format_name == kind.runtime:
            return folder / (own.name if folder.name in agent_folder_names() else own)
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
    format = detect.recognised(probe) if place_of(probe.path) else None
    document = Document.from_bytes(format or type(file.format).for_file(probe), result.data)
    return result if document.error else document


def _replaced_persona(file: PersonaReader) -> Document | None:
    """Return the persona that is there now, in its own format."""
    if not file.exists:
        return None
    try:
        return PersonaReader(file.path).read()
    except PersonaError:
        return file.read()
