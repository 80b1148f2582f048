"""Loads the built-in rules from `data/`. Each file is read when it is first needed."""

from dataclasses import dataclass
from enum import StrEnum
from functools import cache
from pathlib import Path
from typing import Any

import yaml

from persona_tui.behavior.labels import TEACHABLE
from persona_tui.behavior.notation import Vocabulary

# The names of the two cleaning rules that are written in code.
BLANK_LINES = "blank lines"
REASONING = "reasoning"


@dataclass(frozen=True, eq=False)
class Signal:
    """A rule whose match is evidence for a label. `data/words.yaml` explains the options."""

    name: str
    label: str
    phrases: tuple[str, ...] = ()
    shape: str = ""
    unless: tuple[str, ...] = ()
    after: tuple[str, ...] = ()
    not_after: tuple[str, ...] = ()
    yields_to: tuple[str, ...] = ()
    max_words: int = 0
    weight: float = 1
    negatable: bool = False
    in_quotes: bool = False
    not_in_questions: bool = False
    last_resort: bool = False
    is_custom: bool = False
    """Whether it stands for phrases from the author's `behavior.yaml`."""


class FillerPlace(StrEnum):
    """Where in a reply a phrase counts as filler."""

    OPENING = "opening"
    CLOSING = "closing"
    ANYWHERE = "anywhere"
    AMID_CHAT = "amid chat"


@dataclass(frozen=True, eq=False)
class Filler:
    """A rule that removes words from a reply. `data/fillers.yaml` explains the options."""

    name: str
    place: FillerPlace
    sentences: tuple[str, ...] = ()
    lead_ins: tuple[str, ...] = ()
    starts: tuple[str, ...] = ()
    unless: tuple[str, ...] = ()
    before: tuple[str, ...] = ()
    is_social: bool = False
    is_aside: bool = False
    is_follow_up: bool = False
    is_exclaimed: bool = False
    stays_in_drafts: bool = False


CUSTOM_FILLER = Filler("your phrase", FillerPlace.ANYWHERE)
"""The rule for a phrase under `strip` in the author's `behavior.yaml`."""


@cache
def _load(name: str) -> Any:
    text = (Path(__file__).with_name("data") / f"{name}.yaml").read_text(encoding="utf-8")
    return yaml.load(text, getattr(yaml, "CSafeLoader", yaml.SafeLoader))


def _options(raw: dict[str, Any]) -> dict[str, Any]:
    """Return a rule's options with its lists as tuples."""
    options = dict(raw)
    for key, value in raw.items():
        if isinstance(value, list):
            options[key] = tuple(value)
    return options


@cache
def vocabulary() -> Vocabulary:
    words = _load("words")
    return Vocabulary(words["lists"] | _load("filler_words"), words["spellings"])


@cache
def word_list(name: str) -> frozenset[str]:
    """Return one of the named lists in `data/words.yaml`."""
    return vocabulary().word_list(name)


@cache
def labels(kind: str) -> tuple[str, ...]:
    """Return the labels for tone, intent or urgency, in the order of their file."""
    return tuple(_load(kind))


@cache
def signals(kind: str) -> tuple[Signal, ...]:
    all_signals = []
    for label, rules in _load(kind).items():
        for name, options in rules.items():
            all_signals.append(Signal(name, label, **_options(options)))
    return tuple(all_signals)


@cache
def fillers() -> tuple[Filler, ...]:
    all_fillers = []
    for name, written_options in _load("fillers").items():
        options = _options(written_options)
        place = FillerPlace(options.pop("place"))
        all_fillers.append(Filler(name, place, **options))
    return tuple(all_fillers)


@cache
def guideline_texts() -> dict[tuple[str, ...], str]:
    """Return each guideline's text by its path of keys, such as `("tone", "brief")`."""
    texts: dict[tuple[str, ...], str] = {}
    for key, value in _load("guidelines").items():
        if isinstance(value, str):
            texts[(key,)] = value
            continue
        for label, text in value.items():
            texts[key, label] = text
    return texts


def rule_names() -> list[str]:
    """Return every name that an author can disable."""
    names = []
    for kind in TEACHABLE:
        names += [signal.name for signal in signals(kind)]
    names += [filler.name for filler in fillers()]
    return [*names, BLANK_LINES, REASONING]
