"""The formats of Claude Code's agents and output styles."""

from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path

from persona_tui.formats.agent import CodingAgent
from persona_tui.formats.agents.claude.access import access_of
from persona_tui.formats.agents.claude.detect import ClaudeKind, kind_of_file, kind_of_new_file
from persona_tui.formats.agents.claude.keys import KEEP_CODING, VALID_MODEL
from persona_tui.formats.agents.claude.limits import with_limits
from persona_tui.formats.agents.claude.loader import LoadedFile, load
from persona_tui.formats.agents.claude.parsing import ParsedAgent, ParsedStyle, ParsedUnknownAgent
from persona_tui.formats.agents.claude.tool_purposes import PURPOSES
from persona_tui.formats.agents.claude.tools import MAIN_AGENT_ONLY, TOOLS, USUAL_TOOLS
from persona_tui.formats.agents.defaults import agent_slug, default_description
from persona_tui.formats.base import PersonaState
from persona_tui.formats.body import body_prompt
from persona_tui.formats.export_option import ExportOption
from persona_tui.formats.file_probe import FileProbe
from persona_tui.formats.front_matter_keys import Style, common_key, custom_key
from persona_tui.formats.markdown import keys as markdown_keys
from persona_tui.formats.markdown.format import MarkdownFormat
from persona_tui.formats.markdown.keys import EMOJI, TONE, in_extra_section
from persona_tui.formats.parsed_text import ParsedText
from persona_tui.formats.places import NEAR_FOLDERS
from persona_tui.formats.project_root import project_root
from persona_tui.formats.tool_folders import ToolFolders
from persona_tui.formats.tools import Tools
from persona_tui.model.access import Access
from persona_tui.model.blocks import SKILLS
from persona_tui.model.encoding import Encoding
from persona_tui.model.fields import MODEL, PROSE, Guard, Kind, Rule, Values, items_of
from persona_tui.model.findings import Finding
from persona_tui.model.lint_rules import LintRule
from persona_tui.model.request import Chat, Request

_AGENT_PATH = ".claude/agents/{}.md"
_CHECKOUTS = (".claude/worktrees", ".claude/plugins")


class _ClaudeFormat(MarkdownFormat):
    runtime: str | None = "claude"
    claude_kind: ClaudeKind

    @classmethod
    def recognises(cls, probe: FileProbe) -> bool:
        return probe.suffix == ".md" and kind_of_file(probe) is cls.claude_kind

    @classmethod
    def fits(cls, probe: FileProbe) -> bool:
        if probe.content is None:
            return kind_of_new_file(probe) is cls.claude_kind
        return kind_of_file(probe) is cls.claude_kind

    def request(self, state: PersonaState, chat: Chat) -> Request:
        """Send the body as Claude Code reads it, with any front matter that it mistakes for prompt text."""
        body = load(state.parsed.text).body
        return Request.of(body_prompt({PROSE: body}), chat)


class _ClaudeTools(Tools):
    def deny(self, tool: str, access: Access, values: Values) -> Values:
        return {"disallowedTools": (*items_of(values["disallowedTools"]), tool)}


