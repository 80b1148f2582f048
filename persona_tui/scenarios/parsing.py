"""Reading a scenarios file."""

from collections.abc import Mapping, Sequence

from persona_tui.model.errors import PersonaError, error_at
from persona_tui.model.patches import LineNumbers
from persona_tui.model.suggestions import POSSIBLE, did_you_mean, nearest
from persona_tui.model.text import quoted
from persona_tui.scenarios.expectation import LABELS, Check, Expectation
from persona_tui.scenarios.scenario import Scenario
from persona_tui.syntax.yaml_tree import Node, parse
from persona_tui.syntax.yaml_values import typed_text

FORMAT_VERSION = 1
"""Version 1 is a bare list. A later version would be a mapping with a `version` key."""
_KEYS = ("name", "messages", "reply", "expect")
_REQUIRED_KEY_EXAMPLES = {"name": "name: outage", "messages": 'messages: ["production is down"]'}
_MAX_DIGITS = 9


def parse_scenarios(text: str) -> list[Scenario]:
    root = parse(text)
    if root is None:
        return []
    if root.kind != "list":
        raise _not_a_list_error(text, root)
    parser = _Parser(text)
    lines = LineNumbers(text)
    by_name: dict[str, Scenario] = {}
    for node in root.items:
        scenario = parser.scenario(node, lines.at(node.start))
        if scenario.name in by_name:
            problem = f"{quoted(scenario.name)} is also the name on line {by_name[scenario.name].line}"
            raise error_at(text, node.start, problem, "rename one")
        by_name[scenario.name] = scenario
    return list(by_name.values())


def _not_a_list_error(text: str, root: Node) -> PersonaError:
    for key, value in root.pairs:
        if key.text == "version" and value.text != str(FORMAT_VERSION):
            return error_at(text, root.start, "these scenarios are in an unknown form", "upgrade to use them")
    return error_at(text, root.start, "a list of scenarios was expected", "start each with `- name: `")


class _Parser:
    def __init__(self, text: str) -> None:
        self.text = text

    def scenario(self, node: Node, line: int) -> Scenario:
        given = self._mapping(node, _KEYS, "a scenario")
        for key, example in _REQUIRED_KEY_EXAMPLES.items():
            if key not in given or not self._texts(key, given[key]):
                raise error_at(self.text, node.start, f"this scenario has no {key}", f"add `{example}`")
        name = self._text("name", given["name"])
        messages = self._texts("messages", given["messages"])
        reply = None
        if "reply" in given and not given["reply"].is_nothing:
            reply = self._text("reply", given["reply"])
        expectations = self._expectations(given["expect"]) if "expect" in given else ()
        return Scenario(name, messages, reply, expectations, line)

    def _expectations(self, node: Node) -> tuple[Expectation, ...]:
        expectations = []
        for key, values in self._mapping(node, list(Check), "expect").items():
            check = Check(key)
            for value in self._expected_values(check, values):
                expectations.append(Expectation(check, value))
        return tuple(expectations)

    def _expected_values(self, check: Check, node: Node) -> tuple[str, ...]:
        if check in LABELS and node.text not in LABELS[check]:
            problem = f"{quoted(self._text(check, node))} is not a label for {check}"
            raise self._unknown_word_error(node, LABELS[check], problem)
        is_whole_number = node.text.isdecimal() and len(node.text) <= _MAX_DIGITS
        if check is Check.REPLY_MAX_WORDS and not is_whole_number:
            raise error_at(self.text, node.start, f"{check} must be a whole number", f"write `{check}: 50`")
        values = self._texts(check, node)
        if not values and node.kind != "list":
            raise error_at(self.text, node.start, f"{check} has no value", "give it one, or remove it")
        return values

    def _mapping(self, node: Node, known_keys: Sequence[str], title: str) -> Mapping[str, Node]:
        if node.kind != "map" and not node.is_nothing:
            raise error_at(self.text, node.start, f"{title} must hold keys", f"use {', '.join(known_keys)}")
        for key, _ in node.entries():
            if key.text not in known_keys:
                raise self._unknown_word_error(key, known_keys, f"{quoted(key.text)} is not a key of {title}")
        return {key.text: value for key, value in node.entries()}

    def _texts(self, key: str, node: Node) -> tuple[str, ...]:
        """Read a list of texts. A single text counts as a list of one."""
        if node.is_nothing:
            return ()
        items = node.items if node.kind == "list" else [node]
        texts = []
        for item in items:
            text = self._text(key, item)
            if not text.strip():
                raise error_at(self.text, item.start, f"{key} has an empty text", "fill it in, or remove it")
            texts.append(text)
        return tuple(texts)

    def _text(self, key: str, node: Node) -> str:
        text = None if node.kind == "list" else typed_text(self.text, node)
        if text is None:
            raise error_at(self.text, node.start, f"{key} must be text here", "put quotes around it")
        return text

    def _unknown_word_error(self, node: Node, known_words: Sequence[str], problem: str) -> PersonaError:
        meant = nearest(node.text, known_words, POSSIBLE)
        hint = did_you_mean(meant) if meant else f"use {', '.join(known_words)}"
        return error_at(self.text, node.start, problem, hint)
