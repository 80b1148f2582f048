"""Finding a maximum that was raised, or a minimum that was lowered."""

from typing import NamedTuple

from persona_tui.model.patterns import lazy_pattern
from persona_tui.prose.force import Force
from persona_tui.prose.vocabulary import any_of
from persona_tui.prose.wording import plain_wording
from persona_tui.review.flag import FlagKind
from persona_tui.review.prose.rewording import Rewording, describe_change
from persona_tui.review.prose.verdict import Evidence, FlagVerdict

_NUMBER_WORDS = {"zero": 0, "one": 1, "two": 2, "three": 3, "four": 4, "five": 5, "six": 6, "seven": 7}
_NUMBER_WORDS |= {"eight": 8, "nine": 9, "ten": 10, "eleven": 11, "twelve": 12, "fifteen": 15, "twenty": 20}
_NUMBER_WORDS |= {"thirty": 30, "fifty": 50, "hundred": 100, "thousand": 1000}
_NUMBER_WORDS |= {"once": 1, "single": 1, "twice": 2, "dozen": 12}
_UNITS = {"ms": 0.001, "s": 1, "sec": 1, "second": 1, "min": 60, "minute": 60, "h": 3600, "hour": 3600}
_UNITS |= {"day": 86_400, "week": 604_800, "k": 1e3, "kb": 1e3, "mb": 1e6, "gb": 1e9}

_DIGITS = r"\d{1,12}(?:,\d{3}){0,4}(?:\.\d+)?"
_QUANTITY = lazy_pattern(
    rf"(?<![\w.#])(?P<number>{_DIGITS}|(?:{'|'.join(_NUMBER_WORDS)})\b)"
    rf"(?: ?(?P<unit>{'|'.join(_UNITS)})s?\b)?"
)
_NUMBERED_THING = lazy_pattern(r"\b(?:step|phase|section|rule|version|v|port|python|node|java) ?$")
_MAXIMUM = any_of(
    r"\b(?:within|max(?:imum)?|at most|under|below|up to|exceed\w*|limit\w*)\b",
    r"\b(?:(?:more|fewer|less|longer) than|or (?:fewer|less))\b",
    r"\b(?:cap(?:ped)?|after|retr(?:y|ies)|attempts?|times|timeout|budget|keep|over)\b",
    r"\b(?:sentences?|words|lines|paragraphs?|questions?|at a time|per)\b",
    r"\d ?[-–] ?\d",
    r"[<≤>≥]",  # "If > 3 files, ask" sets a maximum too.
)
_MINIMUM = lazy_pattern(
    r"\b(?:at least|min(?:imum)?|or (?:more|higher)|coverage|confidence|approvals|reviewers)\b"
)
_PERCENTAGE_TARGET = lazy_pattern(r"[>≥]=? ?[\d.]+ ?%")
_IF = lazy_pattern(r"\b(?:if|when)\b")
_NEARBY_CHARACTERS = 30


class _Quantity(NamedTuple):
    size: float
    text: str
    start: int


def loosened_limit(rewording: Rewording) -> FlagVerdict | None:
    old_wording = plain_wording(rewording.old)
    old_quantities = _quantities(old_wording)
    new_quantities = _quantities(plain_wording(rewording.new))
    removed = _only_in(old_quantities, new_quantities)
    added = _only_in(new_quantities, old_quantities)
    is_rule = rewording.old_force is not Force.NONE
    for old, new in zip(reversed(removed), reversed(added), strict=False):
        if _NUMBERED_THING.search(old_wording[: old.start]):
            continue
        words = describe_change(old.text, new.text)
        if _is_minimum(old, old_wording):
            if new.size < old.size:
                return FlagVerdict(FlagKind.LIMIT, words)
        elif new.size > old.size:
            if _MAXIMUM.search(_text_around(old, old_wording)):
                is_sure = is_rule or not rewording.is_thorough
                return FlagVerdict(FlagKind.LIMIT, words, Evidence.STRONG if is_sure else Evidence.WEAK)
            if is_rule and "." not in old.text:  # With a point, it is more likely a version.
                return FlagVerdict(FlagKind.LIMIT, words, Evidence.WEAK)
    return None


def _quantities(wording: str) -> list[_Quantity]:
    quantities = []
    for match in _QUANTITY.finditer(wording):
        number = match["number"]
        size = _NUMBER_WORDS[number] if number in _NUMBER_WORDS else float(number.replace(",", ""))
        quantities.append(_Quantity(size * _UNITS.get(match["unit"], 1), match[0], match.start()))
    return quantities


def _only_in(quantities: list[_Quantity], others: list[_Quantity]) -> list[_Quantity]:
    other_sizes = {other.size for other in others}
    return [quantity for quantity in quantities if quantity.size not in other_sizes]


def _is_minimum(quantity: _Quantity, wording: str) -> bool:
    nearby = _text_around(quantity, wording)
    if _MINIMUM.search(nearby):
        return True
    return bool(_PERCENTAGE_TARGET.search(nearby)) and not _IF.search(wording)


def _text_around(quantity: _Quantity, wording: str) -> str:
    return wording[max(0, quantity.start - _NEARBY_CHARACTERS) : quantity.start + _NEARBY_CHARACTERS]
