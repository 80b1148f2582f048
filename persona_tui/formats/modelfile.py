"""An Ollama Modelfile, parsed by the rules of Ollama's own parser."""

import re
import unicodedata
from collections import Counter
from collections.abc import Iterator, Mapping
from contextlib import suppress
from dataclasses import replace
from typing import NamedTuple

from persona_tui.formats.base import FileProbe, Finding, Fix, Format, ParsedText, utf8_fix
from persona_tui.formats.text import Encoding, Patch, patched
from persona_tui.model.errors import InvalidValueError, PersonaError, error_at
from persona_tui.model.fields import MODEL, PROSE, Values
from persona_tui.model.persona import COMMON_FIELD
from persona_tui.model.prompt import Part, Prompt
from persona_tui.model.text import quoted

FROM, SYSTEM, COMMENT = "FROM", "SYSTEM", "#"
TRIPLE = '"""'
BLANKS = " \t"

_FIELD_OF = {FROM: MODEL, SYSTEM: PROSE}
_WORDS = f"{FROM} {SYSTEM} TEMPLATE PARAMETER MESSAGE ADAPTER LICENSE DRAFT RENDERER PARSER REQUIRES".split()
_SUBJECTS = {
    "PARAMETER": (re.compile(r"[ \t]+([A-Za-z0-9_]+)(?=[ \t])"), "a name"),
    "MESSAGE": (re.compile(r"[ \t]+(system|user|assistant)(?=[ \t])"), "system, user or assistant"),
}
_CONTENT = re.compile(r"[^ \t\r\n][^\r\n]*")
_REST_OF_LINE = re.compile(r"[^\r\n]*")
_WORD = re.compile("[A-Za-z]*")
# Emoji newer than this Python's tables are still printable to Ollama.
_MAYBE_UNPRINTABLE = re.compile("[^\t\n\r -~\U0001f000-\U0001faff]")
_PROSE_WORDS = (SYSTEM, "TEMPLATE", "MESSAGE", "LICENSE")
_MOVE_A_COMMENT = "move a comment to its own line"
_HASH = re.compile(r"[ \t]#")
_HASH_IN_PROSE = re.compile(r"[ \t]#[ \t]")
_ESCAPE = re.compile(r'\\[n"]')
_EARLY_CLOSER = re.compile(rf"{TRIPLE}[ \t]*[\r\n]")
_LINE_END = re.compile(r"[ \t]*\r?\n?")
# A model's name or path, as opposed to the rest of "From now on" or of a Python import.
_MODEL_NAME = re.compile(r"\S+(?:\s+#.*)?|(?:[./~]|[A-Za-z]:\\).*")


class Instruction(NamedTuple):
    word: str
    """In capitals, or COMMENT."""
    start: int
    end: int
    value: str
    """As written, without its quotes. It still has the characters that Ollama drops."""
    value_start: int
    """The offset of the value's opening quote, or of the bare value."""
    quote: str = ""
    subject: str = ""
    """A parameter's name, or a message's role."""

    @property
    def field(self) -> str | None:
        return _FIELD_OF.get(self.word)


