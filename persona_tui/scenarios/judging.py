"""The questions that get a model's opinion of a reply, for a `reply_should` check."""

import re
from collections.abc import Sequence

from persona_tui.behavior.reasoning import split_reasoning
from persona_tui.chat.reply_builder import Reply
from persona_tui.model.errors import PersonaError
from persona_tui.model.patterns import lazy_pattern
from persona_tui.model.request import Request
from persona_tui.model.text import quoted

_JUDGE = "You check what an assistant's reply does. Answer with one word: yes or no."
_QUESTION = (
    "The user said:\n{message}\n\nThe assistant replied:\n{reply}\n\n"
    "Yes or no: does the reply {criterion}? Start your answer with Yes or No."
)
_YES_OR_NO = lazy_pattern(r"\W*(?:(?:answer|verdict)\W+)?(yes|no)\b", re.IGNORECASE)

QUESTIONS_PER_CRITERION = 2


def judge_questions(message: str, reply: str, criterion: str) -> list[Request]:
    """Return the question and its opposite. Ask them in turn, until `opinion_from` has an opinion."""
    _, text = split_reasoning(reply)
    criterion = criterion.strip().rstrip(".")
    requests = []
    for wording in (criterion, f"fail to {criterion}"):
        question = _QUESTION.format(message=message, reply=text, criterion=wording)
        requests.append(Request.for_question(question, _JUDGE, temperature=0, seed=1))
    return requests


def opinion_from(verdicts: Sequence[Reply]) -> bool | PersonaError | None:
    """Return the model's opinion, or why it gave none. Return None if the next question must be asked."""
    try:
        agreements = [_agrees(verdict) for verdict in verdicts]
    except PersonaError as error:
        return error
    match agreements:
        case [False]:
            return False
        case [True, False]:
            return True
        case [True, True]:
            # A very small model says yes to anything, so a yes counts only with a no to the opposite.
            return PersonaError("the model also says yes to the opposite", "judge with a larger one")
    return None


def _agrees(verdict: Reply) -> bool:
    if verdict.problem:
        raise verdict.problem
    _, text = split_reasoning(verdict.text)
    match = _YES_OR_NO.match(text)
    if match is None:
        raise PersonaError(f"the model judged neither yes nor no, but {quoted(text)}")
    return match[1].lower() == "yes"
