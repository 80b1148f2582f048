"""What the Edit screen shows about a page of prose, computed without any widget."""

from collections import defaultdict
from dataclasses import replace
from typing import NamedTuple

from persona_tui.edits.draft import Draft
from persona_tui.model.prompt import estimated_tokens
from persona_tui.model.sequences import differences
from persona_tui.prose.instructions import Prose
from persona_tui.prose.reader import parse_prose
from persona_tui.render.prompt import system_prompt
from persona_tui.ui.edit.token_count import TokenCount
from persona_tui.ui.widgets.wrapped_lines import LineMarks

CUT_SIGN = ("✂", "warning")
_BOUNDARY_SIGN = ("◆", "number")
_CHANGED_BAR = ("▌", "warning")
_REMOVED_ABOVE_BAR = ("▔", "error")
CODE_ROLE = "code-block"
_INERT_ROLES = {"code": CODE_ROLE, "comment": "comment"}
_MIN_OPENING_TOKENS = 30  # A sentence or two before the first heading needs no row.


class OutlineEntry(NamedTuple):
    title: str
    depth: int
    line: int
    tokens: int
    is_title: bool
    is_opening: bool = False  # The text before the first heading.


class ProseAnalysis(NamedTuple):
    marks: dict[int, LineMarks]  # By line, counted from 0.
    outline: list[OutlineEntry]
    tokens: TokenCount


def analyse(draft: Draft, field_name: str) -> ProseAnalysis:
    prose = parse_prose(str(draft.values[field_name] or ""))
    saved = draft if draft.saved.error else draft.saved
    saved_text = str(saved.values[field_name] or "")
    tokens = TokenCount(estimated_tokens(prose.text), estimated_tokens(saved_text))
    return ProseAnalysis(_line_marks(draft, field_name, prose), outline_of(prose), tokens)


def outline_of(prose: Prose) -> list[OutlineEntry]:
    if not prose.sections:
        return []
    entries = []
    opening_tokens = estimated_tokens(prose.text[: prose.sections[0].start])
    if opening_tokens >= _MIN_OPENING_TOKENS:
        entries.append(OutlineEntry("(opening)", 0, 0, opening_tokens, is_title=False, is_opening=True))
    for section in prose.sections:
        depth = sum(not parent.is_title for parent in section.path[:-1])
        line = prose.line_of(section.start)
        tokens = estimated_tokens(prose.text[section.start : section.end])
        entries.append(OutlineEntry(section.title, depth, line, tokens, section.is_title))
    return entries


def _line_marks(draft: Draft, field_name: str, prose: Prose) -> dict[int, LineMarks]:
    text = prose.text
    marks: dict[int, LineMarks] = defaultdict(LineMarks)
    for kind, (start, end) in prose.inert:
        lines = range(prose.line_of(start), prose.line_of(end) + 1)
        starts_its_line = not text[prose.line_starts[lines[0]] : start].strip()
        if kind in _INERT_ROLES and starts_its_line:
            marks |= dict.fromkeys(lines, LineMarks(role=_INERT_ROLES[kind]))
    for boundary in prose.boundaries:
        marks[prose.line_of(boundary.start)] = LineMarks(_BOUNDARY_SIGN)
    cut_lines = system_prompt(draft).cut_lines_of(field_name, text)
    marks |= dict.fromkeys(cut_lines, LineMarks(CUT_SIGN, role="cut"))

    if not draft.saved.error:
        saved_text = str(draft.saved.values[field_name] or "")
        for _, added in differences(saved_text.split("\n"), text.split("\n")):
            for line in added:
                marks[line] = replace(marks[line], bar=_CHANGED_BAR)
            if not added:
                line_below = min(added.start, len(prose.line_starts) - 1)
                marks[line_below] = replace(marks[line_below], bar=_REMOVED_ABOVE_BAR)
    return dict(marks)
