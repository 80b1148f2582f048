"""Times the installed app in a real terminal at 120x40, against a bare Textual app. Linux only.

`python -m scripts.bench.app PART...` runs only those of the parts in `PARTS`. ROUNDS sets the repetitions.
"""

import os
import subprocess
import sys
import tempfile
import time
from collections import defaultdict
from collections.abc import Iterator, Sequence
from contextlib import AbstractContextManager, chdir, contextmanager
from pathlib import Path
from statistics import median, quantiles

from persona_tui.store.settings import change_settings, settings_path
from scripts.bench.samples import (
    ada_with_identity,
    new_folder,
    prose,
    write_agents,
    write_persona,
    write_skills,
    write_with_history,
)
from scripts.bench.stopwatch import Stopwatch
from tests.chat.stand_in import StandIn, says
from tests.support import ADA, git
from tests.terminal import F3, F5

APP = Path(sys.executable).with_name("persona-tui")
BARE = [sys.executable, Path(__file__).with_name("bare_app.py")]

ROUNDS = int(os.environ.get("ROUNDS", "4"))
LETTERS = "qwzxjkvbqzwxkjbvzqxwjvkbxqzwvj"
SLOW_TYPING = 10  # Keys a second.
FAST_TYPING = 30
DOWN = "\x1b[B"
F2 = "\x1bOQ"
CTRL_N = "\x0e"
ESCAPE = "\x1b"
CTRL_T = "\x14"
BACKSPACE = "\x7f"
SHIFT_TAB = "\x1b[Z"
PASTE_START = "\x1b[200~"
PASTE_END = "\x1b[201~"

Argv = Sequence[str | Path]
Samples = defaultdict[object, list[float]]


@contextmanager
def running(argv: Argv, first_paint: str) -> Iterator[Stopwatch]:
    with Stopwatch(argv) as terminal:
        terminal.seen(first_paint)
        terminal.settle()
        yield terminal


def running_app(path: Path) -> AbstractContextManager[Stopwatch]:
    return running([APP, path], "Ada")


def p95(samples: Sequence[float]) -> float:
    return quantiles(samples, n=20)[-1]


def medians(samples: Samples) -> dict[object, float]:
    return {name: median(values) for name, values in samples.items()}


def report(what: str, value: float, baseline: float, unit: str = "ms") -> None:
    """Print a figure, its baseline and their ratio."""
    scale = 1000 if unit == "ms" else 1
    figures = f"{value * scale:8.1f} /{baseline * scale:7.1f} {unit} = {value / baseline:5.2f}x"
    print(f"{what:<50}{figures}", flush=True)


def echo_times(terminal: Stopwatch, rate: int, mark: str = "@") -> list[float]:
    """The letters are one word, so they are never wrapped apart. The mark tells them from earlier ones."""
    terminal.send(f" {mark}")
    terminal.settle(0.3)
    return terminal.typed(LETTERS, rate, lambda count: f"{mark}{LETTERS[:count]}")


def bare_echo_times(rate: int = SLOW_TYPING) -> list[float]:
    with running(BARE, "READY") as terminal:
        return echo_times(terminal, rate)


def label_times(terminal: Stopwatch) -> list[float]:
    """Each key switches the urgency between low and high."""
    terminal.send(" urgen")
    terminal.settle(0.3)
    labels = ("URGENCY low", "URGENCY high")
    return terminal.typed(["t", BACKSPACE] * 10, 5, lambda count: labels[count % 2])


def start() -> None:
    samples: Samples = defaultdict(list)
    path = write_persona()
    commands: dict[str, str | Path] = {"show": path, "prompt": path, "classify": "production is down"}
    for _ in range(ROUNDS * 2 + 1):
        for name, argv, text in (("bare", BARE, "READY"), ("app", [APP, path], "Ask before deleting")):
            with Stopwatch(argv) as terminal:
                samples[name].append(terminal.seen(text) - terminal.started)
                samples[f"{name} memory"].append(terminal.peak_megabytes())
        for name, argument in commands.items():
            began = time.perf_counter()
            subprocess.run([APP, name, argument], check=True, capture_output=True)
            samples[name].append(time.perf_counter() - began)
    figures = medians(samples)
    report("First paint of the filled form", figures["app"], figures["bare"])
    report("Peak memory then", figures["app memory"], figures["bare memory"], unit="MB")
    for name in commands:
        report(f"`{name}` as a whole command", figures[name], figures["bare"])
    idle_seconds = 10
    with running_app(path) as terminal:
        terminal.listen(2)
        before = terminal.processor_seconds()
        terminal.listen(idle_seconds)
        print(f"Idle: {(terminal.processor_seconds() - before) / idle_seconds:.1%} of a core")
        report(
            "Peak memory once its checks have run",
            terminal.peak_megabytes(),
            figures["bare memory"],
            unit="MB",
        )


