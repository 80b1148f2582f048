"""What Ollama would reject, ignore or misread in a Modelfile."""

import re
from collections.abc import Iterator, Sequence

from persona_tui.formats.modelfile.characters import describe, printable, unprintable_in
from persona_tui.formats.modelfile.fields import field_set_by
from persona_tui.formats.modelfile.parameters import DEPRECATED, PARAMETERS, STOP, SYNONYMS
from persona_tui.formats.modelfile.syntax import (
    COMMENT,
    FROM,
    LICENSE,
    MESSAGE,
    MODEL_NAME,
    PARAMETER,
    REQUIRES,
    SYSTEM,
    TEMPLATE,
    ModelfileInstruction,
)
from persona_tui.formats.modelfile.template import TemplateError, check_template
from persona_tui.formats.parsed_text import ParsedText
from persona_tui.model.encoding import Encoding
from persona_tui.model.fields import MODEL
from persona_tui.model.findings import Finding, Fix, utf8_fix
from persona_tui.model.lint_rules import LintRule, Severity
from persona_tui.model.patches import Patch
from persona_tui.model.patterns import lazy_pattern
from persona_tui.model.suggestions import did_you_mean, nearest
from persona_tui.model.text import quoted

_REJECTS = "Ollama rejects this file"
_MOVE_A_COMMENT = "move a comment to its own line"
_PROSE_KEYWORDS = (SYSTEM, TEMPLATE, MESSAGE, LICENSE)

_COMMENT_START = lazy_pattern(r"[ \t]#")
_COMMENT_START_IN_PROSE = lazy_pattern(r"[ \t]#[ \t]")
_INSTRUCTION_LINE = lazy_pattern(rf"^(?:{PARAMETER}|{SYSTEM}|{MESSAGE}|{TEMPLATE}) ", re.MULTILINE)
_ESCAPE = lazy_pattern(r'\\[n"]')
_WIDE_GAP = lazy_pattern(r"[ \t]{2,}")

# A semantic version, in which the minor and patch numbers are optional.
_NUMBER = "(?:0|[1-9][0-9]*)"
_PRERELEASE_AND_BUILD = r"(?:-[0-9A-Za-z.-]+)?(?:\+[0-9A-Za-z.-]+)?"
_VERSION = lazy_pattern(rf"v?{_NUMBER}(?:\.{_NUMBER}(?:\.{_NUMBER}{_PRERELEASE_AND_BUILD})?)?")


