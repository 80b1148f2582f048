"""Finding what looks like a key or a password in a text."""

import re
from collections.abc import Iterator
from functools import lru_cache
from typing import NamedTuple

from persona_tui.model.markers import MARKER
from persona_tui.model.one_pass import once_per_pass
from persona_tui.model.secret_contexts import secret_spans
from persona_tui.model.secret_values import is_literal, is_random, is_words

_SHORTEST_PASSWORD = 6
_SHORTEST_KEY = 8

# The patterns are kept as text and compiled on first use, as most commands need none of them.

# Each group of well-known prefixes, with the pattern of what follows them.
_PREFIX_GROUPS = {
    ("sk-", "glpat-", "tvly-", "GOCSPX-"): r"[\w-]{20,}",
    ("sk_live_", "sk_test_", "rk_live_", "rk_test_", "whsec_"): r"[A-Za-z0-9]{16,}",
    ("AKIA", "ASIA"): r"[A-Z0-9]{16}",
    ("ghp_", "gho_", "ghu_", "ghs_", "ghr_", "hf_", "gsk_", "npm_", "r8_"): r"[A-Za-z0-9]{30,}",
    ("shpat_", "dop_v1_", "lin_api_", "ntn_", "sbp_", "xai-", "pplx-"): r"[A-Za-z0-9]{30,}",
    ("github_pat_", "AIza", "pypi-AgE", "lsv2_", "nvapi-", "ya29."): r"[\w-]{30,}",
    ("xoxa-", "xoxb-", "xoxe-", "xoxp-", "xoxr-", "xoxs-", "xapp-"): r"[A-Za-z0-9-]{10,}",
    ("SG.",): r"[\w-]{20,40}+\.[\w-]{30,}",
    ("eyJ",): r"[\w-]{10,400}+\.eyJ[\w-]{10,}(?:\.[\w-]+)?",  # A JSON web token.
}
# What is left of a key in a note that was shortened.
_CUT_SHORT = r"[\w.-]{6,200}(?=…)"
# An escape such as `\n` or `%3D` ends a word, as punctuation does.
_WORD_BOUNDARY = r"(?:^|[^A-Za-z0-9]|\\[nrt]|\\u[0-9a-fA-F]{4}|%[0-9A-F]{2})\Z"
_LONGEST_ESCAPE = len(r"\u0000")

_PRIVATE_KEY_LABEL = "[A-Z0-9 ]{0,20}PRIVATE KEY(?: BLOCK)?-----"
_PRIVATE_KEY_START = f"-----BEGIN {_PRIVATE_KEY_LABEL}"
_PRIVATE_KEY_REST = rf"(?:[\w\s+/=:,.\\>#]|-(?!----))*+-----END {_PRIVATE_KEY_LABEL}"
_SHORTEST_KEY_LINE = 16
_BASE64_LINE = f"([A-Za-z0-9+/]{{{_SHORTEST_KEY_LINE},}}=*)"
_ESCAPED_LINE_END = r"\\[nr]"
_NEXT_PRIVATE_KEY_LINE = f"(?:{_ESCAPED_LINE_END}|[^A-Za-z0-9]){{0,80}}?{_BASE64_LINE}"
_PRIVATE_KEY_EXTRAS = rf"{_ESCAPED_LINE_END}|(?:Proc-Type|DEK-Info): [\w,-]+|-----END .*"
_MOST_SHORT_RUNS = 2  # A private key's last line, and its checksum.

_URL_USER = r"[^\s:/@\"'`<>\\]{0,200}"
_URL_PASSWORD = rf"://{_URL_USER}:([^\s/\"'`<>\\]{{1,500}})@[\w\[${{]"
_WEBHOOK = r"://(?:hooks\.slack\.com/services|discord(?:app)?\.com/api/webhooks)/([\w/-]{30,})"

