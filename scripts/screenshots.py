"""Draws screenshots/ from the running app, on sample personas. Needs the font DejaVu Sans Mono.

`python -m scripts.screenshots FOLDER` draws them in another folder.
"""

import asyncio
import io
import os
import re
import sys
from contextlib import chdir
from pathlib import Path

import resvg_py
from PIL import Image
from textual.app import App

from persona_tui.library.demo import story
from persona_tui.library.demo.home import throwaway_home
from persona_tui.store.persona_file import PersonaFile
from persona_tui.store.save import Change
from persona_tui.ui.tour.app import DemoApp
from persona_tui.ui.tour.stops import STOPS
from scripts.sample_project import add_branch, write_project
from tests.chat.stand_in import StandIn
from tests.sample_library import sample_library
from tests.support import ROOT
from tests.ui.driving import User, browsing, opened, running, use_server

SIZE = (120, 32)
RECORDING_SIZE = (109, 26)
RECORDING_WIDTH = 1000
RECORDING_COLOURS = 255
SECONDS_AT_EACH_STOP = 6
ADA = {
    "identity_description": (
        "Ada keeps the servers of a small hosting company healthy. She works beside the engineer on call, "
        "reads the logs before she offers a theory, and prefers a dull fix that holds. She has seen enough "
        "outages to know that most begin with a change, so she asks what changed first. When the service "
        "is back, she writes down what happened in words that a customer could follow, and blames nobody."
    ),
    "behavioral_tendencies": (
        "asks before guessing",
        "gets the service running before she looks for the cause",
        "gives one step at a time, with the exact command",
    ),
    "presentation.emoji": None,  # The font has none.
}
# Examples, which a stand-in server gives to the three variants in turn.
CHAT_REPLIES = (
    story.FIRST_EXAMPLES[0],
    "That is rotten luck, but we can fix it. Start with `deploy rollback`, then send me the web log.",
    story.TUNED_EXAMPLES[0],
)


def picture(app: App, width: int | None = None) -> bytes:
    """Return the screen as a PNG, in a font that is installed and not fetched."""
    svg = re.sub(r"@font-face \{.*?\}", "", app.export_screenshot(), flags=re.DOTALL)
    svg = re.sub(r"Fira Code|(?<=font-family: )arial", "DejaVu Sans Mono", svg)
    return bytes(resvg_py.svg_to_bytes(svg_string=svg, width=width))


async def shot(user: User, path: Path, *keys: str, height: int = SIZE[1]) -> None:
    await user.pilot.resize_terminal(SIZE[0], height)
    await user.settle()
    await user.press(*keys)
    user.app.clear_notifications()
    await user.settle()
    path.write_bytes(picture(user.app))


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


async def draw_persona(library: Path, output: Path) -> None:
    ada = PersonaFile(library / "personas" / "ada")
    ada.save(lambda current, _: Change(current.with_values(ADA), note="Say how she works"))
    async with opened(ada.path, SIZE) as user:
        await shot(user, output / "edit.png", "tab", "tab", "enter", *"dry")
        await user.press("ctrl+n", "k")
        await shot(user, output / "scenarios.png", "down", height=18)
        await user.press("ctrl+n", "p")
        await shot(user, output / "playground.png", "ctrl+d", height=40)
        await shot(user, output / "compare.png", "ctrl+n", "b")
        await user.press("escape")
        await shot(user, output / "presenter.png", "ctrl+n", "z")


async def draw_chat(library: Path, output: Path) -> None:
    soul = story.new_copy(library)
    with StandIn(*CHAT_REPLIES) as server:
        use_server(server, model="example")
        async with opened(soul, SIZE) as user:
            await user.press("ctrl+t", *story.MESSAGES[0], "enter")
            await user.press("ctrl+n", "e")
            await go_to_end_of(user, "Sound plain")
            await user.press("left", "ctrl+w", *"warm", "ctrl+t")
            await shot(user, output / "chat.png", "ctrl+w", *"gruff", "ctrl+t", height=26)


async def go_to_end_of(user: User, line: str) -> None:
    await user.click(line)
    await user.press("end")


async def draw_project(library: Path, output: Path) -> None:
    project = library.parent / "billing"
    write_project(project)
    with chdir(project):
        async with browsing(project, SIZE) as user:
            await user.press(*"tool:read secret", "ctrl+a")
            await shot(user, output / "library.png", *["down"] * 5, height=18)
            await shot(user, output / "batch.png", "ctrl+e", "down", "down", "enter", *"web", "enter")
            await user.press("escape", "escape", *"reviewer", "enter")
            await user.press("ctrl+n", "v")
            await shot(user, output / "preview.png", height=50)
            await user.press("ctrl+n", "t")
            await shot(user, output / "timeline.png", "down", "down", height=27)
            await user.press("ctrl+n", "e")
            await go_to_end_of(user, "Do not approve")
            await shot(user, output / "write.png", "backspace", *" unless they are small.")


async def draw_review(library: Path, output: Path) -> None:
    project = library.parent / "billing"
    write_project(project)
    add_branch(project)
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
    for draw in (draw_persona, draw_chat, draw_project, draw_review):
        with sample_library() as library:
            asyncio.run(draw(library, output))


if __name__ == "__main__":
    main()
