"""Finding what looks like a key or a password in a text, and putting a marker in its place."""

import hashlib
import re
from collections.abc import Iterator
from functools import lru_cache
from typing import NamedTuple

# A marker needs no quoting or escaping in any syntax or encoding, so a masked file still parses.
_MARKER_START = "hidden-secret-"
MARKER = re.compile(_MARKER_START + "[0-9a-f]{10}")

# Patterns are kept as text, and compiled on first use, as most commands need none of them.
_PREFIXES_AND_RESTS = {
    "sk- glpat- tvly- GOCSPX-": r"[\w-]{20,}",
    "sk_live_ sk_test_ rk_live_ rk_test_ whsec_": r"[A-Za-z0-9]{16,}",
    "AKIA ASIA": r"[A-Z0-9]{16}",
    "ghp_ gho_ ghu_ ghs_ ghr_ hf_ gsk_ npm_ r8_": r"[A-Za-z0-9]{30,}",
    "shpat_ dop_v1_ lin_api_ ntn_ sbp_ xai- pplx-": r"[A-Za-z0-9]{30,}",
    "github_pat_ AIza pypi-AgE lsv2_ nvapi- ya29.": r"[\w-]{30,}",
    "xoxa- xoxb- xoxe- xoxp- xoxr- xoxs- xapp-": r"[A-Za-z0-9-]{10,}",
    "SG.": r"[\w-]{20,40}+\.[\w-]{30,}",
    "eyJ": r"[\w-]{10,400}+\.eyJ[\w-]{10,}(?:\.[\w-]+)?",
}
_AFTER_PREFIX = {prefix: rest for group, rest in _PREFIXES_AND_RESTS.items() for prefix in group.split()}
# What is left of a key in a note that was shortened.
_CUT_SHORT = r"[\w.-]{6,200}(?=…)"

_PRIVATE_KEY_START = r"-----BEGIN [A-Z0-9 ]{0,20}PRIVATE KEY(?: BLOCK)?-----"
_PRIVATE_KEY_REST = r"(?:[\w\s+/=:,.\\>#]|-(?!----))*+-----END [A-Z0-9 ]{0,20}PRIVATE KEY(?: BLOCK)?-----"
_PRIVATE_KEY_LINE = r"(?:\\[nr]|[^A-Za-z0-9]){0,80}?([A-Za-z0-9+/]{16,}=*)"
_PRIVATE_KEY_EXTRAS = r"\\[nr]|(?:Proc-Type|DEK-Info): [\w,-]+|-----END .*"
_SHORTEST_KEY_LINE = 16
_URL_PASSWORD = r"://[^\s:/@\"'`<>\\]{0,200}:([^\s/\"'`<>\\]{1,500})@[\w\[${]"
_WEBHOOK = r"://(?:hooks\.slack\.com/services|discord(?:app)?\.com/api/webhooks)/([\w/-]{30,})"

# These are looked for in lower case. A quote may be escaped, as it is within a JSON string.
_QUOTE = r"""\\?["'`]"""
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
_ASSIGNMENT = rf"(?:{_QUOTE}|\*\*)?[ \t]*(?::=|[:=])(?:\*\*)?(?:[ \t]*[|>][+-]?(?=\s))?\s{{0,80}}"
_NEXT_ARGUMENT = rf"(?:{_QUOTE})?(?:,\s{{0,80}}|\s{{1,80}}(?:- )?)"
_VALUE = (
    rf"""(?:{_QUOTE}(?P<quoted>(?:[^\s"'`\\]|\\[/\\])++){_QUOTE}"""
    rf"""|(?:{_QUOTE})?(?P<bare>[^\s"'`\\,;()\[\]{{}}<>|…]++))"""
)
_SCHEME = rf"(?:{_QUOTE})?(?:basic|token) +"
_END_OF_ENTRY = r"""[ \t]*(?:[\r\n,}\]"'`]|\\[nr"]|#|$)"""

