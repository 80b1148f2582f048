"""Times the conversion of a folder of agents, in a git repository, where a save has the most to do."""

import os
import resource
import statistics
import subprocess
import tempfile
from pathlib import Path

from scripts.bench.samples import write_agents
from tests.support import COMMAND, git

AGENTS = 50
RUNS = 5
RUNTIMES = ("codex", "copilot", "cursor", "gemini", "opencode")
TARGET_SECONDS = 1.3
"""What rulesync took for as many agents."""


def _children_seconds() -> float:
    usage = resource.getrusage(resource.RUSAGE_CHILDREN)
    return usage.ru_utime + usage.ru_stime


def processor_seconds(runtime: str) -> float:
    """Return the processor time of one conversion in a new project, with that of the git commands it runs."""
    with tempfile.TemporaryDirectory() as folder:
        project = Path(folder, "project")
        agents = write_agents(project, AGENTS)
        for arguments in (["init"], ["add", "--all"], ["commit", "-m", "Add agents"]):
            git(project, *arguments)
        home = str(Path(folder, "home"))
        environment = os.environ | {"HOME": home, "PERSONA_TUI_HOME": home}
        command = [*COMMAND, "convert", str(agents), str(project), "--to", runtime]
        start = _children_seconds()
        result = subprocess.run(command, env=environment, capture_output=True, check=True)
        assert len(result.stdout.splitlines()) == AGENTS
        return _children_seconds() - start


def main() -> None:
    for runtime in RUNTIMES:
        seconds = statistics.median(processor_seconds(runtime) for _ in range(RUNS))
        print(
            f"convert {AGENTS} agents to {runtime:<9}{seconds:5.2f} s, target {TARGET_SECONDS} s", flush=True
        )


if __name__ == "__main__":
    main()
