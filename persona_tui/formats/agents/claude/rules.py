"""Claude Code's way of writing a rule: `Tool`, or `Tool(pattern)`."""

from persona_tui.formats.agents.claude.tools import MCP_TOOL, tool_name
from persona_tui.model.access_rules import ANYTHING, AccessRule, Effect
from persona_tui.model.patterns import lazy_pattern

_OLD_WILDCARD = lazy_pattern(r":\*$")


def claude_rule(effect: Effect, item: str, source: str = "", line: int = 1) -> AccessRule:
    tool = tool_name(item)
    server = MCP_TOOL.fullmatch(tool)
    if server and tool == f"mcp__{server['server']}":
        tool += "__*"  # A server's name stands for all of its tools.
    pattern = item.partition("(")[2].removesuffix(")").strip()
    if pattern in ("", ANYTHING, ":*"):
        return AccessRule(effect, tool, ANYTHING, source, item, line=line)
    is_command = tool in ("Bash", "PowerShell")
    if is_command:
        pattern = _OLD_WILDCARD.sub(" *", pattern)  # `git:*` means `git *`.
    # In a command, `?` is no wildcard. In a path, `*` stops at a slash.
    is_opaque = not is_command or "?" in pattern
    return AccessRule(effect, tool, pattern, source, item, is_opaque, line=line)
