"""The commit trailer that accepts a risk, `Accept-Risk: ID reason`: writing it, and reading it as typed."""

import re
import shlex
from collections.abc import Iterator, Mapping
from enum import Enum
from typing import NamedTuple

from persona_tui.model.patterns import lazy_pattern
from persona_tui.model.secrets import masked
from persona_tui.review.accepting.risk_ids import ID_PATTERN
from persona_tui.review.flag import Acceptance

PLACEHOLDER = "<reason>"

# A squash indents the messages that it joins, or makes a list of them.
_TRAILER = lazy_pattern(r"(\s*)(?:(?:[-*+•]|\d+[.)])\s+)*[`*]*accept[-_ ]risks?\**\s*:\**(.*)", re.IGNORECASE)
_LEADING_ID = lazy_pattern(rf"[\s,`'\"<\[(]*({ID_PATTERN})\b[`'\">\])]*", re.IGNORECASE)
_BEFORE_REASON = " \t:;,.-–—"


class Trailer(NamedTuple):
    id: str
    acceptance: Acceptance

    @property
    def has_reason(self) -> bool:
        reason = self.acceptance.why.lower()
        letters = re.sub(r"[\W_]", "", reason)
        return PLACEHOLDER not in reason and letters not in ("", "reason")


class TrailerFault(Enum):
    NO_REASON = "it has no reason, or still has the placeholder. Write your own reason after the id"
    NO_SUCH_RISK = "no risk here has this id. The change was edited since, or is outside the reviewed path"


class UnusedTrailer(NamedTuple):
    trailer: Trailer
    fault: TrailerFault


def trailer_line(risk_id: str, reason: str = PLACEHOLDER) -> str:
    return f"Accept-Risk: {risk_id} {' '.join(reason.split())}"


def accept_command(reasons: Mapping[str, str], is_uncommitted: bool) -> str:
    """Return a command that accepts risks by their ids: in the commit of the work, or in an empty one."""
    trailers = [_shell_word(trailer_line(risk_id, reason)) for risk_id, reason in reasons.items()]
    if is_uncommitted:
        return "git commit --trailer " + " --trailer ".join(trailers)
    # With --only, what is staged stays out of the commit.
    return 'git commit --allow-empty --only -m "Accept risks" -m ' + " -m ".join(trailers)


def when_to_commit(is_uncommitted: bool) -> str:
    """Say when to run `accept_command`."""
    return "in place of your next commit" if is_uncommitted else "on the branch"


def _shell_word(text: str) -> str:
    """Double quotes work in every shell, and let a user type an apostrophe into the reason."""
    if re.search(r'["$`!\\]', text):
        return shlex.quote(text)
    return f'"{text}"'


def trailers_in(message: str, who: str, commit: str) -> Iterator[Trailer]:
    """Yield the trailers of a commit message, from any of its paragraphs."""
    lines = message.splitlines()
    for index, line in enumerate(lines):
        match = _TRAILER.fullmatch(line)
        if not match:
            continue
        value = " ".join([match[2], *_continuation(lines, index + 1, indent=len(match[1]))])
        ids, reason = _ids_and_reason(masked(value))
        for risk_id in ids:
            yield Trailer(risk_id, Acceptance(who, reason, commit))


def _continuation(lines: list[str], start: int, indent: int) -> Iterator[str]:
    """Yield the lines that a long trailer is folded onto. As in git, they are indented further."""
    for index in range(start, len(lines)):
        line = lines[index]
        text = line.lstrip()
        if not text or len(line) - len(text) <= indent or _TRAILER.fullmatch(line):
            return
        if re.match(r"[\w-]+-[\w-]+: |[-*+•] ", text):  # Another trailer, or the next item of a list.
            return
        yield text


def _ids_and_reason(value: str) -> tuple[list[str], str]:
    """Several ids may share one reason. A mistyped id is returned too, so that the report can name it."""
    ids = []
    rest = " ".join(value.split())
    while match := _LEADING_ID.match(rest):
        ids.append(match[1].lower())
        rest = rest[match.end() :]
    if not ids:
        first_word, _, rest = rest.partition(" ")
        ids.append(first_word)
    if rest.count("`") % 2:  # The whole trailer was in backticks.
        rest = rest.removesuffix("`")
    return ids, rest.lstrip(_BEFORE_REASON)
