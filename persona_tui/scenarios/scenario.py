"""Scenario files: conversations, and what is expected of a persona in them."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from textwrap import indent

from persona_tui.behavior.labels import INTENTS, TONES, URGENCIES
from persona_tui.model.errors import PersonaError, error_at
from persona_tui.model.patches import LineNumbers, column
from persona_tui.model.suggestions import POSSIBLE, did_you_mean, nearest
from persona_tui.model.text import quoted
from persona_tui.syntax.yaml_splice import Changes, splice
from persona_tui.syntax.yaml_tree import Node, parse
from persona_tui.syntax.yaml_values import typed_text

FORMAT_VERSION = 1
"""Version 1 is a bare list. A later version would be a mapping with a `version` key."""
LABELS = {"tone": TONES, "intent": INTENTS, "urgency": URGENCIES}
REPLY_SHOULD = "reply_should"
ROUTES_TO = "routes_to"
CHECKS = (
    *LABELS,
    ROUTES_TO,
    "prompt_contains",
    "prompt_lacks",
    "reply_contains",
    "reply_lacks",
    "reply_max_words",
    REPLY_SHOULD,
)
_KEYS = ("name", "messages", "reply", "expect")


@dataclass(frozen=True)
class Expectation:
    check: str
    value: str

    @property
    def is_about_prompt(self) -> bool:
        return self.check.startswith("prompt_")

    def implies(self, other: "Expectation") -> bool:
        """Return whether it asks at least as much as another."""
        if self.check != other.check:
            return False
        if self.check.endswith("_max_words"):
            return int(self.value) <= int(other.value)
        if self.check.endswith("_contains"):
            return other.value in self.value
        return self.value in other.value if self.check.endswith("_lacks") else self.value == other.value

    def __str__(self) -> str:
        is_text = self.check.endswith(("_contains", "_lacks", "_should"))
        return f"{self.check}: {quoted(self.value, 60) if is_text else self.value}"


@dataclass(frozen=True)
class Scenario:
    name: str
    messages: tuple[str, ...]
    reply: str | None
    expectations: tuple[Expectation, ...]
    line: int = 1

    @property
    def needs_model(self) -> bool:
        return any(map(self.is_model_check, self.expectations))

    @property
    def criteria(self) -> list[str]:
        """What the model is to judge of the reply."""
        return [expected.value for expected in self.expectations if expected.check == REPLY_SHOULD]

    def is_model_check(self, expected: Expectation) -> bool:
        return expected.check == REPLY_SHOULD or (self.reply is None and expected.check.startswith("reply_"))


def needs_routing(scenarios: Sequence[Scenario]) -> bool:
    for scenario in scenarios:
        if any(expected.check == ROUTES_TO for expected in scenario.expectations):
            return True
    return False


def parse_scenarios(text: str) -> list[Scenario]:
    root = parse(text)
    if root is None:
        return []
    if root.kind != "list":
        if any(key.text == "version" and value.text != str(FORMAT_VERSION) for key, value in root.pairs):
            raise error_at(text, root.start, "these scenarios are in an unknown form", "upgrade to use them")
        raise error_at(text, root.start, "a list of scenarios was expected", "start each with `- name: `")
    parser, lines = _Parser(text), LineNumbers(text)
    scenarios: dict[str, Scenario] = {}
    for node in root.items:
        scenario = parser.scenario(node, lines.at(node.start))
        if (first := scenarios.setdefault(scenario.name, scenario)) is not scenario:
            problem = f"{quoted(scenario.name)} is also the name on line {first.line}"
            raise error_at(text, node.start, problem, "rename one")
    return list(scenarios.values())


def with_scenario(text: str, scenario: Scenario) -> str:
    """Return the file's text with a scenario appended."""
    expect: dict[str, str | tuple[str, ...]] = {}
    for check in dict.fromkeys(one.check for one in scenario.expectations):
        values = tuple(one.value for one in scenario.expectations if one.check == check)
        is_list = len(values) > 1 or check.endswith(("_contains", "_lacks"))
        expect[check] = values if is_list else values[0]
    keys: Changes = {
        "name": scenario.name,
        "messages": scenario.messages,
        "reply": scenario.reply,
        "expect": expect,
    }
    root, before = parse(text), parse_scenarios(text)
    if root and root.style and not root.items:  # An empty `[]` is replaced by a block list.
        text, root = text[: root.start] + text[root.end :], None
    margin = " " * column(text, root.start) if root else ""
    # A line of spaces is part of a message, so it is indented too.
    lines = indent(splice("", None, keys)[0], f"{margin}  ", lambda line: line != "\n")
    item = lines.replace(f"{margin}  ", f"{margin}- ", 1)
    if text and not text.endswith("\n"):
        text += "\n"
    result = f"{text}\n{item}" if text.strip() else text + item
    try:
        *kept, added = parse_scenarios(result)
    except PersonaError:
        kept, added = [], None
    if kept != before or not added or (added.messages, added.reply) != (scenario.messages, scenario.reply):
        raise PersonaError("nothing can be added to this list as it is written", "start each item with `- `")
    return result