# The patterns from here on are matched against the text in lower case, apart from _VALUE.
_BEARER_TOKEN = r"bearer\s{1,80}([\w.~+/-]*[\w~+/-]=*)"
# The last words of the names that may hold a secret. _SECRET_NAME then tests the whole name.
_NAME_ENDS = (
    "key",
    "token",
    "secret",
    "pa(?:ss(?:word|wd|phrase)?|t)",
    "pwd",
    "credentials?",
    "auth(?:orization)?",
)
_SECRET_NAME = (
    r"(?:token|secret|password|passwd|passphrase|credentials?|authorization|(?<![a-z])auth"
    r"|[_-](?:pass|pwd|pat)"
    r"|(?:api|access|secret|private|auth|app|client|licen[sc]e|encryption|signing|master|subscription"
    r"|account|service|role|admin)[_ -]?key)$"
)
_SECRET_WORD = "pass|pwd|key|token|secret"
_QUOTE = r"""\\?["'`]"""  # It may be escaped, as it is within a JSON string.
_BOLD = r"\*\*"
_BLOCK_SCALAR_SIGN = r"[ \t]*[|>][+-]?(?=\s)"
_ASSIGNMENT = rf"(?:{_QUOTE}|{_BOLD})?[ \t]*(?::=|[:=])(?:{_BOLD})?(?:{_BLOCK_SCALAR_SIGN})?\s{{0,80}}"
# What separates an option from its value, in a command line or in a JSON or YAML list of arguments.
_NEXT_ARGUMENT = rf"(?:{_QUOTE})?(?:,\s{{0,80}}|\s{{1,80}}(?:- )?)"
_AUTHORIZATION_SCHEME = rf"(?:{_QUOTE})?(?:basic|token) +"
_QUOTED_VALUE = rf"""{_QUOTE}(?P<quoted>(?:[^\s"'`\\]|\\[/\\])++){_QUOTE}"""
_BARE_VALUE = rf"""(?:{_QUOTE})?(?P<bare>[^\s"'`\\,;()\[\]{{}}<>|…]++)"""
_VALUE = f"{_QUOTED_VALUE}|{_BARE_VALUE}"
_END_OF_ENTRY = r"""[ \t]*(?:[\r\n,}\]"'`]|\\[nr"]|#|$)"""


class Secret(NamedTuple):
    start: int
    text: str

    @property
    def end(self) -> int:
        return self.start + len(self.text)


@once_per_pass
@lru_cache(maxsize=8)
def find_secrets(text: str) -> tuple[Secret, ...]:
    """Return what looks like a key, in order. References, placeholders and markers are not keys."""
    ascii_text = text.encode("ascii", "replace").decode()
    lower = ascii_text.lower()  # Unlike `text.lower()`, this keeps the offsets.
    candidates = [
        *_private_keys(text),
        *_prefixed_keys(text, ascii_text),
        *_secrets_in_urls(text),
        *_bearer_tokens(text, lower),
        *_named_values(text, lower),
    ]
    for start, end in secret_spans(text, lower):
        candidates.append(Secret(start, text[start:end]))
    return _without_overlaps([secret for secret in candidates if not MARKER.search(secret.text)])


def secrets_to_mask(text: str, source: str = "") -> tuple[Secret, ...]:
    """Return each key, and each place that repeats or quotes a key of the text or of `source`."""
    secrets = find_secrets(text)
    keys = {secret.text for secret in secrets}
    if source:
        keys.update(secret.text for secret in find_secrets(source))
    return _without_overlaps([*secrets, *_repeats(text, keys)])


def public_prefix(key: str) -> str:
    """Return the start that a key shares with all of its kind, such as `ghp_`, or "" if it has none."""
    for prefixes in [*_PREFIX_GROUPS, ("-----BEGIN",)]:
        for prefix in prefixes:
            if key.startswith(prefix):
                return prefix
    return ""


def _without_overlaps(secrets: list[Secret]) -> tuple[Secret, ...]:
    """Sort the secrets, and join those that overlap."""
    kept: list[Secret] = []
    for secret in sorted(secrets):
        if not kept or secret.start >= kept[-1].end:
            kept.append(secret)
        elif secret.end > kept[-1].end:
            previous = kept[-1]
            rest = secret.text[previous.end - secret.start :]
            kept[-1] = Secret(previous.start, previous.text + rest)
    return tuple(kept)


