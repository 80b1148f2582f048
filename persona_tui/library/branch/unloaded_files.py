"""Finding the files that are still there, but that someone is no longer told, and the change that did it."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field, replace

from persona_tui.formats.base import FileKind
from persona_tui.formats.stored.names import project_of, settings_places
from persona_tui.formats.stored.told import CHOOSING_KEYS
from persona_tui.formats.stored.tree import is_under
from persona_tui.library.branch.audience import Reader
from persona_tui.library.branch.comparison import Comparison
from persona_tui.library.branch.moved_rules import RuleFollower
from persona_tui.library.branch.pairs import prose_format
from persona_tui.review.find_flags import risks_between
from persona_tui.review.flag import Flag, FlagKind, FlagSeverity
from persona_tui.review.prose.rule_search import Rules
from persona_tui.review.result import ChangeStatus, FileChange

_EXPLAINING_KINDS = (FlagKind.DELETED, FlagKind.UNREVIEWED)


@dataclass
class _Loss:
    """What one change makes its readers lose."""

    readers: set[Reader] = field(default_factory=set)
    file_sets: dict[str, set[frozenset[str]]] = field(default_factory=dict)
    """For each lost file, the files that each of its readers is still told."""


def loss_flags(comparison: Comparison, changes: list[FileChange], follower: RuleFollower) -> dict[str, Flag]:
    """Return one flag for each change that takes a file from its readers, by the name of that change."""
    by_old_name = {change.old_name: change for change in changes}
    shared = [change for change in changes if change.kind is not FileKind.PERSONA]
    if shared:
        readers = comparison.before.readers
    else:
        readers = list(filter(None, map(comparison.before.agent_at, by_old_name)))
    losses: dict[str, _Loss] = {}
    for reader in readers:
        successor = follower.successor(reader)
        if successor is None or not (comparison.is_in_scope(reader) or comparison.is_in_scope(successor)):
            continue
        for path in _lost_paths(comparison, reader, successor, by_old_name):
            cause = _own_change(comparison, reader, path, by_old_name)
            cause = cause or _shared_cause(comparison, reader, path, shared)
            if cause:
                loss = losses.setdefault(cause.name, _Loss())
                loss.readers.add(reader)
                loss.file_sets.setdefault(path, set()).add(follower.files_told(reader, successor, path))
    flags = {name: _flag(comparison, loss, follower) for name, loss in losses.items()}
    return {name: flag for name, flag in flags.items() if flag}


def with_loss(flags: list[Flag], loss: Flag) -> list[Flag]:
    """Add a loss to a file's flags. If a key caused it and is a risk already, the two are one risk."""
    for index, flag in enumerate(flags):
        if flag.is_risk and flag.key and flag.key[0] in CHOOSING_KEYS:
            joined = replace(flag, detail=f"{flag.detail}; {loss.message}", parts=flag.parts + loss.parts)
            return [*flags[:index], joined, *flags[index + 1 :]]
    return [*flags, loss]


def _lost_paths(
    comparison: Comparison, reader: Reader, successor: Reader, by_old_name: Mapping[str, FileChange]
) -> Iterator[str]:
    before = comparison.before.told(reader)
    after = comparison.after.told(successor)
    for path in sorted(before.paths - after.paths):
        change = by_old_name.get(path)
        # A file that moves into a subfolder is told only to those who work there.
        still_told = after.always if path in before.always else after.paths
        if comparison.old.real_path(path) != path or (change and change.name in still_told):
            continue
        # These have a risk of their own.
        if not change or not any(flag.kind in _EXPLAINING_KINDS for flag in change.flags):
            yield path


def _own_change(
    comparison: Comparison, reader: Reader, path: str, by_old_name: Mapping[str, FileChange]
) -> FileChange | None:
    """Return the change to an agent's file, if the agent would be told `path` but for that."""
    change = by_old_name.get(reader.path)
    if change and path in comparison.after.told_with(reader, comparison.old.text(reader.path) or "").paths:
        return change
    return None


def _shared_cause(
    comparison: Comparison, reader: Reader, path: str, shared: list[FileChange]
) -> FileChange | None:
    """Return the likeliest cause among the changes to shared files."""
    importers = comparison.before.pulled_in.users_of(path) - comparison.after.pulled_in.users_of(path)
    direct_importers = importers & comparison.before.pulled_in.direct_users_of(path)
    still_told = comparison.after.told(reader).paths

    def rank(change: FileChange) -> tuple[bool, ...]:
        """Return the signs that it is the cause, the strongest first."""
        is_new = change.status in (ChangeStatus.ADDED, ChangeStatus.RENAMED)
        may_hide = is_new and change.kind is FileKind.INSTRUCTIONS
        is_lost_file = change.old_name == path
        was_link_to_it = not is_lost_file and comparison.old.real_path(change.old_name) == path
        places = settings_places(change.name)
        is_readers_settings = any(place.binds(reader.runtime, reader.project) for place in places)
        return (
            is_lost_file and change.name != path,
            was_link_to_it,
            change.old_name in direct_importers,
            change.old_name in importers,
            is_lost_file and change.kind is not FileKind.INSTRUCTIONS,
            may_hide and is_under(reader.project, project_of(change.name)),
            is_readers_settings,
            change.name in still_told,
            is_lost_file,
        )

    return max(shared, key=rank, default=None)


def _flag(comparison: Comparison, loss: _Loss, follower: RuleFollower) -> Flag | None:
    parts = []
    paths = []
    for path, file_sets in loss.file_sets.items():
        document = comparison.old.persona(path, prose_format())
        rules = Rules(document)
        if document is None or not rules.sentences or follower.homes_of(rules.sentences, file_sets):
            continue
        paths.append(path)
        for removal in risks_between(document, document.with_text("")):
            if not removal.is_about_prose:
                continue
            if not follower.homes_of(rules.quoted_in(removal.old or ""), file_sets):
                # Its line is one of the lost file, and not of the file that has the flag.
                parts.append(replace(removal, field="", line=None, detail=f"from {path}", cause=None))
    if not paths:
        return None
    who = ", ".join(comparison.agent_names(loss.readers)) or "the main session"
    flag = Flag(
        FlagKind.UNLOADED, "no longer told", f"{', '.join(paths)}, for {who}", evidence="\n".join(paths)
    )
    if not parts:
        return replace(flag, severity=FlagSeverity.NOTE)
    parts.sort(key=lambda part: part.stakes)
    return replace(flag, parts=tuple(parts), stakes=parts[0].stakes)
