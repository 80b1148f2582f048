"""A SOUL.md and its IDENTITY.md, parsed from the one text that joins them.

The checks are imported on first use, so that a command that only reads starts quickly.
"""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace

from persona_tui.formats.bundle import BundledFile
from persona_tui.formats.front_matter_keys import Key
from persona_tui.formats.markdown.parsing import ParsedMarkdown
from persona_tui.formats.parsed_text import ParsedText
from persona_tui.formats.soul.files import BUNDLE, IDENTITY, SOUL
from persona_tui.formats.soul.identity import (
    FIELD_OF_LABEL,
    LABEL_OF_FIELD,
    IdentityLine,
    identity_lines,
    with_label,
)
from persona_tui.model.encoding import Encoding
from persona_tui.model.errors import PersonaError
from persona_tui.model.fields import Values
from persona_tui.model.findings import Finding, Fix, utf8_fix
from persona_tui.model.key_data import KeyData
from persona_tui.model.lint_rules import LintRule
from persona_tui.model.patches import Patch
from persona_tui.syntax.yaml_tree import refuse_nul

_ABSENT = BundledFile("", 0)


class ParsedSoul(ParsedText):
    """An identity field is kept in IDENTITY.md, unless it is only in the front matter of SOUL.md."""

    def __init__(self, text: str, encoding: Encoding, keys: Sequence[Key]) -> None:
        self.text = text
        self.encoding = encoding
        refuse_nul(text)
        self._files = BUNDLE.split(text)
        self.identity = self._files.get(IDENTITY, _ABSENT)
        soul_file = self._files.get(SOUL, _ABSENT)
        self._soul_start = soul_file.start
        self._lines_above_soul = text.count("\n", 0, soul_file.start)
        try:
            self.soul = ParsedMarkdown(soul_file.text, encoding, keys)
        except PersonaError as error:
            error.line = (error.line or 1) + self._lines_above_soul
            raise
        self.may_refuse = self.soul.may_refuse

        self._field_lines: dict[str, IdentityLine] = {}
        """The last line of IDENTITY.md that sets each field."""
        for line in identity_lines(self.identity.text):
            if line.value:
                self._field_lines[FIELD_OF_LABEL[line.label]] = line

        values = dict(self.soul.values)
        spans = {}
        for name, (start, end) in self.soul.spans.items():
            spans[name] = (soul_file.start + start, soul_file.start + end)
        for name, line in self._field_lines.items():
            values[name] = line.value
            spans[name] = (self.identity.start + line.start, self.identity.start + line.end)
        self.values = values
        self.spans = spans

    def key_data(self) -> KeyData:
        keys = self.soul.key_data()
        keys[IDENTITY] = {line.label: line.value for line in self._field_lines.values()}
        keys["#"] = "\n".join(comment.lstrip("# ") for comment in self.soul.front.comments()) or None
        return keys

    def doubts(self) -> Iterator[str]:
        return self.soul.doubts()

    def other_prose(self) -> Mapping[str, str]:
        return {IDENTITY: self.identity.text}

    def write(self, changes: Values) -> "ParsedSoul":
        texts = {name: file.text for name, file in self._files.items()}
        soul_changes = {name: value for name, value in changes.items() if self._is_in_soul(name)}
        if soul_changes:
            texts[SOUL] = self.soul.write(soul_changes).text
        for name, label in LABEL_OF_FIELD.items():
            # A field that both files set is changed in both.
            is_only_in_soul = name in soul_changes and name not in self._field_lines
            if name not in changes or is_only_in_soul:
                continue
            value = str(changes[name] or "").strip()
            if value or IDENTITY in texts:
                texts[IDENTITY] = with_label(texts.get(IDENTITY, ""), label, value)
        return ParsedSoul(BUNDLE.join(texts), self.encoding, self.soul.keys)

    def extras(self) -> Mapping[str, str]:
        extras = dict(self.soul.extras())
        for line in identity_lines(self.identity.text):
            if line.is_prose:
                prose = line.text.strip()
                extras[prose] = prose
        return extras

    def findings(self) -> Iterator[Finding]:
        from persona_tui.formats.soul.checks import empty_soul_findings, identity_findings

        yield from self._encoding_findings(SOUL, self.encoding, companion=None)
        yield from self._encoding_findings(IDENTITY, self.encoding.of(IDENTITY), companion=IDENTITY)
        for finding in self.soul.findings():
            line = finding.line + self._lines_above_soul
            yield replace(finding, line=line, fix=self._in_joined_text(finding.fix))
        yield from empty_soul_findings(self)
        yield from identity_findings(self, self.identity, self._field_lines)

    def _is_in_soul(self, field: str) -> bool:
        return field not in LABEL_OF_FIELD or self.soul.values[field] is not None

    def _encoding_findings(self, name: str, encoding: Encoding, companion: str | None) -> Iterator[Finding]:
        if encoding.codec != "utf-8" and name in self._files:
            message = f"{name} is {encoding.name}, which its runtime would garble; save it as UTF-8"
            fix = utf8_fix(self.encoding, companion)
            yield self.finding(LintRule.ENCODING, self._files[name].start, message, fix=fix)

    def _in_joined_text(self, fix: Fix | None) -> Fix | None:
        """Move the offsets of a fix for SOUL.md to where that file is in the joined text."""
        if fix is None or fix.patch is None:
            return fix
        start, end, text = fix.patch
        return replace(fix, patch=Patch(start + self._soul_start, end + self._soul_start, text))
