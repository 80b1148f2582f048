"""Masking the values of environments and headers in a file's text. Any of them may be a secret.

It goes by the text and not by a parser, so that it also works on a broken file.
"""

import re

from persona_tui.model.markers import MARKER, marker_for
from persona_tui.syntax.key_lines import FRONT_MATTER

PRIVATE_KEYS = frozenset({"env", "environment", "headers", "http_headers", "auth", "oauth"})

_PLAINLY_PUBLIC = re.compile(rf"|[01]|true|false|\$\{{?\w+\}}?|{MARKER.pattern}")
_STRING = r"""(?<!\\)"(?:[^"\\\n]|\\.)*+"|'[^'\n]*+'"""
_KEY = rf"""(?<![\w-])["']?(?:{"|".join(sorted(PRIVATE_KEYS))})["']?"""
_FLAT = rf"(?:{_STRING}|[^{{}}\[\]])"
_PRIVATE_PART = re.compile(
    "|".join(
        [
            r"(?P<quotes>\"\"\"|''')(?s:.*?)(?P=quotes)",  # Prose in TOML, which stays.
            rf"{_KEY}\s*[:=]\s*[{{\[](?P<brackets>(?:{_FLAT}|[{{\[]{_FLAT}*+[}}\]])*+)",
            rf"^\[(?:[^\]\n]{{0,200}}\.)?{_KEY}(?:\.[^\]\n]{{0,200}})?\](?P<table>.*(?:\n(?![ \t]*\[).*)*+)",
            rf"^(?P<indent> *+)(?P<dash>- )?{_KEY}:[ \t]*(?:#.*)?"
            r"(?P<block>(?:\n+(?P=indent)(?(dash)  )(?: |- ).*)++)",
            rf"""{_KEY}(?:\.[\w"'-]++){{0,4}}[ \t]*[:=][ \t]*(?P<string>{_STRING})""",
            rf"^ *+{_KEY}:[ \t]+(?P<plain>[^\s{{\[\"'].*)",
        ]
    ),
    re.MULTILINE,
)
_NAME = rf"(?:{_STRING}|[\w.-]++)[ \t]*(?::(?=[\s\"'{{\[])|(?<=\"):|=(?=[\s\"']))"
_VALUE_IN_BRACKETS = re.compile(rf"{_NAME}|(?P<value>{_STRING}|[^\s,{{}}\[\]][^\n,{{}}\[\]]*)")
_VALUE_IN_LINES = re.compile(
    rf"^[ \t]*(?:- )?(?:{_NAME})?[ \t]*(?P<value>{_STRING}(?=[ \t]*(?:#|$))|.*)", re.MULTILINE
)


def private_marker(value: str) -> str:
    """Return a private value's marker, or the value itself if it is a switch or names a variable."""
    return value if _PLAINLY_PUBLIC.fullmatch(value) else marker_for(value)


def without_private_values(text: str, language: str) -> str:
    """Mask JSON or TOML, or else the front matter. Every line stays where it is."""
    if language in ("json", "toml"):
        return _PRIVATE_PART.sub(_masked_part, text)
    front_matter = FRONT_MATTER.match(text)
    if language != "markdown" or not front_matter:
        return text
    return _PRIVATE_PART.sub(_masked_part, front_matter[0]) + text[front_matter.end() :]


def _masked_part(match: re.Match[str]) -> str:
    """The values are in the last group, which runs to the end of the match."""
    group = match.lastgroup
    if group is None or group == "quotes":
        return match[0]
    pattern = _VALUE_IN_BRACKETS if group in ("brackets", "string") else _VALUE_IN_LINES
    return match.string[match.start() : match.start(group)] + pattern.sub(_masked_value, match[group])


def _masked_value(match: re.Match[str]) -> str:
    source = (match["value"] or "").rstrip()
    value = source[1:-1] if re.fullmatch(_STRING, source) else source
    marker = private_marker(value)
    if marker == value or source in ("|", ">", "|-", ">-") or source.startswith(("# ", "// ")):
        return match[0]
    return f'{match.string[match.start() : match.start("value")]}"{marker}"'
