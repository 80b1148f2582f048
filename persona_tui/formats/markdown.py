"""Any prompt in Markdown or plain text. SOUL.md and the agent formats build on it."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import Self

from persona_tui.formats.base import FileProbe, Finding, Fix, Format, ParsedText
from persona_tui.formats.syntax.front_matter import Dialect, Head
from persona_tui.formats.syntax.front_matter_fields import (
    Key,
    ParsedFrontMatter,
    Spelling,
    body_field,
    body_prompt,
    native,
    own,
)
from persona_tui.formats.syntax.yaml_tree import Node
from persona_tui.formats.syntax.yaml_values import Speller
from persona_tui.formats.text import Encoding, Patch
from persona_tui.model.errors import MAX_FILE_BYTES, PersonaError
from persona_tui.model.fields import TOOLSET, Kind, Values
from persona_tui.model.persona import BLOCKS, COMMON_FIELD
from persona_tui.model.prompt import Prompt
from persona_tui.model.text import shortened

Shapes = tuple[tuple[str, Kind], ...]
"""Keys, each with the kind of value that it holds."""

MORE = "More"

_MAX_KEYS = 200
_LONGEST_WORD = 40
_LONGEST_LABEL = 15
# An opening quote or block sign, an escape or a comment: each may be syntax, or part of the text.
_MAYBE_SYNTAX = re.compile(r"""\A["'|>]|\\|\s#""")
_EXAMPLE = re.compile(r"<example>(?:(?!</?example>).)*+</example>", re.DOTALL)
_LATER_KEY = re.compile(r"\n[ \t]*+[\w.-]++[ \t]*+:[ \t]++\S|\n[a-z][\w.-]*+:")


def shapes_in(text: str) -> Shapes:
    """Nested keys are left out, as is everything in a text that cannot be read."""
    try:
        entries = Head(text, Dialect.RARE).entries if len(text) <= MAX_FILE_BYTES else {}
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


def further_keys(shapes: Shapes, declared: Sequence[Key], familiar: Sequence[Key]) -> Iterator[Key]:
    """A familiar key gets the field that is ready for it, if that can hold what the file has there."""
    ready = {key.path[0]: key for key in familiar}
    taken = {*COMMON_FIELD, *BLOCKS, *(key.field.name for key in (*declared, *familiar))}
    for written, kind in shapes:
        key = ready.get(written)
        if key and (key.field.is_list or kind not in (Kind.WORDS, Kind.SENTENCES)):
            is_long = kind is Kind.PROSE and not key.field.is_list
            yield replace(key, field=replace(key.field, kind=kind)) if is_long else key
            continue
        # A native name would give it a meaning that it does not have.
        name = written.replace(".", "_")
        while name in taken:
            name = f"own_{name}"
        taken.add(name)
        label, help = shortened(written, _LONGEST_LABEL), f"The file's own `{shortened(written)}`."
        field = own(name, label, kind, help, MORE, aliases=() if name == written else (written,))
        yield Key(field, (written,), Spelling.AS_BEFORE)


NAME = Key(native("name", "name", "What it is called."), ("name",))
DESCRIPTION = Key(
    own("description", "Description", Kind.LINE, "What it is for, in a line."), ("description",)
)
MODEL = Key(native("capabilities.model", "model", "The model that its host should run it on."), ("model",))
TOOLS = Key(
    native(TOOLSET, "tools", "The tools it may use. On an empty list, ctrl+r switches none and every tool."),
    ("tools",),
    Spelling.COMMAS,
)
TONE = Key(
    native("tone", "tone", "How it sounds, such as: warm, direct.", section=MORE),
    ("tone",),
    Spelling.COMMAS,
    when_empty="",
)
EMOJI = Key(native("presentation.emoji", "emoji", "Shown beside its name.", rule=None), ("emoji",))


def under_more(*keys: Key) -> tuple[Key, ...]:
    return tuple(replace(key, field=replace(key.field, section=MORE)) for key in keys)


