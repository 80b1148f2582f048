"""The errors that are shown to the user."""

from collections.abc import Iterator
from contextlib import contextmanager
from os import PathLike


class PersonaError(Exception):
    """An error for the user, worded as `path:line:column: what is wrong; how to fix it`."""

    def __init__(
        self,
        problem: str,
        hint: str = "",
        *,
        path: str | PathLike[str] | None = None,
        line: int | None = None,
        column: int | None = None,
    ) -> None:
        super().__init__(problem)
        self.problem = problem
        self.hint = hint
        self.path = path
        self.line = line
        self.column = column

    @property
    def message(self) -> str:
        """The problem and its hint, without the place."""
        return f"{self.problem}; {self.hint}" if self.hint else self.problem

    def __str__(self) -> str:
        parts = (self.path, self.line, self.column)
        place = ":".join(str(part) for part in parts if part is not None)
        return f"{place}: {self.message}" if place else self.message


class InvalidValueError(PersonaError, ValueError):
    """An unknown field, or a value that a field cannot hold."""


class LimitError(PersonaError):
    """Input is too large or too deeply nested to be read safely. No reader may recover from it."""


def position(text: str, offset: int) -> tuple[int, int]:
    """Return the line and column of an offset, both counted from 1."""
    line = text.count("\n", 0, offset) + 1
    column = offset - text.rfind("\n", 0, offset)
    return line, column


def error_at(text: str, offset: int, problem: str, hint: str) -> PersonaError:
    line, column = position(text, offset)
    return PersonaError(problem, hint, line=line, column=column)


@contextmanager
def located(path: str | PathLike[str]) -> Iterator[None]:
    """Add the path to any PersonaError that is raised without one."""
    try:
        yield
    except PersonaError as error:
        if error.path is None:
            error.path = path
        raise
