"""A merge that takes long leaves the app responsive."""

import asyncio
import threading

from persona_tui.edits.draft import Draft
from persona_tui.ui import base_app
from persona_tui.ui.flows.outside_edits import sync_with_disk
from tests.support import ADA
from tests.ui.driving import TIMEOUT_SECONDS, opened


async def test_keys_typed_during_a_merge_are_kept(persona, monkeypatch):
    started = threading.Event()
    may_finish = threading.Event()
    merge = Draft.onto

    def slow_merge(draft, on_disk, choose):
        started.set()
        assert may_finish.wait(TIMEOUT_SECONDS)
        return merge(draft, on_disk, choose)

    async with opened(persona) as user:
        await user.type("x")
        with monkeypatch.context() as patch:
            patch.setattr(Draft, "onto", slow_merge)
            patch.setattr(base_app, "MAX_INPUT_WAIT_SECONDS", 0.01)
            persona.write_text(ADA.replace("warm", "cool"))
            user.app.start_flow(sync_with_disk, user.app)
            assert await asyncio.to_thread(started.wait, TIMEOUT_SECONDS)
            user.send("y", "z")  # Not `type`, which would wait for the merge to end.
            async with asyncio.timeout(TIMEOUT_SECONDS):
                while user.values["name"] != "Adaxyz":
                    await asyncio.sleep(0.01)
        may_finish.set()
        await user.until("your edits are merged")
        assert (user.values["name"], user.values["tone"]) == ("Adaxyz", ("cool", "direct"))
