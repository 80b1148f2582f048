"""Edit, version and render the persona of an AI agent. Only the names below are public."""

from importlib import import_module
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from persona_tui.behavior.api import IntentInterpreter, ResponseShaper
    from persona_tui.model.config import PersonaConfig
    from persona_tui.model.errors import PersonaError
    from persona_tui.render.layer import BehaviorLayer
    from persona_tui.store.library.team import route
    from persona_tui.store.manager import PersonaManager

__all__ = [
    "BehaviorLayer",
    "IntentInterpreter",
    "PersonaConfig",
    "PersonaError",
    "PersonaManager",
    "ResponseShaper",
    "route",
]

# Imported on first use, so that a command pays only for what it runs.
_HOMES = {
    "BehaviorLayer": "render.layer",
    "IntentInterpreter": "behavior.api",
    "PersonaConfig": "model.config",
    "PersonaError": "model.errors",
    "PersonaManager": "store.manager",
    "ResponseShaper": "behavior.api",
    "route": "store.library.team",
}


def __getattr__(name: str) -> object:
    if name not in _HOMES:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    return getattr(import_module(f"{__name__}.{_HOMES[name]}"), name)


def __dir__() -> list[str]:
    return __all__
