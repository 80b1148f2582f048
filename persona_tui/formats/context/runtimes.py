"""For each runtime, how it collects an agent's context, and where it finds agents and skills."""

from collections.abc import Callable
from typing import NamedTuple

from persona_tui.formats.context import claude, codex, copilot, cursor, gemini, opencode
from persona_tui.formats.context.collector import Collector


class Runtime(NamedTuple):
    collect: Callable[[Collector, str], None]
    """It is given the text of the agent's file."""
    agent_folders: tuple[str, ...]
    skill_folders: tuple[str, ...]
    command_folders: tuple[str, ...] = ()
    """The commands in these are listed as skills."""
    describes_skills: bool = True
    """False if it lists only each skill's name and path."""


RUNTIMES = {
    "claude": Runtime(claude.collect, (".claude/agents",), claude.SKILL_FOLDERS, (claude.COMMANDS,)),
    "codex": Runtime(codex.collect, (".codex/agents",), codex.SKILL_FOLDERS, describes_skills=False),
    "copilot": Runtime(
        copilot.collect, (".github/agents", ".claude/agents"), copilot.SKILL_FOLDERS, (claude.COMMANDS,)
    ),
    "cursor": Runtime(cursor.collect, (".cursor/agents", ".claude/agents"), cursor.SKILL_FOLDERS),
    "gemini": Runtime(gemini.collect, (".gemini/agents",), gemini.SKILL_FOLDERS),
    "opencode": Runtime(opencode.collect, (".opencode/agents", ".opencode/agent"), opencode.SKILL_FOLDERS),
}
