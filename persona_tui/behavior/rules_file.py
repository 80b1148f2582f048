"""TODO."""

import os
import stat
from collections.abc import Collection, Iterator
from pathlib import Path
from typing import TYPE_CHECKING

from persona_tui.behavior import builtin
from persona_tui.behavior.file_name import RULES_FILE
from persona_tui.behavior.labels import INTENTS, TEACHABLE
from persona_tui.behavior.phrases import MAX_PHRASE_LENGTH, words_of
from persona_tui.behavior.rules import Rules, default_rules
from persona_tui.model.errors import PersonaError, error_at, located
from persona_tui.model.limits import MAX_FILE_BYTES
from persona_tui.syntax.decoding import decode_file
from persona_tui.syntax.yaml_tree import Node, parse, repeated_key

if TYPE_CHECKING:
    pass

VERSION = 1
_KEYS = ("version", "signals", "ignore", "disable", "order", "guidelines", "strip")


def parse_rules(text: str) -> Rules:
    """Parse the text of a `behavior.yaml`. A mistake raises PersonaError, with its line and column."""
    root = parse(text)
    return _RulesParser(text).read(root) if root else Rules()


class RulesFile:
    """A `behavior.yaml` on disk, read again when it changes. The path may also be its folder."""

    def __init__(self, path: str | os.PathLike[str] | None) -> None:
        self._path = None if path is None else Path(path).expanduser().absolute()
        self._cached: tuple[tuple[int, ...], Rules] | None = None

    def current(self) -> Rules:
        if self._path is None:
            return default_rules()
        path = self._path
        try:
            if path.is_dir():
                path /= RULES_FILE
            with located(path):
                return self._read(path)
        except (FileNotFoundError, NotADirectoryError):
            return default_rules()
        except OSError as error:
            problem = f"the rules cannot be read ({error.strerror})"
            raise PersonaError(problem, "check the path and its permissions", path=path) from error

    def _read(self, path: Path) -> Rules:
        status = path.stat()
        stamp = (status.st_ino, status.st_size, status.st_mtime_ns, status.st_ctime_ns)
        cached = self._cached
        if cached and cached[0] == stamp:
            return cached[1]
        if not stat.S_ISREG(status.st_mode):
            raise PersonaError("this is not an ordinary file", "give the path of a YAML file")
        with path.open("rb") as file:
            rules = parse_rules(decode_file(file.read(MAX_FILE_BYTES + 1), path)[0])
        self._cached = stamp, rules
        return rules


class _RulesParser:
    def __init__(self, text: str) -> None:
        self.text = text

    def read(self, root: Node) -> Rules:
        # The version is checked first, because a newer file may have keys that are unknown here.
        for key, value in root.entries():
            if _normalize(key.text) == "version":
                self._check_version(value)
        nodes = dict.fromkeys(_KEYS, Node("scalar", 0, 0)) | self._mapping(root, _KEYS, "setting")
        return Rules(
            signals=tuple(self._signals(nodes["signals"])),
            ignore=self._phrases(nodes["ignore"]),
            disable=frozenset(self._rule_name(item) for item in self._list(nodes["disable"])),
            order=self._order(nodes["order"]),
            guidelines=tuple(self._guidelines(nodes["guidelines"], ())),
            strip=self._phrases(nodes["strip"]),
        )

    def _rule_name(self, node: Node) -> str:
        return self._known_name(node, builtin.rule_names(), "rule")

    def _error(self, node: Node, problem: str, hint: str) -> PersonaError:
        return error_at(self.text, node.start, problem, hint)

    def _check_version(self, node: Node) -> None:
        version = node.text.strip().removesuffix(".0")
        if version == str(VERSION) or _is_empty(node):
            return
        if version.isascii() and version.isdigit() and version.lstrip("0") not in ("", str(VERSION)):
            problem = f"these rules are version {version[:20]}, and this program reads version {VERSION}"
            raise self._error(node, problem, "upgrade persona-tui")
        raise self._error(node, "this is not a version of the rules", f"write `version: {VERSION}`")

    def _known_name(self, node: Node, known: Collection[str], what: str) -> str:
        """Return the known name that a node spells, ignoring case, hyphens and underscores."""
        names = {_normalize(name): name for name in known}
        if name := names.get(_normalize(node.text)):
            return name
        from difflib import get_close_matches

        if close := get_close_matches(_normalize(node.text[:60]), names, 1, 0.75):
            hint = f"did you mean `{names[close[0]]}`?"
        elif what == "rule":
            hint = "use a name that the playground shows, or put a word under `ignore`"
        else:
            hint = f"use one of {', '.join(known)}"
        raise self._error(node, f"there is no {what} `{node.text[:60]}`", hint)

    def _mapping(self, node: Node, known: Collection[str], what: str) -> dict[str, Node]:
        if node.kind != "map" and not _is_empty(node):
            problem = "this should be a set of `key: value` lines"
            raise self._error(node, problem, f"start each with one of {', '.join(known)}")
        keys: dict[str, Node] = {}
        values = {}
        for key, value in node.entries():
            name = self._known_name(key, known, what)
            if keys.setdefault(name, key) is not key:
                raise repeated_key(self.text, keys[name], key)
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

    def _signals(self, node: Node) -> Iterator[tuple[str, str, str]]:
        for kind, labels in self._mapping(node, TEACHABLE, "kind of signal").items():
            for key, _ in labels.entries():
                if kind == "tone" and _normalize(key.text) in ("brief", "verbose"):
                    problem = f"`{key.text}` goes by length, not by words"
                    raise self._error(key, problem, f"use one of {', '.join(TEACHABLE[kind])}")
            for label, phrases in self._mapping(labels, TEACHABLE[kind], kind).items():
                yield from ((kind, label, phrase) for phrase in self._phrases(phrases))

    def _order(self, node: Node) -> tuple[str, ...]:
        order: list[str] = []
        for item in self._list(node):
            intent = self._known_name(item, INTENTS, "intent")
            if intent in order:
                raise self._error(item, f"`{intent}` is in the order twice", "remove one")
            order.append(intent)
        return tuple(order)

    def _guidelines(self, node: Node, keys: tuple[str, ...]) -> Iterator[tuple[tuple[str, ...], str]]:
        defaults = builtin.guideline_texts()
        if keys in defaults:
            yield keys, "" if _is_empty(node) else self._text(node)
            return
        known = dict.fromkeys(path[len(keys)] for path in defaults if path[: len(keys)] == keys)
        for name, value in self._mapping(node, known, "guideline").items():
            yield from self._guidelines(value, (*keys, name))


def _is_empty(node: Node) -> bool:
    return node.is_plain and node.text in ("", "~", "null")


def _normalize(name: str) -> str:
    return " ".join(name.casefold().replace("_", " ").replace("-", " ").split())
