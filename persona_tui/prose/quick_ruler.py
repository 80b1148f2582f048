"""Making the Markdown parser try on each line only the rules that can match there."""

import re
from collections.abc import Sequence

from markdown_it import rules_block
from markdown_it.parser_block import RuleFuncBlockType as Rule
from markdown_it.ruler import Ruler
from markdown_it.rules_block import StateBlock

from persona_tui.model.patterns import lazy_pattern

_FIRST_CHARACTERS: dict[Rule, str] = {
    rules_block.blockquote: ">",
    rules_block.fence: "`~",
    rules_block.heading: "#",
    rules_block.hr: "*-_",
    rules_block.html_block: "<",
    rules_block.list_block: "*-+0123456789",
    rules_block.reference: "[",
}
"""What a line starts with if the rule matches. Any other rule is tried on every line."""
_UNDERLINE = lazy_pattern(r"\n(?<!\n\n)[ \t>]*+[=-]++[ \t]*+$", re.MULTILINE)


class QuickRuler(Ruler[Rule]):
    """Stands in for a ruler whose rules will not change again, and gives the same tokens."""

    def __init__(self, ruler: Ruler[Rule]) -> None:
        super().__init__()
        self.__rules__ = ruler.__rules__
        chains = {""}
        for rule in ruler.__rules__:
            chains.update(rule.alt)
        self._rules_by_chain = {chain: [_as_one_rule(ruler.getRules(chain))] for chain in chains}

    def getRules(self, chainName: str = "") -> list[Rule]:  # noqa: N802, N803
        return self._rules_by_chain.get(chainName, [])


def _as_one_rule(rules: Sequence[Rule]) -> Rule:
    rules = [_underlined_heading if rule is rules_block.lheading else rule for rule in rules]
    general_rules = [rule for rule in rules if rule not in _FIRST_CHARACTERS]
    rules_by_character = {}
    for character in "".join(_FIRST_CHARACTERS.values()):
        rules_by_character[character] = [
            rule for rule in rules if character in _FIRST_CHARACTERS.get(rule, character)
        ]

    def try_rules(state: StateBlock, line: int, end: int, is_silent: bool) -> bool:
        start = state.bMarks[line] + state.tShift[line]
        for rule in rules_by_character.get(state.src[start : start + 1], general_rules):
            if rule(state, line, end, is_silent):
                return True
        return False

    return try_rules


def _underlined_heading(state: StateBlock, line: int, end: int, is_silent: bool) -> bool:
    """This rule reads each paragraph to its end, so it is left out for a text that has no underline."""
    if "has_underline" not in state.env:
        state.env["has_underline"] = bool(_UNDERLINE.search(state.src))
    return state.env["has_underline"] and rules_block.lheading(state, line, end, is_silent)
