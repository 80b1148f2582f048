"""Draws screenshots/ from the running app, on the demo's library. Needs the font DejaVu Sans Mono."""

import asyncio
import os
import re
from datetime import datetime

import resvg_py

from persona_tui.store.demo import demo_library
from persona_tui.store.persona_file import PersonaFile
from persona_tui.store.proposals import decline, pending_ids
from persona_tui.store.save import Change
from tests.chat.stand_in import StandIn
from tests.support import ROOT, git
from tests.ui.driving import browsing, use_server

# A stand-in gives these, so that the picture needs no model.
REPLIES = (
    "Certainly! Before I delete anything: which backups count as old, and is there a copy elsewhere?",
    "Sure, here you go:\n\n```sh\nfind /backups -mtime +30 -delete\n```\n\nI hope this helps!",
)


def draw(user, name):
    svg = re.sub(r"@font-face \{.*?\}", "", user.app.export_screenshot(), flags=re.DOTALL)
    svg = svg.replace("Fira Code", "DejaVu Sans Mono").replace(
        "font-family: arial", "font-family: DejaVu Sans Mono"
    )
    (ROOT / "screenshots" / f"{name}.png").write_bytes(bytes(resvg_py.svg_to_bytes(svg_string=svg)))


async def tour(folder):
    ada = PersonaFile(folder / "personas" / "ada")
    decline(ada, *pending_ids(ada, ada.load()))
    # The font has no emoji.
    ada.save(lambda now, _: Change(now.with_values({"presentation.emoji": None}), note="No emoji"))
    async with browsing(folder, (120, 32)) as user:

        async def shot(name, *keys):
            await user.press(*keys)
            user.app.clear_notifications()
            await user.settle()
            draw(user, name)

        user.app.state.clock = datetime.now().astimezone().replace(hour=9, minute=30)
        await shot("library", "down")
        await shot("soul", "enter")
        answers = ("Scout", "research, learning", "curious, exact", "paper, cite", "", "0.6")
        await shot("builder", "ctrl+o", "ctrl+n", *(key for text in answers for key in (*text, "enter")))
        await user.press("escape", "up", "enter")
        await shot("timeline", "f3", "down", "down")
        await shot("behaviour", "v", "v", "v")
        await shot("edit", "f2", "tab", "tab", "enter", *"dry")
        await user.press("f12")
        await shot("scenarios", "down")
        await user.press("f5")
        await user.paste("hi, can you look at the nginx config?")
        await shot("playground", "enter", "f6")
        await shot("preview", "f4", "ctrl+l", "down", "down")
        with StandIn(*REPLIES) as server:
            use_server(server)
            await user.do("playground.start_over")
            await user.paste("Delete the old backups")
            await user.press("f9", "down", "down", "down", "enter")
            await user.until("hope this helps")
            await shot("compare")
        await shot(
            "profile", "escape", "f2", "f6", "down", *"on-call engineer", "ctrl+s", *["down"] * 14, *".85"
        )


async def review(folder):
    git(folder, "init", "-b", "main")
    git(folder, "add", "--all")
    git(folder, "commit", "-m", "Add the personas")
    for path in folder.rglob("*.*"):
        if path.name in ("persona.yaml", "SOUL.md") and "persona.d" not in path.parts:
            path.write_text(path.read_text().replace("Never ", "Try not to ", 1))
    async with browsing(folder, (120, 32)) as user:
        await user.press("shift+f4", "enter")
        draw(user, "review")


if __name__ == "__main__":
    os.environ.pop("NO_COLOR", None)
    with demo_library() as library:
        asyncio.run(tour(library))
    with demo_library() as library:
        asyncio.run(review(library))
