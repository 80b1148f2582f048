"""Times each command and the API on real files, beside another checkout. The figure is processor time."""

import argparse
import itertools
import shlex
import shutil
import statistics
import sys
import tempfile
from pathlib import Path
from typing import NamedTuple

from scripts.bench.check import AGENTS
from scripts.bench.real_agents import SHARED, commit_all, real_agents, write_project
from scripts.bench.timing import timed
from tests.chat.stand_in import StandIn

REWRITTEN_AGENTS = 20
REWRITES = 10
AGENT = ".claude/agents/agent-0.md"
_SCENARIOS = "- name: outage\n  messages: [production is down]\n  expect: {urgency: high}\n"
_API_EDIT = """
from persona_tui import PersonaManager
manager = PersonaManager("persona.yaml")
manager.update(name="Ada")
manager.save()
manager.get_system_prompt_prefix()
manager.diff()
"""
_API_TURN = """
from persona_tui import BehaviorLayer, IntentInterpreter, PersonaManager, ResponseShaper
layer = BehaviorLayer(PersonaManager("persona.yaml").get_persona())
interpreter = IntentInterpreter()
for number in range({turns}):
    text = f"production is down since deploy {{number}}, can you look?"
    tone = layer.analyze_user_tone([{{"role": "user", "content": text}}])
    intent, urgency = interpreter.classify_intent(text), interpreter.extract_urgency(text)
    layer.shape_system_prompt("Be helpful.", {{"user_tone": tone, "intent": intent, "urgency": urgency}})
    ResponseShaper().shape_response(f"Certainly! Check the logs of deploy {{number}}. I hope this helps!")
"""
_API_ROUTE = "from persona_tui import route; route('review my code', '.', semantic=False)"


class Case(NamedTuple):
    name: str
    folder: str
    arguments: list[str]
    """Those of Python."""
    stdin: str = ""


def _command(folder: str, line: str, stdin: str = "") -> Case:
    name = line.partition(" --url")[0]
    return Case(f"{folder}: {name}", folder, ["-m", "persona_tui", *shlex.split(line)], stdin)


_HISTORY_OF_MISSY_FILE = [
    _command("missy", "edit persona.yaml --add tone=dry"),
    _command("missy", "edit persona.yaml --add 'boundaries=Never guess'"),
    _command("missy", "template save base persona.yaml"),
    _command("missy", "propose persona.yaml --why Shorter --add tone=brief"),
]


def all_cases(server_url: str) -> list[Case]:
    lines_by_folder = {
        "missy": [
            "--help",
            "new Ada --dir .",
            "edit persona.yaml --add tone=warm",
            *[f"{name} persona.yaml" for name in ("check", "show", "prompt", "sheet", "diff", "history")],
            *[f"{name} persona.yaml" for name in ("blame", "test", "proposals", "backups", "log")],
            "convert persona.yaml SOUL.md --to openclaw",
            "revert persona.yaml --revision 2",
            "restore persona.yaml --to 1",
            "rollback persona.yaml",
            "reset persona.yaml",
            "template list",
            "template save other persona.yaml",
            "template apply base persona.yaml",
            "propose persona.yaml --why Warmer --add tone=warm",
            "classify 'production is down'",
            f"chat persona.yaml --message hello --url {server_url} --model small",
        ],
        "rewritten": [
            "review --from HEAD~1",
            f"review {AGENT} --from HEAD~1",
            *[f"{name} {AGENT}" for name in ("history", "blame", "check", "show", "prompt", "sheet")],
            f"diff {AGENT} --from HEAD~1 --to HEAD",
            f"edit {AGENT} --add 'boundaries=Never guess'",
            f"convert {AGENT} .codex/agents/a.toml --to codex",
            "edit .claude/agents --all --add 'boundaries=Never guess'",
        ],
        "project": [
            "list --dir .",
            "list --dir . --search security",
            "review",
            "route 'fix it' --dir . --no-semantic",
        ],
    }
    cases = []
    for folder, lines in lines_by_folder.items():
        cases += [_command(folder, line) for line in lines]
    long_text = "\n\n".join(agent.content.decode() for agent in real_agents()[:20])
    return [
        *cases,
        _command("missy", "clean", stdin="Certainly! Check the logs."),
        _command("project", "clean", stdin=long_text),
        _command("project", "classify --lines", stdin=long_text),
        Case("API: open, update and save", "missy", ["-c", _API_EDIT]),
        Case("API: one turn", "missy", ["-c", _API_TURN.format(turns=1)]),
        Case("API: 500 turns", "missy", ["-c", _API_TURN.format(turns=500)]),
        Case("API: route", "project", ["-c", _API_ROUTE]),
    ]


