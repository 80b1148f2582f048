"""Adding a scenario to the end of a scenarios file, without changing the rest of it."""

from collections import defaultdict
from textwrap import indent

from persona_tui.model.errors import PersonaError
from persona_tui.model.patches import column
from persona_tui.scenarios.expectation import Check
from persona_tui.scenarios.parsing import parse_scenarios
from persona_tui.scenarios.scenario import Scenario
from persona_tui.syntax.yaml_splice import Changes, splice
from persona_tui.syntax.yaml_tree import parse


def with_scenario(text: str, scenario: Scenario) -> str:
    """Return the file's text with a scenario appended."""
    old_scenarios = parse_scenarios(text)
    root = parse(text)
    margin = ""
    if root and root.style and not root.items:  # An empty `[]` is replaced by a block list.
        text = text[: root.start] + text[root.end :]
    elif root:
        margin = " " * column(text, root.start)
    if text and not text.endswith("\n"):
        text += "\n"
    if text.strip():
        text += "\n"
    text += _list_item(scenario, margin)
    if not _reads_back(text, old_scenarios, scenario):
        raise PersonaError("nothing can be added to this list as it is written", "start each item with `- `")
    return text


def _list_item(scenario: Scenario, margin: str) -> str:
    keys: Changes = {
        "name": scenario.name,
        "messages": scenario.messages,
        "reply": scenario.reply,
        "expect": _expect_block(scenario),
    }
    source, _ = splice("", None, keys)
    # A line of spaces is part of a message, so it is indented too.
    indented = indent(source, f"{margin}  ", lambda line: line != "\n")
    return indented.replace(f"{margin}  ", f"{margin}- ", 1)


def _expect_block(scenario: Scenario) -> dict[str, str | tuple[str, ...]]:
    values_by_check: dict[Check, list[str]] = defaultdict(list)
    for expected in scenario.expectations:
        values_by_check[expected.check].append(expected.value)
    block: dict[str, str | tuple[str, ...]] = {}
    for check, values in values_by_check.items():
        if check.takes_phrase or len(values) > 1:
            block[check.value] = tuple(values)
        else:
            block[check.value] = values[0]
    return block


def _reads_back(text: str, old_scenarios: list[Scenario], added: Scenario) -> bool:
    """Return whether the text holds the old scenarios unchanged, followed by the new one."""
    try:
        scenarios = parse_scenarios(text)
    except PersonaError:
        return False
    if not scenarios or scenarios[:-1] != old_scenarios:
        return False
    last = scenarios[-1]
    return last.messages == added.messages and last.reply == added.reply
