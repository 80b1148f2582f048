"""The interface of a format. The store, the commands and the app know no more of a format than this."""

from abc import ABC, abstractmethod
from collections.abc import Collection, Iterator, Mapping, Sequence
from enum import StrEnum
from functools import cached_property
from pathlib import Path
from typing import Protocol, Self

from persona_tui.formats.agent import CodingAgent
from persona_tui.formats.bundle import Bundle
from persona_tui.formats.container import Container
from persona_tui.formats.export_option import ExportOption
from persona_tui.formats.file_probe import FileProbe
from persona_tui.formats.layout import FileLayout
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


class FileKind(StrEnum):
    """What a file is to its runtime. Lists are sorted in this order, and `--json` prints the values."""

    PERSONA = "persona"
    INSTRUCTIONS = "instructions"
    """Added to what agents are told: AGENTS.md, CLAUDE.md, rules and the like."""
    SKILL = "skill"
    COMMAND = "command"
    SETTINGS = "settings"
    """A runtime's settings, or our own. No format has this kind or the next; only a review lists them."""
    SUPPORTING = "supporting"
    """What another file runs or refers to, such as a hook's script or a skill's references."""

    @property
    def noun(self) -> str:
        if self is FileKind.INSTRUCTIONS:
            return "instruction file"
        if self in (FileKind.SETTINGS, FileKind.SUPPORTING):
            return f"{self.value} file"
        return self.value

    @cached_property
    def rank(self) -> int:
        return list(FileKind).index(self)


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
    """One type of file that can be edited. A subclass must give each member that has no default."""

    name: str
    """As `--format` takes it. Several classes can share a name; `fits` chooses between them."""
    kind = FileKind.PERSONA
    """Only a persona is routed to, chatted with, tested, converted or archived."""
    runtime: str | None = None
    """The program that runs it, if that is known. `--format` takes this too."""
    title: str
    """For a sentence, such as "a Claude Code agent"."""
    label: str
    """For a menu, such as "Claude Code"."""
    layout: FileLayout
    fields: Sequence[Field]
    """A field that means the same as a common field has its name, which is all that conversion needs."""
    language: str
    """The Pygments lexer for its source."""
    text_limit = MAX_FILE_BYTES
    """The most bytes that the persona can have, without any container."""
    notes: Mapping[str, str] = SECTION_NOTES
    """By section of the form, a line to show above it."""
    caveat = ""
    """How the preview differs from what the runtime sends."""
    own_model = ".*"
    """A pattern for the models that its runtime can run. A conversion drops any other."""
    key_facts = "persona_tui.formats.common_key_facts:MARKDOWN"
    """The table of what its keys mean. It is given by name, as only a review imports it."""

    # The parts. Each is None in a format that lacks it. They are named tuples, which are quick to import.
    bundle: Bundle | None = None
    container: Container | None = None
    tool_folders: ToolFolders | None = None
    agent: CodingAgent | None = None
    tools: Tools | None = None
    workspace: WorkspaceFiles | None = None
    export: ExportOption | None = None

    is_called_by_description = False
    """True if its runtime's model reads each agent's description, and hands a task to one of them."""
    is_in_builder = False
    """True if the app's builder offers it although it has no `runtime`. It offers every runtime anyway."""
    has_imports = False
    """True if its runtime reads in the file that an `@path` in the prose names."""
    has_bookkeeping = False
    """True if a save adds 1 to the field `version`, and keeps backups and an audit log beside the file."""
    has_defaults = False
    """True if it has all the common fields, each with a default, so it can be reset or follow a template."""
    is_shaped = False
    """True if its runtime adds guidelines to the prompt and cleans replies, so shaping starts on."""

    location: FileProbe | None = None
    """For an opened persona, where it is and a way to read the files beside it. It has no `content`."""

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Format) and type(other) is type(self) and other.fields == self.fields

    def __hash__(self) -> int:
        return hash(type(self))

    @property
    def is_persona(self) -> bool:
        return self.kind is FileKind.PERSONA

    @property
    def has_capabilities(self) -> bool:
        """Whether it says what the agent may do. If not, its sheet only repeats parts of its prompt."""
        return self.agent is not None or any(field.name == TOOLSET for field in self.fields)

    @property
    def has_built_prompt(self) -> bool:
        """Whether its prompt is put together from several fields, and so differs from each of them."""
        return sum(field.in_prompt for field in self.fields) > 1

    def require_persona(self, action: str) -> None:
        """Refuse a file of another kind. `action` completes "only a persona can be", as "archived" does."""
        if not self.is_persona:
            path = self.location.path if self.location else None
            problem = f"this is {self.title}, and only a persona can be {action}"
            raise PersonaError(problem, "choose a persona", path=path)

    @classmethod
    def recognises(cls, probe: FileProbe) -> bool:
        """Return whether a file is certainly of this format. Override it if the name does not show that."""
        return cls.layout.is_listed_by_name and cls.layout.matches(probe.path.name)

    @classmethod
    def near_miss(cls, probe: FileProbe) -> PersonaError | None:
        """Return a refusal if a file that no format recognises is of a related, unsupported kind."""
        return None

    @classmethod
    def may_be(cls, probe: FileProbe) -> bool:
        """Return whether to accept a file that the user has named and that no format recognises."""
        return False

    @classmethod
    def fits(cls, probe: FileProbe) -> bool:
        """With `--format`, return whether this, of the classes that share a name, is the one for a file."""
        return True

    @classmethod
    def for_file(cls, probe: FileProbe) -> Self:
        """Return the format of one file. Override it if the fields depend on the file."""
        return cls()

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
        if prompt is None:
            return None
        return Request.of(prompt, chat)

    def access(self, state: PersonaState) -> Access | None:
        """Return what the agent's own keys let it do, or None if they have no say in that.

        Compare two states by this, so that a project's settings cannot hide a change.
        """
        if TOOLSET not in state.values:
            return None
        return listed_access(state.values, tools_of(self).kinds)

    def access_in_project(self, state: PersonaState) -> Access | None:
        """Return what the agent can do with its project's settings applied. This is the one to show."""
        return self.access(state)

    def ignored_fields(self, state: PersonaState) -> Collection[str]:
        """Return the fields that are set in a way that has no effect, so that the sheet can say so."""
        return ()

    def location_findings(self) -> Iterator[Finding]:
        """Yield what is wrong with the file's name or place."""
        return iter(())

    def project_findings(self, state: PersonaState) -> Iterator[Finding]:
        """Yield what is wrong with the file unless its project's settings make up for it."""
        return iter(())

    def name_scope(self, path: Path) -> Path | None:
        """Return the folder within which the runtime loads only one persona of each name, if there is one."""
        return None

    def expand(self, text: str, values: Values) -> str:
        """Return a field's text as another format must hold it, such as with its placeholders filled."""
        return text


def tools_of(format: Format | type[Format]) -> Tools:
    """Return a format's tools or, if they are not known, those of a list that takes any name."""
    return format.tools or UNKNOWN_TOOLS
