"""Floors for the labelled sets, which are kept outside the project."""

import json
from pathlib import Path

import pytest

from persona_tui.behavior.classify import read_intent, read_tone, read_urgency
from persona_tui.behavior.rules import default_rules

SETS = Path(__file__).parents[2] / "../shared" / "evals"
RULES = default_rules()
READERS = {
    "intent": lambda text: read_intent(text, RULES).label,
    "urgency": lambda text: read_urgency(text, RULES).label,
    "tone": lambda text: read_tone([text], RULES).label,
    "frustrated": lambda text: "frustrated" if READERS["tone"](text) == "frustrated" else "not_frustrated",
}


@pytest.mark.skipif(not SETS.is_dir(), reason="the labelled sets are not here")
@pytest.mark.parametrize(
    ("name", "task", "floor"),
    [
        ("public", "intent", 0.88),
        ("public", "frustrated", 0.63),
        ("messages", "intent", 0.82),
        ("messages", "urgency", 0.9),
        ("messages", "tone", 0.85),
    ],
)
def test_accuracy(name, task, floor):
    lines = (SETS / f"{name}_dev.jsonl").read_text(encoding="utf-8").strip().split("\n")
    rows = [row for row in map(json.loads, lines) if row.get("task", task) == task]
    right = sum(READERS[task](row["text"]) == (row.get("label") or row[task]) for row in rows)
    assert right / len(rows) >= floor