_REFERENCE = (
    r"\$[{(]|\$[A-Z_][A-Z0-9_]*$|\$[a-z_]+$|\$env:|[{<\[]|%\w+%$|%[s(]|[~.]{1,2}/|/[a-z]+/|\w+://|env:"
    r"|arn:|!\w+$|[&*][a-z_-]+$|[A-Za-z_]+(?:[?!]?\.[A-Za-z_]+[0-9]{0,2})+!?$"
)
_PLACEHOLDER = (
    r"(?i:(?<![a-z])(?:your|example|placeholder|change[-_]?me|replace|redacted|dummy|here)(?![a-z]))"
    r"|^(?i:your)|(?i:[_-]x{4,}$|^x+$)|\*{3}|\.{3}|\$\{|\{\{|^[A-Z]+(?:_[A-Z]+[0-9]?)+$"
)
_ORDINARY_WORDS = frozenset(
    {"password", "passwd", "pass", "pwd", "secret", "token", "string", "required", "optional", "boolean"}
    | {"undefined", "disabled", "enabled", "include", "same-origin", "inherit", "default", "unknown"}
    | {"api-key", "api_key", "apikey", "hashed", "encrypted", "varchar", "secretstr", "oauth2", "base64"}
    | {"abc123", "xyz789", "foobar", "mypassword"}  # Stock examples.
)
_SHORTEST_PASSWORD, _SHORTEST_KEY, _SHORTEST_WITHOUT_DIGITS = 6, 8, 20
_ROUNDS_FOR_SHORT_SECRETS = 2_000


class Secret(NamedTuple):
    start: int
    text: str

    @property
    def end(self) -> int:
        return self.start + len(self.text)


@lru_cache(maxsize=8)
def find_secrets(text: str) -> tuple[Secret, ...]:
    """Return what looks like a key, in order. References, placeholders and markers are not keys."""
    lower = text.encode("ascii", "replace").lower().decode()  # Unlike `str.lower`, this keeps the offsets.
    found = [*_private_keys(text), *_prefixed(text), *_in_urls(text)]
    found += [*_bearer_tokens(text, lower), *_named_values(text, lower)]
    return _without_overlaps([secret for secret in found if not MARKER.search(secret.text)])


def secrets_to_mask(text: str, source: str = "") -> tuple[Secret, ...]:
    """Return each key, and each place that repeats or quotes a key of the text or of `source`."""
    found = list(find_secrets(text))
    known = [*found, *find_secrets(source)] if source else found
    found += _repeats(text, {secret.text for secret in known})
    return _without_overlaps(found)


def masked(text: str, source: str = "") -> str:
    """Return the text with a marker in place of each key. It may quote from `source`."""
    pieces, done = [], 0
    for secret in secrets_to_mask(text, source):
        pieces += [text[done : secret.start], marker_for(secret.text)]
        done = secret.end
    return "".join(pieces) + text[done:]


def masked_json(value: object, name: str = "") -> object:
    """Mask every text in a JSON value. The `name` that it stands under may be all that gives a key away."""
    if isinstance(value, str):
        label = f"{name}: "
        return masked(label + value).removeprefix(label)
    if isinstance(value, list | tuple):
        return [masked_json(item, name) for item in value]
    if isinstance(value, dict):
        # The two sides of a change stand under the name of its field.
        names = dict.fromkeys(("old", "new"), str(value.get("path")))
        return {masked(key): masked_json(item, names.get(key) or key) for key, item in value.items()}
    return value


@lru_cache(maxsize=65_536)
def marker_for(key: str) -> str:
    """Return the marker of a key. It ends in a fingerprint, so that another key is seen as a change."""
    # A short one may be a password that can be guessed, so each guess is made to cost more.
    rounds = _ROUNDS_FOR_SHORT_SECRETS if len(key) < _SHORTEST_WITHOUT_DIGITS else 1
    data = key.replace("\r", "").encode(errors="backslashreplace")
    return _MARKER_START + hashlib.pbkdf2_hmac("sha256", data, b"persona-tui marker", rounds).hex()[:10]


def line_before_masking(text: str, masked_line: int) -> int:
    """Return the line of `text` that a line of its masked form came from. A private key spans many."""
    line = masked_line
    for secret in find_secrets(text):
        if "\n" in secret.text and text.count("\n", 0, secret.start) + 1 < line:
            line += secret.text.count("\n")
    return line


def public_prefix(key: str) -> str:
    """Return the start that a key shares with all of its kind, such as `ghp_`, if it has one."""
    return next((prefix for prefix in (*_AFTER_PREFIX, "-----BEGIN") if key.startswith(prefix)), "")


