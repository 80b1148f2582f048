"""Keeping the playground's conversation as a scenario."""

import asyncio

from persona_tui.behavior.classify import read_labels
from persona_tui.behavior.clean import clean
from persona_tui.model.errors import PersonaError
from persona_tui.model.text import counted, quoted, shortened
from persona_tui.review.changes import new_secrets, secret_warning
from persona_tui.review.scenarios import Expectation, Scenario
from persona_tui.routing.matching import route
from persona_tui.store.sidecars import add_scenario
from persona_tui.ui.actions import ACTION_WITH_ID
from persona_tui.ui.base import BaseApp
from persona_tui.ui.colleagues import Colleagues

_MOST_OF_A_KIND = 10


async def keep(app: BaseApp, reply: str) -> None:
    """It expects what is so now: the labels, who answers, the boundaries, and that the filler is gone."""
    session, messages, colleagues = app.session, app.desk.conversation.messages, Colleagues.of(app)
    if not messages:
        raise PersonaError("There is no conversation to keep", "type a message first")
    if keys := new_secrets("", "\n".join([*messages, reply])):
        raise PersonaError(
            secret_warning(keys[0]).partition(", and")[0], "remove it, as scenarios get committed"
        )
    while colleagues.is_reading:
        await asyncio.sleep(0.01)
    persona, rules, candidates = session.persona, session.rules, colleagues.candidates()

    def save() -> tuple[str, int]:
        cleaning = clean(reply, rules)
        active = route(messages[-1], candidates, colleagues.now).active if candidates[1:] else ()
        expected = {
            **{kind: [verdict.label] for kind, verdict in read_labels(messages, rules).items()},
            # Only a keyword routes alike on every machine.
            "routes_to": [m.candidate.slug for m in active if m.reason == "keyword"],
            "prompt_contains": persona.boundaries if persona else [],
            "reply_lacks": [
                text for one in cleaning.removals if (text := one.text.strip()) not in cleaning.text
            ],
        }
        expectations = [
            Expectation(check, v)
            for check, values in expected.items()
            for v in values[:_MOST_OF_A_KIND]
            if v.strip()
        ]
        scenario = Scenario(
            shortened(messages[-1]), messages, reply if reply.strip() else None, tuple(expectations)
        )
        return add_scenario(session.file.scenarios_path, scenario), len(expectations)

    name, checks = await asyncio.to_thread(save)
    session.follow_scenarios()
    where, key = session.file.scenarios_path.name, ACTION_WITH_ID["app.scenarios"].key
    app.say(f"Kept {quoted(name)} in {where}, with {counted(checks, 'check')}. {key} shows them.")
