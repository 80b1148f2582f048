"""The format of a plain Markdown prompt, and the base class of the other Markdown formats."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Self

from persona_tui.formats.base import Format
from persona_tui.formats.body import body_field, body_prompt
from persona_tui.formats.export_option import ExportOption
from persona_tui.formats.file_probe import FileProbe
from persona_tui.formats.front_matter_keys import Key
from persona_tui.formats.layout import FileLayout
from persona_tui.formats.markdown.extra_keys import KeyKinds, extra_keys, key_kinds
from persona_tui.formats.markdown.keys import (
    DESCRIPTION,
    EMOJI,
    EXTRA_SECTION,
    MODEL,
    NAME,
    PROMPT_SECTION,
    SETTINGS,
    TONE,
    TOOLS,
    in_extra_section,
)
from persona_tui.formats.markdown.parsing import ParsedMarkdown
from persona_tui.formats.parsed_text import ParsedText
from persona_tui.model.encoding import Encoding
from persona_tui.model.fields import PROSE, Field, Values
from persona_tui.model.prompt import Prompt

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
    """The keys that are fields in every file of this format."""
    known: Sequence[Key] = (NAME, DESCRIPTION, *in_extra_section(MODEL, TOOLS, TONE, EMOJI))
    """The keys with a known meaning. Each is a field only in a file that has it."""

    def __init__(self, kinds: KeyKinds = ()) -> None:
        declared_names = {key.path[0] for key in self.declared}
        self.kinds = tuple((name, kind) for name, kind in kinds if name not in declared_names)
        self.keys = (*self.declared, *extra_keys(self.kinds, self.declared, self.known))
        fields = [key.field for key in self.keys]
        fields.append(body_field(self.body_help))
        fields.sort(key=_form_order)
        self.fields = [_with_section(field) for field in fields]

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
        return cls(key_kinds(probe.text))

    def read(self, text: str, encoding: Encoding) -> ParsedText:
        return ParsedMarkdown(text, encoding, self.keys)

    def default_text(self) -> str:
        return ""

    def prompt(self, values: Values) -> Prompt:
        return body_prompt(values)


def _form_order(field: Field) -> tuple[bool, ...]:
    """Sort the name, the description and the prose first, and the extra keys last."""
    return (
        field.name != "name",
        field.name != "description",
        field.name != PROSE,
        field.section == EXTRA_SECTION,
    )


def _with_section(field: Field) -> Field:
    # The description decides when an agent is called, so it stays in view above the prompt.
    if field.name in (PROSE, "description"):
        return replace(field, section=PROMPT_SECTION)
    return replace(field, section=SETTINGS)
