"""Telling a value that may be a real secret from words, references and placeholders."""

import re

_SHORTEST_KEY_WITHOUT_DIGITS = 20

# The patterns are kept as text and compiled on first use, as most commands need none of them.

# How a value starts if it says where the secret is.
_REFERENCE = (
    r"\$[{(]|\$[A-Z_][A-Z0-9_]*$|\$[a-z_]+$|\$env:"  # A shell variable or command.
    r"|[{<\[]|%\w+%$|%[s(]"  # A slot in a template.
    r"|[~.]{1,2}/|/[a-z]+/|\w+://|env:|arn:"  # A path or an address.
    r"|!\w+$|[&*][a-z_-]+$"  # A YAML tag, anchor or alias.
    r"|[A-Za-z_]+(?:[?!]?\.[A-Za-z_]+[0-9]{0,2})+!?$"  # An attribute, as in process.env.TOKEN.
)
_PLACEHOLDER = (
    r"(?i:(?<![a-z])(?:your|example|placeholder|change[-_]?me|replace|redacted|dummy|here)(?![a-z]))"
    r"|^(?i:your)"
    r"|(?i:[_-]x{4,}$|^x+$)|\*{3}|\.{3}"  # Blanked out.
    r"|\$\{|\{\{"  # A slot in a template.
    r"|^[A-Z]+(?:_[A-Z]+[0-9]?)+$"  # The name of a variable.
)
_ORDINARY_WORDS = frozenset(
    {"password", "passwd", "pass", "pwd", "secret", "token", "string", "required", "optional", "boolean"}
    | {"undefined", "disabled", "enabled", "include", "same-origin", "inherit", "default", "unknown"}
    | {"api-key", "api_key", "apikey", "hashed", "encrypted", "varchar", "secretstr", "oauth2", "base64"}
    | {"abc123", "xyz789", "foobar", "mypassword"}  # Stock examples.
)
_JOINED_WORDS = r"[a-z]{1,15}(?:[-_][a-z]{1,15})+|[A-Z]{1,15}(?:_[A-Z]{1,15})+"
_TERM_WITH_NUMBER = r"[0-9]+-[a-z]+|[A-Z]+-?[0-9]{1,3}(?:-[A-Z]+)?"  # 256-bit, SHA-256
_NAME_IN_CODE = r"[A-Z]?[a-z]+(?:[-/A-Z][a-z]{2,})+"  # camelCase, or a path


def is_literal(value: str) -> bool:
    """Return whether a value is not an ordinary word, a reference or a placeholder."""
    if value.lower() in _ORDINARY_WORDS or re.match(_REFERENCE, value):
        return False
    return not re.search(_PLACEHOLDER, value)


def is_words(value: str) -> bool:
    """Return whether a value is like `learn-for-beginners` or `YOUR_KEY_HERE`."""
    return re.fullmatch(_JOINED_WORDS, value) is not None


def is_random(value: str) -> bool:
    """Return whether a value is unlike any word, or any name in code."""
    if not value.isascii() or is_words(value):
        return False
    if re.search("[0-9]", value):
        return not re.fullmatch(_TERM_WITH_NUMBER, value)
    return len(value) >= _SHORTEST_KEY_WITHOUT_DIGITS and not re.fullmatch(_NAME_IN_CODE, value)
