"""Any prompt in Markdown or plain text. The other kinds build on it."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

from persona_tui.formats.base import Finding, Fix, Format, Reading
from persona_tui.formats.encoding import TextForm
from persona_tui.formats.front_matter.keys import Key, Spelling, body_field, native, own
from persona_tui.formats.front_matter.reading import FrontMatterReading, body_prompt
from persona_tui.formats.markdown.more import MORE, Shapes, further_keys
from persona_tui.formats.patch import Patch
from persona_tui.formats.yaml_text.scalars import Speller
from persona_tui.model.fields import TOOLSET, Kind, Values
from persona_tui.model.prompt import Prompt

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


class MarkdownReading(FrontMatterReading):
    def findings(self) -> Iterator[Finding]:
        yield from super().findings()
        literals = [
            section.root.pairs[0] for section in self.head.sections if section.is_literal and section.root
        ]
        names = {entry.key: name for name, entry in self.written.items()}
        for key, value in literals:
            written = self.text[value.start : value.end]
            gap = " " if self.text[value.start - 1] == ":" else ""
            spelling = gap + Speller(self.text, self.form).double_quoted(value.text)
            # Over several lines or in brackets, it may be a list or a block that has gone wrong.
            is_text = key.text == "description" or not ("\n" in written or written.startswith(("[", "{")))
            fix = Fix("Put quotes around it", Patch(value.start, value.end, spelling), certain=is_text)
            message = f"{key.text} is not valid YAML, so not every reader takes it; put quotes around it"
            yield self.finding("invalid-yaml", key.start, message, names.get(key), fix)
        if (fault := self.head.fault) and not literals:
            yield Finding("invalid-yaml", fault.message, fault.line or 1, column=fault.column)


class Plain(Format):
    """Made for one set of further keys, and equal to any other made for the same."""

    name = "markdown"
    title = "a Markdown prompt"
    language = "markdown"
    file_name = "prompt.md"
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
        return isinstance(other, Plain) and type(other) is type(self) and other.shapes == self.shapes

    def __hash__(self) -> int:
        return hash((type(self), self.shapes))

    def read(self, text: str, form: TextForm) -> Reading:
        return MarkdownReading(text, form, self.keys)

    def default_text(self) -> str:
        return ""

    def prompt(self, values: Values) -> Prompt:
        return body_prompt(values)
