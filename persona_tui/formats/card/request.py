"""What SillyTavern 1.19 sends for a card, macros filled in, with its default settings for chat."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace
from datetime import datetime
from typing import Any

from persona_tui.formats.card import lorebook
from persona_tui.formats.card.lorebook import BOOK, IN_CHAT, LORE_AFTER, LORE_BEFORE, Entry
from persona_tui.model.blocks import look_up
from persona_tui.model.fields import PROSE, Values
from persona_tui.model.prompt import Cut, Part
from persona_tui.model.request import ASSISTANT, ROLES, SYSTEM, USER, Chat, Message, Request
from persona_tui.syntax.json_tree import without_surrogates

# Macros, such as {{char}}

USER_NAME = "User"

_LONGEST_NAME = 100
_MOST_INCLUSIONS = 4
"""These two limit a text's size when many macros repeat a long name or field."""
_NOTE = re.compile(r"\{\{(?://|comment:|hidden_key:)(?:[^{}]|\{\{[^{}]*+\}\})*+\}\}", re.IGNORECASE)
_FIELD = re.compile(r"\{\{(?:char)?(description|personality|scenario)\}\}", re.IGNORECASE)
_SIMPLE = re.compile(r"\{\{\s*+(\w++)\s*+\}\}|<(bot|char|user)>", re.IGNORECASE)
_CHOICE = re.compile(r"\{\{(?:random|pick)\s?(::?)([^{}]*+)\}\}", re.IGNORECASE)
_TRIM = re.compile(r"(?<!\n)\n*+\{\{trim\}\}\n*+", re.IGNORECASE)


def name_of(values: Values) -> str:
    return str(values["name"])[:_LONGEST_NAME]


def expanded(text: str, values: Values, original: str = "", now: datetime | None = None) -> str:
    """Fill in the macros that need no runtime. A random choice takes its first option; unknown macros stay.

    `original` is the runtime's text that this one replaces. Without `now`, dates and times stay too.
    """
    words = {
        **dict.fromkeys(("char", "bot", "group", "charifnotgroup"), name_of(values)),
        **dict.fromkeys(("noop", "persona"), ""),
        "user": USER_NAME,
        "newline": "\n",
        "space": " ",
        "original": original,
        **(_time_words(now) if now else {}),
    }

    def field(found: re.Match[str]) -> str:
        return str(values.get(found[1].lower().replace("description", PROSE)) or "")

    text = _NOTE.sub("", _FIELD.sub(field, text, _MOST_INCLUSIONS))
    text = _SIMPLE.sub(lambda found: words.get((found[1] or found[2]).lower(), found[0]), text)
    text = _CHOICE.sub(lambda found: found[2].split("::" if found[1] == "::" else ",")[0].strip(), text)
    return _TRIM.sub("", text)


def _time_words(now: datetime) -> dict[str, str]:
    return {
        "time": f"{now:%I:%M %p}".removeprefix("0"),
        "date": f"{now:%B} {now.day}, {now.year}",
        "weekday": f"{now:%A}",
        "isotime": f"{now:%H:%M}",
        "isodate": f"{now:%Y-%m-%d}",
    }


# The request

START = re.compile("<START>", re.IGNORECASE)
_RUNTIME = "Runtime"
_RUNTIME_PROMPT = "Write the next reply of {{char}} in a chat with {{user}}."
"""It stands in for the runtime's own system prompt, which says the same."""
_NO_SPEAKER = (
    "SillyTavern drops an example in which nobody speaks; start a line with `{{char}}:` or `{{user}}:`"
)
_DEFAULT_DEPTH = 4


class RequestBuilder:
    def __init__(self, values: Values, card: Any) -> None:
        self.values, self.card = values, card
        self.name, self.now = name_of(values), datetime.now()

    def request(self, chat: Chat) -> Request:
        greeting = [Message.of(ASSISTANT, part, speaker=self.name) for part in self._parts("first_mes")]
        history = [*greeting, *chat]
        # The speakers' names are scanned too, so a key that is the character's name matches its turns.
        scanned = [f"{USER_NAME if one.role == USER else self.name}: {one.content.text}" for one in history]
        lore = lorebook.active_entries(look_up(self.card, f"data.{BOOK}"), scanned, self._expand)
        system = [
            *self._system_prompt(),
            *self._lore(lore, LORE_BEFORE),
            *(part for field in (PROSE, "personality", "scenario") for part in self._parts(field)),
            *self._lore(lore, LORE_AFTER),
            *self._examples(),
            *([_marker("[Start a new Chat]")] if history else []),
        ]
        # SillyTavern sends each of these as a message. They are joined, as many models take only one.
        opening = [Message.of(SYSTEM, *system)] if system else []
        closing = [Message.of(SYSTEM, part) for part in self._parts("post_history_instructions")]
        return Request((*opening, *self._with_insertions(history, lore), *closing))

    def _expand(self, text: str, original: str = "") -> str:
        original = original and self._expand(original)
        return expanded(text.replace("\r\n", "\n"), self.values, original, self.now).strip()

    def _parts(self, field: str, original: str = "") -> Iterator[Part]:
        if text := self._expand(str(self.values.get(field) or ""), original):
            yield Part(field, text, field, opens_section=True)

    def _system_prompt(self) -> Iterator[Part]:
        if str(self.values.get("system_prompt") or "").strip():
            yield from self._parts("system_prompt", original=_RUNTIME_PROMPT)
        elif self.name:
            yield _marker(self._expand(_RUNTIME_PROMPT))

    def _lore(self, lore: Sequence[Entry], position: str) -> Iterator[Part]:
        for index, entry in enumerate(entry for entry in lore if entry.position == position):
            yield Part("Lore", self._expand(entry.text), position, opens_section=index == 0)

    def _examples(self) -> Iterator[Part]:
        for text in START.split(self._expand(str(self.values.get("mes_example") or ""))):
            dialogue = Part("Examples", text.strip(), "mes_example")
            if any(line.startswith((f"{USER_NAME}:", f"{self.name}:")) for line in dialogue.text.split("\n")):
                yield from (_marker("[Example Chat]"), dialogue)
            elif dialogue.text:
                yield replace(dialogue, opens_section=True, cut=Cut(0, len(dialogue.text), _NO_SPEAKER, ""))

    def _with_insertions(self, history: list[Message], lore: Sequence[Entry]) -> list[Message]:
        """Insert the depth prompt, and lore with a depth, that many messages from the end."""
        note = look_up(self.card, "data.extensions.depth_prompt")
        insertions = [
            (entry, Part("Lore", self._expand(entry.text), BOOK))
            for entry in lore
            if entry.position == IN_CHAT
        ]
        if isinstance(text := look_up(note, "prompt"), str):
            insertions.append((Entry(note), Part("Depth prompt", self._expand(without_surrogates(text)))))
        before: dict[int, list[Message]] = {}
        for options, part in insertions:
            if part.text:
                message = Message.of(_role(options.option("role")), part)
                before.setdefault(
                    len(history) - min(_depth(options.option("depth")), len(history)), []
                ).append(message)
        places = range(len(history) + 1)
        return [one for index in places for one in (*before.get(index, ()), *history[index : index + 1])]


def _marker(text: str) -> Part:
    return Part(_RUNTIME, text, opens_section=True)


def _role(written: object) -> str:
    """A depth prompt names its role, and a lorebook entry numbers it."""
    return next((role for number, role in enumerate(ROLES) if written in (role, number)), SYSTEM)


def _depth(written: object) -> int:
    found = re.fullmatch(r"([0-9]{1,6})(?:\.0)?", str(written))
    return int(found[1]) if found else _DEFAULT_DEPTH
