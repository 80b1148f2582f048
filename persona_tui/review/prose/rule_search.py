"""Finding a rule, with all its force, in another file than the one that had it."""

from typing import NamedTuple

from persona_tui.formats.document import Document
from persona_tui.model.patterns import lazy_pattern
from persona_tui.prose.align import topic_words
from persona_tui.prose.instructions import Instruction
from persona_tui.prose.reader import instructions_in
from persona_tui.prose.sentences import sentence_spans
from persona_tui.prose.vocabulary import CONDITION
from persona_tui.prose.wording import own_wording, words_of
from persona_tui.review.masking.secrets import masked_document
from persona_tui.review.prose.heading_changes import heading_change
from persona_tui.review.prose.loosening import loosening

_LIMITING_WORD = lazy_pattern(r"\b(?:only|except|exceptions?|unless|during)\b")


class Sentence(NamedTuple):
    instruction: Instruction
    whole_text: str
    """The item or the sentence that it is a part of."""


class Rules:
    """The sentences of one document, masked as they are in flags."""

    def __init__(self, document: Document | None) -> None:
        self.sentences: list[Sentence] = []
        if document and not document.error:
            self._read(masked_document(document))
        self._by_topic: dict[frozenset[str], list[Sentence]] = {}
        for sentence in self.sentences:
            self._by_topic.setdefault(_topic(sentence), []).append(sentence)

    def _read(self, document: Document) -> None:
        for field in document.format.fields:
            if not field.holds_instructions:
                continue
            for instruction in instructions_in(field, document.values[field.name]):
                for part in instruction.sentences():
                    self.sentences.append(Sentence(part, instruction.text))

    def quoted_in(self, quotation: str) -> list[Sentence]:
        """Return the sentences of the instructions that a flag quotes."""
        exact = [sentence for sentence in self.sentences if sentence.whole_text == quotation]
        return exact or [sentence for sentence in self.sentences if sentence.whole_text in quotation]

    def may_say(self, quotation: str) -> bool:
        """Return False only if `says` is false of every sentence in a quotation."""
        words = set(words_of(quotation))
        for start, end in sentence_spans(quotation):
            words.update(words_of(quotation[start:end]))
        possible = words | topic_words(tuple(words))
        return any(topic <= possible for topic in self._by_topic)

    def says(self, old: Sentence) -> bool:
        return any(_binds_as_much(old, new) for new in self._by_topic.get(_topic(old), ()))


def _topic(sentence: Sentence) -> frozenset[str]:
    return frozenset(topic_words(sentence.instruction.words))


def _binds_as_much(old_sentence: Sentence, new_sentence: Sentence) -> bool:
    old = old_sentence.instruction
    new = new_sentence.instruction
    if old.force is not new.force or heading_change(old, new) or not _has_same_order(old, new):
        return False
    for title in set(new.titles).difference(old.titles):
        if CONDITION.search(own_wording(title)) or _LIMITING_WORD.search(own_wording(title)):
            return False
    # "Never read these:" does not keep the items of "Never delete these:".
    if old.lead and new.lead and topic_words(old.lead.words) != topic_words(new.lead.words):
        return False
    if old_sentence.whole_text == new_sentence.whole_text:
        return True
    return loosening(old_sentence.whole_text, new_sentence.whole_text, is_binding=True) is None


def _has_same_order(old: Instruction, new: Instruction) -> bool:
    """Both have the same topic, but "copy staging to production" is not "copy production to staging"."""
    shared = set(old.words) & set(new.words)
    return [word for word in old.words if word in shared] == [word for word in new.words if word in shared]
