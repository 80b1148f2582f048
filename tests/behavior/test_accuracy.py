"""Floors for the labelled sets, which are kept outside the project."""

import pytest

from scripts.bench.label_accuracy import EVALS, accuracy, answers, read_set


@pytest.mark.skipif(not EVALS.is_dir(), reason="the labelled sets are not here")
@pytest.mark.parametrize(
    ("name", "task", "floor"),
    [
        ("public", "intent", 0.92),
        ("public", "frustrated", 0.66),
        ("messages", "intent", 0.9),
        ("messages", "urgency", 0.94),
        ("messages", "tone", 0.9),
        ("wild", "intent", 0.86),
    ],
)
def test_accuracy(name, task, floor):
    assert accuracy(answers(task, read_set(name))) >= floor
