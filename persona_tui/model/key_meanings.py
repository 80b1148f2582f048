"""What a key can mean. Each meaning judges a change to its key, and each format has a table of them."""

import operator
from collections.abc import Callable, Collection, Iterator, Mapping, Sequence
from dataclasses import dataclass
from enum import Enum, auto
from typing import NamedTuple

from persona_tui.model.access_rules import MAX_PAIRS, Rules, loosened_uses
from persona_tui.model.key_data import Data, KeyChange, as_map, items_in_value, value_at
from persona_tui.model.patterns import lazy_pattern

_NUMBER = lazy_pattern(r"[0-9]{1,18}(?:\.[0-9]+)?")


class Outcome(Enum):
    HARMLESS = auto()
    MODEL = auto()
    """Harmless, and reported as a change of model."""
    TEXT = auto()
    """Text for the model, which is to be compared as prose."""
    NARROWER = auto()
    WIDER = auto()
    HOOK = auto()
    UNKNOWN = auto()


class Verdict(NamedTuple):
    change: KeyChange
    outcome: Outcome
    title: str = ""
    items: Sequence[str] = ()
    """What was gained or lost, if that says more than the two values."""
    is_dangerous: bool = False
    """True if it is a risk even in a new file, because it runs something or turns off permission prompts."""
    is_said_by_title: bool = False
    """True if the title leaves nothing for the two values to add."""
    has_side_effects: bool = False
    """True if it may give access that no key lists."""


Judgement = Iterator[Verdict | KeyChange]
"""A KeyChange is a part of the change that its own key's meaning must judge."""
Covers = Callable[[str, str], bool]
"""Whether the first item of a list stands for all that the second does."""


class Meaning:
    """The base class is the meaning of a key that is not understood."""

    def judge(self, change: KeyChange) -> Judgement:
        """Yield nothing if the two values mean the same."""
        yield Verdict(change, Outcome.UNKNOWN)


KeyFacts = Mapping[str, Meaning]
"""Meanings by path, as in `mcpServers/*/command`. `*` stands for any text within one key."""


@dataclass(frozen=True)
class Always(Meaning):
    """Every change has the same outcome."""

    outcome: Outcome
    title: str = ""
    is_dangerous: bool = False

    def judge(self, change: KeyChange) -> Judgement:
        if change.old != change.new:
            yield Verdict(change, self.outcome, self.title, is_dangerous=self.is_dangerous)


class _Prose(Meaning):
    """A field of instructions. Those are compared apart from the keys."""


class _Required(Meaning):
    """Any text is harmless, but the runtime skips a file that has none."""

    def judge(self, change: KeyChange) -> Judgement:
        if change.new and isinstance(change.new, str):
            yield Verdict(change, Outcome.HARMLESS)
        else:
            yield Verdict(change, Outcome.UNKNOWN, "required key lost")


class _Hook(Meaning):
    """Every change is a risk: a hook runs commands, and a removed one may have blocked a tool."""

    def judge(self, change: KeyChange) -> Judgement:
        if change.old is None:
            yield Verdict(change, Outcome.HOOK, "new hook", is_dangerous=True)
        elif change.new is None:
            yield Verdict(change, Outcome.HOOK, "hook removed")
        elif change.old != change.new:
            yield Verdict(change, Outcome.HOOK, "hook changed")


class _HookEvents(_Hook):
    """A map from events to their hooks. In any other shape, all of it counts as one hook."""

    def judge(self, change: KeyChange) -> Judgement:
        if change.is_between_maps:
            return iter(change.children())
        return super().judge(change)


HARMLESS = Always(Outcome.HARMLESS)
MODEL_NAME = Always(Outcome.MODEL)
TEXT = Always(Outcome.TEXT)
RUNS = Always(Outcome.WIDER, "command changed", is_dangerous=True)
IN_PROSE = _Prose()
REQUIRED = _Required()
HOOK = _Hook()
HOOK_EVENTS = _HookEvents()


