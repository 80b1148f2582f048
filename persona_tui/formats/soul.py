"""A SOUL.md with its IDENTITY.md, as OpenClaw and Hermes keep them."""

import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from itertools import pairwise
from typing import NamedTuple, Self

from persona_tui.formats import bundle
from persona_tui.formats.base import FileProbe, Finding, Fix, ParsedText, utf8_fix
from persona_tui.formats.markdown import (
    DESCRIPTION,
    EMOJI,
    MODEL,
    NAME,
    TONE,
    TOOLS,
    MarkdownFormat,
    ParsedMarkdown,
    under_more,
)
from persona_tui.formats.syntax.front_matter_fields import Key, body_prompt, native, own, unheld
from persona_tui.formats.text import Encoding, LineNumbers, Patch, patched
from persona_tui.model.errors import PersonaError, error_at
from persona_tui.model.fields import PROSE, Kind, Values
from persona_tui.model.prompt import Part, Prompt

LABELS = ("name", "emoji", "creature", "vibe", "theme", "avatar")

_SIGNS = "*_`"
_MARGIN = _SIGNS + " \t\r\f\v\xa0\u3000\ufeff"
_LINE = re.compile(r"^.+", re.MULTILINE)
_LABEL = re.compile(r"(\s*+-?[*_`\s]*+)((?:[*_`]*+[A-Za-z])++)([*_`\s]*+:[*_`]*+)")
_HINTS = {
    "not set yet",
    "pick something you like",
    "ai? robot? familiar? ghost in the machine? something weirder?",
    "how do you come across? sharp? warm? chaotic? calm?",
    "your signature - pick one that feels right",
    "workspace-relative path, http(s) url, or data uri",
}


class Line(NamedTuple):
    text: str
    start: int
    label: str = ""
    """In lower case, if it is one of LABELS."""
    value: str = ""
    """Empty if it is not set."""
    before: str = ""
    after: str = ""
    """`before` and `after` decorate the label."""

    @property
    def end(self) -> int:
        return self.start + len(self.text.rstrip("\r"))

    @property
    def value_start(self) -> int:
        return self.start + len(self.text) - len(self.text.partition(":")[2].lstrip(_MARGIN))

    @property
    def is_prose(self) -> bool:
        """Whether it says something that is no field: not a heading, a rule or a hint."""
        words = self.text.strip(_MARGIN + "-")
        return not (self.label or not words or words.startswith("#") or _is_hint(words))


def lines_in(text: str) -> Iterator[Line]:
    for found in _LINE.finditer(text):
        label, colon, rest = found[0].partition(":")
        word = re.sub(f"[{_SIGNS}]", "", label.strip().removeprefix("-")).strip().lower()
        parts = _LABEL.match(found[0]) if colon and word in LABELS else None
        if parts:
            value = rest.strip(_MARGIN)
            yield Line(found[0], found.start(), word, "" if _is_hint(value) else value, parts[1], parts[3])
        else:
            yield Line(found[0], found.start())


def settings_in(text: str) -> dict[str, Line]:
    return {line.label: line for line in lines_in(text) if line.value}


def with_label(text: str, label: str, value: str) -> str:
    """An empty value removes every line that sets the label, or an earlier one would count instead."""
    lines = [line for line in lines_in(text) if line.label]
    own = [line for line in lines if line.label == label]
    setters = [line for line in own if line.value]
    if not value:
        return patched(text, (Patch(line.start, line.start + len(line.text) + 1, "") for line in setters))
    _refuse_unreadable(label, value)
    if setters:
        line = setters[-1]
        patch = Patch(line.value_start, line.value_start + len(line.value), value)
    elif own:
        line = own[-1]
        patch = Patch(
            line.start + line.text.index(":") + len(line.after.partition(":")[2]) + 1, line.end, f" {value}"
        )
    elif lines:
        at = _end_of_item(text, like := lines[-1])
        patch = Patch(at, at, f"\n{like.before}{label.capitalize()}{like.after} {value}")
    else:
        gap = "" if not text or text.endswith("\n\n") else "\n" if text.endswith("\n") else "\n\n"
        patch = Patch(len(text), len(text), f"{gap}- {label.capitalize()}: {value}\n")
    return patched(text, [patch])


def _end_of_item(text: str, line: Line) -> int:
    """Past the indented lines under it, such as its hint."""
    indented = re.compile(r"(?:\n[ \t]++\S.*+)*+").match(text, line.start + len(line.text))
    assert indented
    return indented.end()


def _refuse_unreadable(label: str, value: str) -> None:
    if "\n" in value or "\r" in value:
        raise unheld(label, "IDENTITY.md is read line by line", "keep it to one line")
    if value != value.strip(_MARGIN):
        raise unheld(label, "OpenClaw strips *, _ and ` from its ends", "leave them out")
    if _is_hint(value):
        raise unheld(label, "OpenClaw takes these words to mean that it is not set", "reword it")


