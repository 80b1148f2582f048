"""Claude Code's agents and output styles."""

import re
from collections.abc import Iterator
from dataclasses import replace
from itertools import pairwise
from pathlib import Path

from persona_tui.formats import markdown
from persona_tui.formats.agent import CodingAgent
from persona_tui.formats.agents.claude.limits import with_limits
from persona_tui.formats.agents.claude.loader import (
    KEEP_CODING,
    OTHER_MODEL,
    TOOLS,
    USUAL_TOOLS,
    access_of,
    load,
)
from persona_tui.formats.agents.claude.parsing import ParsedAgent, ParsedStyle
from persona_tui.formats.agents.table_agent import is_document, needed_description
from persona_tui.formats.base import PersonaState
from persona_tui.formats.body import body_prompt
from persona_tui.formats.export_option import ExportOption
from persona_tui.formats.file_probe import FileProbe
from persona_tui.formats.front_matter_keys import Style, common_key, custom_key
from persona_tui.formats.markdown import MarkdownFormat, ParsedMarkdown, in_extra_section
from persona_tui.formats.parsed_text import ParsedText
from persona_tui.formats.places import NEAR_FOLDERS, without_archive
from persona_tui.formats.tool_folders import ToolFolders
from persona_tui.formats.tools import Tools
from persona_tui.model.access import Access
from persona_tui.model.blocks import SKILLS
from persona_tui.model.encoding import Encoding
from persona_tui.model.fields import PROSE, Guard, Kind, Rule, Values, items_of
from persona_tui.model.findings import Finding
from persona_tui.model.lint_rules import LintRule
from persona_tui.model.request import Chat, Request
from persona_tui.model.slugs import slug_of
from persona_tui.syntax.front_matter_layout import Dialect, FrontMatterLayout, find_layout

_PATH = ".claude/agents/{}.md"
_CHECKOUTS = (".claude/worktrees", ".claude/plugins")
_KEEP_CODING_HELP = "Whether Claude Code keeps its own coding guidance."
_OTHER_FOLDERS = {"commands", "skills", "rules"}
_AGENT_KEYS = {"tools", "disallowedTools", "model", "permissionMode", "maxTurns", "mcpServers", "color"}
_PAGE_KEYS = {"title", "date", "layout", "permalink", "sidebar_position", "sidebar_label", "draft"}
_COMMAND_KEYS = {"allowed-tools", "argument-hint"}
_AGENT_WORDS = re.compile(r"\b(?:[Uu]se this (?:sub-?)?agent|PROACTIVELY|MUST BE USED)\b")
_LOWER_CASE_TOOLS = re.compile(r"""^tools: *\[(?!["']?mcp__)(?: *["']?[a-z][^,\]]*+,?)+\]""", re.MULTILINE)
_NESTED_TOOLS = re.compile(r"^tools:[ \t\r]*+\n[ \t]++[\w*\"'][\w*\"'-]*+:\s", re.MULTILINE)


class _ClaudeFormat(MarkdownFormat):
    runtime: str | None = "claude"

    @classmethod
    def recognises(cls, probe: FileProbe) -> bool:
        return probe.suffix == ".md" and _claude_kind(probe) is cls

    @classmethod
    def fits(cls, probe: FileProbe) -> bool:
        if probe.content is None:
            return (_kind_by_folder(probe) or _FOLDERS.get(probe.path.parent.name)) is cls
        return _claude_kind(probe) is cls

    def request(self, state: PersonaState, chat: Chat) -> Request:
        """The body is Claude Code's, which has any of the front matter that it takes for prompt text."""
        return Request.of(body_prompt({PROSE: load(state.parsed.text).body}), chat)


class _ClaudeTools(Tools):
    def deny(self, tool: str, access: Access, values: Values) -> Values:
        return {"disallowedTools": (*items_of(values["disallowedTools"]), tool)}


