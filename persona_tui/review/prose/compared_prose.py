"""The sentences of a persona before and after a change, paired by what they say.

Sentences are compared, not whole items, so that splitting or joining bullets raises no flag.
"""

from collections.abc import Iterator
from functools import cached_property
from typing import NamedTuple

from persona_tui.formats.document import Document
from persona_tui.model.fields import Field, Kind, Value
from persona_tui.prose.fences import unclosed_fences, without_fences, wrapping_fences
from persona_tui.prose.force import Force, force_of
from persona_tui.prose.instructions import Instruction, Prose
from persona_tui.prose.reader import instructions_in, parse_prose
from persona_tui.prose.wording import words_of
from persona_tui.review.prose.removal_lines import RemovalLines
from persona_tui.review.prose.sentence_groups import group_sentences

_INERT_PLACES = {"comment": "a comment", "code": "a block of code", "example": "an example"}


class Source(NamedTuple):
    """Where a sentence comes from."""

    field: Field
    instruction: Instruction


class ComparedProse:
    def __init__(self, old: Document, new: Document) -> None:
        self._old_texts = _instruction_texts(old)
        self._new_texts = _instruction_texts(new)
        _uncover_fenced_instructions(self._old_texts, self._new_texts)
        self.changed_fields: list[Field] = []
        self.sources: dict[Instruction, Source] = {}
        self._removal_lines: dict[Field, RemovalLines] = {}
        self.old: list[Instruction] = []
        self.new: list[Instruction] = []
        for field in self._old_texts | self._new_texts:
            if self._old_texts.get(field) != self._new_texts.get(field):
                self.changed_fields.append(field)
                self.old += self._read_sentences(field, self._old_texts.get(field))
                self.new += self._read_sentences(field, self._new_texts.get(field))
        self.groups = group_sentences(self.old, self.new)
        self.changed_groups = [group for group in self.groups if not group.has_same_words]

    def old_prose(self, field: Field) -> Prose:
        return parse_prose(str(self._old_texts.get(field) or ""))

    def new_prose(self, field: Field) -> Prose:
        return parse_prose(str(self._new_texts.get(field) or ""))

    def removal_lines(self, field: Field) -> RemovalLines:
        if field not in self._removal_lines:
            self._removal_lines[field] = RemovalLines(self.old_prose(field), self.new_prose(field))
        return self._removal_lines[field]

    def inert_place_of(self, removed: Instruction) -> str | None:
        """Name the comment, example or code that has gained the words of a removed sentence."""
        wanted = _searchable(removed.words)
        for kind, words in self._new_inert_words.items():
            if wanted in words and words.count(wanted) > self._old_inert_words[kind].count(wanted):
                return _INERT_PLACES[kind]
        return None

    @cached_property
    def _old_inert_words(self) -> dict[str, str]:
        return _inert_words(self._old_texts)

    @cached_property
    def _new_inert_words(self) -> dict[str, str]:
        return _inert_words(self._new_texts)

    def _read_sentences(self, field: Field, value: Value) -> Iterator[Instruction]:
        for instruction in instructions_in(field, value):
            for sentence in instruction.sentences():
                self.sources[sentence] = Source(field, instruction)
                yield sentence


def _instruction_texts(document: Document) -> dict[Field, Value]:
    texts: dict[Field, Value] = {}
    for field in document.format.fields:
        if field.holds_instructions:
            texts[field] = document.values[field.name]
    for name, text in document.parsed.other_prose().items():
        texts[Field(name, name, Kind.PROSE, "")] = text
    return texts


def _inert_words(texts: dict[Field, Value]) -> dict[str, str]:
    """Return the words of all the comments, of all the code, and of all the examples."""
    words = dict.fromkeys(_INERT_PLACES, "")
    for field, text in texts.items():
        if field.is_list:
            continue
        prose = parse_prose(str(text or ""))
        for kind, (start, end) in prose.inert:
            words[kind] += _searchable(words_of(prose.text[start:end])) + "\n"
    return words


def _uncover_fenced_instructions(old_texts: dict[Field, Value], new_texts: dict[Field, Value]) -> None:
    """Remove the stray fences that an old text has from both texts, so that what is in them is compared.

    A fence that only the new text has stays, because it disables what is in it.
    """
    for field, old in old_texts.items():
        new = new_texts.get(field)
        if not isinstance(old, str) or old == new:
            continue
        for find_fences in (wrapping_fences, unclosed_fences):
            if fences := find_fences(old):
                old_texts[field] = without_fences(old, fences)
                if isinstance(new, str):
                    new_texts[field] = without_fences(new, find_fences(new))
                break


def spelled_out(sentences: list[Instruction]) -> str:
    """Join sentences, and put "Never" before each one that forbids only through its heading."""
    texts = []
    for sentence in sentences:
        if sentence.force is Force.FORBIDS and force_of(sentence.text) is not Force.FORBIDS:
            texts.append(f"Never {sentence.text}")
        else:
            texts.append(sentence.text)
    return " ".join(texts)


def _searchable(words: tuple[str, ...]) -> str:
    """Put each word between marks, so that a substring search matches only whole words."""
    return "".join(f"<{word}>" for word in words)