class ModelfileChecks:
    def __init__(
        self, parsed: ParsedText, encoding: Encoding, instructions: Sequence[ModelfileInstruction]
    ) -> None:
        self.parsed = parsed
        self.text = parsed.text
        self.encoding = encoding
        self.instructions = [instruction for instruction in instructions if instruction.keyword != COMMENT]
        self._last = {(instruction.keyword, instruction.subject): instruction for instruction in instructions}

    def findings(self) -> Iterator[Finding]:
        encoding = self.encoding
        is_utf16_with_bom = encoding.codec.startswith("utf-16") and encoding.bom
        if encoding.codec != "utf-8" and not is_utf16_with_bom:
            message = f"Ollama cannot read this {encoding.name} file; save it as UTF-8"
            yield Finding(LintRule.ENCODING, message, fix=utf8_fix(encoding))
        if not self.parsed.values[MODEL]:
            message = "Ollama rejects a Modelfile that has no model; add one, as in `FROM llama3.2`"
            yield Finding(LintRule.NO_MODEL, message, field=MODEL)
        for instruction in self.instructions:
            yield from self._instruction_findings(instruction)

    def _instruction_findings(self, instruction: ModelfileInstruction) -> Iterator[Finding]:
        if self._is_replaced_later(instruction):
            name = instruction.subject or instruction.keyword
            message = f"a later {name} replaces this one; join them, or keep one"
            yield self._finding(LintRule.DUPLICATE_KEY, instruction, message)
            if instruction.keyword != PARAMETER:  # A replaced parameter must still be valid.
                return
        yield from self._gap_findings(instruction)
        if instruction.quote:
            quoting_finding = self._comment_after_quote(instruction)
        else:
            quoting_finding = self._misread_bare_value(instruction)
        if quoting_finding:
            yield quoting_finding
        if quoting_finding is None or not quoting_finding.is_error:
            yield from self._value_findings(instruction)
        yield from self._character_findings(instruction)

    def _is_replaced_later(self, instruction: ModelfileInstruction) -> bool:
        if instruction.keyword not in (SYSTEM, TEMPLATE, PARAMETER) or instruction.subject == STOP:
            return False
        return self._last[instruction.keyword, instruction.subject] is not instruction

    def _gap_findings(self, instruction: ModelfileInstruction) -> Iterator[Finding]:
        gap = _WIDE_GAP.match(self.text, instruction.start + len(instruction.keyword))
        if gap and instruction.subject:
            fix = Fix("Leave one space", Patch(gap.start(), gap.end(), " "), certain=True)
            message = f"{_REJECTS}, as more than one space follows {instruction.keyword}; leave one"
            yield self._finding(LintRule.EXTRA_SPACE, instruction, message, fix)

    def _misread_bare_value(self, instruction: ModelfileInstruction) -> Finding | None:
        keyword = instruction.keyword
        value = instruction.value
        if keyword in _PROSE_KEYWORDS:
            has_comment = _COMMENT_START_IN_PROSE.search(value)
            severity = Severity.WARNING
        else:
            has_comment = _COMMENT_START.search(value)
            severity = Severity.ERROR
        if has_comment:
            message = f"Ollama takes the `#` and what follows as part of {keyword}; {_MOVE_A_COMMENT}"
            return self._finding(LintRule.INLINE_COMMENT, instruction, message, severity=severity)
        if len(value) > 1 and value.startswith("'") and value.endswith("'"):
            message = f"Ollama keeps single quotes as part of {keyword}; use double ones"
            severity = Severity.ERROR if keyword == FROM else Severity.WARNING
            return self._finding(LintRule.SINGLE_QUOTES, instruction, message, severity=severity)
        return None

    def _comment_after_quote(self, instruction: ModelfileInstruction) -> Finding | None:
        quote_and_hash = re.compile(rf"{instruction.quote}[ \t]*#")
        match = quote_and_hash.search(
            self.text, instruction.value_start + len(instruction.quote), instruction.end
        )
        if match is None:
            return None
        rest = self.text[match.end() : instruction.end]
        if "\n" not in rest:
            return None
        # A line such as `print("a")  # why` is ordinary text, unless an instruction is among those below.
        severity = Severity.ERROR if _INSTRUCTION_LINE.search(rest) else Severity.WARNING
        message = (
            f"a comment after the closing quote leaves {instruction.keyword} open, "
            f"so it includes the lines below; {_MOVE_A_COMMENT}"
        )
        return self._finding(
            LintRule.OPEN_QUOTE, instruction, message, severity=severity, offset=match.start()
        )

    def _value_findings(self, instruction: ModelfileInstruction) -> Iterator[Finding]:
        keyword = instruction.keyword
        value = printable(instruction.value)
        if keyword == PARAMETER:
            yield from self._parameter_findings(instruction, value)
        elif keyword == FROM and value and not MODEL_NAME.fullmatch(value):
            message = f"{_REJECTS}, as {quoted(value)} is not a model's name; write one such as llama3.2"
            yield self._finding(LintRule.BAD_VALUE, instruction, message)
        elif keyword == REQUIRES and not _VERSION.fullmatch(value):
            message = f"{_REJECTS}, as {quoted(value)} is not a version; write one such as 0.14.0"
            yield self._finding(LintRule.BAD_VALUE, instruction, message)
        elif keyword == TEMPLATE:
            try:
                check_template(value)
            except TemplateError as error:
                offset = instruction.value_start + len(instruction.quote) + error.offset
                message = f"{_REJECTS}, as in its TEMPLATE {error.message}"
                yield self._finding(LintRule.BAD_TEMPLATE, instruction, message, offset=offset)

    def _parameter_findings(self, instruction: ModelfileInstruction, value: str) -> Iterator[Finding]:
        name = instruction.subject
        if name in DEPRECATED:
            message = f"Ollama no longer uses {name}; remove it"
            yield self._finding(LintRule.IGNORED_PARAMETER, instruction, message)
        elif name not in PARAMETERS:
            fix = None
            hint = "remove it"
            if meant := SYNONYMS.get(name) or nearest(name, PARAMETERS):
                start = self.text.index(name, instruction.start + len(PARAMETER))
                fix = Fix(f"Rename to {meant}", Patch(start, start + len(name), meant))
                hint = did_you_mean(meant)
            message = f"{_REJECTS}, as it has no parameter `{name}`; {hint}"
            yield self._finding(LintRule.UNKNOWN_PARAMETER, instruction, message, fix)
        elif PARAMETERS[name].value_of(value) is None:
            message = f"{_REJECTS}, as {name} cannot be {quoted(value)}; give it {PARAMETERS[name].wanted}"
            yield self._finding(LintRule.BAD_VALUE, instruction, message)

    def _character_findings(self, instruction: ModelfileInstruction) -> Iterator[Finding]:
        keyword = instruction.keyword
        start = instruction.value_start
        written = self.text[start : instruction.end]
        escape = _ESCAPE.search(written)
        if escape and keyword == SYSTEM:
            problem = f"a Modelfile has no escapes, so `{escape[0]}` reaches the model"
            message = f"{problem}; write the character itself"
            yield self._finding(LintRule.ESCAPE, instruction, message, offset=start + escape.start())
        if dropped := unprintable_in(written):
            message = f"Ollama silently drops {describe(dropped[0])} from {keyword}; replace or remove it"
            plain_spaces = {ord(character): " " for character in dropped if character.isspace()}
            patch = Patch(start, instruction.end, printable(written.translate(plain_spaces)))
            fix = Fix("Use plain spaces, and remove the rest", patch)
            offset = start + written.index(dropped[0])
            yield self._finding(LintRule.DROPPED_CHARACTER, instruction, message, fix, offset=offset)

    def _finding(
        self,
        rule: LintRule,
        instruction: ModelfileInstruction,
        message: str,
        fix: Fix | None = None,
        *,
        severity: Severity | None = None,
        offset: int | None = None,
    ) -> Finding:
        if offset is None:
            offset = instruction.start
        return self.parsed.finding(rule, offset, message, field_set_by(instruction), fix, severity)
