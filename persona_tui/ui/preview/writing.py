"""The flow that writes the previewed text to a file."""

from persona_tui.model.errors import PersonaError
from persona_tui.store.disk import explained
from persona_tui.store.locations import expanded
from persona_tui.store.writing import write_user_file
from persona_tui.ui.base_app import BaseApp
from persona_tui.ui.widgets.dialogs import Option, Question


async def write_to_file(app: BaseApp, text: str) -> None:
    name = await app.ask_path("Write to a file", "Write", "prompt.md", str)
    if not name:
        return
    path = expanded(name).absolute()
    with explained(path, "write it"):
        exists = path.exists()
        if not path.parent.is_dir():
            raise PersonaError("there is no such folder", "create it first", path=path.parent)
    if exists:
        for persona_path in app.session.file.paths.values():
            if persona_path.exists() and path.samefile(persona_path):
                raise PersonaError("that is the persona itself", "choose another name", path=path)
        options = [Option("Go back", False), Option("Overwrite", True, key="y")]
        if not await app.ask(Question("Overwrite?", f"{path} exists.", options)):
            return
    write_user_file(path, text.encode() + b"\n")
    app.notify(f"Wrote {path}.")
