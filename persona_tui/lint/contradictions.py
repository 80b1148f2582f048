"""Finding an instruction that forbids what another requires."""

from collections import Counter, defaultdict
from collections.abc import Hashable, Iterator, Sequence

from persona_tui.lint.statements import ProseProblem, Statement
from persona_tui.model.lint_rules import LintRule
from persona_tui.model.patterns import lazy_pattern
from persona_tui.model.word_forms import stem
from persona_tui.prose.force import Force
from persona_tui.prose.instructions import Instruction, Section
from persona_tui.prose.vocabulary import AGENT, OBLIGATION, PROHIBITION

_MAX_COMPARED = 5
_ARTICLES = ("the", "a", "an")
_FORBIDDEN_ACTION = lazy_pattern(rf"(?:{AGENT})?{PROHIBITION} (?P<action>.+)")
_REQUIRED_ACTION = lazy_pattern(rf"(?:{AGENT})?{OBLIGATION} (?P<action>.+)")


def contradictions(statements: Sequence[Statement]) -> Iterator[ProseProblem]:
    statements = [statement for statement in statements if statement.instruction.form != "row"]
    topics = [(_action(statement.instruction), statement.code_spans) for statement in statements]
    counts = Counter(topics)
    # The statements so far, by their action and by whether they forbid it.
    seen: dict[tuple[Hashable, bool], list[Statement]] = defaultdict(list)
    for statement, topic in zip(statements, topics, strict=True):
        # Working out a force is slow, and few actions are named twice.
        if counts[topic] == 1 or not _is_clear(statement.instruction):
            continue
        forbids = statement.instruction.force is Force.FORBIDS
        for opposite in seen[topic, not forbids][:_MAX_COMPARED]:
            if _apply_together(statement.instruction, opposite.instruction):
                problem = f"{statement.quotation} contradicts {opposite.quotation} {opposite.place}"
                hint = "keep one, or say when each applies"
                yield ProseProblem(LintRule.CONTRADICTION, problem, hint, statement)
                break
        seen[topic, forbids].append(statement)


def _action(instruction: Instruction) -> str:
    """Return what it would require or forbid, such as "push" for "Never push"."""
    words = " ".join(instruction.words)
    match = _FORBIDDEN_ACTION.fullmatch(words) or _REQUIRED_ACTION.fullmatch(words)
    return _comparable(match["action"] if match else words)


def _is_clear(instruction: Instruction) -> bool:
    """Return whether it does require or forbid its action."""
    words = " ".join(instruction.words)
    if _FORBIDDEN_ACTION.fullmatch(words):
        return instruction.force is Force.FORBIDS  # "Does not push" may only describe something.
    if _REQUIRED_ACTION.fullmatch(words):
        return True
    # Its own words may forbid something, but in a form that is not recognised here.
    return instruction.force is not Force.FORBIDS or instruction.inherited_force is Force.FORBIDS


def _comparable(action: str) -> str:
    """Drop the articles and the verb's ending, so that "avoid pushing" is about the same as "always push"."""
    words = [word for word in action.split() if word not in _ARTICLES]
    if words and words[0].isalpha():
        words[0] = stem(words[0])
    return " ".join(words)


def _apply_together(first: Instruction, second: Instruction) -> bool:
    """Under two headings such as Python and JavaScript, each may hold only for its own subject."""
    if first.section == second.section and first.lead == second.lead:
        return True
    if first.is_conditional or second.is_conditional:
        return False
    return _applies_everywhere(first.section) or _applies_everywhere(second.section)


def _applies_everywhere(section: Section | None) -> bool:
    """A heading such as "Rules" or "Never" names no subject, so it does not limit what is under it."""
    return section is None or section.is_title or section.force is not Force.NONE
