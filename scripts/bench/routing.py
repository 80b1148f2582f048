"""Measures matching by meaning, on the public evaluation set beside this checkout."""

import json
import sys
import time
from collections.abc import Callable
from dataclasses import replace
from datetime import UTC, datetime
from typing import NamedTuple, TypedDict

from persona_tui.model.errors import PersonaError
from persona_tui.routing import semantic
from persona_tui.routing.candidate import Candidate, Scorer
from persona_tui.routing.matching import THRESHOLD, route
from scripts.bench.real_agents import EVALS


class Figures(NamedTuple):
    top_1: float
    precision: float
    recall: float
    off_topic: float
    """The share of off-topic messages that activate anyone."""


class Row(TypedDict):
    text: str
    slug: str | None
    """The persona that should answer, or None if the message is off topic."""


class EvaluationSet(NamedTuple):
    personas: list[Candidate]
    fitted: list[Row]
    """The rows on which the scores were fitted."""
    held_back: list[Row]


def evaluation_set() -> EvaluationSet:
    personas = []
    for record in json.loads((EVALS / "routing_personas.json").read_text()):
        personas.append(Candidate(record["slug"], domains=tuple(record["domains"])))
    rows = [json.loads(line) for line in (EVALS / "routing_dev.jsonl").read_text().splitlines()]
    return EvaluationSet(personas, fitted=rows[::2], held_back=rows[1::2])


def with_examples(personas: list[Candidate], rows: list[Row], count: int) -> list[Candidate]:
    """Give each persona its first rows as examples."""
    result = []
    for persona in personas:
        texts = [row["text"] for row in rows if row["slug"] == persona.slug]
        result.append(replace(persona, examples=tuple(texts[:count])))
    return result


def measure(scorer: Scorer, personas: list[Candidate], rows: list[Row]) -> Figures:
    slugs = [persona.slug for persona in personas]
    ranked_first = 0
    right_activations = 0
    activations = 0
    off_topic_matches = 0
    for row in rows:
        scores = dict(zip(slugs, scorer(row["text"], personas), strict=True))
        active = [slug for slug in slugs if scores[slug] >= THRESHOLD]
        activations += len(active)
        if max(slugs, key=scores.__getitem__) == row["slug"]:
            ranked_first += 1
        if row["slug"] in active:
            right_activations += 1
        if active and row["slug"] is None:
            off_topic_matches += 1
    on_topic = sum(row["slug"] is not None for row in rows)
    return Figures(
        top_1=ranked_first / on_topic,
        precision=right_activations / activations,
        recall=right_activations / on_topic,
        off_topic=off_topic_matches / (len(rows) - on_topic),
    )


def timed(work: Callable[[], object]) -> str:
    start = time.process_time()
    work()
    return f"{(time.process_time() - start) * 1000:,.0f} ms"


def main() -> None:
    print(f"Loading the model: {timed(lambda: semantic.load(None))}")
    scorer = semantic.load(None)
    now = datetime.now(UTC)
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