def _without_overlaps(secrets: list[Secret]) -> tuple[Secret, ...]:
    """Sort them, and join those that overlap."""
    kept: list[Secret] = []
    for secret in sorted(secrets):
        if not kept or secret.start >= kept[-1].end:
            kept.append(secret)
        elif secret.end > kept[-1].end:
            last = kept[-1]
            kept[-1] = Secret(last.start, last.text + secret.text[last.end - secret.start :])
    return tuple(kept)


def _repeats(text: str, keys: set[str]) -> Iterator[Secret]:
    """Yield each place that has one of these keys, whole or cut short. One that may be a word is left."""
    by_start: dict[str, list[str]] = {}
    for key in keys:
        if len(key) >= _SHORTEST_KEY and _is_random(key):
            by_start.setdefault(key[:_SHORTEST_KEY], []).append(key)
    if not by_start:
        return
    for found in re.finditer("|".join(map(re.escape, by_start)), text):
        for key in by_start[found[0]]:
            shown = text[found.start() : found.start() + len(key)]
            shared = shown.partition("…")[0]
            if shown == key or (shared != shown and key.startswith(shared)):
                yield Secret(found.start(), shared)


def _private_keys(text: str) -> Iterator[Secret]:
    if "PRIVATE KEY" not in text:
        return
    for start in re.finditer(_PRIVATE_KEY_START, text):
        rest = re.compile(_PRIVATE_KEY_REST).match(text, start.end())
        if rest:
            yield from _in_private_key_block(start, rest)
            continue
        # It has no end, or each line is quoted. The syntax between the lines must stay.
        line = re.compile(_PRIVATE_KEY_LINE).match(text, start.end())
        while line:
            yield Secret(line.start(1), line[1])
            line = re.compile(_PRIVATE_KEY_LINE).match(text, line.end())


def _in_private_key_block(start: re.Match[str], rest: re.Match[str]) -> Iterator[Secret]:
    """Yield the whole block, unless it has words in it. A marker must not hide those from a reviewer."""
    body = re.sub(_PRIVATE_KEY_EXTRAS, " ", rest[0])
    runs = re.findall("[A-Za-z0-9+/]+", body)
    short_runs = [run for run in runs if len(run) < _SHORTEST_KEY_LINE]
    if len(short_runs) < len(runs) and len(short_runs) <= 2:  # The last line, and a checksum.
        yield Secret(start.start(), start[0] + rest[0])
        return
    for line in re.finditer(rf"\\[nr]|([A-Za-z0-9+/]{{{_SHORTEST_KEY_LINE},}}=*)", rest[0]):
        if line[1] and _is_random(line[1]):
            yield Secret(rest.start() + line.start(), line[1])


def _prefixed(text: str) -> Iterator[Secret]:
    for prefix, pattern in _AFTER_PREFIX.items():
        start = text.find(prefix)
        while start >= 0:
            end = start + len(prefix)
            rest = (
                re.compile(f"{pattern}|{_CUT_SHORT}", re.ASCII).match(text, end)
                if _starts_word(text, start)
                else None
            )
            if rest and not _is_words(rest[0]):
                yield Secret(start, prefix + rest[0])
            start = text.find(prefix, rest.end() if rest else end)


def _starts_word(text: str, offset: int) -> bool:
    """An escape such as `\\n` or `%3D` ends a word too."""
    before = text[max(0, offset - 6) : offset]
    return re.search(r"(?:^|[^A-Za-z0-9]|\\[nrt]|\\u[0-9a-fA-F]{4}|%[0-9A-F]{2})\Z", before) is not None


def _in_urls(text: str) -> Iterator[Secret]:
    if "://" not in text:
        return
    for found in re.finditer(_URL_PASSWORD, text):
        if _is_literal(found[1]):
            yield Secret(found.start(1), found[1])
    for found in re.finditer(_WEBHOOK, text):
        if _is_literal(found[1]) and "XXXX" not in found[1]:
            yield Secret(found.start(1), found[1])


def _bearer_tokens(text: str, lower: str) -> Iterator[Secret]:
    if "bearer" not in lower:
        return
    for found in re.finditer(r"bearer\s{1,80}([\w.~+/-]*[\w~+/-]=*)", lower):
        value = text[found.start(1) : found.end(1)]
        is_header = "authorization" in lower[max(0, found.start() - 20) : found.start()]
        if len(value) >= _SHORTEST_KEY and _is_literal(value) and (is_header or _is_random(value)):
            yield Secret(found.start(1), value)


