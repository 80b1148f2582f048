"""Masking the values of environments and headers. Any of them may be a secret.

A file's text is masked by patterns and not by a parser, so that a broken file is masked too.
"""

import re
from collections.abc import Sequence
from itertools import pairwise

from persona_tui.model.key_data import Data, KeyPath
from persona_tui.model.markers import MARKER, marker_for
from persona_tui.model.patterns import lazy_pattern
from persona_tui.syntax.key_lines import FRONT_MATTER

PRIVATE_KEYS = frozenset({"env", "environment", "headers", "http_headers", "auth", "oauth"})
_CODEX_ENVIRONMENT = "set"
_CODEX_POLICY = "shell_environment_policy"

_PLAINLY_PUBLIC = lazy_pattern(rf"|[01]|true|false|\$\{{?\w+\}}?|{MARKER.pattern}")
_LONG_STRING = r"\"\"\"(?s:.*?)\"\"\"|'''(?s:.*?)'''"
_STRING = r"""(?<!\\)"(?:[^"\\\n]|\\.)*+"|'[^'\n]*+'"""
_COMMENT = r"(?<!\S)(?://.*|# .*|/\*(?s:.*?)\*/)"
_NAMES = "|".join([*sorted(PRIVATE_KEYS), rf"{_CODEX_POLICY}\.{_CODEX_ENVIRONMENT}"])
_KEY = rf"""(?<![\w-])["']?(?:{_NAMES})["']?"""
_GAP = rf"(?:\s|{_COMMENT}|[&!]\S+)*+"  # YAML can have an anchor or a tag before a value.
_FLAT = rf"(?:{_STRING}|{_COMMENT}|[^{{}}\[\]])"
_PRIVATE_PART = lazy_pattern(
    "|".join(
        [
            r"(?P<quotes>\"\"\"|''')(?s:.*?)(?P=quotes)",  # Prose in TOML, which stays.
            rf"(?:{_KEY}|^{_CODEX_ENVIRONMENT}|{_CODEX_POLICY}){_GAP}[:=]{_GAP}[{{\[]"
            rf"(?P<brackets>(?:{_FLAT}|[{{\[]{_FLAT}*+[}}\]])*+)",
            rf"^\[(?:[^\]\n]{{0,200}}\.)?{_KEY}(?:\.[^\]\n]{{0,200}})?\](?P<table>.*(?:\n(?![ \t]*\[).*)*+)",
            rf"^(?P<indent> *+)(?P<dash>- )?{_KEY}:[ \t]*(?:[&!]\S+[ \t]*)*(?:#.*)?"
            r"(?P<block>(?:\n+(?P=indent)(?(dash)  )(?: |- ).*)++)",
            r"^(?P<margin> *+)[\w-]++:[ \t]+[|>].*(?P<prose>(?:\n+(?P=margin) .*)*+)",  # And prose in YAML.
            rf"""{_KEY}(?:\.[\w"'-]++){{0,4}}[ \t]*[:=][ \t]*(?P<string>{_LONG_STRING}|{_STRING})""",
            rf"^ *+{_KEY}:[ \t]+(?P<plain>[^\s{{\[\"'].*)",
        ]
    ),
    re.MULTILINE,
)
_NAME = rf"(?:{_STRING}|[\w.-]++)[ \t]*(?::(?=[\s\"'{{\[])|(?<=\"):|=(?=[\s\"']))"
_VALUE_IN_BRACKETS = lazy_pattern(
    rf"{_COMMENT}|{_NAME}|(?P<value>{_LONG_STRING}|{_STRING}|[^\s,{{}}\[\]][^\n,{{}}\[\]]*)"
)
_VALUE_IN_LINES = lazy_pattern(
    rf"^[ \t]*(?:- )?(?:{_NAME})?[ \t]*(?P<value>{_LONG_STRING}|{_STRING}(?=[ \t]*(?:#|$))|.*)", re.MULTILINE
)


def _is_private(path: Sequence[str]) -> bool:
    """Return whether the value at a key's path is in an environment, or among headers."""
    return not PRIVATE_KEYS.isdisjoint(path) or (_CODEX_POLICY, _CODEX_ENVIRONMENT) in pairwise(path)


def _private_marker(value: str) -> str:
    """Return a private value's marker, or the value itself if it is a switch or names a variable."""
    return value if _PLAINLY_PUBLIC.fullmatch(value) else marker_for(value)


def data_without_private_values(value: Data, path: KeyPath) -> Data:
    """Mask the parsed value of the key at `path`."""
    if isinstance(value, dict):
        return {key: data_without_private_values(item, (*path, key)) for key, item in value.items()}
    if isinstance(value, list):
        return [data_without_private_values(item, path) for item in value]
    if isinstance(value, str) and _is_private(path):
        return _private_marker(value)
    return value


def text_without_private_values(text: str, language: str) -> str:
    """Mask JSON, TOML or YAML, or else the front matter. Every line stays where it is."""
    if language in ("json", "toml", "yaml"):
        return _PRIVATE_PART.sub(_masked_part, text)
    front_matter = FRONT_MATTER.match(text)
    if language != "markdown" or not front_matter:
        return text
    return _PRIVATE_PART.sub(_masked_part, front_matter[0]) + text[front_matter.end() :]


def _masked_part(match: re.Match[str]) -> str:
    """The values are in the last group, which runs to the end of the match."""
    group = match.lastgroup
    if group is None or group in ("quotes", "prose"):
        return match[0]
    pattern = _VALUE_IN_BRACKETS if group in ("brackets", "string") else _VALUE_IN_LINES
    return match.string[match.start() : match.start(group)] + pattern.sub(_masked_value, match[group])


def _masked_value(match: re.Match[str]) -> str:
    source = (match["value"] or "").rstrip()
    value = source[1:-1] if re.fullmatch(_STRING, source) else source
    marker = _private_marker(value)
    if marker == value or source in ("|", ">", "|-", ">-") or source.startswith(("# ", "// ")):
        return match[0]
    line_ends = "\n" * source.count("\n")
    return f'{match.string[match.start() : match.start("value")]}"{marker}"{line_ends}'
