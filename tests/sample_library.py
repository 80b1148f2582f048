"""A library for tests and screenshots: three personas and a coding agent, with real histories."""

import os
import shutil
from collections.abc import Iterator
from contextlib import chdir, contextmanager
from pathlib import Path

from persona_tui.formats.document import Document
from persona_tui.library.demo.home import throwaway_home
from persona_tui.model.fields import Values
from persona_tui.store.persona_file import PersonaFile
from persona_tui.store.save import Change

_KEPT_BOUNDARIES = ("Never reveal credentials", "Say when you are guessing")
# Each is an author, a note and the values that change.
_REVISIONS: tuple[tuple[str, str, Values], ...] = (
    (
        "author",
        "Own up to gaps",
        {"response_style_rules": ("Lead with the answer", "Say what you did not check")},
    ),
    ("author", "Answer for deploys too", {"routing.trigger_keywords": ("production", "outage", "deploy")}),
    ("editor", "Less stiff", {"tone": ("warm", "direct"), "boundaries": _KEPT_BOUNDARIES}),
    ("author", "Steadier under pressure", {"personality_traits": ("curious", "calm", "patient")}),
)
_AGENT = """---
name: reviewer
description: Use after a change, before it is merged.
tools: Read, Grep
---
You review code for faults that tests would miss.

## How to work

1. Read the whole diff, then the code around it.
2. Report each fault with its file and line, the worst first.

## Boundaries

- Never push to main.
- Never print a secret that you come across.
- Do not approve your own changes.
"""


@contextmanager
def sample_library() -> Iterator[Path]:
    with throwaway_home() as home:
        library = home / "demo"
        shutil.copytree(Path(__file__).with_name("sample_personas"), library / "personas")
        _make_history(library / "personas" / "ada" / "persona.yaml")
        _make_agent(library / ".claude" / "agents" / "reviewer.md")
        with chdir(library):
            yield library


def _make_history(path: Path) -> None:
    first = path.read_bytes()
    file = PersonaFile(path)
    path.unlink()
    _save(file, "author", Change(Document.from_bytes(file.format, first), note="First draft", verbatim=True))
    for author, note, values in _REVISIONS:
        _save(file, author, Change(file.load().with_values(values), note=note))
    file.name_revision(3, "shipped")


def _make_agent(path: Path) -> None:
    path.parent.mkdir(parents=True)
    file = PersonaFile(path)
    looser = _AGENT.replace("Never push", "Avoid pushing").replace("Read, Grep", "Read, Grep, Bash")
    _save(file, "author", Change(Document(file.format, _AGENT), note="First draft", verbatim=True))
    _save(file, "editor", Change(Document(file.format, looser), note="Tidy the wording", verbatim=True))
    os.environ["GIT_AUTHOR_NAME"] = "you"


def _save(file: PersonaFile, author: str, change: Change) -> None:
    os.environ["GIT_AUTHOR_NAME"] = author
    file.save(lambda *_: change)
