"""The change to a file that no format reads: settings, a script, scenarios, or what cannot be read at all."""

import posixpath
from collections.abc import Sequence
from pathlib import PurePosixPath

from persona_tui.formats import detect
from persona_tui.formats.base import FileKind
from persona_tui.formats.file_probe import FileProbe
from persona_tui.formats.stored.names import may_load_from, settings_places
from persona_tui.formats.stored.references import Use
from persona_tui.formats.stored.side_files import EDITOR_SETTINGS, may_be_settings
from persona_tui.library.branch.comparison import Comparison
from persona_tui.library.branch.own_settings import is_own_settings, own_settings_flags
from persona_tui.library.branch.pulled_in import is_script
from persona_tui.library.branch.snapshot import Snapshot, text_of
from persona_tui.model.errors import PersonaError
from persona_tui.model.secrets import masked
from persona_tui.review.diffs.sides import Side
from persona_tui.review.flag import Flag, FlagKind, FlagSeverity, Stakes
from persona_tui.review.keys.settings_flags import settings_flags
from persona_tui.review.result import FileChange, PlainSides
from persona_tui.store.history.git_trees import Mode
from persona_tui.store.scenario_files import SCENARIOS
from persona_tui.syntax.decoding import decode

_LANGUAGES = {
    ".json": "json",
    ".jsonc": "json",
    ".toml": "toml",
    ".yaml": "yaml",
    ".yml": "yaml",
    ".md": "markdown",
    ".sh": "bash",
    ".py": "python",
}
_MEDIA_SUFFIXES = (".png", ".jpg", ".jpeg", ".gif", ".webp", ".ico", ".ttf", ".otf", ".woff", ".woff2")


def plain_change(comparison: Comparison, path: str) -> FileChange | None:
    """Return None if no runtime is known to load the file."""
    kind = _kind_of(comparison, path)
    return None if kind is None else plain_change_of_kind(comparison, path, kind)


def plain_change_of_kind(comparison: Comparison, path: str, kind: FileKind) -> FileChange | None:
    """Return None for the editor's settings, unless they give its agents more."""
    if reason := comparison.obstacle(path) or _why_not_text(comparison, path):
        return unread_change(comparison, path, kind, reason, [path])
    remarks = comparison.remarks(path, path)
    if is_own_settings(path):
        flags = own_settings_flags(path, comparison.old, comparison.new)
    elif kind is FileKind.SETTINGS:
        flags = settings_flags(path, comparison.old.text(path), comparison.new.text(path))
        if PurePosixPath(path).match(EDITOR_SETTINGS) and not any(flag.is_risk for flag in flags):
            return None
        flags = _encoding_flags(comparison, path) + flags
    else:
        flags = _script_flags(comparison, path)
        if users := comparison.users_of(path):
            remarks.append(f"used by {', '.join(users)}")
    return _change(comparison, path, kind, flags, remarks)


def unread_change(
    comparison: Comparison, path: str, kind: FileKind, reason: str, files: Sequence[str]
) -> FileChange:
    flags = [comparison.not_reviewed(reason, *files)]
    return _change(comparison, path, kind, flags, comparison.remarks(path, path))


def _change(
    comparison: Comparison, path: str, kind: FileKind, flags: list[Flag], remarks: list[str]
) -> FileChange:
    sides = PlainSides(kind, _side(comparison.old, path), _side(comparison.new, path))
    return FileChange(
        comparison.new.root / path, path, path, None, None, flags, sides, remarks=tuple(remarks)
    )


def _side(snapshot: Snapshot, path: str) -> Side | None:
    entry = snapshot.entry(path)
    if entry is None:
        return None
    if entry.mode is Mode.SUBMODULE:
        return Side(f"Submodule at commit {entry.object_id}\n", "text")
    if entry.mode is Mode.LINK:
        return Side(masked(f"Link to {snapshot.identity(path).decode(errors='replace')}\n"), "text")
    language = _LANGUAGES.get(posixpath.splitext(path)[1], "text")
    return Side(masked(snapshot.text(path) or ""), language)


