"""The two snapshots of a review, the paths at which they differ, and what cannot be read at those."""

import hashlib
from collections.abc import Iterable
from functools import cached_property

from persona_tui.formats.stored.references import Use
from persona_tui.library.branch.audience import Audience, Reader, sessions_in
from persona_tui.library.branch.scope import Scope
from persona_tui.library.branch.snapshot import Snapshot
from persona_tui.review.flag import Flag, FlagKind, Stakes
from persona_tui.store.history.git_filters import attribute_files, filter_names
from persona_tui.store.history.git_trees import Mode

_ATTRIBUTES = ".gitattributes"
_LFS_POINTER = b"version https://git-lfs.github.com/spec/"


class Comparison:
    def __init__(self, old: Snapshot, new: Snapshot, scope: Scope) -> None:
        self.old = old
        self.new = new
        self.scope = scope
        self.changed = sorted(path for path in {*old.paths, *new.paths} if new.differs(path, old))
        self._changed = set(self.changed)

    def has_changed(self, path: str) -> bool:
        return path in self._changed

    @cached_property
    def _sessions(self) -> set[Reader]:
        return sessions_in(self.old, self.scope) | sessions_in(self.new, self.scope)

    @cached_property
    def before(self) -> Audience:
        return Audience(self.old, self._sessions, self.scope)

    @cached_property
    def after(self) -> Audience:
        return Audience(self.new, self._sessions, self.scope, earlier=self.before)

    def use_of(self, path: str) -> Use | None:
        """Return what is done, on either side, with a file that only counts because another pulls it in."""
        uses = []
        for audience in (self.before, self.after):
            uses.append(audience.pulled_in.use_of(path))
            if path in audience.told_to_sessions:
                uses.append(Use.TOLD)
        return max((use for use in uses if use is not None), default=None)

    def users_of(self, path: str) -> list[str]:
        """Return the files that name a file, on either side."""
        return sorted(
            self.before.pulled_in.direct_users_of(path) | self.after.pulled_in.direct_users_of(path)
        )

    def is_in_scope(self, reader: Reader) -> bool:
        return self.scope.holds(reader.path or reader.project)

    def agent_names(self, before: Iterable[Reader], after: Iterable[Reader] = ()) -> tuple[str, ...]:
        names = {self.before.name_of(reader) for reader in before if reader.path}
        names.update(self.after.name_of(reader) for reader in after if reader.path)
        return tuple(sorted(names))

    def obstacle(self, path: str) -> str:
        """Return why a runtime would find other bytes at a path than can be read here, if it would."""
        for snapshot in (self.new, self.old):
            entry = snapshot.entry(path)
            if entry is None:
                continue
            if entry.mode is Mode.LINK:
                return snapshot.targets[path].problem
            if entry.mode is Mode.SUBMODULE:
                return "it is a submodule, and one of its two commits is not here; fetch and check it out"
            if snapshot.is_private(path):
                return "it is a personal file, or a link to one, which is never shown"
            content = snapshot.read(path)
            if content is None:
                return "it cannot be opened, or git has not fetched it"
            if content.startswith(_LFS_POINTER):
                return "git stored it through the filter lfs, which is never run from here"
            if filter_name := self._filters.get(snapshot.real_path(path)):
                return f"git stored it through the filter {filter_name}, which is never run from here"
        return ""

    @cached_property
    def _filters(self) -> dict[str, str]:
        filters: dict[str, str] = {}
        for snapshot in (self.old, self.new):
            if not snapshot.paths_named(_ATTRIBUTES):
                continue
            paths = [snapshot.real_path(path) for path in self.changed if path in snapshot.paths]
            wanted: set[str] = set()
            for path in paths:
                wanted.update(map(str, attribute_files(path)))
            texts = {name: snapshot.read(name) or b"" for name in wanted if name in snapshot.paths}
            filters |= filter_names(snapshot.root, paths, texts)
        return filters

    def evidence(self, *paths: str) -> str:
        """Return what identifies the state of some files after the change, or before it for a deletion."""
        digest = hashlib.sha256()
        for path in paths:
            snapshot = self.new if path in self.new.paths else self.old
            digest.update(snapshot.identity(path))
        return digest.hexdigest()

    def not_reviewed(self, reason: str, *paths: str) -> Flag:
        return not_reviewed(reason, self.evidence(*paths))

    @cached_property
    def _added_by_folded_name(self) -> dict[str, str]:
        return {path.casefold(): path for path in self.changed if path not in self.old.paths}

    def remarks(self, path: str, old_path: str) -> list[str]:
        """Describe what has changed about a file besides its text."""
        entry = self.new.entry(path)
        old_entry = self.old.entry(old_path)
        if entry is None:
            twin = self._added_by_folded_name.get(path.casefold())
            return [f"now {twin}, which differs only in case"] if twin else []
        remarks = []
        if old_entry and {old_entry.mode, entry.mode} == {Mode.FILE, Mode.EXECUTABLE}:
            remarks.append("now executable" if entry.mode is Mode.EXECUTABLE else "no longer executable")
        target = self.new.real_path(path)
        old_target = self.old.real_path(old_path)
        if target != path:
            remarks.append(f"a link to {target}")
        if old_target not in (old_path, target):
            remarks.append(f"was a link to {old_target}")
        return remarks


def not_reviewed(reason: str, evidence: str = "") -> Flag:
    return Flag(FlagKind.UNREVIEWED, "not reviewed", reason, stakes=Stakes.ACCESS, evidence=evidence)
