"""Templates: applying one, and keeping the user's own."""

import asyncio
from collections.abc import Awaitable, Callable
from functools import partial

from persona_tui.model.blocks import TEMPLATE_NAME, TEMPLATE_OVERRIDES
from persona_tui.model.errors import PersonaError
from persona_tui.model.text import shortened
from persona_tui.store import template_edits
from persona_tui.store import templates as templates
from persona_tui.store.persona_file import PersonaFile
from persona_tui.store.templates import Template
from persona_tui.ui.base import BaseApp
from persona_tui.ui.flows.comparing import compared
from persona_tui.ui.flows.outside import catch_up
from persona_tui.ui.flows.restoring import confirm, renumbered
from persona_tui.ui.flows.saving import may_record
from persona_tui.ui.session import Notice
from persona_tui.ui.widgets.dialogs import Option, Question, TextQuestion, labelled_menu

Job = Callable[[], Awaitable[None]]


async def choose(app: BaseApp) -> None:
    link = app.session.link
    jobs: list[tuple[str, str, Job]] = []
    for template in await asyncio.to_thread(templates.all_templates):
        use = "in use · " if link and link.name == template.name else ""
        kind = "starter" if template.is_starter else "yours"
        about = f"{use}{kind} · {shortened(template.summary, 34)}"
        jobs.append((template.name, about, partial(_choose_for, app, template)))
    jobs.append(("Save this persona as a template…", "", partial(_save_as, app)))
    if link:
        jobs.append((f"Stop following {link.name}", "", partial(_detach, app)))
    await _run_one(app, "Templates", jobs)


async def _choose_for(app: BaseApp, template: Template) -> None:
    jobs: list[tuple[str, str, Job]] = [
        ("Apply", "to this persona; you see the diff first", partial(apply, app, template.name)),
        (
            "Edit",
            "your own copy of it" if template.is_starter else "in this app",
            partial(_edit, app, template),
        ),
    ]
    if not template.is_starter:
        jobs.append(("Delete", "no persona changes", partial(_delete, app, template)))
    await _run_one(app, template.name, jobs)


async def _run_one(app: BaseApp, title: str, jobs: list[tuple[str, str, Job]]) -> None:
    if (
        chosen := await app.ask(labelled_menu(title, [(name, about) for name, about, _ in jobs]))
    ) is not None:
        await jobs[chosen][2]()


async def apply(app: BaseApp, name: str) -> None:
    if not await catch_up(app):
        return None
    file, before = app.session.file, app.session.draft.saved
    if before.error or file.is_template:
        why = "This is a template itself" if file.is_template else "The file is broken"
        raise PersonaError(why, "apply a template to a sound persona")
    template = await asyncio.to_thread(template_edits.recorded_template, name)
    after = await asyncio.to_thread(template_edits.applied, template, file, before)
    if after == before:
        return app.say(f"This persona is up to date with {name}.")
    job = partial(template_edits.apply_template, template, file, before, after)
    return await confirm(app, "Apply", f"the template {name}", renumbered(app, after), job)


async def _save_as(app: BaseApp) -> None:
    document = app.session.draft.document
    if document.error:
        raise PersonaError("The source is broken", "fix it first")
    if not await may_record(app, document.text):
        return
    text = "Its name. Using the name of a template updates that one; no persona changes."
    if not (name := await app.ask(TextQuestion("Save as a template", text, "Save"))):
        return
    if old := templates.lookup(templates.template_name(name)):
        comparison = await compared(old.name, old.document, "this persona", document)
        if await app.ask(Question(f"Update {old.name}?", "", [Option("Update", "y")], comparison)) != 0:
            return
    file, _ = await asyncio.to_thread(template_edits.save_template, name, document, app.session.file)
    app.say(f"Saved the template {file.path.stem}.")


async def _edit(app: BaseApp, template: Template) -> None:
    if template.is_starter:
        await asyncio.to_thread(template_edits.save_template, template.name, template.document)
    earlier = app.session
    await app.open_persona(PersonaFile(templates.template_path(template.name)))
    if app.session is not earlier:
        text = f"This is the template {template.name}. Saving it changes no persona."
        app.session.post(
            "is a template", Notice(text, f"Back to {earlier.name}", lambda: app.open_persona(earlier.file))
        )


async def _delete(app: BaseApp, template: Template) -> None:
    text = "Personas that are based on it keep their values."
    if await app.ask(Question(f"Delete {template.name}?", text, [Option("Delete", "y")])) == 0:
        await asyncio.to_thread(template_edits.delete_template, template.name)
        app.say(f"Deleted the template {template.name}.")


async def _detach(app: BaseApp) -> None:
    document = app.session.draft.document
    app.session.edit_document(document.with_values({TEMPLATE_NAME: None, TEMPLATE_OVERRIDES: None}))
    app.say("The draft keeps its values, without a template. Save to write it to the file.")
