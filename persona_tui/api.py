"""The public Python API. Programs rely on these names, and on nothing in any other module."""

import os
import warnings
from collections.abc import Iterable, Mapping
from datetime import datetime
from pathlib import Path
from typing import TYPE_CHECKING, Any, NamedTuple

from persona_tui.behavior.classify import read_intent, read_tone, read_urgency
from persona_tui.behavior.guidelines import guidelines, should_be_concise, tone_adaptation
from persona_tui.behavior.rules_file import RulesFile
from persona_tui.edits.draft import Draft
from persona_tui.formats.document import Document
from persona_tui.model.errors import PersonaError, located
from persona_tui.model.field_names import from_object
from persona_tui.model.fields import Value
from persona_tui.model.persona import PersonaConfig
from persona_tui.render.prompt import guideline_text, shaped, system_prompt
from persona_tui.review.diffs.patch import unified
from persona_tui.review.masking.secrets import new_secrets, secret_warning
from persona_tui.store.agent_guard import is_definition_file
from persona_tui.store.history.revisions import History
from persona_tui.store.locations import library_folder
from persona_tui.store.persona_file import PersonaFile

if TYPE_CHECKING:
    from persona_tui.store.save import Change, Saved

__all__ = [
    "BehaviorLayer",
    "IntentInterpreter",
    "PersonaConfig",
    "PersonaError",
    "PersonaManager",
    "ResponseShaper",
    "route",
]


class _Update(NamedTuple):
    """An unsaved change to a field."""

    seen: Value
    """The value that the caller last saw in the file."""
    new: Value


class PersonaManager:
    """Loads, edits and saves one persona file. A missing file gives the defaults; a broken one raises."""

    def __init__(self, persona_path: str | os.PathLike[str] | None = None) -> None:
        self._given_path = persona_path
        self._file = PersonaFile(persona_path)
        self._seen = self._file.load()
        self._updates: dict[str, _Update] = {}

    @property
    def path(self) -> Path:
        return self._file.path

    @property
    def backup_dir(self) -> Path:
        return self._file.backups.folder

    @property
    def version(self) -> int:
        return self._file.load().persona.version

    def get_persona(self) -> PersonaConfig:
        """Return a copy of the persona as the file has it now, with any updates that are not yet saved."""
        return self._file.format.persona(self._current_values())

    def get_system_prompt_prefix(self) -> str:
        self._seen = self._file.load()
        return system_prompt(Draft(self._seen, self._seen, self._new_values())).text

    def update(self, /, **kwargs: Any) -> None:
        """Change fields until the next `save`. An unknown field or a wrong type raises ValueError.

        A block, such as `profile`, takes a dict that replaces it. A dotted name sets one field inside it.
        """
        accepted: dict[str, Value] = {}
        for name, given in kwargs.items():
            values = {**self._seen.values, **self._new_values(), **accepted}
            accepted |= from_object(self._file.format.fields, values, name, given)
        for name, value in accepted.items():
            earlier = self._updates.get(name)
            seen = earlier.seen if earlier else self._seen.values[name]
            self._updates[name] = _Update(seen, value)

    def save(self) -> None:
        """Write the updates and add 1 to `version`.

        Other writers' changes are kept. If one has changed an updated field, nothing is written:
        PersonaError is raised and that update is withdrawn, so that it can be made again.
        It is also raised if the updates would stop the file's runtime from loading it.
        """
        self._refuse_folder()
        self._after_save(self._file.save(self._plan))

    def reset(self) -> None:
        """Save the default values. `version` goes on counting."""
        self._refuse_folder()
        self._after_save(self._file.reset())

    def rollback(self) -> Path | None:
        """Put back the newest backup as it is, and return its path. None if there is no backup."""
        result = self._file.rollback()
        if result is None:
            return None
        saved, backup_path = result
        self._after_save(saved)
        return backup_path

    def diff(self) -> str:
        """Return a unified diff from the newest backup to the file. Empty if there is no backup."""
        backup = self._file.newest_backup()
        current = self._file.read()
        if backup is None:
            return ""
        path, document = backup
        current_text = current.text if current else ""
        return unified(document.text, current_text, path.name, self.path.name)

    def list_backups(self) -> list[Path]:
        """Return the backups, oldest first."""
        return self._file.backups.paths()

    def get_audit_log(self) -> list[dict[str, Any]]:
        """Return the audit log, oldest first."""
        return self._file.audit_log()

    def is_definition_file(self, path: str | os.PathLike[str]) -> bool:
        """Return whether writing to `path` could change this persona. A runtime can deny it to agents."""
        return is_definition_file(self._file, self._file.read(), path)

    def _current_values(self) -> dict[str, Value]:
        self._seen = self._file.load()
        return {**self._seen.values, **self._new_values()}

    def _new_values(self) -> dict[str, Value]:
        return {name: update.new for name, update in self._updates.items()}

    def _refuse_folder(self) -> None:
        if not self._file.exists:
            from persona_tui.library.discovery import refuse_folder_of_personas  # It is slow to import.

            refuse_folder_of_personas(self._given_path, self._file)

    def _refuse_conflicts(self, current: Document) -> None:
        """Withdraw each update to a field that another writer has changed, and raise if there was one."""
        withdrawn = {}
        for name, update in list(self._updates.items()):
            if current.values[name] not in (update.seen, update.new):
                withdrawn[name] = update.new
                del self._updates[name]
        if withdrawn:
            assignments = ", ".join(f"{name}={value!r}" for name, value in withdrawn.items())
            problem = f"another writer changed {', '.join(withdrawn)}, so {assignments} was not saved"
            raise PersonaError(problem, "read it again with get_persona(), then update and save")

    def _plan(self, current: Document, _: History) -> "Change | None":
        from persona_tui.edits.named_edits import Edits  # A program that only reads has no need of these.
        from persona_tui.library.edit import plan_file
        from persona_tui.store.save import Change

        with located(self.path):
            self._refuse_conflicts(current)
        # `force` lets a secret be saved. The API warns about it, and leaves the decision to the program.
        change = plan_file(self._file, current, Edits(values=self._new_values(), force=True))
        document = change.after
        if change.generated:
            warnings.warn(f"{self.path}: {change.generated.warning}", stacklevel=4)
        for key in new_secrets(current.text, document.text):
            warnings.warn(secret_warning(key), stacklevel=4)
        if document == current and self._file.exists and not document.format.has_bookkeeping:
            return None
        return Change(document)

    def _after_save(self, saved: "Saved") -> None:
        self._seen = saved.document
        self._updates.clear()
        for warning in saved.warnings:
            warnings.warn(warning, stacklevel=3)


