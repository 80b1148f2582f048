"""What a Codex agent may do. It has its parent's tools, so it has no list of its own."""

from persona_tui.formats.agents.codex.fields import READ_ONLY, SANDBOX
from persona_tui.formats.agents.codex.parsing import ParsedCodex
from persona_tui.formats.settings.commands import command_grants, hook_grants, server_grants
from persona_tui.formats.settings.keys import Keys
from persona_tui.formats.tools import Tools
from persona_tui.model.access import ABILITIES, DELEGATE, EDIT, READ, SEARCH, SHELL, Access, Grant
from persona_tui.model.fields import Values


class CodexTools(Tools):
    def limit_to(self, tools: tuple[str, ...]) -> Values:
        if EDIT in tools:
            return {SANDBOX: None}
        return {SANDBOX: READ_ONLY}


def codex_access(parsed: ParsedCodex, values: Values) -> Access:
    denied: tuple[str, ...] = ()
    if parsed.subtable("features").get("shell_tool") is False:
        denied = (READ, SEARCH, SHELL)  # It reads and searches through the shell.

    held_back: tuple[str, ...] = ()
    limits = {}
    if values[SANDBOX] == READ_ONLY:
        held_back = (EDIT, SHELL, DELEGATE)
        limits = dict.fromkeys((EDIT, SHELL), "in a read-only sandbox that Codex does not apply")

    grants = []
    for ability in ABILITIES:
        if ability not in denied:
            grants.append(Grant(ability, ability, "as its parent", limit=limits.get(ability, "")))
    grants += server_grants(parsed.subtable("mcp_servers"))
    grants += hook_grants(parsed.subtable("hooks"))
    grants += command_grants(Keys("", parsed.table), "notify")
    return Access(tuple(grants), has_every_tool=True, denied=denied, held_back=held_back)
