"""Claude Code's agents and output styles."""

import re
from collections.abc import Iterator
from itertools import pairwise

from persona_tui.formats.base import FileProbe, Finding, Fix
from persona_tui.formats.markdown import (
    DESCRIPTION,
    EMOJI,
    MORE,
    TONE,
    TOOLS,
    MarkdownFormat,
    ParsedMarkdown,
    under_more,
)
from persona_tui.formats.syntax.front_matter import Dialect, Layout, lay_out
from persona_tui.formats.syntax.front_matter_fields import Key, Spelling, native, own
from persona_tui.formats.text import Encoding
from persona_tui.model.fields import PROSE, TOOLSET, Guard, Kind, Rule, Value, Values
from persona_tui.model.routing import SKILLS
from persona_tui.model.text import quoted, shortened, slug_of

KEEP_CODING = "keep-coding-instructions"

_NOTES = {
    **MarkdownFormat.notes,
    "Usage": "For Claude Code. None of it is in the prompt.",
    "Reach": "For Claude Code. None of it is in the prompt.",
}
_AGENT_NAME = re.compile(r"[a-z0-9-]+")
_LONGEST_DESCRIPTION = 200


class _ClaudeReading(ParsedMarkdown):
    dialect = Dialect.USUAL

    def findings(self) -> Iterator[Finding]:
        if self.head.layout.opener is not None:
            yield from self.opening_findings("Claude Code may miss this file's front matter")
        yield from self.misread_findings([key.field.name for key in self.keys if key.field.section != MORE])
        yield from super().findings()


class _AgentReading(_ClaudeReading):
    def findings(self) -> Iterator[Finding]:
        yield from super().findings()
        for name in ("name", "description"):
            if not self.values[name] and name not in self.misread:
                yield self.about(
                    name, f"missing-{name}", f"Claude Code skips an agent with no {name}; give it one"
                )
        if (name := str(self.values["name"] or "")) and not _AGENT_NAME.fullmatch(name):
            slug = slug_of(name, "agent")
            message = f"{quoted(name)} is not in lower case and hyphens, as Claude Code asks; write {slug}"
            fix = Fix(f"Rename to {slug}", values={"name": slug}, certain=False)
            yield self.about("name", "agent-name", message, fix)
        tools = self.written.get(TOOLSET)
        if not tools:
            yield self.every_tool()
        elif not self.values[TOOLSET] and tools.value.kind == "scalar":
            fix = Fix("Write []", tools.value.replaced_by("[]"), certain=False)
            message = "a blank list of tools could be taken to allow every tool; write `[]` for none"
            yield self.about(TOOLSET, "blank-tools", message, fix)


class _StyleReading(_ClaudeReading):
    def findings(self) -> Iterator[Finding]:
        yield from super().findings()
        if KEEP_CODING not in self.written:
            message = f"without {KEEP_CODING}, Claude Code drops its coding guidance; set it to true or false"
            yield self.about(KEEP_CODING, "coding-instructions", message)


class _ClaudeFormat(MarkdownFormat):
    hidden_folders = (".claude",)
    notes = _NOTES

    @classmethod
    def recognises(cls, probe: FileProbe) -> bool:
        return probe.suffix == ".md" and _claude_kind(probe) is cls

    @classmethod
    def fits(cls, probe: FileProbe) -> bool:
        if probe.content is None:
            return (_configured_kind(probe) or _FOLDERS.get(probe.path.parent.name)) is cls
        return _claude_kind(probe) is cls


class AgentFormat(_ClaudeFormat):
    title = "a Claude Code agent"
    label = "Claude Code"
    summary = "an agent in .claude/agents"
    export_path = ".claude/agents/{}.md"
    file_name = "agent.md"
    caveat = "Claude Code adds a few lines of its own, such as the working folder."
    body_help = "The agent's system prompt."
    declared = (
        Key(native("name", "name", "What Claude calls it by, in lower case and hyphens."), ("name",)),
        Key(
            own("description", "Description", Kind.PROSE, "When Claude should hand work to it.", "Usage"),
            ("description",),
        ),
        Key(own("color", "Colour", Kind.LINE, "Its colour on screen, such as blue.", "Usage"), ("color",)),
        TOOLS,
        Key(
            own(
                "disallowedTools",
                "Denied tools",
                Kind.WORDS,
                "The tools it may never use.",
                "Reach",
                unset="none",
                guard=Guard(removed="tool no longer denied", reworded="denied tool changed"),
            ),
            ("disallowedTools",),
            Spelling.COMMAS,
        ),
        Key(
            native("capabilities.model", "model", "sonnet, opus, haiku, inherit or a model's id."), ("model",)
        ),
        Key(
            own(
                "permissionMode",
                "Permissions",
                Kind.LINE,
                "When it asks first, such as default, acceptEdits, plan or bypassPermissions.",
                "Reach",
                unset="the usual",
                guard=Guard(added="permission mode changed", unset="permission mode removed"),
            ),
            ("permissionMode",),
        ),
        Key(
            own(
                "maxTurns",
                "Most turns",
                Kind.LINE,
                "How many turns it may take before it is stopped.",
                "Reach",
                unset="no limit",
                rule=Rule("a whole number", lambda text: text.isascii() and text.isdigit()),
            ),
            ("maxTurns",),
            Spelling.NUMBER,
        ),
        Key(
            native(SKILLS, "skills", "The skills that it starts with.", section="Reach"),
            ("skills",),
            Spelling.COMMAS,
        ),
    )
    familiar = (
        Key(native("capabilities.mcp_servers", "mcpServers", "The MCP servers it may use."), ("mcpServers",)),
        *under_more(TONE, EMOJI),
    )

    def read(self, text: str, encoding: Encoding) -> _AgentReading:
        return _AgentReading(text, encoding, self.keys)

    def required(self, values: Values) -> Values:
        name = str(values.get("name") or "")
        needed: dict[str, Value] = {"name": slug_of(name, "agent")}
        if not values.get("description"):
            lines = (line.strip() for line in str(values.get(PROSE) or "").split("\n"))
            opening = next((line for line in lines if line[:1].isalnum()), name or "agent")
            needed["description"] = shortened(opening, _LONGEST_DESCRIPTION)
        return needed


