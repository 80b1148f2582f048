"""Times `check` on distinct real agents, with an empty cache and then again, beside any other linter."""

import argparse
import shlex
import shutil
import statistics
import tempfile
from collections import defaultdict
from pathlib import Path

from scripts.bench.real_agents import SHARED, commit_all, real_agents, write_project
from scripts.bench.timing import Timing, timed
from tests.support import COMMAND

AGENTS = 224
_WITHOUT_NETWORK = ["unshare", "--net", "--map-root-user"]


def timings_of(
    commands: dict[str, list[str]], runs: int, project: Path, scratch: Path
) -> dict[str, list[Timing]]:
    """Take turns, so that a busy minute slows them all. Each first run has a new home folder."""
    timings = defaultdict(list)
    for command in commands.values():
        timed([*command, "."], project, scratch)  # This compiles its bytecode.
    for _ in range(runs):
        for name, command in commands.items():
            shutil.rmtree(scratch / "home", ignore_errors=True)
            timings[name].append(timed([*command, "."], project, scratch))
            if name == "check":
                timings["check, again"].append(timed([*command, "."], project, scratch))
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
        commit_all(project)
        timings = timings_of(commands, arguments.runs, project, Path(folder))
    megabytes = sum(len(agent.content) for agent in agents) / 1e6
    print(f"{len(agents)} agents, {megabytes:.1f} MB; the median of {arguments.runs}\n  wall  processor")
    for name, runs in timings.items():
        wall, processor = map(statistics.median, zip(*runs, strict=True))
        print(f"{wall:6.2f} {processor:8.2f} s  {name}")


if __name__ == "__main__":
    main()
