"""Bastion's `personas/<slug>/SOUL.md`, in the shape of its loader, of its persona engine, or both."""

import json
import re
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import replace
from datetime import UTC, datetime
from pathlib import Path

from persona_tui.formats.base import Format
from persona_tui.formats.bastion.roster import UserFile
from persona_tui.formats.body import body_field, body_prompt
from persona_tui.formats.export_option import ExportOption
from persona_tui.formats.file_probe import FileProbe
from persona_tui.formats.front_matter_fields import KeyWrite, ParsedFrontMatter
from persona_tui.formats.front_matter_keys import Key, KeyPath, Style, common_key, custom_key
from persona_tui.formats.layout import FileLayout
from persona_tui.formats.markdown.keys import TONE, TOOLS
from persona_tui.formats.workspace_files import WorkspaceFiles
from persona_tui.model.blocks import (
    BASE_WEIGHT,
    CREATED_AT,
    CURRENT_WEIGHT,
    DEFAULT_WEIGHT,
    DOMAINS,
    KEYWORDS,
    ROUTING,
    SECTION_NOTES,
    SKILLS,
)
from persona_tui.model.encoding import Encoding
from persona_tui.model.errors import PersonaError
from persona_tui.model.fields import TOOLSET, Field, Guard, Kind, Value, Values, items_of, number_in
from persona_tui.model.findings import Finding, Fix
from persona_tui.model.lint_rules import LintRule, Severity
from persona_tui.model.patches import Patch
from persona_tui.model.prompt import Prompt
from persona_tui.model.slugs import slug_of
from persona_tui.model.text import quoted
from persona_tui.syntax.front_matter import KeyValue
from persona_tui.syntax.front_matter_layout import EMPTY, Dialect, find_layout
from persona_tui.syntax.yaml_scalars import plain_type
from persona_tui.syntax.yaml_splice import value_patch
from persona_tui.syntax.yaml_tree import Node
from persona_tui.syntax.yaml_values import is_clearly_list, is_clearly_text, is_null, typed_text

TIER = "privacy_tier"
TIERS = ("local-only", "cloud-ok")
BLOCK = "bastion"
TIER_PATH, WEIGHT_PATH = (BLOCK, TIER), (BLOCK, "weight")

_SKIPS = "Bastion would skip this file"
_LOADED_KEYS = {"name", "description", "scope", "skills", "objectives", "goals", "tools", BLOCK}
_FLOW_KEY = re.compile(r"""[{,]\s*+["']?(\w++)["']?\s*+:""")
_NOT_IN_PROMPT = "For Bastion. None of it is in the prompt."


def _routing_key(field: Field) -> Key:
    path = tuple(field.name.split(".")[1:])
    if field.name == BASE_WEIGHT:
        field = replace(field, aliases=(*field.aliases, "weight", ".".join(WEIGHT_PATH)))
        return Key(field, path, Style.NUMBER, alternate_path=WEIGHT_PATH)
    if field.kind is Kind.LEVEL:
        return Key(field, path, Style.NUMBER)
    return Key(field, path, Style.QUOTED if path[1:] or field.name == CREATED_AT else Style.TEXT)


_TONE = common_key("tone", "voice_tone", TONE.field.help, Style.COMMAS, section="Purpose")
_TIER = custom_key(
    TIER,
    "Privacy",
    Kind.CHOICE,
    "Whether its messages may go to a model in the cloud.",
    "Access",
    choices=TIERS,
    unset="not set: Bastion skips it",
    aliases=(".".join(TIER_PATH),),
    guard=Guard(added="privacy tier changed"),
)
_ABOVE_BODY = (
    common_key("name", "name", "What it is called. Of two with one name, Bastion keeps one."),
    custom_key(
        "description", "Description", Kind.LINE, "What it is for. Bastion's router goes by this and the name."
    ),
)
_BELOW_BODY = (
    custom_key("slug", "Slug", Kind.LINE, "The name of its folder.", "Purpose", editable=False),
    replace(_TONE, when_empty=""),
    custom_key("objectives", "Objectives", Kind.SENTENCES, "What it is there to do.", "Purpose"),
    custom_key("goals", "Goals", Kind.SENTENCES, "How to tell that it has done so.", "Purpose"),
    custom_key("scope", "Scope", Kind.PROSE, "What it may and may not touch.", "Purpose"),
    *map(_routing_key, ROUTING),
    replace(TOOLS, style=Style.TEXT, null_is_unset=True),
    replace(_TIER, path=TIER_PATH),
)


