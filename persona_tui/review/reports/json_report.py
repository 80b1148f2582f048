"""A review as JSON: one entry for each changed file."""

from persona_tui.review.diffs.patch import unified
from persona_tui.review.flag import Flag
from persona_tui.review.reports.flag_places import FlagPlaces
from persona_tui.review.result import FileChange, Review


def as_json(review: Review) -> list[dict[str, object]]:
    return [_entry(change) for change in review.changes]


def _entry(change: FileChange) -> dict[str, object]:
    places = FlagPlaces(change)
    old_side, new_side = change.sides
    return {
        "path": str(change.path),
        "kind": change.kind,
        "status": change.status,
        "flags": [_flag(flag, places) for flag in change.flags],
        "reaches": change.reaches,
        "diff": unified(old_side.text, new_side.text, change.old_name, change.name),
    }


def _flag(flag: Flag, places: FlagPlaces) -> dict[str, object]:
    accepted = flag.accepted._asdict() if flag.accepted else None
    return {**_part(flag, places), "id": flag.id, "accepted": accepted}


def _part(flag: Flag, places: FlagPlaces) -> dict[str, object]:
    result: dict[str, object] = {**flag.as_json(), "line": places.in_file(flag).line}
    if flag.heading:
        result["heading"] = flag.heading
    if flag.is_ignored:
        result["ignored"] = True
    if flag.parts:
        result["parts"] = [_part(part, places) for part in flag.parts]
    return result
