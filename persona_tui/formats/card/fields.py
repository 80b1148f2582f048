"""The fields of a card, in the form's order, and where each is kept."""

from dataclasses import replace

from persona_tui.formats.card.versions import OLDER_KEYS, Version
from persona_tui.formats.json_text.tree import Keys
from persona_tui.formats.native.fields import FIELD_NAMED
from persona_tui.model.fields import PROSE, Field, Kind

LORE_BEFORE, LORE_AFTER = "lore_before", "lore_after"
NOTES = {
    "Prompts": "These replace the host's own. {{original}} stands for what they replace.",
    "About": "For people who use the card. None of it is in the prompt.",
}


def _about(name: str, label: str, kind: Kind, help: str) -> Field:
    return Field(name, label, kind, help, "About", in_prompt=False)


def _greetings(name: str, label: str, help: str) -> Field:
    return Field(name, label, Kind.SENTENCES, help, "Chat", in_prompt=False)


def _lore(name: str, label: str, where: str) -> Field:
    help = f"The lorebook's constant entries that go {where} the character."
    return Field(name, label, Kind.PROSE, help, editable=False, optional=True, unset="none")


# Each with the first version that has it.
_FIELDS = (
    (Version.OLDER, replace(FIELD_NAMED["name"], help="What the character is called. It fills {{char}}.")),
    (
        Version.V3,
        Field(
            "nickname",
            "Nickname",
            Kind.LINE,
            "Fills {{char}} in place of the name.",
            optional=True,
            unset="the name",
        ),
    ),
    (
        Version.OLDER,
        replace(
            FIELD_NAMED[PROSE],
            label="Description",
            help="Who the character is. {{char}} stands for it, and {{user}} for whoever it talks to.",
            aliases=("description",),
            roomy=True,
        ),
    ),
    (Version.V1, Field("personality", "Personality", Kind.PROSE, "Its character, in a few words.", "Scene")),
    (
        Version.OLDER,
        Field("scenario", "Scenario", Kind.PROSE, "Where and why the chat takes place.", "Scene"),
    ),
    (Version.OLDER, Field("first_mes", "Greeting", Kind.PROSE, "Its first message in a new chat.", "Chat")),
    (Version.V2, _greetings("alternate_greetings", "Other greetings", "First messages to choose instead.")),
    (Version.V3, _greetings("group_only_greetings", "Group greetings", "First messages for group chats.")),
    (
        Version.OLDER,
        Field("mes_example", "Examples", Kind.PROSE, "Example dialogues. Open each with <START>.", "Chat"),
    ),
    (
        Version.V2,
        Field(
            "system_prompt",
            "System prompt",
            Kind.PROSE,
            "It opens the prompt. While it is empty, the host uses its own.",
            "Prompts",
        ),
    ),
    (
        Version.V2,
        Field(
            "post_history_instructions",
            "After the chat",
            Kind.PROSE,
            "Instructions that follow the chat, and so have the last word.",
            "Prompts",
        ),
    ),
    (Version.V2, _about("creator", "Creator", Kind.LINE, "Who made the card.")),
    (Version.V2, _about("character_version", "Card version", Kind.LINE, "Its creator's label, such as 1.2.")),
    (Version.V2, _about("tags", "Tags", Kind.WORDS, "Words to find and sort it by.")),
    (Version.V2, _about("creator_notes", "Creator's notes", Kind.PROSE, "What its users should know.")),
    (Version.V2, _lore(LORE_BEFORE, "Lore before", "before")),
    (Version.V2, _lore(LORE_AFTER, "Lore after", "after")),
)


def fields_of(version: Version) -> tuple[Field, ...]:
    fields = (field for since, field in _FIELDS if since <= version)
    if version is Version.OLDER:
        return tuple(replace(f, aliases=(*f.aliases, OLDER_KEYS[_key(f)])) for f in fields)
    return tuple(fields)


def places_of(version: Version) -> dict[str, list[Keys]]:
    """Each field's home, then its mirrors."""
    return {field.name: _places(_key(field), version) for field in fields_of(version) if field.editable}


def _key(field: Field) -> str:
    return "description" if field.name == PROSE else field.name


def _places(key: str, version: Version) -> list[Keys]:
    other = (OLDER_KEYS | {"creator_notes": "creatorcomment"}).get(key, key)
    home = ("data", key) if version >= Version.V2 else (key,) if version is Version.V1 else (other,)
    return list(dict.fromkeys([home, (key,), (other,), ("data", key)]))
