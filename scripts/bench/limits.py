"""Runs the commands on files at and past the limits, with memory and processor time capped."""

import os
import resource
import subprocess
import tempfile
import time
from pathlib import Path

from tests.support import COMMAND

MEMORY_CAP = 1024**3
SECONDS_CAP = 120
BOMB = "\n".join(["a0: &a0 [x]", *(f"a{n}: &a{n} [{', '.join([f'*a{n - 1}'] * 9)}]" for n in range(1, 30))])
REFUSED = {
    "over 1 MB": "name: " + "x" * 1_100_000,
    "alias bomb": BOMB,
    "deep brackets": "name: " + "[" * 500_000,
    "deep dashes": "tone:\n" + "- " * 400_000,
}


def accepted(size):
    return {
        "prose": "identity_description: >\n"
        + "".join(f"  line {n} of the story\n" for n in range(size // 26)),
        "one line": "identity_description: " + "word " * (size // 5),
        "list items": "boundaries:\n" + "".join(f"- Rule number {n}\n" for n in range(size // 20)),
        "flow list": "tone: [" + ", ".join(f"word{n}" for n in range(size // 11)) + "]",
        "mistyped items": "boundaries:\n" + "".join(f"- Rule {n}: be kind\n" for n in range(size // 22)),
        "comments": "tone: [a]\n" + "".join(f"# remark {n}\n" for n in range(size // 15)),
        "unknown keys": "tone: [a]\n" + "".join(f"key{n}: value\n" for n in range(size // 16)),
    }


def _cap():
    resource.setrlimit(resource.RLIMIT_AS, (MEMORY_CAP, MEMORY_CAP))
    resource.setrlimit(resource.RLIMIT_CPU, (SECONDS_CAP, SECONDS_CAP))


def capped(text, *args):
    """A command's exit code, its messages, and the seconds and megabytes that it took."""
    with tempfile.TemporaryDirectory() as folder, tempfile.TemporaryFile() as errors:
        Path(folder, "persona.yaml").write_text(text)
        start, env = time.perf_counter(), os.environ | {"PERSONA_TUI_HOME": folder}
        child = subprocess.Popen(
            [*COMMAND, *args, folder], env=env, preexec_fn=_cap, stdout=subprocess.DEVNULL, stderr=errors
        )
        _, status, usage = os.wait4(child.pid, 0)
        child.returncode = os.waitstatus_to_exitcode(status)
        errors.seek(0)
        return child.returncode, errors.read().decode(), time.perf_counter() - start, usage.ru_maxrss / 1024


def main():
    for name, text in REFUSED.items():
        code, _, seconds, megabytes = capped(text, "show")
        print(f"{name:<16}exit {code} {seconds:6.2f} s {megabytes:4.0f} MB")
    edit = ["edit", "--add", "tone=dry", "--add", "boundaries=New"]
    for args in (["show"], ["check"], edit):
        for (name, small), large in zip(accepted(100_000).items(), accepted(1_000_000).values(), strict=True):
            (_, _, before, _), (code, _, seconds, megabytes) = capped(small, *args), capped(large, *args)
            print(
                f"{args[0]:<6}{name:<16}exit {code}  100 kB {before:5.2f} s",
                f" 1 MB {seconds:6.2f} s {megabytes:4.0f} MB",
                flush=True,
            )


if __name__ == "__main__":
    main()
