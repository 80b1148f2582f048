"""Planning a run of `test`: the scenarios of each persona at a PATH, each with a runner."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field, replace
from datetime import datetime
from pathlib import Path

from persona_tui.behavior.rules import Rules
from persona_tui.formats.document import Document
from persona_tui.library.archive import is_archived
from persona_tui.library.discovery import read_all
from persona_tui.library.routing import RoutingPool, RoutingScope, ready_scorer
from persona_tui.library.selection import Selection, select
from persona_tui.model.errors import PersonaError
from persona_tui.model.fields import Values
from persona_tui.model.progress import tracked
from persona_tui.model.text import counted, first_few
from persona_tui.render.conversation import is_shaping_on
from persona_tui.routing.matching import Routing, route
from persona_tui.scenarios.runner import ScenarioRunner
from persona_tui.scenarios.scenario import Scenario, needs_routing
from persona_tui.store.disk import resolved
from persona_tui.store.persona_file import PersonaFile
from persona_tui.store.reader import PersonaReader
from persona_tui.store.scenario_files import SCENARIOS, existing_scenarios_path, scenarios_path
from persona_tui.store.sidecars import read_scenarios, rules_for

_HOW_TO_ADD = "save one from the app's playground, or give --scenarios FILE"


@dataclass(frozen=True)
class SuiteOptions:
    format_name: str | None = None
    scenarios_file: Path | None = None
    """One file to run on every persona, in place of their own."""
    against: str | None = None
    shape: bool | None = None
    """None leaves it to each persona's format."""
    rules: Rules | None = None
    """In place of the rules beside each persona."""


@dataclass(frozen=True)
class Suite:
    """One persona's scenarios. With --against, `before` runs them on the earlier revision."""

    reader: PersonaReader
    file: Path
    scenarios: Sequence[Scenario]
    runner: ScenarioRunner
    before: ScenarioRunner | None = None


@dataclass
class Plan:
    """The suites that one run of `test` covers."""

    name: str
    is_collection: bool
    against: str | None = None
    suites: list[Suite] = field(default_factory=list)
    not_run: dict[Path, PersonaError] = field(default_factory=dict)
    unowned_files: list[Path] = field(default_factory=list)
    """The scenario files that belong to no persona."""

    def reads(self, path: Path) -> bool:
        """Return whether a file is one of the personas, or holds their scenarios."""
        files = []
        for suite in self.suites:
            files += [suite.file, *suite.reader.paths.values()]
        for persona in self.not_run:
            files += [persona, scenarios_path(persona)]
        return resolved(path) in [resolved(file) for file in files]


def plan_suites(path: str | None, options: SuiteOptions, notify: Callable[[str], None]) -> Plan:
    """Prepare the scenarios of a persona, of all under a folder, or of what the app would open."""
    selection = select(path, options.format_name)
    if selection.is_collection:
        plan = _plan_folder(selection, path or ".", options, notify)
    else:
        for note in selection.notes:
            notify(note)
        for error in selection.unreadable.values():
            raise error
        reader = selection.personas[0]
        plan = Plan(str(reader.path), is_collection=False, suites=[_only_suite(reader, options, notify)])
    if options.against:
        plan.against = options.against
        _add_earlier_revisions(plan, options.against, notify)
    return plan


def _only_suite(reader: PersonaReader, options: SuiteOptions, notify: Callable[[str], None]) -> Suite:
    reader.load()  # A broken persona matters more than missing scenarios.
    file = options.scenarios_file or scenarios_path(reader.path)
    return _suite(reader, file, _required_scenarios(file), options, notify)


def _required_scenarios(file: Path) -> list[Scenario]:
    scenarios = read_scenarios(file)
    if not scenarios:
        problem = "there are no scenarios in it" if file.exists() else "there is no such file"
        raise PersonaError(problem, _HOW_TO_ADD, path=file)
    return scenarios


