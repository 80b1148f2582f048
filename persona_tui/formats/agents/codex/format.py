"""The format of a Codex agent."""

import re
from collections.abc import Iterator
from pathlib import Path

from persona_tui.formats.agent import CodingAgent
from persona_tui.formats.agents.codex.access import CodexTools, codex_access
from persona_tui.formats.agents.codex.fields import FIELDS, INSTRUCTIONS
from persona_tui.formats.agents.codex.parsing import ParsedCodex
from persona_tui.formats.agents.codex.settings import with_codex_settings
from persona_tui.formats.agents.defaults import DEFAULT_PROMPT, default_description
from persona_tui.formats.base import Format, PersonaState
from persona_tui.formats.body import body_prompt
from persona_tui.formats.export_option import ExportOption
from persona_tui.formats.file_probe import FileProbe
from persona_tui.formats.layout import FileLayout
from persona_tui.formats.places import place_of
from persona_tui.formats.project_root import project_root
from persona_tui.formats.tool_folders import ToolFolders
from persona_tui.model.access import ABILITIES, Access
from persona_tui.model.encoding import Encoding
from persona_tui.model.fields import PROSE, Values
from persona_tui.model.findings import Finding
from persona_tui.model.patterns import lazy_pattern
from persona_tui.model.prompt import Prompt

_INSTRUCTIONS_LINE = lazy_pattern(f"^{INSTRUCTIONS} *=", re.MULTILINE)


class _CodexAgent(CodingAgent):
    def why_not_agent(self, text: str) -> str:
        return "no instructions"


class CodexFormat(Format):
    name = runtime = "codex"
    title = "a Codex agent"
    label = "Codex"
    key_facts = "persona_tui.formats.agents.codex.key_facts:AGENT"
    layout = FileLayout("agent.toml", patterns=("*.toml",), stands_for_folder=False)
    agent = _CodexAgent(".codex/agents/{}.toml", shares_suffix=True)
    tool_folders: ToolFolders = ToolFolders((".codex/agents",), loads_hidden=True)
    tools = CodexTools(
        {name: name for name in ABILITIES},
        {name: (name,) for name in ABILITIES},
        takes_others=False,
        can_be_limited=False,
    )
    export = ExportOption(agent.project_path, "an agent in .codex/agents", is_common=True)
    is_called_by_description = True
    fields = FIELDS
    language = "toml"
    own_model = r"(?:gpt-|o\d|codex)\S*"
    caveat = "Codex sends this as a developer message after its own, and only in a trusted project."

    @classmethod
    def recognises(cls, probe: FileProbe) -> bool:
        if probe.suffix != ".toml":
            return False
        if place_of(probe.path) in cls.tool_folders.paths:
            return True
        return probe.path.name != "config.toml" and bool(_INSTRUCTIONS_LINE.search(probe.text))

    def read(self, text: str, encoding: Encoding) -> ParsedCodex:
        return ParsedCodex(text, encoding)

    def default_text(self) -> str:
        return ""

    def prompt(self, values: Values) -> Prompt:
        return body_prompt(values)

    def access(self, state: PersonaState) -> Access:
        parsed = state.parsed
        assert isinstance(parsed, ParsedCodex)
        return codex_access(parsed, state.values)

    def access_in_project(self, state: PersonaState) -> Access:
        access = self.access(state)
        if self.location is None:
            return access
        return with_codex_settings(access, project_root(self.location.path))

    def project_findings(self, state: PersonaState) -> Iterator[Finding]:
        from persona_tui.formats.agents.codex.declaration import undeclared_key_findings

        parsed = state.parsed
        assert isinstance(parsed, ParsedCodex)
        return undeclared_key_findings(parsed.table, self.location.path if self.location else None)

    def name_scope(self, path: Path) -> Path:
        for folder in path.parents:
            if folder.name == "agents":
                return folder
        return path.parent

    def required(self, values: Values) -> Values:
        return {**default_description(values), PROSE: str(values[PROSE]) or DEFAULT_PROMPT}
