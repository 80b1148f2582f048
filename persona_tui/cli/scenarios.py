"""The `test` command."""

import sys
from collections.abc import Sequence
from dataclasses import replace
from datetime import datetime
from pathlib import Path

import click

from persona_tui.cli.chat import ask, required_server, server_options, shape_option
from persona_tui.cli.options import (
    ANY_PATH,
    existing_persona,
    json_option,
    load_rules,
    path_argument,
    persona_reader,
    rules_option,
)
from persona_tui.cli.output import notice, print_diff, print_json, print_text
from persona_tui.formats.base import Ability
from persona_tui.formats.document import Document
from persona_tui.model.errors import PersonaError
from persona_tui.model.text import counted, quoted
from persona_tui.review.replay import (
    SEED,
    SIGNS,
    Result,
    ResultChange,
    Router,
    ScenarioRunner,
    junit_report,
    tally,
)
from persona_tui.review.scenarios import Scenario
from persona_tui.routing.matching import route
from persona_tui.store.disk import write_user_file
from persona_tui.store.library.listing import read_all
from persona_tui.store.library.routing import RoutingPool, RoutingScope, ready_scorer
from persona_tui.store.locations import persona_path
from persona_tui.store.reader import PersonaReader
from persona_tui.store.sidecars import read_scenarios


@click.command()
@path_argument
@click.option(
    "--scenarios", "source", type=ANY_PATH, metavar="FILE", help="Default: those beside the persona."
)
@click.option("--against", metavar="REV", help="Also report what has changed since this revision.")
@click.option("--junit", type=ANY_PATH, metavar="FILE", help="Write JUnit XML to this file.")
@click.option("--strict", is_flag=True, help="Exit 1 for a check that was skipped, too.")
@server_options
@shape_option
@rules_option
@json_option
def test(
    path: str | None,
    source: str | None,
    against: str | None,
    junit: str | None,
    strict: bool,
    url: str | None,
    model: str | None,
    shape: bool | None,
    rules: str | None,
    as_json: bool,
) -> None:
    """Run the scenarios. Exits 1 when an expectation fails.

    A scenario with no reply gets one from the model, if one is set. Else its reply checks are skipped.
    Without shaping, the model's reply is checked as it came.
    """
    if path and Path(path).is_dir() and not persona_path(path).exists():
        raise PersonaError(
            "this folder is not one persona's own", "run `test` on each persona in it", path=path
        )
    reader = persona_reader(path)
    file = Path(source) if source else reader.scenarios_path
    if not (scenarios := read_scenarios(file)):
        problem = "there are no scenarios in it" if file.exists() else "there is no such file"
        raise PersonaError(problem, "save one from the app's playground, or give --scenarios FILE", path=file)
    is_shaped = reader.format.has(Ability.SHAPING) if shape is None else shape
    runner = ScenarioRunner(reader.load(), load_rules(rules, path), is_shaped, _router(reader, scenarios))
    before = replace(runner, persona=_document_at(path, against)) if against else None
    results = [_run(runner, scenario, url, model) for scenario in scenarios]
    changes = [
        ResultChange(_run(before, result.scenario, url, model), result) if before else None
        for result in results
    ]
    if junit:
        if Path(junit).resolve() in {file.resolve(), *(own.resolve() for own in reader.paths.values())}:
            raise PersonaError(
                "that is the persona or its scenarios", "give --junit another path", path=junit
            )
        write_user_file(Path(junit), junit_report(str(reader.path), results))
    if as_json:
        print_json([_as_json(result, change) for result, change in zip(results, changes, strict=True)])
    else:
        for result, change in zip(results, changes, strict=True):
            _print(f"{file}:{result.scenario.line}", result, change)
        print_text(f"{counted(len(results), 'scenario')}; checks: {tally(results)}.")
    if against and not any(change and (any(change.lines) or change.changed_outcomes) for change in changes):
        notice(f"No prompt or check has changed since revision {against}.")
    allowed = ("passed",) if strict else ("passed", "skipped")
    sys.exit(0 if all(result.status in allowed for result in results) else 1)


def _run(runner: ScenarioRunner, scenario: Scenario, url: str | None, model: str | None) -> Result:
    try:
        if not scenario.needs_model or (server := required_server(url, model)) is None:
            return runner.run(scenario, skip_reason="it has no reply, and no model is set")
        reply = ask(server, runner.request(scenario), runner.is_shaped, SEED)
        for warning in reply.warnings:
            notice(f"{scenario.name}: warning: {warning}.")
        if reply.problem:
            raise reply.problem
    except PersonaError as error:
        notice(f"{scenario.name}: {error}")
        return runner.run(scenario, skip_reason=error.problem)
    return runner.run(scenario, reply.text)


def _router(reader: PersonaReader, scenarios: Sequence[Scenario]) -> Router | None:
    if not any(one.check == "routes_to" for scenario in scenarios for one in scenario.expectations):
        return None

    scorer, now = ready_scorer(), datetime.now().astimezone()
    pool = RoutingPool.of(read_all(RoutingScope.of(reader).candidates()))
    for problem in pool.problems:
        notice(f"Left out of the routing: {problem}")
    return lambda values, message: route(message, pool.with_drafts([(reader, values)]), now, scorer)


def _document_at(path: str | None, reference: str) -> Document:
    file = existing_persona(path)
    with file.history() as history:
        return file.valid_version(history, reference)


def _as_json(result: Result, change: ResultChange | None) -> dict[str, object]:
    checks = [
        {
            "check": one.expectation.check,
            "expected": one.expectation.value,
            "status": one.status,
            "detail": one.detail,
        }
        for one in result.outcomes
    ]
    if change is None:
        return {"name": result.scenario.name, "status": result.status, "checks": checks}
    checks = [check | {"was": old.status} for check, old in zip(checks, change.old.outcomes, strict=True)]
    lines = dict(zip(("prompt_removed", "prompt_added"), change.lines, strict=True))
    return {"name": result.scenario.name, "status": result.status, "checks": checks, **lines}


def _print(place: str, result: Result, change: ResultChange | None) -> None:
    where = f" ({place})" if result.status == "failed" else ""
    print_text(f"{SIGNS[result.status]} {result.scenario.name}: {result.status}{where}")
    turned = {new for _, new in change.changed_outcomes} if change else set()
    for outcome in result.outcomes:
        status = (
            ("began to fail" if outcome.status == "failed" else "now passes")
            if outcome in turned
            else outcome.status
        )
        if status != "passed":
            print_text(f"  {SIGNS[outcome.status]} {status}: {outcome}")
    if change and any(change.lines):
        print_text(f"  The prompt for {quoted(result.scenario.messages[-1])} has changed:")
        print_diff(
            "\n".join(
                f"{sign} {line}" for sign, lines in zip("-+", change.lines, strict=True) for line in lines
            )
        )
