"""Lays out real agents from the reference material as one project. They are not shipped with the project."""

import csv
import json
from collections import Counter
from collections.abc import Iterator
from pathlib import Path, PurePosixPath
from typing import NamedTuple

from tests.support import git

SHARED = Path(__file__).parents[3] / "shared"
EVALS = SHARED / "evals"

_FOLDERS = {
    "claude": ".claude/agents",
    "codex": ".codex/agents",
    "copilot": ".github/agents",
    "cursor": ".cursor/agents",
    "gemini": ".gemini/agents",
    "opencode": ".opencode/agents",
}


class RealAgent(NamedTuple):
    runtime: str
    repository: str
    path: str
    """Its path in that repository."""
    content: bytes


def real_agents() -> list[RealAgent]:
    """Return agents that all differ in content: one version of each file first, then the other versions."""
    by_content: dict[bytes, RealAgent] = {}
    for agent in [*_listed_agents(), *_committed_agents()]:
        by_content.setdefault(agent.content, agent)
    version_counts: Counter[tuple[str, str]] = Counter()
    version_numbers = {}
    for agent in by_content.values():
        version_counts[agent.repository, agent.path] += 1
        version_numbers[agent] = version_counts[agent.repository, agent.path]
    return sorted(version_numbers, key=version_numbers.__getitem__)


def write_project(project: Path, agents: list[RealAgent]) -> None:
    """Put each agent in its runtime's folder. A number is added to a file name that is taken."""
    for number, agent in enumerate(agents):
        folder = project / _FOLDERS[agent.runtime]
        folder.mkdir(parents=True, exist_ok=True)
        stem, _, suffix = PurePosixPath(agent.path).name.replace(".chatmode.", ".agent.").partition(".")
        path = folder / f"{stem}.{suffix}"
        if path.exists():
            path = folder / f"{stem}-{number}.{suffix}"
        path.write_bytes(agent.content)


def commit_all(project: Path) -> None:
    for arguments in (["init"], ["add", "--all"], ["commit", "-m", "Change agents"]):
        git(project, *arguments)


def _listed_agents() -> Iterator[RealAgent]:
    for folder in (SHARED / "corpus", SHARED / "agents", EVALS / "edits"):
        with (folder / "SOURCES.tsv").open(encoding="utf-8") as sources:
            rows = list(csv.DictReader(sources, delimiter="\t"))
        for row in rows:
            runtime = row["file"].partition("/")[0].removesuffix("-subagent")
            if folder.name == "edits" and not row["path"].endswith("SOUL.md"):
                runtime = _runtime_of(row["path"])
            if runtime in _FOLDERS:
                yield RealAgent(runtime, row["repo"], row["path"], (folder / row["file"]).read_bytes())


def _committed_agents() -> Iterator[RealAgent]:
    with (EVALS / "commits_dev.jsonl").open(encoding="utf-8") as lines:
        for line in lines:
            row = json.loads(line)
            for side in ("before", "after"):
                yield RealAgent(_runtime_of(row["path"]), row["repo"], row["path"], row[side].encode())


def _runtime_of(path: str) -> str:
    if ".github/" in path or path.endswith(".agent.md"):
        return "copilot"
    if ".opencode/" in path:
        return "opencode"
    return "claude"
