"""Flags for what a rule, a skill or a command does besides its prose: its keys and its shell commands."""

import re
from collections.abc import Iterator

from persona_tui.formats.base import FileKind
from persona_tui.formats.document import Document
from persona_tui.model.fields import PROSE
from persona_tui.model.text import shortened
from persona_tui.review.access_flags import access_flags
from persona_tui.review.flag_types import Flag, FlagKind

_NOT_SET = "not set"
_HOOKS_KEY = "hooks"
# A runtime runs these when the file is used, and puts their output in the prompt.
_IN_BACKTICKS = r"(?<![\w`])!`[^`\n]+`"
_IN_BRACES = r"!\{[^}]+\}"
_IN_FENCE = r"^```!\s[^`]+"
_SHELL_COMMAND = re.compile(f"{_IN_BACKTICKS}|{_IN_BRACES}|{_IN_FENCE}", re.MULTILINE)


def setting_flags(old: Document, new: Document) -> Iterator[Flag]:
    """Every change to a key that is not known to be harmless is a risk, and so is a new shell command."""
    old_settings = old.format.flagged_keys(old)
    new_settings = new.format.flagged_keys(new)
    for key in {**old_settings, **new_settings}:
        before = old_settings.get(key)
        after = new_settings.get(key)
        if before != after:
            detail = f"{key}: {_shown(before)} → {_shown(after)}"
            yield Flag(FlagKind.SETTING, "setting changed", detail, old=before, new=after)
    yield from _shell_flags(_shell_commands(old), new)


def new_file_flags(new: Document) -> Iterator[Flag]:
    """A new file's keys take nothing away, so only those that allow or run something are flagged."""
    yield from access_flags(Document(new.format, new.format.default_text()), new)
    if hooks := new.format.flagged_keys(new).get(_HOOKS_KEY):
        yield Flag(FlagKind.HOOK, "new hook", shortened(hooks), new=hooks)
    yield from _shell_flags([], new)


def _shown(value: str | None) -> str:
    return _NOT_SET if value is None else shortened(value)


def _shell_flags(old_commands: list[str], new: Document) -> Iterator[Flag]:
    for command in _shell_commands(new):
        if command not in old_commands:
            yield Flag(FlagKind.ACCESS, "new shell command", shortened(command), new=command, field=PROSE)


def _shell_commands(document: Document) -> list[str]:
    if document.format.kind not in (FileKind.SKILL, FileKind.COMMAND):
        return []
    return _SHELL_COMMAND.findall(str(document.values[PROSE] or ""))
