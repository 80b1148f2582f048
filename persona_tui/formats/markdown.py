"""Any prompt in Markdown or plain text. SOUL.md and the agent formats build on it."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import Self

from persona_tui.formats.base import Format
from persona_tui.formats.body import body_field, body_prompt
from persona_tui.formats.export_option import ExportOption
from persona_tui.formats.file_probe import FileProbe
from persona_tui.formats.front_matter_fields import ParsedFrontMatter
from persona_tui.formats.front_matter_keys import Key, Style, common_key, custom_key
from persona_tui.formats.layout import FileLayout
from persona_tui.formats.parsed_text import ParsedText
from persona_tui.model.encoding import Encoding
from persona_tui.model.errors import PersonaError
from persona_tui.model.fields import PROSE, TOOLSET, Field, Kind, Values
from persona_tui.model.findings import Finding, Fix
from persona_tui.model.limits import MAX_FILE_BYTES
from persona_tui.model.lint_rules import LintRule
from persona_tui.model.patches import Patch, line_end
from persona_tui.model.persona import BLOCKS, COMMON_FIELD
from persona_tui.model.prompt import Prompt
from persona_tui.model.text import shortened
from persona_tui.syntax.front_matter import FrontMatter
from persona_tui.syntax.front_matter_layout import Dialect
from persona_tui.syntax.yaml_tree import Node

KeyKinds = tuple[tuple[str, Kind], ...]
"""The keys of a file's front matter, each with the kind of value that it holds."""

EXTRA_SECTION = "More"
"""Marks the keys that a format has only where the file has them. They come last in the form."""

SETTINGS = "Settings"

NAME = common_key("name", "name", "What it is called.")
DESCRIPTION = custom_key("description", "Description", Kind.LINE, "What it is for, in a line.")
MODEL = common_key("capabilities.model", "model", "The model that its runtime should run it on.")
TOOLS_HELP = "The tools it may use. On an empty list, ctrl+r switches none and every tool."
TOOLS = common_key(TOOLSET, "tools", TOOLS_HELP, Style.COMMAS)
TONE = replace(
    common_key("tone", "tone", "How it sounds, such as: warm, direct.", Style.COMMAS), when_empty=""
)
EMOJI = common_key("presentation.emoji", "emoji", "Shown beside its name.", rule=None)

_MAX_KEYS = 200
_LONGEST_WORD = 40
_LONGEST_LABEL = 15
# An opening quote or block sign, an escape or a comment: each may be syntax, or part of the text.
_MAYBE_SYNTAX = re.compile(r"""\A["'|>]|\\|\s#""")
_EXAMPLE = re.compile(r"<example>(?:(?!</?example>).)*+</example>", re.DOTALL)
_LATER_KEY = re.compile(r"\n[ \t]*+[\w.-]++[ \t]*+:[ \t]++\S|\n[a-z][\w.-]*+:")


def in_extra_section(*keys: Key) -> tuple[Key, ...]:
    return tuple(replace(key, field=replace(key.field, section=EXTRA_SECTION)) for key in keys)


def _order(field: Field) -> tuple[bool, ...]:
    return (
        field.name != "name",
        field.name != "description",
        field.name != PROSE,
        field.section == EXTRA_SECTION,
    )


class ParsedMarkdown(ParsedFrontMatter):
    def valid_source(self, text: str) -> str:
        """Return a top-level value as valid YAML: a `|` block if it has several lines, else in quotes."""
        return self.scalars.write(text, None, 2) if "\n" in text else self.scalars.double_quoted(text)

    def findings(self) -> Iterator[Finding]:
        yield from super().findings()
        literals = [one.root.pairs[0] for one in self.front.sections if one.is_literal and one.root]
        names = {entry.key: name for name, entry in self.written.items()}
        for key, value in literals:
            gap = " " if self.text[value.start - 1] == ":" else ""
            source = gap + self.valid_source(value.text)
            # Spaces at the end of its last line would become a part of a block.
            patch = Patch(
                value.start, line_end(self.text, value.end) if "\n" in source else value.end, source
            )
            is_clear = _is_clearly_text(key.text, self.text[value.start : value.end])
            fix = Fix("Write it as valid YAML", patch, certain=is_clear)
            problem = f"{key.text} is not valid YAML"
            hint = "put quotes around it"
            message = f"{problem}, so not every reader takes it; {hint}"
            finding = self.finding(LintRule.INVALID_YAML, key.start, message, names.get(key), fix)
            yield replace(finding, problem=problem, hint=hint)
        if (error := self.front.error) and not literals:
            yield Finding.from_error(LintRule.INVALID_YAML, error)


PATTERNS = ("*.md", "*.markdown", "*.txt")


