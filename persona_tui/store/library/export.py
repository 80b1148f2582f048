"""Export and import: a conversion, saved."""

import os
from contextlib import suppress
from dataclasses import dataclass, replace
from pathlib import Path

from persona_tui.formats import ETHOS_YAML, SOUL, detect
from persona_tui.formats.base import FileProbe
from persona_tui.formats.document import Document
from persona_tui.model.errors import PersonaError
from persona_tui.model.fields import MODEL
from persona_tui.render.conversion import MODEL_WARNING, Conversion, completed, converted
from persona_tui.store.locations import expanded
from persona_tui.store.persona_file import CONVERT, PersonaFile
from persona_tui.store.reader import PersonaReader
from persona_tui.store.save import Change, ChangedOnDiskError, Saved


@dataclass(frozen=True)
class Export:
    """Worked out, but not yet written."""

    source: PersonaReader
    file: PersonaFile
    conversion: Conversion

    @classmethod
    def of(
        cls, source: PersonaReader, document: Document, out: str, format_name: str, model: str = ""
    ) -> "Export":
        path = _destination(out, format_name)
        file = PersonaFile(path, detect.variant(format_name, FileProbe(Path(os.path.realpath(path)), None)))
        taken = {os.path.realpath(own) for own in source.paths.values()}
        if any(os.path.realpath(own) in taken for own in file.paths.values() if os.path.lexists(own)):
            raise PersonaError("that is the persona itself", "give another path", path=path)
        try:
            file.read()
        except PersonaError as error:  # Such as a picture with no card, which the history could not keep.
            raise PersonaError(
                f"this exists already: {error.problem}", "give another path", path=path
            ) from error
        conversion = converted(document, file.format)
        result, dropped = conversion.document, list(conversion.dropped)
        if model and MODEL not in result.values:
            dropped.append(f"the model {model}")
        elif model:
            result = result.with_values({MODEL: model})
            kept = tuple(text for text in conversion.warnings if not text.startswith(MODEL_WARNING))
            conversion = replace(conversion, warnings=kept)
        carried = result.values
        is_nameless = result.values.get("name", "held") in ("", None) and not file.format.files
        result = result.with_values({"name": source.slug(document.values)} if is_nameless else {})
        if result.text != document.text:
            result = completed(result)
        if file.owns_folder and result.values.get("slug"):
            result = result.with_values({"slug": file.real_path.parent.name})
        dropped += [
            f"{name} (now {new})"
            for name, new in result.values.items()
            if carried[name] not in (new, None, "")
        ]
        if source.format.file_limit > source.format.text_limit >= file.format.file_limit:
            dropped.append("the picture")
        return cls(source, file, replace(conversion, document=result, dropped=tuple(dropped)))

    def write(self, may_overwrite: bool) -> Saved:
        def plan(*_: object) -> Change:
            existing = [path for path in self.file.paths.values() if os.path.lexists(path)]
            if existing and not may_overwrite:
                raise PersonaError("this exists already", "give another path, or --force", path=existing[0])
            origin = {"from_file": str(self.source.real_path)}
            note = f"converted from {self.source.path.name}"
            wrapping = self.source.wrapping(self.file.format)
            return Change(self.conversion.document, CONVERT, note, origin, wrapping=wrapping)

        saved, name = self.file.save(plan), self.file.format.name
        with suppress(PersonaError):
            if PersonaReader(self.file.path).format.name == name:
                return saved
        hidden = f"Under this name and in this folder, it opens as such only with --format {name}."
        return replace(saved, warnings=(*saved.warnings, hidden))


def save_import(file: PersonaFile, source: PersonaReader, before: Document, after: Document) -> Saved:
    """Save what the user has seen."""

    def plan(current: Document, _: object) -> Change | None:
        if current != before:
            raise ChangedOnDiskError
        origin = {"from_file": str(source.real_path)}
        return None if after == before else Change(after, "import", f"imported {source.path.name}", origin)

    return file.save(plan)


def _destination(out: str, format_name: str) -> Path:
    path = expanded(out)
    is_folder = os.path.isdir(path) or out.endswith(("/", os.sep))  # noqa: PTH112
    if format_name == "ethos" and path.name in (SOUL, *ETHOS_YAML):
        return path.with_name(SOUL)
    if not (is_folder or format_name == "ethos" or (format_name == "bastion" and not path.suffix)):
        return path
    return path / detect.variant(format_name, FileProbe(path / SOUL, None)).file_name
