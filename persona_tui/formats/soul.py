"""A SOUL.md with its IDENTITY.md, and how OpenClaw and Hermes put them into the prompt."""

import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from itertools import pairwise
from pathlib import PurePath
from typing import NamedTuple, Self

from persona_tui.formats import markdown
from persona_tui.formats.base import PersonaState
from persona_tui.formats.bundle import Bundle, BundledFile
from persona_tui.formats.export_option import ExportOption
from persona_tui.formats.file_probe import FileProbe
from persona_tui.formats.front_matter_fields import cannot_hold_error
from persona_tui.formats.front_matter_keys import Key, common_key, custom_key
from persona_tui.formats.layout import FileLayout
from persona_tui.formats.markdown import MarkdownFormat, ParsedMarkdown, in_extra_section
from persona_tui.formats.parsed_text import ParsedText
from persona_tui.formats.places import without_archive
from persona_tui.model.encoding import Encoding
from persona_tui.model.errors import PersonaError
from persona_tui.model.fields import PROSE, Kind, Values
from persona_tui.model.findings import Finding, Fix, utf8_fix
from persona_tui.model.lint_rules import LintRule
from persona_tui.model.patches import Patch, patched
from persona_tui.model.prompt import Cut, Part, Prompt
from persona_tui.model.request import Chat, Request
from persona_tui.model.text import quoted
from persona_tui.syntax.yaml_tree import refuse_nul

# The prompt, and where a long file is cut

AGENTS, SOUL, IDENTITY = "AGENTS.md", "SOUL.md", "IDENTITY.md"
_LIMIT = 20_000
"""The most characters of one file that either runtime sends, by default."""


class File(NamedTuple):
    name: str
    text: str
    field: str | None = None
    """The field that the preview leads to. None if the file is not edited here."""
    newline: str = "\n"


def openclaw_prompt(files: Sequence[File]) -> Prompt:
    """Return each file whole, front matter and all. A SOUL.md on its own needs no heading."""
    present = [file._replace(text=file.text.rstrip()) for file in files if file.text.strip()]
    has_headings = any(file.name != SOUL for file in present)
    parts = [_heading("# Project Context")] if has_headings else []
    for file in present:
        if has_headings:
            parts.append(_heading(f"## {file.name}"))
        parts.append(Part(file.name, file.text, file.field, opens_section=True, cut=_openclaw_cut(file)))
    return Prompt(tuple(parts))


def hermes_prompt(soul: str) -> Prompt:
    text, cut = soul.strip(), None
    if len(text) > _LIMIT:
        marker = f"\n\n[...truncated {SOUL}...]\n\n"
        cut = Cut(
            _LIMIT * 70 // 100, len(text) - _LIMIT * 20 // 100, _reason("Hermes", SOUL, len(text)), marker
        )
    return Prompt((Part(SOUL, text, PROSE, cut=cut),) if text else ())


