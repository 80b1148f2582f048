"""Edit, version and render the persona of an AI agent. Only the names below are public."""

from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from persona_tui.api import (
        BehaviorLayer,
        IntentInterpreter,
        PersonaConfig,
        PersonaError,
        PersonaManager,
        ResponseShaper,
        route,
    )

__all__ = [
    "BehaviorLayer",
    "IntentInterpreter",
    "PersonaConfig",
    "PersonaError",
    "PersonaManager",
    "ResponseShaper",
    "route",
]


def __getattr__(name: str) -> object:
    """Import the API on first use, so that the commands start without it."""
    if name not in __all__:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    from persona_tui import api

    return getattr(api, name)


def __dir__() -> list[str]:
    return __all__
