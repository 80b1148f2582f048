"""Runs the commands on files at and past the limits, with memory and processor time capped."""

import io
import os
import resource
import struct
import subprocess
import tempfile
import time
import zipfile
import zlib
from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import NamedTuple

from persona_tui.formats.card.png import PNG_SIGNATURE, packed
from tests.support import COMMAND

MEMORY_CAP = 1024**3
SECONDS_CAP = 120
MEGABYTE = 1024**2
PERSONA = "persona.yaml"
CODEX = ".codex/agents/a.toml"


def _alias_bomb() -> str:
    """Return YAML in which each list holds the one before it nine times."""
    lines = ["a0: &a0 [x]"]
    for level in range(1, 30):
        aliases = ", ".join([f"*a{level - 1}"] * 9)
        lines.append(f"a{level}: &a{level} [{aliases}]")
    return "\n".join(lines)


YAML_PAST_LIMITS = {
    "over 1 MB": "name: " + "x" * 1_100_000,
    "alias bomb": _alias_bomb(),
    "deep brackets": "name: " + "[" * 500_000,
    "deep dashes": "tone:\n" + "- " * 400_000,
}
TOML_PAST_LIMITS = {
    "over 1 MB": "# " + "x" * 1_100_000,
    "nested arrays": "a = " + "[" * 200 + "]" * 200,
    "nested tables": "a = " + "{a = " * 200 + "1" + "}" * 200,
    "long integer": "a = " + "9" * 5_000,
    "dotted key": "a" + ".a" * 20_000 + " = 1",
    "dotted header": "[a" + ' . "a"' * 20_000 + "]",
    "many dotted keys": "".join(f"k{n}{'.a' * 60} = 1\n" for n in range(7_000)),
}


@dataclass(frozen=True)
class Refused:
    """A file that is past a limit, and a command that reads it."""

    path: str
    content: Callable[[], str | bytes]
    command: tuple[str, ...]


def _card(value: str) -> str:
    return f'{{"name": "A", "first_mes": "Hi", "x": {value}}}'


def _archive_with_false_size(method: int) -> bytes:
    output = io.BytesIO()
    with (
        zipfile.ZipFile(output, "w", method, compresslevel=1) as archive,
        archive.open("card.json", "w") as card,
    ):
        for _ in range(30):
            card.write(b" " * MEGABYTE)
    data = bytearray(output.getvalue())
    directory_entry = data.rindex(b"PK\x01\x02")
    size_field = directory_entry + 24  # The uncompressed size.
    struct.pack_into("<I", data, size_field, 100)
    return bytes(data)


def _picture(chunks: bytes) -> bytes:
    return PNG_SIGNATURE + chunks + packed(b"IEND", b"")


def _picture_with_bomb() -> bytes:
    compressor = zlib.compressobj(1)
    pieces = [compressor.compress(b" " * MEGABYTE) for _ in range(100)]
    return _picture(packed(b"zTXt", b"chara\0\0" + b"".join(pieces) + compressor.flush()))