def _openclaw_cut(file: File) -> Cut | None:
    # JavaScript counts UTF-16 units, so an emoji is two characters, and so is a CRLF.
    units = file.text.replace("\n", file.newline).encode("utf-16-le", "replace")
    size = len(units) // 2
    if size <= _LIMIT:
        return None
    if file.name == AGENTS:  # The rest of its room goes to a digest of the rules, which is not shown.
        head, tail = _LIMIT * 45 // 100, _LIMIT * 15 // 100
    else:
        room = _LIMIT - len(_marker(file.name, _LIMIT, _LIMIT // 4, size))
        head, tail = room * 3 // 4, room // 4

    def characters(some_units: bytes) -> int:
        return len(some_units.decode("utf-16-le", "ignore").replace(file.newline, "\n"))

    start, end = characters(units[: 2 * head]), len(file.text) - characters(units[-2 * tail :])
    return Cut(start, end, _reason("OpenClaw", file.name, size), _marker(file.name, head, tail, size))


def _marker(name: str, head: int, tail: int, size: int) -> str:
    kept = f"…(truncated {name}: kept {head}+{tail} chars of {size})…"
    return f"\n\n[...truncated, read {name} for full content...]\n{kept}\n\n"


def _reason(runtime: str, name: str, size: int) -> str:
    return f"{name} has {size:,} characters, so {runtime} cuts its middle; shorten it to {_LIMIT:,}"


def _heading(text: str) -> Part:
    return Part("Heading", text, opens_section=True)


# The files

FILES = (SOUL, IDENTITY)
BUNDLE = Bundle(*FILES)

_IDENTITY_KEYS = (
    markdown.NAME,
    markdown.EMOJI,
    custom_key("creature", "Creature", Kind.LINE, "What it is, such as a robot or a familiar."),
    custom_key("vibe", "Vibe", Kind.LINE, "How it comes across, such as sharp or calm."),
    custom_key("theme", "Theme", Kind.LINE, "Its motif, such as a helpful sloth."),
    common_key("presentation.avatar_url", "avatar", "A path or URL. It is never fetched here."),
)
_LABEL_OF = {key.field.name: key.path[0] for key in _IDENTITY_KEYS}
_FIELD_OF = {label: name for name, label in _LABEL_OF.items()}

_EMPHASIS = "*_`"
_TRIMMED = _EMPHASIS + " \t\r\f\v\xa0\u3000\ufeff"
_LINE = re.compile(r"^.+", re.MULTILINE)
_LABEL = re.compile(r"(\s*+-?[*_`\s]*+)((?:[*_`]*+[A-Za-z])++)([*_`\s]*+:[*_`]*+)")
_PLACEHOLDERS = {
    "not set yet",
    "pick something you like",
    "ai? robot? familiar? ghost in the machine? something weirder?",
    "how do you come across? sharp? warm? chaotic? calm?",
    "your signature - pick one that feels right",
    "workspace-relative path, http(s) url, or data uri",
}


class _Line(NamedTuple):
    text: str
    start: int
    label: str = ""
    """In lower case. Empty unless it is a label that OpenClaw reads."""
    value: str = ""
    """Empty if it is not set."""
    before: str = ""
    after: str = ""
    """`before` and `after` are the Markdown around the label, such as `- **` and `:**`."""

    @property
    def end(self) -> int:
        return self.start + len(self.text.rstrip("\r"))

    @property
    def value_start(self) -> int:
        return self.start + len(self.text) - len(self.text.partition(":")[2].lstrip(_TRIMMED))

    @property
    def is_prose(self) -> bool:
        """Whether it is ordinary text: not a field, a heading, a horizontal rule or a placeholder."""
        words = self.text.strip(_TRIMMED + "-")
        return not (self.label or not words or words.startswith("#") or _is_placeholder(words))


class ParsedSoul(ParsedText):
    """An identity field is kept in IDENTITY.md, unless it is only in the front matter of SOUL.md."""

    def __init__(self, text: str, encoding: Encoding, keys: Sequence[Key]) -> None:
        self.text = text
        self.encoding = encoding
        refuse_nul(text)
        self.members = BUNDLE.split(text)
        soul, self.identity = (self.members.get(name, BundledFile("", 0)) for name in FILES)
        self.soul_start, self.lines_above = soul.start, text.count("\n", 0, soul.start)
        try:
            self.soul = ParsedMarkdown(soul.text, encoding, keys)
        except PersonaError as error:
            error.line = (error.line or 1) + self.lines_above
            raise
        self.settings = {_FIELD_OF[line.label]: line for line in _lines_in(self.identity.text) if line.value}
        self.values = {**self.soul.values, **{name: line.value for name, line in self.settings.items()}}
        self.spans = {
            **{name: (a + soul.start, b + soul.start) for name, (a, b) in self.soul.spans.items()},
            **{name: self._span(line) for name, line in self.settings.items()},
        }
        self.may_refuse = self.soul.may_refuse

    def other_prose(self) -> Mapping[str, str]:
        return {IDENTITY: self.identity.text}

    def write(self, changes: Values) -> "ParsedSoul":
        texts = {name: member.text for name, member in self.members.items()}
        in_soul = {n: v for n, v in changes.items() if n not in _LABEL_OF or self.soul.values[n] is not None}
        if in_soul:
            texts[SOUL] = self.soul.write(in_soul).text
        for name, label in _LABEL_OF.items():
            if name in changes and (name in self.settings or name not in in_soul):
                value = str(changes[name] or "").strip()
                if value or IDENTITY in texts:
                    texts[IDENTITY] = _with_label(texts.get(IDENTITY, ""), label, value)
        return ParsedSoul(BUNDLE.join(texts), self.encoding, self.soul.keys)

    def extras(self) -> Mapping[str, str]:
        prose = (line.text.strip() for line in _lines_in(self.identity.text) if line.is_prose)
        return {**self.soul.extras(), **{line: line for line in prose}}

    def findings(self) -> Iterator[Finding]:
        for name, encoding in ((SOUL, self.encoding), (IDENTITY, self.encoding.of(IDENTITY))):
            if encoding.codec != "utf-8" and name in self.members:
                fix = utf8_fix(self.encoding, None if name == SOUL else name)
                message = f"{name} is {encoding.name}, which its runtime would garble; save it as UTF-8"
                yield self.finding(LintRule.ENCODING, self.members[name].start, message, fix=fix)
        for finding in self.soul.findings():
            yield replace(finding, line=finding.line + self.lines_above, fix=self._moved(finding.fix))
        yield from self._identity_findings()

    def _moved(self, fix: Fix | None) -> Fix | None:
        """Return a fix for SOUL.md with its offsets into the joined text."""
        if not (fix and fix.patch):
            return fix
        start, end, text = fix.patch
        return replace(fix, patch=Patch(start + self.soul_start, end + self.soul_start, text))

    def _identity_findings(self) -> Iterator[Finding]:
        lines = list(_lines_in(self.identity.text))
        for name, last in self.settings.items():
            if any(line.label == last.label and line.value not in ("", last.value) for line in lines):
                message = f"{last.label} is set more than once, and only this last line counts; keep one"
                yield self.field_finding(name, LintRule.REPEATED_LABEL, message)
        if (emoji := self.settings.get(markdown.EMOJI.field.name)) and not _is_emoji(emoji.value):
            message = f"{quoted(emoji.value)} is shown wherever the agent's emoji is; give it just the emoji"
            yield self.field_finding(markdown.EMOJI.field.name, LintRule.NOT_AN_EMOJI, message)
        split_over_lines = {}
        for line, below in pairwise(lines):
            is_unset = line.label and _FIELD_OF[line.label] not in self.settings
            is_next_line = below.start == line.start + len(line.text) + 1
            if is_unset and is_next_line and below.is_prose and ":" not in below.text.partition("://")[0]:
                split_over_lines[line.label] = line, below
        for label, (line, below) in split_over_lines.items():
            message = f"OpenClaw does not read a value on the line below its label; put it after `{label}:`"
            patch = Patch(self._span(line)[1], self._span(below)[1], f" {below.text.strip()}")
            fix = Fix("Join the lines", patch)
            yield self.finding(LintRule.VALUE_BELOW_LABEL, patch.start, message, _FIELD_OF[label], fix)

    def _span(self, line: _Line) -> tuple[int, int]:
        return self.identity.start + line.start, self.identity.start + line.end


class SoulFormat(MarkdownFormat):
    title = "a SOUL.md"
    label = "SOUL.md"
    layout = FileLayout(
        SOUL,
        patterns=markdown.PATTERNS,
        is_name_conclusive=True,
        other_folder_files=(SOUL.lower(),),
        hidden_folders=(".hermes", ".openclaw"),
        private_files=("USER.md", "MEMORY.md"),
    )
    export = ExportOption("{}/SOUL.md", "for OpenClaw and Hermes", is_common=True)
    runtime = "openclaw"
    bundle = BUNDLE
    notes = {markdown.SETTINGS: "The name, the look and the vibe are saved in IDENTITY.md, for OpenClaw."}
    caveat = "OpenClaw adds its own prompt, and the private USER.md and MEMORY.md."
    body_help = "The text of SOUL.md: who the agent is, in free Markdown."
    declared = tuple(replace(key, field=replace(key.field, in_prompt=True)) for key in _IDENTITY_KEYS)
    known = in_extra_section(markdown.DESCRIPTION, markdown.MODEL, markdown.TOOLS, markdown.TONE)

    @classmethod
    def recognises(cls, probe: FileProbe) -> bool:
        """Accept any SOUL.md. The other formats with a file of that name are asked first."""
        return cls.fits(probe)

    @classmethod
    def fits(cls, probe: FileProbe) -> bool:
        # In lower case, identity.md is more likely a page about logging in, and soul.md can name an agent.
        name, folders = probe.path.name, pairwise(without_archive(probe.path).parent.parts)
        is_agent = any(pair in ((".claude", "agents"), (".claude", "output-styles")) for pair in folders)
        return name in FILES or (name.lower() == SOUL.lower() and not is_agent)

    @classmethod
    def for_file(cls, probe: FileProbe) -> Self:
        if probe.path.name == IDENTITY:
            probe = FileProbe(probe.path, probe.sibling(SOUL) or probe.sibling(SOUL.lower()))
        return super().for_file(probe)

    def read(self, text: str, encoding: Encoding) -> ParsedSoul:
        return ParsedSoul(text, encoding, self.keys)

    def request(self, state: PersonaState, chat: Chat) -> Request:
        parsed = state.parsed
        assert isinstance(parsed, ParsedSoul)
        soul, newline = parsed.soul.text, parsed.encoding.newline
        if self._is_for_hermes:
            return Request.of(hermes_prompt(soul), chat)
        files = [
            File(AGENTS, self._agents_text()),
            File(SOUL, soul, PROSE, newline),
            File(IDENTITY, parsed.identity.text, "name", parsed.encoding.of(IDENTITY).newline),
        ]
        return Request.of(openclaw_prompt(files), chat)

    def location_findings(self) -> Iterator[Finding]:
        if self.location and (name := self.location.path.name) != SOUL and name.upper() == SOUL.upper():
            message = (
                f"where file names have case, OpenClaw and Hermes do not find {name}; rename it to {SOUL}"
            )
            yield Finding(LintRule.FILE_NAME, message)

    @property
    def _is_for_hermes(self) -> bool:
        return self.location is not None and ".hermes" in self.location.path.parts

    def _agents_text(self) -> str:
        data = self.location.sibling(AGENTS) if self.location else None
        return FileProbe(PurePath(AGENTS), data).text


def _lines_in(text: str) -> Iterator[_Line]:
    for found in _LINE.finditer(text):
        label, colon, rest = found[0].partition(":")
        word = re.sub(f"[{_EMPHASIS}]", "", label.strip().removeprefix("-")).strip().lower()
        parts = _LABEL.match(found[0]) if colon and word in _FIELD_OF else None
        if parts:
            value = rest.strip(_TRIMMED)
            yield _Line(
                found[0], found.start(), word, "" if _is_placeholder(value) else value, parts[1], parts[3]
            )
        else:
            yield _Line(found[0], found.start())


def _with_label(text: str, label: str, value: str) -> str:
    """Set a label in IDENTITY.md. An empty value removes every line that sets it, not just the last."""
    labelled = [line for line in _lines_in(text) if line.label]
    matching = [line for line in labelled if line.label == label]
    setters = [line for line in matching if line.value]
    if not value:
        return patched(text, (Patch(line.start, line.start + len(line.text) + 1, "") for line in setters))
    _refuse_unreadable(label, value)
    if setters:
        line = setters[-1]
        patch = Patch(line.value_start, line.value_start + len(line.value), value)
    elif matching:
        line = matching[-1]
        after_colon = line.start + line.text.index(":") + 1
        patch = Patch(after_colon + len(line.after.partition(":")[2]), line.end, f" {value}")
    elif labelled:
        last = labelled[-1]
        at = _end_of_item(text, last)
        patch = Patch(at, at, f"\n{last.before}{label.capitalize()}{last.after} {value}")
    else:
        while text and not text.endswith("\n\n"):
            text += "\n"
        return f"{text}- {label.capitalize()}: {value}\n"
    return patched(text, [patch])


def _end_of_item(text: str, line: _Line) -> int:
    """Return the end of a line and of the indented lines under it, such as its placeholder."""
    indented = re.compile(r"(?:\n[ \t]++\S.*+)*+").match(text, line.start + len(line.text))
    assert indented
    return indented.end()


def _refuse_unreadable(label: str, value: str) -> None:
    if "\n" in value or "\r" in value:
        raise cannot_hold_error(label, "IDENTITY.md is read line by line", "keep it to one line")
    if value != value.strip(_TRIMMED):
        raise cannot_hold_error(label, "OpenClaw strips *, _ and ` from its ends", "leave them out")
    if _is_placeholder(value):
        raise cannot_hold_error(label, "OpenClaw takes these words to mean that it is not set", "reword it")


def _is_emoji(value: str) -> bool:
    """Accept a few symbols, or a short code such as `:crab:`, but no words."""
    return bool(re.fullmatch(r":[\w+-]+:", value)) or not re.search(r"[^\W\d_]{2}", value)


def _is_placeholder(value: str) -> bool:
    words = value[1:-1] if value.startswith("(") and value.endswith(")") else value
    return " ".join(re.sub("[–—]", "-", words).lower().split()) in _PLACEHOLDERS