def _typing_round(samples: Samples, rate: int, is_large: bool) -> None:
    text = ada_with_identity(prose(200_000)) if is_large else ADA
    samples["bare", rate] += bare_echo_times(rate)
    with running_app(write_persona(text)) as terminal:
        terminal.send("\t")
        samples["Edit", rate] += echo_times(terminal, rate)
        terminal.send(F5)
        terminal.seen("URGENCY")
        terminal.settle(1)
        if is_large:
            terminal.send(f"\t{PASTE_START}{prose(100_000)}{PASTE_END}")
            terminal.settle(1.5)
            samples["the pasted reply", rate] += echo_times(terminal, rate, "$")
            terminal.send(SHIFT_TAB)
            terminal.settle(1)
        samples["Playground", rate] += echo_times(terminal, rate, "%")
        if rate == SLOW_TYPING:
            samples["labels"] += label_times(terminal)


def _measure_typing(is_large: bool) -> None:
    samples: Samples = defaultdict(list)
    for _ in range(ROUNDS):
        for rate in (SLOW_TYPING, FAST_TYPING):
            _typing_round(samples, rate, is_large)
    places = ["Edit", "Playground"]
    suffix = ""
    if is_large:
        places.append("the pasted reply")
        suffix = ", large"
    for place in places:
        for rate in (SLOW_TYPING, FAST_TYPING):
            what = f"Key to echo in {place}, {rate}/s, p95{suffix}"
            report(what, p95(samples[place, rate]), p95(samples["bare", rate]))
    baseline = p95(samples["bare", SLOW_TYPING])
    report(f"Key to new labels, p95{suffix}", p95(samples["labels"]), baseline)


def keys() -> None:
    _measure_typing(is_large=False)


def large() -> None:
    _measure_typing(is_large=True)


def prose_editor() -> None:
    """A Markdown prompt, with its gutter, outline and checks. The cursor starts in its first paragraph."""
    samples: Samples = defaultdict(list)
    sections = []
    for number in range(265):
        rules = f"- Never deploy {number}.\n- Ask first {number}."
        sections.append(f"## Part {number}\n\n{prose(700, number)}\n\n{rules}")
    texts = {
        "200 KB": "\n\n".join(sections),
        "short paragraphs": prose(20_000),
        "one paragraph": prose(20_000).replace("\n\n", " "),
    }
    for _ in range(ROUNDS):
        samples["bare"] += bare_echo_times()
        for name, text in texts.items():
            with running_app(write_persona(f"Ada {text}", "SOUL.md")) as terminal:
                terminal.settle(1.5)
                before = terminal.processor_seconds()
                samples[name] += echo_times(terminal, SLOW_TYPING)
                samples[name, "processor"].append((terminal.processor_seconds() - before) / len(LETTERS))
    report("Key to echo in a 200 KB prompt, p95", p95(samples["200 KB"]), p95(samples["bare"]))
    long_cost = median(samples["one paragraph", "processor"])
    short_cost = median(samples["short paragraphs", "processor"])
    report("CPU a key, 20 KB as one paragraph / short ones", long_cost, short_cost)


