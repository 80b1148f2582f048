"""The builder's dialogs: it asks for a runtime, then that runtime's questions, then shows a summary."""

import asyncio
import os
from collections.abc import Sequence
from enum import Enum, auto
from pathlib import Path

from persona_tui.formats.base import FileKind, Format, tools_of
from persona_tui.formats.layout import PERSONAS
from persona_tui.formats.registry import registered
from persona_tui.library.create_edited import create_filled_in
from persona_tui.model.blocks import BASE_WEIGHT, DEFAULT_WEIGHT, DOMAINS, KEYWORDS, SKILLS
from persona_tui.model.errors import PersonaError
from persona_tui.model.fields import PROSE, TOOLSET, items_of
from persona_tui.model.folders import data_folder
from persona_tui.model.keywords import NO_KEYWORDS, why_generic
from persona_tui.model.skills import suggested_skills
from persona_tui.model.slugs import slug_of
from persona_tui.model.text import quoted, shortened
from persona_tui.store import templates
from persona_tui.store.locations import abbreviated
from persona_tui.store.workspace import Workspace, free_name
from persona_tui.ui.base_app import BaseApp
from persona_tui.ui.flows.builder_answers import Answers
from persona_tui.ui.flows.picking_tools import OTHER_NAME, pick_tools
from persona_tui.ui.library.folder import library_folder
from persona_tui.ui.widgets.dialogs import (
    Checklist,
    LabelledItem,
    Option,
    Question,
    TextQuestion,
    labelled_menu,
)

_RUNTIME_STEP = -1  # It comes before the numbered steps, which depend on its answer.
_MAX_TEMPLATE_SUMMARY_CHARACTERS = 46
_MAX_ANSWER_CHARACTERS = 90
_NEXT = Option("Next", None, key="enter")
_BACK = Option("Back", None, key="shift+tab")
_FROM_TEMPLATE = Option("Template…", None)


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


