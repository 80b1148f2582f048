"""An author's `behavior.yaml` on disk."""

import os
import stat
from pathlib import Path
from typing import NamedTuple

from persona_tui.behavior.file_name import RULES_FILE
from persona_tui.behavior.rules import Rules, default_rules
from persona_tui.behavior.rules_parser import parse_rules
from persona_tui.model.errors import PersonaError, located
from persona_tui.model.file_signature import signature
from persona_tui.model.limits import MAX_FILE_BYTES
from persona_tui.syntax.decoding import decode_file


class _CachedRules(NamedTuple):
    signature: tuple[int, ...] | None
    rules: Rules


class RulesFile:
    """Reads the file again whenever it has changed. The path may be the file or its folder."""

    def __init__(self, path: str | os.PathLike[str] | None) -> None:
        self._path: Path | None = None
        if path is not None:
            self._path = Path(path).expanduser().absolute()
        # One value, so that no thread sees a new stamp with the old rules.
        self._cached: _CachedRules | None = None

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
        current = signature(path)
        cached = self._cached
        if cached and cached.signature == current:
            return cached.rules
        if not stat.S_ISREG(path.stat().st_mode):
            raise PersonaError("this is not an ordinary file", "give the path of a YAML file")
        with path.open("rb") as file:
            data = file.read(MAX_FILE_BYTES + 1)
        text = decode_file(data, path)[0]
        rules = parse_rules(text)
        self._cached = _CachedRules(current, rules)
        return rules
