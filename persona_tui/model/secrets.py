"""Masking secrets: putting a marker in place of each one."""

from functools import lru_cache

from persona_tui.model.markers import current_salt, marker_for
from persona_tui.model.patches import Patch, patched
from persona_tui.model.secret_search import find_secrets, secrets_to_mask

_SHORT_TEXT_LENGTH = 100


def masked(text: str, source: str = "") -> str:
    """Return the text with a marker in place of each key, and of each quotation of a key in `source`."""
    if not source and len(text) <= _SHORT_TEXT_LENGTH and _has_no_secret(text):
        return text
    secrets = secrets_to_mask(text, source)
    if not secrets:
        return text
    salt = current_salt()
    patches = [Patch(secret.start, secret.end, marker_for(secret.text, salt)) for secret in secrets]
    return patched(text, patches)


@lru_cache(maxsize=256)
def _has_no_secret(short_text: str) -> bool:
    """Every audit entry has the same few dozen names and words, so the answers are kept."""
    return not find_secrets(short_text)


def masked_json(value: object, name: str = "") -> object:
    """Mask every text in a JSON value. `name` is the value's key, which may be the only sign of a secret."""
    if isinstance(value, str):
        label = f"{name}: "
        return masked(label + value).removeprefix(label)
    if isinstance(value, list | tuple):
        return [masked_json(item, name) for item in value]
    if not isinstance(value, dict):
        return value
    result = {}
    for key, item in value.items():
        item_name = key
        if key in ("old", "new"):  # The two sides of a change are named by its field.
            item_name = str(value.get("path")) or key
        result[masked(key)] = masked_json(item, item_name)
    return result


def line_before_masking(text: str, masked_line: int) -> int:
    """Return the line of `text` that a line of its masked form came from. A private key spans many lines."""
    line = masked_line
    for secret in find_secrets(text):
        if "\n" not in secret.text:
            continue
        first_line = text.count("\n", 0, secret.start) + 1
        if first_line < line:
            line += secret.text.count("\n")
    return line