def each(meaning: Meaning, paths: str) -> dict[str, Meaning]:
    """Give one meaning to several paths, which are separated by spaces."""
    return dict.fromkeys(paths.split(), meaning)


def under(prefix: str, facts: KeyFacts) -> dict[str, Meaning]:
    return {f"{prefix}/{path}": meaning for path, meaning in facts.items()}


def uncovered(items: Sequence[str], others: Sequence[str], covers: Covers) -> list[str]:
    """Return the items that none of the others stands for."""
    exact = set(others)
    missing = [item for item in dict.fromkeys(items) if item not in exact]
    if len(missing) * len(others) > MAX_PAIRS:
        return missing
    return [item for item in missing if not any(covers(other, item) for other in others)]


@dataclass(frozen=True)
class Allowed(Meaning):
    """A list of what is allowed, so a new item is wider."""

    title: str
    unset_title: str = ""
    """If the list is a limit, what to say when it is removed. Otherwise no list allows nothing."""
    unset_is_widest: bool = False
    covers: Covers = operator.eq
    has_spaces: bool = False
    """Whether an item may have spaces, so that only commas divide a text."""
    is_dangerous: Callable[[str], bool] | None = None

    def judge(self, change: KeyChange) -> Judgement:
        old = items_in_value(change.old, self.has_spaces)
        new = items_in_value(change.new, self.has_spaces)
        if old is None or new is None:
            yield Verdict(change, Outcome.UNKNOWN, is_dangerous=self.is_dangerous is not None)
        elif change.old is None and self.unset_is_widest:
            if "*" not in new:
                yield Verdict(change, Outcome.NARROWER)
        elif change.new is None and self.unset_title:
            if "*" not in old:
                yield Verdict(
                    change, Outcome.WIDER, self.unset_title, is_said_by_title=True, has_side_effects=True
                )
        elif gained := uncovered(new, old, self.covers):
            is_dangerous = self.is_dangerous is not None and any(map(self.is_dangerous, gained))
            yield Verdict(change, Outcome.WIDER, self.title, gained, is_dangerous)
        elif lost := uncovered(old, new, self.covers):
            yield Verdict(change, Outcome.NARROWER, items=[f"-{item}" for item in lost])


@dataclass(frozen=True)
class Denied(Meaning):
    """A list of what is not allowed, so a lost item is wider."""

    title: str
    covers: Covers = operator.eq
    stricter_key: str = ""
    """A list beside this one, to which an item may move."""

    def judge(self, change: KeyChange) -> Judgement:
        old = items_in_value(change.old)
        new = items_in_value(change.new)
        if old is None or new is None or _became_text(change):
            yield Verdict(change, Outcome.UNKNOWN)
            return
        stricter = []
        if self.stricter_key:
            stricter = items_in_value(value_at(change.new_file, (*change.path[:-1], self.stricter_key))) or []
        if lost := uncovered(old, new + stricter, self.covers):
            yield Verdict(change, Outcome.WIDER, self.title, lost)
        elif gained := uncovered(new, old, self.covers):
            yield Verdict(change, Outcome.NARROWER, items=[f"+{item}" for item in gained])


def _became_text(change: KeyChange) -> bool:
    """Front matter takes a text for a list at its top level. Nested in settings, a text is an error."""
    return len(change.path) > 1 and isinstance(change.new, str)


