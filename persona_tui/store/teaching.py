"""Adding a phrase to an author's behavior.yaml."""

from pathlib import Path

from persona_tui.behavior.rules import parse_rules
from persona_tui.formats.yaml_text.scalars import typed_text
from persona_tui.formats.yaml_text.splice import Change
from persona_tui.model.errors import PersonaError, located
from persona_tui.store.agents import refuse_agents
from persona_tui.store.lock import locked
from persona_tui.store.yaml_file import YamlFile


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
            raise PersonaError(error.problem, error.mend) from error  # Its line is in no file yet.
        file.write(changes)
