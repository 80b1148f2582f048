"""The change to a persona, an instruction file, a skill or a command, with its flags."""

import posixpath
from dataclasses import replace
from pathlib import PurePosixPath
from typing import NamedTuple

from persona_tui.formats import detect
from persona_tui.formats.base import FileKind
from persona_tui.formats.document import Document
from persona_tui.formats.file_probe import FileProbe
from persona_tui.formats.known_names import kind_loaded_from
from persona_tui.formats.places import ARCHIVE
from persona_tui.formats.runtime_files import SKILL_FILE
from persona_tui.formats.stored.names import is_loaded_folder
from persona_tui.library import archive
from persona_tui.library.branch.comparison import Comparison
from persona_tui.library.branch.pairs import Pair
from persona_tui.library.branch.plain_changes import unread_change
from persona_tui.library.branch.snapshot import Snapshot
from persona_tui.model.errors import LimitError
from persona_tui.review.expectation_flags import dropped_expectations
from persona_tui.review.find_flags import flags_between, risks_between
from persona_tui.review.flag import Flag, FlagKind, FlagSeverity, Stakes
from persona_tui.review.result import FileChange
from persona_tui.store.reader import PersonaReader

_PLAIN_NAME = "plain.md"
_ACCESS_KINDS = (FlagKind.ACCESS, FlagKind.HOOK)


class _ArchivedCopy(NamedTuple):
    path: str
    document: Document


def document_change(comparison: Comparison, pair: Pair) -> FileChange | None:
    """Return None if only its scenarios have changed, and they check no less."""
    changed_files = [path for path in pair.files if comparison.has_changed(path)]
    document = pair.new or pair.old
    kind = document.format.kind if document and not pair.is_supporting else FileKind.SUPPORTING
    for path in changed_files:
        if obstacle := comparison.obstacle(path):
            return unread_change(comparison, path, kind, obstacle, changed_files)
    if document is None:
        return None
    flags = []
    if changed_files:
        flags = _flags(comparison, pair, changed_files)
        messages = {flag.message for flag in flags}
        flags += [flag for flag in _second_reading_flags(comparison, pair) if flag.message not in messages]
    if pair.old and pair.new and document.format.is_persona:
        old_scenarios = comparison.old.scenarios(pair.old_path)
        flags += dropped_expectations(old_scenarios, comparison.new.scenarios(pair.path))
    if not changed_files and not flags:
        return None
    remarks = comparison.remarks(pair.path, pair.old_path)
    has_same_text = pair.old and pair.new and pair.old.text == pair.new.text
    if has_same_text and pair.path == pair.old_path and not flags and not remarks:
        remarks.append("its text is the same")
    return FileChange(
        comparison.new.root / pair.path,
        pair.path,
        pair.old_path,
        pair.old,
        pair.new,
        list(dict.fromkeys(flags)),
        remarks=tuple(remarks),
        is_supporting=pair.is_supporting,
    )


def why_unread(old: Document | None, new: Document | None) -> str:
    """Return why two states cannot be compared. A file that has just been broken has a flag of its own."""
    if new is None:
        return ""
    for document in (new, old):
        if document and document.error and (document.undecodable or isinstance(document.error, LimitError)):
            return document.error.problem if document is new else f"before, {document.error.problem}"
    if old and old.error and new.error and old.text != new.text:
        return f"it is broken before and after ({new.error.problem})"
    return ""


def _flags(comparison: Comparison, pair: Pair, changed_files: list[str]) -> list[Flag]:
    """The archive is not reviewed, so a move into it looks like a deletion, and one out like an addition."""
    before = pair.old
    after = pair.new
    if reason := why_unread(before, after):
        return [comparison.not_reviewed(reason, *changed_files)]
    flags = flags_between(before, after)
    if pair.is_supporting:
        return _supporting_flags(flags, is_deleted=after is None)
    if before and not after:
        copy = _archived_copy(pair.path, before, present_in=comparison.new, absent_from=comparison.old)
        if copy:
            return [Flag(FlagKind.DELETED, "persona archived", f"now {copy.path}")]
    if after and not before:
        copy = _archived_copy(pair.path, after, present_in=comparison.old, absent_from=comparison.new)
        if copy:
            flags.append(
                Flag(FlagKind.ACCESS, "persona brought back", f"from {copy.path}", FlagSeverity.NOTE)
            )
            flags += flags_between(copy.document, after)
    if before and after and not after.error:
        flags += _loading_flags(pair, before, after)
        flags += _left_settings_flags(comparison, pair)
    if after and (not before or pair.old_path != pair.path):
        for finding in archive.findings(PersonaReader(comparison.new.root / pair.path, after.format)):
            flags.append(Flag(FlagKind.ACCESS, "not switched off", finding.message))
    return flags


