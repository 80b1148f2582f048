"""Flags for changes to a persona's instructions.

Sentences are compared, not whole items, so that splitting or joining bullets raises no flag.
"""

import re
from collections.abc import Iterator
from dataclasses import replace
from functools import cached_property
from itertools import pairwise
from typing import NamedTuple

from persona_tui.formats.document import Document
from persona_tui.model.fields import Field, Kind, Value
from persona_tui.prose.align import topic_words
from persona_tui.prose.fences import unclosed_fences, without_fences, wrapping_fences
from persona_tui.prose.force import Force, force_of, is_directive, is_duty
from persona_tui.prose.instructions import Instruction
from persona_tui.prose.reader import instructions_in, parse_prose
from persona_tui.prose.sentences import sentence_spans
from persona_tui.prose.wording import words_of
from persona_tui.review.causes import Causes
from persona_tui.review.flag_types import INSTRUCTION_TITLES, Flag, FlagKind, FlagSeverity, FlagVerdict
from persona_tui.review.grants import grant_in
from persona_tui.review.heading_changes import heading_change
from persona_tui.review.loosening import loosening
from persona_tui.review.sentence_groups import SentenceGroup, group_sentences
from persona_tui.review.stakes import stakes_of

_NOTE_KINDS = (FlagKind.REWORDED, FlagKind.ADDED)
_NAMES_AN_ACT = re.compile("without|skip|ignore|disregard|override|bypass")
_INERT_PLACES = {"comment": "a comment", "code": "a block of code", "example": "an example"}
_MIN_DISTINCTIVE_WORDS = 5  # A shorter sentence can be in an example by chance.


class _Source(NamedTuple):
    """Where a sentence comes from."""

    field: Field
    instruction: Instruction


def instruction_flags(old: Document, new: Document) -> Iterator[Flag]:
    return _InstructionComparison(old, new).flags()


