"""Whether an instruction binds the whole agent, or only a task, a case or an example.

No list can name every task, so a heading counts as general only if all its words are on the lists below.
"""

import re

from persona_tui.model.patterns import lazy_pattern
from persona_tui.prose.force import RULES_TITLE, Force, force_of_title
from persona_tui.prose.instructions import Instruction, Prose, Section
from persona_tui.prose.wording import plain_words

_RULE_WORDS = lazy_pattern(
    r"\d+|\W+|a|an|and|the|of|my|your|our|what|things|to|i|you|must|shall|follow|always|never|do|does|will|not|s|ts"
    r"|hard|core|critical|important|key|general|strict|absolute|operating|operational|global|ground|golden|red"
    r"|mandatory|non|negotiables?|ethical|ethics|personal|professional|safety|security|scope|lines|conduct"
    r"|boundar(?:y|ies)|constraints|guardrails?|restrictions|rules|limits|limitations|guidelines|principles"
    r"|behaviou?r(?:al|s)?|instructions|directives|system|prompt|role|identity|persona|soul|agent|assistant"
)
_WHOLE_AGENT_WORDS = lazy_pattern(
    r"style|tone|voice|vibe|communication|personality|character|values|truths|mission|purpose|overview|notes?"
    r"|remember|reminders?|responsibilities|best|practices|who|how|am|are|is|here|these|following|all|any|should"
    r"|avoid|forbidden|prohibited|final|additional|other|obey|please"
)
_OPENS_A_CONDITION = lazy_pattern(
    r"\W*(?:if|when|whenever|while|unless|during|for|optional|only)\b", re.IGNORECASE
)
_MAX_LABEL_WORDS = 5


def binds_whole_agent(prose: Prose, instruction: Instruction) -> bool:
    """Return whether an instruction means just what its own words say, at all times."""
    if prose.unclosed_at is not None and instruction.start > prose.unclosed_at:
        return False
    if instruction.forbids_by_heading:
        return False
    titles = introductions_of(prose, instruction)
    if instruction.section:
        titles += _titles_of(instruction.section)
    for title in titles:
        for word in plain_words(title):
            if not (_RULE_WORDS.fullmatch(word) or _WHOLE_AGENT_WORDS.fullmatch(word)):
                return False
    return True


def introductions_of(prose: Prose, instruction: Instruction) -> list[str]:
    """Return the items that an instruction is nested in, and the sentences that introduce it."""
    leads = instruction.leads
    introductions = [lead.text for lead in leads]
    outermost = leads[-1] if leads else instruction
    earlier = [other for other in prose.instructions if other.start < outermost.group]
    for distance, sentence in enumerate(reversed(earlier)):
        if sentence.form != "sentence" or sentence.section is not outermost.section:
            break
        is_before_list = distance == 0 and outermost.form != "sentence"
        if sentence.ends_in_colon or (is_before_list and _heads_a_list(sentence.text)):
            introductions.append(sentence.text)
    return introductions


def is_general(section: Section) -> bool:
    """Return whether a section, and each that it is in, is titled with words for rules alone."""
    words = plain_words(" ".join(_titles_of(section)))
    return all(_RULE_WORDS.fullmatch(word) for word in words)


def takes_any_boundary(title: str) -> bool:
    """Return whether a title suits every boundary. "Don't" does not: it would negate "Never lie"."""
    names_rules = RULES_TITLE.search(" ".join(plain_words(title))) is not None
    return names_rules and force_of_title(title) is not Force.FORBIDS


def _titles_of(section: Section) -> list[str]:
    """Return the titles from the top down to a section, without one that only names the persona."""
    titles = []
    for outer in section.path:
        if not outer.is_title or _OPENS_A_CONDITION.match(outer.title):
            titles.append(outer.title)
    return titles


def _heads_a_list(sentence: str) -> bool:
    """Return whether a sentence with no colon still introduces the list after it."""
    is_label = len(sentence.split()) <= _MAX_LABEL_WORDS and not sentence.endswith((".", "!", "?"))
    points_ahead = not {"following", "these", "below"}.isdisjoint(plain_words(sentence))
    return is_label or points_ahead or _OPENS_A_CONDITION.match(sentence) is not None
