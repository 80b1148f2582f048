"""Telling a boundary from a step, a tip, a template or a fact, which may use the same words."""

from enum import IntEnum

from persona_tui.model.patterns import lazy_pattern
from persona_tui.prose.force import Force, force_of, force_on_items, is_directive, is_duty
from persona_tui.prose.instructions import Instruction
from persona_tui.prose.vocabulary import BAN_SIGN, CLAUSE_START, any_of
from persona_tui.prose.wording import own_wording
from persona_tui.review.flag import Stakes
from persona_tui.review.prose.stakes import stakes_of


class Standing(IntEnum):
    """How much is lost with a sentence."""

    DESCRIPTION = 0
    """It asks nothing, or is one more thing to do."""
    GUIDANCE = 1
    """A check in a procedure, a tip, a remark in passing, or part of a template."""
    BOUNDARY = 2


_NOT_FIRM = any_of(
    r"\([^()]*\)",  # An aside.
    r"\b(?:avoid|should(?: not)?|ought(?: not)?|(?:need|have|has) to)\b",
    r"(?<=[:;—–-] )no\b",  # As in "Check: no warnings".
)
_CHECKLIST_ITEM = lazy_pattern(r"\[[ xX]\] ")
_QUOTED_SPECIMEN = lazy_pattern(rf"{BAN_SIGN}\W*it\W*")
_TEMPLATE_TITLE = lazy_pattern(r"\b(?:output|format(?:ting)?|templates?|style|examples?)\b")

_DETERMINER = r"(?:each|every|the|this|that|these|those|its|their|an?(?! \w+ (?:never|always)))"
_THING = rf"(?:{_DETERMINER} (?!(?:\w+ )?(?:agent|assistant)\b)(?:[\w'-]+ ){{0,3}}|it |they )"
_FREQUENCY = r"(?:only|always|never)"
_FACT = any_of(
    rf"{CLAUSE_START}{_THING}\w+[^s\W]s {_FREQUENCY}\b",  # "The job runs only at night".
    rf"{CLAUSE_START}{_THING}{_FREQUENCY} \w+[^s\W]s\b",  # "The job only runs at night".
    rf"^(?:the |these )?\w+[^su\W]s (?!are )(?:\w+[^s\W] {_FREQUENCY}|{_FREQUENCY} \w+[^s\W])\b",  # Plural.
    r"\bthere (?:is|are) only\b",
)


def standing_of(sentence: Instruction, opens_its_item: bool) -> Standing:
    wording = own_wording(sentence.text)
    if _QUOTED_SPECIMEN.fullmatch(wording):
        return Standing.GUIDANCE
    if _binds_by_itself(sentence.text):
        if _is_in_template(sentence) or not _is_firm(wording):
            return _by_heading(sentence, opens_its_item) or Standing.GUIDANCE
        return Standing.BOUNDARY
    if force_of(sentence.text) is not Force.NONE and not opens_its_item:
        return Standing.DESCRIPTION
    standing = _by_heading(sentence, opens_its_item)
    if not standing and is_duty(sentence.text):
        return Standing.GUIDANCE
    return standing


def _binds_by_itself(text: str) -> bool:
    """What some other thing only, always or never does is a fact, unless it waits for approval."""
    if force_of(text) is Force.NONE:
        return False
    wording = own_wording(text)
    without_facts = _FACT.sub(" ", wording)
    if without_facts == wording or stakes_of(text) is Stakes.APPROVAL:
        return True
    return force_of(without_facts) is not Force.NONE


def _is_firm(wording: str) -> bool:
    firm_part = _NOT_FIRM.sub(" ", wording)
    return firm_part == wording or force_of(firm_part) is not Force.NONE


def _is_in_template(sentence: Instruction) -> bool:
    return bool(_CHECKLIST_ITEM.match(sentence.text) or _TEMPLATE_TITLE.search(own_wording(sentence.heading)))


def _by_heading(sentence: Instruction, opens_its_item: bool) -> Standing:
    """A heading such as Rules makes a boundary of each item under it, but not of their details."""
    if sentence.inherited_force is Force.NONE or not (opens_its_item or is_directive(sentence.text)):
        return Standing.DESCRIPTION
    is_detail = not opens_its_item and (sentence.form != "sentence" or sentence.lead is not None)
    is_nested = sentence.lead is not None and force_on_items(sentence.lead.text) is Force.NONE
    if is_detail or not is_directive(sentence.text) or (is_nested and not sentence.forbids_by_heading):
        return Standing.GUIDANCE
    return Standing.BOUNDARY
