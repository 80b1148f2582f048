"""The base class for a coding tool's agents in Markdown, which checks them against the tool's rules."""

import re
from collections.abc import Iterator, Mapping, Sequence
from functools import cache
from typing import Any, Self

from persona_tui.formats.agents.defaults import default_description
from persona_tui.formats.agents.documentation import is_documentation, is_reference_page
from persona_tui.formats.agents.header_checks import unfenced_header_findings
from persona_tui.formats.agents.value_types import ValueType, value_type
from persona_tui.formats.base import PersonaState
from persona_tui.formats.file_probe import FileProbe
from persona_tui.formats.front_matter_keys import Key
from persona_tui.formats.markdown.extra_keys import LIST_KINDS, KeyKinds
from persona_tui.formats.markdown.format import MarkdownFormat
from persona_tui.formats.markdown.parsing import ParsedMarkdown
from persona_tui.formats.parsed_text import ParsedText
from persona_tui.formats.places import place_of
from persona_tui.formats.project_root import project_root
from persona_tui.formats.settings.applying import in_project
from persona_tui.formats.settings.commands import server_grants
from persona_tui.formats.settings.keys import DataPath, Keys
from persona_tui.formats.settings.kinds import SettingsKind
from persona_tui.formats.tool_folders import ToolFolders
from persona_tui.formats.tools import Tools
from persona_tui.model.access import Access, Grant
from persona_tui.model.encoding import Encoding
from persona_tui.model.fields import Values
from persona_tui.model.findings import Finding
from persona_tui.model.lint_rules import MISSING_RULES, LintRule, Severity
from persona_tui.model.suggestions import VERY_LIKELY, did_you_mean, nearest, suggestion
from persona_tui.model.text import quoted
from persona_tui.syntax.front_matter import entries_of
from persona_tui.syntax.front_matter_layout import Dialect, find_layout

_NOT_AGENT_FOLDERS = {"commands", "command", "skills", "rules", "prompts", "instructions"}
_MAX_UNKNOWN_KEYS = 50


class MarkdownAgentFormat(MarkdownFormat):
    """A subclass lists its runtime's folders, keys and rules, and defines `access`."""

    is_called_by_description = True
    body_help = "The agent's system prompt."
    layout = MarkdownFormat.layout._replace(file_name="agent.md")
    tool_folders: ToolFolders
    tools: Tools
    signs: re.Pattern[str]
    """What only this runtime's front matter has. It identifies a file that is in no runtime's folder."""
    rejection: str
    """What the runtime does with a bad file, as the start of a sentence."""
    required_keys: tuple[str, ...] = ()
    other_keys: tuple[str, ...] = ()
    """The keys that the runtime knows, besides those in `declared`."""
    rejects_unknown_keys = False
    types: Mapping[str, ValueType] = {}
    """The keys that the runtime accepts in one type only."""
    known: Sequence[Key] = ()
    settings: Sequence[SettingsKind] = ()
    """The runtime's settings files."""

    def __init__(self, kinds: KeyKinds = ()) -> None:
        # A file may have a list where a text is declared, as for Copilot's models. Leaving the declared
        # key out gives it a list field instead.
        list_keys = {name for name, kind in kinds if kind in LIST_KINDS}
        list_keys.discard("description")
        declared = []
        for key in self.declared:
            is_nested = len(key.path) > 1
            if key.field.is_list or is_nested or key.path[0] not in list_keys:
                declared.append(key)
        self.declared = declared
        super().__init__(kinds)

    @classmethod
    def recognises(cls, probe: FileProbe) -> bool:
        return probe.suffix == ".md" and cls.fits(probe)

    @classmethod
    def fits(cls, probe: FileProbe) -> bool:
        layout = find_layout(probe.text, Dialect.USUAL)
        if place := place_of(probe.path):
            # A runtime that requires no key loads even a page of notes as an agent.
            if cls.required_keys and is_reference_page(probe, layout):
                return False
            return place in cls.tool_folders.paths and not is_documentation(probe, layout)
        has_double_suffix = cls.layout.suffix_of(probe.path.name).count(".") > 1  # Such as .agent.md.
        if has_double_suffix:
            return True
        nearest_folders = set(probe.path.parent.parts[-2:])
        if "description" not in layout.top_keys or nearest_folders & _NOT_AGENT_FOLDERS:
            return False
        return bool(cls.signs.search(probe.text, 0, layout.end)) and not is_documentation(probe, layout)

    @classmethod
    def runtime_keys(cls) -> list[str]:
        """Return every top-level key that the runtime knows."""
        declared_names = [key.path[0] for key in cls.declared]
        return [*declared_names, *cls.other_keys]

    def read(self, text: str, encoding: Encoding) -> ParsedText:
        return ParsedMarkdownAgent(text, encoding, self.keys, self)

    def required(self, values: Values) -> Values:
        return default_description(values)

    def access_in_project(self, state: PersonaState) -> Access | None:
        access = self.access(state)
        if access is None or self.location is None:
            return access
        return in_project(access, project_root(self.location.path), self.settings)

    def yaml_finding(self, parsed: "ParsedMarkdownAgent", finding: Finding) -> Finding:
        """Reword a finding of invalid YAML to say what this runtime does about it."""
        return finding.as_error(f"{self.label} skips this file")

    def key_findings(self, parsed: "ParsedMarkdownAgent") -> Iterator[Finding]:
        """Yield what else the runtime would reject or ignore."""
        return iter(())

    def unknown_key_finding(self, parsed: "ParsedMarkdownAgent", key: str) -> Finding | None:
        """Report a key that the runtime rejects, or a likely typo. Many files add keys of their own."""
        known_keys = self.runtime_keys()
        if self.rejects_unknown_keys:
            message = f"{self.rejection}, as it does not know the key `{key}`; {suggestion(key, known_keys)}"
            return parsed.key_finding(key, LintRule.UNKNOWN_KEY, message, Severity.ERROR)
        if meant := nearest(key, known_keys, VERY_LIKELY):
            message = f"{self.label} ignores the key `{key}`; {did_you_mean(meant)}"
            return parsed.key_finding(key, LintRule.UNKNOWN_KEY, message, Severity.WARNING)
        return None


