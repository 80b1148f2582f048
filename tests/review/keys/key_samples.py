"""Files with keys of every format, and their flags."""

import json
from pathlib import PurePosixPath

from persona_tui.formats.detect import of_stored
from persona_tui.formats.document import Document
from persona_tui.review.find_flags import flags_between

CLAUDE = ".claude/agents/wren.md"
COPILOT = ".github/agents/wren.agent.md"
OPENCODE = ".opencode/agents/wren.md"
CURSOR = ".cursor/agents/wren.md"
GEMINI = ".gemini/agents/wren.md"
CODEX = ".codex/agents/wren.toml"
SKILL = ".claude/skills/wren/SKILL.md"
COMMAND = ".claude/commands/wren.md"
RULE = ".claude/rules/wren.md"
PROMPT_FILE = ".github/prompts/wren.prompt.md"
BASTION = "personas/wren/SOUL.md"
MISSY = "persona.yaml"
MODELFILE = "Modelfile"
CARD = "wren.json"
ETHOS = "personalities/wren/SOUL.md"


def text_with(name, keys):
    """Return a small file of the type that `name` implies, with these keys as well."""
    if name == CODEX:
        return f'name = "wren"\ndescription = "Shop"\ndeveloper_instructions = "Keep the shop."\n{keys}\n'
    if name == MISSY:
        return f"name: Wren\nidentity_description: Keeps the shop.\n{keys}\n"
    if name == MODELFILE:
        return f"FROM llama3\nSYSTEM Keep the shop.\n{keys}\n"
    if name == CARD:
        data = {"name": "Wren", "description": "Keeps the shop.", **(keys or {})}
        return json.dumps({"spec": "chara_card_v2", "spec_version": "2.0", "data": data})
    if name == ETHOS:
        return f"==> SOUL.md <==\nKeep the shop.\n==> config.yaml <==\nname: Wren\n{keys}\n"
    return f"---\nname: wren\ndescription: Shop\n{keys}\n---\nKeep the shop.\n"


def document_at(name, text):
    path = PurePosixPath("/project", name)
    return Document(of_stored(path, {path.name: text.encode()}), text)


def with_keys(name, keys):
    return document_at(name, text_with(name, keys))


def flags_for(name, old_keys, new_keys):
    return flags_between(with_keys(name, old_keys), with_keys(name, new_keys))


def risks(flags):
    return [flag for flag in flags if flag.is_risk]


def keys_shown(flags):
    keys = set()
    for flag in flags:
        keys |= {flag.key, *keys_shown(flag.parts)}
    return keys - {()}
