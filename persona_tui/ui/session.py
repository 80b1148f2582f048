"""One open persona. Screens change it through these methods and are told to show it again."""

import threading
from collections.abc import Awaitable, Callable, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING

from persona_tui.behavior import RULES_FILE
from persona_tui.formats.document import Document
from persona_tui.model.blocks import TEMPLATE_NAME
from persona_tui.model.errors import PersonaError
from persona_tui.model.persona import PersonaConfig
from persona_tui.render.sheet import character_sheet
from persona_tui.store.disk import signature
from persona_tui.store.drafts import Draft, UndoStack
from persona_tui.store.kept_drafts import DraftKeeper
from persona_tui.store.persona_file import PersonaFile
from persona_tui.store.templates import Link

if TYPE_CHECKING:
    from persona_tui.behavior.rules import Rules
    from persona_tui.review.scenarios import Scenario

SOURCE = "the source"
"""Where a change was made, if not in a field."""


@dataclass(frozen=True)
class Notice:
    """Something that stays on screen until it is dealt with."""

    text: str
    offer: str = ""
    accept: Callable[[], Awaitable[object]] | None = None


class Session:
    def __init__(self, file: PersonaFile) -> None:
        self.file = file
        self.seen = file.signature
        on_disk = file.read()
        self.exists = on_disk is not None
        self.draft = Draft.of(on_disk or file.defaults())
        self.steps = UndoStack()
        self.unsaved_note = ""
        self.notices: dict[str, Notice] = {}
        self.link: Link | None = None
        self.history_serial = 0
        """Goes up whenever the history may have grown."""
        self.changed: Callable[[], object] = lambda: None
        self.keeper = DraftKeeper(file)
        self._keeping = threading.Lock()
        self._abandoned = False
        self._rules_seen: tuple[int, ...] | None = None
        self._rules: Rules | None = None
        self.scenarios: Sequence[Scenario] = ()
        self.scenarios_error: PersonaError | None = None
        self._scenarios_seen: object = None

    @property
    def rules_path(self) -> Path:
        return self.file.real_path.with_name(RULES_FILE)

    @property
    def name(self) -> str:
        saved = self.draft.saved
        return self.file.path.name if saved.error else saved.persona.name or self.file.slug(saved.values)

    @property
    def persona(self) -> PersonaConfig | None:
        """None while the source is broken: there are no defaults in its stead."""
        return None if self.draft.source.error else self.file.format.persona(self.draft.values)

    @property
    def overrides(self) -> tuple[str, ...]:
        """The draft's fields that differ from its template."""
        if (
            self.link is None
            or self.draft.source.error
            or self.draft.values.get(TEMPLATE_NAME) != self.link.name
        ):
            return ()
        return self.link.overrides(self.draft.values)

    @property
    def sheet(self) -> str:
        if self.draft.source.error:
            return ""
        return character_sheet(self.file.format, self.draft.values, self.file.slug(self.draft.values))

    @property
    def rules(self) -> "Rules":
        from persona_tui.behavior.rules import default_rules

        return self._rules or default_rules()

    def edit(self, draft: Draft, place: str = SOURCE, is_typing: bool = False) -> None:
        if draft != self.draft:
            self.steps.record(self.draft, draft, place, is_typing)
            self.replace(draft)

    def edit_document(self, document: Document) -> None:
        self.edit(self.draft.with_document(document))

    def replace(self, draft: Draft) -> None:
        """A change that is not the user's to undo."""
        self.draft = draft
        self.changed()

    def history_grew(self) -> None:
        self.history_serial += 1
        self.changed()

    def post(self, name: str, notice: Notice | None) -> None:
        """Put up a notice, or with None take it down."""
        if self.notices.get(name) != notice:
            self.notices.pop(name, None)
            self.notices = {name: notice, **self.notices} if notice else self.notices
            self.changed()

    def follow_rules(self) -> None:
        """Read the author's rules if they have changed. A bad edit leaves the last good ones in force."""
        if (seen := signature(self.rules_path)) != self._rules_seen:
            from persona_tui.behavior.rules import RulesFile

            self._rules_seen = seen
            try:
                self._rules = RulesFile(self.rules_path).current()
                self.post("rules", None)
            except PersonaError as error:
                error.path = RULES_FILE
                self.post("rules", Notice(str(error)))
            self.changed()

    def follow_scenarios(self) -> None:
        if (seen := signature(path := self.file.scenarios_path)) != self._scenarios_seen:
            from persona_tui.store.sidecars import read_scenarios

            self._scenarios_seen = seen
            try:
                self.scenarios, self.scenarios_error = read_scenarios(path), None
            except PersonaError as error:
                error.path = path.name
                self.scenarios, self.scenarios_error = (), error
            self.post("scenarios", Notice(str(self.scenarios_error)) if self.scenarios_error else None)
            self.changed()

    def keep_draft(self) -> None:
        """Safe from any thread, and always writes the newest draft."""
        with self._keeping:
            if not self._abandoned:
                self.keeper.keep(self.draft)

    def abandon_draft(self) -> None:
        with self._keeping:
            self._abandoned = True
            self.keeper.discard()
