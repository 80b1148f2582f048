"""The interface of a format. The store, the commands and the app know no more of one than this."""

from abc import ABC, abstractmethod
from collections.abc import Collection, Iterator, Mapping, Sequence
from fnmatch import fnmatchcase
from pathlib import Path, PurePath
from typing import Protocol, Self

from persona_tui.formats.agent import CodingAgent
from persona_tui.formats.bundle import Bundle
from persona_tui.formats.container import Container
from persona_tui.formats.export_option import ExportOption
from persona_tui.formats.file_probe import FileProbe
from persona_tui.formats.parsed_text import ParsedText
from persona_tui.formats.tool_folders import ToolFolders
from persona_tui.formats.tools import UNKNOWN_TOOLS, Tools
from persona_tui.formats.workspace_files import WorkspaceFiles
from persona_tui.model.access import Access, listed_access
from persona_tui.model.blocks import SECTION_NOTES
from persona_tui.model.encoding import Encoding
from persona_tui.model.errors import PersonaError
from persona_tui.model.fields import TOOLSET, Field, Values
from persona_tui.model.findings import Finding
from persona_tui.model.limits import MAX_FILE_BYTES
from persona_tui.model.persona import PersonaConfig, persona_of
from persona_tui.model.prompt import Prompt
from persona_tui.model.request import Chat, Request
from persona_tui.model.slugs import slug_of

PERSONAS = "personas"
"""The folder of a workspace, or of the data folder, in which each persona has a folder of its own."""


class PersonaState(Protocol):
    """A valid persona at one moment: a `Document`, or a `Draft` with edits that are not yet in its text."""

    @property
    def format(self) -> "Format": ...

    @property
    def values(self) -> Values: ...

    @property
    def parsed(self) -> ParsedText:
        """For a draft this writes the edits into the text, so `values` is quicker."""


