"""One file in the library's list. It starts unread, and can then be skimmed or read in full."""

from contextlib import suppress
from dataclasses import dataclass, replace
from functools import cached_property
from pathlib import Path

from persona_tui.formats import detect
from persona_tui.formats.base import FileKind
from persona_tui.formats.document import Document
from persona_tui.formats.file_probe import FileProbe
from persona_tui.formats.known_names import (
    is_collection_name,
    is_folder_file,
    is_personal_file,
    kind_loaded_from,
)
from persona_tui.formats.places import ARCHIVE
from persona_tui.formats.registry import registered
from persona_tui.library.archive import is_archived, is_still_loaded
from persona_tui.library.origin import Origin
from persona_tui.model.access import Access
from persona_tui.model.errors import PersonaError
from persona_tui.model.fields import items_of
from persona_tui.model.patterns import lazy_pattern
from persona_tui.model.slugs import numbered_name
from persona_tui.model.word_forms import unaccented
from persona_tui.store.disk import read_start, resolved
from persona_tui.store.locations import probe_file
from persona_tui.store.reader import PersonaReader

_SKIMMED_BYTES = 100_000
# Front matter with a description in its first lines.
_AGENT_START = lazy_pattern(r"---\s*\n(?:.*\n){0,20}?description:")
# The longest path from an archive to a persona: .archive/personas/slug/file.
_ARCHIVE_DEPTH = 4


