"""Choosing how a state of a persona is asked, given the app's shaping switch."""

from pathlib import Path

from persona_tui.behavior.rules import Rules
from persona_tui.formats.base import PersonaState
from persona_tui.library.asking import Speaker
from persona_tui.render.conversation import Shaping
from persona_tui.store.disk import resolved
from persona_tui.store.sidecars import rules_for
from persona_tui.ui.state import AppState, Session


def speaker_for(state: AppState, name: str, persona: PersonaState, is_shaped: bool | None = None) -> Speaker:
    """By default the open persona's switch applies, except to a persona of another runtime."""
    session = state.session
    if is_shaped is None:
        is_same_runtime = persona.format.runtime == session.file.format.runtime
        is_shaped = session.is_shaping if is_same_runtime else persona.format.is_shaped
    if not is_shaped:
        return Speaker(name, persona)
    return Speaker(name, persona, Shaping(_rules_of(persona, session), state.base_prompt))


def _rules_of(persona: PersonaState, session: Session) -> Rules:
    """A persona in another folder has its own rules, with the phrases that are its voice."""
    location = persona.format.location
    if location is None or resolved(Path(location.path)).parent == session.rules_path.parent:
        return session.rules
    return rules_for(Path(location.path))
