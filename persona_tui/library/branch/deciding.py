"""The last step of a review: each flag gets its id, and is marked if it is ignored or accepted."""

from collections.abc import Iterable
from dataclasses import replace

from persona_tui.library.branch.accepted_risks import with_trailers
from persona_tui.library.branch.ignored_flags import IgnoredKinds
from persona_tui.library.branch.snapshot import Snapshot
from persona_tui.review.accepting.risk_ids import with_ids
from persona_tui.review.accepting.trailers import Trailer
from persona_tui.review.flag import Flag
from persona_tui.review.result import FileChange, Review


def decided(review: Review, base: Snapshot | None = None, trailers: Iterable[Trailer] = ()) -> Review:
    """`base` is None for a review outside git."""
    ignored_kinds = IgnoredKinds(base, review.start)
    changes = []
    for change in review.changes:
        flags = with_ids([_with_evidence(flag, change) for flag in change.flags], change.name)
        changes.append(replace(change, flags=ignored_kinds.marked(flags, change)))
    return with_trailers(replace(review, changes=changes, is_in_git=base is not None), trailers)


def _with_evidence(flag: Flag, change: FileChange) -> Flag:
    """A flag that quotes nothing, as for a broken file, is about the whole file."""
    if flag.old or flag.new or flag.parts or flag.evidence:
        return flag
    old_side, new_side = change.sides
    return replace(flag, evidence=new_side.text or old_side.text)