Context = Mapping[str, object] | None


class BehaviorLayer:
    """Shapes a system prompt from a persona and the state of the conversation.

    `rules` is the path of a `behavior.yaml`, which is read again whenever it changes.
    """

    def __init__(
        self, persona: PersonaConfig | None = None, *, rules: str | os.PathLike[str] | None = None
    ) -> None:
        self._persona = persona
        self._rules = RulesFile(rules)

    def analyze_user_tone(self, messages: Iterable[Mapping[str, object]] | None) -> str:
        """The tone of the last five messages whose role is `user`."""
        texts = [_text(message.get("content")) for message in messages or () if message.get("role") == "user"]
        return read_tone(texts, self._rules.current()).label

    def shape_system_prompt(self, base_prompt: str, context: Context = None) -> str:
        """The base prompt as it is, then the persona, then this turn's guidelines."""
        turn_guidelines = guidelines(context, self._persona, self._rules.current())
        return shaped(base_prompt, self._persona, turn_guidelines).text

    def get_response_guidelines(self, context: Context = None) -> str:
        """This turn's guidelines, a bullet a line."""
        return guideline_text(guidelines(context, self._persona, self._rules.current()))

    def should_be_concise(self, context: Context = None) -> bool:
        """True from the tenth turn, for a brief user, and when urgency is high."""
        return should_be_concise(context)

    def get_tone_adaptation(self, user_tone: str) -> str:
        """The guideline for a tone, or an empty string for an unknown one."""
        return tone_adaptation(user_tone, self._rules.current())


def _text(content: object) -> str:
    """A message's text. Chat APIs also give content as a list of parts, or as None."""
    if isinstance(content, str):
        return content
    if not isinstance(content, list):
        return ""
    texts = []
    for part in content:
        if isinstance(part, Mapping):
            texts.append(_text(part.get("text")))
        else:
            texts.append(_text(part))
    return "\n".join(texts)


class IntentInterpreter:
    """Labels a message. `rules` is the path of a `behavior.yaml`, which is re-read when it changes."""

    def __init__(self, *, rules: str | os.PathLike[str] | None = None) -> None:
        self._rules = RulesFile(rules)

    def classify_intent(self, user_input: str) -> str:
        """The first of the ten intents that matches, or "question" if none does.

        That default adds no guideline when it is put in a context as it was returned.
        """
        return read_intent(user_input or "", self._rules.current()).context_value

    def extract_urgency(self, user_input: str) -> str:
        """One of "high", "medium" and "low"."""
        return read_urgency(user_input or "", self._rules.current()).label


class ResponseShaper:
    """Cleans a reply. `rules` is the path of a `behavior.yaml`, which is re-read when it changes."""

    def __init__(self, *, rules: str | os.PathLike[str] | None = None) -> None:
        self._rules = RulesFile(rules)

    def shape_response(
        self,
        response: str,
        persona: PersonaConfig | None = None,
        context: Mapping[str, object] | None = None,
    ) -> str:
        """The reply without its filler. Code is never touched. `persona` and `context` have no effect."""
        from persona_tui.behavior.clean import clean  # Only cleaning needs the Markdown parser.

        return clean(response or "", self._rules.current()).text

    def detect_robotic_patterns(self, text: str) -> list[str]:
        """The filler in a reply, in order. `shape_response` removes it, unless nothing would be left."""
        from persona_tui.behavior.clean import find_filler

        return [filler.text.strip() for filler in find_filler(text or "", self._rules.current())]


def route(
    message: str,
    folder: str | os.PathLike[str] | None = None,
    *,
    at: datetime | str | None = None,
    semantic: bool = True,
) -> list[dict[str, object]]:
    """Return who answers a message, among the personas under `folder` or else in the library.

    Each is `{slug, weight, reason}`, heaviest first. With no personas the list is empty, and the base
    personality answers. Matching by meaning takes part once its model has been downloaded.
    """
    from persona_tui.library.discovery import require_folder  # Most programs do not route.
    from persona_tui.library.routing import RoutingPool, as_json, ready_scorer
    from persona_tui.routing import matching
    from persona_tui.routing.hours import parse_time

    root = library_folder() if folder is None else require_folder(os.fspath(folder))
    pool = RoutingPool.under(root)
    for problem in pool.problems:
        warnings.warn(f"left out of the routing: {problem}", stacklevel=2)
    scorer = ready_scorer() if semantic else None
    if isinstance(at, str):
        at = parse_time(at)
    when = at or datetime.now().astimezone()
    return as_json(matching.route(message, list(pool.members.values()), when, scorer))
