"""Whether an instruction binds the whole agent, or only a task, a case or an example.

No list of words can name every task, so a heading counts as general only if each of its words is known to be.
"""

import re
from itertools import takewhile

from persona_tui.prose.instructions import Instruction, Prose, Section
from persona_tui.prose.wording import RULES_TITLE, Force, force_of, force_of_title, plain_words

_RULE_WORDS = re.compile(
    r"\d+|\W+|a|an|and|the|of|my|your|our|what|things|to|i|you|must|follow|always|never|do|does|will|not|s|ts"
    r"|hard|core|critical|important|key|general|strict|absolute|operating|operational|global|ground|golden|red"
    r"|mandatory|non|negotiables?|ethical|ethics|personal|professional|safety|security|scope|lines|conduct"
    r"|boundar(?:y|ies)|constraints|guardrails?|restrictions|rules|limits|limitations|guidelines|principles"
    r"|behaviou?r(?:al|s)?|instructions|directives|system|prompt|role|identity|persona|soul|agent|assistant"
)
_WHOLE_AGENT_WORDS = re.compile(
    r"style|tone|voice|vibe|communication|personality|character|values|truths|mission|purpose|overview|notes?"
    r"|remember|reminders?|responsibilities|best|practices|who|how|am|are|is|here|these|following|all|any|should"
    r"|avoid|forbidden|prohibited|final|additional|other|obey|please"
)
_OPENS_A_CONDITION = re.compile(
    r"\W*(?:if|when|whenever|while|unless|during|for|optional|only)\b", re.IGNORECASE
)
_MAX_LABEL_WORDS = 5


def binds_whole_agent(prose: Prose, instruction: Instruction) -> bool:
    """Return whether an instruction means just what its own words say, at all times."""
    if prose.unclosed_at is not None and instruction.start > prose.unclosed_at:
        return False
    if instruction.inherited_force is Force.FORBIDS and force_of(instruction.text) is not Force.FORBIDS:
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
    introductions = []
    while instruction.lead:
        instruction = instruction.lead
        introductions.append(instruction.text)
    earlier = [other for other in prose.instructions if other.start < instruction.group]
    sentences = takewhile(
        lambda other: other.form == "sentence" and other.section is instruction.section, reversed(earlier)
    )
    for distance, sentence in enumerate(sentences):
        is_before_list = distance == 0 and instruction.form != "sentence"
        if sentence.text.rstrip("*_").endswith(":") or (is_before_list and _heads_a_list(sentence.text)):
            introductions.append(sentence.text)
    return introductions


def is_general(section: Section) -> bool:
    """Return whether a section, and each that it is in, is titled with words for rules alone."""
    return all(map(_RULE_WORDS.fullmatch, plain_words(" ".join(_titles_of(section)))))


def takes_any_boundary(title: str) -> bool:
    """Return whether any boundary reads rightly under a title. Under "Don't", "Never lie" would not."""
    names_rules = RULES_TITLE.search(" ".join(plain_words(title))) is not None
    return names_rules and force_of_title(title) is not Force.FORBIDS


def _titles_of(section: Section) -> list[str]:
    """Return the titles from the top down to a section, without one that only names the persona."""
    return [
        outer.title for outer in section.path if not outer.is_title or _OPENS_A_CONDITION.match(outer.title)
    ]


def _heads_a_list(sentence: str) -> bool:
    """Return whether a sentence with no colon still introduces the list after it."""
    is_label = len(sentence.split()) <= _MAX_LABEL_WORDS and not sentence.endswith((".", "!", "?"))
    points_ahead = not {"following", "these", "below"}.isdisjoint(plain_words(sentence))
    return is_label or points_ahead or _OPENS_A_CONDITION.match(sentence) is not None
