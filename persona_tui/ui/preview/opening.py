"""The flow that opens one of the project's files from the preview."""

import asyncio
from pathlib import Path

from persona_tui.formats.known_names import is_markdown_name
from persona_tui.model.errors import PersonaError
from persona_tui.store.persona_file import PersonaFile
from persona_tui.ui.base_app import BaseApp


async def open_project_file(app: BaseApp, path: Path) -> None:
    if not is_markdown_name(path.name):  # An import can be any file, such as package.json.
        raise PersonaError("only Markdown and text files open here", "use another editor", path=path)
    file = await asyncio.to_thread(PersonaFile, path)
    if not file.exists:
        raise PersonaError("it is no longer there", path=path)
    await app.open_persona(file)