class _Parser:
    def __init__(self, text: str) -> None:
        self.text = text

    def scenario(self, node: Node, line: int) -> Scenario:
        given = self._keys(node, _KEYS, "a scenario")
        for key, example in (("name", "name: outage"), ("messages", 'messages: ["production is down"]')):
            if key not in given or not self._texts(key, given[key]):
                raise error_at(self.text, node.start, f"this scenario has no {key}", f"add `{example}`")
        expected = self._keys(given["expect"], CHECKS, "expect") if "expect" in given else {}
        name, messages = self._text("name", given["name"]), self._texts("messages", given["messages"])
        has_reply = "reply" in given and not given["reply"].is_nothing
        reply = self._text("reply", given["reply"]) if has_reply else None
        expectations = []
        for check, values in expected.items():
            expectations += [Expectation(check, value) for value in self._values(check, values)]
        return Scenario(name, messages, reply, tuple(expectations), line)

    def _keys(self, node: Node, known: Sequence[str], what: str) -> Mapping[str, Node]:
        if node.kind != "map" and not node.is_nothing:
            raise error_at(self.text, node.start, f"{what} must hold keys", f"use {', '.join(known)}")
        for key, _ in node.entries():
            if key.text not in known:
                raise self._unknown(key, known, f"{quoted(key.text)} is not a key of {what}")
        return {key.text: value for key, value in node.entries()}

    def _values(self, check: str, node: Node) -> tuple[str, ...]:
        if check in LABELS and node.text not in LABELS[check]:
            problem = f"{quoted(self._text(check, node))} is not a label for {check}"
            raise self._unknown(node, LABELS[check], problem)
        if check == "reply_max_words" and not (node.text.isdecimal() and len(node.text) < 10):
            raise error_at(self.text, node.start, f"{check} must be a whole number", f"write `{check}: 50`")
        if not (values := self._texts(check, node)) and node.kind != "list":
            raise error_at(self.text, node.start, f"{check} has no value", "give it one, or remove it")
        return values

    def _unknown(self, node: Node, known: Sequence[str], problem: str) -> PersonaError:
        meant = nearest(node.text, known, POSSIBLE)
        hint = did_you_mean(meant) if meant else f"use {', '.join(known)}"
        return error_at(self.text, node.start, problem, hint)

    def _texts(self, key: str, node: Node) -> tuple[str, ...]:
        """Read a list of texts. A single text counts as a list of one."""
        if node.is_nothing:
            return ()
        items = node.items if node.kind == "list" else [node]
        for item in items:
            if not self._text(key, item).strip():
                raise error_at(self.text, item.start, f"{key} has an empty text", "fill it in, or remove it")
        return tuple(self._text(key, item) for item in items)

    def _text(self, key: str, node: Node) -> str:
        if node.kind == "list" or (text := typed_text(self.text, node)) is None:
            raise error_at(self.text, node.start, f"{key} must be text here", "put quotes around it")
        return text
