"""The flags for a change to a settings file, such as `.claude/settings.json`."""

from persona_tui.formats.registry import settings_syntax
from persona_tui.model.errors import PersonaError
from persona_tui.model.key_data import file_change
from persona_tui.model.key_meanings import Outcome, Verdict
from persona_tui.model.secrets import masked
from persona_tui.review.flag_types import Flag, FlagKind, Stakes
from persona_tui.review.key_flags import key_flags
from persona_tui.review.key_verdicts import key_table, key_verdicts


def settings_flags(name: str, old: str | None, new: str | None) -> list[Flag]:
    """Return the flags for two texts of the file at the path `name`, risks first. None means absent."""
    if old == new:
        return []
    syntax = settings_syntax(name)
    if syntax is None:
        file_name = name.rpartition("/")[2]
        return key_flags([Verdict(file_change({}, {}).child(file_name, old, new), Outcome.UNKNOWN)])
    try:
        new_keys = syntax.key_data(name, masked(new or ""))
    except PersonaError as error:
        return [Flag(FlagKind.BROKEN, "file broken", error.problem, stakes=Stakes.ACCESS)]
    flags = []
    try:
        old_keys = syntax.key_data(name, masked(old or ""))
    except PersonaError as error:
        old_keys = {}
        flags.append(Flag(FlagKind.BROKEN, "earlier text unreadable", error.problem, stakes=Stakes.ACCESS))
    flags += key_flags(key_verdicts(old_keys, new_keys, key_table(syntax.key_facts)))
    return sorted(flags, key=lambda flag: not flag.is_risk)
