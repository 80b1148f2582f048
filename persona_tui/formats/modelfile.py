"""An Ollama Modelfile, parsed by the rules of Ollama's own parser."""

import re
import unicodedata
from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import replace
from typing import NamedTuple

from persona_tui.formats.base import FileProbe, Finding, Fix, Format, ParsedText, utf8_fix
from persona_tui.formats.text import Encoding, LineNumbers, Patch, patched
from persona_tui.model.errors import InvalidValueError, PersonaError, error_at
from persona_tui.model.fields import MODEL, PROSE, Values
from persona_tui.model.persona import COMMON_FIELD as NATIVE_FIELDS
from persona_tui.model.prompt import Part, Prompt
from persona_tui.model.text import quoted

FROM, SYSTEM, COMMENT = "FROM", "SYSTEM", "#"
TRIPLE = '"""'
BLANKS = " \t"

_WORDS = f"{FROM} {SYSTEM} TEMPLATE PARAMETER MESSAGE ADAPTER LICENSE DRAFT RENDERER PARSER REQUIRES".split()
_SUBJECTS = {
    "PARAMETER": (re.compile(r"[ \t]+([A-Za-z0-9_]+)(?=[ \t])"), "a name"),
    "MESSAGE": (re.compile(r"[ \t]+(system|user|assistant)(?=[ \t])"), "system, user or assistant"),
}
_CONTENT = re.compile(r"[^ \t\r\n][^\r\n]*")
_REST_OF_LINE = re.compile(r"[^\r\n]*")
_WORD = re.compile("[A-Za-z]*")
# Emoji newer than this Python's tables are still printable to Ollama.
_DOUBTFUL = re.compile("[^\t\n\r -~\U0001f000-\U0001faff]")


class Instruction(NamedTuple):
    word: str
    """In capitals, or COMMENT."""
    start: int
    end: int
    value: str
    """As written, without its quotes. It still has the characters that Ollama drops."""
    value_start: int
    """Where the value begins, with its quotes. It ends where the instruction does."""
    quote: str = ""
    subject: str = ""
    """A parameter's name, or a message's role."""


def dropped_from(text: str) -> list[str]:
    """The characters that Go deems unprintable."""
    return [character for character in _DOUBTFUL.findall(text) if not character.isprintable()]


def as_kept(text: str) -> str:
    return _DOUBTFUL.sub(lambda found: found[0] if found[0].isprintable() else "", text)


def instructions(text: str) -> Iterator[Instruction]:
    """Those before a fault come before its error, and so does one whose quote is never closed."""
    at = 0
    while line := _CONTENT.search(text, at):
        if line[0].startswith(COMMENT):
            yield Instruction(COMMENT, *line.span(), line[0].rstrip(BLANKS), line.start())
            at = line.end()
            continue
        word, subject, at = _head(text, line.start())
        first = text[at : line.end()]
        start, opening = line.end() - len(first.lstrip(BLANKS)), as_kept(first).strip(BLANKS)
        quote = next(filter(opening.startswith, (TRIPLE, '"')), "")
        is_closed = len(opening) >= 2 * len(quote) and opening.endswith(quote)
        closing = line.end() if is_closed else _closing(text, line.end(), quote)
        written = text[start:closing].rstrip(BLANKS)
        at = start + len(written)
        yield Instruction(word, line.start(), at, _inside(written, quote), start, quote, subject)
        if closing is None:
            hint = f"end its last line with {quote}, and put nothing after that, not even a comment"
            raise error_at(text, start, f"the quote after {word} is never closed", hint)


def _head(text: str, start: int) -> tuple[str, str, int]:
    """An instruction's word and subject, and where they end."""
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


def _closing(text: str, at: int, quote: str) -> int | None:
    """The end of the first line that ends with the quote."""
    lines = _CONTENT.finditer(text, at)
    return next((line.end() for line in lines if as_kept(line[0]).rstrip(BLANKS).endswith(quote)), None)


def _inside(written: str, quote: str) -> str:
    """By counting quote marks, as characters that Ollama drops may stand among them."""
    return written.split('"', len(quote))[-1].rsplit('"', len(quote))[0]


NAME_OF = {FROM: MODEL, SYSTEM: PROSE}

FIELDS = (
    replace(
        NATIVE_FIELDS[MODEL],
        help="FROM: the model that this one is built on, or the path of its weights.",
        section="Core",
        unset="required",
        aliases=(FROM, FROM.lower(), "model"),
    ),
    replace(
        NATIVE_FIELDS[PROSE],
        help="SYSTEM: the system prompt, to the letter.",
        unset="the base model's own",
        optional=True,
        is_long=True,
        aliases=(SYSTEM, SYSTEM.lower()),
    ),
)


_PROSE = (SYSTEM, "TEMPLATE", "MESSAGE", "LICENSE")
_HASH = re.compile(r"[ \t]#")
_HASH_IN_PROSE = re.compile(r"[ \t]#[ \t]")
_ESCAPE = re.compile(r'\\[n"]')


def character_name(character: str) -> str:
    return f"U+{ord(character):04X} {unicodedata.name(character, '')}".strip()


