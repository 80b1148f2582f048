"""Finding how a version of a persona answered a message, and what is still to be asked. Nothing is sent."""

from collections.abc import Iterable
from dataclasses import dataclass, replace

from persona_tui.chat.reply_builder import Reply
from persona_tui.chat.server import Server
from persona_tui.library.asking import PreparedRequest, Speaker
from persona_tui.library.trials import Trial
from persona_tui.model.errors import PersonaError
from persona_tui.scenarios.judging import QUESTIONS_PER_CRITERION, judge_questions, opinion_from
from persona_tui.scenarios.results import Outcome
from persona_tui.scenarios.runner import Answer, ScenarioRunner, is_empty_reply
from persona_tui.store.kept_replies import KeptReply, request_key
from persona_tui.store.settings import Settings


@dataclass(frozen=True)
class TrialReply:
    """What is known of one speaker's reply to one trial."""

    speaker: Speaker
    trial: Trial
    request: PreparedRequest | None = None
    """None while no server is set."""
    received: KeptReply | None = None
    outcomes: tuple[Outcome, ...] = ()
    next_request: PreparedRequest | None = None
    """What to send next: the request for the reply, or a question that judges the reply."""
    unjudged: tuple[str, ...] = ()
    """The `reply_should` criteria that have no opinion yet."""
    has_failed: bool = False
    """Whether `next_request` was sent before, and failed."""
    example: str = ""
    """A written text to show in place of a reply. It is never kept or checked."""

    def depends_on(self, key: str) -> bool:
        return any(request and request.key == key for request in (self.request, self.next_request))


@dataclass(frozen=True)
class ReplyLookup:
    server: Server | None
    settings: Settings
    runner: ScenarioRunner
    """It runs the checks, with each speaker in place of its own persona."""
    unkept: dict[str, KeptReply]
    """The replies that failed or could not be stored, by their request's key."""

    def find(self, speaker: Speaker, trial: Trial) -> TrialReply:
        """This renders the prompt and reads the cache, so the app calls it in a thread."""
        reply = TrialReply(speaker, trial, unjudged=tuple(trial.scenario.criteria if trial.scenario else ()))
        if self.server:
            request = PreparedRequest.of(speaker, trial.conversation, self.server, self.settings)
            received = self._received(request)
            reply = replace(reply, request=request, received=received)
            if received is None or received.reply.has_failed:
                reply = replace(reply, next_request=request, has_failed=received is not None)
        return self._checked(reply)

    def _received(self, request: PreparedRequest) -> KeptReply | None:
        return request.kept() or self.unkept.get(request.key)

    def _checked(self, reply: TrialReply) -> TrialReply:
        scenario = reply.trial.scenario
        if scenario is None:
            return reply
        runner = replace(self.runner, persona=reply.speaker.state, is_shaped=bool(reply.speaker.shaping))
        if reply.received is None:
            return replace(reply, outcomes=runner.run(scenario).outcomes)
        received = reply.received.reply
        opinions: dict[str, bool | PersonaError] = {}
        if not received.problem:
            reply, opinions = self._judged(reply, runner.as_shown(received.text))
        elif not received.has_failed:
            reply = replace(reply, unjudged=())  # An incomplete reply is never judged.
        answer = Answer(received.text, received.warnings, received.problem, opinions)
        return replace(reply, outcomes=runner.run(scenario, [answer]).outcomes)

    def _judged(self, reply: TrialReply, text: str) -> tuple[TrialReply, dict[str, bool | PersonaError]]:
        """Return the reply with the question to ask next, and the opinions that are known."""
        opinions: dict[str, bool | PersonaError] = {}
        if self.server is None or is_empty_reply(text):
            return replace(reply, unjudged=()), opinions
        unjudged = []
        for criterion in reply.unjudged:
            verdicts: list[Reply] = []
            for question in judge_questions(reply.trial.message, text, criterion):
                request = PreparedRequest(self.server, question, request_key(self.server, question))
                verdict = self._received(request)
                if verdict is None or verdict.reply.has_failed:
                    unjudged.append(criterion)
                    if reply.next_request is None:
                        reply = replace(reply, next_request=request, has_failed=verdict is not None)
                if verdict is None:
                    break
                verdicts.append(verdict.reply)
                opinion = opinion_from(verdicts)
                if opinion is not None:
                    opinions[criterion] = opinion
                    break
        return replace(reply, unjudged=tuple(unjudged)), opinions


@dataclass(frozen=True)
class RequestCount:
    for_replies: int
    for_judging: int
    """At most this many, since a first answer of no settles a criterion."""

    @property
    def total(self) -> int:
        return self.for_replies + self.for_judging


def count_requests(replies: Iterable[TrialReply]) -> RequestCount:
    """Count what it takes to complete these replies. Equal requests are sent once."""
    reply_keys = set()
    judgements = set()
    for reply in replies:
        if reply.request is None:
            continue
        if reply.next_request is reply.request:
            reply_keys.add(reply.request.key)
        for criterion in reply.unjudged:
            judgements.add((reply.request.key, criterion))
    return RequestCount(len(reply_keys), len(judgements) * QUESTIONS_PER_CRITERION)
