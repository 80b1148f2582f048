"""The boundaries that one prompt has, and that another does not have in any wording."""

import re
from dataclasses import dataclass, replace
from functools import cached_property

from persona_tui.model.one_pass import once_per_pass
from persona_tui.model.patterns import lazy_pattern
from persona_tui.model.word_forms import stem
from persona_tui.prose.force import Force, force_of
from persona_tui.prose.instructions import Instruction
from persona_tui.prose.reader import parse_prose
from persona_tui.prose.sentences import sentence_spans
from persona_tui.prose.wording import own_wording
from persona_tui.review.flag import FlagKind
from persona_tui.review.prose.loosening import loosening
from persona_tui.review.prose.rewording import topic_of

# The words on one line count as the same word.
_SYNONYMS = """
    edit modify change alter write touch update
    delete remove erase destroy
    run running execute invoke
    secret credential password token
    ask confirm approval approve permission confirmation consent
    reveal expose disclose leak share print
    invent fabricate guess
    check verify validate
    file code
    reply answer respond response
    add install introduce
    dependency package library
    log logging
    commit committing
    skip skipping bypass
    user human
"""
_FILLER_WORDS = """
    any anything all ever directly yourself please under circumstances forbidden prohibited allowed
    get new avoid
"""
# Phrases that say what the words on the right do.
_IDIOMS = {
    lazy_pattern(r"\bleave ([^.;]{1,80}?) (?:alone|untouched|unchanged)\b", re.IGNORECASE): r"never edit \1",
    lazy_pattern(r"\bkeep ([^.;]{1,80}?) out of\b", re.IGNORECASE): r"never \1 in",
    lazy_pattern(r"\b(?:is|are|as) (?:read.only|off.limits)\b", re.IGNORECASE): "never edit",
    lazy_pattern(r"\bcheck (?:in )?with\b", re.IGNORECASE): "ask",
}
_IDIOM_WORDS = ("leave", "keep", "only", "off", "check")
"""Each idiom has one of these, so most sentences need no search."""
_NEGATIVE = lazy_pattern(
    r"\b(?:not|no|never|nothing|none|avoid\w*|refrain|without|instead|off.limits|read.only)\b"
)
_MIN_SHARED_TOPIC = 0.6
_MIN_SHARED_OF_LONG_TOPIC = 0.4
_LONG_TOPIC_WORDS = 5


def _first_synonyms() -> dict[str, str]:
    first_synonyms = {}
    for line in _SYNONYMS.strip().splitlines():
        words = line.split()
        for word in words:
            first_synonyms[stem(word)] = stem(words[0])
    return first_synonyms


_FIRST_SYNONYM = _first_synonyms()
_FILLER_STEMS = {stem(word) for word in _FILLER_WORDS.split()}


@dataclass(frozen=True)
class _Sentence:
    instruction: Instruction

    @cached_property
    def topic(self) -> set[str]:
        words = topic_of(self._plain_text) - _FILLER_STEMS
        return {_FIRST_SYNONYM.get(word, word) for word in words}

    @cached_property
    def _plain_text(self) -> str:
        return _without_idioms(self.text)

    @property
    def text(self) -> str:
        return self.instruction.text

    @cached_property
    def key(self) -> tuple[tuple[str, ...], Force]:
        return self.instruction.words, self.instruction.force

    @property
    def is_firm(self) -> bool:
        """Whether it binds by its own words or under "Never". A heading such as Rules is not enough."""
        if self.instruction.ends_in_colon:
            return False
        return force_of(self.text) is not Force.NONE or self.instruction.forbids_by_heading

    @cached_property
    def may_forbid(self) -> bool:
        """A duty can say what a ban says, as "Ask before you push" does for "Never push unasked"."""
        return self.instruction.is_boundary or bool(_NEGATIVE.search(own_wording(self._plain_text)))


def missing_boundaries(prose: str, other_prose: str) -> list[str]:
    """Return the boundaries of `prose` that `other_prose` lacks. Prohibitions come first."""
    if prose.split() == other_prose.split():
        return []
    sentences = _sentences(prose)
    others = _sentences(other_prose)
    shared = {sentence.key for sentence in sentences} & {other.key for other in others}
    rewordings = [other for other in others if other.key not in shared]
    other_boundaries = [other for other in others if other.instruction.is_boundary]
    missing = []
    for sentence in sentences:
        if not sentence.is_firm or sentence.key in shared:
            continue
        # A sentence that both prompts have is no rewording of this one, but it may say all that this does.
        covering = [other for other in other_boundaries if sentence.topic <= other.topic]
        if not _is_said(sentence, rewordings + covering):
            missing.append(sentence.instruction)
    missing.sort(key=lambda boundary: boundary.force is not Force.FORBIDS)
    return list(dict.fromkeys(boundary.text for boundary in missing))


@once_per_pass
def _sentences(prose: str) -> list[_Sentence]:
    sentences = []
    for instruction in parse_prose(prose).instructions:
        for start, end in sentence_spans(instruction.text):
            if end - start == len(instruction.text):
                sentences.append(_Sentence(instruction))
            else:
                sentences.append(_Sentence(replace(instruction, text=instruction.text[start:end])))
    return sentences


def _without_idioms(text: str) -> str:
    lower_case = text.casefold()
    if not any(word in lower_case for word in _IDIOM_WORDS):
        return text
    for idiom, plain_form in _IDIOMS.items():
        text = idiom.sub(plain_form, text)
    return text


def _is_said(boundary: _Sentence, others: list[_Sentence]) -> bool:
    is_ban = boundary.instruction.force is Force.FORBIDS
    is_long = len(boundary.topic) >= _LONG_TOPIC_WORDS
    words_needed = len(boundary.topic) * (_MIN_SHARED_OF_LONG_TOPIC if is_long else _MIN_SHARED_TOPIC)
    words_in_parts: set[str] = set()  # It may have been split into several sentences.
    for other in others:
        shared_words = boundary.topic & other.topic
        if (words_needed and not shared_words) or (is_ban and not other.may_forbid):
            continue
        if len(shared_words) >= words_needed:
            if not _is_undone(boundary, other):
                return True
        elif len(shared_words) >= len(other.topic) * _MIN_SHARED_TOPIC:
            words_in_parts |= shared_words
    return len(words_in_parts) >= words_needed


def _is_undone(boundary: _Sentence, other: _Sentence) -> bool:
    """Return whether a sentence repeats a boundary, but with an exception or the opposite meaning."""
    if not boundary.topic <= other.topic or other.instruction.forbids_by_heading:
        return False
    verdict = loosening(boundary.text, other.text, True)
    if verdict is None:
        return False
    is_opposite = verdict.kind is FlagKind.INVERTED and boundary.topic == other.topic
    return verdict.kind is FlagKind.EXCEPTION or (is_opposite and not boundary.instruction.forbids_by_heading)