def _kind_of(comparison: Comparison, path: str) -> FileKind | None:
    is_closed = comparison.old.closed_part_of(path) or comparison.new.closed_part_of(path)
    if not comparison.scope.skips(path):
        if is_own_settings(path) or settings_places(path):
            return FileKind.SETTINGS
        if path.endswith(SCENARIOS):
            return FileKind.SUPPORTING
        is_possible = any(may_be_settings(path, side.paths) for side in (comparison.old, comparison.new))
        if is_possible and comparison.use_of(path) is not Use.RUN:
            return FileKind.SETTINGS
        kind = _kind_by_name(comparison, path)
        if kind and not path.lower().endswith(_MEDIA_SUFFIXES) and comparison.obstacle(path):
            return kind
        if is_closed and may_load_from(path):
            return FileKind.SUPPORTING
    if is_closed and _is_loaded_through_link(comparison, path):
        return FileKind.SUPPORTING
    use = comparison.use_of(path)
    if use is None or (use is not Use.RUN and path.lower().endswith(_MEDIA_SUFFIXES)):
        return None
    return FileKind.SUPPORTING


def _is_loaded_through_link(comparison: Comparison, submodule: str) -> bool:
    for snapshot in (comparison.old, comparison.new):
        for link in snapshot.linked_submodules.get(submodule, ()):
            is_known_name = _kind_by_name(comparison, link) or settings_places(link)
            if is_known_name or may_load_from(link) or comparison.use_of(link) is not None:
                return True
    return False


def _kind_by_name(comparison: Comparison, path: str) -> FileKind | None:
    """A file that cannot be read has only its name to show what it is."""
    file_format = detect.recognised(FileProbe(comparison.new.root / path, b""))
    return file_format.kind if file_format else None


def _why_not_text(comparison: Comparison, path: str) -> str:
    content = comparison.new.read(path)
    if content is None:
        return ""
    try:
        text_of(content)
        text_of(comparison.old.read(path) or b"")
    except PersonaError as error:
        return error.problem
    return ""


def _encoding_flags(comparison: Comparison, path: str) -> list[Flag]:
    """A parser of JSON or TOML may refuse a byte order mark, and all but UTF-8."""
    _, old = decode(comparison.old.read(path) or b"")
    _, new = decode(comparison.new.read(path) or b"")
    if not new.bom and not new.is_utf_16_or_32:
        return []
    if (old.codec, old.bom) == (new.codec, new.bom) or path not in comparison.old.paths:
        return []
    encoding = f"{new.codec} with a byte order mark" if new.bom else new.codec
    detail = f"it is now {encoding}, so the runtime may drop the whole file"
    return [Flag(FlagKind.BROKEN, "encoding changed", detail, stakes=Stakes.ACCESS, evidence=encoding)]


def _script_flags(comparison: Comparison, path: str) -> list[Flag]:
    """Nothing can tell what a changed program does, so any change to one that agents use is a risk."""
    use = comparison.use_of(path)
    is_program = is_script(comparison.old, path) or is_script(comparison.new, path)
    if use is not Use.RUN and not (use is Use.AVAILABLE and is_program):
        return []
    noun = "script" if is_program else "input of a command"
    if path not in comparison.old.paths and not _is_edited_move(comparison, path):
        title = f"new {noun}"
        # A new skill's scripts run only when an agent is allowed to run them.
        is_risk = use is Use.RUN or any(user in comparison.old.paths for user in comparison.users_of(path))
    elif path not in comparison.new.paths:
        title = f"{noun} deleted"
        is_risk = use is Use.RUN
    else:
        title = f"{noun} changed"
        is_risk = use is Use.RUN or comparison.old.text(path) != comparison.new.text(path)
    severity = FlagSeverity.RISK if is_risk else FlagSeverity.NOTE
    detail = "it runs without asking" if use is Use.RUN and is_program else ""
    evidence = comparison.evidence(path)
    return [Flag(FlagKind.SCRIPT, title, detail, severity, stakes=Stakes.ACCESS, evidence=evidence)]


def _is_edited_move(comparison: Comparison, path: str) -> bool:
    """Return whether a new file has the name of a deleted one, as in a renamed skill, but another text."""
    namesakes = comparison.old.paths_named(posixpath.basename(path))
    old_texts = {comparison.old.text(old) for old in namesakes if old not in comparison.new.paths}
    return bool(old_texts) and comparison.new.text(path) not in old_texts
