"""The paths that a file names for its runtime to read in or to run."""

import shlex
from collections.abc import Iterable, Iterator, Mapping
from contextlib import suppress
from enum import IntEnum
from typing import NamedTuple

from persona_tui.formats.context.claude import imports_in
from persona_tui.formats.context.keys import keys_and_body, texts_in
from persona_tui.formats.settings.commands import commands_in
from persona_tui.formats.settings.keys import parse_keys
from persona_tui.formats.stored.names import settings_places
from persona_tui.model.errors import PersonaError
from persona_tui.model.patterns import lazy_pattern
from persona_tui.syntax.shell_commands import SHELL_COMMAND

_FILE_SUBSTITUTION = lazy_pattern(r"\{file:([^{}\n]{1,500})\}|@\{([^{}\n]{1,500})\}")
# It usually stands for the project's, the plugin's or the script's own folder. All of those are tried.
_FOLDER_VARIABLE = lazy_pattern(r"""(?:\$\{[^{}]*\}|\$\([^()]*\)|\$[\w:]+|%\w+%)["']?[/\\]""")
_COMMAND_KEY = lazy_pattern(r"""\b(?:command|bash|powershell|linux|osx|windows)["']? *:""")
_PYTHON_MODULE = lazy_pattern(r"(?<!\S)-m +([\w.]+)")
_PATH_WORD = lazy_pattern(r"[\w@+./-]+")
_PROMPT_FILE_KEYS = ("model_instructions_file", "experimental_instructions_file")
_CONFIG_FILE_KEY = "config_file"


class Use(IntEnum):
    """What is done with a file. Of several uses, the highest counts."""

    AVAILABLE = 0
    """An agent may read or run it, as with the files of a skill."""
    TOLD = 1
    RUN = 2
    """The runtime starts it, or passes it to a command that it starts, without asking."""


class Reference(NamedTuple):
    written: str
    """A relative path. It may name no file."""
    use: Use


def references_in(path: str, text: str, has_imports: bool) -> Iterator[Reference]:
    """Yield what a settings file, an agent, an instruction file, a skill or a command names."""
    for substitution in _FILE_SUBSTITUTION.finditer(text):
        yield Reference(substitution[1] or substitution[2], Use.TOLD)
    if has_imports:
        for written in imports_in(text):
            yield Reference(written, Use.TOLD)
    if settings_places(path) or path.endswith(".toml"):
        try:
            yield from _settings_references(path, text)
        except PersonaError:  # It may only be over our limits, so any of its words may be a script.
            yield from run_by([text])
    elif _COMMAND_KEY.search(text):
        yield from run_by(commands_in(keys_and_body(text).keys))
    yield from run_by(SHELL_COMMAND.findall(text))


def run_by(commands: Iterable[str]) -> Iterator[Reference]:
    """Yield each word of some shell commands that could be a path."""
    for command in commands:
        text = _FOLDER_VARIABLE.sub("./", command)
        words = _PATH_WORD.findall(text.replace("\\", "/"))
        for module in _PYTHON_MODULE.findall(text):
            words += [module.replace(".", "/") + ending for ending in (".py", "/__main__.py")]
        with suppress(ValueError):
            words += shlex.split(text)  # A quoted path can have spaces.
        for word in dict.fromkeys(words):
            yield Reference(word, Use.RUN)


def _settings_references(path: str, text: str) -> Iterator[Reference]:
    keys = parse_keys(path, text, allows_comments=True)
    yield from run_by(commands_in(keys.data))
    yield from _declared_files(keys.data)
    for place in settings_places(path):
        if place.kind.interpret:
            for grant in place.kind.interpret(keys).grants:
                yield from run_by(grant.runs)


def _declared_files(table: Mapping[str, object]) -> Iterator[Reference]:
    for key, value in table.items():
        if isinstance(value, Mapping):
            yield from _declared_files(value)
        elif key in (*_PROMPT_FILE_KEYS, _CONFIG_FILE_KEY):
            use = Use.RUN if key == _CONFIG_FILE_KEY else Use.TOLD
            yield from (Reference(written, use) for written in texts_in(value))
