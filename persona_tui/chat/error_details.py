"""Reading the details of an error response, which each server gives in its own shape."""

from collections.abc import Mapping
from datetime import UTC, datetime
from email.utils import parsedate_to_datetime

from persona_tui.model.blocks import look_up
from persona_tui.model.patterns import lazy_pattern

_NUMBER = lazy_pattern(r"[0-9]{1,12}(?:\.[0-9]{1,12})?")
_MILLISECONDS_PER_SECOND = 1000


def error_message(body: object) -> str:
    """Return the server's explanation, or "" if there is none."""
    for level in _levels(body):
        # OpenRouter's own message says only that the provider failed.
        provider_error = look_up(look_up(level, "metadata"), "raw")
        for text in (provider_error, level):
            if isinstance(text, str) and text.strip():
                return text
    return ""


def blamed_parameter(body: object) -> str:
    """Return the parameter that the error names in a field, or "" if it has no such field."""
    for level in _levels(body):
        match level:
            # OpenAI's shape, and that of servers made with FastAPI.
            case {"param": str(name)} | {"loc": ["body", str(name), *_]}:
                return name.partition(".")[0]
    return ""


def retry_seconds(headers: Mapping[str, str], body: object) -> float | None:
    """Return how long the server asks us to wait, if it says. The headers' names are in lower case."""
    retry_after = headers.get("retry-after", "").strip()
    if _NUMBER.fullmatch(retry_after):
        return float(retry_after)
    retry_time = _http_date(retry_after)
    if retry_time:
        # The server's clock may differ from ours.
        now = _http_date(headers.get("date", "")) or datetime.now(UTC)
        return max(0, (retry_time - now).total_seconds())
    azure_milliseconds = headers.get("retry-after-ms", "")
    if _NUMBER.fullmatch(azure_milliseconds):
        return float(azure_milliseconds) / _MILLISECONDS_PER_SECOND
    return _gemini_retry_seconds(body)


def _gemini_retry_seconds(body: object) -> float | None:
    for level in _levels(body):
        details = look_up(level, "details")
        if not isinstance(details, list):
            continue
        for detail in details:
            delay = str(look_up(detail, "retryDelay")).removesuffix("s")
            if _NUMBER.fullmatch(delay):
                return float(delay)
    return None


def _http_date(text: str) -> datetime | None:
    try:
        date = parsedate_to_datetime(text)
    except (ValueError, OverflowError):
        return None
    return date.replace(tzinfo=date.tzinfo or UTC)


def _levels(body: object) -> list[object]:
    """Return the body and each value that is nested in it, down to the message."""
    levels = [body]
    while body and isinstance(body, dict | list):
        if isinstance(body, list):
            body = body[0]
        else:
            body = body.get("error") or body.get("message") or body.get("detail") or body.get("msg")
        levels.append(body)
    return levels