class ParsedModelfile(ParsedText):
    def __init__(self, text: str, encoding: Encoding) -> None:
        self.text = text
        self.encoding = encoding
        self.instructions = list(_parse(text))
        self.last = {one.field: one for one in self.instructions if one.field}
        self.values = dict.fromkeys(_FIELD_OF.values()) | {name: one.value for name, one in self.last.items()}
        self.spans = {name: (one.start, one.end) for name, one in self.last.items()}

    def write(self, changes: Values) -> "ParsedModelfile":
        result = self
        for word, name in _FIELD_OF.items():
            if name in changes:
                value = changes[name]
                result = result._with(word, None if value is None else str(COMMON_FIELD[name].accept(value)))
        return result

    def findings(self) -> Iterator[Finding]:
        encoding = self.encoding
        if encoding.codec != "utf-8" and not (encoding.codec.startswith("utf-16") and encoding.bom):
            message = f"Ollama cannot read this {encoding.name} file; save it as UTF-8"
            yield Finding("encoding", message, fix=utf8_fix(encoding))
        if not self.values[MODEL]:
            message = "Ollama rejects a Modelfile that has no model; add one, as in `FROM llama3.2`"
            yield Finding("no-model", message, field=MODEL, severity="error")
        for one in self.instructions:
            if one.word == SYSTEM and one is not self.last[PROSE]:
                message = "a later SYSTEM replaces this one; join them, or keep one"
                yield self.finding("duplicate-key", one.start, message, one.field)
            elif one.word != COMMENT:
                yield from self._quote_findings(one) if one.quote else self._bare_findings(one)
                yield from self._character_findings(one)

    def extras(self) -> Mapping[str, str]:
        return {_name_of_extra(one): "" for one in self.instructions if one not in self.last.values()}

    def _with(self, word: str, value: str | None) -> "ParsedModelfile":
        name = _FIELD_OF[word]
        if name == MODEL:
            value = _checked_model(value)
        if value == self.values[name]:
            return self
        for text in [self._without(word)] if value is None else self._candidates(word, value):
            with suppress(PersonaError):
                result = ParsedModelfile(text, self.encoding)
                if result.values == {**self.values, name: value}:
                    return result
        raise InvalidValueError(f"Ollama would not read that {word} back as given", "change its quotes")

    def _candidates(self, word: str, value: str) -> Iterator[str]:
        """Yield the text with the value in the instruction's present quoting, then in triple quotes."""
        old = self.last.get(_FIELD_OF[word])
        _refuse_unreadable(word, value, old.value if old else "")
        usual_quote = "" if word == FROM else TRIPLE
        for quote in (old.quote if old else usual_quote, TRIPLE):
            if source := quote + value + quote:  # An empty value needs quotes.
                yield patched(self.text, [self._patch(word, source)])

    def _patch(self, word: str, source: str) -> Patch:
        if old := self.last.get(_FIELD_OF[word]):
            return Patch(old.value_start, old.end, source)
        line, end = f"{word} {source}", len(self.text)
        first = next((one.start for one in self.instructions if one.word != COMMENT), None)
        if word == FROM and first is not None:
            return Patch(first, first, f"{line}\n")
        return Patch(end, end, f"{line}\n" if self.text[-1:] in ("", "\n") else f"\n{line}")

    def _without(self, word: str) -> str:
        """Remove every instruction with this word, as otherwise an earlier one would take effect."""
        patches, done = [], 0
        for one in self.instructions:
            if one.word == word and (tail := _LINE_END.match(self.text, one.end)):
                patches.append(Patch(done + len(self.text[done : one.start].rstrip(BLANKS)), tail.end(), ""))
                done = tail.end()
        text = patched(self.text, patches)
        return text if self.text.endswith("\n") else text.removesuffix("\n")

    def _bare_findings(self, one: Instruction) -> Iterator[Finding]:
        if (_HASH_IN_PROSE if one.word in _PROSE_WORDS else _HASH).search(one.value):
            problem = f"Ollama takes the `#` and what follows as part of {one.word}"
            yield self.finding("inline-comment", one.start, f"{problem}; {_MOVE_A_COMMENT}", one.field)
        elif len(one.value) > 1 and one.value[0] == one.value[-1] == "'":
            message = f"Ollama keeps single quotes as part of {one.word}; use double ones"
            yield self.finding("single-quotes", one.start, message, one.field)

    def _quote_findings(self, one: Instruction) -> Iterator[Finding]:
        inside = one.value_start + len(one.quote)
        closer = re.compile(rf"{one.quote}[ \t]*#").search(self.text, inside, one.end)
        if closer and "\n" in self.text[closer.end() : one.end]:
            problem = (
                f"a comment after the closing quote leaves {one.word} open, so it includes the lines below"
            )
            yield self.finding("open-quote", closer.start(), f"{problem}; {_MOVE_A_COMMENT}", one.field)

    def _character_findings(self, one: Instruction) -> Iterator[Finding]:
        start = one.value_start
        written = self.text[start : one.end]
        if one.word == SYSTEM and (escape := _ESCAPE.search(written)):
            problem = f"a Modelfile has no escapes, so `{escape[0]}` reaches the model"
            message = f"{problem}; write the character itself"
            yield self.finding("escape", start + escape.start(), message, PROSE)
        if dropped := _unprintable_in(written):
            message = f"Ollama silently drops {_describe(dropped[0])} from {one.word}; replace or remove it"
            spaces = {ord(character): " " for character in dropped if character.isspace()}
            patch = Patch(start, one.end, _printable(written.translate(spaces)))
            fix = Fix("Use plain spaces, and remove the rest", patch)
            offset = start + written.index(dropped[0])
            yield self.finding("dropped-character", offset, message, one.field, fix)


