"""The `test` command."""

import asyncio
import re
import sys
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from datetime import datetime
from pathlib import Path
from xml.etree.ElementTree import Element, SubElement, indent, tostring

import click

from persona_tui.chat.server import Server
from persona_tui.cli.chat import required_server, server_options, shape_option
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
from persona_tui.model.prompt import Request
from persona_tui.model.text import counted, quoted, visible
from persona_tui.review.replay import (
    SIGNS,
    Answer,
    Outcome,
    Result,
    ResultChange,
    Router,
    ScenarioRunner,
    answer,
    tally,
)
from persona_tui.review.scenarios import Scenario
from persona_tui.routing.matching import route
from persona_tui.store.disk import write_user_file
from persona_tui.store.library import is_collection, read_all, under
from persona_tui.store.library.routing import RoutingPool, RoutingScope, ready_scorer
from persona_tui.store.locations import expanded, persona_path
from persona_tui.store.reader import PersonaReader
from persona_tui.store.settings import load_settings, with_sampling
from persona_tui.store.sidecars import read_scenarios


@dataclass(frozen=True)
class _Suite:
    """One persona's scenarios. With --against, `before` runs them on the earlier version."""

    reader: PersonaReader
    file: Path
    scenarios: Sequence[Scenario]
    runner: ScenarioRunner
    before: ScenarioRunner | None


@click.command()
@path_argument
@click.option(
    "--scenarios", "source", type=ANY_PATH, metavar="FILE", help="Default: those beside the persona."
)
@click.option("--against", metavar="REV", help="Also report what has changed since this revision.")
@click.option(
    "--repeat", type=click.IntRange(1, 1000), default=1, metavar="N", help="Ask the model N times for a rate."
)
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
    repeat: int,
    junit: str | None,
    strict: bool,
    url: str | None,
    model: str | None,
    shape: bool | None,
    rules: str | None,
    as_json: bool,
) -> None:
    """Run the scenarios of a persona, or of all under a folder. Exits 1 when an expectation fails.

    A scenario with no reply gets one from the model, if one is set. Else its reply checks are skipped.
    Without shaping, the model's reply is checked as it came. Ctrl+C stops asking, and reports what was done.
    """
    paths = _persona_paths(path, source)
    suites = [_suite(one, source, against, shape, rules, is_alone=one == path) for one in paths]
    if junit and any(
        Path(junit).resolve() == own.resolve()
        for suite in suites
        for own in (suite.file, *suite.reader.paths.values())
    ):
        raise PersonaError("that is the persona or its scenarios", "give --junit another path", path=junit)
    needed = sum(
        (repeat if one.reply is None else 1) * (2 if suite.before else 1)
        for suite in suites
        for one in suite.scenarios
        if one.needs_model
    )
    asker = _Asker(url, model, repeat, needed)
    results, rows, has_changes = [], [], False
    for suite in suites:
        if paths != [path] and not as_json:
            print_text(f"{suite.reader.path}:")
        for scenario in suite.scenarios:
            results.append(result := asker.run(suite.runner, scenario))
            change = ResultChange(asker.run(suite.before, scenario), result) if suite.before else None
            if change and any(new.runs == 1 for _, new in change.changed_outcomes):
                asker.hints.append("One reply on each side can differ by chance; --repeat 10 gives rates.")
            has_changes |= bool(change and (any(change.lines) or change.changed_outcomes))
            rows.append({"path": str(suite.reader.path.absolute()), **_as_json(result, change)})
            if not as_json:
                _print(f"{suite.file}:{scenario.line}", result, change)
    if junit:
        write_user_file(
            Path(junit), _junit_report(str(path if suites[1:] else suites[0].reader.path), results)
        )
    if as_json:
        print_json(rows)
    else:
        print_text(f"{counted(len(results), 'scenario')}; checks: {tally(results)}.")
    for hint in dict.fromkeys(asker.hints):
        notice(hint)
    if all(outcome.status == "skipped" for result in results for outcome in result.outcomes):
        hint = "Give --url, or set up a server in the app." if needed else "Add `expect:` to a scenario."
        notice("Nothing was checked." + ("" if asker.server else f" {hint}"))
    elif against and not has_changes:
        notice(f"No prompt or check has changed since revision {against}.")
    allowed = ("passed",) if strict else ("passed", "skipped")
    sys.exit(0 if all(result.status in allowed for result in results) and not asker.is_stopped else 1)


