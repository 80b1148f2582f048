"""Noema's structured personality: a mind seed, the body of its API's PUT, or the bare object."""

import json
import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from functools import cached_property
from typing import Any

from persona_tui.formats.base import Format
from persona_tui.formats.export_option import ExportOption
from persona_tui.formats.file_probe import FileProbe
from persona_tui.formats.json_fields import ParsedJson, has_content
from persona_tui.formats.json_probe import object_in, object_text
from persona_tui.formats.layout import FileLayout
from persona_tui.model.blocks import PROFILE, VOCABULARIES
from persona_tui.model.brief import brief
from persona_tui.model.encoding import Encoding
from persona_tui.model.errors import PersonaError
from persona_tui.model.fields import PROSE, Field, Kind, Value, Values
from persona_tui.model.findings import Finding, Fix
from persona_tui.model.limits import MAX_JSON_BYTES
from persona_tui.model.lint_rules import LintRule, Severity
from persona_tui.model.patches import Patch
from persona_tui.model.persona import COMMON_FIELD, PersonaConfig, persona_of
from persona_tui.model.prompt import Part, Prompt
from persona_tui.model.slugs import slug_of
from persona_tui.model.suggestions import did_you_mean, nearest
from persona_tui.model.text import quoted, shortened
from persona_tui.syntax.json_tree import Keys, Member, Node, without_surrogates

SLUG, LISTED_NAME = "slug", "listed_name"
SCHEMA = "noema.mind-seed/1"

_SEED_KEYS = ("schema", "slug", "display_name", "notes", "personality", "config", "memories", "beliefs")
_BODY_KEYS = ("personality", "change_note")
_MAX_KEY_HINTS = 200
_ANY_SCHEMA = SCHEMA.rstrip("0123456789")
_NOEMA_KEYS = "change_note|novelty_preference|humour_style|ask_follow_ups|cite_uncertainty|notify_proactively"
_BROKEN = re.compile(rf'"schema"\s*+:\s*+"{re.escape(_ANY_SCHEMA)}|"(?:{_NOEMA_KEYS})"\s*+:')
_NEW_PERSONA: Values = {field.name: field.default for field in PROFILE if field.default is not None}
"""The values that Noema gives a new persona. The common profile fields have the same defaults."""


def _path_of(field: Field) -> Keys:
    keys = tuple(field.name.split(".")[1:])
    return keys if len(keys) > 1 or keys == ("free_text",) else ("identity", *keys)


def _value_if_absent(field: Field) -> Value:
    """Return the value that Noema uses for a missing key. A new persona gets other values."""
    if field.kind is Kind.LEVEL:
        return 0.5 if field.name.startswith(VOCABULARIES) else 0.0
    return False if field.kind is Kind.SWITCH else None


def _aliases(keys: Keys) -> tuple[str, ...]:
    return (".".join(keys), *(keys[1:] if keys[0] == "identity" else ()))


def _seed_field(name: str, label: str, help: str) -> Field:
    return Field(name, label, Kind.LINE, help, in_prompt=False, editable=False, optional=True)


_PATHS: dict[str, Keys] = {
    "name": ("identity", "name"),
    PROSE: ("identity", "description"),
    **{field.name: _path_of(field) for field in PROFILE},
}
"""Each field's path inside the personality."""
_SEED_PATHS: dict[str, Keys] = {SLUG: ("slug",), LISTED_NAME: ("display_name",)}

_PERSONALITY = (
    replace(
        COMMON_FIELD["name"], help="What the mind is called. The prompt uses it if there is no display name."
    ),
    replace(COMMON_FIELD[PROSE], help="Who the mind is and what it is for, in a few sentences."),
    *(replace(field, default=_value_if_absent(field)) for field in PROFILE),
)
FIELDS = (
    *(replace(f, aliases=_aliases(_PATHS[f.name])) for f in _PERSONALITY),
    _seed_field(SLUG, "Slug", "What Noema knows the mind by."),
    _seed_field(LISTED_NAME, "Listed as", "What Noema lists the mind as."),
)