def _refused_cases() -> dict[str, Refused]:
    cases = {}
    # The path of each YAML file, the text around its keys, and a command that reads it.
    yaml_readers = {
        "Missy": (PERSONA, "{}", ("show", PERSONA)),
        "front matter": (".claude/agents/a.md", "---\n{}\n---\nHi\n", ("show", ".claude/agents/a.md")),
        "settings": ("home/config/settings.yaml", "{}", ("check", PERSONA)),
        "rules": ("behavior.yaml", "{}", ("classify", "--rules", "behavior.yaml", "hi")),
        "scenarios": ("scenarios.yaml", "{}", ("test", PERSONA)),
        "template": ("home/data/templates/a.yaml", "{}", ("template", "apply", "a", PERSONA)),
    }
    for reader, (path, frame, command) in yaml_readers.items():
        for name, text in YAML_PAST_LIMITS.items():
            cases[f"{reader}, {name}"] = Refused(path, partial(frame.format, text), command)
    for name, text in TOML_PAST_LIMITS.items():
        cases[f"Codex, {name}"] = Refused(CODEX, partial(str, text), ("show", CODEX))
    other_files = {
        "Markdown, over 1 MB": ("SOUL.md", lambda: "word " * 300_000),
        "Modelfile, over 1 MB": ("Modelfile", lambda: "FROM m\nSYSTEM " + "word " * 300_000),
        "card, over 20 MB": ("a.json", lambda: _card('"' + "x" * 21 * MEGABYTE + '"')),
        "card, nested arrays": ("a.json", lambda: _card("[" * 200 + "]" * 200)),
        "card, many values": ("a.json", lambda: _card("[" + "[[]]," * 4_000_000 + "0]")),
        "CHARX, false size": ("a.charx", partial(_archive_with_false_size, zipfile.ZIP_DEFLATED)),
        "CHARX, bzip2": ("a.charx", partial(_archive_with_false_size, zipfile.ZIP_BZIP2)),
        "PNG, zTXt bomb": ("a.png", _picture_with_bomb),
        "PNG, many chunks": ("a.png", lambda: _picture(packed(b"tEXt", b"chara\0") * 3_000_000)),
    }
    for name, (path, content) in other_files.items():
        cases[name] = Refused(path, content, ("show", path))
    cases["audit log"] = Refused("persona_audit.jsonl", lambda: "x" * 30 * MEGABYTE, ("log", PERSONA))
    cases["standard input"] = Refused("stdin", lambda: "x" * 2 * MEGABYTE, ("classify",))
    cases["standard input, one line"] = Refused("stdin", lambda: "x" * 2 * MEGABYTE, ("classify", "--lines"))
    return cases


REFUSED = _refused_cases()


def accepted(size: int) -> dict[str, str]:
    """Return personas of about this many bytes, in several shapes."""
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


def _cap() -> None:
    resource.setrlimit(resource.RLIMIT_AS, (MEMORY_CAP, MEMORY_CAP))
    resource.setrlimit(resource.RLIMIT_CPU, (SECONDS_CAP, SECONDS_CAP))


class Outcome(NamedTuple):
    exit_code: int
    output: str
    seconds: float
    megabytes: float


def capped(path: str, content: str | bytes, *args: str) -> Outcome:
    """Run a command in a folder with a small persona and this file. The file `stdin` is its input."""
    with tempfile.TemporaryDirectory() as folder, tempfile.TemporaryFile() as output:
        for name, data in {PERSONA: "name: Ada\n", "stdin": "", path: content}.items():
            Path(folder, name).parent.mkdir(parents=True, exist_ok=True)
            Path(folder, name).write_bytes(data.encode() if isinstance(data, str) else data)
        home = str(Path(folder, "home"))
        start = time.perf_counter()
        env = os.environ | {"HOME": home, "PERSONA_TUI_HOME": home}
        with Path(folder, "stdin").open("rb") as stdin:
            child = subprocess.Popen(
                [*COMMAND, *args],
                cwd=folder,
                env=env,
                preexec_fn=_cap,
                stdin=stdin,
                stdout=output,
                stderr=output,
            )
        _, status, usage = os.wait4(child.pid, 0)
        child.returncode = os.waitstatus_to_exitcode(status)
        output.seek(0)
        seconds = time.perf_counter() - start
        return Outcome(child.returncode, output.read().decode(), seconds, usage.ru_maxrss / 1024)


def _cost(outcome: Outcome) -> str:
    return f"{outcome.seconds:6.2f} s {outcome.megabytes:4.0f} MB"


def main() -> None:
    for name, case in REFUSED.items():
        outcome = capped(case.path, case.content(), *case.command)
        print(f"{name:<32}exit {outcome.exit_code} {_cost(outcome)}", flush=True)
    small_texts = accepted(100_000)
    large_texts = accepted(1_000_000)
    for args in (["show"], ["check"], ["edit", "--add", "tone=dry", "--add", "boundaries=New"]):
        for name in small_texts:
            small = capped(PERSONA, small_texts[name], *args, PERSONA)
            large = capped(PERSONA, large_texts[name], *args, PERSONA)
            costs = f"100 kB {small.seconds:5.2f} s  1 MB {_cost(large)}"
            print(f"{args[0]:<6}{name:<16}exit {large.exit_code}  {costs}", flush=True)


if __name__ == "__main__":
    main()
