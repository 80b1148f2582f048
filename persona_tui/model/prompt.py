"""What is sent to the model: a prompt's parts with their sources, and the request that holds them."""

import math
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import NamedTuple, Self

from persona_tui.model.blocks import profile_values
from persona_tui.model.fields import Values
from persona_tui.model.persona import PersonaConfig
from persona_tui.model.text import listed

_HIGH, _LOW = 0.7, 0.3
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
_COMMUNICATION = {
    "language": "Your language is {}.",
    "dialect": "Your dialect is {}.",
    "formality": "Your register is {}.",
    "verbosity": "Your replies are {}.",
    "humour_style": "Your style of humour is {}.",
    "terminology": "Your terminology is {}.",
}


@dataclass(frozen=True)
class Cut:
    """A span of a part's text that the runtime leaves out."""

    start: int
    end: int
    reason: str
    """What happens and how to avoid it, worded as a finding."""
    marker: str | None = None
    """What is sent in its place. None if the model's server does the cutting, so the text is sent whole."""


@dataclass(frozen=True)
class Part:
    """Whole lines of a prompt."""

    title: str
    text: str
    field: str | None = None
    """The persona field that it came from, if any."""
    signal: str = ""
    """Its source if that is not a field: the base prompt, or a signal in the conversation."""
    opens_section: bool = False
    cut: Cut | None = None

    @property
    def sent_text(self) -> str:
        if self.cut is None or self.cut.marker is None:
            return self.text
        return self.text[: self.cut.start] + self.cut.marker + self.text[self.cut.end :]

    @property
    def cut_lines(self) -> range:
        """The indexes of the lines that are cut, wholly or in part."""
        if self.cut is None:
            return range(0)
        return range(self.text.count("\n", 0, self.cut.start), self.text.count("\n", 0, self.cut.end - 1) + 1)


@dataclass(frozen=True)
class Prompt:
    parts: tuple[Part, ...]

    @property
    def text(self) -> str:
        """The prompt as it is sent."""
        return _joined(part for part in self.parts if part.sent_text or not part.cut)

    @property
    def uncut(self) -> "Prompt":
        return Prompt(tuple(replace(part, cut=None) for part in self.parts))

    def cut_lines_of(self, field: str, value: str) -> range:
        """Return the lines of a field's value that are cut. Its part may start with front matter."""
        part = next((part for part in self.parts if part.field == field and part.cut), None)
        if part is None:
            return range(0)
        above = part.text.count("\n", 0, max(0, part.text.rfind(value.rstrip())))
        return range(part.cut_lines.start - above, part.cut_lines.stop - above)


def _joined(parts: Iterable[Part]) -> str:
    pieces = []
    for part in parts:
        pieces += ["\n\n" if part.opens_section else "\n", part.sent_text]
    return "".join(pieces[1:])


def estimated_tokens(text: str) -> int:
    """Estimate one token for every four UTF-8 bytes. Counting characters would be too low for Japanese."""
    return math.ceil(len(text.encode(errors="replace")) / 4)


class BriefLine(NamedTuple):
    title: str
    field: str
    """The first of the fields that it came from."""
    text: str


def level_word(name: str, level: float) -> str:
    """Return the brief's word for a field's level, or "" if the brief leaves that level out."""
    if name in _BANDS:
        low, middle, high = _BANDS[name]
        if level > 0.66:
            return high
        return middle if level >= 0.34 else low
    if level >= _HIGH:
        return "high"
    return "low" if level <= _LOW else ""


def brief(persona: PersonaConfig) -> list[BriefLine]:
    """Describe a persona's profile in sentences. The same profile always gives the same words."""
    values = profile_values(persona.profile)
    return [line for line in _brief_lines(persona, values) if line.text] if values else []


def _brief_lines(persona: PersonaConfig, values: Values) -> Iterator[BriefLine]:
    introduction = _sentences(
        ("You go by {}.", values["profile.display_name"] or persona.name),
        ("Your role is {}.", values["profile.role"]),
        ("Your pronouns are {}.", values["profile.pronouns"]),
    )
    yield BriefLine("Profile", "profile.display_name", introduction)
    for title, block, word, template in _LEVEL_LINES:
        levels = _block_values(values, block).items()
        keys = [key for key, level in levels if isinstance(level, float) and level_word(key, level) == word]
        yield _list_line(title, block, sorted(keys), template)
    style = [(template, _communication_word(key, values)) for key, template in _COMMUNICATION.items()]
    yield BriefLine("Communication", "profile.communication.formality", _sentences(*style))
    habits = [key for key, is_on in _block_values(values, "behaviour").items() if is_on is True]
    yield _list_line("Behaviour", "behaviour", habits, "By habit you {}.")
    yield BriefLine("Free text", "profile.free_text", str(values["profile.free_text"] or "").strip())