class ParsedNoema(ParsedJson):
    title = "a Noema personality that is not a mind seed"
    wrong_type_severity = Severity.ERROR

    def normalised(self) -> tuple["ParsedNoema", list[str]]:
        edits: list[tuple[Keys, object]] = []
        steps = []
        for name, node in self._out_of_range():
            edits.append((self.paths[name][0], self.values[name]))
            steps.append(f"clamped {name} from {shortened(node.source)} to {self.values[name]}")
        for keys, (key, _, node) in self.unknown_members():
            if self._is_vocabulary(keys):
                edits.append(((*keys, key), None))
                name = f"profile.{keys[-1]}.{without_surrogates(key)}"
                steps.append(f"dropped the unknown {name} ({shortened(node.source)})")
        return self.spliced(edits), steps

    def extras(self) -> Mapping[str, str]:
        kept = [(keys, member) for keys, member in self.unknown_members() if has_content(member.node)]
        names = (
            ".".join((*keys[len(self._personality_path) :], without_surrogates(member.key)))
            for keys, member in kept
        )
        return {f"{name}:": "" for name in names if name != "schema"}

    def findings(self) -> Iterator[Finding]:
        yield from super().findings()
        if not str(self.values["name"]).strip():
            message = "Noema rejects a personality without `identity.name`; give it a name"
            yield self.finding(LintRule.NO_NAME, self._nearest("name"), message, "name")
        if self._is_seed and (schema := self.root.entries.get("schema")) and schema.node.value != SCHEMA:
            message = f"the schema is {shortened(schema.node.source)}, which may differ; this reads {SCHEMA}"
            yield self.finding(LintRule.UNKNOWN_SCHEMA, schema.start, message)
        for name, node in self._out_of_range():
            value, written = self.values[name], shortened(node.source)
            message = f"{name} is {written}, and counts as {value}; give it a number from 0 to 1"
            fix = self.rewrite_fix(f"Write {value}", node, value, certain=False)
            yield self.finding(LintRule.OUT_OF_RANGE, node.start, message, name, fix)
        for name, field in self.fields.items():
            if field.kind is Kind.LEVEL and field.default == 0 and self.values[name] is None:
                message = f"{name} is not set, which Noema takes as 0; set it, to 0.5 for the middle"
                fix = Fix("Set it to 0.5", values={name: 0.5})
                yield self.finding(LintRule.MISSING_LEVEL, self._nearest(name), message, name, fix)
        for index, (keys, member) in enumerate(self.unknown_members()):
            if member.key not in self._keys_in(keys):
                yield self._unknown(keys, member, suggest=index < _MAX_KEY_HINTS)

    @cached_property
    def _is_seed(self) -> bool:
        keys = self.root.entries
        return "identity" not in keys and ("schema" in keys or ("slug" in keys and "personality" in keys))

    @cached_property
    def _personality_path(self) -> Keys:
        is_wrapped = "identity" not in self.root.entries and self.root.entries.keys() & _BODY_KEYS
        return ("personality",) if self._is_seed or is_wrapped else ()

    def _paths(self) -> Mapping[str, Sequence[Keys]]:
        paths = {name: [(*self._personality_path, *keys)] for name, keys in _PATHS.items()}
        return paths | {name: [keys] for name, keys in _SEED_PATHS.items() if self._is_seed}

    def _unknown(self, keys: Keys, member: Member, suggest: bool) -> Finding:
        effect = "Noema's API rejects it"
        severity = Severity.ERROR
        if self._is_vocabulary(keys):
            effect, severity = "the next save drops it", Severity.WARNING
        elif self._is_seed and not keys:
            effect, severity = "Noema has no use for it", Severity.WARNING
        known = self._keys_in(keys)
        free = [key for key in known if key not in self.objects[keys].entries]
        meant = nearest(member.key, free) if suggest else None
        where = f" of {keys[-1]}" if keys else ""
        problem = f"{quoted(without_surrogates(member.key))} is not a key{where}, so {effect}"
        if not meant:
            message = f"{problem}; it takes {', '.join(known)}"
            return self.finding(LintRule.UNKNOWN_KEY, member.start, message, severity=severity)
        key_end = self.text.rindex('"', member.start, member.node.start)
        fix = Fix(f"Rename to {meant}", Patch(member.start + 1, key_end, meant))
        message = f"{problem}; {did_you_mean(meant)}"
        return self.finding(LintRule.MISSPELT_KEY, member.start, message, fix=fix, severity=severity)

    def _keys_in(self, parent: Keys) -> Sequence[str]:
        if self._personality_path and not parent:
            return _SEED_KEYS if self._is_seed else _BODY_KEYS
        inner = parent[len(self._personality_path) :]
        below = (keys[len(inner)] for keys in _PATHS.values() if keys[: len(inner)] == inner)
        return list(dict.fromkeys(below))

    def _is_vocabulary(self, keys: Keys) -> bool:
        return ".".join(("profile", *keys[len(self._personality_path) :])) in VOCABULARIES

    def _out_of_range(self) -> Iterator[tuple[str, Node]]:
        for name, copies in self.copies.items():
            for _, _, node in copies:
                is_level = self.fields[name].kind is Kind.LEVEL and isinstance(node.value, float)
                if is_level and not 0 <= node.value <= 1:
                    yield name, node

    def _nearest(self, name: str) -> int:
        """Return the offset of a field, or else of the object that should hold it."""
        path = self.paths[name][0]
        found = (self.root.find(path[:depth]) for depth in range(len(path), -1, -1))
        return next(member.start for member in found if member)


