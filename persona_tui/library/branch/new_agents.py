"""Flags for what a new or renamed agent does to its project, which its own keys do not show."""

import posixpath
from collections.abc import Iterator

from persona_tui.formats.stored.lifted_limits import lifted_limits
from persona_tui.library.branch.audience import Reader
from persona_tui.library.branch.comparison import Comparison
from persona_tui.model.access_rules import ANYTHING, Rules
from persona_tui.model.secrets import masked
from persona_tui.model.text import first_few
from persona_tui.review.flag import Flag, FlagKind, Stakes
from persona_tui.review.result import FileChange


def new_agent_flags(comparison: Comparison, change: FileChange) -> Iterator[Flag]:
    if change.new is None or change.new.error:
        return
    if change.old and not _may_be_renamed(change):
        return
    agent = comparison.after.agent_at(change.name)
    if agent is None:
        return
    earlier = comparison.before.agent_at(change.old_name)
    if earlier and (earlier.project, earlier.runtime) != (agent.project, agent.runtime):
        earlier = None
    name = comparison.after.name_of(agent)
    if earlier is None or comparison.before.name_of(earlier) != name:
        for path in _namesakes(comparison, agent, name):
            detail = f"{path} has it too, and only one of them is loaded"
            evidence = f"{path}\n{change.new.text}"
            yield Flag(FlagKind.ACCESS, "name taken", detail, stakes=Stakes.ACCESS, evidence=evidence)
    if earlier is None:
        texts = {path: comparison.new.text(path) or "" for path in comparison.after.settings_of(agent)}
        yield from _lifted_limit_flags(lifted_limits(change.new, texts))


def _may_be_renamed(change: FileChange) -> bool:
    assert change.old and change.new
    if change.old.error or change.name != change.old_name:
        return True
    return change.old.values.get("name") != change.new.values.get("name")


def _namesakes(comparison: Comparison, agent: Reader, name: str) -> Iterator[str]:
    """Yield the agents that had this name before the change, and still have it."""
    for other in comparison.before.readers:
        if other.path in ("", agent.path) or other != agent._replace(path=other.path):
            continue
        if comparison.new.real_path(other.path) == comparison.new.real_path(agent.path):
            continue
        # Most are ruled out by their text, which spares parsing them.
        may_match = name in posixpath.basename(other.path) or name in (comparison.old.text(other.path) or "")
        if not may_match or comparison.before.name_of(other) != name:
            continue
        if comparison.after.agent_at(other.path) and comparison.after.name_of(other) == name:
            yield other.path


def _lifted_limit_flags(rules: Rules) -> Iterator[Flag]:
    uses = set()
    for rule in rules:
        use = rule.tool if rule.pattern == ANYTHING else f"{rule.tool} {rule.pattern}"
        uses.add(masked(f"{use}: {rule.effect}"))
    if uses:
        yield Flag(
            FlagKind.ACCESS,
            "project's limit lifted",
            first_few(sorted(uses), ", "),
            stakes=Stakes.ACCESS,
            evidence="\n".join(sorted(uses)),
        )
