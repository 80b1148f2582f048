"""The flags for a change to a settings file, such as `.claude/settings.json`."""

import json

from persona_tui.formats.registry import settings_syntax
from persona_tui.model.errors import PersonaError
from persona_tui.model.key_data import KeyPath, plain_keys
from persona_tui.model.secrets import masked
from persona_tui.model.text import shortened
from persona_tui.review.flag import Flag, FlagKind, Stakes
from persona_tui.review.keys.changed_keys import key_table, key_verdicts
from persona_tui.review.keys.key_flags import key_flags


def settings_flags(name: str, old: str | None, new: str | None) -> list[Flag]:
    """Return the flags for two texts of the file at the path `name`, risks first. None means absent."""
    if old == new:
        return []
    syntax = settings_syntax(name)
    if syntax is None:
        # It quotes nothing. The report shows the changed lines, with their private values masked.
        evidence = json.dumps([masked(old or ""), masked(new or "")])
        detail = "what it does is not understood, so read its lines"
        return [Flag(FlagKind.SETTING, "settings changed", detail, stakes=Stakes.ACCESS, evidence=evidence)]
    try:
        new_data = syntax.parse(name, masked(new or ""))
    except PersonaError as error:
        return [Flag(FlagKind.BROKEN, "file broken", error.problem, stakes=Stakes.ACCESS)]
    flags = []
    try:
        old_data = syntax.parse(name, masked(old or ""))
    except PersonaError as error:
        old_data = {}
        flags.append(Flag(FlagKind.BROKEN, "earlier text unreadable", error.problem, stakes=Stakes.ACCESS))
    type_flags = []
    already_wrong = syntax.wrong_types(old_data)
    for path, wanted in syntax.wrong_types(new_data).items():
        if path not in already_wrong:
            type_flags.append(_wrong_type_flag(path, wanted.value))
    wrong_keys = {flag.key for flag in type_flags}
    verdicts = key_verdicts(plain_keys(old_data), plain_keys(new_data), key_table(syntax.key_facts))
    for flag in [*type_flags, *key_flags(verdicts)]:
        if flag.is_risk or flag.key not in wrong_keys:
            flags.append(flag)
    return sorted(flags, key=lambda flag: not flag.is_risk)


def _wrong_type_flag(path: KeyPath, wanted: str) -> Flag:
    key = ".".join(path)
    detail = f"{shortened(key)} is not {wanted}, so the runtime may drop the whole file"
    return Flag(FlagKind.BROKEN, "wrong type", detail, key=path, stakes=Stakes.ACCESS, evidence=key)
