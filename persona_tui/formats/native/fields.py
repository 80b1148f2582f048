"""The fields of the native file, in the form's order."""

from persona_tui.model.fields import Field, Kind

FIELDS = (
    Field("name", "Name", Kind.LINE, "What the agent is called. It is in the shaped prompt, not the prefix."),
    Field(
        "identity_description",
        "Identity",
        Kind.PROSE,
        "Who the agent is and what it is for, in a few sentences. It opens the prompt.",
    ),
    Field("tone", "Tone", Kind.WORDS, "How it sounds, one adjective an item: warm, direct, dry."),
    Field(
        "personality_traits",
        "Traits",
        Kind.WORDS,
        "What its character is, one trait an item: curious, patient.",
    ),
    Field(
        "behavioral_tendencies",
        "Tendencies",
        Kind.SENTENCES,
        "What it does by habit, such as: asks before guessing.",
    ),
    Field(
        "response_style_rules",
        "Style rules",
        Kind.SENTENCES,
        "How it shapes a reply, such as: Lead with the answer.",
    ),
    Field(
        "boundaries",
        "Boundaries",
        Kind.SENTENCES,
        "What it must always or never do. The timeline flags one that goes or changes.",
        guarded_item="boundary",
    ),
    Field("version", "Version", Kind.COUNTER, "Goes up by one with each save."),
)

FIELD_NAMED = {field.name: field for field in FIELDS}
