"""Made-up personas for the benchmarks. They are written under the current folder."""

import random
import tempfile
import time
from collections.abc import Sequence
from pathlib import Path

from persona_tui.store.persona_file import PersonaFile
from tests.support import ADA

WORDS = ("server", "log", "fault", "deploy", "careful", "reads", "before", "asks", "the", "and", "a", "plain")
PARAGRAPH_WORDS = 60
PARAGRAPH_SIZE = 330  # In characters, on average.


def prose(size: int, seed: int = 1) -> str:
    generator = random.Random(seed)
    paragraphs = []
    for _ in range(size // PARAGRAPH_SIZE):
        words = generator.choices(WORDS, k=PARAGRAPH_WORDS)
        paragraphs.append(" ".join(words).capitalize() + ".")
    return "\n\n".join(paragraphs)


def ada_with_identity(text: str) -> str:
    indented = "".join(f"  {line}\n" for line in text.split("\n"))
    return ADA.replace("  Ada keeps servers healthy.\n", indented)


def new_folder() -> Path:
    return Path(tempfile.mkdtemp(dir=".")).absolute()


def write_persona(text: str = ADA, file_name: str = "persona.yaml") -> Path:
    path = new_folder() / file_name
    path.write_text(text)
    return path


def write_with_history(texts: Sequence[str]) -> Path:
    """Write a persona with a revision for each text."""
    path = write_persona(texts[0])
    with PersonaFile(path).history() as history, history.connection:
        for number, text in enumerate(texts[1:], 2):
            revision = history.add(text.encode(), time.time(), "author", "save", f"note {number}.")
        history.set("disk_hash", revision.hash)
        path.write_text(texts[-1])
    return path


def write_agents(project: Path, count: int) -> Path:
    """Write Claude Code agents, and return the folder that holds them."""
    folder = project / ".claude/agents"
    folder.mkdir(parents=True)
    for number in range(count):
        rules = ""
        for rule_number in range(12):
            words = prose(PARAGRAPH_SIZE, seed=number + rule_number)[:60]
            rules += f"- Never {words.lower()}\n"
        front_matter = f"---\nname: a{number}\ndescription: Use for task {number}\ntools: Read\n---\n"
        (folder / f"a{number}.md").write_text(f"{front_matter}{prose(4000, number)}\n\n## Rules\n{rules}")
    return folder


def write_skills(project: Path, count: int) -> None:
    for number in range(count):
        folder = project / f".claude/skills/s{number}"
        (folder / "references").mkdir(parents=True)
        front_matter = f"---\nname: s{number}\ndescription: Use for job {number}\n---\n"
        (folder / "SKILL.md").write_text(f"{front_matter}{prose(6000, number)}\n")
        (folder / "references/notes.md").write_text(prose(4000, number))
