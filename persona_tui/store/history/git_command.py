"""Running git. It never changes a repository, runs a program that one names, or reaches the network."""

import os
import subprocess
from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from pathlib import Path

from persona_tui.model.errors import PersonaError

_COMMAND = ["git", "--literal-pathspecs", "-c", "core.fsmonitor=false", "-c", "protocol.allow=never"]
_ADDED_VARIABLES = {"GIT_NO_LAZY_FETCH": "1", "GIT_ALLOW_PROTOCOL": "", "GIT_OPTIONAL_LOCKS": "0"}
_REMOVED_VARIABLES = ("GIT_DIR", "GIT_WORK_TREE", "GIT_INDEX_FILE")
"""These would point git at another repository."""
_TIMEOUT_SECONDS = 30
_NOT_FOUND = 1
"""The exit code with which `config` and `rev-parse --quiet` say that there is no such thing."""
_QUESTIONS_ABOUT_A_FOLDER = ("rev-parse", "rev-list", "config")
_remembered: ContextVar[dict[tuple[str, ...], bytes] | None] = ContextVar("git_answers", default=None)


class GitError(PersonaError):
    """Git failed, or cannot give a file's text."""


@contextmanager
def remembering_answers() -> Iterator[None]:
    """For a batch of saves, ask git about each folder once. A commit made meanwhile is imported later."""
    token = _remembered.set({})
    try:
        yield
    finally:
        _remembered.reset(token)


def run_git(folder: Path, *arguments: str, stdin: bytes = b"") -> bytes:
    """Run git in a folder, and return its output."""
    answers = _remembered.get()
    if answers is None or arguments[0] not in _QUESTIONS_ABOUT_A_FOLDER:
        return _run(folder, arguments, stdin)
    question = (str(nearest_existing(folder)), *arguments)
    if question not in answers:
        answers[question] = _run(folder, arguments, stdin)
    return answers[question]


def _run(folder: Path, arguments: tuple[str, ...], stdin: bytes) -> bytes:
    try:
        result = subprocess.run(
            [*_COMMAND, "-C", str(nearest_existing(folder)), *arguments],
            input=stdin,
            env=_environment(),
            capture_output=True,
            timeout=_TIMEOUT_SECONDS,
            check=False,
        )
    except FileNotFoundError as error:
        raise GitError("git is not installed", "install it, or add it to PATH") from error
    except subprocess.TimeoutExpired as error:
        raise GitError(f"git did not answer in {_TIMEOUT_SECONDS} seconds", "try again") from error
    except OSError as error:
        raise GitError(f"git cannot be run: {error.strerror}", "check its installation") from error
    is_not_found = result.returncode == _NOT_FOUND and not result.stderr
    if result.returncode and not is_not_found:
        reason = " ".join(decoded(result.stderr).split()) or f"exit code {result.returncode}"
        raise GitError(f"git failed ({reason})")
    return result.stdout


def git_text(folder: Path, *arguments: str, stdin: bytes = b"") -> str:
    """Run git, and return its output as stripped text."""
    return decoded(run_git(folder, *arguments, stdin=stdin))


def git_path(folder: Path, *arguments: str) -> str:
    """Run a command that prints one path, and return that path exactly."""
    return os.fsdecode(run_git(folder, *arguments).removesuffix(b"\n"))


def git_fields(folder: Path, *arguments: str) -> list[str]:
    """Run a command with the option -z, and return the fields of its output."""
    return os.fsdecode(run_git(folder, *arguments)).split("\0")


def output_start(folder: Path, size: int, *arguments: str) -> bytes:
    """Run git until it has printed `size` bytes, and return them."""
    command = [*_COMMAND, "-C", str(folder), *arguments]
    with subprocess.Popen(
        command, env=_environment(), stdout=subprocess.PIPE, stderr=subprocess.DEVNULL
    ) as process:
        assert process.stdout
        start = process.stdout.read(size)
        process.kill()
    return start


def nearest_existing(folder: Path) -> Path:
    """Return the folder or its nearest parent that exists. Deleting a persona with git deletes its folder."""
    for candidate in (folder, *folder.parents):
        if candidate.is_dir():
            return candidate
    return folder


def decoded(output: bytes) -> str:
    return output.decode(errors="replace").strip()


def _environment() -> dict[str, str]:
    inherited = {name: value for name, value in os.environ.items() if name not in _REMOVED_VARIABLES}
    return inherited | _ADDED_VARIABLES
