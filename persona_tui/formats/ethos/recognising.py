"""Telling a personality from the many other folders with a SOUL.md or a config.yaml."""

import re

from persona_tui.formats.base import Clue
from persona_tui.formats.ethos.config import Config
from persona_tui.formats.ethos.fields import field_with_key
from persona_tui.formats.ethos.files import CONFIG, FILES, SOUL, TOOLS
from persona_tui.formats.ethos.toolset import is_plain_list
from persona_tui.model.limits import MAX_FILE_BYTES

_OWN_KEY = re.compile(
    r"(?:fs_reach|skill_evolution|context_layering|context_engine_options|mcp_export|outbound_policy"
    r"|dreaming|decisions\.sites|skills\.global_ingest)\..+"
    r"|model\.(?:trivial|deep|dreaming)|voice\.(?:tts_voice|call_style)|display\.(?:emoji|avatar_url)"
    r"|budgetCapUsd|streamingTimeoutMs|evolution_approval_mode"
)
_OPERATOR_KEYS = ("apiKey", "personality")
"""Ethos keeps its own settings in a config.yaml of the same syntax."""
_BASTION_KEY = re.compile("^(?:bastion|base_weight):", re.MULTILINE)


def is_personality(clue: Clue) -> bool:
    if clue.path.name not in FILES:
        return False
    contents = {name: clue.content if name == clue.path.name else clue.sibling(name) for name in FILES}
    texts = {
        name: Clue(clue.path, content).text if len(content) <= MAX_FILE_BYTES else ""
        for name, content in contents.items()
        if content is not None
    }
    if not texts or _is_bastion(texts.get(SOUL, "")):
        return False
    if clue.path.parent.parent.name == "personalities" or {SOUL, TOOLS} <= texts.keys():
        return True
    if CONFIG not in texts:
        return False
    config = Config(texts[CONFIG])
    if TOOLS in texts and (config.is_flat or is_plain_list(texts[TOOLS].split("\n"))):
        return True
    return _is_own_config(config, beside_soul=SOUL in texts)


def _is_bastion(soul: str) -> bool:
    return soul.startswith("---") and bool(_BASTION_KEY.search(soul.partition("\n---")[0]))


def _is_own_config(config: Config, *, beside_soul: bool) -> bool:
    keys = config.last.keys()
    if not keys.isdisjoint(_OPERATOR_KEYS):
        return False
    if any(map(_OWN_KEY.fullmatch, keys)):
        return config.is_flat or beside_soul
    is_described = "name" in keys and ("description" in keys or all(map(field_with_key, keys)))
    return is_described and config.is_flat and beside_soul
