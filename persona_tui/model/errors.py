"""The errors that a user is meant to read."""

from collections.abc import Iterator
from contextlib import contextmanager
from os import PathLike


class PersonaError(Exception):
    """A refusal, worded as `path:line:column: what is wrong; how to mend it`."""

    def __init__(
        self,
        problem: str,
        mend: str = "",
        *,
        path: str | PathLike[str] | None = None,
        line: int | None = None,
        column: int | None = None,
    ) -> None:
        super().__init__(problem)
        self.problem = problem
        self.mend = mend
        self.path = path
        self.line = line
        self.column = column

    @property
    def message(self) -> str:
        """The problem and its mend, without the place."""
        return f"{self.problem}; {self.mend}" if self.mend else self.problem

    def __str__(self) -> str:
        place = ":".join(str(part) for part in (self.path, self.line, self.column) if part is not None)
        return f"{place}: {self.message}" if place else self.message


class InvalidValueError(PersonaError, ValueError):
    """An unknown field, or a value that a field cannot hold."""


def position(text: str, offset: int) -> tuple[int, int]:
    """The line and column of an offset, both counted from 1."""
    return text.count("\n", 0, offset) + 1, offset - text.rfind("\n", 0, offset)


def error_at(text: str, offset: int, problem: str, mend: str) -> PersonaError:
    line, column = position(text, offset)
    return PersonaError(problem, mend, line=line, column=column)


@contextmanager
def located(path: str | PathLike[str]) -> Iterator[None]:
    """Name the file in errors raised by code that sees only its text."""
    try:
        yield
    except PersonaError as error:
        if error.path is None:
            error.path = path
        raise