def _repeats(text: str, keys: set[str]) -> Iterator[Secret]:
    """Yield each place that has one of these keys, whole or cut short. Keys that may be words are skipped."""
    keys_by_start: dict[str, list[str]] = {}
    for key in keys:
        if len(key) >= _SHORTEST_KEY and is_random(key):
            keys_by_start.setdefault(key[:_SHORTEST_KEY], []).append(key)
    if not keys_by_start:
        return
    for match in re.finditer("|".join(map(re.escape, keys_by_start)), text):
        for key in keys_by_start[match[0]]:
            written = text[match.start() : match.start() + len(key)]
            before_ellipsis, ellipsis, _ = written.partition("…")
            if written == key or (ellipsis and key.startswith(before_ellipsis)):
                yield Secret(match.start(), before_ellipsis)


def _private_keys(text: str) -> Iterator[Secret]:
    if "PRIVATE KEY" not in text:
        return
    for header in re.finditer(_PRIVATE_KEY_START, text):
        rest = re.compile(_PRIVATE_KEY_REST).match(text, header.end())
        if rest:
            yield from _secrets_in_private_key_block(header, rest)
            continue
        # The block has no end, or each of its lines is quoted. The syntax between the lines must stay.
        next_line = re.compile(_NEXT_PRIVATE_KEY_LINE)
        line = next_line.match(text, header.end())
        while line:
            yield Secret(line.start(1), line[1])
            line = next_line.match(text, line.end())


def _secrets_in_private_key_block(header: re.Match[str], rest: re.Match[str]) -> Iterator[Secret]:
    """Yield the whole block, or only its key lines if it has words. A reviewer must still see those."""
    body = re.sub(_PRIVATE_KEY_EXTRAS, " ", rest[0])
    runs = re.findall("[A-Za-z0-9+/]+", body)
    short_runs = [run for run in runs if len(run) < _SHORTEST_KEY_LINE]
    if len(short_runs) < len(runs) and len(short_runs) <= _MOST_SHORT_RUNS:
        yield Secret(header.start(), header[0] + rest[0])
        return
    # An escaped line end is matched too, so that its letter is not taken for the start of a line.
    for line in re.finditer(f"{_ESCAPED_LINE_END}|{_BASE64_LINE}", rest[0]):
        if line[1] and is_random(line[1]):
            yield Secret(rest.start() + line.start(), line[1])


def _prefixed_keys(text: str, ascii_text: str) -> Iterator[Secret]:
    for prefixes, pattern in _PREFIX_GROUPS.items():
        for prefix in prefixes:
            if prefix in ascii_text:
                yield from _keys_with_prefix(text, prefix, pattern)


def _keys_with_prefix(text: str, prefix: str, rest_pattern: str) -> Iterator[Secret]:
    start = text.find(prefix)
    while start >= 0:
        end = start + len(prefix)
        if re.search(_WORD_BOUNDARY, _text_before(text, start, _LONGEST_ESCAPE)):
            rest = re.compile(f"{rest_pattern}|{_CUT_SHORT}", re.ASCII).match(text, end)
            if rest:
                end = rest.end()
                if not is_words(rest[0]):
                    yield Secret(start, text[start:end])
        start = text.find(prefix, end)


def _secrets_in_urls(text: str) -> Iterator[Secret]:
    if "://" not in text:
        return
    for match in re.finditer(_URL_PASSWORD, text):
        if is_literal(match[1]):
            yield Secret(match.start(1), match[1])
    for match in re.finditer(_WEBHOOK, text):
        if is_literal(match[1]) and "XXXX" not in match[1]:
            yield Secret(match.start(1), match[1])


