"""What Ollama would reject, ignore or misread in a Modelfile that parses."""

import re
import unicodedata
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace

from persona_tui.formats.base import Finding, Fix, utf8_fix
from persona_tui.formats.encoding import TextForm
from persona_tui.formats.modelfile.fields import NAME_OF
from persona_tui.formats.modelfile.syntax import COMMENT, SYSTEM, Instruction, as_kept, dropped_from
from persona_tui.formats.patch import LineNumbers, Patch
from persona_tui.model.fields import MODEL

_PROSE = (SYSTEM, "TEMPLATE", "MESSAGE", "LICENSE")
_HASH = re.compile(r"[ \t]#")
_HASH_IN_PROSE = re.compile(r"[ \t]#[ \t]")
_ESCAPE = re.compile(r'\\[n"]')


def character_name(character: str) -> str:
    return f"U+{ord(character):04X} {unicodedata.name(character, '')}".strip()


class Traps:
    def __init__(self, text: str, form: TextForm, last: Mapping[str, Instruction]) -> None:
        self.text = text
        self.form = form
        self.last = last
        self.lines = LineNumbers(text)

    def find(self, instructions: Sequence[Instruction]) -> Iterator[Finding]:
        form = self.form
        if form.encoding != "utf-8" and not (form.encoding.startswith("utf-16") and form.mark):
            message = f"Ollama cannot read this {form.encoding_name} file; save it as UTF-8"
            yield Finding("encoding", message, fix=utf8_fix(form))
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
