"""The format of a SOUL.md."""

from collections.abc import Iterator
from dataclasses import replace
from itertools import pairwise
from pathlib import Path, PurePath
from typing import Self

from persona_tui.formats.base import PersonaState
from persona_tui.formats.export_option import ExportOption
from persona_tui.formats.file_probe import FileProbe
from persona_tui.formats.layout import FileLayout
from persona_tui.formats.markdown.format import PATTERNS, MarkdownFormat
from persona_tui.formats.markdown.keys import DESCRIPTION, MODEL, SETTINGS, TONE, TOOLS, in_extra_section
from persona_tui.formats.places import without_archive
from persona_tui.formats.soul.files import AGENTS, BUNDLE, FILES, IDENTITY, SOUL
from persona_tui.formats.soul.identity import IDENTITY_KEYS
from persona_tui.formats.soul.parsing import ParsedSoul
from persona_tui.formats.soul.prompt import PromptFile, hermes_prompt, openclaw_prompt
from persona_tui.model.encoding import Encoding
from persona_tui.model.fields import PROSE
from persona_tui.model.findings import Finding
from persona_tui.model.lint_rules import LintRule
from persona_tui.model.request import Chat, Request

_CLAUDE_FOLDERS = ((".claude", "agents"), (".claude", "output-styles"))


class SoulFormat(MarkdownFormat):
    title = "a SOUL.md"
    label = "SOUL.md"
    key_facts = "persona_tui.formats.common_key_facts:SOUL"
    layout = FileLayout(
        SOUL,
        patterns=PATTERNS,
        is_name_conclusive=True,
        other_folder_files=(SOUL.lower(),),
        hidden_folders=(".hermes", ".openclaw"),
        private_files=("USER.md", "MEMORY.md"),
    )
    export = ExportOption("{}/SOUL.md", "for OpenClaw and Hermes", is_common=True)
    runtime = "openclaw"
    bundle = BUNDLE
    notes = {SETTINGS: "The name, the look and the vibe are saved in IDENTITY.md, for OpenClaw."}
    caveat = "OpenClaw adds its own prompt, and the private USER.md and MEMORY.md."
    body_help = "The text of SOUL.md: who the agent is, in free Markdown."
    declared = tuple(replace(key, field=replace(key.field, in_prompt=True)) for key in IDENTITY_KEYS)
    known = in_extra_section(DESCRIPTION, MODEL, TOOLS, TONE)

    @classmethod
    def recognises(cls, probe: FileProbe) -> bool:
        """Accept any SOUL.md. The other formats with a file of that name are asked first."""
        return cls.fits(probe)

    @classmethod
    def fits(cls, probe: FileProbe) -> bool:
        name = probe.path.name
        if name in FILES:
            return True
        # In lower case, identity.md is more likely a page about logging in, and soul.md can name an agent.
        if name.lower() != SOUL.lower():
            return False
        folder_pairs = pairwise(without_archive(probe.path).parent.parts)
        return not any(pair in _CLAUDE_FOLDERS for pair in folder_pairs)

    @classmethod
    def for_file(cls, probe: FileProbe) -> Self:
        if probe.path.name == IDENTITY:
            probe = FileProbe(probe.path, probe.sibling(SOUL) or probe.sibling(SOUL.lower()))
        return super().for_file(probe)

    def read(self, text: str, encoding: Encoding) -> ParsedSoul:
        return ParsedSoul(text, encoding, self.keys)

    def request(self, state: PersonaState, chat: Chat) -> Request:
        parsed = state.parsed
        assert isinstance(parsed, ParsedSoul)
        if self._is_for_hermes():
            return Request.of(hermes_prompt(parsed.soul.text), chat)
        files = [
            PromptFile(AGENTS, self._agents_text()),
            PromptFile(SOUL, parsed.soul.text, PROSE, parsed.encoding.newline),
            PromptFile(IDENTITY, parsed.identity.text, "name", parsed.encoding.of(IDENTITY).newline),
        ]
        return Request.of(openclaw_prompt(files), chat)

    def location_findings(self) -> Iterator[Finding]:
        if self.location is None:
            return
        name = self.location.path.name
        if name != SOUL and name.upper() == SOUL.upper():
            message = (
                f"where file names have case, OpenClaw and Hermes do not find {name}; rename it to {SOUL}"
            )
            yield Finding(LintRule.FILE_NAME, message)
        if not self._is_for_hermes():
            from persona_tui.formats.soul.checks import link_findings

            yield from link_findings(Path(self.location.path))

    def _is_for_hermes(self) -> bool:
        return self.location is not None and ".hermes" in self.location.path.parts

    def _agents_text(self) -> str:
        if self.location is None:
            return ""
        return FileProbe(PurePath(AGENTS), self.location.sibling(AGENTS)).text
