"""Finding a project's skills."""

from pathlib import Path
from typing import NamedTuple

from persona_tui.formats.context.collector import Collector
from persona_tui.formats.context.keys import KeysAndBody, keys_and_body
from persona_tui.formats.runtime_files import SKILL_FILE, SKILL_FOLDERS
from persona_tui.model.omissions import Omission, Reason

USER_ONLY = "disable-model-invocation"


class Skill(NamedTuple):
    name: str
    path: Path
    content: KeysAndBody


def find_skills(collector: Collector, runtime: str) -> list[Skill]:
    """Return the project's skills for a runtime. Of two with one name, the first counts."""
    skills: dict[str, Skill] = {}
    for folder in SKILL_FOLDERS[runtime].in_project:
        for path in collector.files_under(collector.root / folder):
            if path.name == SKILL_FILE:
                content = keys_and_body(collector.read_locally(path))
                name = content.text("name") or path.parent.name
                skills.setdefault(name, Skill(name, path, content))
    return list(skills.values())


def preloaded_skill(collector: Collector, name: str, runtime: str) -> Path | None:
    """Return the project's file for a name in an agent's `skills`."""
    for folder in SKILL_FOLDERS[runtime].in_project:
        for path in collector.existing(collector.root / folder, f"{_file_name(name)}/{SKILL_FILE}"):
            return path
    # The other skills do not concern this request, so what cannot be read of them is not reported.
    for skill in find_skills(Collector(collector.project), runtime):
        if skill.name == name:
            return skill.path
    return None


def personal_skill(collector: Collector, name: str, runtime: str) -> Path | None:
    for folder in SKILL_FOLDERS[runtime].in_home:
        for path in collector.existing(Path.home() / folder, f"{_file_name(name)}/{SKILL_FILE}"):
            return path
    return None


def skill_above(collector: Collector, name: str, runtime: str) -> Path | None:
    """Return a skill of this name in the repository, but above the project."""
    places = [f"{folder}/{_file_name(name)}/{SKILL_FILE}" for folder in SKILL_FOLDERS[runtime].in_project]
    for parent in reversed(collector.project.folders[:-1]):
        for path in collector.existing(parent, *places):
            return path
    return None


def omit_absent_skill(collector: Collector, name: str, runtime: str) -> None:
    """Name a skill that is neither in the project nor the user's own."""
    if path := skill_above(collector, name, runtime):
        collector.omit(path, Reason.OUTSIDE)
    else:
        collector.omissions.append(Omission(f"skill {name}", Reason.MISSING, "a plugin may have it"))


def skill_text(collector: Collector, path: Path, text: str) -> str:
    return f"Base directory for this skill: {collector.name(path.parent)}\n\n{keys_and_body(text).body}"


def _file_name(name: str) -> str:
    """A skill's name is never a path."""
    return name.replace("/", "_").replace("\\", "_").replace("..", "_")
