"""Export and import."""

import asyncio
from functools import partial

from persona_tui.model.errors import PersonaError
from persona_tui.model.fields import MODEL
from persona_tui.render.conversion import Conversion, imported
from persona_tui.review.diff import View, side
from persona_tui.store.library.export import Export, save_import
from persona_tui.store.reader import PersonaReader
from persona_tui.ui.base import BaseApp
from persona_tui.ui.flows.asking import ask_path
from persona_tui.ui.flows.outside import catch_up
from persona_tui.ui.flows.restoring import confirm, renumbered
from persona_tui.ui.flows.saving import may_record
from persona_tui.ui.widgets.dialogs import Option, Question, TextQuestion, labelled_menu
from persona_tui.ui.widgets.diff_view import Comparison

# The format, what to call it, and where it goes by default.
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


async def choose(app: BaseApp) -> None:
    items = [
        ("Export…", "write this persona in another format"),
        ("Import…", "bring another file into this one"),
    ]
    if (chosen := await app.ask(labelled_menu("Export or import", items))) is not None:
        await (export, import_file)[chosen](app)


async def export(app: BaseApp) -> None:
    source, document = app.session.file, app.session.draft.document
    if document.error:
        raise PersonaError("The source is broken", "fix it first")
    chosen = await app.ask(labelled_menu("Export as", [(title, about) for _, title, about, _ in _TARGETS]))
    if chosen is None:
        return
    format_name, title, _, usual = _TARGETS[chosen]
    model: str | None = ""
    if format_name == "modelfile" and not document.values.get(MODEL):
        model = await app.ask(TextQuestion("Which model?", "Its FROM line, such as llama3.2.", "Next"))
    if model is None:
        return
    plan = partial(Export.of, source, document, format_name=format_name, model=model.strip())
    planned = await ask_path(
        app, f"Export as {title}", "Next", usual.format(source.slug(document.values)), plan
    )
    if planned is None:
        return
    old = await asyncio.to_thread(planned.file.read)
    sides = side(old, View.SOURCE), side(planned.conversion.document, View.SOURCE)
    comparison = Comparison.of("there now" if old else "nothing", sides[0], planned.file.path.name, sides[1])
    text = f"{planned.file.path}{' exists.' if old else ''}{_report(planned.conversion)}"
    options = [Option("Go back"), Option("Overwrite", "y")] if old else [Option("Export", "y")]
    answer = await app.ask(Question(f"Export as {title}", text, options, comparison))
    if answer == len(options) - 1 and await may_record(app, document.text):
        saved = await asyncio.to_thread(planned.write, old is not None)
        beside = "".join(f", {path.name}" for path in list(planned.file.paths.values())[1:] if path.exists())
        app.say("\n".join([f"Wrote {planned.file.path}{beside}.", *saved.warnings]))


async def import_file(app: BaseApp) -> None:
    if not (
        source := await ask_path(app, "Import a persona", "Next", "", _sound_persona)
    ) or not await catch_up(app):
        return None
    file, before = app.session.file, app.session.draft.saved
    if before.error:
        raise PersonaError("This persona's file is broken", "fix it first")
    conversion = await asyncio.to_thread(lambda: imported(source.load(), before))
    if (after := conversion.document) == before:
        return app.say(f"That would change nothing.{_report(conversion)}")
    if await may_record(app, after.text):
        job = partial(save_import, file, source, before, after)
        await confirm(app, "Import", source.path.name, renumbered(app, after), job, _report(conversion))
    return None


def _sound_persona(path: str) -> PersonaReader:
    source = PersonaReader(path)
    source.require_file()
    source.load()
    return source


def _report(conversion: Conversion) -> str:
    return "".join(f"\n{line}" for line in conversion.report)
