"""A SOUL.md with its IDENTITY.md, as OpenClaw and Hermes keep them."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from itertools import pairwise

from persona_tui.formats import bundle
from persona_tui.formats.base import Finding, Fix, Reading, utf8_fix
from persona_tui.formats.encoding import TextForm
from persona_tui.formats.front_matter.keys import Key, native, own
from persona_tui.formats.front_matter.reading import body_prompt
from persona_tui.formats.markdown.identity import LABELS, Line, lines_in, settings_in, with_label
from persona_tui.formats.markdown.plain import (
    DESCRIPTION,
    EMOJI,
    MODEL,
    NAME,
    TONE,
    TOOLS,
    MarkdownReading,
    Plain,
    under_more,
)
from persona_tui.formats.patch import LineNumbers, Patch
from persona_tui.model.errors import PersonaError, error_at
from persona_tui.model.fields import PROSE, Kind, Values
from persona_tui.model.prompt import Part, Prompt

FILES = SOUL, IDENTITY = ("SOUL.md", "IDENTITY.md")

_FIELDS = (
    NAME.field,
    replace(EMOJI.field, section="Core"),
    own("creature", "Creature", Kind.LINE, "What it is, such as a robot or a familiar.", "Identity"),
    own("vibe", "Vibe", Kind.LINE, "How it comes across, such as sharp or calm.", "Identity"),
    own("theme", "Theme", Kind.LINE, "Its motif, such as a helpful sloth.", "Identity"),
    native(
        "presentation.avatar_url", "avatar", "A path or URL. It is never fetched here.", section="Identity"
    ),
)
_LABEL_OF = {field.name: label for field, label in zip(_FIELDS, LABELS, strict=True)}
_FIELD_OF = {label: name for name, label in _LABEL_OF.items()}


class SoulReading(Reading):
    """An identity field is in IDENTITY.md, unless only the front matter of SOUL.md has it."""

    def __init__(self, text: str, form: TextForm, keys: Sequence[Key]) -> None:
        self.text, self.form, self.lines = text, form, LineNumbers(text)
        if "\0" in text:
            raise error_at(text, text.index("\0"), "a NUL byte is not text", "remove it")
        self.members = bundle.split(text, FILES)
        soul, self.identity = (self.members.get(name, bundle.Member("", 0)) for name in FILES)
        self.soul_start, self.lines_above = soul.start, text.count("\n", 0, soul.start)
        try:
            self.soul = MarkdownReading(soul.text, form, keys)
        except PersonaError as error:
            error.line = (error.line or 1) + self.lines_above
            raise
        self.settings = {_FIELD_OF[label]: line for label, line in settings_in(self.identity.text).items()}
        self.values = {**self.soul.values, **{name: line.value for name, line in self.settings.items()}}
        self.spans = {
            **{name: (a + soul.start, b + soul.start) for name, (a, b) in self.soul.spans.items()},
            **{name: self._span(line) for name, line in self.settings.items()},
        }
        self.fragile = self.soul.fragile

    def write(self, changes: Values) -> "SoulReading":
        texts = {name: member.text for name, member in self.members.items()}
        in_soul = {n: v for n, v in changes.items() if n not in _LABEL_OF or self.soul.values[n] is not None}
        if in_soul:
            texts[SOUL] = self.soul.write(in_soul).text
        for name, label in _LABEL_OF.items():
            if name in changes and (name in self.settings or name not in in_soul):
                value = str(changes[name] or "").strip()
                if value or IDENTITY in texts:
                    texts[IDENTITY] = with_label(texts.get(IDENTITY, ""), label, value)
        return SoulReading(bundle.join(texts, FILES), self.form, self.soul.keys)

    def extras(self) -> Mapping[str, str]:
        prose = (line.text.strip() for line in lines_in(self.identity.text) if line.is_prose)
        return {**self.soul.extras(), **{line: line for line in prose}}

    def findings(self) -> Iterator[Finding]:
        for name, form in ((SOUL, self.form), (IDENTITY, self.form.of(IDENTITY))):
            if form.encoding != "utf-8" and name in self.members:
                fix = utf8_fix(self.form, None if name == SOUL else name)
                message = f"{name} is {form.encoding_name}, which its runtime would garble; save it as UTF-8"
                yield Finding("encoding", message, self.lines.at(self.members[name].start), fix=fix)
        for finding in self.soul.findings():
            yield replace(finding, line=finding.line + self.lines_above, fix=self._moved(finding.fix))
        yield from self._identity_findings()

    def _moved(self, fix: Fix | None) -> Fix | None:
        if not (fix and (patch := fix.patch)):
            return fix
        return replace(
            fix, patch=Patch(patch.start + self.soul_start, patch.end + self.soul_start, patch.text)
        )

    def _identity_findings(self) -> Iterator[Finding]:
        lines = list(lines_in(self.identity.text))
        for name, last in self.settings.items():
            if any(line.label == last.label and line.value not in ("", last.value) for line in lines):
                message = f"{last.label} is set more than once, and only this last line counts; keep one"
                yield Finding("repeated-label", message, self.lines.at(self._span(last)[0]), name)
        stranded = {
            line.label: (line, below)
            for line, below in pairwise(lines)
            if line.label and _FIELD_OF[line.label] not in self.settings and below.is_prose
            if below.start == line.start + len(line.text) + 1 and ":" not in below.text.partition("://")[0]
        }
        for label, (line, below) in stranded.items():
            message = f"OpenClaw does not read a value on the line below its label; put it after `{label}:`"
            patch = Patch(self._span(line)[1], self._span(below)[1], f" {below.text.strip()}")
            fix = Fix("Join the lines", patch, certain=False)
            yield Finding("value-below-label", message, self.lines.at(patch.start), _FIELD_OF[label], fix=fix)

    def _span(self, line: Line) -> tuple[int, int]:
        return self.identity.start + line.start, self.identity.start + line.end


class Soul(Plain):
    title = "a SOUL.md"
    file_name = SOUL
    files = FILES
    notes = {**Plain.notes, "Identity": "Kept in IDENTITY.md, which OpenClaw reads and Hermes does not."}
    caveat = (
        "Approximate: only IDENTITY.md's fields are shown. OpenClaw sends all of it; Hermes, SOUL.md alone."
    )
    body_help = "The text of SOUL.md: who the agent is, in free Markdown."
    declared = tuple(Key(replace(field, in_prompt=True), (_LABEL_OF[field.name],)) for field in _FIELDS)
    familiar = under_more(DESCRIPTION, MODEL, TOOLS, TONE)

    def read(self, text: str, form: TextForm) -> SoulReading:
        return SoulReading(text, form, self.keys)

    def prompt(self, values: Values) -> Prompt:
        soul = body_prompt(values)
        identity = [
            Part(label.capitalize(), f"- {label.capitalize()}: {values[name]}", name)
            for name, label in _LABEL_OF.items()
            if values[name]
        ]
        if not identity:
            return soul
        return Prompt(
            (
                _heading("# Project Context"),
                *((_heading(f"## {SOUL}"), *soul.parts) if values[PROSE] else ()),
                _heading(f"## {IDENTITY}"),
                replace(identity[0], opens_section=True),
                *identity[1:],
            )
        )


def _heading(text: str) -> Part:
    return Part(text.lstrip("# "), text, opens_section=True)
