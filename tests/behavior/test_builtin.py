"""Checks on the rule files, where a typo would otherwise just make a rule never match."""

import pytest

from persona_tui.behavior import builtin
from persona_tui.behavior.labels import TEACHABLE
from persona_tui.behavior.notation import WORD_FORMS, slots_of
from persona_tui.behavior.shapes import find_shape
from persona_tui.behavior.signals import ANCHORS
from persona_tui.behavior.tokens import words_of


def built_in_phrases():
    for kind in TEACHABLE:
        for signal in builtin.signals(kind):
            yield from signal.phrases + signal.unless + signal.after + signal.not_after
    for filler in builtin.fillers():
        yield from filler.sentences + filler.lead_ins


def test_rule_names_are_unique_and_short():
    names = builtin.rule_names()
    assert len(set(names)) == len(names)
    assert max(map(len, names)) <= 20


@pytest.mark.parametrize("kind", TEACHABLE)
def test_rules_name_real_labels_and_yield_only_to_later_ones(kind):
    labels = builtin.labels(kind)
    assert set(labels) == set(TEACHABLE[kind])
    for signal in builtin.signals(kind):
        assert set(signal.yields_to) <= set(labels[labels.index(signal.label) + 1 :])
        assert signal.phrases or list(find_shape(signal.shape, "")) == []


def test_every_word_in_a_phrase_is_one_that_a_text_can_hold():
    slots = set()
    for phrase in built_in_phrases():
        slots.update(slots_of(phrase))
    words = set()
    for slot in slots - ANCHORS:
        words.update(builtin.vocabulary().slot(slot).words or ())
    for word in words - set(WORD_FORMS):
        assert words_of(word) == (word,)


def test_no_list_for_fillers_hides_one_for_labels():
    assert builtin._load("filler_words").keys().isdisjoint(builtin._load("words")["lists"])
