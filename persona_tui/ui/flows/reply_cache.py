"""Clearing the cache of the model's replies."""

import asyncio

from persona_tui.store.kept_replies import clear_replies, replies_folder
from persona_tui.store.locations import abbreviated
from persona_tui.ui.base_app import BaseApp
from persona_tui.ui.widgets.dialogs import Option, Question


async def clear_reply_cache(app: BaseApp) -> None:
    text = f"This deletes every persona's replies in {abbreviated(replies_folder())}. Variants stay."
    if not await app.ask(Question("Clear the kept replies?", text, [Option("Clear", True, key="y")])):
        return
    count = await asyncio.to_thread(clear_replies)
    app.state.forget_replies()
    app.notify("Deleted 1 kept reply." if count == 1 else f"Deleted {count:,} kept replies.")
