"""Summing up what a run of `check` found."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass

from persona_tui.formats.base import FileKind
from persona_tui.library.check import FileFinding
from persona_tui.render.kind_counts import counted_kinds


@dataclass(frozen=True)
class CheckReport:
    findings: Sequence[FileFinding]
    persona_count: int
    common_traits: Counter[str]
    """How many personas have each trait that is too common to report file by file."""
    archived_count: int = 0
    other_kinds: Sequence[FileKind] = ()
    """The kind of each checked file that is not a persona."""

    @property
    def has_errors(self) -> bool:
        return any(finding.is_error for _, finding in self.findings)

    def summary(self, was_fixing: bool) -> list[str]:
        """Return the lines to print after the findings."""
        if not self.findings:
            kinds = [FileKind.PERSONA] * self.persona_count + list(self.other_kinds)
            if len(kinds) == 1:
                return ["No problems found."]
            files = counted_kinds(kinds)
            if self.archived_count:
                files += f" ({self.archived_count} archived)"
            return [f"No problems found in {files}."]
        fixes = [finding.fix for _, finding in self.findings if finding.fix]
        certain_count = sum(fix.certain for fix in fixes)
        likely_count = len(fixes) - certain_count
        lines = []
        if certain_count and not was_fixing:
            lines.append(f"`check --fix` fixes {certain_count} of these.")
        if likely_count:
            lines.append(f"The app offers a likely fix for {likely_count} of these, in its list of problems.")
        return lines

    def common_trait_lines(self) -> list[str]:
        lines = []
        for trait, count in self.common_traits.items():
            if self.persona_count == 1:
                subject = "The persona" if self.other_kinds else "It"
                lines.append(f"{subject} has {trait}.")
            else:
                verb = "has" if count == 1 else "have"
                lines.append(f"{count} of {self.persona_count} {verb} {trait}.")
        return lines
