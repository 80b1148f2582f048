"""The format of Gemini CLI's commands, which are TOML."""

import re
from collections.abc import Iterator
from dataclasses import replace

from persona_tui.formats.base import FileKind, Format
from persona_tui.formats.body import body_field, body_prompt
from persona_tui.formats.file_probe import FileProbe
from persona_tui.formats.layout import FileLayout
from persona_tui.formats.markdown.keys import PROMPT_SECTION
from persona_tui.formats.project.command import CAVEAT, COMMANDS_FOLDER, CommandFormat
from persona_tui.formats.project.keys import COMMAND_DESCRIPTION
from persona_tui.formats.project.sources import Source
from persona_tui.formats.toml_fields import ParsedToml
from persona_tui.model.encoding import Encoding
from persona_tui.model.fields import PROSE, Values
from persona_tui.model.findings import Finding
from persona_tui.model.lint_rules import LintRule, Severity
from persona_tui.model.patterns import lazy_pattern
from persona_tui.model.prompt import Prompt

SOURCE = Source("Gemini CLI command", "gemini", "*.toml", (".gemini/commands",))

_PROMPT_LINE = lazy_pattern("^prompt *=", re.MULTILINE)


class ParsedGeminiCommand(ParsedToml):
    key_of_field = {"description": "description", PROSE: "prompt"}

    def findings(self) -> Iterator[Finding]:
        if "prompt" not in self.table:
            message = "Gemini CLI skips this command, as it has no `prompt`; add one"
            yield Finding(LintRule.MISSING_KEY, message, field=PROSE, severity_override=Severity.ERROR)
        for name, key in self.key_of_field.items():
            if not isinstance(self.table.get(key, ""), str):
                message = f"Gemini CLI skips this command, as `{key}` is not text; put it in quotes"
                yield self.field_finding(name, LintRule.WRONG_TYPE, message)


class GeminiCommandFormat(Format):
    kind = FileKind.COMMAND
    name = "toml"
    runtime = SOURCE.runtime
    title = "a Gemini CLI command"
    label = SOURCE.label
    key_facts = "persona_tui.formats.project.key_facts:GEMINI_COMMAND"
    layout = FileLayout(
        "command.toml", patterns=("*.toml",), stands_for_folder=False, loaded_folders=SOURCE.folders
    )
    fields = (
        replace(COMMAND_DESCRIPTION.field, section=PROMPT_SECTION),
        replace(body_field(CommandFormat.body_help), section=PROMPT_SECTION, aliases=("prompt", "body")),
    )
    language = "toml"
    caveat = CAVEAT

    @classmethod
    def recognises(cls, probe: FileProbe) -> bool:
        if SOURCE.covers(probe.path.as_posix()):
            return True
        # An extension keeps its commands in a folder of any name.
        is_among_commands = probe.suffix == ".toml" and COMMANDS_FOLDER in probe.path.parent.parts[-2:]
        return is_among_commands and bool(_PROMPT_LINE.search(probe.text))

    @classmethod
    def fits(cls, probe: FileProbe) -> bool:
        return cls.recognises(probe)

    def read(self, text: str, encoding: Encoding) -> ParsedGeminiCommand:
        return ParsedGeminiCommand(text, encoding)

    def default_text(self) -> str:
        return ""

    def prompt(self, values: Values) -> Prompt:
        return body_prompt(values)
