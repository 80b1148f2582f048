"""Telling which changes to a text have one cause, such as a deleted section or a rewrite."""

from collections.abc import Sequence

from persona_tui.prose.instructions import Instruction, Section
from persona_tui.review.flag import Cause, FlagKind
from persona_tui.review.prose.compared_prose import ComparedProse
from persona_tui.review.prose.sentence_groups import SentenceGroup
from persona_tui.review.prose.verdict import FlagVerdict

_MIN_SENTENCES_WRITTEN = 5
_MIN_SENTENCES_REPLACED = 8
_SENTENCES_OF_ANY_REWRITE = 50


class Causes:
    def __init__(self, prose: ComparedProse, verdicts: Sequence[tuple[SentenceGroup, FlagVerdict]]) -> None:
        self._prose = prose
        self._is_rewrite = _is_rewrite(prose)
        self._kept_sections: set[Section] = set()
        for group in prose.groups:
            if group.old and group.new:
                self._kept_sections.update(group.old[0].section_path)

        self.changed_titles: dict[Instruction | Section, Cause] = {}
        """The new leads and sections above each boundary that its heading loosens."""
        for group, verdict in verdicts:
            if verdict.kind is FlagKind.HEADING:
                cause = Cause(verdict.kind, words=verdict.words)
                self.changed_titles.update(dict.fromkeys(group.new[0].leads, cause))
                self.changed_titles.update(dict.fromkeys(group.new[0].section_path, cause))

    def of_sentences(self, group: SentenceGroup, verdict: FlagVerdict) -> Cause:
        if self._is_rewrite:
            return Cause(FlagKind.REWRITTEN)
        if group.new and verdict.kind is not FlagKind.HEADING:
            instruction = self._prose.sources[group.new[0]].instruction
            if instruction in self.changed_titles:  # A lead goes with the items under it.
                return self.changed_titles[instruction]
        if verdict.kind is FlagKind.REMOVED and not group.new:
            return Cause(verdict.kind, heading=self._place_of_removal(group.old[0]))
        if group.old:
            return Cause(verdict.kind, words=verdict.words)  # The same edit, wherever it was made.
        return Cause(verdict.kind, heading=group.new[0].heading)

    def of_optional_section(self, section: Section) -> Cause:
        if self._is_rewrite:
            return Cause(FlagKind.REWRITTEN)
        return Cause(FlagKind.HEADING, words=section.title)

    def _place_of_removal(self, sentence: Instruction) -> str:
        """Return the title of the largest section that went with a sentence, or else of its own."""
        sections = [section for section in sentence.section_path if not section.is_title]
        for section in sections:
            if section not in self._kept_sections:
                return section.title
        return sections[-1].title if sections else ""


def _is_rewrite(prose: ComparedProse) -> bool:
    """Half of the text, or a great many sentences, gave way to new ones."""
    replaced = sum(len(group.old) for group in prose.changed_groups)
    written = sum(len(group.new) for group in prose.changed_groups)
    if replaced < _MIN_SENTENCES_REPLACED or written < _MIN_SENTENCES_WRITTEN:
        return False
    return replaced >= min(len(prose.old) / 2, _SENTENCES_OF_ANY_REWRITE)
