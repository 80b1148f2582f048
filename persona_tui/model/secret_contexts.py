"""Finding passwords and session keys that have no name of their own: in commands, cookies and sentences."""

import re
from collections.abc import Iterator

from persona_tui.model.secret_values import is_literal, is_random

_SHORTEST_PASSWORD = 6
_SHORTEST_KEY = 12

# The patterns are kept as text and compiled on first use. They are matched against the text in lower case.
_QUOTE = r"""\\?["'`]"""  # It may be escaped, as it is within a JSON string.
_VALUE = r"""(?P<value>[^\s"'`\\,;()\[\]{}<>|…]++)"""
# A command goes on after a backslash at the end of a line, or as a YAML list of arguments.
_COMMAND_CHARACTER = r"(?:[^\n|;&]|(?<=\\)\n|(?<=\\\r)\n|\n(?=[ \t]+(?:- |args:)))"
_OPTION_START = r"""(?<=[\s"'\[])"""
_NEXT_ARGUMENT = rf"(?:{_QUOTE})?(?:=|,?\s{{0,80}}(?:- )?)(?:{_QUOTE})?"
_USER = r"""[^\s:"'`]{0,100}:"""

# For each program, the option that takes a password.
_PASSWORD_OPTIONS = {
    "curl": rf"(?:--user|--proxy-user|-[a-z]{{0,4}}u){_NEXT_ARGUMENT}{_USER}",
    "mysql": rf"-p(?:{_QUOTE})?",
    "mariadb": rf"-p(?:{_QUOTE})?",
    "mongo": f"-p{_NEXT_ARGUMENT}",
    "sshpass": f"-p{_NEXT_ARGUMENT}",
    "docker login": f"-p{_NEXT_ARGUMENT}",
    "redis-cli": f"-a{_NEXT_ARGUMENT}",
}
_COOKIE_HEADER = rf"""cookie(?:{_QUOTE})?[ \t]*[:= ][ \t]*(?:{_QUOTE})?(?P<cookies>[\w.-]+=[^\r\n"'`\\]+)"""
_COOKIE = r"(?:^|; ?)(?P<name>[\w.-]+)=(?P<value>[\w%+/=.:~-]++)"
_COOKIE_ATTRIBUTES = frozenset({"domain", "path", "expires", "max-age"})
# As in "The password for staging is `...`". Each noun has the shortest value that counts for it.
_SECRET_NOUNS = {
    "password": _SHORTEST_PASSWORD,
    "passphrase": _SHORTEST_PASSWORD,
    "api key": _SHORTEST_KEY,
    "token": _SHORTEST_KEY,
    "secret": _SHORTEST_KEY,
}
_STATEMENT = rf"(?: (?:for|of|to)(?: [\w.@-]+){{1,4}}?)? is:?\s{{1,20}}(?:\*\*)?(?:{_QUOTE})?{_VALUE}"
# As in "The password is argon2id-hashed" and "The token is `oauth2_access_token`".
_TECHNICAL_TERM = (
    r"(?i:argon2|pbkdf2|sha-?[0-9]|md5|base[0-9]|utf-?[0-9]|aes-?[0-9]|[rhe]s[0-9]{3}|oauth|[0-9]+-?char)"
)
_LOWER_CASE_NAME = r"[a-z]+[0-9]{0,3}(?:[-_./][a-z]+[0-9]{0,3})+"


def secret_spans(text: str, lower: str) -> Iterator[tuple[int, int]]:
    """Yield the start and end of each secret. `lower` is the text in lower case, with the same offsets."""
    yield from _passwords_in_commands(text, lower)
    yield from _cookie_values(text, lower)
    yield from _stated_secrets(text, lower)


def _passwords_in_commands(text: str, lower: str) -> Iterator[tuple[int, int]]:
    for program, option in _PASSWORD_OPTIONS.items():
        if program not in lower:
            continue
        # Stopping at the program's next use keeps any text from being searched twice.
        other_arguments = f"(?:(?!{program}){_COMMAND_CHARACTER}){{0,300}}?"
        for match in re.finditer(f"{program}{other_arguments}{_OPTION_START}{option}{_VALUE}", lower):
            yield from _span_if_secret(text, match.start("value"), match.end("value"), _SHORTEST_PASSWORD)


def _cookie_values(text: str, lower: str) -> Iterator[tuple[int, int]]:
    if "cookie" not in lower:
        return
    for header in re.finditer(_COOKIE_HEADER, lower):
        offset = header.start("cookies")
        for cookie in re.finditer(_COOKIE, header["cookies"]):
            if cookie["name"] not in _COOKIE_ATTRIBUTES:
                start, end = cookie.span("value")
                yield from _span_if_secret(text, offset + start, offset + end, _SHORTEST_KEY)


def _stated_secrets(text: str, lower: str) -> Iterator[tuple[int, int]]:
    for noun, shortest in _SECRET_NOUNS.items():
        if noun not in lower:
            continue
        for match in re.finditer(noun + _STATEMENT, lower):
            yield from _span_if_secret(text, match.start("value"), match.end("value"), shortest)


def _span_if_secret(text: str, start: int, end: int, shortest: int) -> Iterator[tuple[int, int]]:
    """The place alone is weak evidence, so the value must also mix letters and digits."""
    if not is_literal(text[start:end]):
        return
    value = text[start:end].rstrip(".:*")
    if len(value) < shortest or not is_literal(value) or not is_random(value):
        return
    if not re.search("[A-Za-z]", value) or not re.search("[0-9]", value):
        return
    if not re.match(_TECHNICAL_TERM, value) and not re.fullmatch(_LOWER_CASE_NAME, value):
        yield start, start + len(value)