def chat() -> None:
    """Typing in a Markdown prompt while a reply streams beside it, at 100 words a second."""
    samples: Samples = defaultdict(list)
    reply = f"**Streaming** now.\n\n{prose(20_000)}"
    with StandIn(says(reply, delay=0.01)) as server:
        change_settings({"chat": {"url": server.url, "model": "small"}})
        for _ in range(ROUNDS):
            samples["bare"] += bare_echo_times()
            with running_app(write_persona(f"Ada {prose(2_000)}", "SOUL.md")) as terminal:
                terminal.timed(CTRL_T, "Type a message")
                terminal.timed("Hello\r", "Streaming")
                terminal.send(f"{F2}@")
                terminal.listen(2)  # The transcript is full by now, so each new line scrolls it.
                samples["chat"] += terminal.typed(LETTERS, SLOW_TYPING, lambda count: f"@{LETTERS[:count]}")
                terminal.seen("asking small")
    settings_path().unlink()
    report("Key to echo while a reply streams, p95", p95(samples["chat"]), p95(samples["bare"]))


def _step_times(terminal: Stopwatch, revision_count: int) -> list[float]:
    return terminal.typed([DOWN] * 10, 5, lambda steps: f"warm{revision_count - steps - 1}x")


def _key_times_during_diff(path: Path) -> list[float]:
    times = []
    with running_app(path) as terminal:
        terminal.settle(1.5)
        terminal.timed(F3, "note 2.")
        for delay in (0.01, 0.03, 0.05, 0.1, 0.2):
            terminal.settle(1)
            terminal.send("s")  # Swapping the sides starts a new diff.
            terminal.listen(delay)
            times.append(terminal.timed(" ", "▌✓"))
            terminal.send(" ")
    return times


def timeline() -> None:
    paths_by_count = {}
    for count in (100, 10_000):
        texts = [ADA.replace("warm", f"warm{number}x") for number in range(1, count + 1)]
        paths_by_count[count] = write_with_history(texts)
    paths_by_size = {}
    for size in (20_000, 200_000):
        old = ada_with_identity(prose(size))
        new = old.replace("plain.", "bold.").replace("warm", "warm2x")
        paths_by_size[size] = write_with_history([old, new])

    samples: Samples = defaultdict(list)
    for _ in range(ROUNDS):
        for count, path in paths_by_count.items():
            with running_app(path) as terminal:
                samples["open", count].append(terminal.timed(F3, f"warm{count - 1}x"))
                terminal.settle()
                samples["step", count] += _step_times(terminal, count)
        for size, path in paths_by_size.items():
            with running_app(path) as terminal:
                terminal.settle(1.5)
                samples["diff", size].append(terminal.timed(F3, "tone: [warm2x"))
        samples["key"] += _key_times_during_diff(paths_by_size[200_000])
        samples["bare"] += bare_echo_times()
    figures = medians(samples)
    report("Opening the timeline, 10,000 / 100 revisions", figures["open", 10_000], figures["open", 100])
    report("Stepping it", figures["step", 10_000], figures["step", 100])
    report("Diff of two revisions, 200 KB / 20 KB", figures["diff", 200_000], figures["diff", 20_000])
    report("A key during that diff / bare echo", figures["key"], figures["bare"])


def _is_library_read(screen: str) -> bool:
    return " personas" in screen and "reading" not in screen


def library() -> None:
    samples: Samples = defaultdict(list)
    folder = new_folder()
    write_agents(folder, 1000)
    query = f"@{LETTERS[:9]}"
    for _ in range(ROUNDS):
        with Stopwatch(BARE) as terminal:
            samples["bare"].append(terminal.seen("READY") - terminal.started)
            samples["bare echo"] += echo_times(terminal, SLOW_TYPING)
        with Stopwatch([APP, folder]) as terminal:
            samples["list"].append(terminal.seen("a0 ") - terminal.started)
            terminal.send('"task 999"')
            samples["found"].append(terminal.seen("1 of 1,000") - terminal.started)
            samples["echo"] += terminal.typed(query, SLOW_TYPING, lambda count: query[:count])
            samples["read"].append(terminal.seen(_is_library_read) - terminal.started)
    figures = medians(samples)
    report("A library of 1,000: first list", figures["list"], figures["bare"])
    report("Key to echo while it fills in, p95", p95(samples["echo"]), p95(samples["bare echo"]))
    report("Text in the last one is found", figures["found"], figures["bare"])
    report("All read, for the columns and filters", figures["read"], figures["bare"])


