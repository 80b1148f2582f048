"""The ways in which a chat request fails, each with its message for the user.

Code that reacts to a failure reads its class and its fields, never its message.
"""

import math
import re
import socket
import ssl
from collections.abc import Iterator, Mapping
from http import HTTPStatus

from persona_tui.chat.error_details import blamed_parameter, error_message, retry_seconds
from persona_tui.chat.key import ApiKey
from persona_tui.model.errors import PersonaError
from persona_tui.model.patterns import lazy_pattern
from persona_tui.model.text import counted, quoted
from persona_tui.model.unsafe_characters import visible

_LOG_HINT = "see the server's log, and try again"
_MAX_QUOTED_LENGTH = 160
_KEY_STATUSES = (HTTPStatus.UNAUTHORIZED, HTTPStatus.FORBIDDEN)
_BUSY_STATUSES = (HTTPStatus.TOO_MANY_REQUESTS, HTTPStatus.SERVICE_UNAVAILABLE)
_GEMINI_BAD_KEY = lazy_pattern(r"API key not valid|valid API key|API key expired")
# Servers have no common status or code for this, so it is recognised by their wording.
_PROMPT_TOO_LONG = lazy_pattern(
    r"context[ _](?:size|length|window|limit)|(?:prompt|input) (?:is )?too long|too many tokens"
    r"|exceeds the maximum number of tokens",
    re.IGNORECASE,
)
_PROBLEM_AND_HINT_BY_STATUS = {
    404: ("the model or the path was not found", "check the model's name and the URL"),
    429: ("the server's rate limit was reached", "wait, or check your quota"),
    503: ("the server is still loading, or busy", "try again in a moment"),
}


class ServerError(PersonaError):
    """The server answered with an error. The key is masked in every field."""

    def __init__(
        self,
        problem: str,
        hint: str,
        *,
        status: int | None = None,
        server_message: str = "",
        headers: Mapping[str, str] | None = None,
    ) -> None:
        if server_message:
            problem += f": {visible(quoted(server_message, _MAX_QUOTED_LENGTH))}"
        super().__init__(problem, hint)
        self.status = status
        """The HTTP status, or None if the error came after the server had accepted the request."""
        self.server_message = server_message
        """The server's own explanation, in full. It is untrusted, and may be empty."""
        self.headers = dict(headers or {})
        """The headers that came with `status`, by their names in lower case."""
        self.parameter = ""
        """The request's parameter that the server blames, if it names one in a field."""
        self.retry_seconds: float | None = None
        """How long a busy server asks us to wait."""


class PromptTooLongError(ServerError):
    def __init__(
        self, *, status: int | None = None, server_message: str = "", headers: Mapping[str, str] | None = None
    ) -> None:
        super().__init__(
            "the prompt is too long for the model",
            "shorten the persona or the conversation, or raise the server's context size",
            status=status,
            server_message=server_message,
            headers=headers,
        )


class UnreachableError(PersonaError):
    """The request failed before the server answered."""


class ServerTimeoutError(PersonaError):
    """The server stayed silent for too long."""


class ProtocolError(PersonaError):
    def __init__(self) -> None:
        hint = "check that the URL is the API's, not a web page's"
        super().__init__("the answer is not from an OpenAI-compatible API", hint)


class CutShortError(PersonaError):
    def __init__(self) -> None:
        super().__init__("the reply was cut short: the connection closed", "check that the server still runs")


class ReplyTooLargeError(PersonaError):
    def __init__(self) -> None:
        super().__init__("the reply was cut at 1 MB", "set a reply limit on the server")


class EmptyReplyError(PersonaError):
    def __init__(self) -> None:
        super().__init__("the model's reply was empty", "try again, or choose a model that is made for chat")


class LengthLimitError(PersonaError):
    def __init__(self) -> None:
        hint = "shorten the conversation, or raise the server's context size or reply limit"
        super().__init__("the reply stopped at the model's length limit", hint)


class SettingsLimitError(PersonaError):
    """The reply reached `chat.max_tokens`. It is incomplete, but asking again would not complete it."""

    def __init__(self, limit: int) -> None:
        problem = f"the reply stopped at your limit of {counted(limit, 'token')}"
        super().__init__(problem, "raise chat.max_tokens in the settings")
        self.limit = limit


class ContentFilterError(PersonaError):
    def __init__(self) -> None:
        super().__init__("the server's content filter stopped the reply", "reword the message or the persona")


