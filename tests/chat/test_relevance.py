import json
import math
import re

import pytest

from persona_tui.chat.relevance import scores
from persona_tui.chat.server import Server
from persona_tui.model.errors import PersonaError
from persona_tui.routing.candidate import Candidate
from tests.chat.stand_in import LOADING, StandIn

PEOPLE = [
    Candidate("tech-lead", "Tech Lead", domains=("code", "teams")),
    Candidate("blank", "Blank"),
    Candidate("lead", "Lead", domains=("sales",)),
]


async def rated(answer, people=PEOPLE):
    with StandIn(answer) as server:
        return await scores(Server(server.url, "small"), "Review my code", people)


@pytest.mark.parametrize(
    "answer",
    [
        '{"tech-lead": 0.9, "lead": 0.1}',
        'Sure! From 0 to 1:\n```json\n{"lead": ".1", "tech-lead": "0.9",\n```\nI rated 2 personas.',
        '[{"id": "tech-lead", "score": 0.9}, {"id": "lead", "score": 0.1}]',
        "1. **Tech Lead** (code, teams): 90%\n2. **Lead** - 1/10",
        "<think>lead: 1</think>tech-lead gets a score of 0,9 and lead is 0.1.",
        "[0.9, 0.1]",
    ],
)
async def test_scores_are_read_from_chatty_answers(answer):
    assert await rated(answer) == [0.9, 0, 0.1]


async def test_a_persona_that_was_left_out_has_no_score():
    first, _, last = await rated('{"tech-lead": 1}')
    assert first == 1
    assert math.isnan(last)


@pytest.mark.parametrize(
    "answer",
    [
        "I would be glad to review it in 1 day.",
        '{"tech-lead": 7, "lead": -0.5}',
        '{"tech-lead": 1e-9, "lead": null}',
        "Rate tech-lead: 0 to 1",
        "Lead\n1. Tech Lead",
        "0.9 tech-lead, 0.1 lead",
        "0.9",
    ],
)
async def test_no_score_is_invented(answer):
    with pytest.raises(PersonaError, match="no relevance scores"):
        await rated(answer)


async def test_a_failure_is_raised():
    with pytest.raises(PersonaError, match="still loading"):
        await rated(LOADING)


async def test_many_personas_are_asked_about_in_groups():
    def rate(request):
        numbers = re.findall(r"- p(\d+): topic", request.json["messages"][-1]["content"])
        return json.dumps({f"p{n}": int(n) / 100 for n in numbers[:20]})

    people = [Candidate(f"p{n}", domains=("topic",)) for n in range(45)]
    assert await rated(rate, people) == [n / 100 for n in range(45)]
