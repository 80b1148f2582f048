"""Codex's agents, which are TOML, as version 0.177 reads them."""

import re
from collections.abc import Iterator, Mapping
from dataclasses import replace
from pathlib import Path
from typing import Any

from persona_tui.formats.agent import CodingAgent
from persona_tui.formats.agents.table_agent import DESCRIPTION, needed_description
from persona_tui.formats.base import Format, PersonaState
from persona_tui.formats.body import body_field, body_prompt
from persona_tui.formats.export_option import ExportOption
from persona_tui.formats.file_probe import FileProbe
from persona_tui.formats.layout import FileLayout
from persona_tui.formats.markdown import SETTINGS
from persona_tui.formats.parsed_text import ParsedText
from persona_tui.formats.places import place_of
from persona_tui.formats.tool_folders import ToolFolders
from persona_tui.formats.tools import Tools
from persona_tui.model.access import ABILITIES, DELEGATE, EDIT, MCP_SERVER, READ, SEARCH, SHELL, Access, Grant
from persona_tui.model.encoding import Encoding
from persona_tui.model.errors import PersonaError
from persona_tui.model.fields import MODEL, PROSE, Field, Guard, Kind, Values
from persona_tui.model.findings import Finding, utf8_fix
from persona_tui.model.lint_rules import MISSING_RULES, LintRule, Severity
from persona_tui.model.persona import COMMON_FIELD
from persona_tui.model.prompt import Prompt
from persona_tui.model.suggestions import did_you_mean, nearest
from persona_tui.syntax import toml_table
from persona_tui.syntax.toml_strings import toml_string

_INSTRUCTIONS, _SANDBOX, _READ_ONLY = "developer_instructions", "sandbox_mode", "read-only"
_SKIPS = "Codex skips this file"
_OPTIONAL: dict[str, Any] = {"section": SETTINGS, "optional": True, "in_prompt": False}
_FIELDS = (
    replace(COMMON_FIELD["name"], help="What the main agent calls it by.", **_OPTIONAL),
    replace(DESCRIPTION.field, section="Prompt"),
    replace(body_field("Its instructions."), section="Prompt", aliases=(_INSTRUCTIONS,)),
    replace(COMMON_FIELD[MODEL], help="A model's id.", aliases=("model",), unset="the parent's", **_OPTIONAL),
    Field("model_reasoning_effort", "Effort", Kind.LINE, "Such as low, medium or high.", **_OPTIONAL),
    Field(
        _SANDBOX,
        "Sandbox",
        Kind.CHOICE,
        "Codex checks this, but applies the parent's. Start the session with `-s read-only`.",
        choices=(_READ_ONLY, "workspace-write", "danger-full-access"),
        guard=Guard(added="sandbox changed", unset="sandbox removed", safe=(_READ_ONLY,)),
        **_OPTIONAL,
    ),
)
_KEY_OF = {field.name: field.key for field in _FIELDS} | {MODEL: "model"}
# An agent's file can hold any setting of config.toml, so only keys that are certainly not one are errors.
_FOREIGN_KEYS = (
    "color",
    "disallowedTools",
    "permissionMode",
    "maxTurns",
    "mcpServers",
    "temperature",
    "prompt",
)
_LINE_START = re.compile(r"""^[ \t]*(?:\[|["']?(\w+)["']?[ \t]*=[ \t]*)|\"\"\"|'''""", re.MULTILINE)


class ParsedCodex(ParsedText):
    def __init__(self, text: str, encoding: Encoding) -> None:
        self.encoding = encoding
        self.text = text
        self.keys = toml_table.parse(text)
        texts = {name: self.keys.get(key) for name, key in _KEY_OF.items()}
        self.values = {name: value if isinstance(value, str) else None for name, value in texts.items()}
        self.values |= {PROSE: self.values[PROSE] or ""}
        self.key_spans = _key_spans(text)
        self.spans = {name: self.key_spans[key] for name, key in _KEY_OF.items() if key in self.key_spans}

    def write(self, changes: Values) -> "ParsedCodex":
        import tomlkit

        document = tomlkit.parse(self.text)
        for name, value in changes.items():
            key, start = _KEY_OF[name], self.start_of(name)
            if value is None:
                document.pop(key, None)
            else:
                opening = ""
                if name in self.spans:
                    opening = self.text[start : start + 80].partition("=")[2].strip(" ")
                document[key] = tomlkit.value(toml_string(str(value), str(self.values[name] or ""), opening))
        result = ParsedCodex(tomlkit.dumps(document), self.encoding)
        if wrong := next((name for name in changes if result.values[name] != changes[name]), None):
            raise PersonaError(f"{_KEY_OF[wrong]} would not read back the same", "edit the source")
        return result

    def extras(self) -> Mapping[str, str]:
        return {f"{key}:": "" for key in self.keys if key not in _KEY_OF.values()}

    def findings(self) -> Iterator[Finding]:
        if self.encoding.codec != "utf-8":
            message = f"{_SKIPS}, as it is not UTF-8; convert it"
            yield Finding(LintRule.ENCODING, message, fix=utf8_fix(self.encoding))
        if not str(self.values[PROSE]).strip():
            yield self._at(
                _INSTRUCTIONS, LintRule.EMPTY_PROMPT, f"{_SKIPS}, as it has no {_INSTRUCTIONS}; write them"
            )
        for key in (key for key in ("name", "description") if key not in self.keys):
            message = f"{_SKIPS} unless config.toml gives it a {key}; add one here"
            yield self._at(key, MISSING_RULES[key], message, Severity.WARNING)
        for key, value in self.keys.items():
            is_tool_list = key == "tools" and not isinstance(value, dict)
            if key in _KEY_OF.values():
                if not isinstance(value, str):
                    yield self._at(
                        key, LintRule.WRONG_TYPE, f"{_SKIPS}, as `{key}` is not text; put quotes around it"
                    )
                elif key in ("name", "description") and not value.strip():
                    yield self._at(key, MISSING_RULES[key], f"{_SKIPS}, as its {key} is blank; write one")
            elif meant := nearest(key, list(_KEY_OF.values()), 0.88):
                message = f"{_SKIPS}, as it has no key `{key}`; {did_you_mean(meant)}"
                yield self._at(key, LintRule.UNKNOWN_KEY, message, Severity.ERROR)
            elif key in _FOREIGN_KEYS or is_tool_list or (key == "nickname_candidates" and not value):
                message = f"{_SKIPS}, as it takes no such `{key}`; remove it"
                yield self._at(key, LintRule.UNKNOWN_KEY, message, Severity.ERROR)
        if self.values[_SANDBOX] == _READ_ONLY:
            message = "Codex applies the parent's sandbox, so this agent can write; start with `-s read-only`"
            summary = "a read-only sandbox_mode, which Codex does not apply"
            yield replace(self._at(_SANDBOX, LintRule.IGNORED_SANDBOX, message), summary=summary)

    def _at(self, key: str, rule: LintRule, message: str, severity: Severity | None = None) -> Finding:
        field = next((name for name, own in _KEY_OF.items() if own == key), None)
        return self.finding(rule, self.key_spans.get(key, (0, 0))[0], message, field, severity=severity)