class ParsedBastion(ParsedFrontMatter):
    dialect = Dialect.STRICT

    def key_writes(self, changes: Values) -> list[KeyWrite]:
        """Add a missing `bastion.weight` when the tier or the weight is set, as Bastion needs both."""
        targets, values = super().key_writes(changes), {**self.values, **changes}
        is_complete = values[TIER] is not None and values[BASE_WEIGHT] is not None
        if is_complete and changes.keys() & {TIER, BASE_WEIGHT} and not self.front.find(WEIGHT_PATH):
            key = next(key for key in self.keys if key.alternate_path == WEIGHT_PATH)
            targets.append(KeyWrite(key, WEIGHT_PATH, values[BASE_WEIGHT]))
        return targets

    def findings(self) -> Iterator[Finding]:
        yield from self.opening_findings(_SKIPS)
        if self.front.layout.opener is None:
            message = f"{_SKIPS}, as it has no front matter; give it a name, a privacy tier and a weight"
            yield Finding(LintRule.NO_FRONT_MATTER, message, field="name")
            return
        if not self.values["name"] and "name" not in self.unreadable:
            yield self.field_finding(
                "name", LintRule.MISSING_NAME, f"{_SKIPS}, as it has no name; give it one"
            )
        yield from self._block_findings()
        yield from self.unreadable_findings(list(self.unreadable))
        for key in self.keys:
            for path in key.paths:
                if (entry := self.front.find(path)) and not is_null(entry.value):
                    with suppress(PersonaError):
                        yield from self._type_findings(key, path, entry)
        yield from self._tool_findings()
        yield from self._weight_findings()
        yield from super().findings()

    def _block_findings(self) -> Iterator[Finding]:
        invalid = self.invalid_blocks()
        for name in invalid:
            message = f"{_effect((name,))}, as {name} must hold keys; indent them under it"
            yield self.finding(
                LintRule.WRONG_TYPE, self.front.entries[name].key.start, message, severity=_severity((name,))
            )
        if BLOCK in invalid:
            return
        weight = self.values[BASE_WEIGHT]
        wanted = {TIER_PATH: TIERS[0], WEIGHT_PATH: DEFAULT_WEIGHT if weight is None else weight}
        missing = {
            path[1]: value
            for path, value in wanted.items()
            if not (entry := self.front.find(path)) or is_null(entry.value)
        }
        if missing:
            block, names, fix = self.front.entries.get(BLOCK), " and ".join(missing), None
            with suppress(PersonaError):
                patch = self.front.patch(self.front.sections[0], {BLOCK: missing}, self.encoding)
                fix = Fix(f"Add {names}", patch)
            message = f"{_SKIPS}, as it has no `{BLOCK}:` block with {names}; add {names}"
            yield self.finding(LintRule.NO_BASTION_BLOCK, block.key.start if block else 0, message, TIER, fix)
        if (tier := self.values[TIER]) not in (None, *TIERS):
            message = f"{_SKIPS}, as {quoted(str(tier))} is not a privacy tier; write {' or '.join(TIERS)}"
            yield self.field_finding(TIER, LintRule.BAD_TIER, message)

    def _type_findings(self, key: Key, path: KeyPath, entry: KeyValue) -> Iterator[Finding]:
        node, name = entry.value, key.field.name
        value = key.read(self.text, node)
        if key.style is Style.COMMAS:
            return
        if key.style is Style.QUOTED and node.is_plain:
            message = f"YAML can read a bare {quoted(node.text)} as a number or a date; put quotes around it"
            yield self.finding(LintRule.BARE_TIME, node.start, message, name, self._quote_fix(node))
        elif problem := _type_problem(key, node, value):
            is_clear = not isinstance(value, tuple) or is_clearly_list(self.text, node, value)
            patch = value_patch(self.scalars, entry.parent, entry.key, node, value)
            fix = Fix("Rewrite it", patch, certain=is_clear)
            message = f"{_effect(path)}, as {path[-1]} {problem}"
            yield self.finding(LintRule.WRONG_TYPE, entry.key.start, message, name, fix, _severity(path))
        elif key.field.kind is not Kind.LEVEL:
            for item in node.items if isinstance(value, tuple) else [node]:
                if item.kind != "scalar" or (item.is_plain and plain_type(item.text) != "str"):
                    words = quoted(typed_text(self.text, item) or "")
                    message = f"{_effect(path)}, as YAML does not read {words} as text; put quotes around it"
                    fix = self._quote_fix(item)
                    yield self.finding(LintRule.WRONG_TYPE, item.start, message, name, fix, _severity(path))

    def _quote_fix(self, node: Node) -> Fix:
        patch = node.replaced_by(self.scalars.double_quoted(typed_text(self.text, node) or ""))
        return Fix("Put quotes around it", patch, certain=is_clearly_text(self.text, node))

    def _tool_findings(self) -> Iterator[Finding]:
        if self.values[TOOLSET] is None:
            message = "with no list of tools, it may use every tool; list those that it needs"
            yield self.field_finding(TOOLSET, LintRule.EVERY_TOOL, message)
        elif not self.values[TOOLSET] and TOOLSET not in self.unreadable:
            message = "an empty list denies every tool, and Bastion warns of it; list those that it needs"
            yield self.field_finding(TOOLSET, LintRule.NO_TOOLS, message)

    def _weight_findings(self) -> Iterator[Finding]:
        loaded, weight = self.front.find(WEIGHT_PATH), self.values[BASE_WEIGHT]
        if loaded and weight is not None and number_in(loaded.value.text) not in (None, weight):
            fix = Fix(f"Write {weight}", Patch(loaded.value.start, loaded.value.end, str(weight)))
            problem = f"Bastion loads the weight {loaded.value.text}, but base_weight is {weight}"
            message = f"{problem}; make them agree"
            yield self.finding(LintRule.WEIGHTS_DIFFER, loaded.key.start, message, BASE_WEIGHT, fix)