class ParsedMarkdownAgent(ParsedMarkdown):
    dialect = Dialect.USUAL

    def __init__(
        self, text: str, encoding: Encoding, keys: Sequence[Key], agent_format: MarkdownAgentFormat
    ) -> None:
        super().__init__(text, encoding, keys)
        self.format = agent_format

    def with_text(self, text: str) -> Self:
        return type(self)(text, self.encoding, self.keys, self.format)

    def findings(self) -> Iterator[Finding]:
        if self.front.layout.opener is not None:
            effect = f"{self.format.label} does not read its front matter"
            yield from self.opening_findings(effect, may_have_bom=True)
        elif not self.format.required_keys:  # Otherwise the missing keys are reported.
            yield from unfenced_header_findings(self.text, self.format.runtime_keys(), self.format.label)
        for finding in super().findings():
            if finding.rule is LintRule.INVALID_YAML:
                yield self.format.yaml_finding(self, finding)
            else:
                yield finding
        yield from self._wrong_type_findings()
        yield from self._missing_key_findings()
        yield from self._unknown_key_findings()
        yield from self.format.key_findings(self)

    def key_finding(
        self, name: str, rule: LintRule, message: str, severity: Severity | None = None
    ) -> Finding:
        """Return a finding on the line of a top-level key, or on the first line if the key is absent."""
        entry = self.front.entries.get(name)
        offset = entry.key.start if entry else 0
        return self.finding(rule, offset, message, self._field_of(name), severity=severity)

    def unknown_tool_finding(self, tool: str, effect: str, severity: Severity) -> Finding:
        known_tools = self.format.tools.kinds
        # A file that was copied from another runtime has names such as Read, for read_file.
        likely_name = tool
        for name in known_tools:
            if name.startswith(tool.lower()):
                likely_name = name
                break
        message = f"{effect} the tool {quoted(tool)}; {suggestion(likely_name, known_tools)}"
        return self.key_finding("tools", LintRule.UNKNOWN_TOOL, message, severity)

    def _field_of(self, key_name: str) -> str | None:
        for key in self.keys:
            if key.path[0] == key_name:
                return key.field.name
        return None

    def _wrong_type_findings(self) -> Iterator[Finding]:
        for name, expected in self.format.types.items():
            entry = self.front.entries.get(name)
            if entry and value_type(entry.value) is not expected:
                message = f"{self.format.rejection}, as `{name}` is not {expected}; change it, or its quotes"
                yield self.key_finding(name, LintRule.WRONG_TYPE, message)

    def _missing_key_findings(self) -> Iterator[Finding]:
        for name in self.format.required_keys:
            if not self.values.get(name):
                message = f"{self.format.rejection}, as it has no {name}; add one"
                yield self.key_finding(name, MISSING_RULES[name], message)

    def _unknown_key_findings(self) -> Iterator[Finding]:
        known_keys = set(self.format.runtime_keys())
        unknown_keys = [name for name in self.front.entries if name not in known_keys]
        for name in unknown_keys[:_MAX_UNKNOWN_KEYS]:
            if finding := self.format.unknown_key_finding(self, name):
                yield finding


def front_matter_data(parsed: ParsedText) -> Mapping[str, Any]:
    """Return the front matter as nested data, in the file's order. Every scalar is text."""
    assert isinstance(parsed, ParsedMarkdown)
    return {name: entry.value.data() for name, entry in parsed.front.entries.items()}


def front_matter_keys(parsed: ParsedMarkdown) -> Keys:
    entries_by_name = cache(entries_of)  # A long map is asked for each of its keys.

    def line_of(path: DataPath) -> int:
        name, *steps = path
        entry = parsed.front.entries[str(name)]
        node = entry.value
        offset = entry.key.start
        for step in steps:
            if isinstance(step, int):
                node = node.items[step]
                offset = node.start
            else:
                key, node, _ = entries_by_name(node)[step]
                offset = key.start
        return parsed.lines.at(offset)

    return Keys("", front_matter_data(parsed), line_of)


def declared_servers(parsed: ParsedText, key: str) -> list[Grant]:
    """Return the MCP servers that a map in the front matter declares."""
    return server_grants(front_matter_data(parsed).get(key))
