"""Converting one persona, or every agent under a folder. All are checked before any is written."""

import os
from collections.abc import Sequence
from dataclasses import dataclass, field
from pathlib import Path

from persona_tui.formats.base import Format
from persona_tui.formats.document import Document
from persona_tui.formats.registry import first_named
from persona_tui.library import discovery
from persona_tui.library.copies import agents_named, names_of
from persona_tui.library.entry import LibraryEntry
from persona_tui.library.export import Export, ExportOptions, target_path
from persona_tui.library.origin import Origin
from persona_tui.library.refusal import NOTHING_WRITTEN, RefusedError
from persona_tui.library.skipped import skipped_files
from persona_tui.model.errors import PersonaError, located
from persona_tui.model.progress import tracked
from persona_tui.store.disk import resolved
from persona_tui.store.history.git_command import remembering_answers
from persona_tui.store.locations import expanded
from persona_tui.store.reader import PersonaReader
from persona_tui.store.save import Saved


@dataclass(frozen=True)
class FolderExport:
    exports: list[Export] = field(default_factory=list)
    left_out: dict[Path, str] = field(default_factory=dict)
    """The files that are not converted, each with the reason."""


def plan_persona(source: PersonaReader, out: str, options: ExportOptions) -> Export:
    document = source.load()
    entry = LibraryEntry(source.path, Origin.FOLDER, source, document)
    if options.update:
        out = str(_existing_copies([entry], out, options).get(entry.path, out))
    return plan_document(source, document, out, options)


def plan_folder(folder: str, source_format: str | None, out: str, options: ExportOptions) -> FolderExport:
    """Return a checked export for each agent, or raise RefusedError with every problem."""
    if expanded(out).is_file():
        raise PersonaError("a folder of agents needs a folder to go into", "give a folder", path=out)
    out = os.path.join(out, "")  # noqa: PTH118 - the final slash marks a folder, and a Path drops it.
    result = FolderExport()
    sources = _sources(expanded(folder), source_format, result.left_out)
    errors = [source.error for source in sources if source.error]
    outs = _outs([source for source in sources if source.document], out, options)
    claimed_paths = {resolved(path) for source, path in outs if resolved(path) != source.real_path}
    writers: dict[Path, Path] = {}
    for source, path in tracked(outs, "Converting"):
        if resolved(path) == source.real_path:
            if source.real_path not in claimed_paths:
                result.left_out[source.path] = "it is in that format and place already"
            continue
        first_writer = writers.setdefault(resolved(path), source.path)
        try:
            with located(source.path):
                if first_writer != source.path:
                    problem = f"this and {first_writer} would both be written to {path}"
                    raise PersonaError(problem, "convert one runtime's folder, or rename one of them")
                assert source.file and source.document
                result.exports.append(plan_document(source.file, source.document, str(path), options))
        except PersonaError as error:
            errors.append(error)
    if errors:
        raise RefusedError(errors)
    return result


def write_all(exports: Sequence[Export]) -> list[Saved]:
    """Write checked exports. If one fails even so, raise RefusedError and name those that were written."""
    results = []
    written_paths: list[str] = []
    with remembering_answers():
        for export in tracked(exports, "Saving"):
            try:
                with located(export.file.path):
                    saved = export.write(may_overwrite=True)
            except PersonaError as error:
                outcome = NOTHING_WRITTEN
                if written_paths:
                    outcome = f"Only these were written: {', '.join(written_paths)}."
                raise RefusedError([error], outcome) from error
            results.append(saved)
            if saved.written:
                written_paths.append(str(export.file.path))
    return results


def plan_document(source: PersonaReader, document: Document, out: str, options: ExportOptions) -> Export:
    """Return a checked export of one state of a persona, which need not be saved."""
    export = Export.of(source, document, out, options.format_name, options.model)
    if options.update and export.file.exists:
        from persona_tui.library.export_update import as_update  # Its checks are slow to import.

        export = as_update(export, document, options.force)
    export.require_writable(may_overwrite=options.force or options.update)
    return export


def _sources(folder: Path, format_name: str | None, left_out: dict[Path, str]) -> list[LibraryEntry]:
    """Return the agents under a folder, broken or not, and add the other files to `left_out`."""
    candidates = list(discovery.under(folder))
    entries = list(discovery.read_all(candidates))
    left_out.update(skipped_files([candidate.path for candidate in candidates], entries))
    sources = []
    for entry in entries:
        if entry.is_archived:
            left_out[entry.path] = "it is archived"
        elif entry.file and not _is_agent(entry.file.format):
            left_out[entry.path] = f"it is {entry.file.format.title}"
        elif format_name and entry.document:
            file = PersonaReader(entry.path, format_name)
            sources.append(LibraryEntry(entry.path, entry.origin, file, file.load()))
        else:
            sources.append(entry)
    if not sources:
        raise discovery.no_personas_error(folder)
    return sources


def _is_agent(file_format: Format) -> bool:
    """A coding tool also keeps personas that are no agents, such as output styles."""
    return bool(file_format.agent or file_format.is_called_by_description or not file_format.tool_folders)


def _outs(
    sources: Sequence[LibraryEntry], out: str, options: ExportOptions
) -> list[tuple[LibraryEntry, Path]]:
    """Pair each source with the file that it is written to."""
    copies = _existing_copies(sources, out, options)
    pairs = []
    for source in sources:
        folder = out
        if not first_named(options.format_name).agent:
            folder += f"{source.slug}/"  # Each persona of such a format has the same file name.
        path = copies.get(source.path) or target_path(folder, options.format_name, source.slug)
        pairs.append((source, path))
    return pairs


def _existing_copies(sources: Sequence[LibraryEntry], out: str, options: ExportOptions) -> dict[Path, Path]:
    """If OUT is a project, return the copy that each source has there. Its file may have any name."""
    names: set[str] = set()
    for source in sources:
        names |= names_of(source)
    copy_with_name: dict[str, Path] = {}
    for agent in agents_named(expanded(out), names, runtimes=[options.format_name]):
        for name in names_of(agent):
            copy_with_name.setdefault(name, agent.path)
    copies = {}
    for source in sources:
        for name in sorted(names_of(source) & copy_with_name.keys()):
            copies[source.path] = copy_with_name[name]
    return copies
