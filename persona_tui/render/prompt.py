"""The prompt as parts that know where they came from. The plain text is those parts joined."""

from collections.abc import Sequence
from dataclasses import dataclass

from persona_tui.behavior.results import Guideline
from persona_tui.model.config import PersonaConfig
from persona_tui.render.brief import brief

BASE_PROMPT = "base prompt"
GUIDELINE = "Guideline"
DEFAULT_BASE_PROMPT = "You are a helpful assistant."


@dataclass(frozen=True)
class Part:
    """Whole lines of a prompt."""

    title: str
    text: str
    field: str | None = None
    """The persona field that it came from, if any."""
    signal: str = ""
    """What else it came from: the base prompt, or a signal in the conversation."""
    opens_section: bool = False


@dataclass(frozen=True)
class Prompt:
    parts: tuple[Part, ...]

    @property
    def text(self) -> str:
        return "".join(
            ("" if index == 0 else "\n\n" if part.opens_section else "\n") + part.text
            for index, part in enumerate(self.parts)
        )


def estimated_tokens(text: str) -> int:
    """UTF-8 bytes over four, which unlike characters over four also holds for Japanese."""
    return -(-len(text.encode(errors="replace")) // 4)


def prefix(persona: PersonaConfig) -> Prompt:
    sections = (
        ("Identity", "identity_description", persona.identity_description.strip()),
        ("Tone", "tone", _sentence("Your communication style is", persona.tone)),
        (
            "Personality",
            "personality_traits",
            _sentence("Your core character traits are:", persona.personality_traits),
        ),
        ("Behavioural Tendencies", "behavioral_tendencies", _bullets(persona.behavioral_tendencies)),
        ("Response Style", "response_style_rules", _bullets(persona.response_style_rules)),
        ("Boundaries", "boundaries", _bullets(persona.boundaries)),
    )
    parts = [
        Part(title, f"# {title}\n{body}", field, opens_section=True)
        for title, field, body in sections
        if body
    ]
    # The brief stands after the personality, so that the boundaries keep the last word.
    at = sum(bool(body) for _, _, body in sections[:3])
    return Prompt((*parts[:at], *_section("# Profile", _brief_parts(persona)), *parts[at:]))


def shaped(base: str, persona: PersonaConfig | None, guidelines: Sequence[Guideline]) -> Prompt:
    parts = [Part("Base prompt", base, signal=BASE_PROMPT)] if base else []
    parts += _section("## Persona", _persona_parts(persona) if persona else [])
    parts += _section("## Response guidelines", _guideline_parts(guidelines))
    return Prompt(tuple(parts))


def guideline_text(guidelines: Sequence[Guideline]) -> str:
    return _bullets([guideline.text for guideline in guidelines])


def _persona_parts(persona: PersonaConfig) -> list[Part]:
    limits = _bullets(persona.boundaries)
    lines = (
        ("Name", "name", _sentence("Your name is", [persona.name] if persona.name else [])),
        ("Identity", "identity_description", persona.identity_description.strip()),
        ("Tone", "tone", _sentence("Your communication style is", persona.tone)),
        (
            "Personality",
            "personality_traits",
            _sentence("Your core character traits are:", persona.personality_traits),
        ),
        *brief(persona),
        ("Boundaries", "boundaries", limits and f"Always keep to these boundaries:\n{limits}"),
    )
    return [Part(title, text, field) for title, field, text in lines if text]


def _brief_parts(persona: PersonaConfig) -> list[Part]:
    return [Part(line.title, line.text, line.field) for line in brief(persona)]


def _guideline_parts(guidelines: Sequence[Guideline]) -> list[Part]:
    groups: dict[tuple[str | None, str], list[Guideline]] = {}
    for guideline in guidelines:
        groups.setdefault((guideline.field, guideline.signal), []).append(guideline)
    return [
        Part(GUIDELINE, guideline_text(group), field, "" if field else signal)
        for (field, signal), group in groups.items()
    ]


def _section(heading: str, parts: list[Part]) -> list[Part]:
    if not parts:
        return []
    first, *rest = parts
    return [Part(first.title, f"{heading}\n{first.text}", first.field, first.signal, True), *rest]


def _sentence(lead: str, items: Sequence[str]) -> str:
    return f"{lead} {', '.join(items)}." if items else ""


def _bullets(items: Sequence[str]) -> str:
    return "\n".join(f"- {item}" for item in items)
