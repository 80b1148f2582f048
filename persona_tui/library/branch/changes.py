"""Accounting for every path at which two snapshots differ."""

from collections.abc import Hashable
from dataclasses import replace

from persona_tui.formats.base import FileKind
from persona_tui.formats.stored.names import project_of
from persona_tui.formats.stored.tree import is_under
from persona_tui.library.branch.comparison import Comparison
from persona_tui.library.branch.document_changes import document_change
from persona_tui.library.branch.moved_rules import RuleFollower
from persona_tui.library.branch.new_agents import new_agent_flags
from persona_tui.library.branch.new_grants import new_grant_flags
from persona_tui.library.branch.own_settings import is_own_settings
from persona_tui.library.branch.pairs import Pair, changed_pairs
from persona_tui.library.branch.plain_changes import plain_change
from persona_tui.library.branch.renames import with_renames
from persona_tui.library.branch.unloaded_files import loss_flags, with_loss
from persona_tui.model.progress import tracked
from persona_tui.review.flag import FlagKind
from persona_tui.review.prose.flag_groups import grouped
from persona_tui.review.result import FileChange


def changes_in(comparison: Comparison) -> tuple[list[FileChange], list[str]]:
    """Return the reviewed changes, and the paths of the other changed files in the review's scope."""
    pairs = with_renames(list(changed_pairs(comparison)))
    changes, examined, wanted = _each_change(comparison, pairs)
    follower = RuleFollower(comparison, {pair.old_path: pair.path for pair in pairs})
    losses = loss_flags(comparison, changes, follower)
    reviewed = []
    for change in changes:
        is_wanted = change.name in wanted or change.name in losses
        reaches: tuple[str, ...] = ()
        if change.kind is not FileKind.PERSONA:
            before = comparison.before.readers_of(change.old_name)
            after = comparison.after.readers_of(change.name)
            is_wanted = is_wanted or any(map(comparison.is_in_scope, before | after))
            reaches = comparison.agent_names(before, after)
        if is_wanted:
            flags = [*follower.with_moves(change).flags, *new_grant_flags(comparison, change)]
            if change.kind is FileKind.PERSONA:
                flags += new_agent_flags(comparison, change)
            if change.name in losses:
                flags = with_loss(flags, losses[change.name])
            reviewed.append(replace(change, flags=grouped(flags), reaches=reaches))
    for path in list(examined):
        examined.update((comparison.old.real_path(path), comparison.new.real_path(path)))
    unexamined = [
        path for path in comparison.changed if path not in examined and comparison.scope.holds(path)
    ]
    return _without_repeats(comparison, reviewed), unexamined


def _each_change(comparison: Comparison, pairs: list[Pair]) -> tuple[list[FileChange], set[str], set[str]]:
    """Return the changes, the paths that they account for, and the names of those that were asked for."""
    changes = []
    examined: set[str] = set()
    wanted = set()
    for pair in tracked(pairs, "Reviewing"):
        document = pair.new or pair.old
        is_wanted = any(_was_asked_for(comparison, path) for path in pair.files)
        if not is_wanted and document and document.format.is_persona:
            examined.update(pair.files)
            continue
        if change := document_change(comparison, pair):
            changes.append(change)
            examined.update(pair.files)
            if is_wanted:
                wanted.add(change.name)
            if any(flag.kind is FlagKind.EXPECTATION for flag in change.flags):
                examined.add(comparison.old.scenarios_path(pair.old_path))
                examined.add(comparison.new.scenarios_path(pair.path))
    for path in comparison.changed:
        if path not in examined and (change := plain_change(comparison, path)):
            changes.append(change)
            examined.add(path)
            if _was_asked_for(comparison, path) or _is_above_scope(comparison, change):
                wanted.add(path)
    return changes, examined, wanted


def _was_asked_for(comparison: Comparison, path: str) -> bool:
    scope = comparison.scope
    if scope.holds(path) or is_under(scope.path, path):
        return True
    if scope.path in comparison.new.paths and path == comparison.new.scenarios_path(scope.path):
        return True
    users = comparison.before.pulled_in.users_of(path) | comparison.after.pulled_in.users_of(path)
    return any(map(scope.holds, users))


def _is_above_scope(comparison: Comparison, change: FileChange) -> bool:
    """Our own settings apply to all that is below them. So may what is in a link that was not followed."""
    is_closed = comparison.old.closed_part_of(change.name) or comparison.new.closed_part_of(change.name)
    if not is_closed and not is_own_settings(change.name):
        return False
    return is_under(comparison.scope.path, project_of(change.name))


def _without_repeats(comparison: Comparison, changes: list[FileChange]) -> list[FileChange]:
    """List a file once, under its own name, if it has the same flags under the names of its links."""
    firsts: dict[Hashable, FileChange] = {}
    for change in sorted(changes, key=lambda change: comparison.new.real_path(change.name) != change.name):
        real_paths = comparison.old.real_path(change.old_name), comparison.new.real_path(change.name)
        key = (real_paths, change.status, tuple(map(str, change.flags)))
        if first := firsts.get(key):
            reaches = tuple(sorted({*first.reaches, *change.reaches}))
            firsts[key] = replace(first, reaches=reaches, remarks=(*first.remarks, f"also {change.name}"))
        else:
            firsts[key] = change
    return list(firsts.values())
