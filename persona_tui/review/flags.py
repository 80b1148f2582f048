"""Finding all the flags for a change to a persona."""

from collections.abc import Sequence

from persona_tui.formats.document import Document
from persona_tui.model.access import Access
from persona_tui.review.access_flags import access_flags, hook_flags
from persona_tui.review.changes import CONFLICT_MARKER
from persona_tui.review.flag_types import Flag, FlagKind
from persona_tui.review.instruction_flags import instruction_flags
from persona_tui.review.secrets import masked_document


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
    if old is None or old.error:
        if not new.format.is_persona:
            return _setting_flags(None, new)
        return list(hook_flags(Access(), new.format.access(new) or Access()))
    if old.text == new.text:
        return []
    flags = [*access_flags(old, new), *_setting_flags(old, new), *instruction_flags(old, new)]
    return sorted(dict.fromkeys(flags), key=lambda flag: not flag.is_risk)


def _setting_flags(old: Document | None, new: Document) -> list[Flag]:
    if new.format.is_persona:
        return []
    # Imported here, so that opening a persona does not wait for it.
    from persona_tui.review.setting_flags import new_file_flags, setting_flags

    if old is None:
        return list(new_file_flags(new))
    return list(setting_flags(old, new))


def risks_between(old: Document | None, new: Document | None) -> list[Flag]:
    return [flag for flag in flags_between(old, new) if flag.is_risk]


def risk_titles(flags: Sequence[Flag]) -> list[str]:
    """Return the titles of the risks, without repeats."""
    return list(dict.fromkeys(flag.title for flag in flags if flag.is_risk))


def _has_merge_conflict(document: Document | None) -> bool:
    return document is not None and CONFLICT_MARKER.search(document.text) is not None
