"""Checking that the skills that an agent preloads exist."""

from collections.abc import Iterator, Sequence
from pathlib import Path

from persona_tui.formats.base import PersonaState
from persona_tui.formats.context.collector import Collector
from persona_tui.formats.context.runtimes import RUNTIMES
from persona_tui.formats.context.skills import personal_skill, preloaded_skill, skill_above
from persona_tui.formats.project_files import ProjectFiles
from persona_tui.model.blocks import SKILLS
from persona_tui.model.findings import Finding
from persona_tui.model.lint_rules import LintRule
from persona_tui.model.text import quoted

_MAX_SKILLS = 50
_INSTALLED_PLUGINS = ".claude/plugins/cache"


def missing_skill_findings(
    state: PersonaState, names: Sequence[str], runtime: str, project: ProjectFiles
) -> Iterator[Finding]:
    collector = Collector(project)
    for name in list(dict.fromkeys(names))[:_MAX_SKILLS]:
        is_from_plugin = ":" in name
        if not is_from_plugin and not _exists(collector, name, runtime):
            message = (
                f"there is no skill {quoted(name)} in the project or your own folder, "
                "so the agent starts without it; correct the name, or remove it"
            )
            yield state.parsed.field_finding(SKILLS, LintRule.MISSING_REFERENCE, message)


def _exists(collector: Collector, name: str, runtime: str) -> bool:
    for find_skill in (preloaded_skill, personal_skill, skill_above):
        if find_skill(collector, name, runtime):
            return True
    places = [f"{folder}/{name}.md" for folder in RUNTIMES[runtime].command_folders]
    for root in (*collector.project.folders, Path.home()):
        if collector.existing(root, *places):
            return True
    # A plugin is kept under its marketplace, its name and its version.
    installed = (Path.home() / _INSTALLED_PLUGINS).glob("*/*/*/skills/*")
    return any(folder.name == name for folder in installed)
