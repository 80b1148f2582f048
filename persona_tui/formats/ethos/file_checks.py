"""What would make Ethos lose a whole file, or a part of one, whatever its values are."""

import re
from collections.abc import Iterator, Mapping

from persona_tui.formats.ethos.files import CONFIG, SOUL, EthosFile
from persona_tui.formats.ethos.lines import trimmed
from persona_tui.model.encoding import Encoding
from persona_tui.model.fields import PROSE
from persona_tui.model.findings import Finding, Fix, utf8_fix
from persona_tui.model.lint_rules import LintRule

_REWRITTEN_HEADINGS = {"# Core", "# Expression"}
"""Ethos rewrites a SOUL.md that has both of these."""
_HEADINGS = {*_REWRITTEN_HEADINGS, "# Learning Log"}


def file_findings(files: Mapping[str, EthosFile], encoding: Encoding, *, loads: bool) -> Iterator[Finding]:
    """`loads` says whether Ethos would load the personality if it read every line of config.yaml."""
    for name, file in files.items():
        yield from _wrong_encoding(name, file, encoding)
    if SOUL in files:
        yield from _lost_preamble(files[SOUL])
    if CONFIG in files:
        yield from _hidden_config_lines(files[CONFIG], encoding, loads=loads)
    if SOUL not in files and CONFIG not in files:
        message = f"Ethos skips a folder with neither {SOUL} nor {CONFIG}; write an identity"
        yield Finding(LintRule.NO_SOUL, message)


def _wrong_encoding(name: str, file: EthosFile, encoding: Encoding) -> Iterator[Finding]:
    companion = None if name == SOUL else name
    stored = encoding.of(companion) if companion else encoding
    # A file with only a byte order mark stays as it is: an empty toolset.yaml would allow every tool.
    if stored.codec != "utf-8" and file.text:
        message = f"{name} is {stored.name}, which Ethos cannot read; save it as UTF-8"
        yield file.finding(LintRule.ENCODING, 0, message, fix=utf8_fix(encoding, companion))


def _lost_preamble(soul: EthosFile) -> Iterator[Finding]:
    lines = [trimmed(line) for line in soul.lines]
    if not _REWRITTEN_HEADINGS.issubset(lines):
        return
    for index, line in enumerate(lines):
        if line in _HEADINGS:
            return
        if line:
            message = (
                f"Ethos drops the text above `# Core` when it rewrites {SOUL}; move it under that heading"
            )
            yield soul.finding(LintRule.LOST_PREAMBLE, index, message, PROSE)
            return


def _hidden_config_lines(file: EthosFile, encoding: Encoding, *, loads: bool) -> Iterator[Finding]:
    """Report a byte order mark and CRs. A fix reveals the lines, so it is certain only if they load."""
    stored = encoding.of(CONFIG)
    with_lf = Encoding(stored.codec) if stored.is_guessed else Encoding()
    fixed_encoding = encoding.with_companion(CONFIG, with_lf)
    encoding_fix = Fix("Save it with LF and no byte order mark", encoding=fixed_encoding, certain=loads)
    if stored.codec == "utf-8" and stored.bom:
        message = f"a byte order mark makes Ethos lose the first line of {CONFIG}; save it without one"
        yield file.finding(LintRule.BOM, 0, message, fix=encoding_fix)
    message = f"Ethos silently ignores each line of {CONFIG} that ends in CRLF or CR; save it with LF"
    if stored.newline != "\n":
        yield file.finding(LintRule.CRLF, 0, message, fix=encoding_fix)
    elif "\r" in file.text:
        # A CR with no LF after it may be a line end or a stray character.
        has_lone_cr = "\r" in file.text.replace("\r\n", "")
        fixed = re.sub("\r\n?", "\n", file.text)
        fix = file.fix("End every line with LF", 0, -1, fixed, certain=loads and not has_lone_cr)
        first_line_with_cr = file.text.count("\n", 0, file.text.index("\r"))
        yield file.finding(LintRule.CRLF, first_line_with_cr, message, fix=fix)
