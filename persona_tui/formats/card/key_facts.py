"""What the keys of a character card mean for a review."""

from persona_tui.model.key_meanings import HARMLESS, IN_PROSE, TEXT, KeyFacts, Records, each, under

_PROSE_KEYS = "description personality scenario system_prompt post_history_instructions"
_OLDER_PROSE_KEYS = "char_persona world_scenario"
_HARMLESS: KeyFacts = each(
    HARMLESS,
    """
    name char_name nickname first_mes char_greeting alternate_greetings group_only_greetings mes_example
    example_dialogue creator creator_notes creatorcomment creator_notes_multilingual character_version tags
    source creation_date modification_date create_date avatar chat metadata fav talkativeness extensions/fav
    extensions/talkativeness
    """,
)
# What an entry says is compared as prose. Its other keys decide when it is sent.
_LOREBOOK: KeyFacts = {
    **each(HARMLESS, "name description entries/*/name entries/*/comment entries/*/id entries/*/content"),
    "entries": Records(("content", "id", "keys", "name", "comment"), new_is_harmless=True),
}
_DATA: KeyFacts = {
    **_HARMLESS,
    **each(IN_PROSE, f"{_PROSE_KEYS} extensions/depth_prompt/prompt"),
    **each(HARMLESS, "extensions/depth_prompt/depth extensions/depth_prompt/role"),
    **under("character_book", _LOREBOOK),
}

# An older host reads the copies at the top, which may differ from those in `data`.
CARD: KeyFacts = {
    **_HARMLESS,
    **each(TEXT, f"{_PROSE_KEYS} {_OLDER_PROSE_KEYS}"),
    **under("data", _DATA),
}
