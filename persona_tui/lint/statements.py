"""What the checks on prose work with: the instructions of every field, in one list."""

from typing import NamedTuple

from persona_tui.formats.document import Document
from persona_tui.model.fields import Field, items_of
from persona_tui.model.findings import Finding
from persona_tui.model.lint_rules import LintRule
from persona_tui.model.patches import line_end
from persona_tui.model.text import quoted
from persona_tui.prose.instructions import Instruction
from persona_tui.prose.reader import instructions_in

_MAX_QUOTED_LENGTH = 60


class Statement(NamedTuple):
    """An instruction, with the field that holds it."""

    field: Field
    instruction: Instruction

    @property
    def quotation(self) -> str:
        return quoted(self.instruction.text, _MAX_QUOTED_LENGTH)

    @property
    def place(self) -> str:
        """Where it is, worded for a message."""
        section = self.instruction.section
        if section and not self.field.is_list:
            return f"under {quoted(section.title)}"
        return f"in {self.field.label}"

    @property
    def code_spans(self) -> tuple[str, ...]:
        """Its text in backticks. Case and symbols matter there, as in `rm -i` and `rm -I`."""
        return tuple(self.instruction.text.split("`")[1::2])


class ProseProblem(NamedTuple):
    """A finding that has no line yet. Finding the line is slow, so only those that are reported get one."""

    rule: LintRule
    problem: str
    hint: str
    statement: Statement

    def as_finding(self, document: Document) -> Finding:
        field, instruction = self.statement
        items = items_of(document.values[field.name])
        if field.is_list:
            # In a list, an instruction's `start` is the index of its item.
            lines_so_far = list(items[: instruction.start + 1])
        else:
            text = items[0]
            lines_so_far = text[: line_end(text, instruction.start)].split("\n")
        line = document.line_within(field.name, lines_so_far)
        return Finding(
            self.rule,
            f"{self.problem}; {self.hint}",
            line,
            field.name,
            field_line=len(lines_so_far) - 1,
            problem=self.problem,
            hint=self.hint,
        )


def statements_in(document: Document) -> list[Statement]:
    statements = []
    for field in document.format.fields:
        for instruction in instructions_in(field, document.values[field.name]):
            statements.append(Statement(field, instruction))
    return statements
