"""Claude Code's agents and output styles."""

import re
from collections.abc import Iterator

from persona_tui.formats.base import Finding, Fix
from persona_tui.formats.encoding import TextForm
from persona_tui.formats.front_matter.keys import Key, Spelling, native, own
from persona_tui.formats.front_matter.layout import Dialect
from persona_tui.formats.markdown.more import MORE
from persona_tui.formats.markdown.plain import (
    DESCRIPTION,
    EMOJI,
    TONE,
    TOOLS,
    MarkdownReading,
    Plain,
    under_more,
)
from persona_tui.model.fields import PROSE, TOOLSET, Guard, Kind, Rule, Value, Values
from persona_tui.model.routing import SKILLS
from persona_tui.model.slugs import slug_of
from persona_tui.model.wording import quoted, shortened

KEEP_CODING = "keep-coding-instructions"

_NOTES = {
    **Plain.notes,
    "Usage": "For Claude Code. None of it is in the prompt.",
    "Reach": "For Claude Code. None of it is in the prompt.",
}
_AGENT_NAME = re.compile(r"[a-z0-9-]+")
_LONGEST_DESCRIPTION = 200


class _ClaudeReading(MarkdownReading):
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


class Agent(Plain):
    title = "a Claude Code agent"
    file_name = "agent.md"
    notes = _NOTES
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

    def read(self, text: str, form: TextForm) -> _AgentReading:
        return _AgentReading(text, form, self.keys)

    def required(self, values: Values) -> Values:
        name = str(values.get("name") or "")
        needed: dict[str, Value] = {"name": slug_of(name, "agent")}
        if not values.get("description"):
            lines = (line.strip() for line in str(values.get(PROSE) or "").split("\n"))
            opening = next((line for line in lines if line[:1].isalnum()), name or "agent")
            needed["description"] = shortened(opening, _LONGEST_DESCRIPTION)
        return needed


class OutputStyle(Plain):
    title = "a Claude Code output style"
    file_name = "style.md"
    notes = _NOTES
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

    def read(self, text: str, form: TextForm) -> _StyleReading:
        return _StyleReading(text, form, self.keys)
