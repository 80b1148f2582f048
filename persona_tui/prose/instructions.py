"""Prose as sections of instructions. An instruction is a list item or a sentence, however it is wrapped."""

import re
from bisect import bisect_right
from dataclasses import dataclass, replace
from functools import cached_property, lru_cache
from typing import Literal, NamedTuple

from persona_tui.model.patterns import lazy_pattern
from persona_tui.prose.force import Force, force_of, force_on_items
from persona_tui.prose.sentences import Span, sentence_spans
from persona_tui.prose.vocabulary import CONDITION
from persona_tui.prose.wording import CACHED_TEXTS, own_wording, plain_words, words_of

InstructionForm = Literal["sentence", "item", "row"]
SectionForm = Literal["heading", "label", "tag"]
"""A Markdown heading, a line in bold, or a tag such as `<rules>`."""

_MAX_LABEL_WORDS = 4
_EXAMPLE_TITLE = lazy_pattern(
    r"^(?:\d+ )?(?:examples?|samples?|for example)\b"  # "2. Examples of good replies"
    r"|^(?:\w+ ){1,2}examples?(?: \d+)?$"  # "Usage example 2"
)


@dataclass(eq=False)
class Section:
    title: str
    form: SectionForm
    level: int
    start: int
    body_start: int
    end: int
    """After its subsections, and after a closing tag."""
    parent: "Section | None"
    is_title: bool = False
    """Whether it is the heading of the whole text, which only names the persona and has no force."""

    @property
    def path(self) -> list["Section"]:
        """The sections that it is in, outermost first, and then itself."""
        path = [self]
        while path[-1].parent:
            path.append(path[-1].parent)
        return path[::-1]

    @cached_property
    def force(self) -> Force:
        if not self.is_title and force_on_items(self.title) is not Force.NONE:
            return force_on_items(self.title)
        return self.parent.force if self.parent else Force.NONE

    @cached_property
    def is_example(self) -> bool:
        if self.form == "heading" and not self.is_title and names_examples(self.title):
            return True
        return self.parent is not None and self.parent.is_example


@dataclass(eq=False)
class Instruction:
    text: str
    """On one line, without its bullet or any comment."""
    start: int
    end: int
    form: InstructionForm
    extent: Span
    """What moves with it: for an item, from its bullet to the end of all that is nested in it."""
    group: int
    """The start of its paragraph, list or table."""
    section: Section | None = None
    lead: "Instruction | None" = None
    """The item that it is nested in, or the sentence that ends in a colon before its list."""
    marker: str = ""
    """An item's bullet or number."""
    follows_list: bool = False
    """Whether it is in a paragraph after the list of its section, as a closing remark is."""

    @cached_property
    def words(self) -> tuple[str, ...]:
        return words_of(self.text)

    def sentences(self) -> list["Instruction"]:
        """Return a new instruction for each of its sentences, with the offsets of the whole."""
        return [replace(self, text=text) for text in _sentence_texts(self.text)]

    @property
    def ends_in_colon(self) -> bool:
        return self.text.rstrip("*_").endswith(":")

    @property
    def section_path(self) -> list[Section]:
        """The sections that it is in, outermost first."""
        return self.section.path if self.section else []

    @property
    def leads(self) -> list["Instruction"]:
        """Its lead, the lead of that lead, and so on."""
        leads = []
        lead = self.lead
        while lead:
            leads.append(lead)
            lead = lead.lead
        return leads

    @cached_property
    def titles(self) -> list[str]:
        """The leads and headings that it is under, innermost first."""
        titles = [lead.text for lead in self.leads]
        for section in reversed(self.section_path):
            if not section.is_title:
                titles.append(section.title)
        return titles

    @property
    def heading(self) -> str:
        """The lead or heading to read it with: the one that gives it its force, or else the nearest."""
        titles = self.titles
        if self.inherited_force is not Force.NONE:
            titles = [title for title in titles if force_on_items(title) is self.inherited_force] or titles
        return titles[0].replace("**", "").rstrip(":") if titles else ""

    @cached_property
    def inherited_force(self) -> Force:
        """The force that it has from its lead or its heading."""
        lead = self.lead
        if lead is None:
            force = self.section.force if self.section else Force.NONE
            return Force.NONE if self.follows_list and force is Force.FORBIDS else force
        is_label = lead.ends_in_colon or len(plain_words(lead.text)) <= _MAX_LABEL_WORDS
        if is_label and force_on_items(lead.text) is not Force.NONE:
            return force_on_items(lead.text)
        return lead.inherited_force

    @property
    def force(self) -> Force:
        force = force_of(self.text)
        return self.inherited_force if force is Force.NONE else force

    @property
    def forbids_by_heading(self) -> bool:
        """Whether it needs its heading or lead to forbid, as "Push to main" under "Never" does."""
        return self.inherited_force is Force.FORBIDS and force_of(self.text) is not Force.FORBIDS

    @property
    def is_boundary(self) -> bool:
        return self.force is not Force.NONE

    @cached_property
    def is_conditional(self) -> bool:
        """Whether it holds only in some cases, because of a lead or a heading such as "When planning"."""
        if self.lead:
            return self.lead.is_conditional or bool(CONDITION.search(own_wording(self.lead.text)))
        for section in self.section_path:
            if not section.is_title and CONDITION.search(own_wording(section.title)):
                return True
        return False


class InertText(NamedTuple):
    """A part of a text that holds no instructions."""

    kind: Literal["code", "comment", "example"]
    span: Span


@dataclass
class Prose:
    """A parsed text. It is cached, so it must not be changed."""

    text: str
    sections: list[Section]
    instructions: list[Instruction]
    inert: list[InertText]
    blocks: list[Span]
    """The top-level paragraphs, lists, headings and so on."""
    unclosed_at: int | None = None
    """The start of a fence, a comment or an example that is never closed. What follows is read as prose."""
    is_too_complex: bool = False
    """Whether the parser gave up, so that each line counts as an instruction and there are no sections."""

    @property
    def boundaries(self) -> list[Instruction]:
        return [instruction for instruction in self.instructions if instruction.is_boundary]

    @cached_property
    def line_starts(self) -> list[int]:
        return [0] + [newline.end() for newline in re.finditer("\n", self.text)]

    def line_of(self, offset: int) -> int:
        """Return the index of the line that an offset is on."""
        return bisect_right(self.line_starts, offset) - 1

    def list_items(self, group: int) -> list[Instruction]:
        """Return the items of the list that starts at an offset, without nested ones."""
        return [item for item in self.instructions if (item.group, item.form) == (group, "item")]

    def section_at(self, offset: int) -> Section | None:
        """Return the innermost section that holds an offset."""
        for section in reversed(self.sections):
            if section.start <= offset and (offset < section.end or section.end == len(self.text)):
                return section
        return None

    def instruction_at(self, offset: int) -> Instruction | None:
        """Return the instruction that holds an offset, else the nearest one on its line."""
        line = self.line_of(offset)
        nearest = None
        for instruction in self.instructions:
            if self.line_of(instruction.start) <= line <= self.line_of(instruction.end):
                nearest = instruction
                if offset <= instruction.end:
                    break
        return nearest


@lru_cache(maxsize=CACHED_TEXTS)
def _sentence_texts(text: str) -> tuple[str, ...]:
    """Most instructions are the same before and after a change, so each is split once."""
    return tuple(text[start:end] for start, end in sentence_spans(text))


def names_examples(title: str) -> bool:
    return _EXAMPLE_TITLE.search(" ".join(plain_words(title))) is not None