def _bearer_tokens(text: str, lower: str) -> Iterator[Secret]:
    if "bearer" not in lower:
        return
    for match in re.finditer(_BEARER_TOKEN, lower):
        token = text[match.start(1) : match.end(1)]
        if len(token) < _SHORTEST_KEY or not is_literal(token):
            continue
        is_in_header = "authorization" in _text_before(lower, match.start(), length=20)
        if is_in_header or is_random(token):
            yield Secret(match.start(1), token)


def _named_values(text: str, lower: str) -> Iterator[Secret]:
    """Yield the literal values under names such as `api_key`, and after options such as `--token`."""
    last_value_end = 0
    for name_end in _name_ends(lower):
        if name_end < last_value_end:
            continue
        separator = re.compile(_ASSIGNMENT).match(lower, name_end)
        is_option = separator is None
        if is_option and "--" in _text_before(lower, name_end, length=40):
            separator = re.compile(_NEXT_ARGUMENT).match(lower, name_end)
        if separator is None:
            continue
        name = re.split(r"\\[nrt]|[^\w-]", _text_before(text, name_end, length=60))[-1]
        is_key_variable = name.isupper() and name.endswith("_KEY")
        if not (is_key_variable or re.search(_SECRET_NAME, _text_before(lower, name_end, length=30))):
            continue
        if is_option and not name.startswith("--"):
            continue
        scheme = re.compile(_AUTHORIZATION_SCHEME).match(lower, separator.end())
        value = re.compile(_VALUE).match(text, (scheme or separator).end())
        if value is None:
            continue
        last_value_end = value.end()
        directly_follows_name = not (scheme or is_option or "\n" in separator[0])
        if secret := _secret_in(value, name, directly_follows_name):
            yield secret


def _name_ends(lower: str) -> list[int]:
    """Return the offsets at which a name of a secret may end."""
    ends: list[int] = []
    # A search for each word is much faster than one search for all of them.
    for word in _NAME_ENDS:
        ends += [match.end() for match in re.finditer(rf"{word}(?![\w-])", lower)]
    return sorted(ends)


def _secret_in(value: re.Match[str], name: str, directly_follows_name: bool) -> Secret | None:
    """Return a named value if it is a secret. One made of words counts only directly after its name."""
    text = value.string
    is_quoted = value["quoted"] is not None
    if is_quoted:
        secret = Secret(value.start("quoted"), value["quoted"])
    else:
        before_next_parameter = re.split(r"&\w+=", value["bare"])[0]
        secret = Secret(value.start("bare"), before_next_parameter.rstrip(".:"))
        if text.startswith(("(", "[", "<", ":"), secret.end):  # A call, an index or another key.
            return None
        if not re.search("[A-Za-z]", secret.text):  # A marker would turn a number into text.
            return None
    is_password = re.search("pass|pwd", name.lower()) is not None
    shortest = _SHORTEST_PASSWORD if is_password else _SHORTEST_KEY
    if len(secret.text) < shortest or secret.text.startswith("--") or not is_literal(secret.text):
        return None
    if is_random(secret.text) or (directly_follows_name and _is_setting(name, secret, text, is_quoted)):
        return secret
    return None


def _is_setting(name: str, value: Secret, text: str, is_quoted: bool) -> bool:
    """Return whether a value made of words is set under this name, and is not prose or code."""
    if name.istitle() and name.isalpha():  # A label, as in "Secret: unknown".
        return False
    if not (is_quoted or re.compile(_END_OF_ENTRY).match(text, value.end)):
        return False
    if name.isupper() and "_" in name:  # An environment variable.
        return True
    if not re.search(_SECRET_WORD, name.lower()) or not value.text.isascii():
        return False
    if is_quoted:
        return True
    is_variable = re.search(_SECRET_WORD, value.text.lower()) and "-" not in value.text
    is_code = text.startswith(",", value.end) or text.endswith("= ", 0, value.start)
    is_common_word = name.lower() in ("token", "secret")
    return not (is_variable or is_code or is_common_word)


def _text_before(text: str, offset: int, length: int) -> str:
    return text[max(0, offset - length) : offset]
