"""What the descriptions of a project's agents and skills cost. The runtime lists them in every request."""

from pathlib import Path

from persona_tui.formats.context.collector import Collector
from persona_tui.formats.context.keys import KeysAndBody, keys_and_body
from persona_tui.formats.context.runtimes import RUNTIMES, Runtime
from persona_tui.formats.context.skills import USER_ONLY, Skill, find_skills
from persona_tui.formats.project_files import ProjectFiles
from persona_tui.formats.settings.keys import parse_keys
from persona_tui.model.description_cost import DescriptionCost
from persona_tui.model.errors import PersonaError
from persona_tui.model.omissions import Reason
from persona_tui.model.prompt import estimated_tokens


def cost_in_project(runtime: str, project: ProjectFiles) -> DescriptionCost | None:
    """Count the project's own agents and skills. The user's, a plugin's and the built-in ones add more."""
    if runtime not in RUNTIMES:
        return None
    collector = Collector(project)
    agents = _agent_lines(collector, RUNTIMES[runtime])
    skills = _skill_lines(collector, runtime)
    return DescriptionCost(
        agents=len(agents),
        agent_tokens=estimated_tokens("".join(agents)),
        skills=len(skills),
        skill_tokens=estimated_tokens("".join(skills)),
        uncounted=len({omission.name for omission in collector.omissions}),
    )


def _agent_lines(collector: Collector, runtime: Runtime) -> list[str]:
    lines: dict[str, str] = {}
    for folder in runtime.agent_folders:
        for path in collector.files_under(collector.root / folder):
            agent = _agent_keys(collector, path)
            name = agent.text("name") or path.name.partition(".")[0]
            if agent.text("description") and not agent.is_true(USER_ONLY):
                lines.setdefault(name, _line(name, agent.text("description")))
    return list(lines.values())


def _agent_keys(collector: Collector, path: Path) -> KeysAndBody:
    if path.suffix == ".toml":
        try:
            return KeysAndBody(parse_keys(path.name, collector.read_locally(path)).data, "")
        except PersonaError as error:
            collector.omit(path, Reason.UNREADABLE, error.problem)
    if path.suffix == ".md":
        return keys_and_body(collector.read_locally(path))
    return KeysAndBody({}, "")


def _skill_lines(collector: Collector, runtime_name: str) -> list[str]:
    runtime = RUNTIMES[runtime_name]
    skills = find_skills(collector, runtime_name)
    for folder in runtime.command_folders:
        for path in collector.files_under(collector.root / folder, ".md"):
            skills.append(Skill(path.stem, path, keys_and_body(collector.read_locally(path))))
    lines: dict[str, str] = {}
    for skill in skills:
        if not runtime.describes_skills:
            lines.setdefault(skill.name, _line(skill.name, collector.name(skill.path)))
        elif not skill.content.is_true(USER_ONLY):
            lines.setdefault(skill.name, _line(skill.name, skill.content.text("description")))
    return list(lines.values())


def _line(name: str, description: str) -> str:
    return f"- {name}: {description}\n"