def _persona_paths(path: str | None, source: str | None) -> list[str | None]:
    if path is None or not is_collection(path):
        return [path]
    own = persona_path(path)
    if own.exists() and (source or persona_reader(path).scenarios_path.exists()):
        return [path]  # A folder's own persona, with scenarios of its own, is the one that is meant.
    found = [one for one in read_all(under(expanded(path))) if one.file and not one.is_archived]
    tested = [one for one in found if source or (one.file and read_scenarios(one.file.scenarios_path))]
    if not tested:
        hint = "save one from the app's playground, or give --scenarios FILE"
        raise PersonaError("nothing was checked, as no persona under it has scenarios", hint, path=path)
    if others := len(found) - len(tested):
        notice(f"Left out {counted(others, 'persona')} with no scenarios.")
    return [str(one.path) for one in tested]


def _suite(
    path: str | None,
    source: str | None,
    against: str | None,
    shape: bool | None,
    rules: str | None,
    is_alone: bool,
) -> _Suite:
    reader = persona_reader(path)
    file = Path(source) if source else reader.scenarios_path
    if not (scenarios := read_scenarios(file)):
        problem = "there are no scenarios in it" if file.exists() else "there is no such file"
        raise PersonaError(problem, "save one from the app's playground, or give --scenarios FILE", path=file)
    is_shaped = reader.format.has(Ability.SHAPING) if shape is None else shape
    runner = ScenarioRunner(reader.load(), load_rules(rules, path), is_shaped, _router(reader, scenarios))
    before = None
    try:
        before = replace(runner, persona=_document_at(path, against)) if against else None
    except PersonaError as error:
        if is_alone:
            raise
        notice(f"Not compared: {error}")  # In a folder, a persona may be newer than that revision.
    return _Suite(reader, file, scenarios, runner, before)


@dataclass
class _Asker:
    """Gets the model's answers, shows its progress on a terminal, and asks no more after Ctrl+C."""

    url: str | None
    model: str | None
    repeat: int
    total: int
    done: int = 0
    is_stopped: bool = False
    server: Server | None = None
    hints: list[str] = field(default_factory=list)

    def run(self, runner: ScenarioRunner, scenario: Scenario) -> Result:
        answers: list[Answer] = []
        runs = self.repeat if scenario.reply is None else 1
        if runs < self.repeat:
            self.hints.append(f"{scenario.name} has a written reply; remove its `reply:` to ask the model.")
        try:
            while scenario.needs_model and len(answers) < runs and not self.is_stopped:
                self.server = self.server or required_server(self.url, self.model)
                if self.server is None:
                    return runner.run(scenario, skip_reason="it has no reply, and no model is set")
                answers.append(self._ask(self.server, runner, scenario, len(answers) + 1))
                if problem := answers[-1].problem:
                    notice(f"{scenario.name}: {problem}")
                    self.hints.append("A check with no reply is skipped. With --strict, that fails the run.")
                    if not answers[-1].text:
                        break  # The server would fail the other runs in the same way.
        except PersonaError as error:
            notice(f"{scenario.name}: {error}")
            answers.append(Answer(problem=error))
        except KeyboardInterrupt:
            self.is_stopped = True
            self.hints.append(f"Stopped after {self.done - 1} of {self.total} requests.")
            answers.append(Answer(problem=PersonaError("stopped")))
        for warning in dict.fromkeys(warning for one in answers for warning in one.warnings):
            notice(f"{scenario.name}: warning: {warning}.")
        return runner.run(scenario, answers, "stopped")

    def _ask(self, server: Server, runner: ScenarioRunner, scenario: Scenario, run: int) -> Answer:
        def sampling(request: Request, seed: int) -> Request:
            return with_sampling(request, load_settings(), runner.is_shaped, seed)

        self.done += 1
        self._show(f"Asking the model: {self.done} of {self.total}. Ctrl+C stops.")
        try:
            return asyncio.run(answer(server, runner, scenario, sampling, run))
        finally:
            self._show("")

    def _show(self, progress: str) -> None:
        if sys.stderr.isatty():
            click.echo(f"\r\x1b[K{progress}", nl=False, err=True)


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
    checks = []
    for index, one in enumerate(result.outcomes):
        expected, old = one.expectation, change.old.outcomes[index] if change else None
        check: dict[str, object] = {"check": expected.check, "expected": expected.value}
        check |= {"status": one.status, "detail": one.detail} | ({"was": old.status} if old else {})
        if result.scenario.is_model_check(expected):
            check |= {"passes": one.passes, "runs": one.runs}
            check |= {"was_passes": old.passes, "was_runs": old.runs} if old else {}
        checks.append(check)
    lines = dict(zip(("prompt_removed", "prompt_added"), change.lines, strict=True)) if change else {}
    return {"name": result.scenario.name, "status": result.status, "checks": checks, **lines}