class Builder:
    """Keeps its answers after a cancel, so that none has to be typed twice."""

    def __init__(self, app: BaseApp) -> None:
        self.app = app
        self.answers = Answers()

    @property
    def workspace(self) -> Workspace:
        folder = library_folder(self.app.state)
        if self.format.agent:
            folder = folder or Path.cwd()
            # The library may be open on the runtime's own folder, or up to two levels inside it.
            for candidate in (folder, *folder.parents[:2]):
                if candidate.name == self.format.agent.tool_folder:
                    return Workspace(candidate.parent)
            return Workspace((folder / self.format.agent.tool_folder).parent)
        folder = folder or data_folder()
        return Workspace(folder.parent if folder.name == PERSONAS else folder)

    @property
    def format(self) -> type[Format]:
        return self.answers.format

    @property
    def steps(self) -> list[str]:
        return self.answers.steps

    async def run(self, usual_runtimes: Sequence[str]) -> None:
        """`usual_runtimes` are those of the folder's personas, the most common first."""
        step = _RUNTIME_STEP
        while step < len(self.steps):
            if step == _RUNTIME_STEP:
                move = await self._ask_runtime(usual_runtimes)
            else:
                move = await self._ask_step(step)
            if move is _Move.CANCEL:
                return
            step += 1 if move is _Move.NEXT else -1
        while await self._ask_summary():
            pass

    async def _ask_runtime(self, usual_runtimes: Sequence[str]) -> _Move:
        formats = _formats_by_runtime()
        usual = [formats[name] for name in usual_runtimes]
        folder = library_folder(self.app.state)
        workspace_format = Workspace(folder).runtime() if folder else None
        if workspace_format:
            usual.insert(0, workspace_format)
        ordered = usual + sorted(formats.values(), key=lambda other: (not other.agent, other.label))
        if self.answers.chosen_format:
            ordered.insert(0, self.answers.chosen_format)
        items = []
        for format_class in dict.fromkeys(ordered):
            remark = _place(format_class, "NAME")
            if format_class in usual:
                remark += " · used here"
            items.append(LabelledItem(format_class.label, remark, format_class))
        chosen = await self.app.ask(labelled_menu("New persona · Runtime", items, "What will run it?"))
        if chosen is None:
            return _Move.CANCEL
        self.answers.chosen_format = chosen
        if self.format.agent:
            self.answers.template = None
        return _Move.NEXT

    def _title(self, step: int, label: str) -> str:
        return f"New {self.format.label} persona · {step + 1} of {len(self.steps) + 1} · {label}"

    async def _ask_step(self, step: int) -> _Move:
        name = self.steps[step]
        label, question = self.answers.step(name)
        title = self._title(step, label)
        if name == TOOLSET:
            return await self._ask_access(title, question)
        if name == SKILLS:
            return await self._ask_skills(title, question)
        options = [_BACK] if step or self.format.agent else [_FROM_TEMPLATE, _BACK]
        return await self._ask_text(name, title, question, options)

    async def _ask_text(self, name: str, title: str, question: str, options: list[Option[None]]) -> _Move:
        """Ask until the answer is valid, adding a remark that says what was wrong with the last one."""
        default = str(DEFAULT_WEIGHT) if name == BASE_WEIGHT else ""
        select_all = bool(default)
        remark = ""
        while True:
            value = self.answers.typed.get(name, default)
            dialog = TextQuestion(title, question + remark, "Next", value, select_all, *options)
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
                items = items_of(self.answers.value(name))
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
        options = [_NEXT, _BACK]
        if any(field.name == TOOLSET for field in self.format().fields):
            options.insert(1, OTHER_NAME)
        picked = await pick_tools(
            self.app, title, question, tools_of(self.format), self.answers.tools, options
        )
        if picked is None:
            return _Move.CANCEL
        self.answers.picked_tools[self.format] = picked.names
        return _Move.BACK if picked.pressed is _BACK else _Move.NEXT

    async def _ask_skills(self, title: str, question: str) -> _Move:
        present = self.workspace.skills()
        folder = abbreviated(self.workspace.skills_folder)
        suggested = suggested_skills(items_of(self.answers.value(DOMAINS)), present)
        items = {skill: "suggested" for skill in present if skill in suggested}
        items |= {skill: "" for skill in present if skill not in suggested}
        text = question.format(folder)
        if not present:
            text = f"There are no skills in {folder}, and nothing is installed for you."
        if absent := [skill for skill in suggested if skill not in present]:
            text += f"\nWould suit it, but not there: {', '.join(absent)}."
        ticked = suggested if self.answers.skills is None else self.answers.skills
        dialog = Checklist(title, text, items, ticked, [_NEXT, _BACK])
        skills = await self.app.ask(dialog)
        if skills is None:
            return _Move.CANCEL
        self.answers.skills = skills
        return _Move.BACK if dialog.pressed is _BACK else _Move.NEXT

    async def _ask_template(self) -> None:
        """Fill in answers from a template, keeping those that the user typed."""
        items: list[LabelledItem[templates.Template | _Command]] = []
        for template in await asyncio.to_thread(templates.all_templates):
            if not template.document.error:
                summary = shortened(template.summary, _MAX_TEMPLATE_SUMMARY_CHARACTERS)
                items.append(LabelledItem(template.name, summary, template))
        items.append(LabelledItem("None", "start from nothing", _Command.NO_TEMPLATE))
        chosen = await self.app.ask(labelled_menu("Start from", items))
        if isinstance(chosen, templates.Template):
            self.answers.use_template(chosen)
        elif chosen is _Command.NO_TEMPLATE:
            self.answers.use_template(None)

    async def _ask_summary(self) -> bool:
        """Return whether to show the summary again."""
        values = {name: self.answers.value(name) for name in self.steps}
        root = self.workspace.root
        wanted_slug = slug_of(str(values["name"]))
        slug = free_name(wanted_slug, lambda name: os.path.lexists(root / _place(self.format, name)))
        text = f"It goes in {abbreviated(root / _place(self.format, slug))}"
        if slug != wanted_slug:
            text += f", as {wanted_slug} is taken"
        items: list[LabelledItem[_Command | str]] = [
            LabelledItem("Create it", "or choose a line to change it", _Command.CREATE)
        ]
        for name, value in values.items():
            shown = shortened(", ".join(items_of(value)), _MAX_ANSWER_CHARACTERS) or "(none)"
            if name == PROSE and not value:
                shown = "(the template's)" if self.answers.template else "(a helpful assistant)"
            items.append(LabelledItem(self.answers.step(name).label, shown, name))
        if not self.format.agent:
            items.append(
                LabelledItem("Template", self.answers.template or "(none)", _Command.CHOOSE_TEMPLATE)
            )
        chosen = await self.app.ask(labelled_menu(self._title(len(values), "Summary"), items, f"{text}."))
        if chosen is None:
            return False
        match chosen:
            case _Command.CREATE:
                await self._create()
                return False
            case _Command.CHOOSE_TEMPLATE:
                await self._ask_template()
            case str(field_name):
                before = dict(self.answers.typed)
                if await self._ask_step(self.steps.index(field_name)) is not _Move.NEXT:
                    self.answers.typed = before
        return True

    async def _create(self) -> None:
        answers = self.answers
        name = str(answers.value("name"))
        runtime = answers.format.runtime or answers.format.name
        created = await asyncio.to_thread(
            create_filled_in,
            name,
            self.workspace,
            runtime,
            answers.template,
            answers.fill_in,
            expects_keywords=KEYWORDS in answers.steps,
        )
        self.answers = Answers()
        await self.app.open_persona(created.file)
        await self.app.reveal(PROSE)
        warnings = [*created.notices, *created.saved.warnings]
        if extra := answers.abilities_not_asked_for(created.saved.document):
            label = answers.format.label
            warnings.append(f"{label} cannot withhold these, so it has them too: {', '.join(extra)}.")
        advice = "" if answers.has_identity else " Write who it is, then save."
        self.app.notify_done(f"Made {name}.{advice}", *warnings)


def _formats_by_runtime() -> dict[str, type[Format]]:
    """Return the formats that the builder offers: the first of each runtime, and those that ask to be."""
    formats: dict[str, type[Format]] = {}
    for format_class in registered():
        is_offered = format_class.runtime or format_class.is_in_builder
        if is_offered and format_class.kind is FileKind.PERSONA:
            formats.setdefault(format_class.runtime or format_class.name, format_class)
    return formats


def _place(format_class: type[Format], slug: str) -> str:
    """Return where a new persona goes, relative to the workspace."""
    if format_class.agent:
        return format_class.agent.path_for(slug)
    return f"{PERSONAS}/{slug}/"
