"""Finds keys at the top of an agent that are not inside `---` lines, and so are only prompt text."""

from collections.abc import Collection, Iterator

from persona_tui.model.findings import Finding
from persona_tui.model.lint_rules import LintRule
from persona_tui.model.patterns import lazy_pattern

# Blank lines and a wrong fence, such as `***`, `+++`, `--` or the start of a code block.
_WRONG_OPENER = lazy_pattern(r"\s*+(?:[-*_+=~`\u2013\u2014]++[ \t]*+\w*+[ \t\r]*+\n\s*+)*+")
_KEY_LINE = lazy_pattern(r"([\w-]++):(?=\s|\Z)")
_LINES_LOOKED_AT = 50


def unfenced_header_findings(text: str, known_keys: Collection[str], runtime: str) -> Iterator[Finding]:
    """`text` has no front matter."""
    opener = _WRONG_OPENER.match(text)
    assert opener
    keys = []
    for line in text[opener.end() :].split("\n", _LINES_LOOKED_AT)[:_LINES_LOOKED_AT]:
        if match := _KEY_LINE.match(line):
            keys.append(match[1])
        elif not line.startswith((" ", "\t", "#")):
            break
    if any(key in known_keys for key in keys):
        problem = f"{runtime} takes these keys for prompt text, so they set and deny nothing"
        yield Finding(LintRule.NO_FRONT_MATTER, f"{problem}; put a `---` line above and below them")
