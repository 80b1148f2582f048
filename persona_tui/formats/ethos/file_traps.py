"""What is wrong with a personality's files as wholes."""

import re
from collections.abc import Iterator, Mapping

from persona_tui.formats.base import Finding, Fix, utf8_fix
from persona_tui.formats.encoding import TextForm
from persona_tui.formats.ethos.files import CONFIG, SOUL, File, trimmed
from persona_tui.model.fields import PROSE

_LIVING = {"# Core", "# Expression"}
_HEADINGS = {*_LIVING, "# Learning Log"}


def file_findings(files: Mapping[str, File], form: TextForm) -> Iterator[Finding]:
    for name, file in files.items():
        yield from _encoding(name, file, form)
    if SOUL in files:
        yield from _preamble(files[SOUL])
    if CONFIG in files:
        yield from _config_form(files[CONFIG], form)
    if SOUL not in files and CONFIG not in files:
        yield Finding("no-soul", f"Ethos skips a folder with neither {SOUL} nor {CONFIG}; write an identity")


def _encoding(name: str, file: File, form: TextForm) -> Iterator[Finding]:
    own = form if name == SOUL else form.of(name)
    # A mark alone is left alone: without it, a toolset would have no bytes, and allow every tool.
    if own.encoding != "utf-8" and file.text:
        fix = utf8_fix(form, None if name == SOUL else name)
        message = f"{name} is {own.encoding_name}, which Ethos cannot read; save it as UTF-8"
        yield file.finding("encoding", 0, message, fix=fix)


def _config_form(file: File, form: TextForm) -> Iterator[Finding]:
    own = form.of(CONFIG)
    plain = Fix("Save it with LF and no mark", form=form.with_companion(CONFIG, TextForm()))
    if own.encoding == "utf-8" and own.mark:
        message = f"a byte order mark makes Ethos lose the first line of {CONFIG}; save it without one"
        yield file.finding("bom", 0, message, fix=plain)
    message = f"Ethos silently ignores each line of {CONFIG} that ends in CRLF or CR; save it with LF"
    if own.newline != "\n":
        yield file.finding("crlf", 0, message, fix=plain)
    elif "\r" in file.text:
        fix = file.fix("End every line with LF", 0, -1, re.sub("\r\n?", "\n", file.text), certain=True)
        yield file.finding("crlf", file.text.count("\n", 0, file.text.index("\r")), message, fix=fix)


def _preamble(file: File) -> Iterator[Finding]:
    lines = [trimmed(line) for line in file.lines]
    first = next((index for index, line in enumerate(lines) if line), 0)
    if _LIVING.issubset(lines) and lines[first] not in _HEADINGS:
        message = f"Ethos drops the text above `# Core` when it rewrites {SOUL}; move it under that heading"
        yield file.finding("lost-preamble", first, message, PROSE)
