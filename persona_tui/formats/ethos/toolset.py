"""The line syntax of toolset.yaml, in which each line that starts with `- ` names a tool."""

from persona_tui.formats.ethos.files import TOOLS
from persona_tui.formats.ethos.lines import LINE_BREAK, append_lines, margin_of, trimmed
from persona_tui.model.errors import InvalidValueError
from persona_tui.model.sequences import differences
from persona_tui.model.text import quoted

NO_TOOLS = "# No tools. Keep this line: an empty file would allow every tool."
_DASH = "- "


def tools_in(lines: list[str]) -> dict[int, str]:
    """Return the tools' names by line index."""
    tools = {}
    for index, line in enumerate(lines):
        content = trimmed(line)
        if content.startswith(_DASH):
            tools[index] = trimmed(content.removeprefix(_DASH))
    return tools


def other_lines_in(lines: list[str]) -> dict[int, str]:
    """Return the comments and other lines that name no tool, by line index."""
    others = {}
    for index, line in enumerate(lines):
        content = trimmed(line)
        if content not in ("", NO_TOOLS) and not content.startswith(_DASH):
            others[index] = content
    return others


def is_plain_list(lines: list[str]) -> bool:
    """Return whether there are only tools and comments."""
    return all(line.startswith("#") for line in other_lines_in(lines).values())


def with_tools(text: str, names: tuple[str, ...]) -> str:
    """Return the file with these tools. It is never empty, as that would allow every tool."""
    for name in names:
        if not name or LINE_BREAK.search(name):
            raise InvalidValueError(f"{quoted(name)} is not a tool's name", "give each name on one line")
    lines = _with_tool_lines(text.split("\n"), names)
    if names:
        lines = [line for line in lines if trimmed(line) != NO_TOOLS]
    elif not any(trimmed(line).startswith("#") for line in lines):
        append_lines(lines, [NO_TOOLS])
    return "\n".join(lines)


def check_deletable(lines: list[str]) -> None:
    """Raise if deleting the file, to allow every tool, would lose more than its tools."""
    if other_lines_in(lines):
        problem = f"allowing every tool means deleting {TOOLS}, and the comments in it with it"
        raise InvalidValueError(problem, "remove them first, or list the tools")


def _with_tool_lines(lines: list[str], names: tuple[str, ...]) -> list[str]:
    """Change only the lines of the tools that differ."""
    tools = tools_in(lines)
    if not tools:
        append_lines(lines, [_DASH + name for name in names])
        return lines
    tool_lines = list(tools)
    prefix = margin_of(lines[tool_lines[0]]) + _DASH
    replacements = [[line] for line in lines]  # For each old line, the lines that take its place.
    for removed, added in differences(list(tools.values()), names):
        for index in removed:
            replacements[tool_lines[index]] = []
        new_lines = [prefix + names[index] for index in added]
        if removed or removed.start == 0:
            line_index = tool_lines[removed.start]
            replacements[line_index] = new_lines + replacements[line_index]
        else:
            previous_tool_line = tool_lines[removed.start - 1]
            replacements[previous_tool_line] += new_lines
    result = []
    for replacement in replacements:
        result += replacement
    return result
