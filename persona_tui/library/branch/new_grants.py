"""Flags for what agents are allowed by a file that they were not told before."""

from dataclasses import replace

from persona_tui.formats.base import FileKind
from persona_tui.formats.document import Document
from persona_tui.library.branch.comparison import Comparison
from persona_tui.library.branch.pairs import prose_format
from persona_tui.library.branch.pulled_in import PROSE_SUFFIXES
from persona_tui.review.find_flags import risks_between
from persona_tui.review.flag import Flag, FlagKind
from persona_tui.review.prose.rule_search import Rules
from persona_tui.review.result import FileChange

_GRANTING_KINDS = (FlagKind.PERMISSION, FlagKind.OVERRIDE)


def new_grant_flags(comparison: Comparison, change: FileChange) -> list[Flag]:
    """A sentence in a new instruction file, or behind a new import, counts as one added to an old file."""
    if change.kind is not FileKind.INSTRUCTIONS or change.new is None:
        return []
    flags = [] if change.old else _grants_in(change.new)
    for path in sorted(comparison.after.pulled_in.files_named_by(change.name)):
        was_told = path in comparison.before.told_to_sessions or comparison.before.pulled_in.users_of(path)
        if path.endswith(PROSE_SUFFIXES) and path in comparison.old.paths and not was_told:
            for flag in _grants_in(comparison.new.persona(path, prose_format())):
                flags.append(replace(flag, detail=f"in {path}", field="", line=None))
    if not flags:
        return []
    told_before = _instructions_told_before(comparison)  # Splitting a file in two grants nothing.
    return [flag for flag in flags if flag.new not in told_before]


def _grants_in(document: Document | None) -> list[Flag]:
    if document is None:
        return []
    return [flag for flag in risks_between(document.with_text(""), document) if flag.kind in _GRANTING_KINDS]


def _instructions_told_before(comparison: Comparison) -> set[str]:
    """Return whole sentences and items, since a part of one may lack its condition or its negation."""
    texts: set[str] = set()
    for path in comparison.before.told_to_sessions:
        for sentence in Rules(comparison.old.persona(path, prose_format())).sentences:
            texts.update((sentence.instruction.text, sentence.whole_text))
    return texts
