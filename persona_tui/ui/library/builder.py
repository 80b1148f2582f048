"""The builder: six questions, then a summary from which each can be asked again."""

import asyncio
import os
from dataclasses import dataclass, field

from persona_tui.formats.document import Document
from persona_tui.model.errors import PersonaError
from persona_tui.model.fields import PROSE, Value, items_of, number_in, split_commas
from persona_tui.model.routing import (
    BASE_WEIGHT,
    DEFAULT_WEIGHT,
    DOMAINS,
    KEYWORDS,
    NO_KEYWORDS,
    SKILLS,
    suggested_skills,
    why_generic,
)
from persona_tui.model.text import quoted, shortened, slug_of
from persona_tui.review.changes import new_secrets, secret_warning
from persona_tui.store import templates
from persona_tui.store.library.create import create_persona
from persona_tui.store.locations import abbreviated, data_folder
from persona_tui.store.workspace import Workspace, free_name
from persona_tui.ui.base import BaseApp
from persona_tui.ui.library.jobs import opened_folder, report
from persona_tui.ui.library.steps import BACK, OTHER, Checklist, TextStep
from persona_tui.ui.widgets.dialogs import Option, Question, labelled_menu

_STEPS = {
    "name": ("Name", "What is it called?"),
    DOMAINS: ("Domains", "What does it know about? Put commas between: code, architecture."),
    "tone": ("Voice", "How does it sound? Put commas between: technical, direct."),
    KEYWORDS: ("Keywords", "Which words in a message call it up? Put commas between: deploy, bug."),
    SKILLS: ("Skills", "Space ticks a skill. Only those in {} can be given; nothing is installed."),
    BASE_WEIGHT: ("Weight", "From 0 to 1: its say when several answer, and its claim when none matches."),
}
_FORMATS = {"missy": "persona.yaml", "bastion": "SOUL.md, for Bastion"}
_FILLED = (DOMAINS, "tone", KEYWORDS, BASE_WEIGHT)
_SUMMARY = len(_STEPS)
_TEMPLATE = Option("From a template…", "f9")


@dataclass
class _Answers:
    typed: dict[str, str] = field(default_factory=dict)
    accepted: set[str] = field(default_factory=set)
    """The generic keywords that were confirmed."""
    template: str | None = None
    from_template: dict[str, str] = field(default_factory=dict)
    """The answers that it filled in."""
    format: str | None = None
    skills: tuple[str, ...] | None = None


