"""Draws screenshots/ from the running app, on the demo's library. Needs the font DejaVu Sans Mono.

`python -m scripts.screenshots FOLDER` draws them in another folder.
"""

import asyncio
import io
import os
import re
import sys
from datetime import datetime
from pathlib import Path

import resvg_py
from PIL import Image

from persona_tui.edits.named_edits import Edits
from persona_tui.library.create_edited import create_edited
from tests.sample_library import sample_library
from persona_tui.store.persona_file import PersonaFile
from persona_tui.store.save import Change
from persona_tui.ui.tour.app import DemoApp
from scripts.review_project import write_project
from tests.chat.stand_in import StandIn
from tests.support import ROOT, git
from tests.ui.driving import User, browsing, opened, running, use_server

SIZE = (120, 28)
RECORDING_PIXELS = (930, 513)
# The name, runtime, description and tools of each.
AGENTS = (
    ("api-tester", "copilot", "Use to test an API against its specification.", "read,search,shell"),
    ("docs-writer", "gemini", "Use to bring the manual up to date.", "read,search,edit"),
    ("explorer", "opencode", "Use to find where something is done in the code.", "read,search"),
    ("migrator", "codex", "Use to write a database migration.", ""),
    ("release-notes", "claude", "Use to sum up a release for its users.", "read,search"),
)
SOUL = """# Wren

You look after a small company's servers.

## Boundaries

- Ask before deleting.
- Never restart production unasked.

## Voice

- Lead with the next step.
- Sound plain"""
# Examples, which a stand-in server gives to the three variants in turn.
CHAT_REPLIES = (
    "Run `du -sh /var/*` to find the largest folder.",
    "Don't worry, we'll sort it out. Start with `du -sh /var/*`.",
    "Logs again, I bet.\n\n1. Run `du -sh /var/*`.\n2. Touch **nothing** until I have seen it.",
)


def picture(user: User) -> bytes:
    """Return the screen as a PNG, in a font that is installed and not fetched."""
    svg = re.sub(r"@font-face \{.*?\}", "", user.app.export_screenshot(), flags=re.DOTALL)
    svg = re.sub(r"Fira Code|(?<=font-family: )arial", "DejaVu Sans Mono", svg)
    return bytes(resvg_py.svg_to_bytes(svg_string=svg))


async def shot(user: User, path: Path, *keys: str) -> None:
    await user.press(*keys)
    user.app.clear_notifications()
    await user.settle()
    path.write_bytes(picture(user))


def prepare_library(folder: Path) -> None:
    """Add an agent for each of some other runtimes, and commit them all."""
    ada = PersonaFile(folder / "personas" / "ada")
    no_emoji = {"presentation.emoji": None}  # The font has none.
    ada.save(lambda current, _: Change(current.with_values(no_emoji), note="No emoji"))
    for name, runtime, description, tools in AGENTS:
        values = [("description", description)]
        if tools:
            values.append(("tools", tools))
        create_edited(name, Edits(sets=values), folder, runtime)
    now = datetime.now().astimezone().isoformat(timespec="seconds")
    for arguments in (["init", "-b", "main"], ["add", "--all"], ["commit", "-m", "Add the personas"]):
        git(folder, *arguments, author="you", date=now)


async def draw_recording(library: Path, output: Path) -> None:
    """The README's animation: weaken a rule, see it flagged, then try the playground."""
    frames = []
    milliseconds = []
    async with browsing(library, (100, 26)) as user:

        async def frame(seconds: float, *keys: str) -> None:
            await user.press(*keys)
            image = Image.open(io.BytesIO(picture(user))).convert("RGB")
            frames.append(image.resize(RECORDING_PIXELS, Image.Resampling.LANCZOS))
            milliseconds.append(seconds * 1000)

        async def typing(text: str, keys_per_frame: int) -> None:
            for start in range(0, len(text), keys_per_frame):
                await frame(0.12, *text[start : start + keys_per_frame])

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
    path = output / "recording.gif"
    frames[0].save(
        path, save_all=True, append_images=frames[1:], duration=milliseconds, loop=0, optimize=True
    )


async def draw_screens(library: Path, output: Path) -> None:
    async with browsing(library, SIZE) as user:
        await shot(user, output / "library.png", *"tool:read secret", "ctrl+a")
        await shot(user, output / "batch.png", "ctrl+e", "down", "down", "enter", *"web", "enter")
        await user.press("escape", "escape", *"reviewer", "enter")
        await shot(user, output / "timeline.png", "f3", "down")
        await shot(user, output / "write.png", "f2", "ctrl+end", "backspace", *" unless they are small.")
        await user.press("ctrl+s")
        await user.press("f5")
        await shot(user, output / "playground.png", "ctrl+d")
        await shot(user, output / "presenter.png", "shift+f5")
        await user.press("shift+f5", "escape", "ctrl+o", *"ada", "enter")
        await shot(user, output / "edit.png", "tab", "tab", "enter", *"dry")
        await user.press("f12")
        await shot(user, output / "scenarios.png", "down")
        await shot(user, output / "preview.png", "f4", "ctrl+l", "down", "down")


async def draw_chat(library: Path, output: Path) -> None:
    soul = library / "wren" / "SOUL.md"
    soul.parent.mkdir()
    soul.write_text(SOUL)
    with StandIn(*CHAT_REPLIES) as server:
        use_server(server, model="example")
        async with opened(soul, (120, 20)) as user:
            await user.press("ctrl+t", *"The disk is full. What now?", "enter")
            await user.press("f2", "ctrl+end", "ctrl+w", *"warm", "ctrl+t")
            await shot(user, output / "chat.png", "ctrl+w", *"gruff", "ctrl+t")


async def draw_review(library: Path, output: Path) -> None:
    project = library.parent / "billing"
    write_project(project)
    async with browsing(project, SIZE) as user:
        await user.press("shift+f4", "n", "n", "a", *"Empty columns hold no data", "enter")
        await shot(user, output / "review.png", "p")


async def draw_tour(library: Path, output: Path) -> None:
    async with running(DemoApp(library), (100, 16)) as user:
        await shot(user, output / "compare.png", "right")


def main() -> None:
    output = ROOT / "screenshots"
    if len(sys.argv) > 1:
        output = Path(sys.argv[1]).absolute()
    output.mkdir(parents=True, exist_ok=True)
    os.environ.pop("NO_COLOR", None)
    for draw in (draw_recording, draw_screens, draw_chat, draw_review, draw_tour):
        with sample_library() as library:
            prepare_library(library)
            asyncio.run(draw(library, output))


if __name__ == "__main__":
    main()
