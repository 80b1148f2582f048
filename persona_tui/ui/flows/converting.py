"""Exporting the current persona in another format, and importing a file into it."""

import asyncio
from functools import partial

from persona_tui.model.errors import PersonaError
from persona_tui.model.fields import MODEL
from persona_tui.render.conversion import Conversion, imported
from persona_tui.store.library.export import Export, save_import
from persona_tui.store.reader import PersonaReader
from persona_tui.ui.base import BaseApp
from persona_tui.ui.flows.revisions import confirm_and_save, with_next_version
from persona_tui.ui.flows.saving import compare_sources, confirm_secrets, sync_with_disk
from persona_tui.ui.widgets.dialogs import Option, Question, TextQuestion, labelled_menu

# The format, its title and description in the menu, and the default path.
_TARGETS = (
    ("markdown", "SOUL.md", "for OpenClaw and Hermes", "{}/SOUL.md"),
    ("markdown", "Claude Code", "an agent in .claude/agents", ".claude/agents/{}.md"),
    ("markdown", "Output style", "for Claude Code", ".claude/output-styles/{}.md"),
    ("markdown", "Prompt", "plain Markdown", "{}.md"),
    ("missy", "Missy", "persona.yaml, which holds the most", "{}.yaml"),
    ("bastion", "Bastion", "SOUL.md with routing", "personas/{}/SOUL.md"),
    ("ethos", "Ethos", "a folder of three files", "{}/"),
    ("card", "Character card", "JSON, or end the name in .png", "{}.json"),
    ("noema", "Noema", "JSON with the profile", "{}.noema.json"),
    ("modelfile", "Modelfile", "for Ollama", "{}.Modelfile"),
)


async def export_or_import(app: BaseApp) -> None:
    items = [("Export…", "write this persona in another format"), ("Import…", "bring a file into this one")]
    chosen = await app.ask(labelled_menu("Export or import", items))
    if chosen == 0:
        await export(app)
    elif chosen == 1:
        await import_file(app)


async def export(app: BaseApp) -> None:
    source, document = app.session.file, app.session.draft.document
    if document.error:
        raise PersonaError("The source is broken", "fix it first")
    chosen = await app.ask(labelled_menu("Export as", [(title, about) for _, title, about, _ in _TARGETS]))
    if chosen is None:
        return
    format_name, title, _, path_pattern = _TARGETS[chosen]
    model: str | None = ""
    if format_name == "modelfile" and not document.values.get(MODEL):
        model = await app.ask(TextQuestion("Which model?", "Its FROM line, such as llama3.2.", "Next"))
    if model is None:
        return
    plan = partial(Export.of, source, document, format_name=format_name, model=model.strip())
    default_path = path_pattern.format(source.slug(document.values))
    planned = await app.ask_path(f"Export as {title}", "Next", default_path, plan)
    if planned is None:
        return
    target = planned.file
    old = await asyncio.to_thread(target.read)
    if old:
        old_name, text = "there now", f"{target.path} exists."
        options = [Option("Go back"), Option("Overwrite", "y")]
    else:
        old_name, text, options = "nothing", str(target.path), [Option("Export", "y")]
    comparison = await compare_sources(old_name, old, target.path.name, planned.conversion.document)
    text += _report(planned.conversion)
    answer = await app.ask(Question(f"Export as {title}", text, options, comparison))
    if answer == len(options) - 1 and await confirm_secrets(app, document.text):
        saved = await asyncio.to_thread(planned.write, old is not None)
        other_files = "".join(f", {path.name}" for path in list(target.paths.values())[1:] if path.exists())
        app.notify("\n".join([f"Wrote {target.path}{other_files}.", *saved.warnings]))


async def import_file(app: BaseApp) -> None:
    source = await app.ask_path("Import a persona", "Next", "", _open_valid_persona)
    if source is None or not await sync_with_disk(app):
        return
    file, before = app.session.file, app.session.draft.saved
    if before.error:
        raise PersonaError("This persona's file is broken", "fix it first")
    conversion = await asyncio.to_thread(lambda: imported(source.load(), before))
    after = conversion.document
    if after == before:
        app.notify(f"That would change nothing.{_report(conversion)}")
    elif await confirm_secrets(app, after.text):
        write, result = partial(save_import, file, source, before, after), with_next_version(app, after)
        await confirm_and_save(app, "Import", source.path.name, result, write, _report(conversion))


def _open_valid_persona(path: str) -> PersonaReader:
    source = PersonaReader(path)
    source.require_file()
    source.load()
    return source


def _report(conversion: Conversion) -> str:
    return "".join(f"\n{line}" for line in conversion.report)