@dataclass(frozen=True)
class LibraryEntry:
    path: Path
    origin: Origin
    file: PersonaReader | None = None
    document: Document | None = None
    """None until it is read, and if it is broken."""
    error: PersonaError | None = None
    signature: object = None
    skimmed_text: str = ""
    """The raw text, so that it can be searched before the much slower full read."""
    skimmed_kind: FileKind = FileKind.PERSONA

    @property
    def origin_label(self) -> str:
        """Its origin, or for a home file the name of the format that keeps it there."""
        if self.origin is Origin.HOME and self.file:
            return self.file.format.name
        return self.origin.value

    @property
    def is_certain(self) -> bool:
        """Whether its name or place shows that it is a persona, whatever it holds."""
        name = self.path.name
        folder = self.path.parent
        if self.file or self.origin in (Origin.RECENT, Origin.DRAFT) or folder.name == ARCHIVE:
            return True
        for format_class in registered():
            layout = format_class.layout
            if name == layout.file_name and layout.is_name_conclusive:
                return True
            is_companion = format_class.bundle and name in format_class.bundle.companions
            if name in layout.folder_files and not is_companion and is_collection_name(folder.parent.name):
                return True
        return False

    @property
    def paths(self) -> list[Path]:
        """All of its files, as far as they are known."""
        if self.file:
            return list(self.file.paths.values())
        return [self.path]

    @cached_property
    def real_path(self) -> Path:
        """The path that identifies it. An unread link is not followed, as it may be a persona of its own."""
        if self.file:
            return self.file.real_path
        return resolved(self.path.parent) / self.path.name

    @property
    def is_read(self) -> bool:
        return bool(self.document or self.error)

    @cached_property
    def text(self) -> str:
        """What a search looks through. JSON can hide its text in escapes, so there the values are added."""
        document = self.document
        if document is None:
            return self.skimmed_text
        texts = [document.text]
        if document.format.language == "json":
            for field in document.format.fields:
                texts += [field.readable(item) for item in items_of(document.values[field.name])]
        return "\n".join(reversed(texts))  # The readable values come first, so a match is shown in them.

    @cached_property
    def folded_name(self) -> str:
        return unaccented(self.name)

    @cached_property
    def folded_names(self) -> str:
        """Every name that it can be searched by, with case and accents folded."""
        format_name = self.file.format.name if self.file else ""
        return unaccented(f"{self.name} {self.slug} {self.path.name} {format_name}")

    @cached_property
    def folded_text(self) -> str:
        return unaccented(self.text)

    @cached_property
    def access(self) -> Access | None:
        return self.document.access_in_project() if self.document else None

    def prepare_search(self) -> tuple[object, ...]:
        """Fill the caches that a search uses, so that a thread can do it before the first key."""
        return (
            self.folded_text,
            self.folded_name,
            self.folded_names,
            self.access,
            self.label,
            self.is_archived,
        )

    @property
    def kind(self) -> FileKind:
        return self.file.format.kind if self.file else self.skimmed_kind

    @property
    def is_persona(self) -> bool:
        return self.kind is FileKind.PERSONA

    @property
    def is_users(self) -> bool:
        """Whether it is one of the user's own agents, and not the project's."""
        return self.origin is Origin.USER

    @property
    def runtime(self) -> str | None:
        return self.file.format.runtime if self.file else None

    @cached_property
    def is_archived(self) -> bool:
        if self.file:
            return is_archived(self.file)
        return ARCHIVE in self.path.parts[-_ARCHIVE_DEPTH:]

    @cached_property
    def is_still_loaded(self) -> bool:
        """Whether it is archived in a place where its runtime loads it, or may."""
        return self.file is not None and is_still_loaded(self.file)

    @cached_property
    def slug(self) -> str:
        if self.file:
            values = self.document.values if self.document else {}
            return self.file.slug(values)
        if is_folder_file(self.path.name) or self.kind is FileKind.SKILL:
            return self.path.parent.name
        return self.path.stem

    @cached_property
    def name(self) -> str:
        if self.kind is FileKind.INSTRUCTIONS:
            is_rule = kind_loaded_from(self.path.parent) is FileKind.INSTRUCTIONS
            return f"{self.path.parent.name}/{self.path.name}" if is_rule else self.path.name
        name = self.document.values.get("name") if self.document else None
        return " ".join(str(name or self.slug).split())

    @cached_property
    def label(self) -> str:
        if not self.is_persona:
            return self.name
        return numbered_name(self.name, self.slug)

    def skimmed(self, every_kind: bool = False) -> "LibraryEntry | None":
        """Return it with its text, ready to be searched, if it looks like a persona."""
        if self.is_read:
            return self
        content = b""
        with suppress(PersonaError):
            content = read_start(self.path, _SKIMMED_BYTES) or b""
        text = content.decode(errors="replace")
        kind = detect.kind_of(FileProbe(self.path, content))
        if kind is not FileKind.PERSONA:
            if not every_kind or self._is_personal():
                return None
            return replace(self, skimmed_text=text, skimmed_kind=kind)
        # A name in capitals, such as README, marks a document.
        looks_like_agent = _AGENT_START.match(text) and not self.path.stem.isupper()
        if looks_like_agent or self.is_certain:
            return replace(self, skimmed_text=text)
        return None

    def read(self, every_kind: bool = False) -> "LibraryEntry | None":
        """Return it as it is now, or None if it is not a persona. An unchanged file is not read again.

        With `every_kind`, an instruction file, a skill or a command is read too.
        """
        if self.file and self.signature == self.file.signature and self.file.exists:
            return self
        if self._is_personal():
            return None
        file = None
        try:
            probe = probe_file(self.path)
            if probe.content is None:
                orphan = self._as_orphaned_draft()
                if orphan:
                    return orphan
            file_format = detect.recognised(probe)
            if file_format is None and self.is_certain:
                file_format = detect.detected(probe)
            if file_format is None or not (every_kind or file_format.is_persona):
                return None
            file = PersonaReader(self.path, file_format)
            if not file.exists:
                return None
            if file.needs_recovery:
                from persona_tui.store.persona_file import PersonaFile  # The history is slow to import.

                file = PersonaFile(self.path, file_format)
            signature = file.signature  # Taken first, so that a change during the read is noticed later.
            return LibraryEntry(file.path, self.origin, file, file.load(), signature=signature)
        except PersonaError as error:
            return self._as_broken(file, error)

    def _is_personal(self) -> bool:
        """A search of a folder leaves out a personal file. One that the user has opened is listed."""
        return self.origin is Origin.FOLDER and is_personal_file(self.path.name)

    def _as_broken(self, file: PersonaReader | None, error: PersonaError) -> "LibraryEntry | None":
        """Return it with its error, or None if nothing shows that it was meant to be a persona."""
        if file:
            return replace(self, path=file.path, file=file, document=None, error=error)
        if not self.is_certain or isinstance(error, detect.NotAPersonaError):
            return None
        return replace(self, file=None, document=None, error=error)

    def _as_orphaned_draft(self) -> "LibraryEntry | None":
        from persona_tui.store.kept_drafts import drafted_paths
        from persona_tui.store.persona_file import PersonaFile

        if self.path not in drafted_paths():
            return None
        file = PersonaFile(self.path)
        if file.exists:
            return None
        hint = "open it in the app to get the draft back"
        error = PersonaError("the file is gone, but a draft is kept", hint, path=self.path)
        return LibraryEntry(self.path, Origin.DRAFT, file, error=error)