class Traps:
    def __init__(self, text: str, encoding: Encoding, last: Mapping[str, Instruction]) -> None:
        self.text = text
        self.encoding = encoding
        self.last = last
        self.lines = LineNumbers(text)

    def find(self, instructions: Sequence[Instruction]) -> Iterator[Finding]:
        encoding = self.encoding
        if encoding.codec != "utf-8" and not (encoding.codec.startswith("utf-16") and encoding.bom):
            message = f"Ollama cannot read this {encoding.name} file; save it as UTF-8"
            yield Finding("encoding", message, fix=utf8_fix(encoding))
        if MODEL not in self.last or not self.last[MODEL].value:
            message = "Ollama rejects a Modelfile that has no model; add one, as in `FROM llama3.2`"
            yield Finding("no-model", message, field=MODEL, severity="error")
        for one in instructions:
            if one.word == SYSTEM and one is not self.last[NAME_OF[SYSTEM]]:
                message = "a later SYSTEM replaces this one; join them, or keep one"
                yield self._finding("duplicate-key", one, one.start, message)
            elif one.word != COMMENT:
                yield from self._quoted(one) if one.quote else self._bare(one)
                yield from self._characters(one)

    def _bare(self, one: Instruction) -> Iterator[Finding]:
        if (_HASH_IN_PROSE if one.word in _PROSE else _HASH).search(one.value):
            message = (
                f"Ollama takes the `#` and what follows as part of {one.word}; move a comment to its own line"
            )
            yield self._finding("inline-comment", one, one.start, message)
        elif len(one.value) > 1 and one.value[0] == one.value[-1] == "'":
            message = f"Ollama keeps single quotes as part of {one.word}; use double ones"
            yield self._finding("single-quotes", one, one.start, message)

    def _quoted(self, one: Instruction) -> Iterator[Finding]:
        closer = re.compile(rf"{one.quote}[ \t]*#").search(
            self.text, one.value_start + len(one.quote), one.end
        )
        if closer and "\n" in self.text[closer.end() : one.end]:
            message = (
                f"a comment after the closing quote leaves {one.word} open, so it takes in the lines below; "
                "move the comment to its own line"
            )
            yield self._finding("open-quote", one, closer.start(), message)

    def _characters(self, one: Instruction) -> Iterator[Finding]:
        written = self.text[one.value_start : one.end]
        if one.word == SYSTEM and (escape := _ESCAPE.search(written)):
            message = (
                f"a Modelfile has no escapes, so `{escape[0]}` reaches the model; write the character itself"
            )
            yield self._finding("escape", one, one.value_start + escape.start(), message)
        if dropped := dropped_from(written):
            message = (
                f"Ollama silently drops {character_name(dropped[0])} from {one.word}; replace or remove it"
            )
            spaces = {ord(character): " " for character in dropped if character.isspace()}
            patch = Patch(one.value_start, one.end, as_kept(written.translate(spaces)))
            finding = self._finding(
                "dropped-character", one, one.value_start + written.index(dropped[0]), message
            )
            yield replace(finding, fix=Fix("Use plain spaces, and remove the rest", patch, certain=False))

    def _finding(self, rule: str, one: Instruction, offset: int, message: str) -> Finding:
        return Finding(rule, message, self.lines.at(offset), NAME_OF.get(one.word))


_EARLY_CLOSER = re.compile(rf"{TRIPLE}[ \t]*[\r\n]")
_LINE_END = re.compile(r"[ \t]*\r?\n?")


class ParsedModelfile(ParsedText):
    def __init__(self, text: str, encoding: Encoding) -> None:
        self.text = text
        self.encoding = encoding
        self.instructions = list(instructions(text))
        self.last = {NAME_OF[one.word]: one for one in self.instructions if one.word in NAME_OF}
        self.values = {
            name: self.last[name].value if name in self.last else None for name in NAME_OF.values()
        }
        self.spans = {name: (one.start, one.end) for name, one in self.last.items()}

    def write(self, changes: Values) -> "ParsedModelfile":
        reading = self
        for field in FIELDS:
            if field.name in changes:
                value = field.accept(changes[field.name])
                reading = reading._with(field.aliases[0], None if value is None else str(value))
        return reading

    def findings(self) -> Iterator[Finding]:
        return Traps(self.text, self.encoding, self.last).find(self.instructions)

    def extras(self) -> Mapping[str, str]:
        read = self.last.values()
        return {_name_of_extra(one): "" for one in self.instructions if one not in read}

    def _with(self, word: str, value: str | None) -> "ParsedModelfile":
        name = NAME_OF[word]
        if name == MODEL:
            value = _model(value)
        if value == self.values[name]:
            return self
        old = self.last.get(name)
        if value is None:
            texts = [self._without(word)]
        else:
            _check(word, value, old.value if old else "")
            usual_quote = "" if word == FROM else TRIPLE
            quote = old.quote if old else usual_quote
            # The instruction keeps its quoting if that can hold the value. An empty value needs quotes.
            spellings = filter(None, (mark + value + mark for mark in (quote, TRIPLE)))
            texts = [self._holding(word, spelling) for spelling in spellings]
        for text in texts:
            with suppress(PersonaError):
                result = ParsedModelfile(text, self.encoding)
                if result.values == {**self.values, name: value}:
                    return result
        raise InvalidValueError(f"Ollama would not read that {word} back as given", "change its quotes")

    def _holding(self, word: str, spelling: str) -> str:
        old = self.last.get(NAME_OF[word])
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


# A name or a path, and so not the rest of "From now on" or of a Python import.
_MODEL = re.compile(r"\S+(?:\s+#.*)?|(?:[./~]|[A-Za-z]:\\).*")


class ModelfileFormat(Format):
    name = "modelfile"
    title = "an Ollama Modelfile"
    label = "Modelfile"
    summary = "for Ollama"
    file_name = "Modelfile"
    patterns = ("*modelfile*",)
    is_name_conclusive = True
    fields = FIELDS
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
            for one in instructions(probe.text):
                has_model |= one.word == FROM and _MODEL.fullmatch(one.value) is not None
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
        system = as_kept(str(values[PROSE] or ""))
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
