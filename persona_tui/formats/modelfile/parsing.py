"""A Modelfile's fields: reading them from its instructions, and writing only what Ollama reads back."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import replace

from persona_tui.formats.modelfile.checks import MODEL_NAME, Checks
from persona_tui.formats.modelfile.syntax import (
    BLANKS,
    COMMENT,
    FROM,
    MESSAGE,
    PARAMETER,
    PARAMETER_FIELDS,
    PARAMETERS,
    SYSTEM,
    TEMPLATE,
    TRIPLE,
    Instruction,
    describe,
    parameter_field_name,
    parse,
    printable,
    unprintable_in,
)
from persona_tui.formats.parsed_text import ParsedText
from persona_tui.model.encoding import Encoding
from persona_tui.model.errors import InvalidValueError, PersonaError
from persona_tui.model.fields import MODEL, PROSE, Field, Kind, Value, Values, items_of
from persona_tui.model.findings import Finding
from persona_tui.model.patches import Patch, patched
from persona_tui.model.persona import COMMON_FIELD
from persona_tui.model.sequences import differences
from persona_tui.model.text import quoted

MESSAGES = "messages"
FIELDS = (
    replace(
        COMMON_FIELD[MODEL],
        help="FROM: the model that this one is built on, or the path of its weights.",
        section="Core",
        unset="required",
        aliases=(FROM, FROM.lower(), "model"),
    ),
    replace(
        COMMON_FIELD[PROSE],
        label="Prompt",
        help="SYSTEM: the system prompt. Without one, the base model's own is used.",
        unset="the base model's own",
        optional=True,
        is_long=True,
        aliases=(SYSTEM, SYSTEM.lower()),
    ),
    Field(
        MESSAGES,
        "Example turns",
        Kind.SENTENCES,
        "MESSAGE: turns that come before every chat. Start each with `user:`, `assistant:` or `system:`.",
        "Examples",
        unset="none",
        optional=True,
        aliases=(MESSAGE, MESSAGE.lower()),
        may_repeat=True,
        is_dialogue=True,
    ),
    *PARAMETER_FIELDS,
)

_FIELD_NAMED = {field.name: field for field in FIELDS}
_FIELD_OF = {FROM: MODEL, SYSTEM: PROSE, MESSAGE: MESSAGES}
_TURN = re.compile(r"\s*(system|user|assistant)\s*: ?(.*)", re.IGNORECASE | re.DOTALL)
_EARLY_CLOSER = re.compile(rf"{TRIPLE}[ \t]*[\r\n]")
_LINE_END = re.compile(r"[ \t]*\r?\n?")
_IS_CLEAR_BARE = re.compile(r"[^\s'\"#](?:[^#\r\n]*[^\s#])?")


class ParsedModelfile(ParsedText):
    def __init__(self, text: str, encoding: Encoding) -> None:
        self.text = text
        self.encoding = encoding
        self.instructions = list(parse(text))
        self.setters: dict[str, list[Instruction]] = defaultdict(list)
        """The instructions for each field. Unless the field is a list, the last one counts."""
        for one in self.instructions:
            if name := self.field_of(one):
                self.setters[name].append(one)
        values: dict[str, Value] = dict.fromkeys(_FIELD_NAMED)
        spans = {}
        for name, setters in self.setters.items():
            is_list = _FIELD_NAMED[name].is_list
            values[name] = tuple(map(_item_of, setters)) if is_list else setters[-1].value
            spans[name] = setters[0 if is_list else -1].start, setters[-1].end
        self.values, self.spans = values, spans

    @property
    def template(self) -> Instruction | None:
        return next((one for one in reversed(self.instructions) if one.word == TEMPLATE), None)

    @staticmethod
    def field_of(one: Instruction) -> str | None:
        if one.word == PARAMETER and one.subject in PARAMETERS:
            return parameter_field_name(one.subject)
        return _FIELD_OF.get(one.word)

    def write(self, changes: Values) -> "ParsedModelfile":
        result = self
        for field in FIELDS:
            if field.name in changes:
                result = result._with(field.name, _accepted(field, changes[field.name]))
        return result

    def findings(self) -> Iterator[Finding]:
        return Checks(self, self.encoding, self.instructions, self.field_of).all()

    def extras(self) -> Mapping[str, str]:
        names = {}
        for one in self.instructions:
            if not (name := self.field_of(one)):
                names[one.value if one.word == COMMENT else f"{_head(one.word, one.subject)}:"] = ""
            elif not _FIELD_NAMED[name].is_list and one is not self.setters[name][-1]:
                names[f"earlier {_head(one.word, one.subject)}:"] = ""
        return names

    def _with(self, name: str, value: Value) -> "ParsedModelfile":
        if value == self.values[name]:
            return self
        if name == PROSE and value == "" and self._is_prompt_appended():
            value = None
        old_text = "".join(items_of(self.values[name]))
        for item in items_of(value):
            _refuse_unreadable(_word_of(name), item, old_text)
        # First with the quoting that each instruction has, then with triple quotes.
        for quote in (None, TRIPLE):
            with suppress(PersonaError):
                result = ParsedModelfile(self._text_with(name, value, quote), self.encoding)
                if result.values == {**self.values, name: value}:
                    return result
        raise InvalidValueError(
            f"Ollama would not read that {_word_of(name)} back as given", "change its quotes"
        )

    def _is_prompt_appended(self) -> bool:
        """Return whether the only SYSTEM is as it would be added, so that emptying it can take it away."""
        setters = self.setters.get(PROSE, [])
        is_last = len(setters) == 1 and setters[0] is self.instructions[-1]
        return is_last and setters[0].quote == TRIPLE and setters[0].value[:1].strip() != ""

    def _text_with(self, name: str, value: Value, quote: str | None) -> str:
        setters, items = self.setters.get(name, []), items_of(value)
        # Unsetting removes every instruction, as otherwise an earlier one would take effect.
        if items and not _FIELD_NAMED[name].is_list:
            setters = setters[-1:]
        if not setters:
            return patched(self.text, [self._addition(name, [_line(name, item, quote) for item in items])])
        patches = []
        for old, new in differences(list(map(_item_of, setters)), items):
            patches += [
                self._replacement(setters[i], name, items[j], quote) for i, j in zip(old, new, strict=False)
            ]
            patches += [self._removal(setters[i]) for i in old[len(new) :]]
            if lines := [_line(name, items[j], quote) for j in new[len(old) :]]:
                if old.stop:
                    at, text = setters[old.stop - 1].end, "".join(f"\n{line}" for line in lines)
                else:
                    at, text = setters[0].start, "".join(f"{line}\n" for line in lines)
                patches.append(Patch(at, at, text))
        text = patched(self.text, patches)
        return text if self.text.endswith("\n") else text.removesuffix("\n")

    def _replacement(self, old: Instruction, name: str, item: str, quote: str | None) -> Patch:
        subject, value = _subject_and_value(name, item)
        if subject != old.subject:
            return Patch(old.start, old.end, _line(name, item, quote))
        # A bare prompt needs quotes for a second line. An extra space before them records that it was bare,
        # so that taking the line out again gives back the same bytes.
        if name == PROSE and not old.quote and quote and value.startswith(f"{old.value}\n"):
            return Patch(old.value_start, old.end, f" {quote}{value}{quote}")
        was_bare = old.quote == TRIPLE and self.text.endswith("  ", 0, old.value_start)
        if name == PROSE and was_bare and not quote and value and old.value.startswith(f"{value}\n"):
            return Patch(old.value_start - 1, old.end, value)
        quote = quote or old.quote or ("" if value else TRIPLE)
        return Patch(old.value_start, old.end, quote + value + quote)

    def _removal(self, old: Instruction) -> Patch:
        start, tail = old.start, _LINE_END.match(self.text, old.end)
        while start and self.text[start - 1] in BLANKS:
            start -= 1
        return Patch(start, tail.end() if tail else old.end, "")

    def _addition(self, name: str, lines: Sequence[str]) -> Patch:
        """Add FROM at the top, a parameter after the others or after FROM, and anything else at the end."""
        text, word, end = "\n".join(lines), _word_of(name), len(self.text)
        written = [one for one in self.instructions if one.word != COMMENT]
        if word == FROM and written:
            return Patch(written[0].start, written[0].start, f"{text}\n")
        above = [one for one in written if one.word in (FROM, PARAMETER)]
        if word == PARAMETER and above:
            return Patch(above[-1].end, above[-1].end, f"\n{text}")
        return Patch(end, end, f"{text}\n" if self.text[-1:] in ("", "\n") else f"\n{text}")


def turn_of(item: str) -> tuple[str, str] | None:
    """Return the role and the text of an example turn, or None if it names no role."""
    return (turn[1].lower(), turn[2]) if (turn := _TURN.fullmatch(item)) else None


def _accepted(field: Field, value: Value) -> Value:
    """Return a value as it would be read back, or raise if Ollama would reject it."""
    value = field.accept(value)
    if field.name == MODEL:
        return _checked_model(str(value or "").strip())
    if field.name == MESSAGES:
        return tuple(": ".join(_subject_and_value(MESSAGES, item)) for item in items_of(value)) or None
    if field.name == PROSE or field.is_list:
        return None if value == () else value
    name, text = field.aliases[0], str(value or "").strip()
    if text and PARAMETERS[name].value_of(text) is None:
        raise InvalidValueError(
            f"Ollama rejects {quoted(text)} as {name}", f"give it {PARAMETERS[name].wanted}"
        )
    return text or None


def _checked_model(model: str) -> str:
    if not model:
        raise InvalidValueError("a Modelfile must have a model in FROM", "name one, such as llama3.2")
    if "\n" in model or "\r" in model:
        raise InvalidValueError("a model's name cannot have a line break", "give it on one line")
    if not MODEL_NAME.fullmatch(model):
        raise InvalidValueError(
            f"{quoted(model)} is not a model's name", "write it with no space, or a path with `./`"
        )
    return model


def _refuse_unreadable(word: str, value: str, old: str) -> None:
    for character in Counter(unprintable_in(value)) - Counter(unprintable_in(old)):
        problem = f"Ollama would silently drop {describe(character)} from {word}"
        raise InvalidValueError(problem, "take it out, or use a plain character")
    if _EARLY_CLOSER.search(printable(value)):
        problem = f"a line that ends with {TRIPLE} would close {word} early, and a Modelfile has no escapes"
        raise InvalidValueError(problem, "put something after those quotes, or use others")


def _item_of(one: Instruction) -> str:
    return f"{one.subject}: {one.value}" if one.word == MESSAGE else one.value


def _word_of(name: str) -> str:
    return next((word for word, field in _FIELD_OF.items() if field == name), PARAMETER)


def _subject_and_value(name: str, item: str) -> tuple[str, str]:
    if name != MESSAGES:
        return name.partition(".")[2] if _word_of(name) == PARAMETER else "", item
    if (turn := turn_of(item)) is None:
        hint = "start it with `user:`, `assistant:` or `system:`"
        raise InvalidValueError(f"the turn {quoted(item)} does not say who speaks", hint)
    return turn


def _line(name: str, item: str, quote: str | None) -> str:
    """Return a new instruction. Prose, and whatever would be unclear without them, gets quotes."""
    subject, value = _subject_and_value(name, item)
    if quote is None:
        quote = "" if name != PROSE and _IS_CLEAR_BARE.fullmatch(value) else TRIPLE
    return f"{_head(_word_of(name), subject)} {quote}{value}{quote}"


def _head(word: str, subject: str) -> str:
    return f"{word} {subject}".strip()
