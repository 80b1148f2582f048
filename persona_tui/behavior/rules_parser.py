"""Parsing the text of an author's `behavior.yaml`."""

from collections.abc import Collection, Iterator

from persona_tui.behavior import builtin
from persona_tui.behavior.kept_phrases import phrase_key
from persona_tui.behavior.labels import INTENTS, TEACHABLE
from persona_tui.behavior.phrases import MAX_PHRASE_LENGTH
from persona_tui.behavior.rules import Rules
from persona_tui.behavior.signals import CustomSignal
from persona_tui.behavior.tokens import words_of
from persona_tui.model.errors import PersonaError, error_at
from persona_tui.model.suggestions import did_you_mean, nearest
from persona_tui.syntax.yaml_tree import Node, parse, repeated_key

VERSION = 1
_KEYS = ("version", "signals", "ignore", "disable", "order", "guidelines", "strip", "keep")
_MAX_QUOTED_NAME_LENGTH = 60
_MAX_QUOTED_VERSION_LENGTH = 20
_RULE_NAME_HINT = "use a name that the playground shows, or put a word under `ignore`"


def parse_rules(text: str) -> Rules:
    """Parse the text of a `behavior.yaml`. A mistake raises PersonaError, with its line and column."""
    root = parse(text)
    if not root:
        return Rules()
    return _RulesParser(text).read(root)


