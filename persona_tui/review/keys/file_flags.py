"""The flags for all of a file but its prose: when it is new, when it changes, and when it changes runtime."""

from collections.abc import Iterator
from dataclasses import replace

from persona_tui.formats.document import Document
from persona_tui.model.key_data import KeyData
from persona_tui.model.key_meanings import Outcome, Verdict
from persona_tui.model.text import first_few
from persona_tui.review.flag import Flag, FlagKind, FlagSeverity, Stakes
from persona_tui.review.keys.access_flags import implied_gains, moved_access_flags, new_agent_notes
from persona_tui.review.keys.changed_keys import KeyTable, key_table, key_verdicts
from persona_tui.review.keys.key_flags import key_flags
from persona_tui.review.keys.key_text import short_value
from persona_tui.review.keys.shell_flags import shell_flags

_TOOL_KEYS = ("tools", "toolset", "disallowedTools", "permission", "permissions", "readonly")
"""The keys that list tools. Between two runtimes, they are compared by what they let the agent do."""
_VERSION = ("version",)


def new_file_flags(new: Document) -> list[Flag]:
    """A new file takes nothing away, so its only risks are what runs commands or turns off prompts."""
    risks = [*_dangerous_flags(new), *shell_flags(None, new)]
    return risks + new_agent_notes(new)


def changed_file_flags(old: Document, new: Document) -> list[Flag]:
    if old.format.key_facts != new.format.key_facts:
        flags = key_flags(_moved_verdicts(old, new), new.format.fields) + moved_access_flags(old, new)
    elif old.format.runtime != new.format.runtime:
        # The keys mean the same, but the old runtime may not have acted on them.
        flags = _dangerous_flags(new) + _same_runtime_flags(old, new)
    else:
        flags = _same_runtime_flags(old, new)
    return [*_encoding_flags(old, new), *_doubt_flags(old, new), *flags, *shell_flags(old, new)]


def _same_runtime_flags(old: Document, new: Document) -> list[Flag]:
    old_keys = old.parsed.all_keys
    new_keys = new.parsed.all_keys
    verdicts = list(key_verdicts(old_keys, new_keys, key_table(new.format.key_facts)))
    if old.version is not None and new.version == old.version + 1:  # Every save does this.
        verdicts = [verdict for verdict in verdicts if verdict.change.path != _VERSION]
    widened = [verdict for verdict in verdicts if verdict.outcome is Outcome.WIDER]
    has_wider_tools = any(verdict.change.path[-1] in _TOOL_KEYS for verdict in widened)
    gains = implied_gains(old, new) if verdicts and not has_wider_tools else ""
    if not gains:
        return key_flags(verdicts, new.format.fields)

    # No key lists these gains. They are shown at their likely cause, which may even look narrower.
    causes = [
        verdict for verdict in verdicts if verdict.has_side_effects or verdict.outcome is Outcome.NARROWER
    ]
    others = [verdict for verdict in verdicts if verdict not in causes]
    as_wider = [Verdict(verdict.change, Outcome.WIDER) for verdict in causes or verdicts]
    [flag] = key_flags(as_wider, new.format.fields)
    return [replace(flag, detail=gains), *key_flags(others, new.format.fields)]


def _dangerous_flags(new: Document) -> list[Flag]:
    verdicts = key_verdicts({}, new.parsed.all_keys, key_table(new.format.key_facts))
    return key_flags([verdict for verdict in verdicts if verdict.is_dangerous], new.format.fields)


def _moved_verdicts(old: Document, new: Document) -> Iterator[Verdict]:
    """A key that only one of the two runtimes reads is lost or gained, even if its text stays."""
    old_table = key_table(old.format.key_facts)
    new_table = key_table(new.format.key_facts)
    old_keys = old.parsed.all_keys
    new_keys = new.parsed.all_keys
    if new.format.access(new) is not None:
        old_keys = {name: value for name, value in old_keys.items() if name not in _TOOL_KEYS}
        new_keys = {name: value for name, value in new_keys.items() if name not in _TOOL_KEYS}
    lost = _known_only_to(old_table, new_table, old_keys)
    gained = _known_only_to(new_table, old_table, new_keys)
    yield from key_verdicts(lost, {}, old_table)
    kept = {name: value for name, value in old_keys.items() if name not in gained}
    yield from key_verdicts(kept, new_keys, new_table)


def _known_only_to(table: KeyTable, other_table: KeyTable, keys: KeyData) -> KeyData:
    return {
        name: value for name, value in keys.items() if table.find((name,)) and not other_table.find((name,))
    }


def _encoding_flags(old: Document, new: Document) -> list[Flag]:
    codec = new.encoding.codec
    if codec == old.encoding.codec or not new.encoding.is_utf_16_or_32:
        return []
    detail = f"it is now {codec}, which most runtimes cannot read"
    return [Flag(FlagKind.BROKEN, "encoding changed", detail, stakes=Stakes.ACCESS, evidence=codec)]


def _doubt_flags(old: Document, new: Document) -> list[Flag]:
    old_doubts = old.parsed.all_doubts
    new_doubts = new.parsed.all_doubts
    gained = [doubt for doubt in new_doubts if doubt not in old_doubts]
    if gained:
        detail = first_few([short_value(doubt) for doubt in gained], "; ")
        return [
            Flag(
                FlagKind.SETTING, "keys may not be read", detail, new="\n".join(gained), stakes=Stakes.ACCESS
            )
        ]
    settled = [doubt for doubt in old_doubts if doubt not in new_doubts]
    if not settled:
        return []
    # Keys that had no effect may now have one.
    detail = first_few([short_value(doubt) for doubt in settled], "; ")
    return [*_dangerous_flags(new), Flag(FlagKind.SETTING, "syntax fixed", detail, FlagSeverity.NOTE)]
