"""Building what is sent: a runtime's own request, the prefix, and either with guidelines added."""

import dataclasses
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from typing import TYPE_CHECKING

from persona_tui.formats.base import Format, PersonaState
from persona_tui.model.brief import brief
from persona_tui.model.fields import PROSE
from persona_tui.model.persona import PersonaConfig
from persona_tui.model.prompt import Part, Prompt
from persona_tui.model.request import ASSISTANT, SYSTEM, USER, Chat, Message, Request

if TYPE_CHECKING:
    from persona_tui.behavior.labels import Guideline, Verdict
    from persona_tui.behavior.rules import Rules

BASE_PROMPT = "base prompt"
GUIDELINE = "Guideline"
DEFAULT_BASE_PROMPT = "You are a helpful assistant."
_TONE_LEAD, _TRAITS_LEAD = "Your communication style is", "Your core character traits are:"

CONTEXT_KEYS = {"tone": "user_tone", "intent": "intent", "urgency": "urgency"}


def is_shaping_on(format: Format, switch: bool | None) -> bool:
    """Unless the user has switched it, shaping is on only where the format's own runtime shapes."""
    return format.is_shaped if switch is None else switch


def own_request(state: PersonaState, chat: Chat = ()) -> Request:
    """Return what the persona's runtime sends. A format with no prompt of its own sends the prefix."""
    format = state.format
    return format.request(state, chat) or Request.of(prefix(format.persona(state.values)), chat)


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
    parts += _section("## Response guidelines", _guideline_parts(guidelines))
    return Prompt(tuple(parts))


def with_additions(request: Request, base: str, guidelines: Sequence["Guideline"] = ()) -> Request:
    """Put a base prompt before a request's system message, and guidelines after it."""
    system, others = Prompt(()), request.messages
    if others and others[0].role == SYSTEM:
        system, others = others[0].content, others[1:]
    return replace(Request.of(shaped(base, system, guidelines), others), parameters=request.parameters)


def guideline_text(guidelines: Sequence["Guideline"]) -> str:
    return _bullets([guideline.text for guideline in guidelines])


def _persona_parts(persona: PersonaConfig) -> list[Part]:
    limits = _bullets(persona.boundaries)
    parts = [
        Part("Name", f"Your name is {persona.name}." if persona.name else "", "name"),
        Part("Identity", persona.identity_description.strip(), PROSE),
        Part("Tone", _sentence(_TONE_LEAD, persona.tone), "tone"),
        Part("Personality", _sentence(_TRAITS_LEAD, persona.personality_traits), "personality_traits"),
        *_brief_parts(persona),
        Part("Boundaries", f"Always keep to these boundaries:\n{limits}" if limits else "", "boundaries"),
    ]
    return [part for part in parts if part.text]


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
    return [replace(first, text=f"{heading}\n{first.text}", opens_section=True), *rest]


def _sentence(lead: str, items: Sequence[str]) -> str:
    return f"{lead} {', '.join(items)}." if items else ""


def _bullets(items: Sequence[str]) -> str:
    return "\n".join(f"- {item}" for item in items)


@dataclass(frozen=True)
class Shaping:
    """What shaping adds to a request: the guidelines that these rules give, and a base prompt."""

    rules: "Rules"
    base: str = ""


@dataclass(frozen=True)
class Conversation:
    turns: tuple[str, ...] = ()
    message: str = ""
    """The message that is being typed. It counts as the newest turn."""
    overrides: Mapping[str, object] = dataclasses.field(default_factory=dict)
    """The context values that the user has set."""
    replies: Mapping[tuple[str, ...], str] = dataclasses.field(default_factory=dict)
    """The model's replies, keyed by the messages before each, so that editing a turn drops later replies."""

    @property
    def messages(self) -> tuple[str, ...]:
        return (*self.turns, self.message) if self.message.strip() else self.turns

    def chat(self) -> list[Message]:
        """Return the turns to send to a model. They end with the user's last message."""
        turns, messages = [], self.messages
        for count, message in enumerate(messages, 1):
            reply = self.replies.get(messages[:count]) if count < len(messages) else None
            turns.append(Message.in_chat(USER, message))
            if reply:
                turns.append(Message.in_chat(ASSISTANT, reply))
        return turns

    def context(self, labels: Mapping[str, "Verdict"]) -> dict[str, object]:
        found = {CONTEXT_KEYS[kind]: verdict.label for kind, verdict in labels.items()}
        state = {"topic": "", "turn_count": len(self.messages), "has_tool_results": False}
        return {**found, **state, **self.overrides}

    def request(self, state: PersonaState, shaping: Shaping | None) -> Request:
        """Return what is sent to the model. Without shaping, that is only what the runtime would send."""
        chat = self.chat()
        if shaping is None:
            return own_request(state, chat)
        request = state.format.request(state, chat)
        if request is None:
            return Request.of(self.prompt(state, shaping), chat)
        return with_additions(request, shaping.base, self._guidelines(state, shaping))

    def prompt(self, state: PersonaState, shaping: Shaping | None) -> Prompt:
        """Return the persona as one text. Shaping adds its base prompt and the guidelines."""
        if shaping is None:
            return own_request(state, self.chat()).prompt
        request = state.format.request(state, self.chat())
        persona = request.prompt if request else state.format.persona(state.values)
        return shaped(shaping.base, persona, self._guidelines(state, shaping))

    def _guidelines(self, state: PersonaState, shaping: Shaping) -> Sequence["Guideline"]:
        # Imported here, so that commands that do not shape start without the rules.
        from persona_tui.behavior.classify import read_labels
        from persona_tui.behavior.guidelines import guidelines

        context = self.context(read_labels(self.messages, shaping.rules))
        return guidelines(context, state.format.persona(state.values), shaping.rules)