def no_answer_error(seconds: float) -> ServerTimeoutError:
    problem = f"timed out: the server did not answer in {seconds:g} s"
    return ServerTimeoutError(problem, "try again, or choose a smaller model")


def stalled_error(seconds: float) -> ServerTimeoutError:
    problem = f"timed out: the reply stopped for {seconds:g} s part of the way through"
    return ServerTimeoutError(problem, "check that the server is not overloaded, and try again")


def stream_error(body: object, key: ApiKey) -> ServerError:
    """Describe an error that the server sent after it had accepted the request."""
    message = key.mask(error_message(body))
    if _PROMPT_TOO_LONG.search(str(body)):
        return PromptTooLongError(server_message=message)
    return ServerError("the server reported an error during the reply", _LOG_HINT, server_message=message)


def status_error(status: int, headers: Mapping[str, str], body: object, key: ApiKey) -> ServerError:
    """Describe a response whose HTTP status is not a success."""
    headers = {name.lower(): key.mask(value) for name, value in headers.items()}
    if status < HTTPStatus.BAD_REQUEST:
        problem = f"the server redirects elsewhere (HTTP {status}), which is not followed"
        return ServerError(problem, "give the URL that it leads to", status=status, headers=headers)

    message = key.mask(error_message(body))
    if status in _KEY_STATUSES or (status == HTTPStatus.BAD_REQUEST and _GEMINI_BAD_KEY.search(message)):
        # The message is dropped, because some servers repeat a part of the key in it.
        return _key_error(status, headers, has_key=bool(key.secret))
    if _is_prompt_too_long(status, body):
        return PromptTooLongError(status=status, server_message=message, headers=headers)
    problem, hint = _problem_and_hint(status)
    wait = retry_seconds(headers, body) if status in _BUSY_STATUSES else None
    if wait is not None:
        hint = f"it asks for a wait of {math.ceil(wait):,} s, so try again after that"
    error = ServerError(
        f"{problem} (HTTP {status})", hint, status=status, server_message=message, headers=headers
    )
    error.parameter = key.mask(blamed_parameter(body))
    error.retry_seconds = wait
    return error


def _key_error(status: int, headers: Mapping[str, str], has_key: bool) -> ServerError:
    if has_key:
        problem = "the server did not accept the key"
        hint = "check the key in the environment variable, and that it may use this model"
    else:
        problem = "the server wants a key"
        hint = "name the environment variable that holds it"
    return ServerError(f"{problem} (HTTP {status})", hint, status=status, headers=headers)


def _is_prompt_too_long(status: int, body: object) -> bool:
    if status in _PROBLEM_AND_HINT_BY_STATUS:
        return False  # A rate limit may also speak of "too many tokens".
    return status == HTTPStatus.REQUEST_ENTITY_TOO_LARGE or bool(_PROMPT_TOO_LONG.search(str(body)))


def _problem_and_hint(status: int) -> tuple[str, str]:
    if status in _PROBLEM_AND_HINT_BY_STATUS:
        return _PROBLEM_AND_HINT_BY_STATUS[status]
    if status < HTTPStatus.INTERNAL_SERVER_ERROR:
        return "the server rejected the request", "check the URL and the model's name"
    return "the server failed", _LOG_HINT


def connection_error(error: Exception, url: str) -> UnreachableError:
    """Describe a failed connection. The library's own message is not used, as it may quote the request."""
    for cause in _causes(error):
        match cause:
            case ConnectionRefusedError():
                hint = "start the server, or check the URL"
                return UnreachableError(f"the connection to {url} was refused", hint)
            case socket.gaierror():
                return unreachable_error(url, "its host was not found")
            case ssl.SSLCertVerificationError():
                return unreachable_error(url, "its certificate is not trusted")
            case ssl.SSLError():
                return unreachable_error(url, "https failed; it may speak only http")
    return unreachable_error(url, "the connection failed before any answer")


def unreachable_error(url: str, cause: str) -> UnreachableError:
    return UnreachableError(f"{url} cannot be reached ({cause})", "check the URL, the network and any proxy")


def _causes(error: BaseException) -> Iterator[BaseException]:
    """Yield the error, and then every error that led to it."""
    yield error
    if isinstance(error, BaseExceptionGroup):
        for member in error.exceptions:
            yield from _causes(member)
    elif cause := error.__cause__ or error.__context__:
        yield from _causes(cause)
