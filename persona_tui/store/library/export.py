"""Export and import: a conversion, saved."""

import os
from contextlib import suppress
from dataclasses import dataclass, replace
from pathlib import Path

from persona_tui.formats import detect
from persona_tui.formats.base import FileProbe
from persona_tui.formats.document import Document
from persona_tui.model.errors import PersonaError
from persona_tui.model.fields import MODEL
from persona_tui.model.text import shortened
from persona_tui.render.conversion import MODEL_WARNING, Conversion, completed, converted
from persona_tui.store.disk import resolved
from persona_tui.store.locations import expanded, names_folder, probe_file
from persona_tui.store.persona_file import CONVERT, PersonaFile
from persona_tui.store.reader import PersonaReader
from persona_tui.store.save import Change, ChangedOnDiskError, Saved


@dataclass(frozen=True)
class Export:
    """A conversion and the file that it is for. Nothing is written until `write`."""

    source: PersonaReader
    file: PersonaFile
    conversion: Conversion

    @classmethod
    def of(
        cls, source: PersonaReader, document: Document, out: str, format_name: str, model: str = ""
    ) -> "Export":
        file = _target(source, out, format_name, source.slug(document.values))
        conversion = _with_model(converted(document, file.format), model)
        result = conversion.document
        if "name" in result.values and not result.values["name"] and not file.format.files:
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
            dropped.append(f"the {container}")
        elif container and file.exists:
            dropped.append(f"the {container} ({file.path.name} keeps its own)")
        errors = [finding.message for finding in result.parsed.findings() if finding.severity == "error"]
        warnings = (*conversion.warnings, *errors)
        return cls(
            source, file, replace(conversion, document=result, dropped=tuple(dropped), warnings=warnings)
        )

    def write(self, may_overwrite: bool) -> Saved:
        def plan(*_: object) -> Change:
            existing = [path for path in self.file.paths.values() if os.path.lexists(path)]
            if existing and not may_overwrite:
                raise PersonaError("this exists already", "give another path, or --force", path=existing[0])
            origin = {"from_file": str(self.source.real_path)}
            note = f"converted from {self.source.path.name}"
            container = self.source.container_for(self.file.format)
            return Change(self.conversion.document, CONVERT, note, origin, container=container)

        saved, format = self.file.save(plan), self.file.format
        with suppress(PersonaError):
            found = PersonaReader(self.file.path).format
            if found.name == format.name and (found.runtime == format.runtime or not format.project_path):
                return saved
        name = format.runtime if format.project_path else format.name
        warning = f"Its name and folder do not show its format, so open it with --format {name}."
        return replace(saved, warnings=(*saved.warnings, warning))


def save_import(file: PersonaFile, source: PersonaReader, before: Document, after: Document) -> Saved:
    """Save an import that the user has reviewed, unless the file has changed since."""

    def plan(current: Document, _: object) -> Change | None:
        if current != before:
            raise ChangedOnDiskError
        origin = {"from_file": str(source.real_path)}
        return None if after == before else Change(after, "import", f"imported {source.path.name}", origin)

    return file.save(plan)


def _target(source: PersonaReader, out: str, format_name: str, slug: str) -> PersonaFile:
    """Return the file that OUT means. Refuse one that the history could not bring back."""
    kind = detect.first_named(format_name)
    is_project = kind.project_path and not (expanded(out).suffix or os.path.lexists(expanded(out)))
    is_folder = is_project or names_folder(out)
    path = _in_folder(expanded(out), format_name, slug) if is_folder else kind.export_file(expanded(out))
    file = PersonaFile(path, detect.named(format_name, FileProbe(resolved(path), None)))
    source_files = set(map(resolved, source.paths.values()))
    if any(resolved(own) in source_files for own in file.paths.values() if os.path.lexists(own)):
        raise PersonaError("that is the persona itself", "give another path", path=path)
    held = detect.recognised(probe_file(path)) if path.is_file() else None
    if held and held.container not in ("", file.format.container):
        problem = f"this is {held.title}, and {file.format.title} would replace its {held.container}"
        raise PersonaError(problem, "give another path", path=path)
    try:
        file.read()
    except PersonaError as error:  # Such as a picture with no card.
        raise PersonaError(f"this exists already: {error.problem}", "give another path", path=path) from error
    return file


def _in_folder(folder: Path, format_name: str, slug: str) -> Path:
    """Return the file to write in a folder, which may be a runtime's own folder of agents, or a project."""
    fitting = (
        kind for kind in detect.registered() if kind.project_path and format_name in (kind.name, kind.runtime)
    )
    for kind in fitting:
        own = Path(kind.project_path.format(slug))
        if kind.recognises(FileProbe(resolved(folder) / f"{slug}{own.suffix}", None)):
            return folder / own.name
        if format_name == kind.runtime:
            return folder / (own.name if folder.name in ("agent", "agents") else own)
    return folder / detect.first_named(format_name).file_name


def _with_model(conversion: Conversion, model: str) -> Conversion:
    if not model:
        return conversion
    if MODEL not in conversion.document.values:
        return replace(conversion, dropped=(*conversion.dropped, f"the model {model}"))
    warnings = tuple(text for text in conversion.warnings if not text.startswith(MODEL_WARNING))
    return replace(conversion, document=conversion.document.with_values({MODEL: model}), warnings=warnings)