class Builder:
    """The answers outlast a cancel, so that none is typed twice."""

    def __init__(self, app: BaseApp) -> None:
        self.app = app
        self.answers = _Answers()

    @property
    def workspace(self) -> Workspace:
        folder = opened_folder(self.app.desk) or data_folder()
        return Workspace(folder.parent if folder.name == "personas" else folder)

    @property
    def format(self) -> str:
        return self.answers.format or ("bastion" if self.workspace.runtime() else "missy")

    async def run(self) -> None:
        step: int | None = 0
        while step is not None and step < _SUMMARY:
            move = await self._ask(step)
            step = None if move is None else max(0, step + move)
        while step is not None and await self._summary():
            pass

    def _value(self, name: str) -> Value:
        if name == SKILLS:
            return self.answers.skills or ()
        text = self.answers.typed.get(name, "").strip()
        if name == "name" and not text:
            raise PersonaError("It needs a name", "type one")
        if name == BASE_WEIGHT:
            weight = number_in(text) if text else DEFAULT_WEIGHT
            if weight is None or not 0 <= weight <= 1:
                raise PersonaError(
                    f"{quoted(text)} is not a weight", "give a number from 0 to 1, such as 0.8"
                )
            return abs(weight)
        if keys := new_secrets("", text):
            raise PersonaError(secret_warning(keys[0]), "remove it")
        return text if name == "name" else split_commas(text)

    async def _ask(self, step: int) -> int | None:
        """How many steps to move on by. None if the user has cancelled."""
        name, (label, question) = list(_STEPS.items())[step]
        title, problem = f"New persona · {step + 1} of {_SUMMARY + 1} · {label}", ""
        if name == SKILLS:
            return await self._ask_skills(title, question)
        while True:
            is_weight = name == BASE_WEIGHT
            value = self.answers.typed.get(name, str(DEFAULT_WEIGHT) * is_weight)
            dialog = TextStep(title, question + problem, value, BACK if step else _TEMPLATE, is_weight)
            answer = await self.app.ask(dialog)
            self.answers.typed[name] = dialog.box.value
            if answer is None:
                return None
            if dialog.pressed == OTHER and step:
                return -1
            if dialog.pressed == OTHER:
                await self._ask_template()
                problem = f"\nIt starts from the template {self.answers.template}." * bool(
                    self.answers.template
                )
                continue
            try:
                items = items_of(self._value(name))
                problem = await self._confirm_keywords(items) if name == KEYWORDS else ""
            except PersonaError as error:
                problem = f"\n⚠ {error.message}."
            if not problem:
                return 1

    async def _confirm_keywords(self, keywords: tuple[str, ...]) -> str:
        """What to say when asking again, if that is needed."""
        if not keywords:
            options = [Option("Go on without", "y"), Option("Add one", "n")]
            answer = await self.app.ask(Question("No keywords", f"Warning: {NO_KEYWORDS}.", options))
            return "" if answer == 0 else "\nType at least one."
        for keyword in (k for k in keywords if why_generic(k) and k not in self.answers.accepted):
            text = f"It {why_generic(keyword)}, so it may call this persona up for almost any message."
            options = [Option("Remove it", "n"), Option("Keep it", "y")]
            answer = await self.app.ask(Question(f"Keep the keyword {quoted(keyword)}?", text, options))
            if answer == 0:
                self.answers.typed[KEYWORDS] = ", ".join(other for other in keywords if other != keyword)
                return f"\n{quoted(keyword)} is removed. Type another in its place, or go on."
            if answer is None:
                return f"\n{quoted(keyword)} is still to be kept or removed."
            self.answers.accepted.add(keyword)
        return ""

    async def _ask_skills(self, title: str, question: str) -> int | None:
        present = self.workspace.skills()
        suggested = suggested_skills(items_of(self._value(DOMAINS)), present)
        items = [
            (skill, "suggested" * (skill in suggested))
            for skill in sorted(present, key=lambda s: s not in suggested)
        ]
        folder = abbreviated(self.workspace.skills_folder)
        text = (
            question.format(folder)
            if present
            else f"There are no skills in {folder}, and nothing is installed for you."
        )
        if absent := [skill for skill in suggested if skill not in present]:
            text += f"\nWould suit it, but not there: {', '.join(absent)}."
        dialog = Checklist(
            title, text, items, suggested if self.answers.skills is None else self.answers.skills
        )
        if (skills := await self.app.ask(dialog)) is None:
            return None
        self.answers.skills = skills
        return -1 if dialog.pressed == OTHER else 1

    async def _ask_template(self) -> None:
        found = [one for one in await asyncio.to_thread(templates.all_templates) if not one.document.error]
        items = [*((one.name, shortened(one.summary, 46)) for one in found), ("None", "start from nothing")]
        if (chosen := await self.app.ask(labelled_menu("Start from", items))) is None:
            return
        answers, values = self.answers, found[chosen].document.values if chosen < len(found) else {}
        own = {
            name: text for name, text in answers.typed.items() if text != answers.from_template.get(name, "")
        }
        answers.template = found[chosen].name if values else None
        answers.from_template = {
            name: ", ".join(items_of(values[name])) for name in _FILLED if values.get(name)
        }
        answers.typed = answers.from_template | own

    async def _summary(self) -> bool:
        """Whether to show it again."""
        values, collection = {name: self._value(name) for name in _STEPS}, self.workspace.root / "personas"
        wanted = slug_of(str(values["name"]))
        slug = free_name(wanted, lambda name: os.path.lexists(collection / name))
        text = f"It goes in {abbreviated(collection / slug)}" + f", as {wanted} is taken" * (slug != wanted)
        items = [
            ("Create it", "or choose a line to change it"),
            *(
                (label, shortened(", ".join(items_of(values[name])), 90) or "(none)")
                for name, (label, _) in _STEPS.items()
            ),
            ("Template", self.answers.template or "(none)"),
            ("Format", _FORMATS[self.format]),
        ]
        chosen = await self.app.ask(
            labelled_menu(f"New persona · {_SUMMARY + 1} of {_SUMMARY + 1} · Summary", items, f"{text}.")
        )
        if chosen == 0:
            await self._create(values)
        elif chosen is not None and chosen <= _SUMMARY:
            before = dict(self.answers.typed)
            if await self._ask(chosen - 1) != 1:
                self.answers.typed = before
        elif chosen == _SUMMARY + 1:
            await self._ask_template()
        elif chosen:
            self.answers.format = next(name for name in _FORMATS if name != self.format)
        return bool(chosen)

    async def _create(self, values: dict[str, Value]) -> None:
        name, template = str(values["name"]), self.answers.template

        def edit(document: Document) -> Document:
            """An empty answer is left out, unless it takes away what the template gave."""
            needed = {KEYWORDS, *(key for key, value in document.values.items() if template and value)}
            given = (key for key in values if key in document.values and (values[key] != () or key in needed))
            return document.with_values({key: values[key] for key in given})

        created = await asyncio.to_thread(create_persona, name, self.workspace, self.format, template, edit)
        self.answers = _Answers()
        await self.app.open_persona(created.file)
        await self.app.screen.run_action(f"reveal({PROSE!r})")
        report(
            self.app, f"Made {name}. Write who it is, then save.", *created.notices, *created.saved.warnings
        )
