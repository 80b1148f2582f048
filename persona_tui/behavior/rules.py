"""The rules in force: the built-in rules, plus the overrides in an author's `behavior.yaml`."""

from collections.abc import Mapping
from dataclasses import dataclass
from functools import cache, cached_property
from types import MappingProxyType
from typing import TYPE_CHECKING

from persona_tui.behavior import builtin
from persona_tui.behavior.kept_phrases import KeptPhrases
from persona_tui.behavior.signals import CustomSignal, SignalMatcher

if TYPE_CHECKING:
    from persona_tui.behavior.fillers import FillerMatcher


@dataclass(frozen=True)
class Rules:
    """The fields are the keys of `behavior.yaml`. Each matcher is compiled when it is first used."""

    signals: tuple[CustomSignal, ...] = ()
    ignore: tuple[str, ...] = ()
    disable: frozenset[str] = frozenset()
    order: tuple[str, ...] = ()
    guidelines: tuple[tuple[tuple[str, ...], str], ...] = ()
    """Each is the path of keys to a guideline, and its new text."""
    strip: tuple[str, ...] = ()
    keep: tuple[str, ...] = ()

    @cached_property
    def tone(self) -> SignalMatcher:
        return SignalMatcher("tone", self.signals, self.ignore, self.disable)

    @cached_property
    def intent(self) -> SignalMatcher:
        return SignalMatcher("intent", self.signals, self.ignore, self.disable)

    @cached_property
    def urgency(self) -> SignalMatcher:
        return SignalMatcher("urgency", self.signals, self.ignore, self.disable)

    @cached_property
    def fillers(self) -> "FillerMatcher":
        from persona_tui.behavior.fillers import FillerMatcher  # It imports the Markdown parser.

        return FillerMatcher(self.strip, self.ignore, self.disable)

    @cached_property
    def kept_phrases(self) -> KeptPhrases:
        return KeptPhrases(self.keep)

    @cached_property
    def cascade(self) -> tuple[str, ...]:
        """The intents, in the order in which they are tried."""
        return tuple(dict.fromkeys(self.order + builtin.labels("intent")))

    @cached_property
    def guideline_texts(self) -> Mapping[tuple[str, ...], str]:
        return MappingProxyType(builtin.guideline_texts() | dict(self.guidelines))


@cache
def default_rules() -> Rules:
    return Rules()
