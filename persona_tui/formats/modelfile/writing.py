"""Writing one field into a Modelfile's text, changing only the instructions that must change."""

from collections.abc import Sequence

from persona_tui.formats.modelfile.fields import (
    FIELD_NAMED,
    field_set_by,
    item_of,
    keyword_of,
    parameter_name_of,
)
from persona_tui.formats.modelfile.syntax import (
    BLANKS,
    COMMENT,
    FROM,
    MESSAGE,
    PARAMETER,
    SYSTEM,
    TRIPLE_QUOTE,
    ModelfileInstruction,
)
from persona_tui.formats.modelfile.validation import checked_turn
from persona_tui.model.patches import Patch, patched
from persona_tui.model.patterns import lazy_pattern
from persona_tui.model.sequences import differences

_LINE_END = lazy_pattern(r"[ \t]*\r?\n?")
# One line with no `#`, no space at either end, and no quote at the start.
_CLEAR_WITHOUT_QUOTES = lazy_pattern(r"[^\s'\"#](?:[^#\r\n]*[^\s#])?")


class FieldWriter:
    """With `force_quotes`, values get triple quotes. Otherwise each instruction keeps its quoting."""

    def __init__(
        self, text: str, instructions: Sequence[ModelfileInstruction], field_name: str, *, force_quotes: bool
    ) -> None:
        self.text = text
        self.instructions = instructions
        self.field = FIELD_NAMED[field_name]
        self.keyword = keyword_of(field_name)
        self.force_quotes = force_quotes

    def text_with(self, items: Sequence[str]) -> str:
        """Return the text with one instruction for each item. With no items, the field is unset."""
        setters = [setter for setter in self.instructions if field_set_by(setter) == self.field.name]
        # Unsetting removes every instruction, as otherwise an earlier one would take effect.
        if items and not self.field.is_list:
            setters = setters[-1:]
        if not setters:
            return patched(self.text, [self._first_addition(items)])
        text = patched(self.text, self._patches(setters, items))
        if self.text.endswith("\n"):
            return text
        return text.removesuffix("\n")

    def _patches(self, setters: Sequence[ModelfileInstruction], items: Sequence[str]) -> list[Patch]:
        patches = []
        for old, new in differences([item_of(setter) for setter in setters], items):
            for old_index, new_index in zip(old, new, strict=False):
                patches.append(self._replacement(setters[old_index], items[new_index]))
            for old_index in old[len(new) :]:
                patches.append(self._removal(setters[old_index]))
            added_items = [items[new_index] for new_index in new[len(old) :]]
            if not added_items:
                continue
            lines = self._lines(added_items)
            if old.stop == 0:
                patches.append(_insertion_before(setters[0], lines))
            else:
                patches.append(_insertion_after(setters[old.stop - 1], lines))
        return patches

    def _replacement(self, old: ModelfileInstruction, item: str) -> Patch:
        subject, value = self._subject_and_value(item)
        if subject != old.subject:
            return Patch(old.start, old.end, self._line(item))
        if self.keyword == SYSTEM:
            patch = self._bare_prompt_patch(old, value)
            if patch:
                return patch
        quote = old.quote
        if self.force_quotes or not (quote or value):
            quote = TRIPLE_QUOTE
        return Patch(old.value_start, old.end, quote + value + quote)

    def _bare_prompt_patch(self, old: ModelfileInstruction, prompt: str) -> Patch | None:
        """Return the patch for a bare prompt that gains lines, or that loses them again.

        A second line needs quotes. An extra space before them records that the prompt was bare, so that
        taking the line out again gives back the same bytes.
        """
        if self.force_quotes:
            if not old.quote and prompt.startswith(f"{old.value}\n"):
                return Patch(old.value_start, old.end, f" {TRIPLE_QUOTE}{prompt}{TRIPLE_QUOTE}")
            return None
        was_bare = old.quote == TRIPLE_QUOTE and self.text.endswith("  ", 0, old.value_start)
        if was_bare and prompt and old.value.startswith(f"{prompt}\n"):
            return Patch(old.value_start - 1, old.end, prompt)
        return None

    def _removal(self, old: ModelfileInstruction) -> Patch:
        start = old.start
        while start > 0 and self.text[start - 1] in BLANKS:
            start -= 1
        line_end = _LINE_END.match(self.text, old.end)
        end = line_end.end() if line_end else old.end
        return Patch(start, end, "")

    def _first_addition(self, items: Sequence[str]) -> Patch:
        """Add FROM at the top, a parameter after the others or after FROM, and anything else at the end."""
        lines = self._lines(items)
        if self.keyword == FROM:
            for instruction in self.instructions:
                if instruction.keyword != COMMENT:
                    return _insertion_before(instruction, lines)
        if self.keyword == PARAMETER:
            for instruction in reversed(self.instructions):
                if instruction.keyword in (FROM, PARAMETER):
                    return _insertion_after(instruction, lines)
        end = len(self.text)
        if not self.text or self.text.endswith("\n"):
            return Patch(end, end, f"{lines}\n")
        return Patch(end, end, f"\n{lines}")

    def _lines(self, items: Sequence[str]) -> str:
        return "\n".join(self._line(item) for item in items)

    def _line(self, item: str) -> str:
        """Return a new instruction. The prompt, and whatever would be unclear without them, gets quotes."""
        subject, value = self._subject_and_value(item)
        if self.force_quotes or self.keyword == SYSTEM or not _CLEAR_WITHOUT_QUOTES.fullmatch(value):
            value = f"{TRIPLE_QUOTE}{value}{TRIPLE_QUOTE}"
        if subject:
            return f"{self.keyword} {subject} {value}"
        return f"{self.keyword} {value}"

    def _subject_and_value(self, item: str) -> tuple[str, str]:
        if self.keyword == MESSAGE:
            return checked_turn(item)
        if self.keyword == PARAMETER:
            return parameter_name_of(self.field.name), item
        return "", item


def _insertion_before(instruction: ModelfileInstruction, lines: str) -> Patch:
    return Patch(instruction.start, instruction.start, f"{lines}\n")


def _insertion_after(instruction: ModelfileInstruction, lines: str) -> Patch:
    return Patch(instruction.end, instruction.end, f"\n{lines}")