def _is_hint(value: str) -> bool:
    words = value[1:-1] if value.startswith("(") and value.endswith(")") else value
    return " ".join(re.sub("[–—]", "-", words).lower().split()) in _HINTS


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


class ParsedSoul(ParsedText):
    """An identity field is in IDENTITY.md, unless only the front matter of SOUL.md has it."""

    def __init__(self, text: str, encoding: Encoding, keys: Sequence[Key]) -> None:
        self.text, self.encoding, self.lines = text, encoding, LineNumbers(text)
        if "\0" in text:
            raise error_at(text, text.index("\0"), "a NUL byte is not text", "remove it")
        self.members = bundle.split(text, FILES)
        soul, self.identity = (self.members.get(name, bundle.Member("", 0)) for name in FILES)
        self.soul_start, self.lines_above = soul.start, text.count("\n", 0, soul.start)
        try:
            self.soul = ParsedMarkdown(soul.text, encoding, keys)
        except PersonaError as error:
            error.line = (error.line or 1) + self.lines_above
            raise
        self.settings = {_FIELD_OF[label]: line for label, line in settings_in(self.identity.text).items()}
        self.values = {**self.soul.values, **{name: line.value for name, line in self.settings.items()}}
        self.spans = {
            **{name: (a + soul.start, b + soul.start) for name, (a, b) in self.soul.spans.items()},
            **{name: self._span(line) for name, line in self.settings.items()},
        }
        self.may_refuse = self.soul.may_refuse

    def write(self, changes: Values) -> "ParsedSoul":
        texts = {name: member.text for name, member in self.members.items()}
        in_soul = {n: v for n, v in changes.items() if n not in _LABEL_OF or self.soul.values[n] is not None}
        if in_soul:
            texts[SOUL] = self.soul.write(in_soul).text
        for name, label in _LABEL_OF.items():
            if name in changes and (name in self.settings or name not in in_soul):
                value = str(changes[name] or "").strip()
                if value or IDENTITY in texts:
                    texts[IDENTITY] = with_label(texts.get(IDENTITY, ""), label, value)
        return ParsedSoul(bundle.join(texts, FILES), self.encoding, self.soul.keys)

    def extras(self) -> Mapping[str, str]:
        prose = (line.text.strip() for line in lines_in(self.identity.text) if line.is_prose)
        return {**self.soul.extras(), **{line: line for line in prose}}

    def findings(self) -> Iterator[Finding]:
        for name, encoding in ((SOUL, self.encoding), (IDENTITY, self.encoding.of(IDENTITY))):
            if encoding.codec != "utf-8" and name in self.members:
                fix = utf8_fix(self.encoding, None if name == SOUL else name)
                message = f"{name} is {encoding.name}, which its runtime would garble; save it as UTF-8"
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


class SoulFormat(MarkdownFormat):
    title = "a SOUL.md"
    label = "SOUL.md"
    summary = "for OpenClaw and Hermes"
    file_name = SOUL
    is_name_conclusive = True
    files = FILES
    hidden_folders = (".hermes", ".openclaw")
    private_files = ("USER.md", "MEMORY.md")
    export_path = "{}/SOUL.md"
    notes = {
        **MarkdownFormat.notes,
        "Identity": "Kept in IDENTITY.md, which OpenClaw reads and Hermes does not.",
    }
    caveat = (
        "Approximate: only IDENTITY.md's fields are shown. OpenClaw sends all of it; Hermes, SOUL.md alone."
    )
    body_help = "The text of SOUL.md: who the agent is, in free Markdown."
    declared = tuple(Key(replace(field, in_prompt=True), (_LABEL_OF[field.name],)) for field in _FIELDS)
    familiar = under_more(DESCRIPTION, MODEL, TOOLS, TONE)

    @classmethod
    def folder_files(cls) -> tuple[str, ...]:
        return SOUL, SOUL.lower()

    @classmethod
    def recognises(cls, probe: FileProbe) -> bool:
        """Other runtimes have a SOUL.md too. Their formats are asked before this one."""
        return cls.fits(probe)

    @classmethod
    def fits(cls, probe: FileProbe) -> bool:
        # In lower case, identity.md is more likely a page about logging in, and soul.md can name an agent.
        name, folders = probe.path.name, pairwise(probe.path.parent.parts)
        is_agent = any(pair in ((".claude", "agents"), (".claude", "output-styles")) for pair in folders)
        return name in FILES or (name.lower() == SOUL.lower() and not is_agent)

    @classmethod
    def for_file(cls, probe: FileProbe) -> Self:
        if probe.path.name == IDENTITY:
            probe = FileProbe(probe.path, probe.sibling(SOUL) or probe.sibling(SOUL.lower()))
        return super().for_file(probe)

    def read(self, text: str, encoding: Encoding) -> ParsedSoul:
        return ParsedSoul(text, encoding, self.keys)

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
