"""What SillyTavern 1.19 sends for a card, with its default settings for chat."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import replace
from datetime import datetime
from typing import Any, NamedTuple

from persona_tui.formats.card.fields import BOOK, LORE_AFTER, LORE_BEFORE, NOTE, NOTE_PATH
from persona_tui.formats.card.lorebook import IN_CHAT, LoreEntry, active_entries, option_in
from persona_tui.formats.card.macros import EXAMPLE_START, USER_NAME, character_name, expanded
from persona_tui.model.blocks import look_up
from persona_tui.model.fields import PROSE, Values
from persona_tui.model.patterns import lazy_pattern
from persona_tui.model.prompt import Cut, Part
from persona_tui.model.request import ASSISTANT, ROLES, SYSTEM, USER, Chat, Message, Request

_RUNTIME_PROMPT = "Write the next reply of {{char}} in a chat with {{user}}."
"""Our wording of the runtime's own system prompt."""
_NO_SPEAKER = (
    "SillyTavern drops an example in which nobody speaks; start a line with `{{char}}:` or `{{user}}:`"
)
_DEFAULT_DEPTH = 4
_WHOLE_NUMBER = lazy_pattern(r"([0-9]{1,6})(?:\.0)?")


class _Insertion(NamedTuple):
    """A text that goes among the chat's messages."""

    part: Part
    options: dict[str, Any]
    """Its JSON object, which gives its role and its depth: the number of messages that follow it."""


class RequestBuilder:
    def __init__(self, values: Values, card_json: Any) -> None:
        self.values = values
        self.card_json = card_json
        self.name = character_name(values)
        self.now = datetime.now()

    def request(self, chat: Chat) -> Request:
        history = []
        for greeting in self._field_parts("first_mes"):
            history.append(Message.of(ASSISTANT, greeting, speaker=self.name))
        history += chat
        lore = self._active_lore(history)

        messages = []
        # SillyTavern sends each of these parts as a message. They are joined, as many models take only one.
        system_parts = list(self._system_parts(lore, has_history=bool(history)))
        if system_parts:
            messages.append(Message.of(SYSTEM, *system_parts))
        messages += _with_insertions(history, self._insertions(lore))
        for instructions in self._field_parts("post_history_instructions"):
            messages.append(Message.of(SYSTEM, instructions))
        return Request(tuple(messages))

    def _active_lore(self, history: Sequence[Message]) -> list[LoreEntry]:
        # The speakers' names are scanned too, so a key that is the character's name matches its turns.
        turns = []
        for message in history:
            speaker = USER_NAME if message.role == USER else self.name
            turns.append(f"{speaker}: {message.content.text}")
        return active_entries(look_up(self.card_json, f"data.{BOOK}"), turns, self._expand)

    def _system_parts(self, lore: Sequence[LoreEntry], *, has_history: bool) -> Iterator[Part]:
        if self._text_of("system_prompt").strip():
            yield from self._field_parts("system_prompt", original=self._expand(_RUNTIME_PROMPT))
        elif self.name:
            yield _runtime_part(self._expand(_RUNTIME_PROMPT))
        yield from self._lore_parts(lore, LORE_BEFORE)
        for field in (PROSE, "personality", "scenario"):
            yield from self._field_parts(field)
        yield from self._lore_parts(lore, LORE_AFTER)
        yield from self._example_parts()
        if has_history:
            yield _runtime_part("[Start a new Chat]")

    def _field_parts(self, field: str, original: str = "") -> Iterator[Part]:
        """Yield the field's part, unless it is empty."""
        if text := self._expand(self._text_of(field), original):
            yield Part(field, text, field, opens_section=True)

    def _lore_parts(self, lore: Sequence[LoreEntry], position: str) -> Iterator[Part]:
        entries = [entry for entry in lore if entry.position == position]
        for index, entry in enumerate(entries):
            text = self._expand(entry.text)
            yield Part("Lore", text, position, opens_section=index == 0, lore_entry=entry.name)

    def _example_parts(self) -> Iterator[Part]:
        speakers = (f"{USER_NAME}:", f"{self.name}:")
        for example in EXAMPLE_START.split(self._expand(self._text_of("mes_example"))):
            text = example.strip()
            part = Part("Examples", text, "mes_example")
            if any(line.startswith(speakers) for line in text.split("\n")):
                yield _runtime_part("[Example Chat]")
                yield part
            elif text:
                yield replace(part, opens_section=True, cut=Cut(0, len(text), _NO_SPEAKER, ""))

    def _insertions(self, lore: Sequence[LoreEntry]) -> list[_Insertion]:
        """Return the lore that goes in the chat, and then the Character Note."""
        insertions = []
        for entry in lore:
            if entry.position == IN_CHAT:
                part = Part("Lore", self._expand(entry.text), BOOK, lore_entry=entry.name)
                insertions.append(_Insertion(part, entry.data))
        options = look_up(self.card_json, ".".join(NOTE_PATH))
        if isinstance(options, dict):
            note = Part("Character Note", self._expand(self._text_of(NOTE)), NOTE)
            insertions.append(_Insertion(note, options))
        return [insertion for insertion in insertions if insertion.part.text]

    def _text_of(self, field: str) -> str:
        return str(self.values.get(field) or "")

    def _expand(self, text: str, original: str = "") -> str:
        return expanded(text.replace("\r\n", "\n"), self.values, original, self.now).strip()


def _runtime_part(text: str) -> Part:
    """Return a part that the runtime adds, and that comes from no field."""
    return Part("Runtime", text, opens_section=True)


def _with_insertions(history: Sequence[Message], insertions: Sequence[_Insertion]) -> list[Message]:
    inserted_before: dict[int, list[Message]] = defaultdict(list)
    for part, options in insertions:
        index = max(len(history) - _depth_in(options), 0)
        inserted_before[index].append(Message.of(_role_in(options), part))
    messages = []
    for index, message in enumerate(history):
        messages += inserted_before[index]
        messages.append(message)
    return messages + inserted_before[len(history)]


def _role_in(options: dict[str, Any]) -> str:
    """The Character Note gives its role's name, and a lorebook entry gives its number."""
    written = option_in(options, "role")
    for number, role in enumerate(ROLES):
        if written in (role, number):
            return role
    return SYSTEM


def _depth_in(options: dict[str, Any]) -> int:
    if match := _WHOLE_NUMBER.fullmatch(str(option_in(options, "depth"))):
        return int(match[1])
    return _DEFAULT_DEPTH
