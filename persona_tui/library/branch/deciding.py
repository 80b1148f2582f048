"""The last step of a review: each flag gets its id, and is marked if it is ignored or accepted."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import replace
from pathlib import Path, PurePosixPath

from persona_tui.library.branch.snapshot import Snapshot
from persona_tui.model.errors import PersonaError
from persona_tui.model.patterns import lazy_pattern
from persona_tui.review.accepting.risk_ids import with_ids
from persona_tui.review.accepting.trailers import Trailer, TrailerFault, UnusedTrailer, trailers_in
from persona_tui.review.flag import Flag, FlagKind
from persona_tui.review.result import FileChange, Review
from persona_tui.store.disk import read_file
from persona_tui.store.history import git
from persona_tui.store.history.git_command import git_text
from persona_tui.store.project_settings import FILE_NAME, ProjectSettings, parse_project_settings

_SCISSORS = lazy_pattern(r"^\S+ -+ >8 -+\r?$", re.MULTILINE)


def decided(review: Review, base: Snapshot | None = None, trailers: Iterable[Trailer] = ()) -> Review:
    """What is ignored comes from `base`, so that a branch cannot silence its own review."""
    settings = _BaseSettings(base, review.start)
    changes = []
    for change in review.changes:
        flags = with_ids([_with_evidence(flag, change) for flag in change.flags], change.name)
        changes.append(replace(change, flags=settings.marked(flags, change)))
    return with_trailers(replace(review, changes=changes, is_in_git=base is not None), trailers)


def commit_trailers(root: Path, base: str, end: str | None) -> list[Trailer]:
    """Return the trailers of the commits after `base`, up to `end` or HEAD, oldest first."""
    options = ["--no-show-signature", "--encoding=UTF-8", "--reverse", "--ignore-missing", "-z"]
    log = git_text(root, "log", *options, "--format=%H%n%aN%n%B", end or "HEAD", f"^{base}", "--")
    trailers: list[Trailer] = []
    for entry in log.split("\0"):
        commit, _, rest = entry.partition("\n")
        author, _, message = rest.partition("\n")
        trailers += trailers_in(message, author, commit)
    return trailers


def message_trailers(message_file: Path) -> list[Trailer]:
    """Return the trailers of the commit that is being made, from the file that git gives a hook."""
    data = read_file(message_file)
    if data is None:
        raise PersonaError("there is no such file", "give the commit's message", path=message_file)
    # `git commit --verbose` puts the diff below the scissors.
    message = _SCISSORS.split(data.decode("utf-8-sig", errors="replace"))[0]
    return list(trailers_in(message, git.identity(message_file.parent), commit=""))


def with_trailers(review: Review, trailers: Iterable[Trailer]) -> Review:
    """Accept the risks that the trailers name, and list the trailers that accept nothing."""
    trailers = list(trailers)
    acceptances = {trailer.id: trailer.acceptance for trailer in trailers if trailer.has_reason}
    changes = []
    for change in review.changes:
        flags = []
        for flag in change.flags:
            if flag.is_risk and flag.id in acceptances:
                flags.append(replace(flag, accepted=acceptances[flag.id]))
            else:
                flags.append(flag)
        changes.append(replace(change, flags=flags))
    review = replace(review, changes=changes)
    return replace(review, unused_trailers=[*review.unused_trailers, *_unused(trailers, review)])


def _unused(trailers: list[Trailer], review: Review) -> Iterator[UnusedTrailer]:
    risks = {flag.id: flag for flag in review.risks}
    for trailer in dict.fromkeys(trailers):
        if trailer.id not in risks:
            yield UnusedTrailer(trailer, TrailerFault.NO_SUCH_RISK)
        elif not risks[trailer.id].accepted:
            yield UnusedTrailer(trailer, TrailerFault.NO_REASON)


def _with_evidence(flag: Flag, change: FileChange) -> Flag:
    """A flag that quotes nothing, as for a broken file, is about the whole file."""
    if flag.old or flag.new or flag.parts or flag.evidence:
        return flag
    old_side, new_side = change.sides
    return replace(flag, evidence=new_side.text or old_side.text)


class _BaseSettings:
    """The `.persona-tui.yaml` files of the base. The nearest one above a file applies to it."""

    def __init__(self, base: Snapshot | None, base_name: str) -> None:
        self._base = base
        self._base_name = base_name
        self._by_path: dict[str, ProjectSettings] = {}

    def marked(self, flags: list[Flag], change: FileChange) -> list[Flag]:
        # Both names count, or a move into an ignored folder would silence the review.
        ignored_kinds = self._ignored_in(change.old_name) & self._ignored_in(change.name)
        return [_marked(flag, ignored_kinds) for flag in flags]

    def _ignored_in(self, file_name: str) -> set[str]:
        if self._base is None:
            return set()
        file = PurePosixPath(file_name)
        for folder in file.parents:
            path = str(folder / FILE_NAME)
            if path in self._base.paths:
                entries = self._settings(self._base, path).ignore
                return {entry.name for entry in entries if entry.covers(file.relative_to(folder))}
        return set()

    def _settings(self, base: Snapshot, path: str) -> ProjectSettings:
        if path not in self._by_path:
            self._by_path[path] = self._parsed(base.read(path), path)
        return self._by_path[path]

    def _parsed(self, data: bytes | None, path: str) -> ProjectSettings:
        hint = "a review reads it from the base, so repair it there first, in a change of its own"
        if data is None:
            raise PersonaError(f"{path} cannot be read at {self._base_name}", hint)
        try:
            return parse_project_settings(data, Path(path))
        except PersonaError as error:
            raise PersonaError(f"{path} is broken at {self._base_name} ({error})", hint) from error


def _marked(flag: Flag, ignored_kinds: set[str]) -> Flag:
    """A group is ignored only if all of its parts are."""
    if not ignored_kinds:
        return flag
    if not flag.parts:
        return replace(flag, is_ignored=flag.kind in ignored_kinds)
    if flag.kind is FlagKind.UNLOADED and flag.kind in ignored_kinds:
        return replace(flag, is_ignored=True)  # Its parts only list what the unloaded file says.
    parts = tuple(_marked(part, ignored_kinds) for part in flag.parts)
    return replace(flag, parts=parts, is_ignored=all(part.is_ignored for part in parts))
