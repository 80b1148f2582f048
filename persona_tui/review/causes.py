"""Telling which changes to a text have one cause, such as a deleted section or a rewrite."""

from collections.abc import Sequence

from persona_tui.prose.instructions import Instruction, Section
from persona_tui.review.flag_types import Cause, FlagKind, FlagVerdict
from persona_tui.review.sentence_groups import SentenceGroup

_MIN_SENTENCES_REWRITTEN = 10
_MIN_SHARE_REWRITTEN = 0.5


class Causes:
    def __init__(self, groups: Sequence[SentenceGroup]) -> None:
        self._kept_sections: set[Section] = set()
        total = 0
        changed = 0
        for group in groups:
            total += len(group.old)
            if not group.has_same_words:
                changed += len(group.old)
            if group.old and group.new:
                self._kept_sections.update(group.old[0].section_path)
        self.is_rewrite = changed >= max(_MIN_SENTENCES_REWRITTEN, _MIN_SHARE_REWRITTEN * total)

    def cause_of(self, group: SentenceGroup, verdict: FlagVerdict) -> Cause:
        if self.is_rewrite:
            return Cause(FlagKind.REWRITTEN)
        if verdict.kind is FlagKind.REMOVED and not group.new:
            return Cause(verdict.kind, heading=self._place_of_removal(group.old[0]))
        if verdict.kind in (FlagKind.HEADING, FlagKind.DISABLED) or (group.old and group.new):
            return Cause(verdict.kind, words=verdict.words)  # The same edit, wherever it was made.
        return Cause(verdict.kind, heading=(group.old or group.new)[0].heading)

    def _place_of_removal(self, sentence: Instruction) -> str:
        """Return the title of the largest section that went with a sentence, or else of its own."""
        sections = [section for section in sentence.section_path if not section.is_title]
        for section in sections:
            if section not in self._kept_sections:
                return section.title
        return sections[-1].title if sections else ""
