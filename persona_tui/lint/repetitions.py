"""Finding instructions that are given twice."""

from collections import Counter
from collections.abc import Hashable, Iterator, Sequence

from persona_tui.lint.statements import ProseProblem, Statement
from persona_tui.model.lint_rules import LintRule
from persona_tui.prose.force import Force, force_of
from persona_tui.prose.instructions import Instruction
from persona_tui.prose.vocabulary import CONDITION

_MIN_WORDS = 3
_MIN_WORDS_TO_STAND_ALONE = 8


def repetitions(statements: Sequence[Statement]) -> Iterator[ProseProblem]:
    counts = Counter(statement.instruction.words for statement in statements)
    first_seen: dict[Hashable, Statement] = {}
    for statement in statements:
        instruction = statement.instruction
        if counts[instruction.words] == 1 or _may_recur(instruction):
            continue
        key = (instruction.words, _scope(statement), statement.code_spans)
        earlier = first_seen.setdefault(key, statement)
        # A repeat within one list field is reported as a duplicate item instead.
        is_duplicate_item = statement.field.is_list and statement.field is earlier.field
        if earlier is not statement and not is_duplicate_item:
            problem = f"{statement.quotation} is already said {earlier.place}"
            yield ProseProblem(LintRule.REPEATED_INSTRUCTION, problem, "keep one", statement)


def _may_recur(instruction: Instruction) -> bool:
    """A few words, a table's row and the line that introduces a list all recur with good reason."""
    if len(instruction.words) < _MIN_WORDS or instruction.form == "row":
        return True
    return instruction.text.rstrip("*_").endswith(":")


def _scope(statement: Statement) -> Hashable:
    """Return a key that is equal for the places in which the same words count as a repeat."""
    instruction = statement.instruction
    own_force = force_of(instruction.text)
    if not _stands_alone(instruction, own_force):
        return (statement.field.name, instruction.group)
    # It counts everywhere, in two scopes: the same words mean the opposite under a heading such as "Never".
    return instruction.inherited_force is Force.FORBIDS and own_force is Force.NONE


def _stands_alone(instruction: Instruction, own_force: Force) -> bool:
    """Return whether it means the same anywhere. If not, it can repeat only in its own list or paragraph."""
    if instruction.lead is not None or instruction.is_conditional or CONDITION.match(instruction.words[0]):
        return False
    if own_force is not Force.NONE:
        return True
    is_numbered_step = instruction.marker[:1].isdigit()
    return len(instruction.words) >= _MIN_WORDS_TO_STAND_ALONE and not is_numbered_step
