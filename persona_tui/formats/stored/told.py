"""Which files of a tree a runtime tells an agent."""

import os
from pathlib import Path
from typing import NamedTuple

from persona_tui.formats.context.collector import Collector
from persona_tui.formats.context.runtimes import RUNTIMES
from persona_tui.formats.stored.tree import StoredProject
from persona_tui.model.omissions import Reason

MAIN_SESSION = "---\ninclude-custom-instructions: true\n---\n"
"""An agent with this text is told what the user's own session is told."""
CHOOSING_KEYS = (
    "omitClaudeMd",
    "claudeMdExcludes",
    "include-custom-instructions",
    "disable-model-invocation",
    "skills",
    "instructions",
    "context",
    "project_doc_fallback_filenames",
    "project_doc_max_bytes",
)
"""The keys, of an agent, a skill or settings, that choose which files an agent is told."""


class ToldFiles(NamedTuple):
    """Paths from the tree's root. A link and its target are both listed."""

    always: frozenset[str] = frozenset()
    sometimes: frozenset[str] = frozenset()
    """Told later or in part. For some runtimes, it is not known whether they are told."""

    @property
    def paths(self) -> frozenset[str]:
        return self.always | self.sometimes


def told_files(project: StoredProject, runtime: str, agent_text: str) -> ToldFiles:
    collector = Collector(project, project.read_settings)
    RUNTIMES[runtime].collect(collector, agent_text)
    always: set[str] = set()
    sometimes: set[str] = set()
    for part in (*collector.system, *collector.before_task, *collector.after_task):
        if part.file:
            told = sometimes if part.cut else always
            told.update(_names(project, part.file))
    for omission in collector.omissions:
        if omission.reason in (Reason.LATER, Reason.UNKNOWN, Reason.UNREADABLE):
            sometimes.update(_names(project, project.root / os.path.normpath(omission.name)))
    return ToldFiles(frozenset(always), frozenset(sometimes - always))


def _names(project: StoredProject, path: Path) -> set[str]:
    if not project.exists(path):
        return set()
    return {project.name(path), project.name(project.real_path(path))}
