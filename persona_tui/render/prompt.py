"""The prefix and the shaped prompt."""

from collections.abc import Sequence
from dataclasses import replace
from typing import TYPE_CHECKING

from persona_tui.formats.base import Format
from persona_tui.model.brief import brief
from persona_tui.model.fields import PROSE, Values
from persona_tui.model.persona import PersonaConfig
from persona_tui.model.prompt import Part, Prompt

if TYPE_CHECKING:
    from persona_tui.behavior.labels import Guideline

BASE_PROMPT = "base prompt"
GUIDELINE = "Guideline"
DEFAULT_BASE_PROMPT = "You are a helpful assistant."


def estimated_tokens(text: str) -> int:
    """UTF-8 bytes over four, which unlike characters over four also holds for Japanese."""
    return -(-len(text.encode(errors="replace")) // 4)


def system_prompt(format: Format, values: Values) -> Prompt:
    """What a persona of any format is told on every turn."""
    return format.prompt(values) or prefix(format.persona(values))


def prefix(persona: PersonaConfig) -> Prompt:
    sections = (
        ("Identity", PROSE, persona.identity_description.strip()),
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


def shaped(base: str, persona: PersonaConfig | Prompt | None, guidelines: Sequence["Guideline"]) -> Prompt:
    """A persona that its own runtime assembles comes as that prompt."""
    parts = [Part("Base prompt", base, signal=BASE_PROMPT)] if base else []
    if isinstance(persona, Prompt):
        parts += [
            replace(part, opens_section=part.opens_section or not n) for n, part in enumerate(persona.parts)
        ]
    else:
        parts += _section("## Persona", _persona_parts(persona) if persona else [])
    parts += _section("## Response guidelines", _guideline_parts(guidelines))
    return Prompt(tuple(parts))


def guideline_text(guidelines: Sequence["Guideline"]) -> str:
    return _bullets([guideline.text for guideline in guidelines])


def _persona_parts(persona: PersonaConfig) -> list[Part]:
    limits = _bullets(persona.boundaries)
    lines = (
        ("Name", "name", _sentence("Your name is", [persona.name] if persona.name else [])),
        ("Identity", PROSE, persona.identity_description.strip()),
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


def _guideline_parts(guidelines: Sequence["Guideline"]) -> list[Part]:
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