class Format(ABC):
    """One kind of persona file: where it lives, what it holds, and what its runtime makes of it."""

    # What it is called.
    name: str
    """As `--format` takes it. Several classes can share a name; `fits` chooses between them."""
    runtime: str | None = None
    """The program that runs it, if that is known. `--format` takes this too."""
    title: str
    """For a sentence, such as "a Claude Code agent"."""
    label: str
    """For a menu, such as "Claude Code"."""

    # Where its files are.
    file_name: str
    """The name of a new file."""
    patterns: tuple[str, ...] = ()
    """Lower-case globs for the other names that its files can have, such as "*.md"."""
    is_name_conclusive = False
    """True if any file called `file_name` is a persona, so the library lists it even if it is unreadable."""
    collection = PERSONAS
    """The name of the folder in which its runtime keeps a folder for each persona."""
    hidden_folders: tuple[str, ...] = ()
    """Its runtime's folders that start with a dot. A search skips all other such folders."""
    home_file = ""
    """The path, under the home folder, of a persona that the library always lists."""
    private_files: tuple[str, ...] = ()
    """Files in which its runtime keeps facts about the user. They are never opened as personas."""
    location: FileProbe | None = None
    """For an opened persona, where it is and a way to read the files beside it. It has no `content`."""

    # What its files hold.
    fields: Sequence[Field]
    """A field that means the same as a common field has its name, which is all that conversion needs."""
    language: str
    """The Pygments lexer for its source."""
    notes: Mapping[str, str] = SECTION_NOTES
    """By section of the form, a line to show above it."""
    own_model = ".*"
    """A pattern for the models that its runtime can run. A conversion drops any other."""
    caveat = ""
    """How the preview differs from what the runtime sends."""
    text_limit = file_limit = MAX_FILE_BYTES

    # What can be done with it.
    bundle: Bundle | None = None
    container: Container | None = None
    is_called_by_description = False
    has_bookkeeping = False
    has_defaults = False
    is_shaped = False
    is_private = False
    agent: CodingAgent | None = None
    tool_folders: ToolFolders | None = None
    tools: Tools | None = None
    workspace: WorkspaceFiles | None = None
    export: ExportOption | None = None

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Format) and type(other) is type(self) and other.fields == self.fields

    def __hash__(self) -> int:
        return hash(type(self))

    @classmethod
    def folder_files(cls) -> tuple[str, ...]:
        """Return the names of the files that stand for their folder, so that a PATH can be the folder."""
        return (cls.file_name,)

    @classmethod
    def matches(cls, file_name: str) -> bool:
        """Return whether a file of this name is worth reading in a search."""
        lower = file_name.lower()
        return file_name in cls.folder_files() or any(fnmatchcase(lower, glob) for glob in cls.patterns)

    @classmethod
    def suffix_of(cls, file_name: str) -> str:
        """Return the ending that marks a file as this format, which can have two parts, as in .agent.md."""
        endings = [glob[1:] for glob in cls.patterns if glob.startswith("*.")]
        ending = max(filter(file_name.lower().endswith, endings), key=len, default="")
        return file_name[-len(ending) :] if ending else PurePath(file_name).suffix

    # Detection asks every format `recognises`, then every format `may_be`. With --format it asks `fits`.

    @classmethod
    def recognises(cls, probe: FileProbe) -> bool:
        """Return whether a file is certainly of this format. Override it if the name does not show that."""
        return cls.matches(probe.path.name)

    @classmethod
    def may_be(cls, probe: FileProbe) -> bool:
        """Return whether to accept a file that the user has named and that no format recognises."""
        return False

    @classmethod
    def near_miss(cls, probe: FileProbe) -> PersonaError | None:
        """Return a refusal that names a related format, if a file that cannot be opened is one."""
        return None

    @classmethod
    def fits(cls, probe: FileProbe) -> bool:
        """Return whether this, of the classes that share its `name`, is the one for a file."""
        return True

    @classmethod
    def for_file(cls, probe: FileProbe) -> Self:
        """Return the format of one file. Override it if the fields depend on the file."""
        return cls()

    @classmethod
    def export_file(cls, out: Path) -> Path:
        """Return the main file to write, given the OUT of `convert` when that is not an existing folder."""
        return out

    @abstractmethod
    def read(self, text: str, encoding: Encoding) -> ParsedText:
        """Parse a text. Raise PersonaError, with the line, if it is broken."""

    @abstractmethod
    def default_text(self) -> str:
        """Return the smallest text that `read` accepts."""

    def required(self, values: Values) -> Values:
        """Return the further values that the runtime needs in a new file, or raise PersonaError."""
        return {}

    def persona(self, values: Values) -> PersonaConfig:
        return persona_of(self.fields, values)

    def prompt(self, values: Values) -> Prompt | None:
        """Return the system prompt as the runtime builds it, or None to have ours rendered."""
        return None

    def request(self, state: PersonaState, chat: Chat) -> Request | None:
        """Return what the runtime sends. Override it if that is more than `prompt` and then the chat."""
        prompt = self.prompt(state.values)
        return None if prompt is None else Request.of(prompt, chat)

    def access(self, state: PersonaState) -> Access | None:
        """Return what the agent can do, or None if its files have no say in that."""
        return listed_access(state.values, tools_of(self).kinds) if TOOLSET in state.values else None

    def ignored_fields(self, state: PersonaState) -> Collection[str]:
        """Return the fields that are set in a way that has no effect, so that the sheet can say so."""
        return ()

    def location_findings(self) -> Iterator[Finding]:
        """Yield what is wrong with the file's name or place."""
        return iter(())

    def name_scope(self, path: Path) -> Path | None:
        """Return the folder within which the runtime loads only one persona of each name, if there is one."""
        return None

    def expand(self, text: str, values: Values) -> str:
        """Return a field's text as another format must hold it, such as with its placeholders filled."""
        return text

    def folder_slug(self, folder_name: str) -> str:
        """Return the slug of a persona that has a folder in a collection."""
        return folder_name

    def default_slug(self, file_name: str, folder_name: str) -> str:
        """Return the slug of a persona with no name. `file_name` is empty if it stands for the folder."""
        return slug_of(file_name.removesuffix(self.suffix_of(file_name)), "") or slug_of(folder_name)


def tools_of(format: Format | type[Format]) -> Tools:
    """Return a format's tools or, if they are not known, those of a list that takes any name."""
    return format.tools or UNKNOWN_TOOLS
