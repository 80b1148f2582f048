"""The tools that a runtime has, and the values that give them to an agent or take them away."""

from collections.abc import Mapping
from types import MappingProxyType
from typing import NamedTuple

from persona_tui.formats.parsed_text import ParsedText
from persona_tui.model.access import DELEGATE, EDIT, READ, SEARCH, SHELL, WEB, Access, ToolKinds
from persona_tui.model.fields import TOOLSET, Values

ABILITY_PURPOSES = {
    READ: "read files",
    SEARCH: "find files and text",
    EDIT: "change and create files",
    SHELL: "run any command",
    WEB: "fetch and search the web",
    DELEGATE: "call other agents",
}


class Tools(NamedTuple):
    """The methods suit a file that lists its tools. Override them for a runtime that has other keys."""

    kinds: ToolKinds
    """Each tool, with the ability that it gives."""
    usual: Mapping[str, tuple[str, ...]]
    """For each ability, the tools that a conversion lists to give it."""
    takes_others: bool = True
    """False if a tool that is not in `kinds` is certainly useless or an error."""
    can_be_limited: bool = True
    """False if the runtime gives an agent every tool, whatever the file says."""
    withheld: tuple[str, ...] = ()
    """The tools that the runtime has, but never gives to a subagent."""
    purposes: Mapping[str, str] = MappingProxyType({})
    """What a tool allows, in a few words, where its ability alone does not say."""

    def purpose_of(self, tool: str) -> str:
        """Return what a tool allows, or say that it is not one of `kinds`."""
        if tool in self.purposes:
            return self.purposes[tool]
        if tool in self.kinds:
            return ABILITY_PURPOSES.get(self.kinds[tool], "")
        return "as typed"

    def limit_to(self, tools: tuple[str, ...]) -> Values:
        """Return the values that limit an agent to these tools, as nearly as its runtime allows."""
        return {TOOLSET: tools}

    def allow(self, tool: str, access: Access) -> Values:
        """Return the values that give one more tool to an agent whose format has no list of them."""
        return self.limit_to((*access.tools, tool))

    def deny(self, tool: str, access: Access, values: Values) -> Values:
        """Return the values that take one tool from an agent whose file does not list it."""
        return self.limit_to(tuple(name for name in access.tools if name != tool))

    def allow_commands(self, parsed: ParsedText, commands: tuple[str, ...]) -> str | None:
        """Return the text with a shell for these commands alone, or None if the runtime cannot do that."""
        return None


UNKNOWN_TOOLS = Tools({}, {})
"""For a runtime whose tools are not known: a list that takes any name."""
