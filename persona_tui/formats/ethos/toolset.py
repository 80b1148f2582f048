"""toolset.yaml: a name a line. With no file, or one of no bytes, Ethos allows every tool."""

import re
from collections.abc import Iterator

from persona_tui.formats.base import Finding, Fix
from persona_tui.formats.ethos.config import indent_of, unquoted
from persona_tui.formats.ethos.files import LINE_BREAK, TOOLS, File, add_lines, trimmed
from persona_tui.model.errors import InvalidValueError
from persona_tui.model.fields import TOOLSET
from persona_tui.model.sequences import differences
from persona_tui.model.wording import quoted

NO_TOOLS = "# No tools. Keep this line: an empty file would allow every tool."

_HARMLESS = re.compile(r"#.*|---|\.\.\.|-|\[\]|\w+:", re.DOTALL)
_COMMENT = re.compile(r"\s#")


def tools_in(lines: list[str]) -> dict[int, str]:
    """Each name, by its line."""
    return {i: trimmed(line[2:]) for i, line in enumerate(map(trimmed, lines)) if line.startswith("- ")}


def remarks_in(lines: list[str]) -> dict[int, str]:
    """All else that its author wrote, by line."""
    contents = enumerate(map(trimmed, lines))
    return {i: line for i, line in contents if line not in ("", NO_TOOLS) and not line.startswith("- ")}


def is_plain_list(lines: list[str]) -> bool:
    return all(line.startswith("#") for line in remarks_in(lines).values())


def with_tools(text: str, names: tuple[str, ...] | None) -> str | None:
    """None is no file. The text is never empty."""
    lines = text.split("\n")
    if names is None:
        if remarks_in(lines):
            problem = f"allowing every tool means deleting {TOOLS}, and the comments in it with it"
            raise InvalidValueError(problem, "remove them first, or list the tools")
        return None
    for name in names:
        if not name or LINE_BREAK.search(name):
            raise InvalidValueError(f"{quoted(name)} is not a tool's name", "give each name on one line")
    lines = _spliced(lines, names)
    if names:
        lines = [line for line in lines if trimmed(line) != NO_TOOLS]
    elif not any(trimmed(line).startswith("#") for line in lines):
        add_lines(lines, [NO_TOOLS])
    return "\n".join(lines)


def _spliced(lines: list[str], names: tuple[str, ...]) -> list[str]:
    tools = tools_in(lines)
    if not tools:
        add_lines(lines, [f"- {name}" for name in names])
        return lines
    places, rows = list(tools), [[line] for line in lines]
    dash = lines[places[0]][: indent_of(lines[places[0]])] + "- "
    for old, new in differences(list(tools.values()), names):
        for index in old:
            rows[places[index]] = []
        added = [dash + names[index] for index in new]
        if old or not old.start:
            rows[places[old.start]][:0] = added
        else:
            rows[places[old.start - 1]] += added
    return [line for row in rows for line in row]


def toolset_findings(file: File, *, allows_all: bool) -> Iterator[Finding]:
    if allows_all:
        message = f"{TOOLS} is missing or empty, so Ethos allows every built-in tool; list those it needs"
        fix = Fix("Allow no tools", values={TOOLSET: ()}, certain=False)
        yield file.finding("every-tool", 0, message, TOOLSET, fix)
    for index, name in tools_in(file.lines).items():
        bare, *comment = _COMMENT.split(name, maxsplit=1)
        if (meant := unquoted(trimmed(bare))) != name:
            line = file.lines[index]
            margin = line[: indent_of(line)]
            mended = "".join(f"{margin}#{text}\n" for text in comment) + line.replace(name, meant, 1)
            # Not certain, as the agent gains a tool that it does not have now.
            unquote = file.fix("Leave the name alone on its line", index, index, mended)
            message = f"Ethos takes quotes and comments as part of a tool's name; write only {quoted(meant)}"
            yield file.finding("tool-name", index, message, TOOLSET, unquote)
    for index, line in remarks_in(file.lines).items():
        if not _HARMLESS.fullmatch(line):
            message = f"Ethos ignores {quoted(line)}; write each tool on a line that starts with `- `"
            yield file.finding("ignored-line", index, message, TOOLSET)