class MarkdownFormat(Format):
    """Its fields are the declared ones, plus the other keys in the file's front matter."""

    name = "markdown"
    title = "a Markdown prompt"
    label = "Prompt"
    # Most Markdown files are not prompts, so a search must not list them.
    layout = FileLayout("prompt.md", PATTERNS, is_listed_by_name=False, stands_for_folder=False)
    export: ExportOption | None = ExportOption("{}.md", "plain Markdown", is_common=True)
    language = "markdown"
    body_help = "The whole system prompt."
    declared: Sequence[Key] = ()
    """The keys that are fields in every file of this kind."""
    known: Sequence[Key] = (NAME, DESCRIPTION, *in_extra_section(MODEL, TOOLS, TONE, EMOJI))
    """The keys with a known meaning. Each is a field only in a file that has it."""

    def __init__(self, kinds: KeyKinds = ()) -> None:
        declared = {key.path[0] for key in self.declared}
        self.kinds = tuple((name, kind) for name, kind in kinds if name not in declared)
        self.keys = (*self.declared, *_extra_keys(self.kinds, self.declared, self.known))
        fields = [*(key.field for key in self.keys), body_field(self.body_help)]
        # The description decides when an agent is called, so it stays in view above the prompt.
        self.fields = [
            replace(field, section="Prompt" if field.name in (PROSE, "description") else SETTINGS)
            for field in sorted(fields, key=_order)
        ]

    def __eq__(self, other: object) -> bool:
        return isinstance(other, MarkdownFormat) and type(other) is type(self) and other.kinds == self.kinds

    def __hash__(self) -> int:
        return hash((type(self), self.kinds))

    @classmethod
    def may_be(cls, probe: FileProbe) -> bool:
        is_text = bool(probe.text) or not (probe.content or b"").strip()
        return is_text and cls.layout.matches(probe.path.name) and cls.fits(probe)

    @classmethod
    def for_file(cls, probe: FileProbe) -> Self:
        return cls(_key_kinds(probe.text))

    def read(self, text: str, encoding: Encoding) -> ParsedText:
        return ParsedMarkdown(text, encoding, self.keys)

    def default_text(self) -> str:
        return ""

    def prompt(self, values: Values) -> Prompt:
        return body_prompt(values)


def _key_kinds(text: str) -> KeyKinds:
    """Return the front matter's keys that are not nested, or none if the text cannot be read."""
    try:
        entries = FrontMatter(text, Dialect.RARE).entries if len(text) <= MAX_FILE_BYTES else {}
    except PersonaError:
        return ()
    kinds = ((name, _kind(entry.value)) for name, entry in entries.items() if name.strip())
    return tuple((name, kind) for name, kind in kinds if kind)[:_MAX_KEYS]


def _kind(node: Node) -> Kind | None:
    if node.kind == "scalar":
        if node.is_plain and node.text.lower() in ("true", "false"):
            return Kind.SWITCH
        return Kind.PROSE if "\n" in node.text else Kind.LINE
    if node.kind == "map" or any(item.kind != "scalar" for item in node.items):
        return None
    is_wordy = any(len(item.text) > _LONGEST_WORD or {",", "\n"} & set(item.text) for item in node.items)
    return Kind.SENTENCES if is_wordy else Kind.WORDS


def _extra_keys(kinds: KeyKinds, declared: Sequence[Key], known: Sequence[Key]) -> Iterator[Key]:
    """Yield a Key for each key in the file: the known one if that can hold the value, or else a new one."""
    known_by_name = {key.path[0]: key for key in known}
    taken = {*COMMON_FIELD, *BLOCKS, *(key.field.name for key in (*declared, *known))}
    for written, kind in kinds:
        key = known_by_name.get(written)
        if key and (key.field.is_list or kind not in (Kind.WORDS, Kind.SENTENCES)):
            is_long = kind is Kind.PROSE and not key.field.is_list
            yield replace(key, field=replace(key.field, kind=kind)) if is_long else key
            continue
        # Under the name of a common field, it would be converted as that field.
        name = written.replace(".", "_")
        while name in taken:
            name = f"own_{name}"
        taken.add(name)
        label, help = shortened(written, _LONGEST_LABEL), f"The file's own `{shortened(written)}`."
        key = custom_key(
            name, label, kind, help, EXTRA_SECTION, aliases=() if name == written else (written,)
        )
        yield Key(key.field, (written,), Style.AS_BEFORE)


def _is_clearly_text(key: str, written: str) -> bool:
    """Return whether a value that is not valid YAML can only mean the text as it is typed."""
    if _MAYBE_SYNTAX.search(written):
        return False
    if key == "description":
        # Outside an example, a line such as `owner: me` may be the next key.
        return not _LATER_KEY.search(_EXAMPLE.sub("", written))
    # Over several lines or in brackets, it may be a list or a block with a mistake in it.
    return "\n" not in written and not written.startswith(("[", "{"))
