"""The files that an author keeps beside a persona: its scenarios and its `behavior.yaml`."""

from dataclasses import replace
from pathlib import Path

from persona_tui.behavior.rules import parse_rules
from persona_tui.formats.syntax.yaml_splice import Change
from persona_tui.formats.syntax.yaml_values import typed_text
from persona_tui.formats.text import decode
from persona_tui.model.errors import PersonaError, located
from persona_tui.review.scenarios import Scenario, parse_scenarios, with_scenario
from persona_tui.store.agents import refuse_agents
from persona_tui.store.disk import read_file, write_user_file
from persona_tui.store.lock import locked
from persona_tui.store.workspace import free_name
from persona_tui.store.yaml_file import YamlFile


def read_scenarios(path: Path) -> list[Scenario]:
    """A missing file has none."""
    with located(path):
        return parse_scenarios(decode(read_file(path) or b"")[0])


def add_scenario(path: Path, scenario: Scenario) -> str:
    """Under a name that is free, which is returned."""
    refuse_agents()
    with locked(path.parent), located(path):
        text, encoding = decode(read_file(path) or b"")
        name = free_name(scenario.name, {one.name for one in parse_scenarios(text)}.__contains__)
        write_user_file(
            path, encoding.encode(with_scenario(text, replace(scenario, name=name))), is_locked=True
        )
    return name


def add_signal(path: Path, kind: str, label: str, phrase: str) -> None:
    _add(path, ("signals", kind, label), phrase)


def add_filler(path: Path, phrase: str) -> None:
    _add(path, ("strip",), phrase)


def _add(path: Path, keys: tuple[str, ...], phrase: str) -> None:
    refuse_agents()
    with locked(path.parent), located(path):
        file = YamlFile.read(path)
        parse_rules(file.text)
        node = file.node(*keys)
        written = [] if node is None else node.items if node.kind == "list" else [node]
        phrases = [typed_text(file.text, item) or "" for item in written if not item.is_blank]
        change: Change = tuple(dict.fromkeys([*phrases, " ".join(phrase.split())]))
        top, *inner = file.spelling(*keys)
        for key in reversed(inner):
            change = {key: change}
        changes = {**({} if file.root else {"version": 1}), top: change}
        try:
            parse_rules(file.with_changes(changes))
        except PersonaError as error:
            raise PersonaError(error.problem, error.hint) from error  # Its line is in no file yet.
        file.write(changes)
