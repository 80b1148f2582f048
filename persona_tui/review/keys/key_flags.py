"""Turning the verdicts on keys into flags, with one flag for each cause."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from itertools import takewhile

from persona_tui.formats.document import Document
from persona_tui.formats.registry import plain_prompt_format
from persona_tui.model.fields import Field
from persona_tui.model.key_data import Data, KeyChange, KeyPath
from persona_tui.model.key_meanings import Outcome, Verdict
from persona_tui.model.markers import unmasked
from persona_tui.model.patterns import lazy_pattern
from persona_tui.model.secrets import masked
from persona_tui.model.text import first_few
from persona_tui.review.flag import Flag, FlagKind, FlagSeverity, Stakes
from persona_tui.review.keys.key_text import (
    change_evidence,
    change_text,
    innermost_changes,
    short_value,
    value_text,
)
from persona_tui.review.prose.instruction_flags import instruction_flags
from persona_tui.syntax.front_matter_layout import EMPTY
from persona_tui.syntax.shell_commands import SHELL_COMMAND

_MAX_NAMED_ITEMS = 12
_MAIN_MODEL_KEYS = (("model",), ("capabilities", "model"), ("FROM",))
"""For these, the title names the key."""
_STYLES = {
    Outcome.HARMLESS: Flag(FlagKind.SETTING, "key changed", severity=FlagSeverity.NOTE),
    Outcome.TEXT: Flag(FlagKind.SETTING, "text changed", severity=FlagSeverity.NOTE),
    Outcome.MODEL: Flag(FlagKind.MODEL, "model changed", severity=FlagSeverity.NOTE),
    Outcome.NARROWER: Flag(FlagKind.ACCESS, "narrower", severity=FlagSeverity.NOTE, stakes=Stakes.ACCESS),
    Outcome.WIDER: Flag(FlagKind.ACCESS, "wider access", stakes=Stakes.ACCESS),
    Outcome.HOOK: Flag(FlagKind.HOOK, "hook changed", stakes=Stakes.ACCESS),
    Outcome.UNKNOWN: Flag(FlagKind.SETTING, "setting changed", stakes=Stakes.ACCESS),
}
# A runtime replaces these with a file, a variable or a command's output, which we cannot compare.
_INCLUSION = lazy_pattern(rf"\{{(?:file|env):[^}}]*\}}|{SHELL_COMMAND.pattern}")


def key_flags(verdicts: Iterable[Verdict], fields: Sequence[Field] = ()) -> list[Flag]:
    """`fields` are the format's, so that the editor can show each flag at its field."""
    by_cause: dict[tuple[object, ...], list[Flag]] = {}
    prose_flags: list[Flag] = []
    for verdict in map(_with_inclusions_judged, verdicts):
        change = verdict.change
        field_name = _field_at(change.path, fields)
        if verdict.outcome is Outcome.TEXT:
            prose_flags += _prose_flags(change, field_name)
        flag = replace(_flag(verdict), field=field_name)
        is_understood = verdict.outcome in (Outcome.WIDER, Outcome.HOOK)
        cause = (verdict.outcome, flag.title, "" if is_understood else change.path[0])
        by_cause.setdefault(cause, []).append(flag)
    return [*map(_joined, by_cause.values()), *prose_flags]


def _flag(verdict: Verdict) -> Flag:
    change = verdict.change
    style = _STYLES[verdict.outcome]
    flag = replace(
        style,
        title=verdict.title or style.title,
        old=value_text(change.path, change.old),
        new=value_text(change.path, change.new),
        key=_shared_path([part.path for part in innermost_changes(change)]),
        evidence=change_evidence(change, verdict.items),
    )
    if verdict.outcome is Outcome.MODEL and change.path in _MAIN_MODEL_KEYS:
        return replace(flag, detail=f"{short_value(flag.old)} → {short_value(flag.new)}")
    if verdict.is_said_by_title:
        return flag
    if not verdict.items:
        return replace(flag, detail=change_text(change))

    items = [masked(item) for item in verdict.items]
    detail = first_few([short_value(item) for item in items], ", ", _MAX_NAMED_ITEMS)
    if verdict.outcome is Outcome.NARROWER:
        detail = f"{'.'.join(change.path)}: {detail}"
    parts: tuple[Flag, ...] = ()
    if len(items) > 1 and flag.is_risk:
        parts = tuple(replace(flag, detail=item, old=None, new=None, evidence=item) for item in items)
    return replace(flag, detail=detail, parts=parts)


def _joined(flags: list[Flag]) -> Flag:
    if len(flags) == 1:
        return flags[0]
    details = list(dict.fromkeys(flag.detail for flag in flags))
    parts: list[Flag] = []
    for flag in flags:
        parts += flag.parts or [flag]
    key = _shared_path([flag.key for flag in flags]) or flags[0].key
    evidence = "\n".join(sorted((flag.evidence for flag in flags), key=unmasked))
    group = replace(flags[0], detail=first_few(details, "; "), old=None, new=None, key=key)
    return replace(group, parts=tuple(parts), evidence=evidence)


def _shared_path(paths: list[KeyPath]) -> KeyPath:
    shared_levels = takewhile(lambda names: len(set(names)) == 1, zip(*paths, strict=False))
    return tuple(names[0] for names in shared_levels)


def _field_at(path: KeyPath, fields: Sequence[Field]) -> str:
    """Return the field that holds a key. Its name may lack the outermost key, such as a card's `data`."""
    names = [".".join(path[:length]) for length in range(len(path), 0, -1)]
    names += [".".join(path[1:length]) for length in range(len(path), 1, -1)]
    for name in names:
        for field in fields:
            if name == field.name or name in field.aliases:
                return field.name
    return ""


def _with_inclusions_judged(verdict: Verdict) -> Verdict:
    if verdict.outcome is not Outcome.TEXT:
        return verdict
    change = verdict.change
    if _INCLUSION.findall(str(change.old)) == _INCLUSION.findall(str(change.new)):
        return verdict
    return verdict._replace(outcome=Outcome.UNKNOWN)


def _prose_flags(change: KeyChange, field_name: str) -> Iterator[Flag]:
    """Compare a text that is in no field of prose, as if it were a persona's prompt."""
    for flag in instruction_flags(_as_prompt(change.old), _as_prompt(change.new)):
        yield _moved_to_key(flag, change.path, field_name)


def _moved_to_key(flag: Flag, path: KeyPath, field_name: str) -> Flag:
    parts = tuple(_moved_to_key(part, path, field_name) for part in flag.parts)
    return replace(flag, key=path, field=field_name, line=None, parts=parts)


def _as_prompt(value: Data) -> Document:
    text = str(value or "")
    if isinstance(value, list):
        text = "\n".join(f"- {item}" for item in value)
    # The empty front matter keeps the text's own dashes from being read as keys.
    return Document(plain_prompt_format(), f"{EMPTY}{text}")
