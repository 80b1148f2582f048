"""The rules in force: the built-in ones, as an author's `behavior.yaml` adjusts them."""

import os
import stat
from collections.abc import Mapping
from dataclasses import dataclass, field
from functools import cache, cached_property
from pathlib import Path
from types import MappingProxyType
from typing import TYPE_CHECKING

from persona_tui.behavior import RULES_FILE, builtin
from persona_tui.behavior.signals import Signals
from persona_tui.behavior.tuning import Tuning, parse_tuning
from persona_tui.formats.text import decode_file
from persona_tui.model.errors import MAX_FILE_BYTES, PersonaError, located

if TYPE_CHECKING:
    from persona_tui.behavior.fillers import Fillers


@dataclass(frozen=True)
class Rules:
    """Equal when they say the same. Each part is compiled when it is first used."""

    tuning: Tuning = field(default_factory=Tuning)

    @cached_property
    def tone(self) -> Signals:
        return Signals("tone", self.tuning)

    @cached_property
    def intent(self) -> Signals:
        return Signals("intent", self.tuning)

    @cached_property
    def urgency(self) -> Signals:
        return Signals("urgency", self.tuning)

    @cached_property
    def fillers(self) -> "Fillers":
        from persona_tui.behavior.fillers import Fillers

        return Fillers(self.tuning)

    @cached_property
    def cascade(self) -> tuple[str, ...]:
        """The intents, in the order in which they are tried."""
        return tuple(dict.fromkeys(self.tuning.order + builtin.labels("intent")))

    @cached_property
    def wording(self) -> Mapping[tuple[str, ...], str]:
        return MappingProxyType(builtin.wording() | dict(self.tuning.guidelines))


@cache
def default_rules() -> Rules:
    return Rules()


def parse_rules(text: str) -> Rules:
    """The built-in rules as adjusted by the text of a `behavior.yaml`. Raises PersonaError."""
    return Rules(parse_tuning(text))


class RulesFile:
    """An author's rules on disk, followed as they change. A folder stands for the file inside it."""

    def __init__(self, path: str | os.PathLike[str] | None) -> None:
        self._path = None if path is None else Path(path).expanduser().absolute()
        self._last: tuple[tuple[int, ...], Rules] | None = None

    def current(self) -> Rules:
        if self._path is None:
            return default_rules()
        path = self._path
        try:
            if path.is_dir():
                path /= RULES_FILE
            with located(path):
                return self._read(path)
        except (FileNotFoundError, NotADirectoryError):
            return default_rules()
        except OSError as error:
            problem = f"the rules cannot be read ({error.strerror})"
            raise PersonaError(problem, "check the path and its permissions", path=path) from error

    def _read(self, path: Path) -> Rules:
        status = path.stat()
        stamp = (status.st_ino, status.st_size, status.st_mtime_ns, status.st_ctime_ns)
        last = self._last
        if last and last[0] == stamp:
            return last[1]
        if not stat.S_ISREG(status.st_mode):
            raise PersonaError("this is not an ordinary file", "give the path of a YAML file")
        with path.open("rb") as file:
            rules = parse_rules(decode_file(file.read(MAX_FILE_BYTES + 1), self._path)[0])
        self._last = stamp, rules
        return rules
