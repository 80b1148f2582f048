"""Reading the trailers of a branch, and marking the risks that they accept."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import replace
from pathlib import Path

from persona_tui.model.errors import PersonaError
from persona_tui.model.patterns import lazy_pattern
from persona_tui.review.accepting.trailers import Trailer, TrailerFault, UnusedTrailer, trailers_in
from persona_tui.review.result import Review
from persona_tui.store.disk import read_file
from persona_tui.store.history import git
from persona_tui.store.history.git_command import git_text

_SCISSORS = lazy_pattern(r"^\S+ -+ >8 -+\r?$", re.MULTILINE)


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
