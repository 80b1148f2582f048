"""A card's JSON: its versions, the fields of each, and what its hosts would reject."""

import json
import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from enum import IntEnum
from functools import cached_property
from typing import Any, Self

from persona_tui.formats.card import lorebook
from persona_tui.formats.card.lorebook import BOOK, LORE_AFTER, LORE_BEFORE
from persona_tui.formats.json_fields import ParsedJson, has_content
from persona_tui.model.blocks import look_up
from persona_tui.model.encoding import Encoding
from persona_tui.model.errors import InvalidValueError
from persona_tui.model.fields import PROSE, Field, Kind, Value, Values, items_of, record_text
from persona_tui.model.findings import Finding, Fix
from persona_tui.model.limits import MAX_DIGITS, limit_error_at
from persona_tui.model.lint_rules import LintRule, Severity
from persona_tui.model.patches import Patch
from persona_tui.model.persona import COMMON_FIELD, nested
from persona_tui.model.suggestions import did_you_mean, nearest
from persona_tui.model.text import quoted
from persona_tui.syntax.json_splice import Records, splice
from persona_tui.syntax.json_tree import Keys, Node, without_surrogates


class Version(IntEnum):
    OLDER = 0
    V1 = 1
    V2 = 2
    V3 = 3


SPECS = {
    Version.V2: {"spec": "chara_card_v2", "spec_version": "2.0"},
    Version.V3: {"spec": "chara_card_v3", "spec_version": "3.0"},
}
SPEC_KEYS = tuple(SPECS[Version.V2])
_OLDER_KEYS = {
    "name": "char_name",
    "description": "char_persona",
    "scenario": "world_scenario",
    "first_mes": "char_greeting",
    "mes_example": "example_dialogue",
}
V3_KEYS = (
    "group_only_greetings",
    "nickname",
    "creator_notes_multilingual",
    "source",
    "creation_date",
    "modification_date",
    "assets",
)
_BOOK_PATH = ("data", BOOK)

_SPEC = re.compile(r"chara_card_v([0-9])", re.IGNORECASE)
_CARD_WORDS = re.compile(r'chara_card_v|"(?:first_mes|mes_example|scenario|char_name)"')
# Only a card has text under all the keys of one of these sets.
_SIGNATURES = {
    Version.V1: (
        ("name", "first_mes"),
        ("name", "mes_example"),
        ("first_mes", "mes_example"),
        ("name", "description", "personality", "scenario"),
    ),
    Version.OLDER: tuple(("char_name", key) for key in _OLDER_KEYS.values() if key != "char_name"),
}


def _about(name: str, label: str, kind: Kind, help: str) -> Field:
    return Field(name, label, kind, help, "About", in_prompt=False)


def _greetings(name: str, label: str, help: str) -> Field:
    return Field(name, label, Kind.SENTENCES, help, "Chat", in_prompt=False)


def _lore(name: str, label: str, where: str) -> Field:
    help = f"The lorebook's constant entries that go {where} the character."
    return Field(name, label, Kind.PROSE, help, "Lore", editable=False, optional=True, unset="none")


_MISSPELT = 0.9
_FIELDS = (
    replace(COMMON_FIELD["name"], help="What the character is called. It fills {{char}}."),
    Field(
        "nickname",
        "Nickname",
        Kind.LINE,
        "Some hosts fill {{char}} with it. SillyTavern uses the name.",
        optional=True,
        unset="the name",
        in_prompt=False,
    ),
    replace(
        COMMON_FIELD[PROSE],
        label="Description",
        help="Who the character is. {{char}} stands for it, and {{user}} for whoever it talks to.",
        aliases=("description",),
        is_long=True,
    ),
    Field("personality", "Personality", Kind.PROSE, "Its character, in a few words.", "Scene"),
    Field("scenario", "Scenario", Kind.PROSE, "Where and why the chat takes place.", "Scene"),
    Field("first_mes", "Greeting", Kind.PROSE, "Its first message in a new chat.", "Chat", is_dialogue=True),
    _greetings("alternate_greetings", "Other greetings", "First messages to choose instead."),
    _greetings("group_only_greetings", "Group greetings", "First messages for group chats."),
    Field(
        "mes_example",
        "Examples",
        Kind.PROSE,
        "Example dialogues. Open each with <START>.",
        "Chat",
        is_dialogue=True,
    ),
    Field(
        "system_prompt",
        "System prompt",
        Kind.PROSE,
        "It opens the prompt. While it is empty, the runtime uses its own.",
        "Prompts",
    ),
    Field(
        "post_history_instructions",
        "After the chat",
        Kind.PROSE,
        "Instructions that follow the chat, and so have the last word.",
        "Prompts",
    ),
    lorebook.FIELD,
    _about("creator", "Creator", Kind.LINE, "Who made the card."),
    _about("character_version", "Card version", Kind.LINE, "Its creator's label, such as 1.2."),
    _about("tags", "Tags", Kind.WORDS, "Words to find and sort it by."),
    _about("creator_notes", "Creator's notes", Kind.PROSE, "What its users should know."),
    _lore(LORE_BEFORE, "Lore before", "before"),
    _lore(LORE_AFTER, "Lore after", "after"),
)