def _skills_file(old: bytes | None, slug: str, values: Values) -> bytes | None:
    """List the persona's skills. Existing records of skills, and unknown keys, are kept."""
    now, names = datetime.now(UTC).isoformat(timespec="seconds"), items_of(values[SKILLS])
    try:
        record = json.loads(old or "{}")
        known = {skill["name"]: skill for skill in record.get("skills", [])}
    except (ValueError, TypeError, KeyError, AttributeError, RecursionError) as error:
        raise PersonaError("this is not a list of skills", "fix or delete it") from error
    if (record.get("persona"), tuple(known)) == (slug, names):
        return None
    installed = {"version": "local", "source": "local", "installed_at": now}
    skills = [known.get(name, {"name": name, **installed}) for name in names]
    record |= {"persona": slug, "updated_at": now, "skills": skills}
    return json.dumps(record, indent=2).encode() + b"\n"


class _BastionLayout(FileLayout):
    def main_file(self, out: Path) -> Path:
        return out if out.suffix else out / self.file_name


class BastionFormat(Format):
    name = runtime = "bastion"
    title = "a Bastion persona"
    label = "Bastion"
    layout: FileLayout = _BastionLayout(
        "SOUL.md", patterns=("*.md",), other_folder_files=("soul.md",), private_files=(UserFile.file_name,)
    )
    workspace = WorkspaceFiles(UserFile, {"skills.json": _skills_file})
    export = ExportOption("personas/{}/SOUL.md", "SOUL.md with routing")
    fields = (
        *(key.field for key in _ABOVE_BODY),
        body_field("Its whole system prompt. If it is empty, Bastion's base prompt is used."),
        *(key.field for key in _BELOW_BODY),
    )
    language = "markdown"
    notes = {
        "Purpose": _NOT_IN_PROMPT,
        "Routing": SECTION_NOTES["Routing"],
        "Access": _NOT_IN_PROMPT,
    }

    @classmethod
    def recognises(cls, probe: FileProbe) -> bool:
        if probe.suffix != ".md":
            return False
        layout = find_layout(probe.text, Dialect.STRICT)
        front_matter = probe.text[layout.start : layout.end]
        keys = (
            set(_FLOW_KEY.findall(front_matter)) if front_matter.lstrip().startswith("{") else layout.top_keys
        )
        if probe.path.name.lower() == cls.layout.file_name.lower():
            return bool(keys & {BLOCK, "base_weight"})
        # Another name needs more evidence: a page about a bastion host is not a persona.
        return (BLOCK in keys and TIER in front_matter) or keys >= {"base_weight", "trigger_keywords"}

    def read(self, text: str, encoding: Encoding) -> ParsedBastion:
        return ParsedBastion(text, encoding, (*_ABOVE_BODY, *_BELOW_BODY))

    def default_text(self) -> str:
        return EMPTY

    def prompt(self, values: Values) -> Prompt:
        return body_prompt(values)

    def name_scope(self, path: Path) -> Path | None:
        return path.parents[1] if path.parent.parent.name == self.layout.collection else None

    def required(self, values: Values) -> Values:
        name = str(values.get("name") or values.get("slug") or "persona")
        weight = DEFAULT_WEIGHT if values.get(BASE_WEIGHT) is None else values[BASE_WEIGHT]
        needed: dict[str, Value] = {
            "name": name,
            "slug": slug_of(name),
            TIER: TIERS[0],
            BASE_WEIGHT: weight,
            CREATED_AT: datetime.now().astimezone().isoformat(timespec="seconds"),
            **dict.fromkeys((DOMAINS, KEYWORDS, SKILLS), ()),
        }
        if domains := items_of(values.get(DOMAINS)):
            needed["description"] = f"Helps with {', '.join(domains)}."
        unset = {name: value for name, value in needed.items() if values.get(name) in (None, "")}
        return unset | {CURRENT_WEIGHT: weight}


def _effect(path: KeyPath) -> str:
    return _SKIPS if path[0] in _LOADED_KEYS else "Bastion could misread this file"


def _severity(path: KeyPath) -> Severity:
    """A value of the wrong type stops the file from loading only if Bastion's loader reads its key."""
    return Severity.ERROR if path[0] in _LOADED_KEYS else Severity.WARNING


def _type_problem(key: Key, node: Node, value: Value) -> str:
    """Describe what is wrong with the way a readable value is written, or return an empty string."""
    if isinstance(value, tuple) and node.kind != "list":
        return "is not a list; start each item with `- `"
    if any(item.is_blank for item in node.items):
        return "has an empty item; remove it"
    if isinstance(value, float) and not (node.is_plain and plain_type(node.text) in ("int", "float")):
        return f"is not a bare number; write {value}"
    if value in key.field.choices and node.text != value:
        return f"is not in lower case; write {value}"
    return ""
