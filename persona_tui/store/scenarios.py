"""A persona's scenario file."""

from dataclasses import replace
from pathlib import Path

from persona_tui.formats.encoding import decode
from persona_tui.model.errors import located
from persona_tui.review.scenarios import Scenario, parse_scenarios, with_scenario
from persona_tui.store.agents import refuse_agents
from persona_tui.store.disk import read_file, write_user_file
from persona_tui.store.lock import locked
from persona_tui.store.workspace.layout import free_name


def read_scenarios(path: Path) -> list[Scenario]:
    """A missing file has none."""
    with located(path):
        return parse_scenarios(decode(read_file(path) or b"")[0])


def add_scenario(path: Path, scenario: Scenario) -> str:
    """Under a name that is free, which is returned."""
    refuse_agents()
    with locked(path.parent), located(path):
        text, form = decode(read_file(path) or b"")
        name = free_name(scenario.name, {one.name for one in parse_scenarios(text)}.__contains__)
        write_user_file(path, form.encode(with_scenario(text, replace(scenario, name=name))), is_locked=True)
    return name
