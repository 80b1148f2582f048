"""The command that opens a file in the user's editor."""

import os
import re
import shlex
import shutil
from pathlib import Path, PureWindowsPath

from persona_tui.model.errors import PersonaError

# The arguments that open a file at a line, keyed by the names of the editors that take them.
_LINE_ARGUMENTS = {
    "vi vim nvim gvim view editor nano pico emacs emacsclient micro kak joe mg gedit": ("+{line}", "{path}"),
    "code code-insiders codium cursor windsurf": ("--goto", "{path}:{line}"),
    "hx helix subl zed": ("{path}:{line}",),
    "kate mate idea pycharm": ("--line", "{line}", "{path}"),
}
_WINDOWS_WORD = re.compile(r'(?:"[^"]*"|[^\s"])+')
_WINDOWS_PROGRAM_ENDINGS = (".com", ".exe", ".bat", ".cmd")


def editor_command(path: Path, line: int, is_windows: bool = os.name == "nt") -> list[str] | str:
    """Return the command as `subprocess` takes it."""
    setting = (os.environ.get("VISUAL") or os.environ.get("EDITOR") or "").strip()
    try:
        words = _windows_words(setting or "notepad") if is_windows else shlex.split(setting)
    except ValueError as error:
        raise PersonaError(f"$EDITOR cannot be read: {error}", "close its quotes") from error
    program, *options = words or [_default_editor()]
    arguments = [*options, *_file_arguments(program, path, line)]
    if not is_windows:
        return [program, *arguments]
    program = _windows_program(program)
    if program.lower().endswith((".bat", ".cmd")):
        return _batch_command([program, *arguments])
    return [program, *arguments]


def _default_editor() -> str:
    for name in ("nano", "vi"):
        if shutil.which(name):
            return name
    raise PersonaError("no editor was found", "set $EDITOR")


def _file_arguments(program: str, path: Path, line: int) -> list[str]:
    """An unknown editor gets only the path, since it might take a line number for a file."""
    name = PureWindowsPath(program).stem.lower()  # It takes either kind of slash.
    for names, arguments in _LINE_ARGUMENTS.items():
        if name in names.split():
            return [argument.format(path=path, line=line) for argument in arguments]
    return [str(path)]


def _windows_words(setting: str) -> list[str]:
    """Split at spaces outside quotes. A backslash is part of a path, and escapes nothing."""
    if Path(setting).is_absolute() and Path(setting).is_file():  # A path with spaces and no quotes.
        return [setting]
    if setting.startswith("'"):  # As people write it for git.
        setting = setting.replace("'", '"')
    if setting.count('"') % 2:
        raise ValueError("No closing quotation")
    return [word.replace('"', "") for word in _WINDOWS_WORD.findall(setting)]


def _windows_program(name: str) -> str:
    """Find `code.cmd` for `code`. `shutil.which` would look among the project's files first."""
    has_folder = PureWindowsPath(name).name != name
    if has_folder and name.lower().endswith(_WINDOWS_PROGRAM_ENDINGS):
        return name
    endings = ("",) if name.lower().endswith(_WINDOWS_PROGRAM_ENDINGS) else _WINDOWS_PROGRAM_ENDINGS
    folders = [""] if has_folder else [folder for folder in os.get_exec_path() if Path(folder).is_absolute()]
    for folder in folders:
        for ending in endings:
            candidate = Path(folder, name + ending)
            if candidate.is_file():
                return str(candidate)
    raise PersonaError(f"cannot start {name}: it was not found", "check $EDITOR")


def _batch_command(words: list[str]) -> str:
    """cmd.exe reads this line. Quotes keep it from running what follows an & in a file's name."""
    quoted_words = []
    for word in words:
        if "%" in word or '"' in word:
            problem = f"{PureWindowsPath(words[0]).name} cannot be given {word}, which cmd.exe would change"
            raise PersonaError(problem, "set $EDITOR to the editor's .exe")
        quoted_words.append(word if re.fullmatch(r"[\w+-]+", word) else f'"{word}"')
    return " ".join(quoted_words)
