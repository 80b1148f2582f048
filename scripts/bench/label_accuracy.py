"""Measures the labels' accuracy, on the evaluation sets beside this checkout."""

import hashlib
import json
from typing import NamedTuple

from persona_tui.behavior.classify import read_intent, read_tone, read_urgency
from persona_tui.behavior.rules import default_rules
from scripts.bench.real_agents import EVALS

TASKS = ("intent", "urgency", "tone", "frustrated")

Row = dict[str, str]
"""A message under `text`, and its label under each task that it is labelled for."""


class Answer(NamedTuple):
    expected: str
    given: str


def read_set(name: str) -> list[Row]:
    rows = []
    for line in (EVALS / f"{name}_dev.jsonl").read_text(encoding="utf-8").strip().split("\n"):
        row = json.loads(line)
        if "task" in row:
            row[row["task"]] = row["label"]
        rows.append(row)
    return rows


def is_held_back(row: Row) -> bool:
    return hashlib.sha256(row["text"].encode()).digest()[0] % 2 == 1


def label(task: str, text: str) -> str:
    rules = default_rules()
    if task == "intent":
        return read_intent(text, rules).label
    if task == "urgency":
        return read_urgency(text, rules).label
    tone = read_tone([text], rules).label
    if task == "frustrated" and tone != "frustrated":
        return "not_frustrated"
    return tone


def answers(task: str, rows: list[Row]) -> list[Answer]:
    return [Answer(row[task], label(task, row["text"])) for row in rows if row.get(task)]


def is_hello_before_request(row: Row) -> bool:
    """Whether the rules say greeting by design, where the sets give the label of what follows the hello."""
    verdict = read_intent(row["text"], default_rules())
    has_hello = any(item.rule == "opening hello" for item in verdict.evidence)
    return has_hello and row.get("intent") != "greeting"


def accuracy(results: list[Answer]) -> float:
    return sum(answer.expected == answer.given for answer in results) / len(results)


def macro_f1(results: list[Answer]) -> float:
    expected = [answer.expected for answer in results]
    given = [answer.given for answer in results]
    scores = []
    for name in set(expected):
        right = results.count(Answer(name, name))
        scores.append(2 * right / (expected.count(name) + given.count(name)))
    return sum(scores) / len(scores)


def print_figures(title: str, rows: list[Row]) -> None:
    without_hellos = [row for row in rows if not is_hello_before_request(row)]
    measures = {"intent, without hellos": answers("intent", without_hellos)}
    for task in TASKS:
        measures[task] = answers(task, rows)
    print(f"\n{title:<28}{'rows':>6}{'accuracy':>10}{'macro-F1':>10}")
    for name, results in measures.items():
        if results:
            print(f"  {name:<26}{len(results):>6}{accuracy(results):>10.2f}{macro_f1(results):>10.2f}")


def main() -> None:
    if not EVALS.is_dir():
        print("Skipped the labels' accuracy: the evaluation sets are not beside this checkout.")
        return
    newer = read_set("fresh_messages")
    print_figures("Newer sources, held back", [row for row in newer if is_held_back(row)])
    print_figures("Newer sources, tuning half", [row for row in newer if not is_held_back(row)])
    print_figures("Earlier real messages", read_set("wild"))
    print_figures("Public", read_set("public"))
    print_figures("Model-written messages", read_set("messages"))


if __name__ == "__main__":
    main()
