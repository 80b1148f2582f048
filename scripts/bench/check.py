"""Times `check` on distinct real agents, with an empty cache and then again, beside any other linter."""

import argparse
import os
import shlex
import shutil
import statistics
import subprocess
import sys
import tempfile
import time
from collections import defaultdict
from pathlib import Path
from typing import NamedTuple

from scripts.bench.real_agents import SHARED, real_agents, write_project
from tests.support import COMMAND, git

AGENTS = 224
_WITHOUT_NETWORK = ["unshare", "--net", "--map-root-user"]
_FOUND_PROBLEMS = 1


class Timing(NamedTuple):
    wall_seconds: float
    processor_seconds: float
    """With that of the programs that it runs, such as git."""


def timed(command: list[str], project: Path, scratch: Path) -> Timing:
    """Run a linter on a project, with nothing of the user's environment."""
    environment = {
        "HOME": str(scratch / "home"),
        "PATH": os.defpath,
        "PYTHONPYCACHEPREFIX": str(scratch / "bytecode"),
    }
    with tempfile.TemporaryFile() as output:
        start = time.perf_counter()
        process = subprocess.Popen(
            [*command, "."], cwd=project, env=environment, stdout=output, stderr=output
        )
        _, status, usage = os.wait4(process.pid, 0)
        timing = Timing(time.perf_counter() - start, usage.ru_utime + usage.ru_stime)
        process.returncode = os.waitstatus_to_exitcode(status)
        output.seek(0)
        text = output.read().decode(errors="replace")
    if process.returncode not in (0, _FOUND_PROBLEMS) or "Traceback (most" in text:
        sys.exit(f"{shlex.join(command)} failed:\n{text[-2000:]}")
    return timing


def timings_of(
    commands: dict[str, list[str]], runs: int, project: Path, scratch: Path
) -> dict[str, list[Timing]]:
    """Take turns, so that a busy minute slows them all. Each first run has a new home folder."""
    timings = defaultdict(list)
    for command in commands.values():
        timed(command, project, scratch)  # This compiles its bytecode.
    for _ in range(runs):
        for name, command in commands.items():
            shutil.rmtree(scratch / "home", ignore_errors=True)
            timings[name].append(timed(command, project, scratch))
            if name == "check":
                timings["check, again"].append(timed(command, project, scratch))
    return timings


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("peers", nargs="*", metavar="COMMAND", help="another linter, by its full path")
    parser.add_argument("--runs", type=int, default=5)
    arguments = parser.parse_args()
    if not SHARED.is_dir():
        print(f"Skipped: there are no real agents in {SHARED}.")
        return
    # Another program runs only without a network. Ours then does too, so that the times compare.
    prefix = _WITHOUT_NETWORK if arguments.peers else []
    commands = {"check": [*prefix, *COMMAND, "check"]}
    for peer in arguments.peers:
        commands[peer] = [*prefix, *shlex.split(peer)]
    agents = real_agents()[:AGENTS]
    with tempfile.TemporaryDirectory() as folder:
        project = Path(folder, "project")
        write_project(project, agents)
        for git_arguments in (["init"], ["add", "--all"], ["commit", "-m", "Add agents"]):
            git(project, *git_arguments)
        timings = timings_of(commands, arguments.runs, project, Path(folder))
    megabytes = sum(len(agent.content) for agent in agents) / 1e6
    print(f"{len(agents)} agents, {megabytes:.1f} MB; the median of {arguments.runs}\n  wall  processor")
    for name, runs in timings.items():
        wall, processor = map(statistics.median, zip(*runs, strict=True))
        print(f"{wall:6.2f} {processor:8.2f} s  {name}")


if __name__ == "__main__":
    main()
