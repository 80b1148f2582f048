"""The app's state: a `Session` for each open persona, and the `AppState` that holds them.

Widgets keep no state that matters. Screens change it here, and every change has them show it again.
"""

import os
import threading
from collections.abc import Awaitable, Callable, Sequence
from dataclasses import replace
from datetime import datetime
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple

from persona_tui.behavior.file_name import RULES_FILE
from persona_tui.edits.draft import Draft
from persona_tui.edits.undo import UndoStack
from persona_tui.formats.document import Document
from persona_tui.model.blocks import TEMPLATE_NAME
from persona_tui.model.errors import PersonaError
from persona_tui.model.file_signature import signature
from persona_tui.model.persona import PersonaConfig
from persona_tui.render.conversation import Conversation, Shaping
from persona_tui.render.prompt import DEFAULT_BASE_PROMPT
from persona_tui.render.sheet import character_sheet
from persona_tui.store.disk import resolved
from persona_tui.store.kept_drafts import DraftKeeper
from persona_tui.store.persona_file import PersonaFile
from persona_tui.store.scenario_files import possible_scenarios_paths, scenarios_path
from persona_tui.store.settings import Settings, load_settings
from persona_tui.store.template_link import Link
from persona_tui.ui.keymap import Keymap
from persona_tui.ui.scopes import ScreenId

if TYPE_CHECKING:
    from persona_tui.behavior.rules import Rules
    from persona_tui.edits.variants import Variant
    from persona_tui.library.review_progress import ReviewProgress, ReviewTarget
    from persona_tui.scenarios.scenario import Scenario
    from persona_tui.store.conversations import TurnReply
    from persona_tui.store.kept_replies import KeptReply
    from persona_tui.ui.replies.live_reply import LiveReply

SOURCE = "the source"  # Used in place of a field's name, for an edit or a position in the source view.


class Observable:
    """Calls its subscribers at once. A Textual `Signal` would delay the calls, or hide their exceptions."""

    def __init__(self) -> None:
        self._subscribers: list[Callable[[], object]] = []

    def subscribe(self, subscriber: Callable[[], object]) -> None:
        self._subscribers.append(subscriber)

    def publish(self) -> None:
        for subscriber in self._subscribers:
            subscriber()


class Notice(NamedTuple):
    """A warning that stays in the banner until it is resolved, and optionally a flow that resolves it."""

    text: str
    fix_label: str = ""
    fix: Callable[[], Awaitable[object]] | None = None


