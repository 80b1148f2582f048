"""The files that an author keeps beside a persona: its scenarios and its `behavior.yaml`."""

from dataclasses import replace
from pathlib import Path

from persona_tui.behavior.file_name import RULES_FILE
from persona_tui.behavior.kept_phrases import phrase_key
from persona_tui.behavior.rules import Rules
from persona_tui.behavior.rules_file import RulesFile
from persona_tui.behavior.rules_parser import VERSION, parse_rules
from persona_tui.model.errors import PersonaError, located
from persona_tui.scenarios.appending import with_scenario
from persona_tui.scenarios.parsing import parse_scenarios
from persona_tui.scenarios.scenario import Scenario
from persona_tui.store.agent_guard import refuse_agents
from persona_tui.store.disk import read_file, resolved
from persona_tui.store.locks import locked
from persona_tui.store.scenario_files import owner_line
from persona_tui.store.workspace import free_name
from persona_tui.store.writing import write_user_file
from persona_tui.store.yaml_file import YamlFile
from persona_tui.syntax.decoding import decode_file
from persona_tui.syntax.encoder import encode_text
from persona_tui.syntax.yaml_splice import Change
from persona_tui.syntax.yaml_values import typed_text


def read_scenarios(path: Path) -> list[Scenario]:
    """Return the scenarios in a file. A missing file has none."""
    with located(path):
        return parse_scenarios(decode_file(read_file(path) or b"", path)[0])


def rules_for(persona: Path) -> Rules:
    """Return the rules that apply to a persona, and to every other in its folder."""
    return RulesFile(resolved(persona).with_name(RULES_FILE)).current()


def add_scenario(path: Path, scenario: Scenario, persona: Path | None = None) -> str:
    """Add a scenario under a name that is free, and return that name. A new file names its persona."""
    refuse_agents()
    with locked(path.parent), located(path):
        text, encoding = decode_file(read_file(path) or b"", path)
        if persona and not text:
            text = owner_line(resolved(persona).name)
        taken_names = {existing.name for existing in parse_scenarios(text)}
        name = free_name(scenario.name, lambda candidate: candidate in taken_names)
        new_text = with_scenario(text, replace(scenario, name=name))
        write_user_file(path, encode_text(new_text, encoding), is_locked=True)
    return name


def add_signal(path: Path, kind: str, label: str, phrase: str) -> None:
    _add_phrase(path, ("signals", kind, label), phrase)


def add_filler(path: Path, phrase: str) -> None:
    """Have cleaning remove a phrase, even if it was kept."""
    _add_phrase(path, ("strip",), phrase, opposite="keep")


def add_kept_phrase(path: Path, phrase: str) -> None:
    """Have cleaning leave a phrase, even if it was taught to remove it."""
    _add_phrase(path, ("keep",), phrase, opposite="strip")


def _add_phrase(path: Path, keys: tuple[str, ...], phrase: str, opposite: str = "") -> None:
    """Add a phrase to the list under nested keys in a rules file, and take it out of the opposite list."""
    refuse_agents()
    with locked(path.parent), located(path):
        file = YamlFile.read(path)
        parse_rules(file.text)  # This refuses a broken file.
        phrases = _phrases_under(file, keys)
        phrase = " ".join(phrase.split())
        is_listed = phrase in phrases
        if keys == ("keep",):
            is_listed = phrase_key(phrase) in map(phrase_key, phrases)
        change: Change = tuple(phrases if is_listed else [*phrases, phrase])
        top_key, *inner_keys = file.spelling(*keys)
        for key in reversed(inner_keys):
            change = {key: change}
        changes: dict[str, Change] = {}
        if file.root is None:
            changes["version"] = VERSION
        changes[top_key] = change
        if opposite:
            changes.update(_without_phrase(file, opposite, phrase))
        try:
            parse_rules(file.with_changes(changes))
        except PersonaError as error:
            # The error loses its line number, as that line was never written.
            raise PersonaError(error.problem, error.hint) from error
        file.write(changes)


def _without_phrase(file: YamlFile, key: str, phrase: str) -> dict[str, Change]:
    """Return the change that takes a phrase out of a list, if it is there. An emptied list loses its key."""
    phrases = _phrases_under(file, (key,))
    others = tuple(other for other in phrases if phrase_key(other) != phrase_key(phrase))
    if len(others) == len(phrases):
        return {}
    return {file.spelling(key)[0]: others or None}


def _phrases_under(file: YamlFile, keys: tuple[str, ...]) -> list[str]:
    node = file.node(*keys)
    if node is None:
        return []
    items = node.items if node.kind == "list" else [node]
    return [typed_text(file.text, item) or "" for item in items if not item.is_blank]
