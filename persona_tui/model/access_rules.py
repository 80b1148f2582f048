"""Rules that allow, ask about or deny the uses of a tool. A list of rules has the strongest first."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from enum import StrEnum
from fnmatch import fnmatchcase
from functools import lru_cache
from itertools import product

from persona_tui.model.patterns import lazy_pattern

ANYTHING = "*"
MAX_RIVALS = 200
"""A rule is compared with only so many stronger ones, so that a huge file stays quick."""
MAX_PAIRS = 250_000
"""With more pairs of rules to compare, every changed rule counts as loosened."""
_WILDCARD = lazy_pattern(r"[*?]")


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
_NO_RULE = AccessRule(Effect.ALLOW, ANYTHING)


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
    """Return the uses that `after` may treat more freely than `before` does, each with its new effect.

    If there are none, `after` is certainly no wider. A use is loosened only if a new rule and a stricter old
    one both win for it, so each such pair must share no use, or lose those uses to a stronger rule.
    """
    before = (*before, _NO_RULE)
    after = (*after, _NO_RULE)
    old_changed, new_changed = _changed_ranges(before, after)
    changed_rules = (*after[new_changed], *before[old_changed])
    all_changed = tuple(AccessRule(Effect.ALLOW, rule.tool, rule.pattern) for rule in changed_rules)
    pair_count = len(changed_rules) * max(len(before), len(after))
    if pair_count > MAX_PAIRS:
        return all_changed
    loosened = []
    for new_index, new_rule in enumerate(after[new_changed.start :], new_changed.start):
        # Two rules of the shared end keep their order, so they need no comparing.
        stop = len(before) if new_index < new_changed.stop else old_changed.stop
        for old_index, old_rule in enumerate(before[old_changed.start : stop], old_changed.start):
            if not new_rule.effect.is_wider_than(old_rule.effect):
                continue
            uses = _shared_uses(new_rule, old_rule)
            if not uses:
                continue
            stronger_rules = after[:new_index] + before[:old_index]
            pair_count += len(stronger_rules)
            if pair_count > MAX_PAIRS:
                return all_changed
            if not any(winning_rule(stronger_rules, tool, pattern) for tool, pattern in uses):
                loosened.append(AccessRule(new_rule.effect, *uses[0]))
    return tuple(dict.fromkeys(loosened))


def _shared_uses(first: AccessRule, second: AccessRule) -> list[tuple[str, str]]:
    """Return tools with patterns, each of which takes in every use that both rules match."""
    return list(product(_overlaps(first.tool, second.tool), _overlaps(first.pattern, second.pattern)))


def _overlaps(first: str, second: str) -> list[str]:
    if pattern_covers(first, second):
        return [second]
    if pattern_covers(second, first):
        return [first]
    return [first, second] if _may_overlap(first, second) else []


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


def _may_overlap(first: str, second: str) -> bool:
    """Two patterns share no text if their literal starts differ, or their literal ends."""
    first_parts = _WILDCARD.split(first)
    second_parts = _WILDCARD.split(second)
    if len(first_parts) == 1 or len(second_parts) == 1:
        return pattern_covers(first, second) or pattern_covers(second, first)
    starts_agree = first_parts[0].startswith(second_parts[0]) or second_parts[0].startswith(first_parts[0])
    ends_agree = first_parts[-1].endswith(second_parts[-1]) or second_parts[-1].endswith(first_parts[-1])
    return starts_agree and ends_agree
