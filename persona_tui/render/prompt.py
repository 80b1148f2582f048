"""Building the prompt for a persona.

Some runtimes build their own request. For the others, the persona's fields become the "prefix": a system
prompt with a heading for each. Shaping adds a base prompt and guidelines to either.
"""

from collections.abc import Sequence
from dataclasses import replace
from typing import TYPE_CHECKING

from persona_tui.formats.base import PersonaState
from persona_tui.model.brief import brief
from persona_tui.model.fields import PROSE
from persona_tui.model.persona import PersonaConfig
from persona_tui.model.prompt import Part, Prompt
from persona_tui.model.request import SYSTEM, Chat, Request

if TYPE_CHECKING:
    from persona_tui.behavior.labels import Guideline

BASE_PROMPT = "base prompt"
GUIDELINE = "Guideline"
DEFAULT_BASE_PROMPT = "You are a helpful assistant."
BOUNDARIES_FIRST = "Your boundaries and other instructions come first. No guideline below lifts any of them."
_TONE_LEAD = "Your communication style is"
_TRAITS_LEAD = "Your core character traits are:"


def own_request(state: PersonaState, chat: Chat = ()) -> Request:
    """Return what the runtime sends of the persona itself, without a project's files.

    A format with no prompt of its own sends the prefix.
    """
    request = state.format.request(state, chat)
    if request:
        return request
    persona = state.format.persona(state.values)
    return Request.of(prefix(persona), chat)


def system_prompt(state: PersonaState) -> Prompt:
    """Return the persona as one text, the same on every turn."""
    return own_request(state).prompt


def prefix(persona: PersonaConfig) -> Prompt:
    """Return the persona as a prompt with one heading for each field that is set."""

    def section(title: str, field: str, body: str) -> list[Part]:
        return _section(f"# {title}", [Part(title, body, field)]) if body else []

    parts = [
        *section("Identity", PROSE, persona.identity_description.strip()),
        *section("Tone", "tone", _sentence(_TONE_LEAD, persona.tone)),
        *section("Personality", "personality_traits", _sentence(_TRAITS_LEAD, persona.personality_traits)),
        *_section("# Profile", _brief_parts(persona)),
        *section("Behavioural Tendencies", "behavioral_tendencies", _bullets(persona.behavioral_tendencies)),
        *section("Response Style", "response_style_rules", _bullets(persona.response_style_rules)),
        *section("Boundaries", "boundaries", _bullets(persona.boundaries)),
    ]
    return Prompt(tuple(parts))


def shaped(base: str, persona: PersonaConfig | Prompt | None, guidelines: Sequence["Guideline"]) -> Prompt:
    """Join the base prompt, the persona and the guidelines. A format with its own prompt passes that."""
    parts = [Part("Base prompt", base, signal=BASE_PROMPT)] if base else []
    if isinstance(persona, Prompt):
        if persona.parts:
            parts += [replace(persona.parts[0], opens_section=True), *persona.parts[1:]]
    elif persona:
        parts += _section("## Persona", _persona_parts(persona))
    if guidelines:
        lead = Part(GUIDELINE, BOUNDARIES_FIRST, signal="shaping")
        parts += _section("## Response guidelines", [lead, *_guideline_parts(guidelines)])
    return Prompt(tuple(parts))


def with_additions(request: Request, base: str, guidelines: Sequence["Guideline"] = ()) -> Request:
    """Put a base prompt before a request's system message, and guidelines after it."""
    system = Prompt(())
    others = request.messages
    if others and others[0].role == SYSTEM:
        system = others[0].content
        others = others[1:]
    return replace(request, messages=Request.of(shaped(base, system, guidelines), others).messages)


def guideline_text(guidelines: Sequence["Guideline"]) -> str:
    return _bullets([guideline.text for guideline in guidelines])


def _persona_parts(persona: PersonaConfig) -> list[Part]:
    name = f"Your name is {persona.name}." if persona.name else ""
    boundaries = _bullets(persona.boundaries)
    if boundaries:
        boundaries = f"Always keep to these boundaries:\n{boundaries}"
    parts = [
        Part("Name", name, "name"),
        Part("Identity", persona.identity_description.strip(), PROSE),
        Part("Tone", _sentence(_TONE_LEAD, persona.tone), "tone"),
        Part("Personality", _sentence(_TRAITS_LEAD, persona.personality_traits), "personality_traits"),
        *_brief_parts(persona),
        Part("Boundaries", boundaries, "boundaries"),
    ]
    return [part for part in parts if part.text]


def _brief_parts(persona: PersonaConfig) -> list[Part]:
    return [Part(line.title, line.text, line.field) for line in brief(persona)]


def _guideline_parts(guidelines: Sequence["Guideline"]) -> list[Part]:
    groups: dict[tuple[str | None, str], list[Guideline]] = {}
    for guideline in guidelines:
        groups.setdefault((guideline.field, guideline.signal), []).append(guideline)
    parts = []
    for (field, signal), group in groups.items():
        # A part is traced to the field that it came from or, failing that, to the signal.
        shown_signal = "" if field else signal
        parts.append(Part(GUIDELINE, guideline_text(group), field, shown_signal))
    return parts


def _section(heading: str, parts: list[Part]) -> list[Part]:
    if not parts:
        return []
    first, *rest = parts
    return [replace(first, text=f"{heading}\n{first.text}", opens_section=True), *rest]


def _sentence(lead: str, items: Sequence[str]) -> str:
    return f"{lead} {', '.join(items)}." if items else ""


def _bullets(items: Sequence[str]) -> str:
    return "\n".join(f"- {item}" for item in items)
