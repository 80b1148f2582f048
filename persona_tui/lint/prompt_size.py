"""Checking that the prompt fits the runtime's limits and the user's budget."""

from collections.abc import Iterator
from dataclasses import replace

from persona_tui.formats.document import Document
from persona_tui.lint.placing import finding_at, with_field_line
from persona_tui.model.findings import Finding
from persona_tui.model.lint_rules import LintRule
from persona_tui.model.prompt import Cut, Part, Prompt
from persona_tui.model.text import first_few, quoted
from persona_tui.render.prompt import own_request

_MAX_SECTIONS_NAMED = 3


def size_findings(document: Document, budget: int | None) -> Iterator[Finding]:
    request = own_request(document)
    # One limit may cut several parts. It is reported once, at the first of them.
    first_by_reason = {}
    for part in reversed(request.parts):
        if part.cut:
            first_by_reason[part.cut.reason] = (part, part.cut)
    for part, cut in first_by_reason.values():
        yield _cut_finding(document, part, cut)
    prompt = request.prompt.uncut
    if budget is not None and len(prompt.text) > budget:
        yield _over_budget_finding(document, prompt, budget)


def _cut_finding(document: Document, part: Part, cut: Cut) -> Finding:
    part_start = document.text.find(part.text)
    offset = part_start + cut.start if part_start >= 0 else document.parsed.start_of(part.field or "")
    message = cut.reason
    titles = _titles_in_cut(part.text, cut)
    if titles:
        message += f". The cut takes from {first_few(titles, ', ')}"
        longest_sections = _longest_sections(part.text)
        if longest_sections:
            message += f", and its longest sections are {longest_sections}"
    finding = document.parsed.finding(LintRule.CUT_TEXT, offset, message, part.field)
    return with_field_line(document, finding, offset)


def _over_budget_finding(document: Document, prompt: Prompt, budget: int) -> Finding:
    parts = sorted(prompt.parts, key=lambda part: len(part.text), reverse=True)
    longest_part = parts[0]
    sizes = ", ".join(f"{part.title} {len(part.text):,}" for part in parts if part.field)
    longest_sections = _longest_sections(longest_part.text)
    if longest_sections:
        sizes += f"; its longest sections are {longest_sections}"
    message = (
        f"the prompt has {len(prompt.text):,} characters, over the budget of {budget:,} ({sizes}); "
        "shorten it, or raise `budget`"
    )
    offset = document.parsed.start_of(longest_part.field or "")
    return replace(finding_at(document, LintRule.OVER_BUDGET, offset, message), field_line=0)


def _titles_in_cut(text: str, cut: Cut) -> list[str]:
    """Return the quoted title of each section that loses text."""
    from persona_tui.prose.reader import parse_prose  # It is slow to import, and few prompts are too long.

    prose = parse_prose(text)
    sections = [section for section in prose.sections if cut.start < section.start < cut.end]
    first_section = prose.section_at(cut.start)
    if first_section:
        sections.insert(0, first_section)
    return [quoted(section.title) for section in sections]


def _longest_sections(text: str) -> str:
    """List the longest top-level sections with their sizes. Return "" unless there are several."""
    from persona_tui.prose.reader import parse_prose

    top_sections = []
    for section in parse_prose(text).sections:
        is_top_level = section.parent is None or section.parent.is_title
        if is_top_level and not section.is_title:
            top_sections.append(section)
    if len(top_sections) < 2:
        return ""
    top_sections.sort(key=lambda section: section.end - section.start, reverse=True)
    longest = top_sections[:_MAX_SECTIONS_NAMED]
    return ", ".join(f"{quoted(section.title)} {section.end - section.start:,}" for section in longest)