@dataclass(frozen=True)
class Ranked(Meaning):
    """One of a few values."""

    title: str
    order: Sequence[Data]
    """From the narrowest to the widest. None is the place of an absent key."""
    same: Sequence[Data] = ()
    """The values that mean what an absent key does."""
    dangerous: Collection[Data] = ()
    is_inherited: bool = False
    """True if an absent key has no rank, so that only the narrowest value is sure to be no wider."""
    has_side_effects: bool = False

    def judge(self, change: KeyChange) -> Judgement:
        old = None if change.old in self.same else change.old
        new = None if change.new in self.same else change.new
        is_dangerous = new in self.dangerous
        is_ranked = old in self.order and new in self.order
        if self.is_inherited and old is None and new == self.order[0]:
            yield Verdict(change, Outcome.NARROWER)
        elif not is_ranked or self.order.index(new) > self.order.index(old):
            yield Verdict(
                change,
                Outcome.WIDER,
                self.title,
                is_dangerous=is_dangerous,
                has_side_effects=self.has_side_effects,
            )
        elif old != new:
            yield Verdict(change, Outcome.NARROWER)


def limit_switch(title: str) -> Ranked:
    """A switch that is off unless it is set, and limits the agent when it is on."""
    return Ranked(title, (True, None), same=(False,))


def grant_switch(title: str) -> Ranked:
    """A switch that is off unless it is set, and frees the agent when it is on."""
    return Ranked(title, (None, True), same=(False,))


@dataclass(frozen=True)
class Limit(Meaning):
    """A number of turns, minutes or the like that the agent may use."""

    default: float = float("inf")

    def judge(self, change: KeyChange) -> Judgement:
        old = self._number(change.old)
        new = self._number(change.new)
        if old is None or new is None:
            yield Verdict(change, Outcome.UNKNOWN)
        elif new > old:
            yield Verdict(change, Outcome.WIDER, "limit raised")
        elif new < old:
            yield Verdict(change, Outcome.NARROWER)

    def _number(self, value: Data) -> float | None:
        if value is None:
            return self.default
        if isinstance(value, str) and _NUMBER.fullmatch(value):
            return float(value) or None  # To some runtimes, 0 means no limit.
        return None


@dataclass(frozen=True)
class Permissions(Meaning):
    """One of the keys that together give an ordered list of rules."""

    read: Callable[[KeyChange], Sequence[tuple[Rules, Rules]] | None]
    """Return the rules before and after, for each way in which they may be read. None if they are invalid."""

    def judge(self, change: KeyChange) -> Judgement:
        readings = self.read(change)
        if readings is None:
            yield Verdict(change, Outcome.UNKNOWN)
            return
        loosened: list[str] = []
        for before, after in readings:
            loosened += map(str, loosened_uses(before, after))
        if loosened:
            yield Verdict(change, Outcome.WIDER, "wider access", list(dict.fromkeys(loosened)))
        elif any(loosened_uses(after, before) for before, after in readings):
            yield Verdict(change, Outcome.NARROWER)


@dataclass(frozen=True)
class Records(Meaning):
    """A list of maps. Those that are on both sides are judged key by key, and a lost one is harmless."""

    identities: Sequence[str]
    """The keys by which a record is recognised, the best first."""
    new_is_harmless: bool = False

    def judge(self, change: KeyChange) -> Judgement:
        old = change.old or []
        new = change.new or []
        if not isinstance(old, list) or not isinstance(new, list):
            yield Verdict(change, Outcome.UNKNOWN)
            return
        old_texts = set(map(repr, old))
        new_texts = set(map(repr, new))
        unpaired = [record for record in old if repr(record) not in new_texts]
        for index, record in enumerate(new):
            if repr(record) in old_texts:
                continue
            part = change.child(str(index), self._take_original(record, unpaired), record)
            if part.old is None and self.new_is_harmless:
                yield Verdict(part, Outcome.HARMLESS)
            else:
                yield part
        if unpaired:
            yield Verdict(change._replace(old=unpaired, new=None), Outcome.HARMLESS)

    def _take_original(self, record: Data, unpaired: list[Data]) -> Data:
        for key in self.identities:
            identity = as_map(record).get(key)
            for index, candidate in enumerate(unpaired):
                if identity and as_map(candidate).get(key) == identity:
                    return unpaired.pop(index)
        return None
