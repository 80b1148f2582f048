"""Patterns that a rule can match in place of words, such as shouting or a stack trace."""

import re
from collections.abc import Iterator
from functools import cache
from itertools import islice

_MAX_MATCHES = 1000

# Each shape is a list of alternatives. It is compiled when it is first used.
_SHAPES = {
    "capitals": (
        r"(?<![\w'’])[A-Z][A-Z'’]++(?:,? [A-Z][A-Z'’]*+\b)++",  # Two or more words.
        r"\b(?:AGAIN|STILL|NOT|NEVER|NOTHING|WHY|STOP)\b",
    ),
    "exception": (
        # Code that raises or handles an exception is not a report of one.
        r"\b(?=[A-Z])(?<!raise )(?<!except )(?<!new )(?<!catch \()[A-Za-z]{2,41}(?:Error|Exception)\b",
        r"\bE(?:CONN[A-Z]{4,8}|NOENT|ACCES|PERM|ADDRINUSE)\b",
        r"\bERR_[A-Z_]++",
        r"\bSIG(?:SEGV|ABRT|KILL)\b",
        r"\bCrashLoopBackOff\b",
        r"\bOOMKilled\b",
    ),
    "log line": (
        r"(?m)^ {0,8}(?:"
        r'File "[^"\n]{1,200}", line \d++'  # A Python traceback.
        r"|at [\w.$<>]{1,200}+ ?\([^()\n]{1,200}:\d++\)"  # A Java or JavaScript stack frame.
        r"|(?i:fatal|panic|error|warning)(?:\[\w{1,9}\])?:|npm ERR!|E: )",
    ),
    "code": (
        r"`[^`\n]++`",
        r"```",
        r"(?<![\w-])--[a-z][\w-]++",  # --option
        r"(?<![\w/.:])[~.]?/[\w.-]++/[\w./-]*+",  # /a/path
        r"\b[A-Za-z][A-Za-z0-9]*+(?:_\w++|\(\))",  # snake_case or call()
        r"\b[a-z]{2,}+[A-Z][a-z]\w*+",  # camelCase
        r"\bv\d++(?:\.\d++)*+\b",  # v1.2
        r"\b\d{1,4}+(?:\.\d{1,4}+){2,3}+\b",  # 1.2.3, or an IP address
        r"\b\w++\.(?:py|js|ts|tsx|jsx|json|ya?ml|toml|sh|rs|go|java|cpp|rb|php|sql|conf|ini|env|lock|log)\b",
    ),
    # Only hints, because brands are written like this too.
    "code-like": (
        r"\b(?:[A-Z][a-z]++){2,}+\b",  # PascalCase
        r"\bhttps?://",
        r"(?<!\S)/[a-z]{2,}+\b",  # /command
        r"[=!<>]=|[=-]>|::|&&|[{}]",
        r"\b[a-z]{2,}+\.[a-z]{2,}+[.(]",  # module.function(
    ),
}
_SHOUTED_WORDS_TEXT = (
    "THE THIS THAT YOU YOUR IS ARE WAS IT I MY ME WHY WHAT HOW NOT NEVER NOTHING AGAIN STILL STOP "
    "JUST DO DON'T DON’T WON'T WON’T FIX WORK WORKS WORKING SO NO COME"
)
_SHOUTED_WORDS = frozenset(_SHOUTED_WORDS_TEXT.split())
_SQL_WORDS = frozenset(["SELECT", "NULL", "EXISTS", "FOUND", "IN", "LIKE", "TABLE", "EDIT"])
# One short word is not enough to be shouting: "the API, I think", "IT HR".
_MIN_SHOUTED_LETTERS = 3


def find_shape(name: str, text: str) -> Iterator[tuple[int, int]]:
    """Yield the spans that match a rule's `shape`."""
    for match in islice(_pattern(name).finditer(text), _MAX_MATCHES):
        if name != "capitals" or _is_shouted(match[0]):
            yield match.span()


@cache
def _pattern(name: str) -> re.Pattern[str]:
    return re.compile("|".join(_SHAPES[name]))


def _is_shouted(capitals: str) -> bool:
    """Whether words in capitals are everyday words, rather than acronyms or SQL."""
    words = capitals.replace(",", "").split()
    shouted_letters = sum(len(word) for word in _SHOUTED_WORDS.intersection(words))
    return shouted_letters >= _MIN_SHOUTED_LETTERS and _SQL_WORDS.isdisjoint(words)
