"""Times labelling and cleaning."""

import gc
import subprocess
import sys
import time
from collections.abc import Callable
from itertools import count

from persona_tui.behavior.classify import read_intent, read_tone, read_urgency
from persona_tui.behavior.clean import clean
from persona_tui.behavior.rules import default_rules

SIZE = 1_000_000
SPAN = "Run `ls -l` to see what the folder has."
UNITS = {
    "prose": "The job is not running today, so could you restart the server? It worked before. ",
    "Markdown": "## Step\n\nOpen the **file** and look.\n\n- one `a`\n- two\n\n```sh\nls\n\n\n```\n\n\n\n",
    "Chinese": "这个程序今天早上还可以运行。",
    "spaces": " ",
    "blank lines": "\n",
    "backticks": "`",
    "backtick runs": "` a `` b ``` c ",
    "quotes": '"a “b ',
    "angle brackets": ">",
    "lazy quotes": "> # a\nb\n",
    "asterisks": "*",
    "brackets": "[a](<`",
    "references": "[a\n",
    "apostrophes": "A'",
    "one word": "a",
    "capitals": "WHY ",
    "fillers": "Sure! ",
    "preambles": "As an AI, I can. ",
    "sign-offs": "I hope this helps!\n\n",
}
FIRST_CALL = """
import time
start = time.perf_counter()
from scripts.bench.behavior import labelling
labelling("why is the build slow today?")
print(time.perf_counter() - start)
"""
_SERIAL = count()


def labelling(text: str) -> None:
    text += f" {next(_SERIAL)}"  # A new text each time, which no cache holds.
    rules = default_rules()
    read_tone([text], rules)
    read_intent(text, rules)
    read_urgency(text, rules)


def cleaning(text: str) -> None:
    clean(text, default_rules())


def best_time(work: Callable[[str], None], text: str, repeats: int = 3) -> float:
    """Return the lowest CPU time, which other programs affect less than wall-clock time."""
    times = []
    for _ in range(repeats):
        gc.collect()
        start = time.process_time()
        work(text)
        times.append(time.process_time() - start)
    return min(times)


def sample(unit: str, size: int) -> str:
    return "Sure! Look.\n\n" + unit * (size // len(unit)) + "Done."


def main() -> None:
    first = min(float(subprocess.check_output([sys.executable, "-c", FIRST_CALL])) for _ in range(5))
    print(f"Imports and the first labels: {first * 1000:.0f} ms")
    print(f"Labels for a short message: {best_time(labelling, UNITS['prose'], 50) * 1000:.2f} ms")
    print(f"Cleaning a 2 kB reply: {best_time(cleaning, sample(UNITS['Markdown'], 2000), 50) * 1000:.2f} ms")
    for name, gap in (("one paragraph", " "), ("a paragraph each", "\n\n")):
        text = "Sure! " + (SPAN + gap) * 26_000
        seconds = best_time(cleaning, text)
        print(f"Cleaning {len(text) / 1e6:.1f} MB with 26,000 code spans, {name}: {seconds:.2f} s")
    print(f"\n{'1 MB of':<16}{'labels':>9}{'to 100 kB':>11}{'cleaning':>11}{'to 100 kB':>11}")
    for name, unit in UNITS.items():
        row = f"{name:<16}"
        for work in (labelling, cleaning):
            small = best_time(work, sample(unit, SIZE // 10), repeats=2)
            large = best_time(work, sample(unit, SIZE), repeats=2)
            row += f"{large:>8.2f} s{large / small:>9.1f}x "
        print(row, flush=True)


if __name__ == "__main__":
    main()