class ParsedMarkdown(ParsedFrontMatter):
    def findings(self) -> Iterator[Finding]:
        yield from super().findings()
        literals = [
            section.root.pairs[0] for section in self.head.sections if section.is_literal and section.root
        ]
        names = {entry.key: name for name, entry in self.written.items()}
        for key, value in literals:
            written = self.text[value.start : value.end]
            gap = " " if self.text[value.start - 1] == ":" else ""
            spelling = gap + Speller(self.text, self.encoding).double_quoted(value.text)
            is_clear = _is_clearly_text(key.text, written)
            fix = Fix("Put quotes around it", Patch(value.start, value.end, spelling), certain=is_clear)
            message = f"{key.text} is not valid YAML, so not every reader takes it; put quotes around it"
            yield self.finding("invalid-yaml", key.start, message, names.get(key), fix)
        if (fault := self.head.fault) and not literals:
            yield Finding("invalid-yaml", fault.message, fault.line or 1, column=fault.column)


class MarkdownFormat(Format):
    """Its fields are the declared ones, plus the other keys in the file's front matter."""

    name = "markdown"
    title = "a Markdown prompt"
    label = "Prompt"
    summary = "plain Markdown"
    file_name = "prompt.md"
    patterns = ("*.md", "*.markdown", "*.txt")
    language = "markdown"
    export_path = "{}.md"
    is_common = True
    notes = {MORE: "From the file's front matter. None of it is in the prompt."}
    body_help = "The whole system prompt."
    declared: Sequence[Key] = ()
    """The keys that are fields in every file of this kind."""
    familiar: Sequence[Key] = (NAME, DESCRIPTION, *under_more(MODEL, TOOLS, TONE, EMOJI))
    """The keys with a known meaning that are fields where the file has them."""

    def __init__(self, shapes: Shapes = ()) -> None:
        written = {key.path[0] for key in self.declared}
        self.shapes = tuple(shape for shape in shapes if shape[0] not in written)
        self.keys = (*self.declared, *further_keys(self.shapes, self.declared, self.familiar))
        fields = sorted((key.field for key in self.keys), key=lambda f: (f.section == MORE, f.name != "name"))
        self.fields = (
            *(field for field in fields if field.section == "Core"),
            body_field(self.body_help),
            *(field for field in fields if field.section != "Core"),
        )

    def __eq__(self, other: object) -> bool:
        return isinstance(other, MarkdownFormat) and type(other) is type(self) and other.shapes == self.shapes

    def __hash__(self) -> int:
        return hash((type(self), self.shapes))

    @classmethod
    def folder_files(cls) -> tuple[str, ...]:
        return ()

    @classmethod
    def recognises(cls, probe: FileProbe) -> bool:
        """Never: most Markdown files are not prompts, so a search must not list them."""
        return False

    @classmethod
    def may_be(cls, probe: FileProbe) -> bool:
        is_text = bool(probe.text) or not (probe.content or b"").strip()
        return is_text and MarkdownFormat.matches(probe.path.name) and cls.fits(probe)

    @classmethod
    def for_file(cls, probe: FileProbe) -> Self:
        return cls(shapes_in(probe.text))

    def read(self, text: str, encoding: Encoding) -> ParsedText:
        return ParsedMarkdown(text, encoding, self.keys)

    def default_text(self) -> str:
        return ""

    def prompt(self, values: Values) -> Prompt:
        return body_prompt(values)


def _is_clearly_text(key: str, written: str) -> bool:
    """Return whether a value that is not valid YAML can only mean the text as it is typed."""
    if _MAYBE_SYNTAX.search(written):
        return False
    if key == "description":
        # Outside an example, a line such as `owner: me` may be the next key.
        return not _LATER_KEY.search(_EXAMPLE.sub("", written))
    # Over several lines or in brackets, it may be a list or a block with a mistake in it.
    return "\n" not in written and not written.startswith(("[", "{"))
