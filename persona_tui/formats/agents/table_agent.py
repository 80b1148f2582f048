"""What the agents of coding tools share: where they are found, and a base class for the simple ones."""

import re
from collections.abc import Iterator, Mapping, Sequence
from typing import Any, Self

from persona_tui.formats.base import PersonaState
from persona_tui.formats.file_probe import FileProbe
from persona_tui.formats.front_matter_keys import Key, Style, custom_key
from persona_tui.formats.markdown import KeyKinds, MarkdownFormat, ParsedMarkdown
from persona_tui.formats.parsed_text import ParsedText
from persona_tui.formats.places import place_of
from persona_tui.formats.tool_folders import ToolFolders
from persona_tui.formats.tools import Tools
from persona_tui.model.access import MCP_SERVER, Grant
from persona_tui.model.encoding import Encoding
from persona_tui.model.fields import PROSE, Kind, Rule, Value, Values, number_in
from persona_tui.model.findings import Finding
from persona_tui.model.lint_rules import MISSING_RULES, LintRule, Severity
from persona_tui.model.suggestions import VERY_LIKELY, did_you_mean, nearest, suggestion
from persona_tui.model.text import quoted, shortened
from persona_tui.syntax.front_matter_layout import Dialect, FrontMatterLayout, find_layout
from persona_tui.syntax.yaml_tree import Node

DESCRIPTION = custom_key("description", "Description", Kind.PROSE, "When work should be handed to it.")
WHOLE_NUMBER = Rule("a whole number above 0", lambda text: bool(re.fullmatch("0*[1-9][0-9]*", text)))
NUMBER = Rule("a number", lambda text: number_in(text) is not None and "," not in text)
DOCUMENTS = {"readme", "skill", "claude", "agents", "changelog", "contributing", "license", "index"}

_NOT_AGENT_FOLDERS = {"commands", "command", "skills", "rules", "prompts", "instructions"}
_LONGEST_DESCRIPTION = 200
TEXT, A_NUMBER, A_SWITCH = "text", "a number", "true or false"
_MAX_HINTS = 50


def number_key(name: str, label: str, help: str, rule: Rule) -> Key:
    return custom_key(name, label, Kind.LINE, help, style=Style.NUMBER, rule=rule, unset="the usual")


def is_document(probe: FileProbe, layout: FrontMatterLayout) -> bool:
    stem = probe.path.stem
    return stem.lower() in DOCUMENTS and (stem.isupper() or not layout.top_keys >= {"name", "description"})


def needed_description(values: Values) -> dict[str, Value]:
    """Return a description for a new agent that has none: the opening of its prose."""
    if values.get("description"):
        return {}
    lines = (line.strip() for line in str(values.get(PROSE) or "").split("\n"))
    opening = (line for line in lines if line[:1].isalnum() and not line.startswith("Your name is "))
    text = next(opening, str(values.get("name") or "agent"))
    return {"description": shortened(text.replace("\\n", " "), _LONGEST_DESCRIPTION)}


class TableAgent(MarkdownFormat):
    """An agent in Markdown. A subclass lists its runtime's folders, keys and rules, and gives its access."""

    is_called_by_description = True
    body_help = "The agent's system prompt."
    layout = MarkdownFormat.layout._replace(file_name="agent.md")
    tool_folders: ToolFolders
    tools: Tools
    signs: re.Pattern[str]
    """What only this runtime's front matter has. It tells a file that is in no runtime's folder."""
    rejection: str
    """What the runtime does with a bad file, as the start of a sentence."""
    required_keys: tuple[str, ...] = ()
    other_keys: tuple[str, ...] = ()
    """The keys that it knows, besides those in `declared`."""
    rejects_unknown_keys = False
    types: Mapping[str, str] = {}
    """The keys that it takes in one type only, each with `text`, `a number` or `true or false`."""
    known: Sequence[Key] = ()

    def __init__(self, kinds: KeyKinds = ()) -> None:
        # Where the file has a list in place of a text, as for Copilot's models, it gets a field to match.
        lists = {name for name, kind in kinds if kind in (Kind.WORDS, Kind.SENTENCES)}
        self.declared = [
            key for key in self.declared if key.field.is_list or key.path[0] not in lists - {"description"}
        ]
        super().__init__(kinds)

    @classmethod
    def recognises(cls, probe: FileProbe) -> bool:
        return probe.suffix == ".md" and cls.fits(probe)

    @classmethod
    def fits(cls, probe: FileProbe) -> bool:
        layout = find_layout(probe.text, Dialect.USUAL)
        if place := place_of(probe.path):
            return place in cls.tool_folders.paths and not is_document(probe, layout)
        if cls.layout.suffix_of(probe.path.name).count(".") > 1:
            return True
        if "description" not in layout.top_keys or _NOT_AGENT_FOLDERS & set(probe.path.parent.parts[-2:]):
            return False
        return bool(cls.signs.search(probe.text, 0, layout.end)) and not is_document(probe, layout)

    def read(self, text: str, encoding: Encoding) -> ParsedText:
        return ParsedTableAgent(text, encoding, self.keys, self)

    def required(self, values: Values) -> Values:
        return needed_description(values)

    def yaml_finding(self, parsed: "ParsedTableAgent", finding: Finding) -> Finding:
        """Return what invalid YAML means for this runtime."""
        return finding.as_error(f"{self.label} skips this file")

    def key_findings(self, parsed: "ParsedTableAgent") -> Iterator[Finding]:
        """Yield what else the runtime would reject or ignore."""
        return iter(())

    def unknown_key(self, key: str) -> tuple[str, Severity] | None:
        """Return what to say of a key that the runtime does not know. Many files add keys of their own."""
        known = [*(one.path[0] for one in type(self).declared), *self.other_keys]
        if self.rejects_unknown_keys:
            return (
                f"{self.rejection}, as it does not know the key `{key}`; {suggestion(key, known)}",
                Severity.ERROR,
            )
        if meant := nearest(key, known, VERY_LIKELY):
            return f"{self.label} ignores the key `{key}`; {did_you_mean(meant)}", Severity.WARNING
        return None