class _RulesParser:
    def __init__(self, text: str) -> None:
        self.text = text

    def read(self, root: Node) -> Rules:
        # The version is checked first, because a newer file may have keys that are unknown here.
        for key, value in root.entries():
            if _normalize(key.text) == "version":
                self._check_version(value)
        empty = Node("scalar", 0, 0)
        nodes = dict.fromkeys(_KEYS, empty) | self._mapping(root, _KEYS, "setting")
        return Rules(
            signals=tuple(self._signals(nodes["signals"])),
            ignore=self._phrases(nodes["ignore"]),
            disable=frozenset(self._rule_name(item) for item in self._list(nodes["disable"])),
            order=self._order(nodes["order"]),
            guidelines=tuple(self._guidelines(nodes["guidelines"], ())),
            strip=self._phrases(nodes["strip"]),
            keep=self._kept_phrases(nodes["keep"]),
        )

    def _rule_name(self, node: Node) -> str:
        return self._known_name(node, builtin.rule_names(), "rule", _RULE_NAME_HINT)

    def _error(self, node: Node, problem: str, hint: str) -> PersonaError:
        return error_at(self.text, node.start, problem, hint)

    def _check_version(self, node: Node) -> None:
        version = node.text.strip().removesuffix(".0")
        if version == str(VERSION) or _is_empty(node):
            return
        is_number = version.isascii() and version.isdigit()
        if is_number and version.lstrip("0") not in ("", str(VERSION)):
            shown = version[:_MAX_QUOTED_VERSION_LENGTH]
            problem = f"these rules are version {shown}, and this program reads version {VERSION}"
            raise self._error(node, problem, "upgrade persona-tui")
        raise self._error(node, "this is not a version of the rules", f"write `version: {VERSION}`")

    def _known_name(self, node: Node, known: Collection[str], noun: str, hint: str = "") -> str:
        """Return the known name that a node spells, ignoring case, hyphens and underscores.

        If there is none, the error suggests a similar name, or else gives the hint or lists the names.
        """
        for name in known:
            if _normalize(name) == _normalize(node.text):
                return name
        written = node.text[:_MAX_QUOTED_NAME_LENGTH]
        if similar := nearest(written, known):
            hint = did_you_mean(similar)
        elif not hint:
            hint = f"use one of {', '.join(known)}"
        raise self._error(node, f"there is no {noun} `{written}`", hint)

    def _mapping(self, node: Node, known: Collection[str], noun: str) -> dict[str, Node]:
        """Return a mapping's values by their keys, each of which must be known."""
        if node.kind != "map" and not _is_empty(node):
            problem = "this should be a set of `key: value` lines"
            raise self._error(node, problem, f"start each with one of {', '.join(known)}")
        keys: dict[str, Node] = {}
        values = {}
        for key, value in node.entries():
            name = self._known_name(key, known, noun)
            if name in keys:
                raise repeated_key(self.text, keys[name], key)
            keys[name] = key
            values[name] = value
        return values

    def _list(self, node: Node) -> list[Node]:
        """Return a list's items. A single value counts as a list of one."""
        if node.is_plain and "," in node.text:
            hint = "put [ ] around a list, or quotes around a single phrase"
            raise self._error(node, "this could be one phrase or several", hint)
        if _is_empty(node):
            return []
        items = node.items if node.kind == "list" else [node]
        for item in items:
            self._text(item)  # Raises unless it is text.
        return [item for item in items if not item.is_blank]

    def _text(self, node: Node) -> str:
        if node.kind != "scalar":
            hint = "put quotes around text that holds `:` or brackets"
            raise self._error(node, "this should be text", hint)
        if node.tag and not node.tag.startswith("tag:"):
            raise self._error(node, "YAML reads a leading `!` as a tag", "put quotes around the text")
        return " ".join(node.text.split())

    def _phrases(self, node: Node) -> tuple[str, ...]:
        items = self._list(node)
        for item in items:
            if len(item.text) > MAX_PHRASE_LENGTH:
                problem = f"this phrase is over {MAX_PHRASE_LENGTH} characters long"
                raise self._error(item, problem, "shorten it")
            if not words_of(self._text(item)):
                raise self._error(item, "this phrase is empty", "remove it")
        return tuple(self._text(item) for item in items)

    def _kept_phrases(self, node: Node) -> tuple[str, ...]:
        is_switch = node.is_plain and node.text.lower() in ("true", "false")
        if is_switch or node.kind == "map":
            raise self._error(node, "`keep` should be a list of phrases", "write `keep: [Safe travels]`")
        phrases = self._phrases(node)
        for item in self._list(node):
            if not phrase_key(item.text):
                raise self._error(item, "this phrase is only punctuation", "write its words, or remove it")
        return phrases

    def _signals(self, node: Node) -> Iterator[CustomSignal]:
        for kind, labels in self._mapping(node, TEACHABLE, "kind of signal").items():
            for key, _ in labels.entries():
                if kind == "tone" and _normalize(key.text) in ("brief", "verbose"):
                    problem = f"`{key.text}` goes by length, not by words"
                    raise self._error(key, problem, f"use one of {', '.join(TEACHABLE[kind])}")
            for label, phrases in self._mapping(labels, TEACHABLE[kind], kind).items():
                for phrase in self._phrases(phrases):
                    yield CustomSignal(kind, label, phrase)

    def _order(self, node: Node) -> tuple[str, ...]:
        order: list[str] = []
        for item in self._list(node):
            intent = self._known_name(item, INTENTS, "intent")
            if intent in order:
                raise self._error(item, f"`{intent}` is in the order twice", "remove one")
            order.append(intent)
        return tuple(order)

    def _guidelines(self, node: Node, keys: tuple[str, ...]) -> Iterator[tuple[tuple[str, ...], str]]:
        """Yield the path of keys and the text of each guideline under `keys`. An empty text turns it off."""
        defaults = builtin.guideline_texts()
        if keys in defaults:
            text = "" if _is_empty(node) else self._text(node)
            yield keys, text
            return
        depth = len(keys)
        known = dict.fromkeys(path[depth] for path in defaults if path[:depth] == keys)
        for name, value in self._mapping(node, known, "guideline").items():
            yield from self._guidelines(value, (*keys, name))


def _is_empty(node: Node) -> bool:
    return node.is_plain and node.text in ("", "~", "null")


def _normalize(name: str) -> str:
    return " ".join(name.casefold().replace("_", " ").replace("-", " ").split())
