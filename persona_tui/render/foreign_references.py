"""The places where a prompt names a tool or a file of its own runtime, which another runtime lacks."""

import re

from persona_tui.formats.base import Format, tools_of
from persona_tui.model.access import ABILITIES
from persona_tui.model.patterns import lazy_pattern

_BEFORE_TOOL = lazy_pattern(r"\b(?P<article>[Tt]he )?[`*]*(?P<name>[A-Za-z]\w*)[`*]* tool\b")
_PROPER_NAME = lazy_pattern(r"[A-Z][a-z]\w*")
# A name that is no ordinary word: TodoWrite, read_file, or Copilot's #tool:search.
_IDENTIFIER = lazy_pattern(r"\b(?:[A-Z][a-z]+){2,}\b|\b[a-z]+_\w+|#tool:[\w/-]+")
_CERTAIN_PREFIXES = ("mcp__", "#tool:")


def foreign_tools(text: str, source: Format, target: Format) -> list[str]:
    """Return the source's tools that a text names, and that the target does not have by that name."""
    source_tools = tools_of(source).kinds
    if not source_tools:
        return []
    names = []
    if " tool" in text:
        for match in _BEFORE_TOOL.finditer(text):
            # "The Task tool" is one even if its runtime has since renamed it.
            is_proper_name = match["article"] and _PROPER_NAME.fullmatch(match["name"])
            if is_proper_name or match["name"] in _tool_names(source):
                names.append(match["name"])
    for name in _IDENTIFIER.findall(text):
        if name in source_tools or name.startswith(_CERTAIN_PREFIXES):
            names.append(name)
    target_names = {name.lower() for name in _tool_names(target)}
    return [name for name in dict.fromkeys(names) if name.lower() not in target_names]


def foreign_paths(text: str, source: Format) -> list[str]:
    """Return the paths in a text that lead into the source runtime's own folders."""
    if source.agent is None or source.tool_folders is None:
        return []
    folders = source.tool_folders.paths
    # A folder such as .github holds much that is not the runtime's.
    if source.agent.tool_folder == f".{source.runtime}":
        folders = (source.agent.tool_folder,)
    paths = []
    for folder in folders:
        if folder in text:
            paths += re.findall(rf"(?<![\w.])(?:~/)?{re.escape(folder)}/(?:[\w./*-]*[\w*/])?", text)
    return list(dict.fromkeys(paths))


def _tool_names(file_format: Format) -> set[str]:
    """A runtime whose files cannot name tools has only our words for the abilities in their place."""
    names = set(tools_of(file_format).kinds)
    return set() if names == set(ABILITIES) else names