class OutputStyleFormat(_ClaudeFormat):
    title = "a Claude Code output style"
    label = "Output style"
    summary = "for Claude Code"
    export_path = ".claude/output-styles/{}.md"
    file_name = "style.md"
    caveat = "This is added to Claude Code's own system prompt, which is not shown."
    body_help = "What is added to Claude Code's system prompt, after a restart or /clear."
    declared = (
        Key(native("name", "name", "What it is chosen by.", unset="the file's name"), ("name",)),
        DESCRIPTION,
        Key(
            own(
                KEEP_CODING,
                "Keep coding",
                Kind.SWITCH,
                "Whether Claude Code keeps its own coding guidance.",
                "Usage",
                default=False,
            ),
            (KEEP_CODING,),
        ),
    )
    familiar = under_more(TONE, EMOJI)

    def read(self, text: str, encoding: Encoding) -> _StyleReading:
        return _StyleReading(text, encoding, self.keys)


_FOLDERS: dict[str, type[MarkdownFormat]] = {"agents": AgentFormat, "output-styles": OutputStyleFormat}
_OTHER_FOLDERS = {"commands", "skills", "rules"}
_NEAR_FOLDERS = 3
_DOCUMENTS = {"readme", "skill", "claude", "agents", "changelog", "contributing", "license", "index"}
_AGENT_KEYS = {"tools", "disallowedTools", "model", "permissionMode", "maxTurns", "mcpServers", "color"}
_PAGE_KEYS = {"title", "date", "layout", "permalink", "sidebar_position", "sidebar_label", "draft"}
_COMMAND_KEYS = {"allowed-tools", "argument-hint"}
_AGENT_WORDS = re.compile(r"\b(?:[Uu]se this (?:sub-?)?agent|PROACTIVELY|MUST BE USED)\b")
_NESTED_TOOLS = re.compile(r"^tools:[ \t\r]*+\n[ \t]++[\w*\"'][\w*\"'-]*+:\s", re.MULTILINE)


def _configured_kind(probe: FileProbe) -> type[MarkdownFormat] | None:
    """By the folder of Claude Code's own that it is under."""
    inner = [child for parent, child in pairwise(probe.path.parent.parts) if parent == ".claude"]
    return _FOLDERS.get(inner[-1]) if inner else None


def _claude_kind(probe: FileProbe) -> type[MarkdownFormat] | None:
    layout = lay_out(probe.text, Dialect.USUAL)
    keys, stem = layout.top_keys, probe.path.stem
    is_described = keys >= {"name", "description"}
    if stem.lower() in _DOCUMENTS and (stem.isupper() or not is_described):
        return None
    if kind := _configured_kind(probe):
        return kind
    near = probe.path.parent.parts[::-1][:_NEAR_FOLDERS]
    folder = next((name for name in near if name in _FOLDERS or name in _OTHER_FOLDERS), "")
    if KEEP_CODING in keys and folder != "agents":
        return OutputStyleFormat
    if folder == "output-styles":
        return None if keys & _PAGE_KEYS or ("docs" in near and not is_described) else OutputStyleFormat
    if not is_described or folder in _OTHER_FOLDERS or _NESTED_TOOLS.search(probe.text, 0, layout.end):
        return None
    if folder == "agents":
        return AgentFormat if keys & _AGENT_KEYS or not keys & _PAGE_KEYS else None
    return AgentFormat if _reads_as_agent(layout) else None


def _reads_as_agent(layout: Layout) -> bool:
    keys = layout.top_keys
    has_its_words = _AGENT_WORDS.search(layout.text, 0, layout.end) or layout.body.startswith("You are ")
    if keys & (_PAGE_KEYS | _COMMAND_KEYS):
        return bool(has_its_words and keys & _AGENT_KEYS and "argument-hint" not in keys)
    return bool(has_its_words or keys & _AGENT_KEYS)
