"""Checks on the rule files, where a typo would otherwise just make a rule never match."""

import pytest

from persona_tui.behavior import builtin
from persona_tui.behavior.labels import TEACHABLE
from persona_tui.behavior.notation import WORD_FORMS, slots_of
from persona_tui.behavior.shapes import find_shape
from persona_tui.behavior.tokens import words_of

SIGNALS = [signal for kind in TEACHABLE for signal in builtin.signals(kind)]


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
    phrases = [phrase for signal in SIGNALS for phrase in signal.phrases + signal.unless + signal.after]
    phrases += [phrase for filler in builtin.fillers() for phrase in filler.sentences + filler.lead_ins]
    slots = {slot for phrase in phrases for slot in slots_of(phrase)} - {"^", "^^", "$"}
    words = {word for slot in slots for word in builtin.vocabulary().slot(slot).words or ()}
    assert {word for word in words - set(WORD_FORMS) if words_of(word) != (word,)} == set()
