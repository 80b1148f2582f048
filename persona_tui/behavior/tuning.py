"""Reads an author's `behavior.yaml`: words and phrases that adjust the built-in rules."""

from collections.abc import Collection, Iterator
from dataclasses import dataclass

from persona_tui.behavior import builtin
from persona_tui.behavior.labels import INTENTS, TEACHABLE
from persona_tui.behavior.phrases import words_of
from persona_tui.formats.syntax.yaml_tree import Node, parse, repeated_key
from persona_tui.model.errors import PersonaError, error_at

VERSION = 1
MAX_PHRASE = 200
_KEYS = ("version", "signals", "ignore", "disable", "order", "guidelines", "strip")


@dataclass(frozen=True)
class Tuning:
    signals: tuple[tuple[str, str, str], ...] = ()
    """Kind, label and phrase."""
    ignore: tuple[str, ...] = ()
    disable: frozenset[str] = frozenset()
    order: tuple[str, ...] = ()
    guidelines: tuple[tuple[tuple[str, ...], str], ...] = ()
    strip: tuple[str, ...] = ()


def parse_tuning(text: str) -> Tuning:
    root = parse(text)
    return _Reader(text).read(root) if root else Tuning()


def _is_empty(node: Node) -> bool:
    return node.is_plain and node.text in ("", "~", "null")


def _fold(name: str) -> str:
    return " ".join(name.casefold().replace("_", " ").replace("-", " ").split())


class _Reader:
    def __init__(self, text: str) -> None:
        self.text = text

    def read(self, root: Node) -> Tuning:
        # First, since a newer file may well have keys that this version does not know.
        for key, value in root.entries():
            if _fold(key.text) == "version":
                self._check_version(value)
        parts = self._map(root, _KEYS, "setting")
        absent = Node("scalar", 0, 0)
        signals, ignore, disable, order, guidelines, strip = (parts.get(key, absent) for key in _KEYS[1:])
        return Tuning(
            signals=tuple(self._signals(signals)),
            ignore=self._phrases(ignore),
            disable=frozenset(self._name(item, builtin.rule_names(), "rule") for item in self._list(disable)),
            order=self._order(order),
            guidelines=tuple(self._guidelines(guidelines, ())),
            strip=self._phrases(strip),
        )

    def _error(self, node: Node, problem: str, hint: str) -> PersonaError:
        return error_at(self.text, node.start, problem, hint)

    def _check_version(self, node: Node) -> None:
        written = node.text.strip().removesuffix(".0")
        if written == str(VERSION) or _is_empty(node):
            return
        if written.isascii() and written.isdigit() and written.lstrip("0") not in ("", str(VERSION)):
            problem = f"these rules are version {written[:20]}, and this program reads version {VERSION}"
            raise self._error(node, problem, "upgrade persona-tui")
        raise self._error(node, "this is not a version of the rules", f"write `version: {VERSION}`")

    def _name(self, node: Node, known: Collection[str], what: str) -> str:
        names = {_fold(name): name for name in known}
        if name := names.get(_fold(node.text)):
            return name
        from difflib import get_close_matches

        if close := get_close_matches(_fold(node.text[:60]), names, 1, 0.75):
            hint = f"did you mean `{names[close[0]]}`?"
        elif what == "rule":
            hint = "use a name that the playground shows, or put a word under `ignore`"
        else:
            hint = f"use one of {', '.join(known)}"
        raise self._error(node, f"there is no {what} `{node.text[:60]}`", hint)

    def _map(self, node: Node, known: Collection[str], what: str) -> dict[str, Node]:
        if node.kind != "map" and not _is_empty(node):
            problem = "this should be a set of `key: value` lines"
            raise self._error(node, problem, f"start each with one of {', '.join(known)}")
        keys: dict[str, Node] = {}
        values = {}
        for key, value in node.entries():
            name = self._name(key, known, what)
            if keys.setdefault(name, key) is not key:
                raise repeated_key(self.text, keys[name], key)
            values[name] = value
        return values

    def _list(self, node: Node) -> list[Node]:
        """The items, where a lone value counts as a list of one."""
        if node.is_plain and "," in node.text:
            hint = "put [ ] around a list, or quotes around a single phrase"
            raise self._error(node, "this could be one phrase or several", hint)
        items = node.items if node.kind == "list" else [] if _is_empty(node) else [node]
        for item in items:
            self._text(item)
        return [item for item in items if not item.is_blank]

    def _text(self, node: Node) -> str:
        if node.kind != "scalar":
            raise self._error(
                node, "this should be text", "put quotes around text that holds `:` or brackets"
            )
        if node.tag and not node.tag.startswith("tag:"):
            raise self._error(node, "YAML reads a leading `!` as a tag", "put quotes around the text")
        return " ".join(node.text.split())

    def _phrases(self, node: Node) -> tuple[str, ...]:
        items = self._list(node)
        for item in items:
            if len(item.text) > MAX_PHRASE:
                raise self._error(item, f"this phrase is over {MAX_PHRASE} characters long", "shorten it")
            if not words_of(self._text(item)):
                raise self._error(item, "this phrase is empty", "remove it")
        return tuple(self._text(item) for item in items)

    def _signals(self, node: Node) -> Iterator[tuple[str, str, str]]:
        for kind, labels in self._map(node, TEACHABLE, "kind of signal").items():
            for key, _ in labels.entries():
                if kind == "tone" and _fold(key.text) in ("brief", "verbose"):
                    problem = f"`{key.text}` goes by length, not by words"
                    raise self._error(key, problem, f"use one of {', '.join(TEACHABLE[kind])}")
            for label, phrases in self._map(labels, TEACHABLE[kind], kind).items():
                yield from ((kind, label, phrase) for phrase in self._phrases(phrases))

    def _order(self, node: Node) -> tuple[str, ...]:
        order: list[str] = []
        for item in self._list(node):
            intent = self._name(item, INTENTS, "intent")
            if intent in order:
                raise self._error(item, f"`{intent}` is in the order twice", "remove one")
            order.append(intent)
        return tuple(order)

    def _guidelines(self, node: Node, keys: tuple[str, ...]) -> Iterator[tuple[tuple[str, ...], str]]:
        built_in = builtin.wording()
        if keys in built_in:
            yield keys, "" if _is_empty(node) else self._text(node)
            return
        known = dict.fromkeys(path[len(keys)] for path in built_in if path[: len(keys)] == keys)
        for name, value in self._map(node, known, "guideline").items():
            yield from self._guidelines(value, (*keys, name))