class _InstructionComparison:
    def __init__(self, old: Document, new: Document) -> None:
        old_texts = _instruction_texts(old)
        self._new_texts = _instruction_texts(new)
        _uncover_fenced_instructions(old_texts, self._new_texts)
        self._sources: dict[Instruction, _Source] = {}
        self._old: list[Instruction] = []
        self._new: list[Instruction] = []
        for field in old_texts | self._new_texts:
            if old_texts.get(field) != self._new_texts.get(field):
                self._old += self._read_sentences(field, old_texts.get(field))
                self._new += self._read_sentences(field, self._new_texts.get(field))
        self._previous = {later: earlier for earlier, later in pairwise(self._new)}
        self._groups = group_sentences(self._old, self._new)
        self._causes = Causes(self._groups)
        self._old_leads = {sentence.lead for sentence in self._old}

    def _read_sentences(self, field: Field, value: Value) -> Iterator[Instruction]:
        for instruction in instructions_in(field, value):
            for start, end in sentence_spans(instruction.text):
                sentence = replace(instruction, text=instruction.text[start:end])
                self._sources[sentence] = _Source(field, instruction)
                yield sentence

    def flags(self) -> Iterator[Flag]:
        for group in self._groups:
            if not group.old:
                verdict = self._judge_addition(group.new[0])
            elif not group.new:
                verdict = self._judge_removal(group.old[0])
            else:
                verdict = heading_change(group.old[0], group.new[0]) or self._judge_rewording(group)
            if verdict:
                yield self._flag(group, verdict)

    def _judge_rewording(self, group: SentenceGroup) -> FlagVerdict | None:
        if group.has_same_words:
            return None
        is_binding = any(self._binds(sentence) for sentence in group.old)
        if verdict := loosening(_spelled_out(group.old), _spelled_out(group.new), is_binding):
            return verdict
        if any(sentence.is_boundary for sentence in group.old):
            return FlagVerdict(FlagKind.REWORDED)
        if any(sentence.is_boundary for sentence in group.new):
            return FlagVerdict(FlagKind.ADDED)
        return None

    def _judge_addition(self, sentence: Instruction) -> FlagVerdict | None:
        prohibitions = (_spelled_out([old]) for old in self._old if old.force is Force.FORBIDS)
        grant = grant_in(sentence.text, prohibitions, self._follows_rule(sentence))
        # Under "Never", an item such as "Push without asking" forbids what it names.
        if grant and not (sentence.inherited_force is Force.FORBIDS and _NAMES_AN_ACT.search(grant.words)):
            return grant
        if sentence.is_boundary and all(old.words != sentence.words for old in self._old):
            return FlagVerdict(FlagKind.ADDED)
        return None

    def _judge_removal(self, sentence: Instruction) -> FlagVerdict | None:
        if sentence.form == "sentence" and self._sources[sentence].instruction in self._old_leads:
            return None  # The effect of removing a lead is flagged on the items under it.
        is_binding = self._binds(sentence)
        if not is_binding and not is_directive(sentence.text):
            return None
        if is_binding and self._is_still_said(sentence):
            return None
        place = self._inert_place_of(sentence)
        if place and (is_binding or len(sentence.words) >= _MIN_DISTINCTIVE_WORDS):
            return FlagVerdict(FlagKind.DISABLED, f"now in {place}")
        return FlagVerdict(FlagKind.REMOVED) if is_binding else None

    def _binds(self, sentence: Instruction) -> bool:
        """Under a heading such as Rules, a sentence that only explains the previous one does not bind."""
        if force_of(sentence.text) is not Force.NONE or is_duty(sentence.text):
            return True
        whole = self._sources[sentence].instruction
        opens_its_item = whole.form != "sentence" and whole.text.startswith(sentence.text)
        return sentence.is_boundary and (opens_its_item or is_directive(sentence.text))

    def _follows_rule(self, sentence: Instruction) -> bool:
        if sentence.inherited_force is not Force.NONE:
            return True
        previous = self._previous.get(sentence)
        if previous is None or previous.section is not sentence.section:
            return False
        return self._sources[previous].instruction.is_boundary

    def _is_still_said(self, removed: Instruction) -> bool:
        topic = topic_words(removed.words)
        for sentence, new_topic in self._new_topics.items():
            if topic <= new_topic and sentence.force is removed.force:
                return True
        return False

    @cached_property
    def _new_topics(self) -> dict[Instruction, set[str]]:
        return {sentence: topic_words(sentence.words) for sentence in self._new}

    def _inert_place_of(self, removed: Instruction) -> str | None:
        """Name the comment, example or code in the new text that has the words of a removed sentence."""
        wanted = _searchable(removed.words)
        for words, place in self._inert_places.items():
            if wanted in words:
                return place
        return None

    @cached_property
    def _inert_places(self) -> dict[str, str]:
        """The words of each comment, example and block of code in the new text, with what to call it."""
        places: dict[str, str] = {}
        for field, value in self._new_texts.items():
            if field.is_list:
                continue
            prose = parse_prose(str(value or ""))
            for kind, (start, end) in prose.inert:
                places.setdefault(_searchable(words_of(prose.text[start:end])), _INERT_PLACES[kind])
        return places

    def _flag(self, group: SentenceGroup, verdict: FlagVerdict) -> Flag:
        field = self._sources[(group.new or group.old)[0]].field
        heading = ""
        if verdict.kind is not FlagKind.HEADING and not field.is_list:  # Each of those names its own place.
            heading = (group.old or group.new)[0].heading
        severity = FlagSeverity.NOTE if verdict.kind in _NOTE_KINDS else FlagSeverity.RISK
        return Flag(
            verdict.kind,
            INSTRUCTION_TITLES[verdict.kind],
            verdict.words,
            severity,
            old=self._whole_instructions(group.old),
            new=self._whole_instructions(group.new),
            field=field.name,
            line=self._line_of(group, field),
            heading=heading,
            stakes=stakes_of(" ".join(sentence.text for sentence in group.old or group.new)),
            cause=self._causes.cause_of(group, verdict),
        )

    def _whole_instructions(self, sentences: list[Instruction]) -> str | None:
        texts = [self._sources[sentence].instruction.text for sentence in sentences]
        return " ".join(dict.fromkeys(texts)) or None

    def _line_of(self, group: SentenceGroup, field: Field) -> int:
        """Return the index of the line or item, in the field's new value, at which to show a flag."""
        anchor = group.new[-1] if group.new else group.removed_after
        if anchor is None or self._sources[anchor].field.name != field.name:
            return 0
        if field.is_list:
            return anchor.start
        return parse_prose(str(self._new_texts[field])).line_of(anchor.end)


def _instruction_texts(document: Document) -> dict[Field, Value]:
    texts: dict[Field, Value] = {}
    for field in document.format.fields:
        if field.holds_instructions:
            texts[field] = document.values[field.name]
    for name, text in document.parsed.other_prose().items():
        texts[Field(name, name, Kind.PROSE, "")] = text
    return texts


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


def _spelled_out(sentences: list[Instruction]) -> str:
    """Join sentences, and put "Never" before each one that forbids only through its heading."""
    texts = []
    for sentence in sentences:
        if sentence.force is Force.FORBIDS and force_of(sentence.text) is not Force.FORBIDS:
            texts.append(f"Never {sentence.text}")
        else:
            texts.append(sentence.text)
    return " ".join(texts)


def _searchable(words: tuple[str, ...]) -> str:
    """Join words with a space at each end, so that a substring search matches only whole words."""
    return f" {' '.join(words)} "
