"""Signals that lie in how text is written rather than in its words.

Every pattern is anchored at the start of a word or line and never backtracks far, so time stays linear.
"""

import re
from collections.abc import Iterator
from itertools import islice

_MAX_MATCHES = 1000
_PATTERNS = {
    "capitals": r"(?<![\w'’])[A-Z][A-Z'’]++(?:,? [A-Z][A-Z'’]*+\b)++"
    r"|\b(?:AGAIN|STILL|NOT|NEVER|NOTHING|WHY|STOP)\b",
    "exception": r"\b[A-Z][A-Za-z]{1,40}(?:Error|Exception)\b"
    r"|\bE(?:CONN[A-Z]{4,8}|NOENT|ACCES|PERM|ADDRINUSE)\b"
    r"|\bERR_[A-Z_]++|\bSIG(?:SEGV|ABRT|KILL)\b|\bCrashLoopBackOff\b|\bOOMKilled\b",
    "log line": r'(?m)^ {0,8}(?:File "[^"\n]{1,200}", line \d++|at [\w.$<>]{1,200}+ ?\([^()\n]{1,200}:\d++\)'
    r"|(?i:fatal|panic|error|warning)(?:\[\w{1,9}\])?:|npm ERR!|E: )",
    "code": r"`[^`\n]++`|```|(?<![\w-])--[a-z][\w-]++|(?<![\w/.:])[~.]?/[\w.-]++/[\w./-]*+"
    r"|\b[A-Za-z][A-Za-z0-9]*+(?:_\w++|\(\))|\b[a-z]{2,}+[A-Z][a-z]\w*+|\bv\d++(?:\.\d++)*+\b"
    r"|\b\d{1,4}+(?:\.\d{1,4}+){2,3}+\b"
    r"|\b\w++\.(?:py|js|ts|tsx|jsx|json|ya?ml|toml|sh|rs|go|java|cpp|rb|php|sql|conf|ini|env|lock|log)\b",
}
_SHOUTED_WORDS = frozenset(
    "THE THIS THAT YOU YOUR IS ARE WAS IT I MY ME WHY WHAT HOW NOT NEVER NOTHING AGAIN STILL STOP "  # noqa: SIM905
    "JUST DO DON'T DON’T WON'T WON’T FIX WORK WORKS WORKING SO NO COME".split()
)
_SQL_WORDS = frozenset(["SELECT", "NULL", "EXISTS", "FOUND", "IN", "LIKE", "TABLE", "EDIT"])


def find_shape(name: str, text: str) -> Iterator[tuple[int, int]]:
    for match in islice(re.finditer(_PATTERNS[name], text), _MAX_MATCHES):
        if name != "capitals" or _is_shouted(match[0]):
            yield match.span()


def _is_shouted(capitals: str) -> bool:
    """Everyday words in capitals are shouted; acronyms and SQL are merely spelt that way."""
    words = capitals.replace(",", "").split()
    everyday = _SHOUTED_WORDS.intersection(words)
    # One short word proves little: "the API, I think", "IT HR".
    return sum(map(len, everyday)) > 2 and _SQL_WORDS.isdisjoint(words)
