"""The installed app in a real terminal at 120x40, in turn with a bare Textual app. Linux only.

`python -m scripts.bench.app PART...` runs only the parts that are named in `main`.
"""

import os
import random
import resource
import subprocess
import sys
import tempfile
import time
from collections import defaultdict
from contextlib import chdir, contextmanager
from pathlib import Path
from statistics import median, quantiles

from persona_tui.store.persona_file import PersonaFile
from scripts.bench.stopwatch import Stopwatch
from tests.support import ADA, ROOT, git
from tests.terminal import F3, F5

APP = Path(sys.executable).with_name("persona-tui")
BARE = [sys.executable, Path(__file__).with_name("bare_app.py")]
FIRST_RELEASE = "f20074e3b9104c7536761a18b6afd584f5dbf7e4"
ROUNDS = int(os.environ.get("ROUNDS", 4))
LETTERS = "qwzxjkvbqzwxkjbvzqxwjvkbxqzwvj"
WORDS = ("server", "log", "fault", "deploy", "careful", "reads", "before", "asks", "the", "and", "a", "plain")
DOWN, BACKSPACE = "\x1b[B", "\x7f"


def prose(size, seed=1):
    chance = random.Random(seed)
    paragraphs = (" ".join(chance.choices(WORDS, k=60)).capitalize() + "." for _ in range(size // 330))
    return "\n\n".join(paragraphs)


def with_identity(text):
    return ADA.replace("  Ada keeps servers healthy.\n", "".join(f"  {line}\n" for line in text.split("\n")))


def persona(text=ADA):
    path = Path(tempfile.mkdtemp(dir=".")).absolute() / "persona.yaml"
    path.write_text(text)
    return path


@contextmanager
def running(argv, first_paint):
    with Stopwatch(argv) as terminal:
        terminal.seen(first_paint)
        terminal.settle()
        yield terminal


def app(path):
    return running([APP, path], "Ada")


def p95(samples):
    return quantiles(samples, n=20)[-1]


def report(what, value, floor, target, unit="ms"):
    scale, ratio = 1000 if unit == "ms" else 1, value / floor
    verdict = "" if target is None else f"target {target:g}: {'met' if ratio <= target else 'MISSED'}"
    print(
        f"{what:<50}{value * scale:8.1f} /{floor * scale:7.1f} {unit} = {ratio:5.2f}x  {verdict}", flush=True
    )


def start():
    seen, path = defaultdict(list), persona()
    commands = {"show": [path], "prompt": [path], "classify": ["production is down"]}
    for _ in range(ROUNDS * 2 + 1):
        for name, argv, text in (("bare", BARE, "READY"), ("app", [APP, path], "Ask before deleting")):
            with Stopwatch(argv) as terminal:
                seen[name].append(terminal.seen(text) - terminal.started)
                seen[f"{name} memory"].append(terminal.peak_megabytes())
        for name, arguments in commands.items():
            began = time.perf_counter()
            subprocess.run([APP, name, *arguments], check=True, capture_output=True)
            seen[name].append(time.perf_counter() - began)
    figures = {name: median(samples) for name, samples in seen.items()}
    report("First paint of the filled form", figures["app"], figures["bare"], 1.5)
    report("Peak memory then", figures["app memory"], figures["bare memory"], 1.4, "MB")
    for name in commands:
        report(f"`{name}` as a whole command", figures[name], figures["bare"], 0.6)
    with app(path) as terminal:
        terminal.listen(2)
        before = terminal.processor_seconds()
        terminal.listen(10)
        print(f"Idle: {(terminal.processor_seconds() - before) * 10:.1f}% of a core")


def echoes(terminal, rate, mark="@"):
    """The letters are one word, so they are never wrapped apart. The mark tells them from earlier ones."""
    terminal.send(f" {mark}")
    terminal.settle(0.3)
    return terminal.typed(LETTERS, rate, lambda count: f"{mark}{LETTERS[:count]}")


def new_labels(terminal):
    """Each key switches the urgency between low and high."""
    terminal.send(" urgen")
    terminal.settle(0.3)
    labels = ("URGENCY no rule", "URGENCY high")
    return terminal.typed(["t", BACKSPACE] * 10, 5, lambda count: labels[count % 2])


def keys(is_large=False):
    seen, text, size, places = defaultdict(list), ADA, "", ["Edit", "Playground"]
    if is_large:
        text, size = with_identity(prose(200_000)), ", large"
        places.append("the pasted reply")
    for _ in range(ROUNDS):
        for rate in (10, 30):
            with running(BARE, "READY") as terminal:
                seen["bare", rate] += echoes(terminal, rate)
            with app(persona(text)) as terminal:
                terminal.send("\t")
                seen["Edit", rate] += echoes(terminal, rate)
                terminal.send(F5)
                terminal.seen("URGENCY")
                terminal.settle(1)
                if is_large:
                    terminal.send(f"\t\x1b[200~{prose(100_000)}\x1b[201~")
                    terminal.settle(1.5)
                    seen["the pasted reply", rate] += echoes(terminal, rate, "$")
                    terminal.send("\x1b[Z")
                    terminal.settle(1)
                seen["Playground", rate] += echoes(terminal, rate, "%")
                if rate == 10:
                    seen["labels"] += new_labels(terminal)
    for place in places:
        for rate in (10, 30):
            what = f"Key to echo in {place}, {rate}/s, p95{size}"
            report(what, p95(seen[place, rate]), p95(seen["bare", rate]), 4 if is_large else 1.2)
    report(f"Key to new labels, p95{size}", p95(seen["labels"]), p95(seen["bare", 10]), 10 if is_large else 2)


def large():
    keys(is_large=True)


def prose_editor():
    """A Markdown prompt, with its gutter, outline and checks. The cursor starts in its first paragraph."""
    seen = defaultdict(list)
    sections = (
        f"## Part {n}\n\n{prose(700, n)}\n\n- Never deploy {n}.\n- Ask first {n}." for n in range(265)
    )
    texts = {
        "200 KB": "\n\n".join(sections),
        "short": prose(20_000),
        "one": prose(20_000).replace("\n\n", " "),
    }
    for _ in range(ROUNDS):
        with running(BARE, "READY") as terminal:
            seen["bare"] += echoes(terminal, 10)
        for name, text in texts.items():
            path = Path(tempfile.mkdtemp(dir=".")).absolute() / "SOUL.md"
            path.write_text(f"Ada {text}")
            with app(path) as terminal:
                terminal.settle(1.5)
                before = terminal.processor_seconds()
                seen[name] += echoes(terminal, 10)
                seen[name, "processor"].append((terminal.processor_seconds() - before) / len(LETTERS))
    report("Key to echo in a 200 KB prompt, p95", p95(seen["200 KB"]), p95(seen["bare"]), 2)
    costs = (median(seen[name, "processor"]) for name in ("one", "short"))
    report("CPU a key, 20 KB as one paragraph / short ones", *costs, 2.5)


def with_history(texts):
    path = persona(texts[0])
    with PersonaFile(path).history() as history, history.connection:
        for number, text in enumerate(texts[1:], 2):
            revision = history.add(text.encode(), time.time(), "author", "save", f"note {number}.")
        history.set("disk_hash", revision.hash)
        path.write_text(texts[-1])
    return path


def timeline():
    seen = defaultdict(list)
    paths = {
        count: with_history([ADA.replace("warm", f"warm{n}x") for n in range(1, count + 1)])
        for count in (100, 10_000)
    }
    for size in (20_000, 200_000):
        old = with_identity(prose(size))
        paths[size] = with_history([old, old.replace("plain.", "bold.").replace("warm", "warm2x")])
    for _ in range(ROUNDS):
        for count in (100, 10_000):
            with app(paths[count]) as terminal:
                seen["open", count].append(terminal.timed(F3, f"warm{count - 1}x"))
                terminal.settle()
                seen["step", count] += terminal.typed([DOWN] * 10, 5, lambda n, c=count: f"warm{c - n - 1}x")
        for size in (20_000, 200_000):
            with app(paths[size]) as terminal:
                terminal.settle(1.5)
                seen["diff", size].append(terminal.timed(F3, "tone: [warm2x"))
        with app(paths[200_000]) as terminal:
            terminal.settle(1.5)
            terminal.timed(F3, "note 2.")
            for delay in (0.01, 0.03, 0.05, 0.1, 0.2):
                terminal.settle(1)
                terminal.send("s")  # Swapping the sides starts a new diff.
                terminal.listen(delay)
                seen["key"].append(terminal.timed(" ", "▌✓"))
                terminal.send(" ")
        with running(BARE, "READY") as terminal:
            seen["bare"] += echoes(terminal, 10)
    figures = {name: median(samples) for name, samples in seen.items()}
    report("Opening the timeline, 10,000 / 100 revisions", figures["open", 10_000], figures["open", 100], 1.5)
    report("Stepping it", figures["step", 10_000], figures["step", 100], 1.5)
    report("Diff of two revisions, 200 KB / 20 KB", figures["diff", 200_000], figures["diff", 20_000], 12)
    report("A key during that diff / bare echo", figures["key"], figures["bare"], 3)


def write_agents(folder, count):
    (agents := folder / ".claude/agents").mkdir(parents=True)
    for number in range(count):
        rules = "".join(f"- Never {prose(330, number + rule)[:60].lower()}\n" for rule in range(12))
        head = f"---\nname: a{number}\ndescription: Use for task {number}\ntools: Read\n---\n"
        (agents / f"a{number}.md").write_text(f"{head}{prose(4000, number)}\n\n## Rules\n{rules}")
    return agents


def library():
    folder, seen = Path(tempfile.mkdtemp(dir=".")).absolute(), defaultdict(list)
    write_agents(folder, 1000)
    for _ in range(ROUNDS):
        with Stopwatch(BARE) as terminal:
            seen["bare"].append(terminal.seen("READY") - terminal.started)
            seen["bare echo"] += echoes(terminal, 10)
        with Stopwatch([APP, folder]) as terminal:
            seen["list"].append(terminal.seen(lambda text: "a0 " in text) - terminal.started)
            terminal.send('"task 999"')
            seen["found"].append(terminal.seen("1 of 1,000") - terminal.started)
            seen["echo"] += terminal.typed(f"@{LETTERS[:9]}", 10, lambda count: f"@{LETTERS}"[:count])
            seen["read"].append(
                terminal.seen(lambda text: " personas" in text and "reading" not in text) - terminal.started
            )
    report("A library of 1,000: first list", median(seen["list"]), median(seen["bare"]), None)
    report("Key to echo while it fills in, p95", p95(seen["echo"]), p95(seen["bare echo"]), 3)
    report("Text in the last one is found", median(seen["found"]), median(seen["bare"]), 5)
    report("All read, for the columns and filters", median(seen["read"]), median(seen["bare"]), None)


def review():
    folder, seen = Path(tempfile.mkdtemp(dir=".")).absolute(), defaultdict(list)
    agents = write_agents(folder, 1000)
    for arguments in (["init"], ["add", "--all"], ["commit", "-m", "All"]):
        git(folder, *arguments)
    for path in sorted(agents.iterdir())[:50]:
        path.write_text(path.read_text().replace("- Never", "- Try not to", 2))
    for _ in range(ROUNDS + 1):
        with Stopwatch(BARE) as terminal:
            seen["bare"].append(terminal.seen("READY") - terminal.started)
        began = time.perf_counter()
        output = subprocess.run([APP, "review", folder], check=True, capture_output=True).stdout
        seen["review"].append(time.perf_counter() - began)
        assert b"50 personas changed, 100 risks" in output
    report("`review` of 50 changed among 1,000", median(seen["review"]), median(seen["bare"]), 5)


def processor_seconds(*arguments, source=None):
    """`source` is a folder that holds another version of the package."""
    before = resource.getrusage(resource.RUSAGE_CHILDREN)
    env = os.environ | ({"PYTHONPATH": str(source)} if source else {})
    subprocess.run(
        [sys.executable, "-m", "persona_tui", *arguments], env=env, capture_output=True, check=True
    )
    after = resource.getrusage(resource.RUSAGE_CHILDREN)
    return after.ru_utime + after.ru_stime - before.ru_utime - before.ru_stime


def against_release():
    """AGENTS can name a folder of real agents, to check in place of made-up ones."""
    folder = Path(tempfile.mkdtemp(dir=".")).absolute()
    archive = subprocess.run(["git", "-C", ROOT, "archive", FIRST_RELEASE], check=True, capture_output=True)
    subprocess.run(["tar", "-x", "-C", folder], input=archive.stdout, check=True)
    items = "".join(f"  - {prose(330, number)[:40]} {number}\n" for number in range(10_000))
    commands = {
        "`check` on 500 agents": (
            ["check", os.environ.get("AGENTS") or write_agents(folder / "a", 500)],
            0.6,
        ),
        "`show` on 500 KB of lists": (["show", persona(f"name: Ada\nboundaries:\n{items}")], 0.4),
    }
    for what, (arguments, target) in commands.items():
        pairs = [
            (processor_seconds(*arguments), processor_seconds(*arguments, source=folder))
            for _ in range(ROUNDS + 1)
        ]
        report(f"{what}, CPU / first release", *map(median, zip(*pairs, strict=True)), target)


def main(names=()):
    with tempfile.TemporaryDirectory() as scratch, chdir(scratch):
        os.environ |= {"HOME": scratch, "PERSONA_TUI_HOME": scratch, "COLORTERM": "truecolor"}
        os.environ.pop("PYTHONDONTWRITEBYTECODE", None)  # An installed package is compiled.
        for part in (start, keys, large, prose_editor, timeline, library, review, against_release):
            if not names or part.__name__ in names:
                part()


if __name__ == "__main__":
    main(sys.argv[1:])
