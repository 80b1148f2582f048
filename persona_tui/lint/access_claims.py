"""Finding prose that disagrees with the tools that an agent has."""

import re
from collections.abc import Iterator, Sequence

from persona_tui.lint.statements import ProseProblem, Statement
from persona_tui.lint.tool_facts import ToolFacts
from persona_tui.model.lint_rules import LintRule
from persona_tui.model.patterns import lazy_pattern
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
_CHANGES_FILES = lazy_pattern(rf"{_CHANGE} (?:(?:any )?file|anything)")

_USE = r"\b(?:[Uu]se|[Uu]sing|[Cc]all|[Ii]nvoke|[Rr]un|with|via) (?:the |your )?"
_NAME_BEFORE_TOOL = r"[`*]*(?P<before_tool>\w+)[`*]* tool\b"
_NAME_AS_CODE = r"`(?P<code>\w+)`"
_BARE_NAME = r"[*]*(?P<bare>Bash|Grep|Glob|[A-Z][a-z]+[A-Z]\w+)\b(?! (?:script|pattern|syntax))"
_TOOL_USE = lazy_pattern(f"{_USE}(?:{_NAME_BEFORE_TOOL}|{_NAME_AS_CODE}|{_BARE_NAME})")
# With one of these words, the use is optional or it is someone else's.
_NOT_AN_ORDER = lazy_pattern(
    r"\b(?:available|can|may|they|their|themselves|users?|agents?|subagents?|teammates?)\b"
)
_NOT_ITS_OWN_USE = lazy_pattern(
    r"\b(?:(?:un)?available|caller|parent|orchestrator|main (?:agent|session|thread))\b", re.IGNORECASE
)
_NEGATION = lazy_pattern(
    r"\b(?:never|not|cannot|avoid|without|instead of)\W*(?:\w+ ){0,2}$|n['’]t\W*$", re.IGNORECASE
)


def access_problems(statements: Sequence[Statement], facts: ToolFacts) -> Iterator[ProseProblem]:
    yield from _false_read_only_claim(statements, facts.editing_tools, facts.unlimited_shells)
    yield from _orders_to_use_missing_tools(statements, facts.missing_tools)
    yield from _orders_to_use_withheld_tools(statements, facts.withheld_tools)


def _false_read_only_claim(
    statements: Sequence[Statement], editing_tools: str, shells: str
) -> Iterator[ProseProblem]:
    if editing_tools:
        problem = f"it is said to be read-only, but has {editing_tools}"
        hint = "take those tools away, or reword this"
    elif shells:
        problem = f"it is said to be read-only, but can change files with {shells}"
        hint = "take the shell away, limit it, or reword this"
    else:
        return
    for statement in statements:
        if _says_read_only(statement.instruction):
            yield ProseProblem(LintRule.CONTRADICTS_ACCESS, problem, hint, statement)
            return


def _says_read_only(instruction: Instruction) -> bool:
    if not _may_say_read_only(instruction):
        return False
    text = instruction.text
    for start, end in sentence_spans(text, 0, len(text)):
        sentence = own_wording(text[start:end])
        if _READ_ONLY.search(sentence) and not CONDITION.search(sentence):
            return not instruction.is_conditional
    return False


def _may_say_read_only(instruction: Instruction) -> bool:
    """A quick test that rules out most instructions."""
    wording = " ".join(instruction.words).lower()
    is_about_files = "file" in wording or "anything" in wording
    says_read_only = "read" in wording and "only" in wording
    if not says_read_only and not (is_about_files and _CHANGES_FILES.search(wording)):
        return False
    return "only" in instruction.words or instruction.force is Force.FORBIDS


def _orders_to_use_missing_tools(
    statements: Sequence[Statement], tools: Sequence[str]
) -> Iterator[ProseProblem]:
    all_text = "\n".join(statement.instruction.text for statement in statements)
    missing_tools = {name for name in tools if name in all_text}
    if not missing_tools:
        return
    for statement in statements:
        text = statement.instruction.text
        if not any(name in text for name in missing_tools):
            continue
        for use in _TOOL_USE.finditer(text):
            name = _tool_in(use)
            if name in missing_tools and _is_order(statement.instruction):
                missing_tools.remove(name)  # Each tool is reported once.
                problem = f"it is told to use {name}, but lacks that tool"
                yield ProseProblem(LintRule.CONTRADICTS_ACCESS, problem, "add it, or reword this", statement)


def _orders_to_use_withheld_tools(
    statements: Sequence[Statement], withheld: Sequence[str]
) -> Iterator[ProseProblem]:
    for name in withheld:
        for statement in statements:
            if _asks_for(statement.instruction, name):
                problem = f"it is told to use {name}, which a subagent is never given"
                hint = "have it report back instead"
                yield ProseProblem(LintRule.CONTRADICTS_ACCESS, problem, hint, statement)
                break


def _asks_for(instruction: Instruction, tool: str) -> bool:
    """An order to use a tool that asks questions names the user, so `_is_order` is too strict here."""
    if tool not in instruction.text:
        return False
    text = instruction.text
    for start, end in sentence_spans(text, 0, len(text)):
        for use in _TOOL_USE.finditer(text, start, end):
            if _tool_in(use) == tool and not _NOT_ITS_OWN_USE.search(text, start, end):
                return not instruction.forbids_by_heading and not _NEGATION.search(text, start, use.start())
    return False


def _tool_in(use: re.Match[str]) -> str:
    return use["before_tool"] or use["code"] or use["bare"]


def _is_order(instruction: Instruction) -> bool:
    if instruction.force is Force.FORBIDS:
        return False
    return not _NOT_AN_ORDER.search(own_wording(instruction.text))