def project() -> None:
    samples: Samples = defaultdict(list)
    folder = new_folder()
    write_agents(folder, 40)
    write_skills(folder, 100)
    (folder / "CLAUDE.md").write_text(prose(8000))
    for _ in range(ROUNDS * 2 + 1):
        with Stopwatch(BARE) as terminal:
            samples["bare"].append(terminal.seen("READY") - terminal.started)
        with Stopwatch([APP, folder]) as terminal:
            samples["list"].append(terminal.seen("a0 ") - terminal.started)
            samples["all"].append(terminal.seen("101 other files") - terminal.started)
            samples["read"].append(terminal.seen(_is_library_read) - terminal.started)
    figures = medians(samples)
    report("40 agents and 100 skills: first list", figures["list"], figures["bare"])
    report("All of them listed and searchable", figures["all"], figures["bare"])
    report("All read, for the columns and filters", figures["read"], figures["bare"])


def _project_with_changes(agent_count: int, changed_count: int) -> Path:
    """Commit the agents, and then soften two rules in some of them."""
    folder = new_folder()
    agents = write_agents(folder, agent_count)
    git(folder, "init")
    git(folder, "add", "--all")
    git(folder, "commit", "-m", "All")
    for path in sorted(agents.iterdir())[:changed_count]:
        path.write_text(path.read_text().replace("- Never", "- Try not to", 2))
    return folder


def review() -> None:
    folder = _project_with_changes(agent_count=1000, changed_count=50)
    bare_times = []
    review_times = []
    for _ in range(ROUNDS + 1):
        with Stopwatch(BARE) as terminal:
            bare_times.append(terminal.seen("READY") - terminal.started)
        began = time.perf_counter()
        output = subprocess.run([APP, "review", folder], check=True, capture_output=True).stdout
        review_times.append(time.perf_counter() - began)
        assert b"50 personas changed: 50 open risks" in output
    report("`review` of 50 changed among 1,000", median(review_times), median(bare_times))


def _time_to_next_file(terminal: Stopwatch) -> float:
    def diff_title(screen: str) -> str:
        return screen.splitlines()[2]

    before = diff_title(terminal.text)
    return terminal.timed(DOWN, lambda screen: diff_title(screen) != before)


def review_screen() -> None:
    samples: Samples = defaultdict(list)
    folder = _project_with_changes(agent_count=200, changed_count=200)
    for _ in range(ROUNDS):
        with Stopwatch(BARE) as terminal:
            samples["bare"].append(terminal.seen("READY") - terminal.started)
            samples["bare echo"] += echo_times(terminal, SLOW_TYPING)
        with running([APP, folder], "200 personas") as terminal:
            terminal.seen(_is_library_read)
            samples["open"].append(terminal.timed(f"{CTRL_N}r", "0 of 200 seen"))
            terminal.settle()
            for _ in range(5):
                samples["step"].append(_time_to_next_file(terminal))
    figures = medians(samples)
    report("Opening Review on 200 changed agents", figures["open"], figures["bare"])
    report("Stepping to the next file / bare echo", figures["step"], figures["bare echo"])


def menu() -> None:
    samples: Samples = defaultdict(list)
    for _ in range(ROUNDS):
        samples["bare"] += bare_echo_times()
        with running_app(write_persona()) as terminal:
            for name in ("first", "again", "again"):
                samples[name].append(terminal.timed(CTRL_N, "Press a letter"))
                terminal.send(ESCAPE)
                terminal.settle()
    figures = medians(samples)
    report("Opening the menu / bare echo", figures["first"], figures["bare"])
    report("Opening it again", figures["again"], figures["bare"])


PARTS = {
    part.__name__: part
    for part in (
        start,
        keys,
        menu,
        large,
        prose_editor,
        chat,
        timeline,
        library,
        project,
        review,
        review_screen,
    )
}


def main(names: Sequence[str]) -> None:
    for name in names:
        if name not in PARTS:
            sys.exit(f"there is no part {name!r}; choose from {', '.join(PARTS)}")
    with tempfile.TemporaryDirectory() as scratch, chdir(scratch):
        os.environ |= {"HOME": scratch, "PERSONA_TUI_HOME": scratch, "COLORTERM": "truecolor"}
        os.environ.pop("PYTHONDONTWRITEBYTECODE", None)  # An installed package is compiled.
        for name in names or PARTS:
            PARTS[name]()


if __name__ == "__main__":
    main(sys.argv[1:])
