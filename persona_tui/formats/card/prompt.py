"""A card's prompt, in SillyTavern's default order."""

import re

from persona_tui.formats.card.fields import LORE_AFTER, LORE_BEFORE
from persona_tui.model.fields import PROSE, Values
from persona_tui.model.prompt import Part, Prompt

CAVEAT = (
    "SillyTavern's default order. The host adds its own wording, the user's persona, keyed lore and the chat."
)

_USER = "User"
_HOST_PROMPT = "Write the next reply of {{char}} in a chat with {{user}}."
"""It stands in for the host's own system prompt."""
_LONGEST_NAME = 100
"""So that a name repeated by placeholders cannot make the prompt outgrow memory."""
_ORIGINAL = re.compile(r"\{\{original\}\}", re.IGNORECASE)
_START = re.compile("<START>", re.IGNORECASE)
_SECTIONS = (
    ("System prompt", "system_prompt", ""),
    ("Lore", LORE_BEFORE, ""),
    ("Description", PROSE, ""),
    ("Personality", "personality", "{{char}}'s personality: "),
    ("Scenario", "scenario", "Scenario: "),
    ("Lore", LORE_AFTER, ""),
    ("Examples", "mes_example", ""),
    ("Greeting", "first_mes", "{{char}}: "),
    ("After the chat", "post_history_instructions", ""),
)


def card_prompt(values: Values) -> Prompt:
    texts = {name: str(values.get(name) or "").replace("\r\n", "\n").strip() for _, name, _ in _SECTIONS}
    own = texts["system_prompt"]
    texts["system_prompt"] = _ORIGINAL.sub(_HOST_PROMPT, own)
    sections = [(title, name, lead + texts[name]) for title, name, lead in _SECTIONS if texts[name]]
    if not own and values["name"]:
        sections.insert(0, ("Host's prompt", "name", _HOST_PROMPT))
    parts = (
        Part(title, filled(text, values).strip(), name, opens_section=True) for title, name, text in sections
    )
    return Prompt(tuple(part for part in parts if part.text))


def filled(text: str, values: Values) -> str:
    """With no placeholder left. What {{original}} stands for is the host's to give."""
    text = _START.sub("[Example chat]", _ORIGINAL.sub("", text))
    name = str(values.get("nickname") or values["name"])[:_LONGEST_NAME]
    # Only V3, which is what has a nickname, knows <char>.
    character = r"\{\{char\}\}|<bot>" + ("|<char>" if "nickname" in values else "")
    placeholder = re.compile(rf"({character})|\{{\{{user\}}\}}|<user>", re.IGNORECASE)
    return placeholder.sub(lambda found: name if found[1] else _USER, text)
