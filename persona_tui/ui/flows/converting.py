"""Exporting the current persona in another format, and importing a file into it."""

import asyncio
from functools import partial

from persona_tui.formats.document import Document
from persona_tui.formats.registry import registered
from persona_tui.library.export import Export, ExportOptions
from persona_tui.library.export_batch import plan_document
from persona_tui.library.importing import save_import
from persona_tui.model.errors import PersonaError
from persona_tui.model.fields import MODEL
from persona_tui.render.conversion import Conversion, imported
from persona_tui.store.reader import PersonaReader
from persona_tui.ui.base_app import BaseApp
from persona_tui.ui.flows.comparing import compare_sources
from persona_tui.ui.flows.outside_edits import sync_with_disk
from persona_tui.ui.flows.revisions import confirm_and_save, with_next_version
from persona_tui.ui.flows.saving import confirm_secrets
from persona_tui.ui.widgets.dialogs import LabelledItem, Option, Question, TextQuestion, labelled_menu


async def export(app: BaseApp) -> None:
    source = app.session.file
    document = app.session.draft.document
    if document.error:
        raise PersonaError("The source is broken", "fix it first")
    targets = [(target, target.export) for target in registered() if target.export]
    targets.sort(key=lambda pair: not pair[1].is_common)
    items = [LabelledItem(target.label, option.summary, (target, option)) for target, option in targets]
    chosen = await app.ask(labelled_menu("Export as", items))
    if chosen is None:
        return
    format_class, option = chosen
    model: str | None = ""
    if option.model_help and not document.values.get(MODEL):
        model = await app.ask(TextQuestion("Which model?", option.model_help, "Next"))
    if model is None:
        return
    format_name = format_class.name
    if format_class.agent and format_class.runtime:
        format_name = format_class.runtime
    options = ExportOptions(format_name, model.strip(), force=True)  # The next dialog asks about overwriting.
    plan = partial(plan_document, source, document, options=options)
    default_path = option.path.format(source.slug(document.values))
    title = f"Export as {format_class.label}"
    planned = await app.ask_path(title, "Next", default_path, plan)
    if planned is not None:
        await _confirm_and_export(app, title, planned, document)


async def _confirm_and_export(app: BaseApp, title: str, planned: Export, document: Document) -> None:
    target = planned.file
    old = await asyncio.to_thread(target.read)
    if old:
        old_name = "there now"
        text = f"{target.path} exists."
        options = [Option("Go back", False), Option("Overwrite", True, key="y")]
    else:
        old_name = "nothing"
        text = str(target.path)
        options = [Option("Export", True, key="y")]
    comparison = await compare_sources(old_name, old, target.path.name, planned.conversion.document)
    text += _report(planned.conversion)
    is_confirmed = await app.ask(Question(title, text, options, comparison))
    if is_confirmed and await confirm_secrets(app, document.text):
        saved = await asyncio.to_thread(planned.write, old is not None)
        _, *other_paths = target.paths.values()
        other_names = "".join(f", {path.name}" for path in other_paths if path.exists())
        app.notify("\n".join([f"Wrote {target.path}{other_names}.", *saved.warnings]))


async def import_file(app: BaseApp) -> None:
    source = await app.ask_path("Import a persona", "Next", "", _open_valid_persona)
    if source is None or not await sync_with_disk(app):
        return
    file = app.session.file
    before = app.session.draft.saved
    if before.error:
        raise PersonaError("This persona's file is broken", "fix it first")
    conversion = await asyncio.to_thread(lambda: imported(source.load(), before))
    after = conversion.document
    if after == before:
        app.notify(f"That would change nothing.{_report(conversion)}")
    elif await confirm_secrets(app, after.text):
        write = partial(save_import, file, source, before, after)
        result = with_next_version(app, after)
        await confirm_and_save(app, "Import", source.path.name, result, write, _report(conversion))


def _open_valid_persona(path: str) -> PersonaReader:
    source = PersonaReader(path)
    source.require_file()
    source.load()
    return source


def _report(conversion: Conversion) -> str:
    return "".join(f"\n{line}" for line in conversion.report)