class AgentFormat(_ClaudeFormat):
    title = "a Claude Code agent"
    label = "Claude Code"
    layout = MarkdownFormat.layout._replace(file_name="agent.md")
    agent: CodingAgent | None = CodingAgent(_PATH)
    tool_folders: ToolFolders = ToolFolders((".claude/agents",), loads_hidden=True, checkouts=_CHECKOUTS)
    tools: Tools | None = _ClaudeTools(TOOLS, USUAL_TOOLS)
    export: ExportOption | None = ExportOption(_PATH, "an agent in .claude/agents", is_common=True)
    own_model = OTHER_MODEL.pattern
    is_called_by_description = True
    caveat = "Claude Code adds notes of its own, such as the working folder, and far more with `memory`."
    body_help = "The agent's system prompt."
    declared = (
        common_key("name", "name", "What Claude calls it by, in lower case and hyphens."),
        custom_key("description", "Description", Kind.PROSE, "When Claude should hand work to it."),
        custom_key("color", "Colour", Kind.LINE, "Its colour on screen, such as blue."),
        replace(markdown.TOOLS, style=Style.NAMES),
        custom_key(
            "disallowedTools",
            "Denied tools",
            Kind.WORDS,
            "The tools it may never use.",
            style=Style.NAMES,
            unset="none",
            guard=Guard(removed="tool no longer denied"),
        ),
        common_key("capabilities.model", "model", "sonnet, opus, haiku, fable, inherit or a model's id."),
        custom_key(
            "permissionMode",
            "Permissions",
            Kind.LINE,
            "When it asks first, such as default, acceptEdits, plan or bypassPermissions.",
            unset="the usual",
            guard=Guard(added="permission mode changed", unset="permission mode removed", safe=("plan",)),
        ),
        custom_key(
            "memory",
            "Memory",
            Kind.LINE,
            "user, project or local. It also gives the agent Read, Write and Edit.",
            unset="none",
        ),
        custom_key(
            "maxTurns",
            "Turn limit",
            Kind.LINE,
            "How many turns it may take before it is stopped.",
            style=Style.NUMBER,
            unset="no limit",
            rule=Rule("a whole number", lambda text: text.isascii() and text.isdigit()),
        ),
        common_key(SKILLS, "skills", "The skills that it starts with.", Style.COMMAS),
    )
    known = (
        common_key("capabilities.mcp_servers", "mcpServers", "The MCP servers it may use."),
        *in_extra_section(markdown.TONE, markdown.EMOJI),
    )

    def read(self, text: str, encoding: Encoding) -> ParsedText:
        return ParsedAgent(text, encoding, self.keys)

    def access(self, state: PersonaState) -> Access | None:
        loaded = load(state.parsed.text)
        if not loaded.keys:  # It does not load, so go by what its author means.
            keys = {key.path[0]: key.field.plain(state.values[key.field.name]) for key in self.keys}
            loaded = replace(loaded, keys={name: value for name, value in keys.items() if value is not None})
        return with_limits(access_of(loaded), loaded)

    def name_scope(self, path: Path) -> Path:
        return next(
            (folder for folder in path.parents[:NEAR_FOLDERS] if folder.name == "agents"), path.parent
        )

    def required(self, values: Values) -> Values:
        return {**needed_description(values), "name": slug_of(str(values.get("name") or ""), "agent")}


class UnknownAgentFormat(AgentFormat):
    """Only a name and a description, in no runtime's folder. It gets no one runtime's advice."""

    runtime = None
    title = "an agent whose place and keys do not show its runtime"
    label = "Agent"
    agent = None
    tool_folders = ToolFolders((), loads_hidden=None)
    export = None
    tools = None
    caveat = "Its runtime is not known. Name it with --format, as in --format claude."

    def read(self, text: str, encoding: Encoding) -> ParsedText:
        return _ParsedUnknownAgent(text, encoding, self.keys)

    def request(self, state: PersonaState, chat: Chat) -> Request:
        return Request.of(body_prompt(state.values), chat)

    def access(self, state: PersonaState) -> Access | None:
        return None

    def location_findings(self) -> Iterator[Finding]:
        message = (
            "its place and keys do not show its runtime, so no runtime's rules are checked; give --format"
        )
        yield Finding(
            LintRule.UNKNOWN_RUNTIME, message, summary="no sign of a runtime, so name one with --format"
        )


