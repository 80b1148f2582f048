"""Times one run of a program, in an environment of its own."""

import os
import shlex
import subprocess
import sys
import tempfile
import time
from pathlib import Path
from typing import NamedTuple

_FOUND_PROBLEMS = 1


class Timing(NamedTuple):
    wall_seconds: float
    processor_seconds: float
    """With that of the programs that it runs, such as git."""


def timed(
    command: list[str], folder: Path, scratch: Path, stdin: str = "", may_find_problems: bool = True
) -> Timing:
    """Run a command in a folder. Its home and its bytecode are under `scratch`."""
    environment = {
        "HOME": str(scratch / "home"),
        "PATH": os.defpath,
        "PYTHONPYCACHEPREFIX": str(scratch / "bytecode"),
    }
    with tempfile.TemporaryFile() as output, tempfile.TemporaryFile() as source:
        source.write(stdin.encode())
        source.seek(0)
        start = time.perf_counter()
        process = subprocess.Popen(
            command, cwd=folder, env=environment, stdin=source, stdout=output, stderr=output
        )
        _, status, usage = os.wait4(process.pid, 0)
        timing = Timing(time.perf_counter() - start, usage.ru_utime + usage.ru_stime)
        process.returncode = os.waitstatus_to_exitcode(status)
        output.seek(0)
        text = output.read().decode(errors="replace")
    found_problems = may_find_problems and process.returncode == _FOUND_PROBLEMS
    if (process.returncode and not found_problems) or "Traceback (most" in text:
        sys.exit(f"{shlex.join(command)} failed:\n{text[-2000:]}")
    return timing