class Session(Observable):
    """One open persona: its draft, undo stack and notices, and the rules and scenarios beside its file."""

    def __init__(self, file: PersonaFile) -> None:
        super().__init__()
        self.file = file
        self.file_signature = file.signature  # As of the last time the file was read.
        on_disk = file.read()
        self.exists = on_disk is not None
        self.was_removed = False  # Set once a file that was on the disk is found to be gone.
        self.draft = Draft.of(on_disk or file.defaults())
        self.undo_stack = UndoStack()
        self.unsaved_note = ""  # The note of a save that failed, to offer again.
        self.is_shaping = file.format.is_shaped
        self.notices: dict[str, Notice] = {}
        self.template_link: Link | None = None
        self.history_serial = 0  # Incremented whenever the history may have changed.
        self.keeper = DraftKeeper(file)
        self.editor_copies: dict[Path, object] = {}  # Files that $EDITOR may still save, with signatures.
        self.scenarios: Sequence[Scenario] = ()
        self.scenarios_error: PersonaError | None = None
        self.conversation = Conversation()
        self.turn_replies: Sequence[TurnReply] = ()  # Each variant's replies to its turns, oldest first.
        self.variants: Sequence[Variant] = ()  # Empty until `replies.variants.load` has read them.
        self.are_variants_loaded = False
        self.variant_parent: Document | None = None  # The next variant is named by its changes from this.
        self._autosave_lock = threading.Lock()
        self._is_discarded = False
        self._rules: Rules | None = None
        self._rules_signature: object = None
        self._scenarios_signatures: list[object] = []

    @property
    def name(self) -> str:
        saved = self.draft.saved
        if saved.error:
            return self.file.path.name
        return saved.persona.name or self.file.slug(saved.values)

    @property
    def persona(self) -> PersonaConfig | None:
        """None while the source has an error."""
        if self.draft.source.error:
            return None
        return self.file.format.persona(self.draft.values)

    @property
    def overrides(self) -> tuple[str, ...]:
        """The names of the draft's fields that differ from its template."""
        link = self.template_link
        if link is None or self.draft.source.error or self.draft.values.get(TEMPLATE_NAME) != link.name:
            return ()
        return link.overrides(self.draft.values)

    @property
    def sheet(self) -> str:
        """The draft's character sheet. Empty while the source has an error."""
        if self.draft.source.error:
            return ""
        return character_sheet(self.draft, self.file.slug(self.draft.values))

    @property
    def scenarios_path(self) -> Path:
        return scenarios_path(self.file.path)

    @property
    def rules_path(self) -> Path:
        return resolved(self.file.path).with_name(RULES_FILE)

    @property
    def rules(self) -> "Rules":
        from persona_tui.behavior.rules import default_rules

        return self._rules or default_rules()

    @cached_property
    def added_messages(self) -> tuple[str, ...]:
        """The messages typed in Compare or the timeline. They are read on first use."""
        from persona_tui.store.added_messages import load_messages

        return load_messages(self.file.real_path)

    def add_message(self, message: str) -> None:
        if message not in self.added_messages:
            self._set_added_messages((*self.added_messages, message))

    def remove_message(self, message: str) -> None:
        self._set_added_messages(tuple(added for added in self.added_messages if added != message))

    def _set_added_messages(self, messages: tuple[str, ...]) -> None:
        from persona_tui.store.added_messages import keep_messages

        self.added_messages = messages
        try:
            keep_messages(self.file.real_path, messages)
            self.clear_notices("messages")
        except PersonaError as error:
            self.set_notice("messages", Notice(f"{error}."))
        self.publish()

    def edit(self, draft: Draft, field: str = SOURCE, is_typing: bool = False) -> None:
        """Change the draft in a way that can be undone."""
        if draft != self.draft:
            self.undo_stack.record(self.draft, draft, field, is_typing)
            self.set_draft(draft)

    def edit_document(self, document: Document) -> None:
        self.edit(self.draft.with_document(document))

    def set_draft(self, draft: Draft) -> None:
        """Change the draft without adding an undo step."""
        self.draft = draft
        self.publish()

    def history_changed(self) -> None:
        self.history_serial += 1
        self.publish()

    def set_notice(self, name: str, notice: Notice) -> None:
        """Add or replace a notice. The newest comes first."""
        if self.notices.get(name) != notice:
            self.notices.pop(name, None)
            self.notices = {name: notice, **self.notices}
            self.publish()

    def clear_notices(self, *names: str) -> None:
        for name in names:
            if self.notices.pop(name, None):
                self.publish()

    def reload_rules(self) -> None:
        """Read the rules file if it has changed. If it is invalid, the last valid rules still apply."""
        rules_signature = signature(self.rules_path)
        if rules_signature == self._rules_signature:
            return
        from persona_tui.behavior.rules_file import RulesFile

        self._rules_signature = rules_signature
        try:
            self._rules = RulesFile(self.rules_path).current()
            self._clean_replies_again()
            self.clear_notices("rules")
        except PersonaError as error:
            error.path = RULES_FILE
            self.set_notice("rules", Notice(str(error)))
        self.publish()

    def _clean_replies_again(self) -> None:
        """Have the chat show its replies as the new rules leave them."""
        if not self.turn_replies:
            return
        from persona_tui.behavior.clean import clean

        replies = []
        for reply in self.turn_replies:
            cleaned = None if reply.cleaned is None else clean(reply.text, self.rules).text
            replies.append(replace(reply, cleaned=cleaned))
        self.turn_replies = replies

    def reload_scenarios(self) -> None:
        """Read the scenario file if it has changed."""
        signatures = self._read_scenario_signatures()
        if signatures == self._scenarios_signatures:
            return
        from persona_tui.store.sidecars import read_scenarios

        self._scenarios_signatures = signatures
        path = self.scenarios_path
        try:
            self.scenarios = read_scenarios(path)
            self.scenarios_error = None
            self.clear_notices("scenarios")
        except PersonaError as error:
            error.path = path.name
            self.scenarios = ()
            self.scenarios_error = error
            self.set_notice("scenarios", Notice(str(error)))
        self.publish()

    def _read_scenario_signatures(self) -> list[object]:
        """Return the signatures of every file that might hold the scenarios, and of their folder.

        Finding out which of them does may read other personas, which is too slow for every poll.
        """
        paths = possible_scenarios_paths(self.file.path)
        signatures: list[object] = [signature(path) for path in paths if os.path.lexists(path)]
        if signatures:
            signatures.append(signature(paths[0].parent))
        return signatures

    def autosave(self) -> None:
        """Write a recovery copy of the newest draft. Safe to call from any thread."""
        with self._autosave_lock:
            if not self._is_discarded:
                self.keeper.keep(self.draft)

    def discard_autosave(self) -> None:
        """Delete the recovery copy, and write no more."""
        with self._autosave_lock:
            self._is_discarded = True
            self.keeper.discard()


