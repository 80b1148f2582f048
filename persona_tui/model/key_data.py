"""A file's keys as plain nested data, whatever its syntax, and the change to one of them."""

from collections.abc import Mapping
from typing import NamedTuple, TypeAlias

from persona_tui.model.patterns import lazy_pattern

Data: TypeAlias = "str | bool | list[Data] | dict[str, Data] | None"
"""None stands for a key that is absent. A null is an empty text, and a number is a text."""
KeyData = dict[str, Data]
KeyPath = tuple[str, ...]

_NAME = lazy_pattern(r"(?:\([^()]*\)|[^,\s])+")  # Commas and spaces end a name, except in parentheses.
_COMMA_ITEM = lazy_pattern(r"(?:\{[^{}]*\}|[^,])+")  # A comma in braces is part of a glob.


class KeyChange(NamedTuple):
    path: KeyPath
    old: Data
    new: Data
    old_file: KeyData
    """All the keys of the file, for a key whose meaning depends on others."""
    new_file: KeyData

    def children(self) -> list["KeyChange"]:
        """Return the changes one level down. A value that is not a map counts as an empty one."""
        old = as_map(self.old)
        new = as_map(self.new)
        children = []
        for name in old | new:
            if not is_identical(old.get(name), new.get(name)):
                children.append(self.child(name, old.get(name), new.get(name)))
        return children

    def child(self, name: str, old: Data, new: Data) -> "KeyChange":
        return self._replace(path=(*self.path, name), old=old, new=new)

    @property
    def is_between_maps(self) -> bool:
        """Whether each side is a map or is absent."""
        return isinstance(self.old, dict | None) and isinstance(self.new, dict | None)


def file_change(old: KeyData, new: KeyData) -> KeyChange:
    return KeyChange((), old, new, old, new)


def plain_data(value: object) -> Data:
    """Convert what a JSON or TOML parser returns."""
    if isinstance(value, Mapping):
        return plain_keys(value)
    if isinstance(value, list | tuple):
        return [plain_data(item) for item in value]
    if isinstance(value, bool):
        return value
    if isinstance(value, float):
        return repr(value).removesuffix(".0")
    if value is None:
        return ""
    return _encodable(str(value))


def plain_keys(table: Mapping[str, object]) -> KeyData:
    return {_encodable(name): plain_data(value) for name, value in table.items()}


def as_map(value: Data) -> KeyData:
    return value if isinstance(value, dict) else {}


def value_at(data: Data, path: KeyPath) -> Data:
    for name in path:
        data = as_map(data).get(name)
    return data


def items_in_value(value: Data, has_spaces: bool = False) -> list[str] | None:
    """Return the items of a list, or of a text with commas. Return None for a value of another shape."""
    if value is None:
        return []
    if isinstance(value, str):
        pattern = _COMMA_ITEM if has_spaces else _NAME
        return [item.strip() for item in pattern.findall(value) if item.strip()]
    if not isinstance(value, list):
        return None
    items = [item for item in value if isinstance(item, str)]
    return items if len(items) == len(value) else None


def is_identical(first: Data, second: Data) -> bool:
    """Compare two values, and the order of their keys too."""
    if first != second:
        return False
    return not isinstance(first, dict | list) or repr(first) == repr(second)


def _encodable(text: str) -> str:
    """JSON can hold half of a surrogate pair, which cannot be printed."""
    if text.isascii():
        return text
    return text.encode(errors="backslashreplace").decode()
