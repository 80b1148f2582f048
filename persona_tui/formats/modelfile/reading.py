"""Reading a Modelfile, and writing its model and system prompt back into it."""

import re
from collections import Counter
from collections.abc import Iterator, Mapping

from persona_tui.formats.base import Finding, Reading
from persona_tui.formats.encoding import TextForm
from persona_tui.formats.modelfile.fields import FIELDS, NAME_OF
from persona_tui.formats.modelfile.syntax import (
    BLANKS,
    COMMENT,
    FROM,
    TRIPLE,
    Instruction,
    as_kept,
    dropped_from,
    instructions,
)
from persona_tui.formats.modelfile.traps import Traps, character_name
from persona_tui.formats.patch import Patch, patched
from persona_tui.model.errors import InvalidValueError
from persona_tui.model.fields import MODEL, Values

_EARLY_CLOSER = re.compile(rf"{TRIPLE}[ \t]*[\r\n]")
_LINE_END = re.compile(r"[ \t]*\r?\n?")


class ModelfileReading(Reading):
    def __init__(self, text: str, form: TextForm) -> None:
        self.text = text
        self.form = form
        self.instructions = list(instructions(text))
        self.last = {NAME_OF[one.word]: one for one in self.instructions if one.word in NAME_OF}
        self.values = {
            name: self.last[name].value if name in self.last else None for name in NAME_OF.values()
        }
        self.spans = {name: (one.start, one.end) for name, one in self.last.items()}

    def write(self, changes: Values) -> "ModelfileReading":
        reading = self
        for field in FIELDS:
            if field.name in changes:
                value = field.accept(changes[field.name])
                reading = reading._with(field.aliases[0], None if value is None else str(value))
        return reading

    def findings(self) -> Iterator[Finding]:
        return Traps(self.text, self.form, self.last).find(self.instructions)

    def extras(self) -> Mapping[str, str]:
        read = self.last.values()
        return {_name_of_extra(one): "" for one in self.instructions if one not in read}

    def _with(self, word: str, value: str | None) -> "ModelfileReading":
        name = NAME_OF[word]
        if name == MODEL:
            value = _model(value)
        if value == self.values[name]:
            return self
        text = self._without(word) if value is None else self._holding(word, value)
        result = ModelfileReading(text, self.form)
        if result.values != {**self.values, name: value}:
            raise InvalidValueError(f"Ollama would not read that {word} back as given", "change its quotes")
        return result

    def _holding(self, word: str, value: str) -> str:
        old = self.last.get(NAME_OF[word])
        _check(word, value, old.value if old else "")
        quote = old.quote if old else ""
        if word != FROM or '"' in value:
            quote = TRIPLE
        spelling = quote + value + quote
        if old:
            return patched(self.text, [Patch(old.value_start, old.end, spelling)])
        line = f"{word} {spelling}"
        first = next((one.start for one in self.instructions if one.word != COMMENT), None)
        if word == FROM and first is not None:
            return patched(self.text, [Patch(first, first, f"{line}\n")])
        return f"{self.text}{line}\n" if self.text[-1:] in ("", "\n") else f"{self.text}\n{line}"

    def _without(self, word: str) -> str:
        """Every one goes, or an earlier one would come into force."""
        patches, done = [], 0
        for one in self.instructions:
            if one.word == word and (tail := _LINE_END.match(self.text, one.end)):
                patches.append(Patch(done + len(self.text[done : one.start].rstrip(BLANKS)), tail.end(), ""))
                done = tail.end()
        text = patched(self.text, patches)
        return text if self.text.endswith("\n") else text.removesuffix("\n")


def _model(value: str | None) -> str:
    model = (value or "").strip()
    if not model:
        raise InvalidValueError("a Modelfile must have a model in FROM", "name one, such as llama3.2")
    if "\n" in model or "\r" in model:
        raise InvalidValueError("a model's name cannot have a line break", "give it on one line")
    return model


def _check(word: str, value: str, old: str) -> None:
    for character in Counter(dropped_from(value)) - Counter(dropped_from(old)):
        problem = f"Ollama would silently drop {character_name(character)} from {word}"
        raise InvalidValueError(problem, "take it out, or use a plain character")
    if _EARLY_CLOSER.search(as_kept(value)):
        problem = f"a line that ends with {TRIPLE} would close {word} early, and a Modelfile has no escapes"
        raise InvalidValueError(problem, "put something after those quotes, or use others")


def _name_of_extra(one: Instruction) -> str:
    if one.word == COMMENT:
        return one.value
    return f"earlier {one.word}:" if one.word in NAME_OF else f"{one.word} {one.subject}".strip() + ":"
