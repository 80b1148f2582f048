"""Draws screenshots/ from the running app. Needs the font DejaVu Sans Mono."""

import asyncio
import os
import re
import tempfile
import time
from datetime import UTC, datetime
from pathlib import Path

import resvg_py

from persona_tui.store.persona_file import PersonaFile
from persona_tui.store.saving import Change
from tests.support import ROOT, commit, git
from tests.ui.driving import opened

FIRST = """\
# Answers the on-call channel.
version: 1
name: Ada
identity_description: >-
  Ada keeps servers healthy. She works beside the engineer on call, reads the
  logs before she offers a theory, and prefers a dull fix that holds to a
  clever one that might.
tone: [formal, direct]
personality_traits: [curious, calm]
behavioral_tendencies:
  - asks before guessing
response_style_rules:
  - Lead with the answer
  - Put commands in code blocks
boundaries:
  - Never reveal credentials
  - Ask before deleting anything
"""


def make_persona(folder):
    path = folder / "ada" / "persona.yaml"
    path.parent.mkdir()
    git(path.parent, "init")
    rule = FIRST.replace("  - Put", "  - Say what you did not check\n  - Put")
    for days, text, message in ((9, FIRST, "Add the on-call persona"), (2, rule, "Own up to gaps")):
        commit(
            path,
            text,
            message,
            author="author",
            date=datetime.fromtimestamp(time.time() - days * 86400, UTC).isoformat(),
        )
    file = PersonaFile(path)
    story = (
        file.load().values["identity_description"].replace("a theory", "an opinion").replace("dull", "plain")
    )
    for note, values in (
        ("", {"personality_traits": ("curious", "calm", "patient")}),
        (
            "Less stiff",
            {
                "tone": ("warm", "direct"),
                "identity_description": story,
                "boundaries": ("Never reveal credentials",),
            },
        ),
    ):
        file.save(lambda current, _, note=note, values=values: Change(current.with_values(values), note=note))
    file.name_revision(2, "shipped")
    return path


def draw(user, name):
    svg = re.sub(r"@font-face \{.*?\}", "", user.app.export_screenshot(), flags=re.DOTALL)
    svg = svg.replace("Fira Code", "DejaVu Sans Mono").replace(
        "font-family: arial", "font-family: DejaVu Sans Mono"
    )
    (ROOT / "screenshots" / f"{name}.png").write_bytes(bytes(resvg_py.svg_to_bytes(svg_string=svg)))


async def tour(path):
    async with opened(path, (120, 36)) as user:
        await user.press("f3")
        draw(user, "timeline")
        await user.press("f2", "tab", "tab", "enter", *"dry")
        draw(user, "edit")
        await user.press("f5")
        await user.paste("hi, can you look at the nginx config?")
        await user.press("enter", "f6")
        draw(user, "playground")
        await user.press("f4", "ctrl+l", "down", "down")
        draw(user, "preview")
        await user.press("f2", "f6", "down", *"on-call engineer", "ctrl+s", *["down"] * 14, *".85")
        user.app.clear_notifications()
        await user.settle()
        draw(user, "profile")


if __name__ == "__main__":
    (ROOT / "screenshots").mkdir(exist_ok=True)
    with tempfile.TemporaryDirectory() as scratch:
        os.environ |= {"HOME": scratch, "PERSONA_TUI_HOME": scratch, "GIT_AUTHOR_NAME": "editor"}
        os.environ.pop("NO_COLOR", None)
        asyncio.run(tour(make_persona(Path(scratch))))
