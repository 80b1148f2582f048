"""Finds the keys of a Missy file that are not fields."""

from collections.abc import Iterator, Sequence

from persona_tui.formats.missy.entries import MissyEntries, MissyEntry, dotted
from persona_tui.model.blocks import VOCABULARIES
from persona_tui.model.findings import Finding, Fix
from persona_tui.model.lint_rules import LintRule
from persona_tui.model.patches import Patch
from persona_tui.model.persona import BLOCKS, COMMON_FIELD
from persona_tui.model.suggestions import did_you_mean, nearest
from persona_tui.model.text import quoted

_TOP_KEYS = list(dict.fromkeys(name.partition(".")[0] for name in COMMON_FIELD))
_MAX_SPELLING_SEARCHES = 200


def unknown_key_findings(parsed: MissyEntries) -> Iterator[Finding]:
    for index, entry in enumerate(parsed.unknown):
        if dotted(entry.block, entry.key.text) in parsed.unreadable:
            continue
        valid_keys = BLOCKS.get(entry.block, _TOP_KEYS)
        meant = None
        if index < _MAX_SPELLING_SEARCHES:
            meant = nearest(entry.key.text, valid_keys)
        meant = meant or _key_with_word(entry.key.text.lower(), valid_keys)
        if meant:
            yield _misspelt_key_finding(parsed, entry, meant)
            continue
        if entry.block:
            hint = f"it takes {', '.join(valid_keys)}"
        else:
            hint = "it is kept here, but Missy's own save erases it"
        yield parsed.finding(LintRule.UNKNOWN_KEY, entry.key.start, f"{_problem(entry)}; {hint}")


def _key_with_word(word: str, keys: Sequence[str]) -> str | None:
    """Return the first key that has a word in it, such as `personality_traits` for `traits`."""
    for key in keys:
        if word in key.split("_"):
            return key
    return None


def _misspelt_key_finding(parsed: MissyEntries, entry: MissyEntry, meant: str) -> Finding:
    name = dotted(entry.block, meant)
    fix = None
    if name not in parsed.known:
        fix = Fix(f"Rename to {meant}", Patch(entry.key.start, entry.key.end, meant))
    message = f"{_problem(entry)}; {did_you_mean(meant)}"
    return parsed.finding(LintRule.MISSPELT_KEY, entry.key.start, message, name, fix)


def _problem(entry: MissyEntry) -> str:
    problem = f"{quoted(entry.key.text)} is not a field"
    if entry.block:
        problem += f" of {entry.block}"
    if entry.block in VOCABULARIES:
        return f"{problem}, so the next save drops it"
    return f"{problem}, so it is ignored"