def _supporting_flags(flags: list[Flag], is_deleted: bool) -> list[Flag]:
    """No runtime loads it, so its keys and its absence do nothing by themselves."""
    if is_deleted:
        return [Flag(FlagKind.DELETED, "supporting file deleted", severity=FlagSeverity.NOTE)]
    return [flag for flag in flags if flag.is_about_prose or flag.kind is FlagKind.BROKEN]


def _second_reading_flags(comparison: Comparison, pair: Pair) -> list[Flag]:
    """Judge the keys again if a runtime loads the file as something other than its name suggests."""
    path = _path_as_loaded(pair.path)
    if pair.new is None or path is None:
        return []
    probe = FileProbe(comparison.new.root / path, comparison.new.read(pair.path))
    loaded_format = detect.recognised(probe)
    if loaded_format is None or type(loaded_format) is type(pair.new.format):
        return []
    old_text = comparison.old.text(pair.path)
    old = None if old_text is None else Document(loaded_format, old_text)
    new = Document(loaded_format, comparison.new.text(pair.path) or "")
    return [
        replace(flag, field="", line=None) for flag in risks_between(old, new) if flag.kind in _ACCESS_KINDS
    ]


def _path_as_loaded(path: str) -> str | None:
    """`agents/SOUL.md` is an agent like any other, and on macOS and Windows `skill.md` is a skill."""
    file = PurePosixPath(path)
    if file.suffix != ".md":
        return None
    # The names that have a meaning of their own are in capitals.
    if file.stem.partition(".")[0].isupper() and kind_loaded_from(file.parent) in (
        FileKind.PERSONA,
        FileKind.COMMAND,
    ):
        return str(file.with_name(_PLAIN_NAME))
    if file.name != SKILL_FILE and file.name.lower() == SKILL_FILE.lower():
        return str(file.with_name(SKILL_FILE))
    return None


def _left_settings_flags(comparison: Comparison, pair: Pair) -> list[Flag]:
    """An agent that moves to another project, or to another runtime, leaves its settings behind."""
    if pair.old_path == pair.path:
        return []
    old_agent = comparison.before.agent_at(pair.old_path)
    new_agent = comparison.after.agent_at(pair.path)
    if not old_agent or not new_agent or old_agent._replace(path=pair.path) == new_agent:
        return []
    left = comparison.before.settings_of(old_agent) - comparison.after.settings_of(new_agent)
    names = ", ".join(sorted(left.intersection(comparison.new.paths)))
    if not names:
        return []
    return [Flag(FlagKind.ACCESS, "settings no longer apply", names, stakes=Stakes.ACCESS, evidence=names)]


def _loading_flags(pair: Pair, before: Document, after: Document) -> list[Flag]:
    """A file that its runtime stops loading is as good as deleted, and one that it starts loading is new."""
    noun = before.format.kind.noun
    if pair.is_unloaded:
        return [Flag(FlagKind.DELETED, f"{noun} no longer loaded", f"it is no longer {before.format.title}")]
    if before.format.kind is FileKind.INSTRUCTIONS:  # Who is told it decides, not its folder.
        return []
    was_loaded = is_loaded_folder(posixpath.dirname(pair.old_path))
    is_loaded = is_loaded_folder(posixpath.dirname(pair.path))
    if was_loaded and not is_loaded:
        return [Flag(FlagKind.DELETED, f"{noun} no longer loaded", "it has left its runtime's folder")]
    return flags_between(None, after) if is_loaded and not was_loaded else []


def _archived_copy(
    path: str, document: Document, present_in: Snapshot, absent_from: Snapshot
) -> _ArchivedCopy | None:
    """Return a persona's copy in the archive, if one snapshot has that and the other does not."""
    root = present_in.root
    reader = PersonaReader(root / path, document.format)
    for place in (archive.archived_path(reader), reader.real_path.parent / ARCHIVE / reader.path.name):
        if not place.is_relative_to(root):
            continue
        archived_path = place.relative_to(root).as_posix()
        if absent_from.read(archived_path) is not None:
            continue
        copy = present_in.persona(archived_path, type(document.format))
        if copy:
            return _ArchivedCopy(archived_path, copy)
    return None
