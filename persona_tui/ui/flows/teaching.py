"""Teaching the rules a phrase from the playground."""

import asyncio

from persona_tui.behavior.labels import TEACHABLE
from persona_tui.model.text import quoted
from persona_tui.store import sidecars
from persona_tui.ui.base import BaseApp
from persona_tui.ui.widgets.cells import joined
from persona_tui.ui.widgets.dialogs import Menu, TextQuestion


async def teach_signal(app: BaseApp, suggestion: str) -> None:
    path = app.session.rules_path
    text = f"A word or phrase. It is added to {path.name}, beside the persona."
    phrase = await app.ask(TextQuestion("This word signals…", text, "Next", suggestion))
    if not phrase or not phrase.strip():
        return
    targets = [(kind, label) for kind, labels in TEACHABLE.items() for label in labels]
    items = [[joined((f"{kind:<9}", "muted"), (label, ""))] for kind, label in targets]
    if (chosen := await app.ask(Menu(f"{quoted(phrase)} signals…", "", items))) is not None:
        await asyncio.to_thread(sidecars.add_signal, path, *targets[chosen], phrase)
        app.session.follow_rules()
        app.say(f"{quoted(phrase)} now signals {targets[chosen][1]}, in {path.name}.")


async def teach_filler(app: BaseApp, suggestion: str) -> None:
    path = app.session.rules_path
    text = f"It is removed where it is a whole sentence or leads into one, and is added to {path.name}."
    phrase = await app.ask(TextQuestion("Strip this phrase", text, "Strip", suggestion))
    if phrase and phrase.strip():
        await asyncio.to_thread(sidecars.add_filler, path, phrase)
        app.session.follow_rules()
        app.say(f"{quoted(phrase)} is now stripped, in {path.name}.")
