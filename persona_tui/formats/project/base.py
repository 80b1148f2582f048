"""The base class of the Markdown files that a coding tool loads, other than its agents."""

from collections.abc import Iterator, Sequence
from typing import Self

from persona_tui.formats.agents.documentation import is_agent_despite_name
from persona_tui.formats.file_probe import FileProbe
from persona_tui.formats.front_matter_keys import Key
from persona_tui.formats.markdown.extra_keys import KeyKinds, key_kinds
from persona_tui.formats.markdown.format import MarkdownFormat
from persona_tui.formats.parsed_text import ParsedText
from persona_tui.formats.project.parsing import ParsedProjectFile
from persona_tui.formats.project.sources import Source, first_covering
from persona_tui.model.encoding import Encoding
from persona_tui.model.findings import Finding


class ProjectFileFormat(MarkdownFormat):
    """A subclass is one kind of file. Its table has a row for each place where such files are kept."""

    sources: Sequence[Source]
    """The first row that covers a path describes that file. The last is also the default."""
    export = None
    key_facts = "persona_tui.formats.project.key_facts:MARKDOWN"
    known: Sequence[Key] = ()

    def __init__(self, kinds: KeyKinds = (), source: Source | None = None) -> None:
        self.source = source or self.sources[-1]
        self.label = self.source.label
        self.runtime = self.source.runtime
        self.has_imports = self.source.has_imports
        self.declared = self.source.keys
        if self.runtime == "copilot":
            self.key_facts = "persona_tui.formats.project.key_facts:COPILOT"
        super().__init__(kinds)

    @classmethod
    def source_of(cls, probe: FileProbe) -> Source | None:
        source = first_covering(cls.sources, probe.path)
        if source is None or is_agent_despite_name(probe):
            return None
        return source

    @classmethod
    def recognises(cls, probe: FileProbe) -> bool:
        return cls.source_of(probe) is not None

    @classmethod
    def fits(cls, probe: FileProbe) -> bool:
        return cls.recognises(probe)

    @classmethod
    def for_file(cls, probe: FileProbe) -> Self:
        return cls(key_kinds(probe.text), cls.source_of(probe))

    def read(self, text: str, encoding: Encoding) -> ParsedText:
        return ParsedProjectFile(text, encoding, self.keys, self.source, self.own_findings)

    def own_findings(self, parsed: ParsedProjectFile) -> Iterator[Finding]:
        """Yield the findings that only this kind of file can have."""
        return iter(())
