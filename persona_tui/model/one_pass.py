"""Asking each question about the disk once, while a job only reads."""

from collections.abc import Callable, Hashable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from functools import wraps
from typing import Any, ParamSpec, TypeVar

Arguments = ParamSpec("Arguments")
Answer = TypeVar("Answer")

_answers: ContextVar[dict[Hashable, Any] | None] = ContextVar("answers", default=None)


@contextmanager
def one_pass() -> Iterator[None]:
    """Within this, a function marked `once_per_pass` keeps its answers. See `writing` for any write."""
    token = _answers.set({})
    try:
        yield
    finally:
        _answers.reset(token)


@contextmanager
def writing() -> Iterator[None]:
    """Within this no answer is kept, and those that a pass around it has kept are forgotten."""
    if answers := _answers.get():
        answers.clear()
    token = _answers.set(None)
    try:
        yield
    finally:
        _answers.reset(token)


def once_per_pass(function: Callable[Arguments, Answer]) -> Callable[Arguments, Answer]:
    """The arguments must be hashable, and callers must not change the answer. An error is not kept."""

    @wraps(function)
    def answer(*args: Arguments.args, **kwargs: Arguments.kwargs) -> Answer:
        answers: dict[Hashable, Answer] | None = _answers.get()
        if answers is None:
            return function(*args, **kwargs)
        question = (function, args, *kwargs.items())
        try:
            return answers[question]
        except KeyError:
            pass
        result = answers[question] = function(*args, **kwargs)
        return result

    return answer
