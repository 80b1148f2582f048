"""Draws screenshots/ from the running app, on sample personas. Needs the font DejaVu Sans Mono.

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
from textual.app import App

from persona_tui.edits.named_edits import Edits
from persona_tui.library.create_edited import create_edited
from persona_tui.library.demo.home import throwaway_home
from persona_tui.store.persona_file import PersonaFile
from persona_tui.store.save import Change
from persona_tui.ui.tour.app import DemoApp
from persona_tui.ui.tour.stops import STOPS
from scripts.review_project import write_project
from tests.chat.stand_in import StandIn
from tests.sample_library import sample_library
from tests.support import ROOT, git
from tests.ui.driving import User, browsing, opened, running, use_server

SIZE = (120, 28)
RECORDING_SIZE = (109, 26)
RECORDING_WIDTH = 1000
RECORDING_COLOURS = 96
SECONDS_AT_EACH_STOP = 6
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


def picture(app: App, width: int | None = None) -> bytes:
    """Return the screen as a PNG, in a font that is installed and not fetched."""
    svg = re.sub(r"@font-face \{.*?\}", "", app.export_screenshot(), flags=re.DOTALL)
    svg = re.sub(r"Fira Code|(?<=font-family: )arial", "DejaVu Sans Mono", svg)
    return bytes(resvg_py.svg_to_bytes(svg_string=svg, width=width))


async def shot(user: User, path: Path, *keys: str) -> None:
    await user.press(*keys)
    user.app.clear_notifications()
    await user.settle()
    path.write_bytes(picture(user.app))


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


async def draw_tour(home: Path, output: Path) -> None:
    """Record the README's animation. Each pause of the tour, and the end of each stop, is a frame."""
    app = DemoApp(home)
    pictures = []
    milliseconds = []

    async def keep_frame(seconds: float) -> None:
        await User(app, None, ongoing=["tour"]).settle()
        pictures.append(picture(app, RECORDING_WIDTH))
        milliseconds.append(round(seconds * 1000))

    app.driver.pause = keep_frame
    async with running(app, RECORDING_SIZE, ongoing=["tour"]) as user:
        for index in range(len(STOPS)):
            await user.until(lambda index=index: app.finished_stop == index)
            await keep_frame(SECONDS_AT_EACH_STOP)
            await user.press("right")
    write_animation(pictures, milliseconds, output / "recording.gif")


def write_animation(pictures: list[bytes], milliseconds: list[int], path: Path) -> None:
    """The frames share one palette, so that each need store only what has changed."""
    images = [Image.open(io.BytesIO(data)).convert("RGB") for data in pictures]
    width, height = images[0].size
    longest = [image for image, shown in zip(images, milliseconds, strict=True) if shown == max(milliseconds)]
    sheet = Image.new("RGB", (width, height * len(longest)))
    for index, image in enumerate(longest):
        sheet.paste(image, (0, index * height))
    palette = sheet.quantize(RECORDING_COLOURS, Image.Quantize.MAXCOVERAGE, kmeans=2)
    first, *others = [image.quantize(palette=palette, dither=Image.Dither.NONE) for image in images]
    first.save(path, save_all=True, append_images=others, duration=milliseconds, loop=0, optimize=True)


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
        await shot(user, output / "compare.png", "ctrl+n", "b")
        await user.press("escape")
        await shot(user, output / "presenter.png", "ctrl+n", "z")
        await user.press("ctrl+n", "z", "escape", "ctrl+o", *"ada", "enter")
        await shot(user, output / "edit.png", "tab", "tab", "enter", *"dry")
        await user.press("ctrl+n", "k")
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
        await user.press("ctrl+n", "r", "n", "n", "a", *"Empty columns hold no data", "enter")
        await shot(user, output / "review.png", "p")


def main() -> None:
    output = ROOT / "screenshots"
    if len(sys.argv) > 1:
        output = Path(sys.argv[1]).absolute()
    output.mkdir(parents=True, exist_ok=True)
    os.environ.pop("NO_COLOR", None)
    with throwaway_home() as home:
        asyncio.run(draw_tour(home, output))
    for draw in (draw_screens, draw_chat, draw_review):
        with sample_library() as library:
            prepare_library(library)
            asyncio.run(draw(library, output))


if __name__ == "__main__":
    main()
