"""The brief: a persona's profile, put into sentences for its prompt."""

from collections.abc import Iterator
from typing import Literal, NamedTuple

from persona_tui.model.blocks import PROFILE, look_up
from persona_tui.model.fields import Kind, Value, Values
from persona_tui.model.persona import PersonaConfig
from persona_tui.model.text import listed

# A value or a trait is mentioned only if it is this high, or this low.
_HIGH = 0.7
_LOW = 0.3
# These fields are always mentioned, by the word for their low, middle or high band.
_BANDS = {
    "profile.communication.formality": ("casual", "neutral", "formal"),
    "profile.communication.verbosity": ("concise", "balanced", "detailed"),
}
_MIDDLE_BAND_START = 0.34
_MIDDLE_BAND_END = 0.66
_LANGUAGES = {
    "de": "German",
    "en": "English",
    "es": "Spanish",
    "fr": "French",
    "it": "Italian",
    "ja": "Japanese",
    "pt": "Portuguese",
    "zh": "Chinese",
}
_COMMUNICATION_SENTENCES = {
    "language": "Your language is {}.",
    "dialect": "Your dialect is {}.",
    "formality": "Your register is {}.",
    "verbosity": "Your replies are {}.",
    "humour_style": "Your style of humour is {}.",
    "terminology": "Your terminology is {}.",
}


class BriefLine(NamedTuple):
    title: str
    field: str
    """The first of the fields that it came from."""
    text: str


def brief(persona: PersonaConfig) -> list[BriefLine]:
    """Describe a persona's profile in sentences. The same profile always gives the same words."""
    values = profile_values(persona.profile)
    if not values:
        return []
    return [line for line in _brief_lines(persona.name, values) if line.text]


def profile_values(profile: object) -> dict[str, Value]:
    """Return every profile field, with defaults filled in. It is empty if no prompt field is set."""
    if not profile:
        return {}
    given = {field: look_up(profile, field.name.removeprefix("profile.")) for field in PROFILE}
    if all(given[field] in (None, "") for field in PROFILE if field.in_prompt):
        return {}
    values: dict[str, Value] = {}
    for field, value in given.items():
        if value is None:
            values[field.name] = field.default
        elif field.kind is Kind.LEVEL:
            values[field.name] = field.accept(value)
        else:
            values[field.name] = value
    return values


def level_word(name: str, level: float) -> str:
    """Return the brief's word for a field's level, or "" if the brief leaves that level out."""
    if name not in _BANDS:
        return _extreme(level)
    low_word, middle_word, high_word = _BANDS[name]
    if level > _MIDDLE_BAND_END:
        return high_word
    if level >= _MIDDLE_BAND_START:
        return middle_word
    return low_word


def _extreme(level: float) -> Literal["high", "low", ""]:
    if level >= _HIGH:
        return "high"
    if level <= _LOW:
        return "low"
    return ""


def _brief_lines(name: str, values: Values) -> Iterator[BriefLine]:
    introduction = _sentences(
        ("You go by {}.", values["profile.display_name"] or name),
        ("Your role is {}.", values["profile.role"]),
        ("Your pronouns are {}.", values["profile.pronouns"]),
    )
    yield BriefLine("Profile", "profile.display_name", introduction)

    high_values, low_values = _high_and_low_keys(values, "values")
    yield _list_line("Values", "values", high_values, "You care deeply about {}.")
    yield _list_line("Values", "values", low_values, "You give little weight to {}.")

    high_traits, low_traits = _high_and_low_keys(values, "traits")
    yield _list_line("Trait levels", "traits", high_traits, "You are high in {}.")
    yield _list_line("Trait levels", "traits", low_traits, "You are low in {}.")

    style = []
    for key, template in _COMMUNICATION_SENTENCES.items():
        style.append((template, _communication_word(key, values)))
    yield BriefLine("Communication", "profile.communication.formality", _sentences(*style))

    habits = [key for key, is_on in _block_values(values, "behaviour").items() if is_on is True]
    yield _list_line("Behaviour", "behaviour", habits, "By habit you {}.")

    free_text = str(values["profile.free_text"] or "")
    yield BriefLine("Free text", "profile.free_text", free_text.strip())


def _high_and_low_keys(values: Values, block: str) -> tuple[list[str], list[str]]:
    high_keys = []
    low_keys = []
    for key, level in _block_values(values, block).items():
        if not isinstance(level, float):
            continue
        if level >= _HIGH:
            high_keys.append(key)
        elif level <= _LOW:
            low_keys.append(key)
    return sorted(high_keys), sorted(low_keys)


def _communication_word(key: str, values: Values) -> Value:
    name = f"profile.communication.{key}"
    value = values[name]
    if key == "language" and str(value).lower() in _LANGUAGES:
        return f"{_LANGUAGES[str(value).lower()]} ({value})"
    if isinstance(value, float):
        return level_word(name, value)
    return value


def _block_values(values: Values, block: str) -> Values:
    """Return the values of one block of the profile, by their keys in it."""
    prefix = f"profile.{block}."
    block_values = {}
    for name, value in values.items():
        if name.startswith(prefix):
            block_values[name.removeprefix(prefix)] = value
    return block_values


def _list_line(title: str, block: str, keys: list[str], template: str) -> BriefLine:
    words = [key.replace("_", " ").replace("follow ups", "follow-ups") for key in keys]
    first_key = keys[0] if keys else ""
    return BriefLine(title, f"profile.{block}.{first_key}", _sentences((template, listed(words, "and"))))


def _sentences(*templates_and_values: tuple[str, object]) -> str:
    """Fill each template with its value. Skip those whose value is empty."""
    sentences = []
    for template, value in templates_and_values:
        if value:
            sentences.append(template.format(str(value).strip()))
    return " ".join(sentences)
