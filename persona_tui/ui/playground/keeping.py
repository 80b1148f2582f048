"""The flow that keeps the playground's conversation as a scenario."""

import asyncio
from collections.abc import Mapping, Sequence

from persona_tui.behavior.classify import read_labels
from persona_tui.behavior.clean import clean
from persona_tui.model.errors import PersonaError
from persona_tui.model.text import counted, quoted, shortened
from persona_tui.review.masking.secrets import new_secrets, secret_problem
from persona_tui.routing.matching import MatchReason, route
from persona_tui.scenarios.boundary_checks import boundary_checks
from persona_tui.scenarios.expectation import Check, Expectation
from persona_tui.scenarios.scenario import Scenario
from persona_tui.store import sidecars
from persona_tui.ui.base_app import BaseApp

_MAX_EXPECTATIONS_PER_CHECK = 200


async def keep_as_scenario(app: BaseApp, reply: str) -> None:
    """Save a scenario that expects the current labels, routing, boundaries and removals."""
    session = app.session
    messages = app.state.conversation.messages
    routing = app.start_routing()
    if keys := new_secrets("", "\n".join([*messages, reply])):
        raise PersonaError(secret_problem(keys[0]), "remove it, as scenarios get committed")
    await routing.wait_for_pool()
    draft = session.draft
    rules = session.rules
    candidates = routing.candidates()

    def find_expectations() -> tuple[Expectation, ...]:
        expected = {kind: [verdict.label] for kind, verdict in read_labels(messages, rules).items()}
        if len(candidates) > 1:  # Only a keyword routes the same way on every machine.
            active = route(messages[-1], candidates, routing.now).active
            by_keyword = [match for match in active if match.reason is MatchReason.KEYWORD]
            expected["routes_to"] = [match.candidate.slug for match in by_keyword]
        if not draft.source.error:
            expected["prompt_contains"] = boundary_checks(draft)
        if session.is_shaping:  # Otherwise nothing is removed, and these checks would fail at once.
            cleaning = clean(reply, rules)
            removed = [removal.text.strip() for removal in cleaning.removals]
            expected["reply_lacks"] = [text for text in removed if text not in cleaning.text]
        return _expectations(expected)

    expectations = await asyncio.to_thread(find_expectations)
    kept_reply = reply if reply.strip() else None
    scenario = Scenario(shortened(messages[-1]), messages, kept_reply, expectations)
    path = session.scenarios_path
    name = await asyncio.to_thread(sidecars.add_scenario, path, scenario, session.file.path)
    session.reload_scenarios()
    checks = counted(len(expectations), "check")
    key = app.keymap.label("app.scenarios")
    app.notify(f"Kept {quoted(name)} in {path.name}, with {checks}. {key} shows them.")


def _expectations(values_by_check: Mapping[str, Sequence[str]]) -> tuple[Expectation, ...]:
    expectations = []
    for check, values in values_by_check.items():
        for value in values[:_MAX_EXPECTATIONS_PER_CHECK]:
            if value.strip():
                expectations.append(Expectation(Check(check), value))
    return tuple(expectations)