def may_be_card(text: str) -> bool:
    """Return whether a text has any of a card's keys. This is far quicker than parsing it."""
    return bool(_CARD_WORDS.search(text))


def version_of(card: Mapping[str, Any]) -> Version | None:
    """Return an object's card version, or None if nothing shows that it is a card."""
    if isinstance(spec := card.get("spec"), str) and (named := _SPEC.match(spec)):
        return Version(min(max(int(named[1]), Version.V1), Version.V3))
    if versions := _flat_versions(card):
        return versions[0]
    data = card.get("data")
    return Version.V2 if isinstance(data, dict) and Version.V1 in _flat_versions(data) else None


def version_of_broken(text: str) -> Version | None:
    """Return the card version that the keys in a broken JSON text suggest, if any."""
    pairs = re.findall(r'"(\w{1,20})"\s*+:\s*+"(chara_card_v[0-9])?', text)
    return version_of({key: value for key, value in pairs if value or key != "spec"})


def likeliest_version(card: Mapping[str, Any]) -> Version:
    """Return the version of an object that is assumed to be a card."""
    if (version := version_of(card)) is not None:
        return version
    if isinstance(card.get("data"), dict) and "name" not in card:
        return Version.V2
    return Version.OLDER if card.keys() & _OLDER_KEYS.values() and "name" not in card else Version.V1


def fields_of(version: Version) -> tuple[Field, ...]:
    fields = (field for field in _FIELDS if _first_version(_key(field)) <= version)
    if version is Version.OLDER:
        return tuple(replace(f, aliases=(*f.aliases, _OLDER_KEYS[_key(f)])) for f in fields)
    return tuple(fields)


def paths_of(version: Version) -> dict[str, list[Keys]]:
    """Return each text or list's main path, followed by the paths of its mirrors."""
    fields = (field for field in fields_of(version) if field.section != lorebook.FIELD.section)
    return {field.name: _paths_of_key(_key(field), version) for field in fields}


