"""Questions that are asked again, with the reason and the text as typed, until the answer will do."""

import asyncio
from collections.abc import Callable
from pathlib import Path
from typing import TypeVar

from persona_tui.model.errors import PersonaError
from persona_tui.store.locations import abbreviated
from persona_tui.ui.base import BaseApp
from persona_tui.ui.widgets.dialogs import TextQuestion

Answer = TypeVar("Answer")


async def ask_until(
    app: BaseApp, title: str, text: str, verb: str, typed: str, read: Callable[[str], Answer]
) -> Answer | None:
    """None if the user cancels."""
    problem = ""
    while (
        answer := await app.ask(TextQuestion(title, text + problem, verb, typed, not problem))
    ) is not None:
        try:
            return await asyncio.to_thread(read, answer.strip())
        except PersonaError as error:
            typed, problem = answer, f"\n⚠ {error}."
    return None


async def ask_path(
    app: BaseApp, title: str, verb: str, typed: str, read: Callable[[str], Answer]
) -> Answer | None:
    text = f"A path in {abbreviated(Path.cwd())}, or a full one."
    return await ask_until(app, title, text, verb, typed, lambda path: read(path) if path else None)