class _ParsedUnknownAgent(ParsedAgent):
    """It is written with Claude Code's care, which harms no other reader."""

    def findings(self) -> Iterator[Finding]:
        return ParsedMarkdown.findings(self)


class OutputStyleFormat(_ClaudeFormat):
    title = "a Claude Code output style"
    label = "Output style"
    layout = MarkdownFormat.layout._replace(file_name="style.md")
    tool_folders = ToolFolders((".claude/output-styles",), loads_hidden=True, checkouts=_CHECKOUTS)
    export = ExportOption(".claude/output-styles/{}.md", "for Claude Code", is_common=True)
    caveat = "This is added to Claude Code's own system prompt, which is not shown."
    body_help = "What is added to Claude Code's system prompt, after a restart or /clear."
    declared = (
        common_key("name", "name", "What it is chosen by.", unset="the file's name"),
        markdown.DESCRIPTION,
        custom_key(KEEP_CODING, "Keep coding", Kind.SWITCH, _KEEP_CODING_HELP, default=False),
    )
    known = in_extra_section(markdown.TONE, markdown.EMOJI)

    def read(self, text: str, encoding: Encoding) -> ParsedStyle:
        return ParsedStyle(text, encoding, self.keys)


_FOLDERS: dict[str, type[MarkdownFormat]] = {"agents": AgentFormat, "output-styles": OutputStyleFormat}


def _kind_by_folder(probe: FileProbe) -> type[MarkdownFormat] | None:
    """Return the format that a file's folder under `.claude` stands for."""
    folders = without_archive(probe.path).parent.parts
    inner = [child for parent, child in pairwise(folders) if parent == ".claude"]
    return _FOLDERS.get(inner[-1]) if inner else None


def _claude_kind(probe: FileProbe) -> type[MarkdownFormat] | None:
    layout = find_layout(probe.text, Dialect.USUAL)
    keys = layout.top_keys
    is_described = keys >= {"name", "description"}
    if is_document(probe, layout):
        return None
    if kind := _kind_by_folder(probe):
        return kind
    near = without_archive(probe.path).parent.parts[::-1][:NEAR_FOLDERS]
    folder = next((name for name in near if name in _FOLDERS or name in _OTHER_FOLDERS), "")
    if KEEP_CODING in keys and folder != "agents":
        return OutputStyleFormat
    if folder == "output-styles":
        return None if keys & _PAGE_KEYS or ("docs" in near and not is_described) else OutputStyleFormat
    if not is_described or folder in _OTHER_FOLDERS or _NESTED_TOOLS.search(probe.text, 0, layout.end):
        return None
    if folder == "agents":
        is_agent = bool(keys & _AGENT_KEYS or not keys & _PAGE_KEYS)
    else:
        is_agent = _looks_like_agent(layout)
    if not is_agent:
        return None
    if _LOWER_CASE_TOOLS.search(layout.text, 0, layout.end) and keys & _AGENT_KEYS <= {"tools", "model"}:
        return UnknownAgentFormat
    is_claudes = keys & _AGENT_KEYS or _AGENT_WORDS.search(layout.text, 0, layout.end)
    return AgentFormat if is_claudes else UnknownAgentFormat


def _looks_like_agent(layout: FrontMatterLayout) -> bool:
    keys = layout.top_keys
    has_agent_wording = _AGENT_WORDS.search(layout.text, 0, layout.end) or layout.body.startswith("You are ")
    if keys & (_PAGE_KEYS | _COMMAND_KEYS):
        return bool(has_agent_wording and keys & _AGENT_KEYS and "argument-hint" not in keys)
    return bool(has_agent_wording or keys & _AGENT_KEYS)