class NoPersonaError(PersonaError):
    """The current persona was asked for while none is open."""


class AppState(Observable):
    """What all personas share. It also publishes each change to any of its sessions."""

    def __init__(self, session: Session | None, folder: Path | None) -> None:
        super().__init__()
        self.current = session  # None until a persona is chosen in the library.
        self.sessions: list[Session] = []
        self.folder = folder
        self.is_new_user = False  # On the first run, or while the default persona has never been changed.
        self.base_prompt = DEFAULT_BASE_PROMPT
        self.clock: datetime | None = None  # The time for routing, if the user has set one.
        self.live_reply: LiveReply | None = None  # The reply that was last asked for in a conversation.
        self.last_key_time = 0.0
        self.last_screen = ScreenId.EDIT  # Where leaving the library returns to.
        self.screen_before_compare = ScreenId.EDIT
        self.screen_before_review = ScreenId.LIBRARY
        self.review_target: ReviewTarget | None = None  # Set if the app was started for a review.
        self.reviews: dict[Path, ReviewProgress] = {}  # The last review of each folder or file.
        self.unkept_replies: dict[str, KeptReply] = {}  # Those that failed or could not be stored, by key.
        self.replies_serial = 0  # Incremented when the cache of replies is cleared.
        self.settings = Settings()
        self.keymap = Keymap()
        self._settings_problem = ""
        self._keys_problem = ""
        self.reload_settings()
        self._load_keymap()
        if session:
            self.add_session(session)

    @property
    def session(self) -> Session:
        """The current persona, for code that runs only when there is one."""
        if self.current is None:
            raise NoPersonaError("No persona is open", "open one first")
        return self.current

    @property
    def first_screen(self) -> ScreenId:
        if self.review_target:
            return ScreenId.REVIEW
        return ScreenId.EDIT if self.current else ScreenId.LIBRARY

    @property
    def settings_warning(self) -> str:
        """Says what in the settings is not applied, and why. Empty if all of it is."""
        return self._settings_problem or self._keys_problem

    @property
    def conversation(self) -> Conversation:
        """The current persona's conversation, which Edit's chat and the playground share."""
        return self.session.conversation

    def set_conversation(self, conversation: Conversation) -> None:
        self.session.conversation = conversation
        self.session.publish()

    def carry_conversation_to(self, session: Session) -> None:
        """Give the current messages to a persona that has had no replies. The replies never go with them."""
        if self.current and self.conversation.messages and not session.conversation.replies:
            session.conversation = replace(self.conversation, replies={})

    @property
    def added_messages(self) -> tuple[str, ...]:
        return self.session.added_messages

    def forget_replies(self) -> None:
        """Call this after clearing the cache, so that no screen still shows what it held."""
        self.unkept_replies.clear()
        self.replies_serial += 1
        self.publish()

    @property
    def shaping(self) -> Shaping | None:
        """What is added to the current persona's requests. None while shaping is off."""
        if not self.session.is_shaping:
            return None
        return Shaping(self.session.rules, self.base_prompt)

    def add_session(self, session: Session) -> None:
        self.sessions.append(session)
        session.subscribe(self.publish)

    def session_at(self, real_path: Path) -> Session | None:
        for session in self.sessions:
            if session.file.real_path == real_path:
                return session
        return None

    def reload_settings(self) -> None:
        """Read the settings again. If they are invalid, the last valid ones still apply."""
        try:
            self.settings = load_settings()
            self._settings_problem = ""
        except PersonaError as error:
            self._settings_problem = str(error)

    def _load_keymap(self) -> None:
        try:
            self.keymap = Keymap.from_settings(self.settings.keys)
            self._keys_problem = self.keymap.warning
        except PersonaError as error:
            self._keys_problem = f"{error}. Until then the default keys apply."

    def autosave_all(self) -> None:
        """Autosave every session, even if one fails. Then raise the first failure."""
        failures = []
        for session in self.sessions:
            try:
                session.autosave()
            except PersonaError as error:
                failures.append(error)
        if failures:
            raise failures[0]
