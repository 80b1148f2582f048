"""What an agent can really do, whatever its runtime calls the tools, and where each ability comes from."""

import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from pathlib import PurePosixPath

from persona_tui.model.fields import TOOLSET, Values, items_of

READ, SEARCH, EDIT, SHELL, WEB, DELEGATE = ABILITIES = ("read", "search", "edit", "shell", "web", "delegate")
OTHER_TOOL, MCP_SERVER, HOOK, READ_PATH, WRITE_PATH = "tool", "MCP server", "hook", "may read", "may write"
NO_TOOL_LIST = "no tool list, so all"

PATH_FIELDS = {READ_PATH: "capabilities.fs_reach.read", WRITE_PATH: "capabilities.fs_reach.write"}
MCP_SERVERS = "capabilities.mcp_servers"

ToolKinds = Mapping[str, str]
"""A runtime's tools by name, each with one of ABILITIES, or OTHER_TOOL."""


@dataclass(frozen=True)
class Grant:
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
    """If the limit is a list of the shell commands that it may run, those, with `*` for any text."""
    is_implied: bool = False
    """True for a server that it has only through a listed tool."""


@dataclass(frozen=True)
class Access:
    grants: tuple[Grant, ...] = ()
    has_every_tool: bool = False
    """True if it also gets the tools that are not known here, except for those in `denied`."""
    denied: tuple[str, ...] = ()
    ignored: tuple[str, ...] = ()
    """The listed tools that the runtime does not give it."""
    held_back: tuple[str, ...] = ()
    """Abilities that it has only in part, or against its author's wish. A conversion leaves them out."""
    inherits_other_tools: bool = False
    """True if it gets the session's other tools, such as those of MCP servers, despite its limits."""
    restrictions: tuple[str, ...] = ()
    """The settings that limit it as a whole, such as "permissionMode: plan"."""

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

    def gains_over(self, old: "Access") -> list[Grant]:
        """Return the grants that `old` lacks. A path inside one of its own is no gain."""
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
    """Return the access that the common fields give, where no list of tools means every tool."""
    tools = values.get(TOOLSET)
    if tools is None:
        grants = [Grant(kind, name, NO_TOOL_LIST) for name, kind in kinds.items()]
    else:
        grants = [Grant(kinds.get(name, OTHER_TOOL), name) for name in items_of(tools)]
    for kind, field in {MCP_SERVER: MCP_SERVERS, **PATH_FIELDS}.items():
        grants += [Grant(kind, name) for name in items_of(values.get(field))]
    return Access(tuple(grants), has_every_tool=tools is None)


def only_commands(grant: Grant, commands: Sequence[str]) -> Grant:
    """Return a shell that may run these commands and no others."""
    return replace(grant, limit=f"only {', '.join(commands)}", commands=tuple(commands))


def with_sources(items: Sequence[tuple[str, str]]) -> str:
    """Join words, naming each source once, as in "read; edit, shell (no tool list, so all)"."""

    def groups() -> Iterator[str]:
        for source in dict.fromkeys(source for _, source in items):
            words = ", ".join(dict.fromkeys(word for word, its_source in items if its_source == source))
            yield f"{words} ({source})" if source else words

    return "; ".join(groups())


def is_inside(path: str, folder: str) -> bool:
    """Whether a path is certainly inside a folder. With `..`, a variable or a wildcard, it may not be."""
    inner = PurePosixPath(path)
    is_literal = ".." not in inner.parts and not re.search(r"[$~*\\]", path.removeprefix(folder))
    return is_literal and bool(PurePosixPath(folder).parts) and inner.is_relative_to(folder)
