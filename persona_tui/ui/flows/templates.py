"""Applying, saving, editing and deleting templates."""

import asyncio
from collections.abc import Awaitable, Callable
from functools import partial

from persona_tui.library import template_edits
from persona_tui.model.blocks import TEMPLATE_NAME, TEMPLATE_OVERRIDES
from persona_tui.model.errors import PersonaError
from persona_tui.model.text import shortened
from persona_tui.store import templates
from persona_tui.store.persona_file import PersonaFile
from persona_tui.store.templates import Template
from persona_tui.ui.base_app import BaseApp
from persona_tui.ui.flows.comparing import compare_sources
from persona_tui.ui.flows.outside_edits import sync_with_disk
from persona_tui.ui.flows.revisions import confirm_and_save, with_next_version
from persona_tui.ui.flows.saving import confirm_secrets
from persona_tui.ui.state import Notice
from persona_tui.ui.widgets.dialogs import LabelledItem, Option, Question, TextQuestion, labelled_menu

_MAX_SUMMARY_CHARACTERS = 34
_MenuItem = LabelledItem[Callable[[], Awaitable[None]]]  # Its value is the flow to run.


async def manage_templates(app: BaseApp) -> None:
    link = app.session.template_link
    items: list[_MenuItem] = []
    for template in await asyncio.to_thread(templates.all_templates):
        owner = "starter" if template.is_starter else "yours"
        about = f"{owner} · {shortened(template.summary, _MAX_SUMMARY_CHARACTERS)}"
        if link and link.name == template.name:
            about = f"in use · {about}"
        items.append(LabelledItem(template.name, about, partial(_manage_template, app, template)))
    items.append(LabelledItem("Save this persona as a template…", "", partial(_save_as, app)))
    if link:
        items.append(LabelledItem(f"Stop following {link.name}", "", partial(_detach, app)))
    await _run_menu(app, "Templates", items)


async def _manage_template(app: BaseApp, template: Template) -> None:
    what_is_edited = "your own copy of it" if template.is_starter else "in this app"
    items: list[_MenuItem] = [
        LabelledItem("Apply", "to this persona; you see the diff first", partial(apply, app, template.name)),
        LabelledItem("Edit", what_is_edited, partial(_edit, app, template)),
    ]
    if not template.is_starter:
        items.append(LabelledItem("Delete", "no persona changes", partial(_delete, app, template)))
    await _run_menu(app, template.name, items)


async def _run_menu(app: BaseApp, title: str, items: list[_MenuItem]) -> None:
    if flow := await app.ask(labelled_menu(title, items)):
        await flow()


async def apply(app: BaseApp, name: str) -> None:
    if not await sync_with_disk(app):
        return
    file = app.session.file
    before = app.session.draft.saved
    if before.error or file.is_template:
        why = "This is a template itself" if file.is_template else "The file is broken"
        raise PersonaError(why, "apply a template to a valid persona")
    template = await asyncio.to_thread(template_edits.recorded_template, name)
    after = await asyncio.to_thread(template_edits.applied, template, file, before)
    if after == before:
        app.notify(f"This persona is up to date with {name}.")
        return
    write = partial(template_edits.apply_template, template, file, before, after)
    await confirm_and_save(app, "Apply", f"the template {name}", with_next_version(app, after), write)


async def _save_as(app: BaseApp) -> None:
    document = app.session.draft.document
    if document.error:
        raise PersonaError("The source is broken", "fix it first")
    if not await confirm_secrets(app, document.text):
        return
    text = "Its name. Using the name of a template updates that one; no persona changes."
    name = await app.ask(TextQuestion("Save as a template", text, "Save"))
    if not name:
        return
    if old := templates.lookup(templates.template_name(name)):
        comparison = await compare_sources(old.name, old.document, "this persona", document)
        options = [Option("Update", True, key="y")]
        if not await app.ask(Question(f"Update {old.name}?", "", options, comparison)):
            return
    file, _ = await asyncio.to_thread(template_edits.save_template, name, document, app.session.file)
    app.notify(f"Saved the template {file.path.stem}.")


async def _edit(app: BaseApp, template: Template) -> None:
    if template.is_starter:
        await asyncio.to_thread(template_edits.save_template, template.name, template.document)
    previous = app.session
    await app.open_persona(PersonaFile(templates.template_path(template.name)))
    if app.session is not previous:
        text = f"This is the template {template.name}. Saving it changes no persona."
        go_back = partial(app.open_persona, previous.file)
        app.session.set_notice("is a template", Notice(text, f"Back to {previous.name}", go_back))


async def _delete(app: BaseApp, template: Template) -> None:
    text = "Personas that are based on it keep their values."
    if await app.ask(Question(f"Delete {template.name}?", text, [Option("Delete", True, key="y")])):
        await asyncio.to_thread(template_edits.delete_template, template.name)
        app.notify(f"Deleted the template {template.name}.")


async def _detach(app: BaseApp) -> None:
    document = app.session.draft.document
    app.session.edit_document(document.with_values({TEMPLATE_NAME: None, TEMPLATE_OVERRIDES: None}))
    app.notify("The draft keeps its values, without a template. Save to write it to the file.")
