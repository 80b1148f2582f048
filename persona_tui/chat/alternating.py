"""Adapting to a model whose template refuses two messages in a row from one role.

A coding agent's request has such messages: the project's instructions, and then the task.
"""

import re

from persona_tui.chat.failures import ServerError
from persona_tui.model.errors import PersonaError
from persona_tui.model.patterns import lazy_pattern

_MUST_ALTERNATE = lazy_pattern(r"\balternat(?:e|ing)\b", re.IGNORECASE)


def wants_alternating_roles(problem: PersonaError | None) -> bool:
    return isinstance(problem, ServerError) and bool(_MUST_ALTERNATE.search(problem.server_message))


def with_roles_joined(messages: list[dict[str, str]]) -> list[dict[str, str]]:
    joined: list[dict[str, str]] = []
    for message in messages:
        if joined and joined[-1]["role"] == message["role"]:
            joined[-1]["content"] += f"\n\n{message['content']}"
        else:
            joined.append(dict(message))
    return joined
