"""What an agent can really do, in terms that all runtimes share."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from enum import StrEnum
from pathlib import Path, PurePosixPath
from typing import NamedTuple

from persona_tui.model.access_rules import Rules
from persona_tui.model.errors import PersonaError
from persona_tui.model.fields import TOOLSET, Values, items_of

# The kinds of grant. An ability is what a tool does, whatever its runtime calls it.
READ = "read"
SEARCH = "search"
EDIT = "edit"
SHELL = "shell"
WEB = "web"
DELEGATE = "delegate"
ABILITIES = (READ, SEARCH, EDIT, SHELL, WEB, DELEGATE)
OTHER_TOOL = "tool"
MCP_SERVER = "MCP server"
HOOK = "hook"
COMMAND = "command"
"""A key that runs a command, and is neither a hook nor a server."""
READ_PATH = "may read"
WRITE_PATH = "may write"

NO_TOOL_LIST = "no tool list, so all"
"""The source of the grants of an agent that lists no tools."""

PATH_FIELDS = {READ_PATH: "capabilities.fs_reach.read", WRITE_PATH: "capabilities.fs_reach.write"}
MCP_SERVERS = "capabilities.mcp_servers"

ToolKinds = Mapping[str, str]
"""A runtime's tools by name, each with one of ABILITIES, or OTHER_TOOL."""


@dataclass(frozen=True)
class Grant:
    """One thing that an agent may use."""

    kind: str
    name: str
    """A tool, a server, a hook's event or a path."""
    source: str = ""
    """Why the agent has it, if the file does not list it: a default, or the side effect of another key."""
    settings: str = ""
    """For a hook, what it runs and when."""
    limit: str = ""
    """How the file narrows a tool, such as "asks first". For a hook, the tools that it can block."""
    commands: tuple[str, ...] = ()
    """The shell commands that it may run, if it is limited to a list. `*` stands for any text."""
    is_implied: bool = False
    """True for a server that it has only through a listed tool."""
    runs: tuple[str, ...] = ()
    """For a hook, a server or a COMMAND, the commands that the runtime starts for it."""


class SettingsUse(StrEnum):
    """What was done with a settings file. Each is worded for the sheet."""

    APPLIED = "applied"
    PERSONAL = "personal, not applied"
    ABOVE = "above the project, not applied"
    NOT_UNDERSTOOD = "not read, so not applied"
    UNREADABLE = "cannot be read, so not applied"


class IgnoredKey(NamedTuple):
    name: str
    line: int


class SettingsStatus(NamedTuple):
    name: str
    """Its path from the project's root, or from `~`."""
    path: Path
    use: SettingsUse
    error: PersonaError | None = None


@dataclass(frozen=True)
class Access:
    """Everything that one agent may use."""

    grants: tuple[Grant, ...] = ()
    has_every_tool: bool = False
    """True if it also gets the tools that are not known here, except for those in `denied`."""
    denied: tuple[str, ...] = ()
    denied_by_default: tuple[str, ...] = ()
    """Those of `denied` that the runtime withholds though no rule says so."""
    ignored: tuple[str, ...] = ()
    """The listed tools that the runtime does not give it."""
    held_back: tuple[str, ...] = ()
    """Abilities that it has only in part, or against its author's wish. A conversion leaves them out."""
    inherits_other_tools: bool = False
    """True if it gets the session's other tools, such as those of MCP servers, despite its limits."""
    restrictions: tuple[str, ...] = ()
    """The settings that limit it as a whole, such as "permissionMode: plan"."""
    rules: Rules = ()
    """The rules on its tools, strongest first."""
    older_version_rules: Rules = ()
    """The rules that an older version of its runtime reads instead, if those differ."""
    notes: tuple[str, ...] = ()
    """What else decides its access, such as a mode that the project's settings choose."""
    settings_files: tuple[SettingsStatus, ...] = ()
    ignored_keys: tuple[IgnoredKey, ...] = ()
    """Its keys that have no effect, because it is part of a plugin."""

    def of_kind(self, *kinds: str) -> list[Grant]:
        return [grant for grant in self.grants if grant.kind in kinds]

    def names(self, *kinds: str) -> list[str]:
        return list(dict.fromkeys(grant.name for grant in self.of_kind(*kinds)))

    @property
    def tools(self) -> list[str]:
        return self.names(*ABILITIES, OTHER_TOOL)

    @property
    def abilities(self) -> list[str]:
        return [kind for kind in ABILITIES if self.of_kind(kind)]

    @property
    def running_commands(self) -> list[Grant]:
        """The hooks, servers and other keys that run commands, whatever its tools are."""
        return [grant for grant in self.grants if grant.runs]

    def new_commands(self, old: "Access") -> list[Grant]:
        """Return the servers and other keys that run a command which they did not in `old`."""
        old_runners = {(grant.kind, grant.name, grant.runs) for grant in old.running_commands}
        runners = [grant for grant in self.of_kind(MCP_SERVER, COMMAND) if grant.runs]
        return [grant for grant in runners if (grant.kind, grant.name, grant.runs) not in old_runners]

    def gains_over(self, old: "Access") -> list[Grant]:
        """Return the grants that `old` lacks. A path inside one that `old` has does not count."""
        return [grant for grant in self.grants if not old._covers(grant)]

    def _covers(self, grant: Grant) -> bool:
        names = self.names(grant.kind)
        if grant.name in names:
            return True
        if grant.kind in PATH_FIELDS:
            return any(is_inside(grant.name, folder) for folder in names)
        is_tool = grant.kind in (*ABILITIES, OTHER_TOOL)
        return is_tool and self.has_every_tool and grant.name not in self.denied


def listed_access(values: Values, kinds: ToolKinds) -> Access:
    """Return the access that the common fields give. With no list of tools, it has every tool."""
    tools = values.get(TOOLSET)
    if tools is None:
        grants = [Grant(kind, name, NO_TOOL_LIST) for name, kind in kinds.items()]
    else:
        grants = [Grant(kinds.get(name, OTHER_TOOL), name) for name in items_of(tools)]
    for kind, field in {MCP_SERVER: MCP_SERVERS, **PATH_FIELDS}.items():
        grants += [Grant(kind, name) for name in items_of(values.get(field))]
    return Access(tuple(grants), has_every_tool=tools is None)


def only_commands(grant: Grant, commands: Sequence[str]) -> Grant:
    """Return a shell's grant, limited to these commands."""
    return replace(grant, limit=f"only {', '.join(commands)}", commands=tuple(commands))


def with_sources(items: Sequence[tuple[str, str]]) -> str:
    """Join (word, source) pairs, grouped by source, as in "read; edit, shell (no tool list, so all)"."""
    words_by_source: dict[str, list[str]] = {}
    for word, source in items:
        words_by_source.setdefault(source, []).append(word)
    groups = []
    for source, words in words_by_source.items():
        group = ", ".join(dict.fromkeys(words))
        if source:
            group += f" ({source})"
        groups.append(group)
    return "; ".join(groups)


def is_inside(path: str, folder: str) -> bool:
    """Return whether a path is certainly inside a folder. `..`, a variable or a wildcard may lead out."""
    inner = PurePosixPath(path)
    is_literal = ".." not in inner.parts and not re.search(r"[$~*\\]", path.removeprefix(folder))
    return is_literal and bool(PurePosixPath(folder).parts) and inner.is_relative_to(folder)
