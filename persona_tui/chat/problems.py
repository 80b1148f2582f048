"""A plain message and a hint for each way in which a server can fail."""

import re

from persona_tui.chat.key import Key
from persona_tui.model.errors import PersonaError
from persona_tui.model.text import quoted, visible

_TOO_LONG = re.compile(
    r"context[ _](?:size|length|window|limit)|(?:prompt|input) (?:is )?too long|too many tokens"
    r"|exceeds the maximum number of tokens",
    re.IGNORECASE,
)
_SEE_LOG = "see the server's log, and try again"


def unreachable(url: str, cause: str) -> PersonaError:
    return PersonaError(f"{url} cannot be reached ({cause})", "check the URL, the network and any proxy")


def refused(url: str) -> PersonaError:
    return PersonaError(f"the connection to {url} was refused", "start the server, or check the URL")


def silent(seconds: float) -> PersonaError:
    return PersonaError(
        f"timed out: the server did not answer in {seconds:g} s", "try again, or choose a smaller model"
    )


def stalled(seconds: float) -> PersonaError:
    return PersonaError(
        f"timed out: the reply stopped for {seconds:g} s part of the way through",
        "check that the server is not overloaded, and try again",
    )


def cut_short() -> PersonaError:
    return PersonaError("the reply was cut short: the connection closed", "check that the server still runs")


def out_of_room() -> PersonaError:
    return PersonaError(
        "the reply stopped at the model's length limit",
        "shorten the conversation, or raise the server's context size or reply limit",
    )


def filtered() -> PersonaError:
    return PersonaError("the server's content filter stopped the reply", "reword the message or the persona")


def too_large() -> PersonaError:
    return PersonaError("the reply was cut at 1 MB", "set a reply limit on the server")


def empty() -> PersonaError:
    return PersonaError("the model's reply was empty", "try again, or choose a model that is made for chat")


def not_the_protocol() -> PersonaError:
    return PersonaError(
        "the answer is not from an OpenAI-compatible API", "check that the URL is the API's, not a web page's"
    )


def reported(body: object, key: Key) -> PersonaError:
    """An error that came after the server had accepted the request."""
    problem = f"the server reported an error during the reply{_said(body, key)}"
    return _too_long(body, key) or PersonaError(problem, _SEE_LOG)


def of_status(status: int, body: object, key: Key) -> PersonaError:
    said = f"(HTTP {status}){_said(body, key)}"
    if status in (401, 403):
        # Not quoted, as some servers repeat a part of the key.
        if key.secret:
            hint = "check the key in the environment variable, and that it may use this model"
            return PersonaError(f"the server did not accept the key (HTTP {status})", hint)
        hint = "name the environment variable that holds it"
        return PersonaError(f"the server wants a key (HTTP {status})", hint)
    if status < 400:
        problem = f"the server redirects elsewhere (HTTP {status}), which is not followed"
        return PersonaError(problem, "give the URL that it leads to")
    if status == 404:
        return PersonaError(
            f"the model or the path was not found {said}", "check the model's name and the URL"
        )
    if status == 429:
        return PersonaError(f"the server's rate limit was reached {said}", "wait, or check your quota")
    if status == 503:
        return PersonaError(f"the server is still loading, or busy {said}", "try again in a moment")
    if too_long := _too_long(body, key, is_certain=status == 413):
        return too_long
    if status < 500:
        return PersonaError(f"the server rejected the request {said}", "check the URL and the model's name")
    return PersonaError(f"the server failed {said}", _SEE_LOG)


def _too_long(body: object, key: Key, *, is_certain: bool = False) -> PersonaError | None:
    if not (is_certain or _TOO_LONG.search(str(body))):
        return None
    return PersonaError(
        f"the prompt is too long for the model{_said(body, key)}",
        "shorten the persona or the conversation, or raise the server's context size",
    )


def _said(body: object, key: Key) -> str:
    """The server's own words, wherever in its JSON it has put them."""
    while body and isinstance(body, dict | list):
        body = (
            body[0]
            if isinstance(body, list)
            else body.get("error") or body.get("message") or body.get("detail")
        )
    return f": {visible(quoted(key.masked(body), 160))}" if isinstance(body, str) and body.strip() else ""
