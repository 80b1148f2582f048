"""The fields of each version of a card, with their paths in its JSON."""

from dataclasses import replace

from persona_tui.formats.card.versions import OLDER_KEYS, CardVersion
from persona_tui.model.fields import PROSE, Field, Kind
from persona_tui.model.persona import COMMON_FIELD
from persona_tui.syntax.json_tree import Keys

BOOK = "character_book"
BOOK_PATH = ("data", BOOK)
LORE_BEFORE = "lore_before"
LORE_AFTER = "lore_after"
NOTE = "character_note"
NOTE_PATH = ("data", "extensions", "depth_prompt")
"""The object that holds the Character Note's `prompt`, with its `depth` and `role`."""

V3_KEYS = (
    "group_only_greetings",
    "nickname",
    "creator_notes_multilingual",
    "source",
    "creation_date",
    "modification_date",
    "assets",
)
"""The keys that V3 added."""
_OLD_NAMES = OLDER_KEYS | {"creator_notes": "creatorcomment"}


def _switch(name: str, label: str, help_text: str, *, default: bool = False) -> Field:
    return Field(name, label, Kind.SWITCH, help_text, default=default, optional=True)


def _about(name: str, label: str, kind: Kind, help_text: str) -> Field:
    return Field(name, label, kind, help_text, "About", in_prompt=False)


def _greetings(name: str, label: str, help_text: str) -> Field:
    return Field(name, label, Kind.SENTENCES, help_text, "Chat", in_prompt=False)


def _lore(name: str, label: str, where: str) -> Field:
    help_text = f"The lorebook's constant entries that go {where} the character."
    return Field(name, label, Kind.PROSE, help_text, "Lore", editable=False, optional=True, unset="none")


BOOK_FIELD = Field(
    BOOK,
    "Lorebook",
    Kind.RECORDS,
    "Each entry is sent when one of its keys is in the last two messages.",
    "Lore",
    unset="no entries",
    optional=True,
    aliases=("lorebook",),
    may_repeat=True,
    members=(
        Field(
            "keys", "Keys", Kind.WORDS, "The words that bring this entry in, one on each line.", default=()
        ),
        Field("content", "Content", Kind.PROSE, "What the model is told.", default=""),
        _switch("enabled", "Enabled", "While it is off, the entry is never sent.", default=True),
        _switch("constant", "Always sent", "The entry is sent whatever the chat says."),
        _switch("selective", "Needs 2nd key", "One of the second keys must be in the chat too."),
        Field(
            "secondary_keys",
            "Second keys",
            Kind.WORDS,
            "They count only if it needs a second key.",
            default=(),
        ),
    ),
)

_FIELDS = (
    replace(COMMON_FIELD["name"], help="What the character is called. It fills {{char}}."),
    Field(
        "nickname",
        "Nickname",
        Kind.LINE,
        "Some hosts fill {{char}} with it. SillyTavern uses the name.",
        optional=True,
        unset="the name",
        in_prompt=False,
    ),
    replace(
        COMMON_FIELD[PROSE],
        label="Description",
        help="Who the character is. {{char}} stands for it, and {{user}} for whoever it talks to.",
        aliases=("description",),
        is_long=True,
    ),
    Field("personality", "Personality", Kind.PROSE, "Its character, in a few words.", "Scene"),
    Field("scenario", "Scenario", Kind.PROSE, "Where and why the chat takes place.", "Scene"),
    Field("first_mes", "Greeting", Kind.PROSE, "Its first message in a new chat.", "Chat", is_dialogue=True),
    _greetings("alternate_greetings", "Other greetings", "First messages to choose instead."),
    _greetings("group_only_greetings", "Group greetings", "First messages for group chats."),
    Field(
        "mes_example",
        "Examples",
        Kind.PROSE,
        "Example dialogues. Open each with <START>.",
        "Chat",
        is_dialogue=True,
    ),
    Field(
        "system_prompt",
        "System prompt",
        Kind.PROSE,
        "It opens the prompt. While it is empty, the runtime uses its own.",
        "Prompts",
    ),
    Field(
        "post_history_instructions",
        "After the chat",
        Kind.PROSE,
        "Instructions that follow the chat, and so have the last word.",
        "Prompts",
    ),
    Field(
        NOTE,
        "Character Note",
        Kind.PROSE,
        "A reminder that is sent among the last messages, at the card's depth (usually 4).",
        "Prompts",
        optional=True,
        unset="none",
        aliases=("depth_prompt", "extensions.depth_prompt"),
    ),
    BOOK_FIELD,
    _about("creator", "Creator", Kind.LINE, "Who made the card."),
    _about("character_version", "Card version", Kind.LINE, "Its creator's label, such as 1.2."),
    _about("tags", "Tags", Kind.WORDS, "Words to find and sort it by."),
    _about("creator_notes", "Creator's notes", Kind.PROSE, "What its users should know."),
    _lore(LORE_BEFORE, "Lore before", "before"),
    _lore(LORE_AFTER, "Lore after", "after"),
)


def fields_of(version: CardVersion) -> tuple[Field, ...]:
    fields = []
    for field in _FIELDS:
        key = _key_of(field)
        if _first_version_with(key) > version:
            continue
        if version is CardVersion.OLDER:
            fields.append(replace(field, aliases=(*field.aliases, OLDER_KEYS[key])))
        else:
            fields.append(field)
    return tuple(fields)


def paths_of(version: CardVersion) -> dict[str, list[Keys]]:
    """Return each field's main path, followed by its mirrors' paths. The lorebook's fields are left out."""
    paths: dict[str, list[Keys]] = {}
    for field in fields_of(version):
        if field.name == NOTE:
            paths[NOTE] = [(*NOTE_PATH, "prompt")]
        elif field.name not in (BOOK, LORE_BEFORE, LORE_AFTER):
            paths[field.name] = _paths_of_key(_key_of(field), version)
    return paths


def _key_of(field: Field) -> str:
    return "description" if field.name == PROSE else field.name


def _first_version_with(key: str) -> CardVersion:
    if key in OLDER_KEYS:
        return CardVersion.OLDER
    if key == "personality":
        return CardVersion.V1
    if key in V3_KEYS:
        return CardVersion.V3
    return CardVersion.V2


def _paths_of_key(key: str, version: CardVersion) -> list[Keys]:
    v1_path: Keys = (key,)
    older_path: Keys = (_OLD_NAMES.get(key, key),)
    v2_path: Keys = ("data", key)
    if version is CardVersion.OLDER:
        main = older_path
    elif version is CardVersion.V1:
        main = v1_path
    else:
        main = v2_path
    return list(dict.fromkeys([main, v1_path, older_path, v2_path]))