def _communication_word(key: str, values: Values) -> object:
    name = f"profile.communication.{key}"
    value = values[name]
    if key == "language" and (language := _LANGUAGES.get(str(value).lower())):
        return f"{language} ({value})"
    return level_word(name, value) if isinstance(value, float) else value


def _block_values(values: Values, block: str) -> Values:
    prefix = f"profile.{block}."
    return {name.removeprefix(prefix): value for name, value in values.items() if name.startswith(prefix)}


def _list_line(title: str, block: str, keys: list[str], template: str) -> BriefLine:
    words = [key.replace("_", " ").replace("follow ups", "follow-ups") for key in keys]
    first = keys[0] if keys else ""
    return BriefLine(title, f"profile.{block}.{first}", _sentences((template, listed(words, "and"))))


def _sentences(*pairs: tuple[str, object]) -> str:
    """Fill each template with its value, and skip those whose value is empty."""
    return " ".join(template.format(str(value).strip()) for template, value in pairs if value)


# The request

SYSTEM, USER, ASSISTANT = ROLES = ("system", "user", "assistant")
CHAT = "the chat"
"""The source of the conversation's own messages."""


@dataclass(frozen=True)
class Message:
    role: str
    content: Prompt
    speaker: str = ""
    """For a turn that belongs to the persona, such as a greeting: the name before it in `Request.prompt`."""

    @classmethod
    def of(cls, role: str, *parts: Part, speaker: str = "") -> Self:
        return cls(role, Prompt(parts), speaker)

    @classmethod
    def in_chat(cls, role: str, text: str) -> Self:
        return cls.of(role, Part(CHAT, text, signal=CHAT))

    @property
    def is_chat(self) -> bool:
        return any(part.signal == CHAT for part in self.content.parts)


Chat = Sequence[Message]
"""A conversation so far. It ends with the user's last message."""


@dataclass(frozen=True)
class Request:
    messages: tuple[Message, ...]
    parameters: Mapping[str, object] = field(default_factory=dict)
    """The sampling parameters, under the names that a chat server takes."""

    @classmethod
    def of(cls, system: Prompt, chat: Chat) -> Self:
        """Return the usual request: one system message, then the chat."""
        return cls((Message(SYSTEM, system), *chat) if system.parts else tuple(chat))

    @classmethod
    def for_question(cls, question: str, system: str = "", **parameters: object) -> Self:
        """Return a request that involves no persona."""
        messages = Message.in_chat(SYSTEM, system), Message.in_chat(USER, question)
        return cls(messages, parameters)

    @property
    def parts(self) -> list[Part]:
        return [part for message in self.messages for part in message.content.parts]

    @property
    def cut_reasons(self) -> list[str]:
        return list(dict.fromkeys(part.cut.reason for part in self.parts if part.cut))

    @property
    def prompt(self) -> Prompt:
        """The persona as one text: the system messages, and the turns that have a speaker."""
        parts: list[Part] = []
        for message in self.messages:
            if message.role == SYSTEM or message.speaker:
                first, *rest = message.content.parts
                text = f"{message.speaker}: {first.text}" if message.speaker else first.text
                parts += [replace(first, text=text, opens_section=True), *rest]
        return Prompt(tuple(parts))

    @property
    def own_text(self) -> str:
        """All that is sent but the chat. Every size that is shown for a persona is the size of this."""
        return "\n".join(message["content"] for message in self.sent_messages(with_chat=False))

    def sent_messages(self, with_chat: bool = True) -> list[dict[str, str]]:
        """Return the messages as a chat server takes them."""
        return [
            {"role": message.role, "content": text}
            for message in self.messages
            if (with_chat or not message.is_chat)
            and ((text := message.content.text) or message.role != SYSTEM)
        ]