class NoemaFormat(Format):
    name = runtime = "noema"
    title = "a Noema personality"
    label = "Noema"
    layout = FileLayout("persona.json", patterns=("*.json",), file_limit=MAX_JSON_BYTES)
    export = ExportOption("{}.noema.json", "JSON with the profile")
    fields = FIELDS
    language = "json"
    notes = {"Profile": "A field that is not set shows what Noema takes it as."}
    caveat = "The profile, in Noema's order but in our words. Noema sets it within prompts of its own."
    text_limit = MAX_JSON_BYTES

    @classmethod
    def recognises(cls, probe: FileProbe) -> bool:
        text = object_text(probe)
        if '"identity"' not in text and "mind-seed" not in text:
            return False
        if (root := object_in(text)) is None:
            return probe.suffix == ".json" and bool(_BROKEN.search(text))
        return str(root.get("schema")).startswith(_ANY_SCHEMA) or _holds_personality(root)

    def read(self, text: str, encoding: Encoding) -> ParsedNoema:
        return ParsedNoema(text, encoding, FIELDS)

    def default_text(self) -> str:
        return json.dumps({"schema": SCHEMA, "personality": {"identity": {"name": ""}}}, indent=2) + "\n"

    def persona(self, values: Values) -> PersonaConfig:
        """Return the persona, with Noema's value for each absent field whose common default differs."""
        differing = (field for field in FIELDS if field.default != _NEW_PERSONA.get(field.name))
        absent = {f.name: "" if f.default is None else f.default for f in differing if values[f.name] is None}
        return persona_of(FIELDS, {**values, **absent})

    def prompt(self, values: Values) -> Prompt:
        persona = self.persona(values)
        parts = [Part(line.title, line.text, line.field) for line in brief(persona)]
        if description := persona.identity_description.strip():
            after_name = sum(part.field == "profile.display_name" for part in parts)
            parts.insert(after_name, Part("Identity", description, PROSE))
        return Prompt(tuple(parts))

    def required(self, values: Values) -> Values:
        if not (name := str(values.get("name") or "").strip()):
            raise PersonaError("a Noema personality must have a name", "give the persona one")
        usual = {SLUG: slug_of(name), LISTED_NAME: values.get("profile.display_name") or name, **_NEW_PERSONA}
        return {field: value for field, value in usual.items() if values.get(field) is None}


def _holds_personality(root: Mapping[str, Any]) -> bool:
    """Return whether most of its keys are Noema's. Other programs use `identity` and `traits` too."""
    personality = root if "identity" in root else root.get("personality")
    if not (isinstance(personality, dict) and isinstance(personality.get("identity"), dict)):
        return False
    paths: set[Keys] = set()
    for key, inner in personality.items():
        paths.update([(key, leaf) for leaf in inner] if isinstance(inner, dict) else [(key,)])
    known = paths & set(_PATHS.values())
    is_distinctive = personality is not root or any(keys[0] != "identity" for keys in known)
    return is_distinctive and 2 * len(known) > len(paths)