class ModelfileFormat(Format):
    name = "modelfile"
    title = "an Ollama Modelfile"
    label = "Modelfile"
    summary = "for Ollama"
    file_name = "Modelfile"
    patterns = ("*modelfile*",)
    is_name_conclusive = True
    fields = (
        replace(
            COMMON_FIELD[MODEL],
            help="FROM: the model that this one is built on, or the path of its weights.",
            section="Core",
            unset="required",
            aliases=(FROM, FROM.lower(), "model"),
        ),
        replace(
            COMMON_FIELD[PROSE],
            help="SYSTEM: the system prompt, to the letter.",
            unset="the base model's own",
            optional=True,
            is_long=True,
            aliases=(SYSTEM, SYSTEM.lower()),
        ),
    )
    language = "docker"
    notes = {"Core": "A change takes effect once `ollama create` is run again."}
    caveat = "Ollama sets this text in the model's template. With no SYSTEM, the base model's own is used."
    export_path = "{}.Modelfile"
    model_help = "Its FROM line, such as llama3.2."

    @classmethod
    def recognises(cls, probe: FileProbe) -> bool:
        name = probe.path.name.lower()
        is_text = probe.text or not probe.content
        if name.endswith("modelfile") and is_text and not probe.text.startswith("#!"):
            return True
        # Any other name is only a hint, as modelfile.py and modelfile.md have it too.
        is_hinted = "modelfile" in name and "dockerfile" not in name
        has_model = has_other_instruction = False
        try:
            for one in _parse(probe.text):
                has_model |= one.word == FROM and _MODEL_NAME.fullmatch(one.value) is not None
                has_other_instruction |= one.word not in (FROM, COMMENT)
                if has_model and (has_other_instruction or is_hinted):
                    return True
        except PersonaError:
            return False
        return is_hinted and has_other_instruction

    def read(self, text: str, encoding: Encoding) -> ParsedModelfile:
        return ParsedModelfile(text, encoding)

    def default_text(self) -> str:
        return ""

    def prompt(self, values: Values) -> Prompt:
        system = _printable(str(values[PROSE] or ""))
        return Prompt((Part(SYSTEM, system, PROSE),) if system else ())

    def required(self, values: Values) -> Values:
        if not str(values.get(MODEL) or "").strip():
            raise PersonaError(
                "a Modelfile needs a model for its FROM line",
                "name one with `convert --model`, or set capabilities.model",
            )
        return {}

    def default_slug(self, file_name: str, folder_name: str) -> str:
        return super().default_slug(re.sub(r"(?i)\.?modelfile\.?", "", file_name), folder_name)


def _unprintable_in(text: str) -> list[str]:
    """Return the characters that Ollama drops, which are those that Go considers unprintable."""
    return [character for character in _MAYBE_UNPRINTABLE.findall(text) if not character.isprintable()]


def _printable(text: str) -> str:
    return _MAYBE_UNPRINTABLE.sub(lambda found: found[0] if found[0].isprintable() else "", text)


