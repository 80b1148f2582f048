"""Finding prose that disagrees with the tools that an agent has."""

import re
from collections.abc import Iterator, Sequence

from persona_tui.lint.statements import ProseProblem, Statement
from persona_tui.model.access import ABILITIES, EDIT, Access, ToolKinds, with_sources
from persona_tui.model.lint_rules import LintRule
from persona_tui.prose.force import Force
from persona_tui.prose.instructions import Instruction
from persona_tui.prose.sentences import sentence_spans
from persona_tui.prose.vocabulary import AGENT, CONDITION, PROHIBITION, any_of
from persona_tui.prose.wording import own_wording

_CHANGE = r"(?:modify|edit|write(?: to)?|change|create|delete|alter|touch)"
_READ_ONLY = any_of(
    # "You are a read-only reviewer."
    r"\b(?:you are|i am|this agent is) (?:strictly |a |an |in )*read.only(?: \w+)?(?: ?[.:;,!—–-]|$)",
    # "Read-only mode."
    r"^\W*read.only(?: agent| mode)?(?: ?[.:!—–]|$)",
    # "Never edit or delete any files."
    rf"(?:^\W*|[:—–] ?)(?:{AGENT})?{PROHIBITION} "
    rf"{_CHANGE}(?:,? (?:or |and )?{_CHANGE})* "
    r"(?:(?:any )?files?|anything)(?: ?[.!;—–]|$)",
)

_USE = r"\b(?:[Uu]se|[Uu]sing|[Cc]all|[Ii]nvoke|[Rr]un|with|via) (?:the |your )?"
_NAME_BEFORE_TOOL = r"[`*]*(?P<before_tool>\w+)[`*]* tool\b"
_NAME_AS_CODE = r"`(?P<code>\w+)`"
_BARE_NAME = r"(?P<bare>Bash|Grep|Glob|[A-Z][a-z]+[A-Z]\w+)\b(?! (?:script|pattern|syntax))"
_TOOL_USE = re.compile(f"{_USE}(?:{_NAME_BEFORE_TOOL}|{_NAME_AS_CODE}|{_BARE_NAME})")
# With one of these words, the use is optional or it is someone else's.
_NOT_AN_ORDER = re.compile(
    r"\b(?:available|can|may|they|their|themselves|users?|agents?|subagents?|teammates?)\b"
)


def access_problems(
    statements: Sequence[Statement], access: Access, tools: ToolKinds
) -> Iterator[ProseProblem]:
    yield from _false_read_only_claim(statements, access)
    yield from _orders_to_use_missing_tools(statements, access, tools)


def _false_read_only_claim(statements: Sequence[Statement], access: Access) -> Iterator[ProseProblem]:
    editing_tools = with_sources([(grant.name, grant.source) for grant in access.of_kind(EDIT)])
    if not editing_tools:
        return
    for statement in statements:
        if _says_read_only(statement.instruction):
            problem = f"it is said to be read-only, but has {editing_tools}"
            hint = "take those tools away, or reword this"
            yield ProseProblem(LintRule.CONTRADICTS_ACCESS, problem, hint, statement)
            return


def _says_read_only(instruction: Instruction) -> bool:
    if instruction.force is not Force.FORBIDS and "only" not in instruction.words:
        return False  # This quickly rules out most instructions.
    text = instruction.text
    for start, end in sentence_spans(text, 0, len(text)):
        sentence = own_wording(text[start:end])
        if _READ_ONLY.search(sentence) and not CONDITION.search(sentence):
            return not instruction.is_conditional
    return False


def _orders_to_use_missing_tools(
    statements: Sequence[Statement], access: Access, tools: ToolKinds
) -> Iterator[ProseProblem]:
    missing_tools = {name for name, kind in tools.items() if kind in ABILITIES} - set(access.tools)
    if not missing_tools:
        return
    for statement in statements:
        for use in _TOOL_USE.finditer(statement.instruction.text):
            name = use["before_tool"] or use["code"] or use["bare"]
            if name in missing_tools and _is_order(statement.instruction):
                missing_tools.remove(name)  # Each tool is reported once.
                problem = f"it is told to use {name}, but lacks that tool"
                yield ProseProblem(LintRule.CONTRADICTS_ACCESS, problem, "add it, or reword this", statement)


def _is_order(instruction: Instruction) -> bool:
    if instruction.force is Force.FORBIDS:
        return False
    return not _NOT_AN_ORDER.search(own_wording(instruction.text))
