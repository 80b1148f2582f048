"""What the app holds whichever persona is in front: the open personas, the settings and the conversation."""

from collections.abc import Callable
from datetime import datetime
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING

from persona_tui.model.errors import PersonaError
from persona_tui.render.prompt import DEFAULT_BASE_PROMPT
from persona_tui.store.settings import Settings, load_settings
from persona_tui.ui.session import Session

if TYPE_CHECKING:
    from persona_tui.render.prompt import Conversation
    from persona_tui.ui.colleagues import Colleagues


class Desk:
    def __init__(self, session: Session | None, folder: Path | None) -> None:
        self.current = session
        """None until a persona is chosen from the library."""
        self.sessions = [session] if session else []
        self.folder = folder
        self.base_prompt = DEFAULT_BASE_PROMPT
        self.clock: datetime | None = None
        """The time that routing goes by, if it is set by hand."""
        self.colleagues: Colleagues | None = None
        self.changed: Callable[[], object] = lambda: None
        self.settings, self.settings_problem = Settings(), ""
        self.read_settings()

    @cached_property
    def conversation(self) -> "Conversation":
        """Made late, as it brings the behaviour rules with it."""
        from persona_tui.render.prompt import Conversation

        return Conversation()

    def read_settings(self) -> None:
        try:
            self.settings, self.settings_problem = load_settings(), ""
        except PersonaError as error:
            self.settings_problem = str(error)

    @property
    def routing_state(self) -> object:
        return self.colleagues.state if self.colleagues else None

    def session_at(self, real_path: Path) -> Session | None:
        return next((session for session in self.sessions if session.file.real_path == real_path), None)

    def converse(self, conversation: "Conversation") -> None:
        self.conversation = conversation
        self.changed()

    def keep_drafts(self) -> None:
        """All of them, even if one cannot be kept."""
        failures = []
        for session in self.sessions:
            try:
                session.keep_draft()
            except PersonaError as error:
                failures.append(error)
        if failures:
            raise failures[0]
