"""The profile in plain prose. The same profile always gives the same words."""

from collections.abc import Iterator
from typing import NamedTuple

from persona_tui.model.blocks import profile_values
from persona_tui.model.fields import Values
from persona_tui.model.persona import PersonaConfig

HIGH, LOW = 0.7, 0.3
_BANDS = {
    "profile.communication.formality": ("casual", "neutral", "formal"),
    "profile.communication.verbosity": ("concise", "balanced", "detailed"),
}
_LEVEL_LINES = (
    ("Values", "values", "high", "You care deeply about {}."),
    ("Values", "values", "low", "You give little weight to {}."),
    ("Trait levels", "traits", "high", "You are high in {}."),
    ("Trait levels", "traits", "low", "You are low in {}."),
)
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
_SPEECH = {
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


def band(name: str, level: float) -> str:
    """The word that a level earns, or nothing if the brief leaves it out."""
    if name in _BANDS:
        return _BANDS[name][(level >= 0.34) + (level > 0.66)]
    return "high" if level >= HIGH else "low" if level <= LOW else ""


def brief(persona: PersonaConfig) -> list[BriefLine]:
    values = profile_values(persona.profile)
    return [line for line in _lines(persona, values) if line.text] if values else []


def _lines(persona: PersonaConfig, values: Values) -> Iterator[BriefLine]:
    name = values["profile.display_name"] or persona.name
    about = (("You go by {}.", name), ("Your role is {}.", values["profile.role"]))
    text = _sentences(*about, ("Your pronouns are {}.", values["profile.pronouns"]))
    yield BriefLine("Profile", "profile.display_name", text)
    for title, block, wanted, sentence in _LEVEL_LINES:
        levels = _within(values, block).items()
        names = sorted(
            key for key, level in levels if isinstance(level, float) and band(key, level) == wanted
        )
        yield _listing(title, block, names, sentence)
    speech = {key: values[f"profile.communication.{key}"] for key in _SPEECH}
    words = {
        k: band(f"profile.communication.{k}", v) if isinstance(v, float) else v for k, v in speech.items()
    }
    if language := _LANGUAGES.get(str(words["language"]).lower()):
        words["language"] = f"{language} ({words['language']})"
    text = _sentences(*((sentence, words[key]) for key, sentence in _SPEECH.items()))
    yield BriefLine("Communication", "profile.communication.formality", text)
    habits = [key for key, is_on in _within(values, "behaviour").items() if is_on is True]
    yield _listing("Behaviour", "behaviour", habits, "By habit you {}.")
    yield BriefLine("Free text", "profile.free_text", str(values["profile.free_text"] or "").strip())


def _within(values: Values, block: str) -> Values:
    lead = f"profile.{block}."
    return {name.removeprefix(lead): value for name, value in values.items() if name.startswith(lead)}


def _listing(title: str, block: str, keys: list[str], sentence: str) -> BriefLine:
    words = [key.replace("_", " ").replace("follow ups", "follow-ups") for key in keys]
    listed = " and ".join(filter(None, [", ".join(words[:-1]), *words[-1:]]))
    return BriefLine(title, f"profile.{block}.{keys[0] if keys else ''}", _sentences((sentence, listed)))


def _sentences(*pairs: tuple[str, object]) -> str:
    return " ".join(sentence.format(str(value).strip()) for sentence, value in pairs if value)
