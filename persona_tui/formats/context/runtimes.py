"""For each runtime, how it collects an agent's context, and where it finds agents and commands."""

from collections.abc import Callable
from typing import NamedTuple

from persona_tui.formats.context import claude, codex, copilot, cursor, gemini, opencode
from persona_tui.formats.context.collector import Collector
from persona_tui.formats.runtime_files import CLAUDE_COMMANDS


class Runtime(NamedTuple):
    collect: Callable[[Collector, str], None]
    """It is given the text of the agent's file."""
    agent_folders: tuple[str, ...]
    command_folders: tuple[str, ...] = ()
    """The commands in these are listed as skills."""
    describes_skills: bool = True
    """False if it lists only each skill's name and path."""


RUNTIMES = {
    "claude": Runtime(claude.collect, (".claude/agents",), (CLAUDE_COMMANDS,)),
    "codex": Runtime(codex.collect, (".codex/agents",), describes_skills=False),
    "copilot": Runtime(copilot.collect, (".github/agents", ".claude/agents"), (CLAUDE_COMMANDS,)),
    "cursor": Runtime(cursor.collect, (".cursor/agents", ".claude/agents")),
    "gemini": Runtime(gemini.collect, (".gemini/agents",)),
    "opencode": Runtime(opencode.collect, (".opencode/agents", ".opencode/agent")),
}
