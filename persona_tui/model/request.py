"""The request that is sent to a model: its messages and sampling parameters."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import Self

from persona_tui.model.omissions import Omission
from persona_tui.model.prompt import Part, Prompt

SYSTEM = "system"
USER = "user"
ASSISTANT = "assistant"
ROLES = (SYSTEM, USER, ASSISTANT)

CHAT = "the chat"
"""The source of the conversation's own messages."""


@dataclass(frozen=True)
class Message:
    role: str
    content: Prompt
    speaker: str = ""
    """Set if the turn is part of the persona, as a greeting is. `Request.prompt` puts this name before it."""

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
    model: str = ""
    """The model that the persona names for itself. It answers if the server has it."""
    omissions: tuple[Omission, ...] = ()
    """The files that a coding agent's runtime may use, and that are not in `messages`."""
    notes: tuple[str, ...] = ()
    """Sentences on how the runtime's own request may differ."""

    @classmethod
    def of(cls, system: Prompt, chat: Chat) -> Self:
        """Return the usual request: one system message, then the chat."""
        if not system.parts:
            return cls(tuple(chat))
        return cls((Message(SYSTEM, system), *chat))

    @classmethod
    def for_question(cls, question: str, system: str = "", **parameters: object) -> Self:
        """Return a request that involves no persona."""
        messages = Message.in_chat(SYSTEM, system), Message.in_chat(USER, question)
        return cls(messages, parameters)

    @property
    def parts(self) -> list[Part]:
        parts: list[Part] = []
        for message in self.messages:
            parts += message.content.parts
        return parts

    @property
    def cut_reasons(self) -> list[str]:
        return list(dict.fromkeys(part.cut.reason for part in self.parts if part.cut))

    @property
    def withheld(self) -> list[Omission]:
        return [omission for omission in self.omissions if omission.is_withheld]

    @property
    def without_project(self) -> "Request":
        messages = []
        for message in self.messages:
            parts = tuple(part for part in message.content.parts if part.file is None)
            if len(parts) == len(message.content.parts):
                messages.append(message)
            elif parts:
                messages.append(replace(message, content=Prompt(parts)))
        return Request(tuple(messages), self.parameters, self.model)

    @property
    def prompt(self) -> Prompt:
        """The persona's own text as one: the system messages, and the turns that have a speaker."""
        parts: list[Part] = []
        for message in self.without_project.messages:
            if message.role == SYSTEM or message.speaker:
                first, *rest = message.content.parts
                text = f"{message.speaker}: {first.text}" if message.speaker else first.text
                parts += [replace(first, text=text, opens_section=True), *rest]
        return Prompt(tuple(parts))

    @property
    def own_text(self) -> str:
        """All that is sent from the persona itself. A persona's size always means the size of this."""
        return self.without_project.whole_text

    @property
    def whole_text(self) -> str:
        """All that is sent, apart from the chat."""
        return "\n".join(message["content"] for message in self.sent_messages(with_chat=False))

    def sent_messages(self, with_chat: bool = True) -> list[dict[str, str]]:
        """Return the messages as a chat server takes them."""
        sent = []
        for message in self.messages:
            if not with_chat and message.is_chat:
                continue
            text = message.content.text
            if text or message.role != SYSTEM:
                sent.append({"role": message.role, "content": text})
        return sent
