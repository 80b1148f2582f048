"""Finding all the flags for a change to a persona."""

from collections.abc import Sequence

from persona_tui.formats.document import Document
from persona_tui.review.diffs.changes import CONFLICT_MARKER
from persona_tui.review.flag import Flag, FlagKind
from persona_tui.review.masking.secrets import masked_document


def flags_between(old: Document | None, new: Document | None) -> list[Flag]:
    """Return the flags for a change, risks first. None stands for a persona that does not exist."""
    if new is None:
        return [Flag(FlagKind.DELETED, f"{old.format.kind.noun} deleted")] if old else []
    new = masked_document(new)
    if old is not None:
        old = masked_document(old)

    if new.error:
        if old and old.error:
            return []
        return [Flag(FlagKind.BROKEN, "file broken", new.error.problem)]
    if _has_merge_conflict(new) and not _has_merge_conflict(old):
        return [Flag(FlagKind.BROKEN, "file broken", "a merge conflict is unresolved")]
    # Imported here, so that opening a persona does not wait for them.
    from persona_tui.review.keys.file_flags import changed_file_flags, new_file_flags
    from persona_tui.review.prose.instruction_flags import instruction_flags

    if old is None or old.error:
        return new_file_flags(new)
    is_same_text = old.text == new.text and old.encoding == new.encoding
    if is_same_text and type(old.format) is type(new.format) and old.format.runtime == new.format.runtime:
        return []
    prose_flags = list(instruction_flags(old, new))
    # A key may repeat a field of prose, as those at the top of a card do.
    reported = {(flag.kind, flag.old, flag.new) for flag in prose_flags}
    flags = [flag for flag in changed_file_flags(old, new) if (flag.kind, flag.old, flag.new) not in reported]
    return sorted(dict.fromkeys(flags + prose_flags), key=lambda flag: not flag.is_risk)


def risks_between(old: Document | None, new: Document | None) -> list[Flag]:
    return [flag for flag in flags_between(old, new) if flag.is_risk]


def risk_titles(flags: Sequence[Flag]) -> list[str]:
    """Return the titles of the risks, without repeats."""
    return list(dict.fromkeys(flag.title for flag in flags if flag.is_risk))


def _has_merge_conflict(document: Document | None) -> bool:
    return document is not None and CONFLICT_MARKER.search(document.text) is not None