def _name_ends(lower: str) -> list[int]:
    """Return where each word that may name a key ends. One search a word is much faster than one for all."""
    ends: list[int] = []
    for word in _NAME_ENDS:
        ends += [found.end() for found in re.finditer(rf"{word}(?![\w-])", lower)]
    return sorted(ends)


def _named_values(text: str, lower: str) -> Iterator[Secret]:
    """Yield the literal values under names such as `api_key`, and after options such as `--token`."""
    done = 0
    for end in _name_ends(lower):
        if end < done:
            continue
        gap = re.compile(_ASSIGNMENT).match(lower, end)
        is_option = gap is None
        if is_option and "--" in lower[max(0, end - 40) : end]:
            gap = re.compile(_NEXT_ARGUMENT).match(lower, end)
        if gap is None:
            continue
        name = re.split(r"\\[nrt]|[^\w-]", text[max(0, end - 60) : end])[-1]
        is_variable = name.isupper() and name.endswith("_KEY")
        if not (is_variable or re.search(_SECRET_NAME, lower[max(0, end - 30) : end])):
            continue
        if is_option and not name.startswith("--"):
            continue
        scheme = re.compile(_SCHEME).match(lower, gap.end())
        value = re.compile(_VALUE).match(text, scheme.end() if scheme else gap.end())
        if value:
            done = value.end()
            # Only a value that directly follows its name is given away by it.
            is_direct = not (scheme or is_option or "\n" in gap[0])
            yield from _secret_in(value, name, is_direct)


def _secret_in(value: re.Match[str], name: str, is_direct: bool) -> Iterator[Secret]:
    text, is_quoted = value.string, value["quoted"] is not None
    if is_quoted:
        secret = Secret(value.start("quoted"), value["quoted"])
    else:
        before_next_parameter = re.split(r"&\w+=", value["bare"])[0]
        secret = Secret(value.start("bare"), before_next_parameter.rstrip(".:"))
        # A call, an index, another key, or a number that a marker would turn into text.
        if text.startswith(("(", "[", "<", ":"), secret.end) or not re.search("[A-Za-z]", secret.text):
            return
    is_password = re.search("pass|pwd", name.lower()) is not None
    shortest = _SHORTEST_PASSWORD if is_password else _SHORTEST_KEY
    if len(secret.text) < shortest or secret.text.startswith("--") or not _is_literal(secret.text):
        return
    if _is_random(secret.text) or (is_direct and _is_setting(name, secret, text, is_quoted)):
        yield secret


def _is_setting(name: str, value: Secret, text: str, is_quoted: bool) -> bool:
    """Return whether a value made of words is set under this name, and is not prose or code."""
    if name.istitle() and name.isalpha():  # A label, as in "Secret: unknown".
        return False
    if not (is_quoted or re.compile(_END_OF_ENTRY).match(text, value.end)):
        return False
    if name.isupper() and "_" in name:
        return True
    if not re.search("pass|pwd|key|token|secret", name.lower()) or not value.text.isascii():
        return False
    is_variable = re.search("pass|pwd|key|token|secret", value.text.lower()) and "-" not in value.text
    is_code = text.startswith(",", value.end) or text[max(0, value.start - 2) : value.start] == "= "
    return is_quoted or not (is_variable or is_code or name.lower() in ("token", "secret"))


def _is_literal(value: str) -> bool:
    if value.lower() in _ORDINARY_WORDS:
        return False
    if re.match(_REFERENCE, value):
        return False
    return not re.search(_PLACEHOLDER, value)


def _is_words(value: str) -> bool:
    """Return whether it is like `learn-for-beginners` or `YOUR_KEY_HERE`."""
    return re.fullmatch(r"[a-z]{1,15}(?:[-_][a-z]{1,15})+|[A-Z]{1,15}(?:_[A-Z]{1,15})+", value) is not None


def _is_random(value: str) -> bool:
    """Return whether it is unlike any word or name in code."""
    if not value.isascii() or _is_words(value):
        return False
    if re.search("[0-9]", value):
        return not re.fullmatch(r"[0-9]+-[a-z]+|[A-Z]+-?[0-9]{1,3}(?:-[A-Z]+)?", value)  # 256-bit, SHA-256
    return len(value) >= _SHORTEST_WITHOUT_DIGITS and not re.fullmatch(
        r"[A-Z]?[a-z]+(?:[-/A-Z][a-z]{2,})+", value
    )