def _key_spans(text: str) -> dict[str, tuple[int, int]]:
    """Return where each top-level key is, up to the next. The parser gives no positions."""
    starts, position = [], 0
    while found := _LINE_START.search(text, position):
        position = found.end()
        if found[0] in ('"""', "'" * 3):
            position = text.find(found[0], position) % (len(text) + 1) + 3
        elif found[1]:
            starts.append((found[1], found.start()))
        else:
            break
    ends = [*(start for _, start in starts[1:]), found.start() if found else len(text)]
    return {key: (start, end) for (key, start), end in zip(starts, ends, strict=False)}


class _CodexTools(Tools):
    def limit_to(self, tools: tuple[str, ...]) -> Values:
        return {_SANDBOX: None if EDIT in tools else _READ_ONLY}


class _CodexAgent(CodingAgent):
    def why_not_agent(self, text: str) -> str:
        return "no instructions"


class CodexFormat(Format):
    name = runtime = "codex"
    title = "a Codex agent"
    label = "Codex"
    layout = FileLayout("agent.toml", patterns=("*.toml",), stands_for_folder=False)
    agent = _CodexAgent(".codex/agents/{}.toml", shares_suffix=True)
    tool_folders: ToolFolders = ToolFolders((".codex/agents",), loads_hidden=True)
    tools = _CodexTools(
        {name: name for name in ABILITIES},
        {name: (name,) for name in ABILITIES},
        takes_others=False,
        can_be_limited=False,
    )
    export = ExportOption(agent.project_path, "an agent in .codex/agents", is_common=True)
    is_called_by_description = True
    fields = _FIELDS
    language = "toml"
    own_model = r"(?:gpt-|o\d|codex)\S*"
    caveat = "Codex sends this as a developer message after its own, and only in a trusted project."

    @classmethod
    def recognises(cls, probe: FileProbe) -> bool:
        if probe.suffix != ".toml":
            return False
        has_instructions = probe.path.name != "config.toml" and re.search(
            rf"(?m)^{_INSTRUCTIONS} *=", probe.text
        )
        return place_of(probe.path) in cls.tool_folders.paths or bool(has_instructions)

    def read(self, text: str, encoding: Encoding) -> ParsedCodex:
        return ParsedCodex(text, encoding)

    def default_text(self) -> str:
        return ""

    def prompt(self, values: Values) -> Prompt:
        return body_prompt(values)

    def access(self, state: PersonaState) -> Access:
        parsed = state.parsed
        assert isinstance(parsed, ParsedCodex)
        features, servers = (
            table if isinstance(table := parsed.keys.get(key), dict) else {}
            for key in ("features", "mcp_servers")
        )
        denied = (
            (READ, SEARCH, SHELL) if features.get("shell_tool") is False else ()
        )  # It reads through the shell.
        held_back: tuple[str, ...] = ()
        limits = {}
        if state.values[_SANDBOX] == _READ_ONLY:
            held_back = (EDIT, SHELL, DELEGATE)
            limits = dict.fromkeys((EDIT, SHELL), "in a read-only sandbox that Codex does not apply")
        given = [name for name in ABILITIES if name not in denied]
        grants = [Grant(name, name, "as its parent", limit=limits.get(name, "")) for name in given]
        return Access(
            (*grants, *(Grant(MCP_SERVER, name) for name in servers)), True, denied, held_back=held_back
        )

    def name_scope(self, path: Path) -> Path:
        return next((folder for folder in path.parents if folder.name == "agents"), path.parent)

    def required(self, values: Values) -> Values:
        return {**needed_description(values), PROSE: str(values[PROSE]) or "Do the task that you are given."}