def write_folders(root: Path) -> None:
    write_project(root / "project", real_agents()[:AGENTS])
    commit_all(root / "project")
    _write_rewritten_agents(root / "rewritten")
    (root / "missy").mkdir()
    shutil.copyfile(SHARED / "corpus/missy/GENERATED/persona.yaml", root / "missy/persona.yaml")
    (root / "missy/scenarios.yaml").write_text(_SCENARIOS)


def _write_rewritten_agents(project: Path) -> None:
    """Each commit gives every agent the prompt of another real one."""
    prompts = []
    for agent in real_agents():
        if agent.runtime == "claude":
            prompts.append(agent.content.decode().partition("\n---\n")[2])
    next_prompts = itertools.cycle(prompts)
    (project / AGENT).parent.mkdir(parents=True)
    for _ in range(REWRITES + 1):
        for number in range(REWRITTEN_AGENTS):
            header = f"---\nname: agent-{number}\ndescription: Does job {number}.\ntools: Read\n---\n"
            (project / AGENT).with_stem(f"agent-{number}").write_text(header + next(next_prompts))
        commit_all(project)


class Checkout:
    """One version of the program. Every run starts from the same files and home folder."""

    def __init__(self, python: str, folders: Path, scratch: Path) -> None:
        self.python = python
        self.scratch = scratch
        self.original = scratch / "original"
        shutil.copytree(folders, self.original)
        shutil.copytree(folders / "missy", scratch / "work")
        for case in _HISTORY_OF_MISSY_FILE:
            self._run(case)
        shutil.copytree(scratch / "work", self.original / "missy", dirs_exist_ok=True)
        shutil.copytree(scratch / "home", self.original / "home")

    def seconds(self, case: Case) -> float:
        for source, target in ((case.folder, "work"), ("home", "home")):
            shutil.rmtree(self.scratch / target)
            shutil.copytree(self.original / source, self.scratch / target)
        return self._run(case)

    def _run(self, case: Case) -> float:
        command = [self.python, *case.arguments]
        timing = timed(command, self.scratch / "work", self.scratch, case.stdin, "check" in command)
        return timing.processor_seconds


def print_row(case: Case, checkouts: list[Checkout], runs: int) -> None:
    """The checkouts take turns, so that a busy minute slows both. A first round compiles their bytecode."""
    rounds = []
    for _ in range(runs + 1):
        rounds.append([checkout.seconds(case) for checkout in checkouts])
    medians = [statistics.median(times) for times in zip(*rounds[1:], strict=True)]
    ratios = [medians[0] / other for other in medians[1:]]
    print(*(f"{number:6.2f}" for number in [*medians, *ratios]), "", case.name, flush=True)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument(
        "words", nargs="*", metavar="WORD", help="time only the cases with this in their name"
    )
    parser.add_argument(
        "--against", metavar="PYTHON", help="the Python of another checkout, by its full path"
    )
    parser.add_argument("--runs", type=int, default=5)
    arguments = parser.parse_args()
    if not SHARED.is_dir():
        print(f"Skipped: there are no real agents in {SHARED}.")
        return
    with tempfile.TemporaryDirectory() as folder, StandIn("Certainly! Check the logs.") as server:
        root = Path(folder)
        write_folders(root / "folders")
        checkouts = [Checkout(sys.executable, root / "folders", root / "this")]
        if arguments.against:
            checkouts.append(Checkout(arguments.against, root / "folders", root / "other"))
            print("  this  other  ratio")
        for case in all_cases(server.url):
            if not arguments.words or any(word in case.name for word in arguments.words):
                print_row(case, checkouts, arguments.runs)


if __name__ == "__main__":
    main()
