"""Tells what kind of Claude Code file a Markdown file is, from its folder and its front matter."""

import re
from enum import Enum, auto
from itertools import pairwise

from persona_tui.formats.agents.claude.keys import KEEP_CODING
from persona_tui.formats.agents.documentation import (
    has_name_and_description,
    is_documentation,
    is_reference_page,
)
from persona_tui.formats.file_probe import FileProbe
from persona_tui.formats.places import NEAR_FOLDERS, without_archive
from persona_tui.model.patterns import lazy_pattern
from persona_tui.syntax.front_matter_layout import Dialect, FrontMatterLayout, find_layout


class ClaudeKind(Enum):
    AGENT = auto()
    OUTPUT_STYLE = auto()
    UNKNOWN_AGENT = auto()
    """An agent that may be for any runtime."""


_KIND_OF_FOLDER = {"agents": ClaudeKind.AGENT, "output-styles": ClaudeKind.OUTPUT_STYLE}
_OTHER_FOLDERS = {"commands", "skills", "rules"}

_AGENT_KEYS = {"tools", "disallowedTools", "model", "permissionMode", "maxTurns", "mcpServers", "color"}
_WEB_PAGE_KEYS = {"title", "date", "layout", "permalink", "sidebar_position", "sidebar_label", "draft"}
_COMMAND_KEYS = {"allowed-tools", "argument-hint"}

_CLAUDE_PHRASES = lazy_pattern(r"\b(?:[Uu]se this (?:sub-?)?agent|PROACTIVELY|MUST BE USED)\b")
# Other runtimes write `tools: [read, edit]`. Of Claude Code's tools, only `mcp__...` is in lower case.
_LOWER_CASE_TOOLS = lazy_pattern(r"""^tools: *\[(?!["']?mcp__)(?: *["']?[a-z][^,\]]*+,?)+\]""", re.MULTILINE)
# `tools:` with an indented key under it, as OpenCode has.
_MAP_OF_TOOLS = lazy_pattern(r"^tools:[ \t\r]*+\n[ \t]++[\w*\"'][\w*\"'-]*+:\s", re.MULTILINE)


def kind_of_new_file(probe: FileProbe) -> ClaudeKind | None:
    """Go by the folder alone, for a file that has no content yet."""
    return _kind_under_dot_claude(probe) or _KIND_OF_FOLDER.get(probe.path.parent.name)


def kind_of_file(probe: FileProbe) -> ClaudeKind | None:
    layout = find_layout(probe.text, Dialect.USUAL)
    if is_documentation(probe, layout) or is_reference_page(probe, layout):
        return None
    if kind := _kind_under_dot_claude(probe):
        return kind

    near_folders = without_archive(probe.path).parent.parts[-NEAR_FOLDERS:]
    folder = _innermost_known_folder(near_folders)
    if KEEP_CODING in layout.top_keys and folder != "agents":
        return ClaudeKind.OUTPUT_STYLE
    if folder == "output-styles":
        is_docs_page = "docs" in near_folders and not has_name_and_description(layout)
        if is_docs_page or layout.top_keys & _WEB_PAGE_KEYS:
            return None
        return ClaudeKind.OUTPUT_STYLE
    if not _is_agent(layout, folder):
        return None
    if _is_for_claude(layout) or _is_in_plugin(probe):
        return ClaudeKind.AGENT
    return ClaudeKind.UNKNOWN_AGENT


def _is_in_plugin(probe: FileProbe) -> bool:
    from persona_tui.formats.agents.claude.plugins import plugin_root  # Most agents are known without it.

    return plugin_root(probe.path) is not None


def _kind_under_dot_claude(probe: FileProbe) -> ClaudeKind | None:
    """Go by the folder inside the innermost `.claude`."""
    kind = None
    for parent, child in pairwise(without_archive(probe.path).parent.parts):
        if parent == ".claude":
            kind = _KIND_OF_FOLDER.get(child)
    return kind


def _innermost_known_folder(folders: tuple[str, ...]) -> str | None:
    for name in reversed(folders):
        if name in _KIND_OF_FOLDER or name in _OTHER_FOLDERS:
            return name
    return None


def _is_agent(layout: FrontMatterLayout, folder: str | None) -> bool:
    if not has_name_and_description(layout) or folder in _OTHER_FOLDERS:
        return False
    if _front_matter_has(_MAP_OF_TOOLS, layout):
        return False
    keys = layout.top_keys
    has_agent_key = bool(keys & _AGENT_KEYS)
    if folder == "agents":
        return has_agent_key or not keys & _WEB_PAGE_KEYS
    has_agent_wording = _front_matter_has(_CLAUDE_PHRASES, layout) or layout.body.startswith("You are ")
    if keys & (_WEB_PAGE_KEYS | _COMMAND_KEYS):
        return has_agent_wording and has_agent_key and "argument-hint" not in keys
    return has_agent_wording or has_agent_key


def _is_for_claude(layout: FrontMatterLayout) -> bool:
    agent_keys = layout.top_keys & _AGENT_KEYS
    has_only_shared_keys = agent_keys <= {"tools", "model"}
    if has_only_shared_keys and _front_matter_has(_LOWER_CASE_TOOLS, layout):
        return False
    return bool(agent_keys) or _front_matter_has(_CLAUDE_PHRASES, layout)


def _front_matter_has(pattern: re.Pattern[str], layout: FrontMatterLayout) -> bool:
    return bool(pattern.search(layout.text, 0, layout.end))
