"""The line of a new text at which to show that an instruction was removed."""

from persona_tui.model.sequences import differences
from persona_tui.prose.instructions import Instruction, Prose, Section


class RemovalLines:
    def __init__(self, old: Prose, new: Prose) -> None:
        self._old = old
        self._new = new
        self._new_lines = new.text.split("\n")
        self._changes = list(differences(old.text.split("\n"), self._new_lines))
        self._section_at = {new.line_of(section.start): section for section in new.sections}

    def line_of(self, removed: Instruction, previous: Instruction | None) -> int:
        """Return the line of the instruction before it in its own section, or else that of its heading.

        `previous` is the new form of the last instruction before it that was kept.
        """
        section = None
        heading_line = 0
        if removed.section:
            heading_line = self._line_of_heading(removed.section)
            section = self._section_at.get(heading_line)
            if section is None:
                return heading_line
        if previous and _start_of(previous.section) == _start_of(section):
            return self._new.line_of(previous.end)
        return heading_line

    def _line_of_heading(self, section: Section) -> int:
        """Return where an old heading is now, also if it was moved or renamed, or else the gap it left."""
        namesakes = [other for other in self._new.sections if other.title == section.title]
        if len(namesakes) == 1 and sum(other.title == section.title for other in self._old.sections) == 1:
            return self._new.line_of(namesakes[0].start)
        old_line = self._old.line_of(section.start)
        growth = 0
        for removed, added in self._changes:
            if old_line in removed:
                return self._line_in_place_of(added)
            if old_line < removed.start:
                break
            growth = added.stop - removed.stop
        return old_line + growth

    def _line_in_place_of(self, added: range) -> int:
        for line in added:
            if line in self._section_at:
                return line
        if not added and added.start > 0 and not self._new_lines[added.start - 1].strip():
            return added.start - 1
        return min(added.start, len(self._new_lines) - 1)


def _start_of(section: Section | None) -> int | None:
    return section.start if section else None
