"""A parsed Modelfile, through which its fields are read and written."""

from collections.abc import Iterator, Mapping
from contextlib import suppress

from persona_tui.formats.modelfile.checks import ModelfileChecks
from persona_tui.formats.modelfile.fields import FIELD_NAMED, FIELDS, field_set_by, item_of, keyword_of
from persona_tui.formats.modelfile.syntax import (
    COMMENT,
    PARAMETER,
    TEMPLATE,
    TRIPLE_QUOTE,
    ModelfileInstruction,
    parse,
)
from persona_tui.formats.modelfile.validation import accepted, check_readable
from persona_tui.formats.modelfile.writing import FieldWriter
from persona_tui.formats.parsed_text import ParsedText
from persona_tui.model.encoding import Encoding
from persona_tui.model.errors import InvalidValueError, PersonaError
from persona_tui.model.fields import PROSE, Value, Values, items_of
from persona_tui.model.findings import Finding
from persona_tui.model.key_data import KeyData, plain_keys


class ParsedModelfile(ParsedText):
    def __init__(self, text: str, encoding: Encoding) -> None:
        self.text = text
        self.encoding = encoding
        self.instructions = list(parse(text))
        self.setters: dict[str, list[ModelfileInstruction]] = {}
        """The instructions for each field. Unless the field is a list, the last one counts."""
        for instruction in self.instructions:
            if name := field_set_by(instruction):
                self.setters.setdefault(name, []).append(instruction)

        values: dict[str, Value] = dict.fromkeys(FIELD_NAMED)
        spans = {}
        for name, setters in self.setters.items():
            last = setters[-1]
            if FIELD_NAMED[name].is_list:
                values[name] = tuple(item_of(setter) for setter in setters)
                spans[name] = (setters[0].start, last.end)
            else:
                values[name] = last.value
                spans[name] = (last.start, last.end)
        self.values = values
        self.spans = spans

    @property
    def template(self) -> str:
        """The TEMPLATE that counts, or an empty string if there is none."""
        for instruction in reversed(self.instructions):
            if instruction.keyword == TEMPLATE:
                return instruction.value
        return ""

    def write(self, changes: Values) -> "ParsedModelfile":
        result = self
        for field in FIELDS:
            if field.name in changes:
                result = result._with_value(field.name, accepted(field, changes[field.name]))
        return result

    def findings(self) -> Iterator[Finding]:
        return ModelfileChecks(self, self.encoding, self.instructions).findings()

    def key_data(self) -> KeyData:
        """Each instruction has a list of values, as it may be repeated."""
        values: dict[str, list[str]] = {}
        parameters: dict[str, list[str]] = {}
        for instruction in self.instructions:
            if instruction.keyword == PARAMETER:
                parameters.setdefault(instruction.subject, []).append(instruction.value)
            elif instruction.keyword != COMMENT:
                values.setdefault(instruction.keyword, []).append(item_of(instruction))
        return plain_keys({**values, PARAMETER: parameters})

    def extras(self) -> Mapping[str, str]:
        extras = []
        for instruction in self.instructions:
            name = field_set_by(instruction)
            head = f"{instruction.keyword} {instruction.subject}".strip()
            if instruction.keyword == COMMENT:
                extras.append(instruction.value)
            elif name is None:
                extras.append(f"{head}:")
            elif not FIELD_NAMED[name].is_list and instruction is not self.setters[name][-1]:
                extras.append(f"earlier {head}:")
        return dict.fromkeys(extras, "")

    def _with_value(self, name: str, value: Value) -> "ParsedModelfile":
        """Write a value, and raise unless Ollama would read exactly that back."""
        if value == self.values[name]:
            return self
        if name == PROSE and value == "" and self._is_prompt_appended():
            value = None
        keyword = keyword_of(name)
        items = items_of(value)
        old_text = "".join(items_of(self.values[name]))
        for item in items:
            check_readable(keyword, item, old_text)
        for force_quotes in (False, True):
            writer = FieldWriter(self.text, self.instructions, name, force_quotes=force_quotes)
            with suppress(PersonaError):
                result = ParsedModelfile(writer.text_with(items), self.encoding)
                if result.values == {**self.values, name: value}:
                    return result
        raise InvalidValueError(f"Ollama would not read that {keyword} back as given", "change its quotes")

    def _is_prompt_appended(self) -> bool:
        """Return whether the only SYSTEM looks like one that we added. Emptying such a one removes it."""
        setters = self.setters.get(PROSE, [])
        if len(setters) != 1 or setters[0] is not self.instructions[-1]:
            return False
        starts_with_text = setters[0].value[:1].strip() != ""
        return setters[0].quote == TRIPLE_QUOTE and starts_with_text