class AgentFormat(_ClaudeFormat):
    claude_kind = ClaudeKind.AGENT
    title = "a Claude Code agent"
    label = "Claude Code"
    key_facts = "persona_tui.formats.agents.claude.key_facts:AGENT"
    layout = MarkdownFormat.layout._replace(file_name="agent.md")
    agent: CodingAgent | None = CodingAgent(_AGENT_PATH)
    tool_folders: ToolFolders = ToolFolders((".claude/agents",), loads_hidden=True, checkouts=_CHECKOUTS)
    tools: Tools | None = _ClaudeTools(TOOLS, USUAL_TOOLS, withheld=MAIN_AGENT_ONLY, purposes=PURPOSES)
    export: ExportOption | None = ExportOption(_AGENT_PATH, "an agent in .claude/agents", is_common=True)
    own_model = VALID_MODEL.pattern
    is_called_by_description = True
    caveat = "Claude Code adds notes of its own, such as the working folder, and far more with `memory`."
    body_help = "The agent's system prompt."
    declared = (
        common_key("name", "name", "What Claude calls it by, in lower case and hyphens."),
        custom_key("description", "Description", Kind.PROSE, "When Claude should hand work to it."),
        custom_key("color", "Colour", Kind.LINE, "Its colour on screen, such as blue."),
        replace(markdown_keys.TOOLS, style=Style.NAMES),
        custom_key(
            "disallowedTools",
            "Denied tools",
            Kind.WORDS,
            "The tools it may never use.",
            style=Style.NAMES,
            unset="none",
            guard=Guard(),
        ),
        common_key(MODEL, "model", "sonnet, opus, haiku, fable, inherit or a model's id."),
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
        *in_extra_section(TONE, EMOJI),
    )

    def read(self, text: str, encoding: Encoding) -> ParsedText:
        return ParsedAgent(text, encoding, self.keys)

    def access(self, state: PersonaState) -> Access | None:
        loaded = self._loaded(state)
        return with_limits(access_of(loaded), loaded)

    def access_in_project(self, state: PersonaState) -> Access | None:
        from persona_tui.formats.agents.claude import plugins, settings  # Not every command needs them.

        access = self.access(state)
        if access is None or self.location is None:
            return access
        plugin = plugins.plugin_root(self.location.path)
        if plugin is None:
            return settings.with_claude_settings(access, project_root(self.location.path), settings.SETTINGS)
        parsed = state.parsed
        assert isinstance(parsed, ParsedAgent)
        loaded = plugins.without_ignored_keys(self._loaded(state))
        access = replace(with_limits(access_of(loaded), loaded), ignored_keys=plugins.ignored_keys(parsed))
        return settings.with_claude_settings(access, plugin, settings.PLUGIN_SETTINGS)

    def name_scope(self, path: Path) -> Path:
        for folder in path.parents[:NEAR_FOLDERS]:
            if folder.name == "agents":
                return folder
        return path.parent

    def required(self, values: Values) -> Values:
        return {**default_description(values), "name": agent_slug(values.get("name"))}

    def _loaded(self, state: PersonaState) -> LoadedFile:
        loaded = load(state.parsed.text)
        if not loaded.keys:  # Claude Code cannot read the keys, so go by what the author means.
            return loaded._replace(keys=self._intended_keys(state.values))
        return loaded

    def _intended_keys(self, values: Values) -> dict[str, object]:
        keys: dict[str, object] = {}
        for key in self.keys:
            value = key.field.plain(values[key.field.name])
            if value is not None:
                keys[key.path[0]] = value
        return keys


class UnknownAgentFormat(AgentFormat):
    """An agent with a name and a description, in no runtime's folder. No runtime's rules are checked."""

    claude_kind = ClaudeKind.UNKNOWN_AGENT
    runtime = None
    title = "an agent whose place and keys do not show its runtime"
    label = "Agent"
    agent = None
    tool_folders = ToolFolders((), loads_hidden=None)
    export = None
    tools = None
    caveat = "Its runtime is not known. Name it with --format, as in --format claude."

    def read(self, text: str, encoding: Encoding) -> ParsedText:
        return ParsedUnknownAgent(text, encoding, self.keys)

    def request(self, state: PersonaState, chat: Chat) -> Request:
        return Request.of(body_prompt(state.values), chat)

    def access(self, state: PersonaState) -> Access | None:
        return None

    def location_findings(self) -> Iterator[Finding]:
        message = (
            "its place and keys do not show its runtime, so no runtime's rules are checked; give --format"
        )
        summary = "no sign of a runtime, so name one with --format"
        yield Finding(LintRule.UNKNOWN_RUNTIME, message, summary=summary)


class OutputStyleFormat(_ClaudeFormat):
    claude_kind = ClaudeKind.OUTPUT_STYLE
    title = "a Claude Code output style"
    label = "Output style"
    key_facts = "persona_tui.formats.agents.claude.key_facts:STYLE"
    layout = MarkdownFormat.layout._replace(file_name="style.md")
    tool_folders = ToolFolders((".claude/output-styles",), loads_hidden=True, checkouts=_CHECKOUTS)
    export = ExportOption(".claude/output-styles/{}.md", "for Claude Code", is_common=True)
    caveat = "This is added to Claude Code's own system prompt, which is not shown."
    body_help = "What is added to Claude Code's system prompt, after a restart or /clear."
    declared = (
        common_key("name", "name", "What it is chosen by.", unset="the file's name"),
        markdown_keys.DESCRIPTION,
        custom_key(
            KEEP_CODING,
            "Keep coding",
            Kind.SWITCH,
            "Whether Claude Code keeps its own coding guidance.",
            default=False,
        ),
    )
    known = in_extra_section(TONE, EMOJI)

    def read(self, text: str, encoding: Encoding) -> ParsedStyle:
        return ParsedStyle(text, encoding, self.keys)
