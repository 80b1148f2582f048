"""The builder: the runtime, then its own questions, then a summary from which each can be asked again."""

import asyncio
import os
from collections.abc import Sequence
from dataclasses import dataclass, field
from enum import Enum, auto
from pathlib import Path

from persona_tui.formats.base import Format, tools_of
from persona_tui.formats.document import Document
from persona_tui.formats.layout import PERSONAS
from persona_tui.formats.registry import default_format, registered
from persona_tui.library.create import create_persona
from persona_tui.model.access import DELEGATE, EDIT, READ, SEARCH, SHELL, WEB
from persona_tui.model.blocks import BASE_WEIGHT, DEFAULT_WEIGHT, DOMAINS, KEYWORDS, SKILLS
from persona_tui.model.errors import PersonaError
from persona_tui.model.fields import MODEL, PROSE, TOOLSET, Value, items_of, number_in, split_commas
from persona_tui.model.folders import data_folder
from persona_tui.model.keywords import NO_KEYWORDS, why_generic
from persona_tui.model.skills import suggested_skills
from persona_tui.model.slugs import slug_of
from persona_tui.model.text import quoted, shortened
from persona_tui.review.secrets import new_secrets, secret_warning
from persona_tui.store import templates
from persona_tui.store.locations import abbreviated
from persona_tui.store.workspace import Workspace, free_name
from persona_tui.ui.base_app import BaseApp
from persona_tui.ui.library.folder import library_folder
from persona_tui.ui.widgets.dialogs import (
    Checklist,
    LabelledItem,
    Option,
    Question,
    TextQuestion,
    labelled_menu,
)

_DESCRIPTION = "description"
_STEPS = {
    "name": ("Name", "What is it called?"),
    _DESCRIPTION: ("Description", "When should it be called? Its runtime chooses an agent by these words."),
    MODEL: ("Model", "Which model is it built on? Such as llama3.2."),
    TOOLSET: ("Access", "What may it do? Space ticks an ability."),
    DOMAINS: ("Domains", "What does it know about? Put commas between: code, architecture."),
    "tone": ("Voice", "How does it sound? Put commas between: technical, direct."),
    KEYWORDS: ("Keywords", "Which words in a message call it up? Put commas between: deploy, bug."),
    SKILLS: ("Skills", "Space ticks a skill. Only those in {} can be given; nothing is installed."),
    BASE_WEIGHT: ("Weight", "From 0 to 1: its say when several answer, and its claim when none matches."),
}
_ABILITY_REMARKS = {
    READ: "read files",
    SEARCH: "find files and text",
    EDIT: "change and create files",
    SHELL: "run any command",
    WEB: "fetch and search the web",
    DELEGATE: "call other agents",
}
_FILLED_BY_TEMPLATE = (DOMAINS, "tone", KEYWORDS, BASE_WEIGHT)
_BACK = Option("Back", None, key="shift+tab")
_FROM_TEMPLATE = Option("From a template…", None, key="alt+t")


class _Move(Enum):
    """Where the user goes after a question."""

    NEXT = auto()
    BACK = auto()
    CANCEL = auto()


class _Command(Enum):
    """The menu items that are neither a step nor a template."""

    CREATE = auto()
    CHOOSE_TEMPLATE = auto()
    NO_TEMPLATE = auto()


@dataclass
class _Answers:
    typed: dict[str, str] = field(default_factory=dict)
    from_template: dict[str, str] = field(default_factory=dict)
    confirmed_keywords: set[str] = field(default_factory=set)
    template: str | None = None
    format: type[Format] | None = None
    skills: tuple[str, ...] | None = None
    abilities: tuple[str, ...] = (READ, SEARCH)