def _plan_folder(
    selection: Selection, name: str, options: SuiteOptions, notify: Callable[[str], None]
) -> Plan:
    """A broken persona makes the run fail, but the others are still run."""
    unowned_files = []
    if options.scenarios_file:
        _required_scenarios(options.scenarios_file)  # If it is broken, say so once and not for each persona.
    else:
        unowned_files = _add_unlisted_owners(selection, options.format_name)
    if unowned_files:
        names = first_few([str(path) for path in unowned_files], ", ")
        notify(f"Not run, as no persona goes with them: {names}. Rename or remove them.")
    plan = Plan(name, is_collection=True, not_run=dict(selection.unreadable), unowned_files=unowned_files)
    without_scenarios = 0
    for reader in tracked(selection.personas, "Reading scenarios"):
        if is_archived(reader):
            continue
        try:
            reader.load()
            file = options.scenarios_file or existing_scenarios_path(reader.path)
            scenarios = read_scenarios(file) if file else []
            if file and scenarios:
                plan.suites.append(_suite(reader, file, scenarios, options, notify))
            else:
                without_scenarios += 1
        except PersonaError as error:
            plan.not_run[reader.path] = error
    if not plan.suites and not plan.not_run:
        raise PersonaError(
            "nothing was checked, as no persona under it has scenarios", _HOW_TO_ADD, path=name
        )
    if without_scenarios:
        notify(f"Left out {counted(without_scenarios, 'persona')} with no scenarios.")
    return plan


def _add_unlisted_owners(selection: Selection, format_name: str | None) -> list[Path]:
    """Select each unlisted file that has scenarios, and return the scenario files that have no owner.

    A search does not list a plain prompt, or a file that is too broken to recognise.
    """
    scenario_files = [path for path in selection.other_files if path.name.endswith(SCENARIOS)]
    unowned = {resolved(path): path for path in scenario_files}
    listed_paths = list(selection.unreadable) + [reader.path for reader in selection.personas]
    for path in listed_paths:
        scenario_file = existing_scenarios_path(path)
        if scenario_file:
            unowned.pop(resolved(scenario_file), None)
    for path in selection.other_files:
        if not unowned:
            break
        scenario_file = existing_scenarios_path(path)
        if scenario_file and unowned.pop(resolved(scenario_file), None):
            selection.add_file(str(path), format_name)
    return list(unowned.values())


def _suite(
    reader: PersonaReader,
    file: Path,
    scenarios: Sequence[Scenario],
    options: SuiteOptions,
    notify: Callable[[str], None],
) -> Suite:
    is_shaped = is_shaping_on(reader.format, options.shape)
    runner = ScenarioRunner(reader.load(), options.rules or rules_for(reader.path), is_shaped)
    if needs_routing(scenarios):
        runner = _with_router(runner, reader, notify)
    return Suite(reader, file, scenarios, runner)


def _with_router(
    runner: ScenarioRunner, reader: PersonaReader, notify: Callable[[str], None]
) -> ScenarioRunner:
    scorer = ready_scorer()
    now = datetime.now().astimezone()
    pool = RoutingPool.of(read_all(RoutingScope.of(reader).candidates()))
    for problem in pool.problems:
        notify(f"Left out of the routing: {problem}")

    def router(values: Values, message: str) -> Routing:
        return route(message, pool.with_drafts([(reader, values)]), now, scorer)

    return replace(runner, router=router, routing_problems=pool.problems)


def _add_earlier_revisions(plan: Plan, reference: str, notify: Callable[[str], None]) -> None:
    """In a folder, some personas may be newer than the revision. It is an error only if all are."""
    errors = []
    for index, suite in enumerate(tracked(plan.suites, "Reading revisions")):
        try:
            document = _document_at(suite.reader, reference)
        except PersonaError as error:
            errors.append(error)
        else:
            plan.suites[index] = replace(suite, before=replace(suite.runner, persona=document))
    if errors and len(errors) == len(plan.suites):
        raise errors[0]
    for missing in errors:
        notify(f"Not compared: {missing}")


def _document_at(reader: PersonaReader, reference: str) -> Document:
    file = PersonaFile(reader.path, reader.format)
    with file.history() as history:
        return file.valid_version(history, reference)
