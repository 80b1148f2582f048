"""What an opened coding agent is told besides its own prompt, for any runtime.

The modules of `context` are imported on first use, as editing and checking a file do not need them.
"""

from collections.abc import Iterator

from persona_tui.formats.base import Format, PersonaState
from persona_tui.formats.project_files import ProjectFiles
from persona_tui.model.blocks import SKILLS
from persona_tui.model.description_cost import DescriptionCost
from persona_tui.model.fields import items_of
from persona_tui.model.findings import Finding
from persona_tui.model.request import Request


def with_project(own: Request, state: PersonaState) -> Request:
    """Add the project's instructions and the preloaded skills to what `Format.request` returned."""
    if state.format.agent is None or state.format.runtime is None:
        return own
    from persona_tui.formats.context.request import with_context

    return with_context(own, state.format.runtime, state.parsed.text, _project_of(state.format))


def description_cost(file_format: Format) -> DescriptionCost | None:
    """Return what the descriptions in a file's project cost in its runtime. None if it has no project."""
    if file_format.runtime is None:
        return None
    project = _project_of(file_format)
    if project is None:
        return None
    from persona_tui.formats.context.descriptions import cost_in_project

    return cost_in_project(file_format.runtime, project)


def preloaded_skill_findings(state: PersonaState) -> Iterator[Finding]:
    """Report the listed skills that do not exist. Without a project, that cannot be known."""
    agent_format = state.format
    names = items_of(state.values.get(SKILLS))
    if not names or agent_format.agent is None or agent_format.runtime is None:
        return
    if project := _project_of(agent_format):
        from persona_tui.formats.context.missing_skills import missing_skill_findings

        yield from missing_skill_findings(state, names, agent_format.runtime, project)


def _project_of(agent_format: Format) -> ProjectFiles | None:
    return agent_format.location.project() if agent_format.location else None