class Builder:
    """Keeps its answers after a cancel, so that none has to be typed twice."""

    def __init__(self, app: BaseApp) -> None:
        self.app = app
        self.answers = _Answers()

    @property
    def workspace(self) -> Workspace:
        folder = library_folder(self.app.state)
        if self.format.agent:
            folder = folder or Path.cwd()
            hidden = self.format.agent.tool_folder
            inside = (one for one in (folder, *folder.parents[:2]) if one.name == hidden)
            return Workspace(next(inside, folder / hidden).parent)
        folder = folder or data_folder()
        return Workspace(folder.parent if folder.name == PERSONAS else folder)

    @property
    def format(self) -> type[Format]:
        return self.answers.format or type(default_format())

    @property
    def steps(self) -> list[str]:
        """The fields that the chosen runtime uses."""
        if self.format.agent:
            return ["name", _DESCRIPTION, *([TOOLSET] if tools_of(self.format).can_be_limited else [])]
        if self.format.name == default_format().name or self.format.workspace:
            return [name for name in _STEPS if name not in (_DESCRIPTION, MODEL, TOOLSET)]
        return ["name", MODEL] if _needs_model(self.format()) else ["name"]

    async def run(self, usual_runtimes: Sequence[str]) -> None:
        """`usual_runtimes` are those of the folder's personas, the most common first."""
        step = -1
        while step < len(self.steps):
            move = await (self._ask_step(step) if step >= 0 else self._ask_runtime(usual_runtimes))
            if move is _Move.CANCEL:
                return
            step += 1 if move is _Move.NEXT else -1
        while await self._ask_summary():
            pass

    async def _ask_runtime(self, usual_runtimes: Sequence[str]) -> _Move:
        kinds: dict[str, type[Format]] = {}
        for kind in registered():
            if kind.runtime or kind.name == "card":
                kinds.setdefault(kind.runtime or kind.name, kind)
        here = library_folder(self.app.state)
        roster = Workspace(here).runtime() if here else None
        usual = [*([roster] if roster else []), *(kinds[name] for name in usual_runtimes)]
        first = [self.answers.format] if self.answers.format else []
        others = sorted(kinds.values(), key=lambda kind: (not kind.agent, kind.label))
        ordered = list(dict.fromkeys([*first, *usual, *others]))
        items = []
        for kind in ordered:
            remark = " · used here" if kind in usual else ""
            items.append(LabelledItem(kind.label, _place(kind, "NAME") + remark, kind))
        chosen = await self.app.ask(labelled_menu("New persona · Runtime", items, "What will run it?"))
        if chosen is None:
            return _Move.CANCEL
        self.answers.format = chosen
        if self.format.agent:
            self.answers.template = None
        return _Move.NEXT

    def _title(self, step: int, label: str) -> str:
        return f"New {self.format.label} persona · {step + 1} of {len(self.steps) + 1} · {label}"

    def _value(self, name: str) -> Value:
        """Parse the answer for a field, raising a PersonaError if it is invalid."""
        if name == SKILLS:
            return self.answers.skills or ()
        if name == TOOLSET:
            return self.answers.abilities
        text = self.answers.typed.get(name, "").strip()
        if name == _DESCRIPTION and not text:
            raise PersonaError("Without one it is never called", "say when to use it")
        if name in ("name", MODEL) and not text:
            raise PersonaError(f"It needs a {_STEPS[name][0].lower()}", "type one")
        if name == BASE_WEIGHT:
            weight = number_in(text) if text else DEFAULT_WEIGHT
            if weight is None or not 0 <= weight <= 1:
                raise PersonaError(f"{quoted(text)} is not a weight", "use a number from 0 to 1, such as 0.8")
            return abs(weight)
        if keys := new_secrets("", text):
            raise PersonaError(secret_warning(keys[0]), "remove it")
        return text if name in ("name", _DESCRIPTION, MODEL) else split_commas(text)

    async def _ask_step(self, step: int) -> _Move:
        name = self.steps[step]
        label, question = _STEPS[name]
        title = self._title(step, label)
        if name == TOOLSET:
            return await self._ask_access(title, question)
        if name == SKILLS:
            return await self._ask_skills(title, question)
        is_weight, remark = name == BASE_WEIGHT, ""
        options = [_BACK] if step or self.format.agent else [_FROM_TEMPLATE, _BACK]
        while True:
            value = self.answers.typed.get(name, str(DEFAULT_WEIGHT) if is_weight else "")
            dialog = TextQuestion(title, question + remark, "Next", value, is_weight, *options)
            answer = await self.app.ask(dialog)
            self.answers.typed[name] = dialog.box.value
            if answer is None:
                return _Move.CANCEL
            if dialog.pressed is _BACK:
                return _Move.BACK
            if dialog.pressed is _FROM_TEMPLATE:
                await self._ask_template()
                template = self.answers.template
                remark = f"\nIt starts from the template {template}." if template else ""
                continue
            try:
                items = items_of(self._value(name))
                remark = await self._confirm_keywords(items) if name == KEYWORDS else ""
            except PersonaError as error:
                remark = f"\n⚠ {error.message}."
            if not remark:
                return _Move.NEXT

    async def _confirm_keywords(self, keywords: tuple[str, ...]) -> str:
        """Return a remark to ask the question again with, or "" if the keywords are accepted."""
        if not keywords:
            options = [Option("Go on without", True, key="y"), Option("Add one", False, key="n")]
            go_on = await self.app.ask(Question("No keywords", f"Warning: {NO_KEYWORDS}.", options))
            return "" if go_on else "\nType at least one."
        for keyword in keywords:
            if not why_generic(keyword) or keyword in self.answers.confirmed_keywords:
                continue
            text = f"It {why_generic(keyword)}, so it may call this persona up for almost any message."
            options = [Option("Remove it", False, key="n"), Option("Keep it", True, key="y")]
            keep = await self.app.ask(Question(f"Keep the keyword {quoted(keyword)}?", text, options))
            if keep is False:
                self.answers.typed[KEYWORDS] = ", ".join(other for other in keywords if other != keyword)
                return f"\n{quoted(keyword)} is removed. Type another in its place, or go on."
            if keep is None:
                return f"\n{quoted(keyword)} is still to be kept or removed."
            self.answers.confirmed_keywords.add(keyword)
        return ""

    async def _ask_access(self, title: str, question: str) -> _Move:
        items = {name: _ABILITY_REMARKS[name] for name in tools_of(self.format).usual}
        dialog = Checklist(title, question, items, self.answers.abilities, _BACK)
        if (abilities := await self.app.ask(dialog)) is None:
            return _Move.CANCEL
        self.answers.abilities = abilities
        return _Move.BACK if dialog.pressed is _BACK else _Move.NEXT

    async def _ask_skills(self, title: str, question: str) -> _Move:
        present, folder = self.workspace.skills(), abbreviated(self.workspace.skills_folder)
        suggested = suggested_skills(items_of(self._value(DOMAINS)), present)
        items = {skill: "suggested" for skill in present if skill in suggested}
        items |= {skill: "" for skill in present if skill not in suggested}
        text = question.format(folder)
        if not present:
            text = f"There are no skills in {folder}, and nothing is installed for you."
        if absent := [skill for skill in suggested if skill not in present]:
            text += f"\nWould suit it, but not there: {', '.join(absent)}."
        ticked = suggested if self.answers.skills is None else self.answers.skills
        dialog = Checklist(title, text, items, ticked, _BACK)
        skills = await self.app.ask(dialog)
        if skills is None:
            return _Move.CANCEL
        self.answers.skills = skills
        return _Move.BACK if dialog.pressed is _BACK else _Move.NEXT

    async def _ask_template(self) -> None:
        """Fill in answers from a template, keeping those that the user typed."""
        valid = [one for one in await asyncio.to_thread(templates.all_templates) if not one.document.error]
        items: list[LabelledItem[templates.Template | _Command]] = []
        for template in valid:
            items.append(LabelledItem(template.name, shortened(template.summary, 46), template))
        items.append(LabelledItem("None", "start from nothing", _Command.NO_TEMPLATE))
        chosen = await self.app.ask(labelled_menu("Start from", items))
        if chosen is None:
            return
        answers, filled = self.answers, self.answers.from_template
        own = {name: text for name, text in answers.typed.items() if text != filled.get(name, "")}
        answers.template, answers.from_template = None, {}
        if isinstance(chosen, templates.Template):
            answers.template, values = chosen.name, chosen.document.values
            for name in _FILLED_BY_TEMPLATE:
                if values.get(name):
                    answers.from_template[name] = ", ".join(items_of(values[name]))
        answers.typed = answers.from_template | own

    async def _ask_summary(self) -> bool:
        """Return whether to show the summary again."""
        values = {name: self._value(name) for name in self.steps}
        root, wanted_slug = self.workspace.root, slug_of(str(values["name"]))
        slug = free_name(wanted_slug, lambda name: os.path.lexists(root / _place(self.format, name)))
        text = f"It goes in {abbreviated(root / _place(self.format, slug))}"
        if slug != wanted_slug:
            text += f", as {wanted_slug} is taken"
        items: list[LabelledItem[_Command | str]] = [
            LabelledItem("Create it", "or choose a line to change it", _Command.CREATE)
        ]
        for name, value in values.items():
            shown = shortened(", ".join(items_of(value)), 90) or "(none)"
            items.append(LabelledItem(_STEPS[name][0], shown, name))
        if not self.format.agent:
            items.append(
                LabelledItem("Template", self.answers.template or "(none)", _Command.CHOOSE_TEMPLATE)
            )
        chosen = await self.app.ask(labelled_menu(self._title(len(values), "Summary"), items, f"{text}."))
        if chosen is None:
            return False
        match chosen:
            case _Command.CREATE:
                await self._create(values)
                return False
            case _Command.CHOOSE_TEMPLATE:
                await self._ask_template()
            case str(field_name):
                before = dict(self.answers.typed)
                if await self._ask_step(self.steps.index(field_name)) is not _Move.NEXT:
                    self.answers.typed = before
        return True

    async def _create(self, values: dict[str, Value]) -> None:
        name, template, format = str(values["name"]), self.answers.template, self.format
        abilities = items_of(values.pop(TOOLSET, ()))

        def edit(document: Document) -> Document:
            changes: dict[str, Value] = {}
            if format.agent and tools_of(format).can_be_limited:
                tools = (tool for ability in abilities for tool in tools_of(format).usual.get(ability, ()))
                changes |= tools_of(document.format).limit_to(tuple(dict.fromkeys(tools)))
            for key, value in values.items():
                # An empty list is written only for the keywords, or to clear what the template gave.
                is_needed = value != () or key == KEYWORDS or (template and document.values.get(key))
                if is_needed and key in document.values:
                    changes[key] = value
            return document.with_values(changes)

        created = await asyncio.to_thread(
            create_persona, name, self.workspace, format.runtime or format.name, template, edit
        )
        self.answers = _Answers()
        await self.app.open_persona(created.file)
        await self.app.reveal(PROSE)
        warnings = [*created.notices, *created.saved.warnings]
        access = created.file.format.access(created.saved.document) if abilities else None
        if gained := [one for one in (access.abilities if access else ()) if one not in abilities]:
            warnings.append(f"{format.label} cannot withhold these, so it has them too: {', '.join(gained)}.")
        self.app.notify_done(f"Made {name}. Write who it is, then save.", *warnings)


def _needs_model(format: Format) -> bool:
    try:
        format.required(Document(format, format.default_text()).values)
    except PersonaError:
        return True
    return False


def _place(format: type[Format], slug: str) -> str:
    return format.agent.path_for(slug) if format.agent else f"{PERSONAS}/{slug}/"
