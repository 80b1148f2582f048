"""Rules that allow, ask about or deny the uses of a tool. A list of rules has the strongest first."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, field
from enum import StrEnum
from fnmatch import fnmatchcase
from functools import lru_cache

ANYTHING = "*"
MAX_RIVALS = 200
"""A rule is compared with only so many stronger ones, so that a huge file stays quick."""
_WILDCARD = re.compile(r"[*?]")


class Effect(StrEnum):
    """From the widest to the narrowest."""

    ALLOW = "allow"
    ASK = "ask"
    DENY = "deny"

    def is_wider_than(self, other: "Effect") -> bool:
        effects = list(Effect)
        return effects.index(self) < effects.index(other)


@dataclass(frozen=True)
class AccessRule:
    effect: Effect
    tool: str
    """A tool's name. Here and in `pattern`, `*` stands for any text and `?` for one character."""
    pattern: str = ANYTHING
    """The uses that it is for, such as commands or paths."""
    source: str = ""
    """The settings file that holds it. Empty for the agent's own file."""
    written: str = ""
    """The tool and the pattern as its runtime writes them, such as `Bash(git push:*)`."""
    is_opaque: bool = False
    """True if its pattern has another syntax, so that it is known to cover only an equal pattern."""
    is_for_one_agent: bool = False
    """True if a settings file has it under one agent's name."""
    line: int = field(default=1, compare=False)

    def __str__(self) -> str:
        if self.written:
            return f"{self.effect} {self.written}"
        if self.is_for_every_use:
            return f"{self.effect} {self.tool}"
        return f"{self.effect} {self.tool} `{self.pattern}`"

    @property
    def is_for_every_use(self) -> bool:
        return self.pattern == ANYTHING

    def is_for(self, tool: str) -> bool:
        return pattern_covers(self.tool, tool)

    def covers(self, tool: str, pattern: str = ANYTHING) -> bool:
        """Return whether it certainly matches all of these uses of a tool."""
        if not self.is_for(tool):
            return False
        if self.is_opaque:
            return self.pattern == pattern
        return pattern_covers(self.pattern, pattern)


Rules = tuple[AccessRule, ...]


def pattern_covers(outer: str, inner: str) -> bool:
    """Return whether `outer` certainly matches every text that `inner` matches."""
    if outer in (ANYTHING, inner):
        return True
    literal_start = outer.partition("*")[0].partition("?")[0]
    if literal_start == outer or not inner.startswith(literal_start.rstrip()):
        return False  # This settles most pairs, and is far quicker than matching.
    if "?" in outer and "*" in inner:  # One character cannot stand for any text.
        return False
    without_classes = outer.replace("[", "[[]")
    if fnmatchcase(inner, without_classes):
        return True
    # `git *` also matches `git` with no arguments.
    return outer.endswith(" *") and fnmatchcase(inner, without_classes.removesuffix(" *"))


def winning_rule(rules: Sequence[AccessRule], tool: str, pattern: str = ANYTHING) -> AccessRule | None:
    """Return the strongest rule that matches all of these uses of a tool."""
    for rule in rules:
        if rule.covers(tool, pattern):
            return rule
    return None


def effect_on(rules: Sequence[AccessRule], tool: str, pattern: str = ANYTHING) -> Effect:
    """Return the effect of the winning rule. With no rule, nothing stops the use."""
    rule = winning_rule(rules, tool, pattern)
    return rule.effect if rule else Effect.ALLOW


@lru_cache(maxsize=32)
def overridden_rules(rules: Rules) -> dict[int, int]:
    """Map the index of each rule that can never apply to that of the rule that wins with another effect."""
    overridden = {}
    # Most rules share one effect, so looking at the other effects first saves most of the comparisons.
    stronger_rivals: dict[Effect, list[AccessRule]] = {effect: [] for effect in Effect}
    for index, rule in enumerate(rules):
        if winning_rule(stronger_rivals[rule.effect], rule.tool, rule.pattern):
            winner = winning_rule(rules, rule.tool, rule.pattern)
            if winner and winner.effect is not rule.effect:
                overridden[index] = rules.index(winner)
        for effect, rivals in stronger_rivals.items():
            if effect is not rule.effect and len(rivals) < MAX_RIVALS:
                rivals.append(rule)
    return overridden


def loosened_uses(before: Rules, after: Rules) -> Rules:
    """Return the uses that `after` may treat more freely than `before` does, each with its new effect."""
    old_changed, new_changed = _changed_ranges(before, after)
    loosened = []
    # A limit that is gone can also uncover the weaker rules after it.
    uncovered = []
    for rule in after[new_changed.stop :][:MAX_RIVALS]:
        if winning_rule(before[old_changed], rule.tool, rule.pattern):
            uncovered.append(rule)
    for rule in (*after[new_changed], *before[old_changed], *uncovered):
        effect = effect_on(after, rule.tool, rule.pattern)
        if effect.is_wider_than(effect_on(before, rule.tool, rule.pattern)):
            loosened.append(AccessRule(effect, rule.tool, rule.pattern))
    for index, rule in enumerate(after[new_changed], new_changed.start):
        if _cuts_into_limit(rule, after[:index], before):
            loosened.append(AccessRule(rule.effect, rule.tool, rule.pattern))
    return tuple(dict.fromkeys(loosened))


def _changed_ranges(before: Rules, after: Rules) -> tuple[slice, slice]:
    """Return the part of each list between the start and the end that they share."""
    shortest = min(len(before), len(after))
    start = 0
    while start < shortest and before[start] == after[start]:
        start += 1
    shared_end = 0
    while start + shared_end < shortest and before[-1 - shared_end] == after[-1 - shared_end]:
        shared_end += 1
    return slice(start, len(before) - shared_end), slice(start, len(after) - shared_end)


def _cuts_into_limit(rule: AccessRule, stronger_rules: Rules, old_rules: Rules) -> bool:
    """Return whether a rule now wins over a part of an old limit, as `git *` does over `*push*`."""
    if winning_rule(stronger_rules, rule.tool, rule.pattern):
        return False
    for old in old_rules:
        if old.covers(rule.tool, rule.pattern):
            return False  # The old rules after this one did not apply to these uses.
        may_overlap = _may_overlap(old.tool, rule.tool) and _may_overlap(old.pattern, rule.pattern)
        is_replaced = winning_rule(stronger_rules, old.tool, old.pattern) is not None
        if may_overlap and rule.effect.is_wider_than(old.effect) and not is_replaced:
            return True
    return False


def _may_overlap(first: str, second: str) -> bool:
    """Two patterns share no text if their literal starts differ, or their literal ends."""
    first_parts = _WILDCARD.split(first)
    second_parts = _WILDCARD.split(second)
    if len(first_parts) == 1 or len(second_parts) == 1:
        return pattern_covers(first, second) or pattern_covers(second, first)
    starts_agree = first_parts[0].startswith(second_parts[0]) or second_parts[0].startswith(first_parts[0])
    ends_agree = first_parts[-1].endswith(second_parts[-1]) or second_parts[-1].endswith(first_parts[-1])
    return starts_agree and ends_agree