def _parse(text: str) -> Iterator[Instruction]:
    """Yield the instructions up to the first error, including one with an unclosed quote, then raise it."""
    at = 0
    while line := _CONTENT.search(text, at):
        if line[0].startswith(COMMENT):
            yield Instruction(COMMENT, *line.span(), line[0].rstrip(BLANKS), line.start())
            at = line.end()
            continue
        word, subject, at = _parse_head(text, line.start())
        first = text[at : line.end()]
        start, opening = line.end() - len(first.lstrip(BLANKS)), _printable(first).strip(BLANKS)
        quote = next(filter(opening.startswith, (TRIPLE, '"')), "")
        is_closed = len(opening) >= 2 * len(quote) and opening.endswith(quote)
        closing = line.end() if is_closed else _closing_line_end(text, line.end(), quote)
        written = text[start:closing].rstrip(BLANKS)
        at = start + len(written)
        yield Instruction(word, line.start(), at, _unquoted(written, quote), start, quote, subject)
        if closing is None:
            hint = f"end its last line with {quote}, and put nothing after that, not even a comment"
            raise error_at(text, start, f"the quote after {word} is never closed", hint)


def _parse_head(text: str, start: int) -> tuple[str, str, int]:
    """Return an instruction's word and subject, and the offset after them."""
    word = _matched(_WORD, text, start).upper()
    at, subject = start + len(word), ""
    if word not in _WORDS:
        problem = f"{quoted(_matched(_REST_OF_LINE, text, start))} is not an instruction that Ollama knows"
        hint = f"start the line with one, such as SYSTEM, or put {TRIPLE} around a text of several lines"
        raise error_at(text, start, problem, hint)
    if word in _SUBJECTS:
        pattern, wanted = _SUBJECTS[word]
        if not (found := pattern.match(text, at)):
            raise error_at(text, at, f"{word} is incomplete", f"follow it with {wanted}, and then a value")
        at, subject = found.end(), found[1]
    if not text.startswith(tuple(BLANKS), at):
        raise error_at(text, at, f"{word} has no value", "start the value on the same line, after a space")
    return word, subject, at


def _matched(pattern: re.Pattern[str], text: str, at: int) -> str:
    return found[0] if (found := pattern.match(text, at)) else ""


def _closing_line_end(text: str, at: int, quote: str) -> int | None:
    """Return the end of the first line that ends with the quote."""
    lines = _CONTENT.finditer(text, at)
    return next((line.end() for line in lines if _printable(line[0]).rstrip(BLANKS).endswith(quote)), None)


def _unquoted(written: str, quote: str) -> str:
    """Remove the quotes, by counting them, as unprintable characters may be among them."""
    return written.split('"', len(quote))[-1].rsplit('"', len(quote))[0]


def _describe(character: str) -> str:
    return f"U+{ord(character):04X} {unicodedata.name(character, '')}".strip()


def _checked_model(value: str | None) -> str:
    model = (value or "").strip()
    if not model:
        raise InvalidValueError("a Modelfile must have a model in FROM", "name one, such as llama3.2")
    if "\n" in model or "\r" in model:
        raise InvalidValueError("a model's name cannot have a line break", "give it on one line")
    return model


def _refuse_unreadable(word: str, value: str, old: str) -> None:
    for character in Counter(_unprintable_in(value)) - Counter(_unprintable_in(old)):
        problem = f"Ollama would silently drop {_describe(character)} from {word}"
        raise InvalidValueError(problem, "take it out, or use a plain character")
    if _EARLY_CLOSER.search(_printable(value)):
        problem = f"a line that ends with {TRIPLE} would close {word} early, and a Modelfile has no escapes"
        raise InvalidValueError(problem, "put something after those quotes, or use others")


def _name_of_extra(one: Instruction) -> str:
    if one.word == COMMENT:
        return one.value
    if one.field:
        return f"earlier {one.word}:"
    return f"{one.word} {one.subject}".strip() + ":"
