"""Finding the local files that a text links to or imports."""

import re
from typing import NamedTuple
from urllib.parse import unquote

from persona_tui.model.patterns import lazy_pattern
from persona_tui.prose.reader import parse_prose

_INLINE_CODE = r"`[^`\n]*+`"
_LINK = lazy_pattern(
    rf"{_INLINE_CODE}"  # It is matched only to be skipped.
    r"|(?<![!\\\]])\[[^\[\]\n]{0,300}+\]"  # The link's words. An image is usually part of a template.
    r"\((?P<target><[^<>\n]{1,500}+>|[^()\s]{1,500}+)(?: \"[^\"\n]{0,300}+\")?\)"
)
_IMPORT = lazy_pattern(rf"{_INLINE_CODE}|(?<!\S)@(?P<target>[\w./-]{{1,500}}\.(?:mdx?|txt))(?![\w/-])")
_NAMES_A_FILE = lazy_pattern(r"\.[A-Za-z]\w{0,7}$|/$")
_NOT_A_LOCAL_PATH = lazy_pattern(
    r"^(?:~|//|www\.)|:|\.(?:com|org|net|io)(?:/|$)"  # It is in a home folder, or on the web.
    r"|[{}<>\[\]$*%|\\\x00…]|\.\.\.|path/to|NNN|XXX|xxx|YYYY"  # It stands for many paths.
)

# What comes just before a link to a file that need not exist yet.
_ARTICLE = r"(?:(?:an?|the|new|file|called|named) ){0,3}"
_NOT_A_DESTINATION = (
    r"(?<!according )(?<!refer )(?<!referring )(?<!conform )(?<!adhere )(?<!similar )(?<!such )"
)
_WRITING_VERB = r"(?:write|written|saved?|created?|generated?|output|produced?|exported|export|stored?)"
_BEFORE_OPTIONAL_FILE = lazy_pattern(
    rf"(?:\b{_WRITING_VERB}:? (?:[\w'-]+ ){{0,6}}{_NOT_A_DESTINATION}(?:to|into|as|at):? "  # "Save it as"
    r"|\b(?:write|create|generate|produce|output):? "
    r"|\b(?:for example|for instance|e\.g\.|example|such as|like)[,:]? )"
    rf"{_ARTICLE}[*_(]*$",
    re.IGNORECASE,
)
_IF_IT_EXISTS = lazy_pattern(
    r"\b(?:if|when)\b[^.;,\n]{0,40}\b(?:exists?|present|missing|there is one)\b", re.IGNORECASE
)
_OUTPUT_TITLE = lazy_pattern(r"\b(?:output|report|response) (?:format|template)\b", re.IGNORECASE)
_CONTEXT_LENGTH = 100
_MAX_LINKS = 200


class FileLink(NamedTuple):
    path: str
    offset: int


def file_links(text: str) -> list[FileLink]:
    """Return the Markdown links to files that should exist.

    Those in code, comments and examples are left out, as are those to optional files and to outputs.
    """
    if "](" not in text:
        return []
    links = _paths_in(text, _LINK)[:_MAX_LINKS]
    optional_paths = {link.path for link in links if _is_optional(text, link)}
    return [link for link in links if link.path not in optional_paths]


def file_imports(text: str) -> list[FileLink]:
    """Return the imports of documents, which are written as `@docs/style.md`."""
    return _paths_in(text, _IMPORT)[:_MAX_LINKS] if "@" in text else []


def _is_optional(text: str, link: FileLink) -> bool:
    before = text[max(link.offset - _CONTEXT_LENGTH, 0) : link.offset]
    if _BEFORE_OPTIONAL_FILE.search(re.sub(r"\s+", " ", before)):
        return True
    instruction = parse_prose(text).instruction_at(link.offset)
    if instruction is None:
        return False
    if _IF_IT_EXISTS.search(_LINK.sub("it", instruction.text)):
        return True
    titles = [lead.text for lead in instruction.leads]
    titles += [section.title for section in instruction.section_path if not section.is_title]
    return any(_OUTPUT_TITLE.search(title) for title in titles)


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
