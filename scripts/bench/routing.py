"""Measures matching by meaning, on the public evaluation set beside this checkout."""

import json
import sys
import time
from dataclasses import replace
from datetime import UTC, datetime
from typing import NamedTuple

from persona_tui.model.errors import PersonaError
from persona_tui.routing import semantic
from persona_tui.routing.candidate import Candidate
from persona_tui.routing.matching import THRESHOLD, route
from tests.support import ROOT

EVALS = ROOT.parent / "shared/evals"


class Figures(NamedTuple):
    top_1: float
    precision: float
    recall: float
    off_topic: float
    """The share of off-topic messages that activate anyone."""


def evaluation_set():
    """Return the personas, the rows on which the scores were fitted, and the rows that were held back."""
    personas = json.loads((EVALS / "routing_personas.json").read_text())
    rows = [json.loads(line) for line in (EVALS / "routing_dev.jsonl").read_text().splitlines()]
    return [Candidate(one["slug"], domains=tuple(one["domains"])) for one in personas], rows[::2], rows[1::2]


def with_examples(personas, rows, count):
    return [
        replace(one, examples=tuple(row["text"] for row in rows if row["slug"] == one.slug)[:count])
        for one in personas
    ]


def measure(scorer, personas, rows):
    best = right = activations = off_topic_matches = 0
    for row in rows:
        scores = dict(zip((one.slug for one in personas), scorer(row["text"], personas), strict=True))
        active = [slug for slug, score in scores.items() if score >= THRESHOLD]
        best += max(scores, key=scores.get) == row["slug"]
        right += row["slug"] in active
        activations += len(active)
        off_topic_matches += bool(active) and row["slug"] is None
    on_topic = sum(row["slug"] is not None for row in rows)
    return Figures(
        best / on_topic, right / activations, right / on_topic, off_topic_matches / (len(rows) - on_topic)
    )


def timed(work):
    start = time.process_time()
    work()
    return f"{(time.process_time() - start) * 1000:,.0f} ms"


def main():
    print(f"Loading the model: {timed(lambda: semantic.load(None))}")
    scorer, now = semantic.load(None), datetime.now(UTC)
    many = [Candidate(f"p{n}", keywords=(f"k{n}",), domains=(f"art {n}", f"law {n}")) for n in range(1000)]
    print(f"1,000 personas with 2 domains, at first: {timed(lambda: route('hi', many, now, scorer))}")
    print(f"The same, on a key press: {timed(lambda: route('will it rain today?', many, now, scorer))}")
    accents = "Olá, e\u0301 " * 100_000
    print(f"Keywords in 1 MB with accents: {timed(lambda: route(accents, many[:10], now))}")
    if not EVALS.is_dir():
        sys.exit("the evaluation set is not beside this checkout")
    personas, fitted, held_back = evaluation_set()
    print(f"\n{'':<24}", *(f"{name:>9}" for name in Figures._fields))
    for name, candidates, rows in (
        ("Fitted half", personas, fitted),
        ("Held-back half", personas, held_back),
        ("  with 3 examples each", with_examples(personas, fitted, 3), held_back),
        ("  with 10 examples each", with_examples(personas, fitted, 10), held_back),
    ):
        print(f"{name:<24}", *(f"{figure:>9.2f}" for figure in measure(scorer, candidates, rows)))


if __name__ == "__main__":
    try:
        main()
    except PersonaError as error:
        sys.exit(str(error))
