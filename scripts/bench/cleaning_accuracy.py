"""Measures the filler that cleaning removes and the content that it keeps."""

import json
from typing import NamedTuple

from persona_tui.behavior.clean import clean
from persona_tui.behavior.rules import default_rules
from scripts.bench.real_agents import EVALS


class LabelledReply(NamedTuple):
    text: str
    must_go: list[str]
    must_stay: list[str]


class Score(NamedTuple):
    removed: int
    fillers: int
    kept: int
    contents: int


def read_replies(name: str) -> list[LabelledReply]:
    replies = []
    for line in (EVALS / f"{name}_dev.jsonl").read_text(encoding="utf-8").strip().split("\n"):
        row = json.loads(line)
        replies.append(LabelledReply(row["text"], row["must_go"], row["must_stay"]))
    return replies


def score(replies: list[LabelledReply]) -> Score:
    removed = fillers = kept = contents = 0
    for reply in replies:
        # A word that follows a removed lead-in gains a capital.
        cleaned = clean(reply.text, default_rules()).text.casefold()
        fillers += len(reply.must_go)
        removed += sum(phrase.casefold() not in cleaned for phrase in reply.must_go)
        contents += len(reply.must_stay)
        kept += sum(phrase.casefold() in cleaned for phrase in reply.must_stay)
    return Score(removed, fillers, kept, contents)


def main() -> None:
    if not EVALS.is_dir():
        print("Cleaning is not scored: the evaluation sets are not here.")
        return
    sets = {
        "2025-2026, tuned on": read_replies("fresh_replies"),
        "2024-2025, tuned on": read_replies("recent_replies"),
    }
    for name, replies in sets.items():
        result = score(replies)
        print(
            f"{name} ({len(replies)} replies): filler removed {result.removed} of {result.fillers}, "
            f"content kept {result.kept} of {result.contents}"
        )


if __name__ == "__main__":
    main()