class ParsedCard(ParsedJson):
    """A card. Its paths follow the version in the text, as an old revision's may differ from the file's."""

    title = "this card"
    wrong_type_severity = Severity.WARNING

    def __init__(self, text: str, encoding: Encoding, fields: Sequence[Field]) -> None:
        super().__init__(text, encoding, fields)
        if BOOK in self.fields and (book := self.root.find(_BOOK_PATH)):
            self.spans = {**self.spans, BOOK: (book.start, book.node.end)}

    def write(self, changes: Values) -> Self:
        if BOOK not in changes:
            return super().write(changes)
        # The constant lore follows from the entries.
        others = {
            name: value for name, value in changes.items() if name not in (BOOK, LORE_BEFORE, LORE_AFTER)
        }
        return super().write(others)._with_entries(items_of(lorebook.FIELD.accept(changes[BOOK])))

    @cached_property
    def version(self) -> Version:
        return likeliest_version(self.root.value)

    def extras(self) -> Mapping[str, str]:
        kept = (member for _, member in self.unknown_members() if has_content(member.node))
        return {f"{without_surrogates(member.key)}:": "" for member in kept if member.key not in SPEC_KEYS}

    def other_prose(self) -> Mapping[str, str]:
        return {BOOK: "\n\n".join(str(entry.value.get("content", "")) for entry in self._entries)}

    def findings(self) -> Iterator[Finding]:
        yield from super().findings()
        yield from self._stale_mirrors()
        if not str(self.values["name"]).strip():
            message = "SillyTavern cannot import a card that has no name; give it one"
            yield self.field_finding("name", LintRule.NO_NAME, message)
        yield from self._lorebook_findings()
        yield from self._misspelt_keys()
        if missing := self.missing():
            keys = ", ".join(f"`{keys[-1]}`" for keys, _ in missing)
            message = f"the card lacks {keys}, which a strict runtime requires; add what is missing"
            patch = Patch(0, len(self.text), splice(self.root, nested(missing), self.encoding))
            start = self.objects.get(("data",), self.root).start
            # A new `spec`, or a value copied into `data`, changes what a runtime reads.
            fix = Fix("Add the missing keys", patch, certain=not any(value for _, value in missing))
            yield self.finding(LintRule.MISSING_KEY, start, message, fix=fix)

    def missing(self) -> list[tuple[Keys, object]]:
        """Return the required keys that it lacks, each with the value that is read in its place."""
        wanted: list[tuple[Keys, object]] = [((k,), v) for k, v in SPECS.get(self.version, {}).items()]
        required = {name: keys[0] for name, keys in self.paths.items() if not self.fields[name].is_optional}
        wanted += [(path, self.values[name]) for name, path in required.items()]
        if self.version in SPECS:
            wanted.append((("data", "extensions"), {}))
        return [(keys, value) for keys, value in wanted if not self.root.find(keys)]

    def _paths(self) -> Mapping[str, Sequence[Keys]]:
        return {name: paths for name, paths in paths_of(self.version).items() if name in self.fields}

    def _value(self, field: Field) -> Value:
        if field.name == BOOK:
            return tuple(map(_item_of, self._entries)) or None
        return super()._value(field) if field.editable else _constant_lore(self.root.value, field.name)

    @cached_property
    def _entries(self) -> list[Node]:
        entries = self.root.find((*_BOOK_PATH, "entries"))
        return [member.node for member in entries.node.members if member.node.is_object] if entries else []

    def _with_entries(self, items: Sequence[str]) -> Self:
        book, entries = self.root.find(_BOOK_PATH), self.root.find((*_BOOK_PATH, "entries"))
        is_plain_list = entries is None or (
            isinstance(entries.node.value, list) and len(entries.node.members) == len(self._entries)
        )
        if self.version not in SPECS or not is_plain_list:
            raise InvalidValueError("this card's lorebook is not a list of entries", "edit it in the source")
        required = lorebook.NEW_ENTRY | ({"use_regex": False} if self.version is Version.V3 else {})
        existing = set(items_of(self.values[BOOK]))
        records = [
            json.loads(item) if item in existing else _completed(json.loads(item), required) for item in items
        ]
        edits: list[tuple[Keys, object]] = [((*_BOOK_PATH, "entries"), Records(records))]
        if not (book and book.node.is_object):
            edits.append(((*_BOOK_PATH, "extensions"), {}))
        return self.spliced(edits) if items or self._entries else self

    def _misspelt_keys(self) -> Iterator[Finding]:
        """Hosts add keys of their own, so only one that is very like a key that is absent is reported."""
        card_keys = [keys[0][-1] for keys in self.paths.values()]
        entry_keys = [member.name for member in lorebook.FIELD.members]
        card = self.objects.get(("data",), self.root)
        for node, known in [(card, card_keys), *((entry, entry_keys) for entry in self._entries)]:
            absent = [key for key in known if key not in node.value]
            for member in (member for member in node.members if member.key not in known):
                if meant := nearest(member.key, absent, _MISSPELT):
                    message = f"a runtime ignores the key {quoted(member.key)}; {did_you_mean(meant)}"
                    yield self.finding(LintRule.MISSPELT_KEY, member.start, message)

    def _lorebook_findings(self) -> Iterator[Finding]:
        for node in self._entries:
            if "enabled" not in node.value:
                message = 'SillyTavern never sends an entry that lacks `enabled`; add `"enabled": true`'
                yield self.finding(LintRule.LORE_NOT_ENABLED, node.start, message, BOOK)
                break

    def _stale_mirrors(self) -> Iterator[Finding]:
        for name, copies in self.copies.items():
            value = self.values[name]
            for key, start, node in copies[1:]:
                if value is not None and self.read_value(self.fields[name], node) != value:
                    message = f"this copy of `{key}` differs from the one that counts; make them the same"
                    fix = self.rewrite_fix("Update the copy", node, value, certain=False)
                    yield self.finding(LintRule.STALE_MIRROR, start, message, name, fix)


def _flat_versions(card: Mapping[str, Any]) -> list[Version]:
    """Return the versions without a `spec` whose typical keys the object has."""
    return [
        version
        for version, signatures in _SIGNATURES.items()
        if any(all(isinstance(card.get(key), str) for key in keys) for keys in signatures)
    ]


def _first_version(key: str) -> Version:
    if key in _OLDER_KEYS:
        return Version.OLDER
    if key in V3_KEYS:
        return Version.V3
    return Version.V1 if key == "personality" else Version.V2


def _key(field: Field) -> str:
    return "description" if field.name == PROSE else field.name


def _paths_of_key(key: str, version: Version) -> list[Keys]:
    old_key = (_OLDER_KEYS | {"creator_notes": "creatorcomment"}).get(key, key)
    main = {Version.OLDER: (old_key,), Version.V1: (key,)}.get(version, ("data", key))
    return list(dict.fromkeys([main, (key,), (old_key,), ("data", key)]))


def _item_of(entry: Node) -> str:
    try:
        return record_text(json.loads(entry.source))  # Read again, as the tree has integers as floats.
    except ValueError:
        problem = f"a number in this entry is too large, or over the limit of {MAX_DIGITS:,} digits"
        raise limit_error_at(entry.text, entry.start, problem, "shorten it") from None


def _completed(entry: dict[str, Any], required: Mapping[str, object]) -> dict[str, Any]:
    """Return a new entry with the keys that it must have. Raise if one has the wrong type."""
    for member in lorebook.FIELD.members:
        if entry.get(member.name) is not None:
            member.accept(entry[member.name])
    if "insertion_order" in entry:  # The form does not set this, so the entry is not new.
        return entry
    return entry | {key: value for key, value in required.items() if key not in entry}


def _constant_lore(card: object, position: str) -> str | None:
    entries = lorebook.entries_in(look_up(card, ".".join(_BOOK_PATH)))
    return (
        "\n".join(entry.text for entry in entries if entry.is_constant and entry.position == position) or None
    )
