"""Finding the local files that a text links to or imports."""

import re
from typing import NamedTuple
from urllib.parse import unquote

from persona_tui.prose.reader import parse_prose

_INLINE_CODE = r"`[^`\n]*+`"
_LINK = re.compile(
    rf"{_INLINE_CODE}"  # It is matched only to be skipped.
    r"|(?<![!\\\]])\[[^\[\]\n]{0,300}+\]"  # The link's words. An image is usually part of a template.
    r"\((?P<target><[^<>\n]{1,500}+>|[^()\s]{1,500}+)(?: \"[^\"\n]{0,300}+\")?\)"
)
_IMPORT = re.compile(rf"{_INLINE_CODE}|(?<!\S)@(?P<target>[\w./-]{{1,500}}\.(?:mdx?|txt))(?![\w/-])")
_NAMES_A_FILE = re.compile(r"\.[A-Za-z]\w{0,7}$|/$")
_NOT_A_LOCAL_PATH = re.compile(
    r"^(?:~|//|www\.)|:|\.(?:com|org|net|io)(?:/|$)"  # It is in a home folder, or on the web.
    r"|[{}<>\[\]$*%|\\\x00…]|\.\.\.|path/to|NNN|XXX|xxx|YYYY"  # It stands for many paths.
)


class FileLink(NamedTuple):
    path: str
    offset: int


def file_links(text: str) -> list[FileLink]:
    """Return the Markdown links to files. Those in code, comments and examples are left out."""
    return _paths_in(text, _LINK) if "](" in text else []


def file_imports(text: str) -> list[FileLink]:
    """Return the imports of documents, which are written as `@docs/style.md`."""
    return _paths_in(text, _IMPORT) if "@" in text else []


def _paths_in(text: str, pattern: re.Pattern[str]) -> list[FileLink]:
    inert_spans = sorted(inert.span for inert in parse_prose(text).inert)
    inert_until = 0
    next_span = 0
    links = []
    for match in pattern.finditer(text):
        while next_span < len(inert_spans) and inert_spans[next_span].start <= match.start():
            inert_until = max(inert_until, inert_spans[next_span].end)
            next_span += 1
        if match["target"] is None or match.start() < inert_until:
            continue
        path = _path_of(match["target"])
        if _NAMES_A_FILE.search(path) and not _NOT_A_LOCAL_PATH.search(path):
            links.append(FileLink(path, match.start()))
    return links


def _path_of(target: str) -> str:
    if target.startswith("<") and target.endswith(">"):
        target = target[1:-1]
    return unquote(target.partition("#")[0].partition("?")[0])