def _type_of(node: Node) -> str | None:
    """These runtimes read YAML 1.2, in which `no` and `12:30` are text."""
    if node.kind != "scalar":
        return None
    if node.is_plain and node.text.lower() in ("true", "false"):
        return A_SWITCH
    return A_NUMBER if node.is_plain and re.fullmatch(r"[-+]?[\d.]*\d", node.text) else TEXT


def keys_of(state: PersonaState) -> Mapping[str, Any]:
    """Return the front matter as nested data, in the file's order. Every scalar is text."""
    parsed = state.parsed
    assert isinstance(parsed, ParsedMarkdown)
    return {name: entry.value.data() for name, entry in parsed.front.entries.items()}


def own_servers_of(state: PersonaState, key: str) -> list[Grant]:
    """Return the MCP servers that a map in the front matter declares."""
    servers = keys_of(state).get(key)
    return [Grant(MCP_SERVER, name) for name in servers] if isinstance(servers, dict) else []


class ParsedTableAgent(ParsedMarkdown):
    dialect = Dialect.USUAL

    def __init__(self, text: str, encoding: Encoding, keys: Sequence[Key], format: TableAgent) -> None:
        super().__init__(text, encoding, keys)
        self.format = format

    def with_text(self, text: str) -> Self:
        return type(self)(text, self.encoding, self.keys, self.format)

    def at_key(self, name: str, rule: LintRule, message: str, severity: Severity | None = None) -> Finding:
        field = next((key.field.name for key in self.keys if key.path[0] == name), None)
        start = entry.key.start if (entry := self.front.entries.get(name)) else 0
        return self.finding(rule, start, message, field, severity=severity)

    def findings(self) -> Iterator[Finding]:
        format, entries = self.format, self.front.entries
        if self.front.layout.opener is not None:
            yield from self.opening_findings(
                f"{format.label} does not read its front matter", may_have_bom=True
            )
        for finding in super().findings():
            yield format.yaml_finding(self, finding) if finding.rule is LintRule.INVALID_YAML else finding
        for name, wanted in format.types.items():
            if name in entries and _type_of(entries[name].value) != wanted:
                message = f"{format.rejection}, as `{name}` is not {wanted}; change it, or its quotes"
                yield self.at_key(name, LintRule.WRONG_TYPE, message)
        for name in (name for name in format.required_keys if not self.values.get(name)):
            yield self.at_key(name, MISSING_RULES[name], f"{format.rejection}, as it has no {name}; add one")
        known = {*(key.path[0] for key in type(format).declared), *format.other_keys}
        for name in [name for name in entries if name not in known][:_MAX_HINTS]:
            if found := format.unknown_key(name):
                yield self.at_key(name, LintRule.UNKNOWN_KEY, *found)
        yield from format.key_findings(self)

    def unknown_tool(self, tool: str, effect: str, severity: Severity) -> Finding:
        # A file that was copied from another runtime has names such as Read, for read_file.
        longer = next((name for name in self.format.tools.kinds if name.startswith(tool.lower())), tool)
        hint = suggestion(longer, self.format.tools.kinds)
        return self.at_key(
            "tools", LintRule.UNKNOWN_TOOL, f"{effect} the tool {quoted(tool)}; {hint}", severity
        )
