"""Fields that are kept as top-level strings in a TOML text."""

from collections.abc import Mapping
from typing import Self

from persona_tui.formats.parsed_text import ParsedText
from persona_tui.model.encoding import Encoding
from persona_tui.model.errors import PersonaError
from persona_tui.model.fields import PROSE, Value, Values
from persona_tui.model.key_data import KeyData, plain_keys
from persona_tui.syntax.toml_key_spans import key_spans
from persona_tui.syntax.toml_strings import toml_string

_OPENING_LENGTH = 80
"""Enough characters to hold a key and the opening quotes of its value."""


class ParsedToml(ParsedText):
    key_of_field: Mapping[str, str]
    """The TOML key of each field. A subclass sets it."""

    def __init__(self, text: str, encoding: Encoding) -> None:
        from persona_tui.syntax import toml_table  # Slow to import, and most projects have no TOML.

        self.encoding = encoding
        self.text = text
        self.table = toml_table.parse(text)
        self._key_spans = key_spans(text)
        values: dict[str, Value] = {}
        spans = {}
        for name, key in self.key_of_field.items():
            value = self.table.get(key)
            values[name] = value if isinstance(value, str) else None
            if key in self._key_spans:
                spans[name] = self._key_spans[key]
        values[PROSE] = values[PROSE] or ""
        self.values = values
        self.spans = spans

    def write(self, changes: Values) -> Self:
        import tomlkit  # Slow to import, and only a write needs it.

        document = tomlkit.parse(self.text)
        for name, value in changes.items():
            key = self.key_of_field[name]
            if value is None:
                document.pop(key, None)
            else:
                old_value = str(self.values[name] or "")
                document[key] = tomlkit.value(toml_string(str(value), old_value, self._opening_of(name)))
        result = type(self)(tomlkit.dumps(document), self.encoding)
        for name, value in changes.items():
            if result.values[name] != value:
                key = self.key_of_field[name]
                raise PersonaError(f"{key} would not read back the same", "edit the source")
        return result

    def key_data(self) -> KeyData:
        return plain_keys(self.table)

    def extras(self) -> Mapping[str, str]:
        field_keys = set(self.key_of_field.values())
        return {f"{key}:": "" for key in self.table if key not in field_keys}

    def _opening_of(self, name: str) -> str:
        """Return the start of a field's value as it is written, which shows its style of quotes."""
        if name not in self.spans:
            return ""
        start = self.start_of(name)
        return self.text[start : start + _OPENING_LENGTH].partition("=")[2].strip(" ")
