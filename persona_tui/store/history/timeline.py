"""A persona's revisions as a reviewer goes through them. Texts are read and parsed only when asked for."""

from collections.abc import Iterator, Sequence
from functools import lru_cache

from persona_tui.formats.document import Document
from persona_tui.review.changes import changes_between, flags
from persona_tui.store.history.database import connect
from persona_tui.store.history.revisions import Revision, read_blob
from persona_tui.store.persona_file import PersonaFile
from persona_tui.store.proposals import Proposal, proposals

_LOOK_BACK = 5


class Timeline:
    def __init__(
        self,
        file: PersonaFile,
        revisions: Sequence[Revision] = (),
        names: dict[str, int] | None = None,
        proposals: Sequence[Proposal] = (),
        git_problem: str = "",
    ) -> None:
        self.file = file
        self.git_problem = git_problem
        self.proposals = proposals
        self.revisions = revisions
        """Oldest first. The methods take indexes into this list."""
        self.names = {number: name for name, number in (names or {}).items()}
        self.flags: dict[int, list[str]] = {}
        """The warnings of each revision that `touched` has looked at."""
        self._touched: dict[int, set[str]] = {}
        self._document = lru_cache(maxsize=16)(self._read)

    @classmethod
    def read(cls, file: PersonaFile) -> "Timeline":
        with file.history() as history:
            pending = proposals(file, history, open_only=True)
            return cls(file, history.revisions(), history.names(), pending, history.git_problem)

    def document(self, index: int) -> Document:
        return self._document(self.revisions[index].hash)

    def last_valid_before(self, index: int) -> Document | None:
        """Return the last valid revision before this one."""
        earlier = (self.document(n) for n in range(index - 1, max(-1, index - 1 - _LOOK_BACK), -1))
        return next((document for document in earlier if not document.error), None)

    def touched(self, index: int) -> set[str]:
        """Return the fields that a revision changed."""
        if index not in self._touched:
            before = self.last_valid_before(index)
            changes = changes_between(before, self.document(index)) if before else []
            self._touched[index] = {change.field.name for change in changes}
            self.flags[index] = flags(changes)
        return self._touched[index]

    def matching(self, search: str, field: str | None) -> list[int]:
        found = self._containing(search) if search else range(len(self.revisions))
        return [index for index in found if field is None or field in self.touched(index)]

    def _containing(self, search: str) -> Iterator[int]:
        """Yield the revisions whose note, name, author or text has the words, and those that removed them."""
        wanted, was_in_text = searchable(search), False
        with connect() as connection:
            for index, revision in enumerate(self.revisions):
                name = self.names.get(revision.number, "")
                about = f"r{revision.number} {revision.note} {revision.author} {name}"
                text = self.file.document_of(read_blob(connection, revision.hash)).text
                is_in_text = wanted in searchable(text)
                if is_in_text or was_in_text or wanted in searchable(about):
                    yield index
                was_in_text = is_in_text

    def _read(self, content_hash: str) -> Document:
        with connect() as connection:
            return self.file.document_of(read_blob(connection, content_hash))


def searchable(text: str) -> str:
    """Return a text in lower case and on one line, since the file may wrap a phrase."""
    return " ".join(text.casefold().split())
