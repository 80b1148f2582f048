"""Draws screenshots/ from the running app, on the demo's library. Needs the font DejaVu Sans Mono."""

import asyncio
import io
import os
import re
from datetime import datetime
from functools import partial

import resvg_py
from PIL import Image

from persona_tui.edits.named_edits import Edits
from persona_tui.formats.document import Document
from persona_tui.library.create import create_persona
from persona_tui.library.demo.setup import demo_library
from persona_tui.library.edit import edit_new
from persona_tui.store.persona_file import PersonaFile
from persona_tui.store.save import Change
from persona_tui.store.workspace import Workspace
from persona_tui.ui.tour.app import DemoApp
from tests.support import ROOT, git
from tests.ui.driving import browsing, running

SIZE = (120, 28)
AGENTS = (
    ("api-tester", "copilot", "Use to test an API against its specification.", "read,search,shell"),
    ("docs-writer", "gemini", "Use to bring the manual up to date.", "read,search,edit"),
    ("explorer", "opencode", "Use to find where something is done in the code.", "read,search"),
    ("migrator", "codex", "Use to write a database migration.", ""),
    ("release-notes", "claude", "Use to sum up a release for its users.", "read,search"),
)


def _edited(edits: Edits, start: Document) -> Document:
    return edit_new(start, edits).document


def picture(user):
    svg = re.sub(r"@font-face \{.*?\}", "", user.app.export_screenshot(), flags=re.DOTALL)
    svg = re.sub("Fira Code|(?<=font-family: )arial", "DejaVu Sans Mono", svg)
    return bytes(resvg_py.svg_to_bytes(svg_string=svg))


async def shot(user, name, *keys):
    await user.press(*keys)
    user.app.clear_notifications()
    await user.settle()
    (ROOT / "screenshots" / f"{name}.png").write_bytes(picture(user))


def repository(folder):
    """Add an agent for each of some other runtimes, and commit them all."""
    ada = PersonaFile(folder / "personas" / "ada")
    ada.save(
        lambda now, _: Change(now.with_values({"presentation.emoji": None}), note="No emoji")
    )  # No font.
    for name, runtime, description, tools in AGENTS:
        edits = Edits(sets=[("description", description), *([("tools", tools)] if tools else [])])
        create_persona(name, Workspace(folder), runtime, None, partial(_edited, edits))
    for arguments in (["init", "-b", "main"], ["add", "--all"], ["commit", "-m", "Add the personas"]):
        git(folder, *arguments, author="you", date=datetime.now().astimezone().isoformat(timespec="seconds"))


async def recording(folder):
    """The README's animation: weaken a rule, see it flagged, then try the playground."""
    frames, durations = [], []
    async with browsing(folder, (100, 26)) as user:

        async def frame(seconds, *keys):
            await user.press(*keys)
            frames.append(
                Image.open(io.BytesIO(picture(user))).convert("RGB").resize((930, 513), Image.LANCZOS)
            )
            durations.append(seconds * 1000)

        async def typing(text, size):
            for start in range(0, len(text), size):
                await frame(0.12, *text[start : start + size])

        await frame(1.6)
        await typing("come across", 4)
        await frame(1.2)
        await frame(1.2, "enter", "end", "backspace")
        await typing(", unless asked.", 3)
        await frame(2.2)
        await user.press("ctrl+s")
        await frame(3, "f3")
        await frame(0.5, "f5")
        await typing("ugh, same error again and production is down", 6)
        await user.press("tab")
        await user.paste("Great question! Check `nginx -t` first, then reload.\n\nI hope this helps!")
        await frame(3)
    path = ROOT / "screenshots" / "recording.gif"
    frames[0].save(path, save_all=True, append_images=frames[1:], duration=durations, loop=0, optimize=True)


async def screens(folder):
    async with browsing(folder, SIZE) as user:
        await shot(user, "library", *"tool:read secret", "ctrl+a")
        await shot(user, "batch", "ctrl+e", "down", "down", "enter", *"web", "enter")
        await user.press("escape", "escape", *"reviewer", "enter")
        await shot(user, "timeline", "f3", "down")
        await shot(user, "write", "f2", "ctrl+end", "backspace", *" unless they are small.")
        await user.press("ctrl+s")
        await shot(user, "review", "shift+f4", "enter")
        await user.press("escape", "f5")
        await shot(user, "playground", "ctrl+d")
        await shot(user, "presenter", "shift+f5")
        await user.press("shift+f5", "escape", "ctrl+o", *"ada", "enter")
        await shot(user, "edit", "tab", "tab", "enter", *"dry")
        await user.press("f12")
        await shot(user, "scenarios", "down")
        await shot(user, "preview", "f4", "ctrl+l", "down", "down")


async def tour(folder):
    async with running(DemoApp(folder), (100, 16)) as user:
        await shot(user, "compare", "right")


if __name__ == "__main__":
    os.environ.pop("NO_COLOR", None)
    for draw in (recording, screens, tour):
        with demo_library() as library:
            repository(library)
            asyncio.run(draw(library))
