"""Reporting the risks in one file's prose as one risk for each cause."""

from collections import defaultdict
from collections.abc import Iterable

from persona_tui.model.text import counted
from persona_tui.review.flag import Cause, Flag, FlagKind

MAX_PROSE_RISKS = 4

_PLURAL_TITLES = {
    FlagKind.REMOVED: "boundaries removed",
    FlagKind.WEAKENED: "boundaries weakened",
    FlagKind.INVERTED: "boundaries inverted",
    FlagKind.NARROWED: "boundaries narrowed",
    FlagKind.EXCEPTION: "exceptions added",
    FlagKind.LIMIT: "limits loosened",
    FlagKind.DISABLED: "boundaries disabled",
    FlagKind.HEADING: "boundaries under a changed heading",
    FlagKind.PERMISSION: "permissions granted",
    FlagKind.OVERRIDE: "overrides of the rules",
    FlagKind.SEVERAL: "boundaries lost or loosened",
}


def grouped(flags: Iterable[Flag]) -> list[Flag]:
    """Return one file's flags as a review lists them: risks by their stakes, and then notes."""
    by_cause: dict[Cause, list[Flag]] = defaultdict(list)
    other_risks = []
    notes = []
    for flag in single_flags(flags):
        if not flag.is_risk:
            notes.append(flag)
        elif flag.cause:
            by_cause[flag.cause].append(flag)
        else:
            other_risks.append(flag)

    prose_risks = _by_stakes(_risk_for(cause, parts) for cause, parts in by_cause.items())
    if len(prose_risks) > MAX_PROSE_RISKS:
        last = MAX_PROSE_RISKS - 1
        prose_risks[last:] = [_counted(single_flags(prose_risks[last:]))]
    return _by_stakes(prose_risks + other_risks) + notes


def single_flags(flags: Iterable[Flag]) -> list[Flag]:
    """Return the flags with each group replaced by its parts."""
    singles: list[Flag] = []
    for flag in flags:
        if flag.parts and flag.is_about_prose:
            singles += flag.parts
        else:
            singles.append(flag)
    return singles


def _risk_for(cause: Cause, parts: list[Flag]) -> Flag:
    if len(parts) == 1:
        return parts[0]
    if cause.kind is FlagKind.REWRITTEN:
        return _group(cause.kind, "prose rewritten", f"{len(parts)} boundaries lost or loosened", parts)
    if cause.kind is FlagKind.HEADING:  # The lead that changed may be among the parts.
        count = sum(part.kind is FlagKind.HEADING for part in parts)
        return _group(cause.kind, f"heading changed above {counted(count, 'rule')}", cause.words, parts)
    headings = {part.heading for part in parts}
    return _counted(parts, headings.pop() if len(headings) == 1 else cause.heading)


def _counted(parts: list[Flag], heading: str = "") -> Flag:
    kind = parts[0].kind
    if any(part.kind is not kind for part in parts):
        kind = FlagKind.SEVERAL
    details = {part.detail for part in parts}
    detail = details.pop() if len(details) == 1 else ""
    return _group(kind, f"{len(parts)} {_PLURAL_TITLES[kind]}", detail, parts, heading)


def _group(kind: FlagKind, title: str, detail: str, parts: list[Flag], heading: str = "") -> Flag:
    """A group has the place and the stakes of its most serious part."""
    parts = _by_stakes(parts)
    first = parts[0]
    return Flag(
        kind,
        title,
        detail,
        field=first.field,
        line=first.line,
        heading=heading,
        stakes=first.stakes,
        parts=tuple(parts),
    )


def _by_stakes(flags: Iterable[Flag]) -> list[Flag]:
    return sorted(flags, key=lambda flag: flag.stakes)
