"""Flows that add a phrase to the rules file beside the persona."""

import asyncio

from persona_tui.behavior.labels import TEACHABLE
from persona_tui.model.text import quoted
from persona_tui.store import sidecars
from persona_tui.ui.base_app import BaseApp
from persona_tui.ui.widgets.cells import joined
from persona_tui.ui.widgets.dialogs import Menu, MenuItem, TextQuestion


async def teach_signal(app: BaseApp, suggestion: str) -> None:
    path = app.session.rules_path
    text = f"A word or phrase. It is added to {path.name}, for every persona in this folder."
    phrase = await app.ask(TextQuestion("This word signals…", text, "Next", suggestion))
    if not phrase or not phrase.strip():
        return
    items = []
    for kind, labels in TEACHABLE.items():
        for label in labels:
            items.append(MenuItem([joined((f"{kind:<9}", "muted"), (label, ""))], (kind, label)))
    chosen = await app.ask(Menu(f"{quoted(phrase)} signals…", "", items))
    if chosen is not None:
        kind, label = chosen
        await asyncio.to_thread(sidecars.add_signal, path, kind, label, phrase)
        app.session.reload_rules()
        app.notify(f"{quoted(phrase)} now signals {label}, in {path.name}.")


async def teach_filler(app: BaseApp, suggestion: str) -> None:
    path = app.session.rules_path
    text = (
        "It is removed where it is a whole sentence or leads into one. "
        f"It goes under strip in {path.name}, for every persona in this folder."
    )
    phrase = await app.ask(TextQuestion("Remove this phrase from replies", text, "Remove", suggestion))
    if phrase and phrase.strip():
        await asyncio.to_thread(sidecars.add_filler, path, phrase)
        app.session.reload_rules()
        app.notify(f"{quoted(phrase)} is now removed from replies, by {path.name}.")


async def teach_kept_phrase(app: BaseApp, suggestion: str) -> None:
    path = app.session.rules_path
    text = (
        "A kept phrase is part of the persona's voice, so cleaning leaves it. "
        f"It goes under keep in {path.name}, for every persona in this folder."
    )
    phrase = await app.ask(TextQuestion("Keep this phrase in replies", text, "Keep", suggestion))
    if phrase and phrase.strip():
        await asyncio.to_thread(sidecars.add_kept_phrase, path, phrase)
        app.session.reload_rules()
        app.notify(f"{quoted(phrase)} is now kept in replies, by {path.name}.")