def _rates(outcome: Outcome, old: Outcome | None) -> str:
    if outcome.runs < 2:
        return ""
    return f": passed {outcome.rate}" + (f", and {old.rate} before" if old and old.runs else "")


def _print(place: str, result: Result, change: ResultChange | None) -> None:
    where = f" ({place})" if result.status == "failed" else ""
    print_text(f"{SIGNS[result.status]} {result.scenario.name}: {result.status}{where}")
    turned = {new for _, new in change.changed_outcomes} if change else set()
    for index, outcome in enumerate(result.outcomes):
        status: str = outcome.status
        if outcome in turned:
            status = "began to fail" if status == "failed" else "now passes"
        rates = _rates(outcome, change.old.outcomes[index] if change else None)
        if status != "passed" or rates or outcome.detail:
            print_text(f"  {SIGNS[outcome.status]} {status}: {outcome}{rates}")
    if change and any(change.lines):
        print_text(f"  The prompt for {quoted(result.scenario.messages[-1])} has changed:")
        print_diff(
            "\n".join(
                f"{sign} {line}" for sign, lines in zip("-+", change.lines, strict=True) for line in lines
            )
        )


# The JUnit report

_JUNIT_TAGS = {"failed": "failure", "skipped": "skipped"}


def _junit_report(name: str, results: Sequence[Result]) -> bytes:
    outcomes = [outcome for result in results for outcome in result.outcomes]
    root = Element("testsuites", {"name": _xml_text(name), **_counts(outcomes)})
    for result in results:
        title = _xml_text(result.scenario.name)
        suite = SubElement(root, "testsuite", {"name": title, **_counts(result.outcomes)})
        for outcome in result.outcomes:
            case = SubElement(suite, "testcase", classname=title, name=_xml_text(str(outcome.expectation)))
            if outcome.status in _JUNIT_TAGS:
                SubElement(case, _JUNIT_TAGS[outcome.status], message=_xml_text(outcome.detail))
    indent(root)
    return bytes(tostring(root, "utf-8", xml_declaration=True)) + b"\n"


def _counts(outcomes: Sequence[Outcome]) -> dict[str, str]:
    statuses = [outcome.status for outcome in outcomes]
    failures, skipped = statuses.count("failed"), statuses.count("skipped")
    return {"tests": str(len(statuses)), "failures": str(failures), "skipped": str(skipped), "errors": "0"}


def _xml_text(text: str) -> str:
    """Replace the characters that XML cannot hold, even escaped."""
    return re.sub("[\ufffe\uffff]", "\ufffd", visible(text))
