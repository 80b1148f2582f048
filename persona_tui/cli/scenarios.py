"""The `test` command."""

import sys
from dataclasses import dataclass
from functools import partial
from pathlib import Path

import click

from persona_tui.chat.server import Server
from persona_tui.cli.options import (
    ANY_PATH,
    given_format,
    json_option,
    load_rules,
    model_option,
    path_argument,
    rules_option,
    shape_option,
    url_option,
)
from persona_tui.cli.output import notice, print_diff, print_json, print_text
from persona_tui.cli.progress import showing_progress
from persona_tui.library.suite_run import run_suites
from persona_tui.library.suites import Suite, SuiteOptions, plan_suites
from persona_tui.model.errors import PersonaError
from persona_tui.model.secrets import masked, masked_json
from persona_tui.scenarios import text_report
from persona_tui.scenarios.json_report import json_report
from persona_tui.scenarios.junit import junit_report
from persona_tui.scenarios.report import ScenarioRun
from persona_tui.store.writing import write_user_file


@click.command()
@path_argument
@click.option(
    "--scenarios", "scenarios_file", type=ANY_PATH, metavar="FILE", help="Default: those beside the persona."
)
@click.option("--against", metavar="REV", help="Also report what has changed since this revision.")
@click.option(
    "--repeat", type=click.IntRange(1, 1000), default=1, metavar="N", help="Ask the model N times for a rate."
)
@click.option("--junit", type=ANY_PATH, metavar="FILE", help="Write JUnit XML to this file.")
@click.option("--strict", is_flag=True, help="Exit 1 for a check that was skipped, too.")
@url_option
@model_option
@shape_option
@rules_option
@json_option
@showing_progress()
def test(
    *,
    path: str | None,
    scenarios_file: str | None,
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
    """Run the scenarios of a persona, or of all under a folder. Exits 1 on a failure or an error.

    A scenario with no reply gets one from the model. If no server is set, its reply checks are skipped.
    A run in which nothing was checked exits 1 too. Ctrl+C stops asking, and reports what was done.
    Without PATH it takes what the app would open: this folder's agents, or else the default persona.
    """
    options = SuiteOptions(
        format_name=given_format(),
        scenarios_file=Path(scenarios_file) if scenarios_file else None,
        against=against,
        shape=shape,
        rules=load_rules(rules) if rules else None,
    )
    plan = plan_suites(path, options, notice)
    if junit and plan.reads(Path(junit)):
        raise PersonaError("that is the persona or its scenarios", "give --junit another path", path=junit)
    printer = _ResultPrinter(shows_results=not as_json, shows_paths=plan.is_collection and not as_json)
    report = run_suites(plan, partial(_find_server, url, model), repeat, printer)
    if junit:
        write_user_file(Path(junit), junit_report(report))
    if as_json:
        print_json(masked_json(json_report(report)))
    else:
        print_text(text_report.summary(report))
    for note in text_report.closing_notes(report):
        notice(note)
    sys.exit(0 if report.is_success(strict) else 1)


def _find_server(url: str | None, model: str | None) -> Server | None:
    from persona_tui.library.chat_server import server_with_model  # The client is slow to import.

    return server_with_model(url, model)


@dataclass(frozen=True)
class _ResultPrinter:
    """Prints each result as it comes."""

    shows_results: bool
    shows_paths: bool

    def notify(self, text: str) -> None:
        notice(text)

    def suite_started(self, suite: Suite) -> None:
        if self.shows_paths:
            print_text(f"{suite.reader.path}:")

    def scenario_finished(self, run: ScenarioRun) -> None:
        if not self.shows_results:
            return
        for line in text_report.scenario_lines(run):
            print_text(masked(line))
        if run.change:
            print_diff(text_report.prompt_diff(run.change))
