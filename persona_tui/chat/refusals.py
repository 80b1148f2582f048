"""Adapting a request to the parameters that a model refuses.

Hosted models differ in what they take, and change often, so this is learned from their errors.
"""

import re
from collections.abc import Mapping
from dataclasses import dataclass, field
from functools import cache
from http import HTTPStatus
from typing import TypeGuard

from persona_tui.chat.failures import PromptTooLongError, ServerError
from persona_tui.chat.server import Server
from persona_tui.model.errors import PersonaError
from persona_tui.model.patterns import lazy_pattern
from persona_tui.model.text import listed

Parameters = Mapping[str, object]

_NEWER_NAMES = {"max_tokens": "max_completion_tokens"}
# None is an error inside a stream, which is how some proxies pass a refusal on.
_REJECTION_STATUSES = (HTTPStatus.BAD_REQUEST, HTTPStatus.UNPROCESSABLE_ENTITY, None)
_OUT_OF_RANGE = lazy_pattern(
    r"too (?:large|long|small|many)|maximum|minimum|at (?:most|least)|\brange\b|between|(?:less|greater) than"
    r"|must be|[<>]=? ?[0-9]",
    re.IGNORECASE,
)
_CONFLICT = lazy_pattern(r"\bboth\b|only one", re.IGNORECASE)


@dataclass(frozen=True)
class _Refusal:
    name: str
    only_with: Parameters = field(default_factory=dict)
    """The values that were refused, if the model takes the parameter otherwise."""

    def applies_to(self, parameters: Parameters) -> bool:
        if self.name not in parameters:
            return False
        return all(parameters.get(name) == value for name, value in self.only_with.items())

    @property
    def new_name(self) -> str | None:
        """The name to send the value under, or None if it is left out."""
        return None if self.only_with else _NEWER_NAMES.get(self.name)

    @property
    def description(self) -> str:
        if len(self.only_with) > 1:
            others = [name for name in self.only_with if name != self.name]
            return f"{self.name} beside {listed(others, 'and')}"
        if self.only_with:
            return f"this value of {self.name}"
        return self.name


@dataclass
class _Memory:
    refusals: list[_Refusal] = field(default_factory=list)
    reported: list[_Refusal] = field(default_factory=list)


@cache
def memory_of(base_url: str, api_version: str, model: str) -> _Memory:
    """Return what is known about a model. It lasts as long as the process."""
    return _Memory()


class AdaptedParameters:
    """The parameters of one request, without those that the model is known to refuse."""

    def __init__(self, server: Server, wanted: Parameters) -> None:
        self.current = dict(wanted)
        self._memory = memory_of(server.base_url, server.api_version, server.model)
        self._applied: list[_Refusal] = []
        self._learned: list[_Refusal] = []
        for refusal in self._memory.refusals:
            if refusal.applies_to(self.current):
                self._apply(refusal)

    def adapt_to(self, problem: PersonaError | None) -> bool:
        """Drop or rename the parameter that an error refuses. Return whether there is one."""
        if not _is_rejection(problem):
            return False
        refusal = _refusal_in(problem, self.current)
        if refusal is None:
            self._forget_learned()
            return False
        self._apply(refusal)
        if refusal not in self._memory.refusals:
            self._memory.refusals.append(refusal)
            self._learned.append(refusal)
        return True

    def new_warnings(self) -> list[str]:
        """Describe the changes that the user has not been told of yet."""
        warnings = []
        dropped = []
        for refusal in self._applied:
            if refusal in self._memory.reported:
                continue
            self._memory.reported.append(refusal)
            if refusal.new_name is None:
                dropped.append(refusal.description)
            elif refusal.new_name in self.current:
                warnings.append(f"this server does not take {refusal.name}, so {refusal.new_name} is sent")
            else:
                dropped.append(refusal.name)
        if dropped:
            warnings.append(
                f"this server does not take {listed(dropped, 'or')}, so the reply is made without"
            )
        return warnings

    def _apply(self, refusal: _Refusal) -> None:
        value = self.current.pop(refusal.name)
        if refusal.new_name:
            self.current[refusal.new_name] = value
        self._applied.append(refusal)

    def _forget_learned(self) -> None:
        """The request is rejected even so. Its error may have named a parameter only in passing."""
        for refusal in self._learned:
            self._memory.refusals.remove(refusal)
            self._applied.remove(refusal)
        self._learned.clear()


def _is_rejection(problem: PersonaError | None) -> TypeGuard[ServerError]:
    if not isinstance(problem, ServerError) or isinstance(problem, PromptTooLongError):
        return False
    return problem.status in _REJECTION_STATUSES


def _refusal_in(error: ServerError, sent: Parameters) -> _Refusal | None:
    """Find one refused parameter. A message that names several may be listing those that it accepts."""
    named = _named_in(error.server_message, sent)
    if len(named) > 1 and _CONFLICT.search(error.server_message):
        return _Refusal(named[-1], {name: sent[name] for name in named})
    name = error.parameter
    if not name and named:
        name = named[0]
    if name not in sent:
        return None
    if _OUT_OF_RANGE.search(error.server_message) and not name.startswith("stream"):
        return _Refusal(name, {name: sent[name]})
    return _Refusal(name)


def _named_in(message: str, sent: Parameters) -> list[str]:
    """Return the parameters that a message names, in its order."""
    named = []
    for word in re.findall(r"\w+", message):
        # Many errors speak of the stream, so that parameter counts only in the error's own field.
        if word in sent and word != "stream" and word not in named:
            named.append(word)
    return named
