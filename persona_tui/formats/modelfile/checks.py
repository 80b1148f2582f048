"""What Ollama would reject, ignore or misread in a Modelfile."""

import re
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field

from persona_tui.formats.modelfile.syntax import (
    COMMENT,
    DEPRECATED,
    FROM,
    MESSAGE,
    PARAMETER,
    PARAMETERS,
    STOP,
    SYNONYMS,
    SYSTEM,
    TEMPLATE,
    Instruction,
    describe,
    printable,
    unprintable_in,
)
from persona_tui.formats.parsed_text import ParsedText
from persona_tui.model.encoding import Encoding
from persona_tui.model.errors import PersonaError
from persona_tui.model.fields import MODEL
from persona_tui.model.findings import Finding, Fix, utf8_fix
from persona_tui.model.lint_rules import LintRule, Severity
from persona_tui.model.patches import Patch
from persona_tui.model.suggestions import did_you_mean, nearest
from persona_tui.model.text import quoted

MODEL_NAME = re.compile(r"\S+|(?:[./~]|[A-Za-z]:\\).*|.*\.(?:gguf|bin|safetensors)")
"""A model's name, or the path of its weights, which may have spaces."""

_REJECTS = "Ollama rejects this file"
_PROSE_WORDS = (SYSTEM, TEMPLATE, MESSAGE, "LICENSE")
_MOVE_A_COMMENT = "move a comment to its own line"
_HASH = re.compile(r"[ \t]#")
_HASH_IN_PROSE = re.compile(r"[ \t]#[ \t]")
_ESCAPE = re.compile(r'\\[n"]')
_WIDE_GAP = re.compile(r"[ \t]{2,}")
_PART = "(?:0|[1-9][0-9]*)"
_VERSION = re.compile(rf"v?{_PART}(?:\.{_PART}(?:\.{_PART}(?:-[0-9A-Za-z.-]+)?(?:\+[0-9A-Za-z.-]+)?)?)?")


class Checks:
    def __init__(
        self,
        parsed: ParsedText,
        encoding: Encoding,
        instructions: Sequence[Instruction],
        field_of: Callable[[Instruction], str | None],
    ) -> None:
        self.parsed = parsed
        self.text = parsed.text
        self.encoding = encoding
        self.instructions = instructions
        self.field_of = field_of

    def all(self) -> Iterator[Finding]:
        encoding = self.encoding
        if encoding.codec != "utf-8" and not (encoding.codec.startswith("utf-16") and encoding.bom):
            message = f"Ollama cannot read this {encoding.name} file; save it as UTF-8"
            yield Finding(LintRule.ENCODING, message, fix=utf8_fix(encoding))
        if not self.parsed.values[MODEL]:
            message = "Ollama rejects a Modelfile that has no model; add one, as in `FROM llama3.2`"
            yield Finding(LintRule.NO_MODEL, message, field=MODEL)
        last = {(one.word, one.subject): one for one in self.instructions}
        for one in (one for one in self.instructions if one.word != COMMENT):
            is_last = last[one.word, one.subject] is one
            if not is_last and one.word in (SYSTEM, TEMPLATE, PARAMETER) and one.subject != STOP:
                name = one.subject or one.word
                yield self._finding(
                    LintRule.DUPLICATE_KEY, one, f"a later {name} replaces this one; join them, or keep one"
                )
                if one.word != PARAMETER:
                    continue
            yield from self._gap_findings(one)
            about_quotes = list(self._quote_findings(one) if one.quote else self._bare_findings(one))
            yield from about_quotes
            if all(not finding.is_error for finding in about_quotes):
                yield from self._value_findings(one)
            yield from self._character_findings(one)

    def _gap_findings(self, one: Instruction) -> Iterator[Finding]:
        if one.subject and (gap := _WIDE_GAP.match(self.text, one.start + len(one.word))):
            fix = Fix("Leave one space", Patch(*gap.span(), " "), certain=True)
            message = f"{_REJECTS}, as more than one space follows {one.word}; leave one"
            yield self._finding(LintRule.EXTRA_SPACE, one, message, fix)

    def _bare_findings(self, one: Instruction) -> Iterator[Finding]:
        is_prose = one.word in _PROSE_WORDS
        if (_HASH_IN_PROSE if is_prose else _HASH).search(one.value):
            message = f"Ollama takes the `#` and what follows as part of {one.word}; {_MOVE_A_COMMENT}"
            yield self._finding(
                LintRule.INLINE_COMMENT,
                one,
                message,
                severity=Severity.WARNING if is_prose else Severity.ERROR,
            )
        elif len(one.value) > 1 and one.value[0] == one.value[-1] == "'":
            message = f"Ollama keeps single quotes as part of {one.word}; use double ones"
            yield self._finding(
                LintRule.SINGLE_QUOTES,
                one,
                message,
                severity=Severity.ERROR if one.word == FROM else Severity.WARNING,
            )

    def _quote_findings(self, one: Instruction) -> Iterator[Finding]:
        inside = one.value_start + len(one.quote)
        closer = re.compile(rf"{one.quote}[ \t]*#").search(self.text, inside, one.end)
        if closer and "\n" in self.text[closer.end() : one.end]:
            problem = (
                f"a comment after the closing quote leaves {one.word} open, so it includes the lines below"
            )
            # A line such as `print("a")  # why` is ordinary text, unless an instruction is among those below.
            has_lost_line = re.search(
                rf"^(?:{PARAMETER}|{SYSTEM}|{MESSAGE}|{TEMPLATE}) ",
                self.text[closer.end() : one.end],
                re.MULTILINE,
            )
            severity = Severity.ERROR if has_lost_line else Severity.WARNING
            yield self._finding(
                LintRule.OPEN_QUOTE, one, f"{problem}; {_MOVE_A_COMMENT}", None, severity, closer.start()
            )

    def _value_findings(self, one: Instruction) -> Iterator[Finding]:
        value = printable(one.value)
        if one.word == PARAMETER:
            yield from self._parameter_findings(one, value)
        elif one.word == FROM and value and not MODEL_NAME.fullmatch(value):
            message = f"{_REJECTS}, as {quoted(value)} is not a model's name; write one such as llama3.2"
            yield self._finding(LintRule.BAD_VALUE, one, message)
        elif one.word == "REQUIRES" and not _VERSION.fullmatch(value):
            message = f"{_REJECTS}, as {quoted(value)} is not a version; write one such as 0.14.0"
            yield self._finding(LintRule.BAD_VALUE, one, message)
        elif one.word == TEMPLATE:
            try:
                check_template(value)
            except TemplateError as error:
                offset = one.value_start + len(one.quote) + error.offset
                message = f"{_REJECTS}, as in its TEMPLATE {error.message}"
                yield self._finding(LintRule.BAD_TEMPLATE, one, message, offset=offset)

    def _parameter_findings(self, one: Instruction, value: str) -> Iterator[Finding]:
        name = one.subject
        if name in DEPRECATED:
            yield self._finding(LintRule.IGNORED_PARAMETER, one, f"Ollama no longer uses {name}; remove it")
        elif name not in PARAMETERS:
            meant = SYNONYMS.get(name) or nearest(name, PARAMETERS)
            start = self.text.index(name, one.start + len(PARAMETER))
            fix = Fix(f"Rename to {meant}", Patch(start, start + len(name), meant)) if meant else None
            hint = did_you_mean(meant) if meant else "remove it"
            message = f"{_REJECTS}, as it has no parameter `{name}`; {hint}"
            yield self._finding(LintRule.UNKNOWN_PARAMETER, one, message, fix)
        elif PARAMETERS[name].value_of(value) is None:
            message = f"{_REJECTS}, as {name} cannot be {quoted(value)}; give it {PARAMETERS[name].wanted}"
            yield self._finding(LintRule.BAD_VALUE, one, message)

    def _character_findings(self, one: Instruction) -> Iterator[Finding]:
        start = one.value_start
        written = self.text[start : one.end]
        if one.word == SYSTEM and (escape := _ESCAPE.search(written)):
            problem = f"a Modelfile has no escapes, so `{escape[0]}` reaches the model"
            yield self._finding(
                LintRule.ESCAPE, one, f"{problem}; write the character itself", offset=start + escape.start()
            )
        if dropped := unprintable_in(written):
            message = f"Ollama silently drops {describe(dropped[0])} from {one.word}; replace or remove it"
            spaces = {ord(character): " " for character in dropped if character.isspace()}
            patch = Patch(start, one.end, printable(written.translate(spaces)))
            fix = Fix("Use plain spaces, and remove the rest", patch)
            yield self._finding(
                LintRule.DROPPED_CHARACTER, one, message, fix, offset=start + written.index(dropped[0])
            )

    def _finding(
        self,
        rule: LintRule,
        one: Instruction,
        message: str,
        fix: Fix | None = None,
        severity: Severity | None = None,
        offset: int | None = None,
    ) -> Finding:
        return self.parsed.finding(rule, offset or one.start, message, self.field_of(one), fix, severity)


# The mistakes for which Go, and so Ollama, refuses to parse a TEMPLATE

_FUNCTIONS = [
    "and",
    "call",
    "eq",
    "ge",
    "gt",
    "html",
    "index",
    "js",
    "le",
    "len",
    "lt",
    "ne",
    "not",
    "or",
    "print",
    "printf",
    "println",
    "slice",
    "urlquery",
    "true",
    "false",
    "nil",
    "json",
    "currentDate",
    "yesterdayDate",
    "toTypeScriptType",
]
_BLOCKS = ("if", "range", "with", "define", "block")
_FIELDS = ("System", "Prompt", "Response", "Messages")
_COMMENT = re.compile(r"(?:-\s)?/\*.*?\*/(?:\s-)?\}\}", re.DOTALL)
_TOKEN = re.compile(
    r"""\s*+(?:(?P<end>(?:(?<=\s)-)?\}\})|(?P<word>[^\W\d]\w*|\$\w*)|"(?:[^"\\\n]|\\.)*+"|`[^`]*+`"""
    r"|'(?:[^'\\]|\\[^']+|\\')'|[-+]?\.?[0-9][\w.]*|\.\w*|:=|[=,|()])"
)
# Ollama no longer sets `.First`, so what an old template puts under it is never sent.
_IF_FIRST = re.compile(r"\{\{-?\s*if \.First\s*-?\}\}.{0,2000}?\{\{-?\s*(?:end|else)\b", re.DOTALL)
_SYSTEM_FIELD = re.compile(r"\.(?:System|Messages)\b")


class TemplateError(PersonaError):
    def __init__(self, offset: int, problem: str, hint: str) -> None:
        super().__init__(problem, hint)
        self.offset = offset


@dataclass
class _Block:
    word: str
    offset: int
    variables: set[str] = field(default_factory=set)
    has_else: bool = False


def sends_system(template: str) -> bool:
    """Return whether the system prompt reaches the model. An empty template leaves the base model's."""
    return not template or bool(_SYSTEM_FIELD.search(_IF_FIRST.sub("", template)))


def check_template(template: str) -> None:
    """Raise TemplateError for the first mistake."""
    blocks = [_Block("", 0, {"$"})]
    for offset, tokens in _actions(template):
        operands = _enter_action(offset, tokens, blocks)
        _check_operands(offset, operands, blocks)
    if len(blocks) > 1:
        raise TemplateError(blocks[-1].offset, f"this `{blocks[-1].word}` is never ended", "add `{{ end }}`")


def _actions(template: str) -> Iterator[tuple[int, list[str]]]:
    """Yield the offset and the tokens of each `{{ ... }}` that is not a comment."""
    at = 0
    while (start := template.find("{{", at)) >= 0:
        at, tokens = start + len("{{"), []
        if comment := _COMMENT.match(template, at):
            at = comment.end()
            continue
        if re.match(r"-\s", template[at : at + 2]):
            at += 1
        while (token := _TOKEN.match(template, at)) and not token["end"]:
            tokens.append(token[0].strip())
            at = token.end()
        if token is None:
            if "}}" not in template[at:]:
                raise TemplateError(start, "this `{{` is never closed", "end it with `}}`")
            problem = f"{quoted(template[at : at + 20])} is not Go's template syntax"
            raise TemplateError(at, problem, "write it as in `{{ .System }}`")
        at = token.end()
        yield start, tokens


def _enter_action(offset: int, tokens: list[str], blocks: list[_Block]) -> list[str]:
    """Open or close the action's block, if it has one. Return the tokens after its keywords."""
    word, operands = "".join(tokens[:1]), tokens[1:]
    if word in _BLOCKS:
        blocks.append(_Block(word, offset))
    elif word in ("end", "else"):
        if len(blocks) == 1 or (word == "else" and blocks[-1].has_else):
            raise TemplateError(offset, f"this `{word}` has no `if` or `range` before it", "remove it")
        if word == "end":
            blocks.pop()
        elif operands[:1] in (["if"], ["with"]):
            word, operands = operands[0], operands[1:]
        else:
            blocks[-1].has_else = True
    elif word in ("break", "continue"):
        if all(block.word != "range" for block in blocks):
            raise TemplateError(offset, f"`{word}` is outside any `range`", "remove it")
    elif word != "template":
        word, operands = "{{ }}", tokens
    if word in ("end", "else", "break", "continue"):
        if operands:
            raise TemplateError(offset, f"nothing may follow `{word}`", f"write `{{{{ {word} }}}}`")
    elif not operands:
        raise TemplateError(offset, f"this `{word}` has no value", "give it one, such as `.System`")
    return operands


def _check_operands(offset: int, tokens: list[str], blocks: list[_Block]) -> None:
    if ":=" in tokens:
        blocks[-1].variables.update(tokens[: tokens.index(":=")])
    if tokens.count("(") != tokens.count(")"):
        raise TemplateError(offset, "these parentheses do not match", "close each one that opens")
    for token in tokens:
        if token.startswith("$") and not any(token in block.variables for block in blocks):
            raise TemplateError(offset, f"`{token}` is not defined here", f"set it with `{token} := ...`")
        if token.isidentifier() and token not in _FUNCTIONS:
            meant = nearest(token, _FIELDS)
            hint = did_you_mean(f".{meant}") if meant else "use `.System`, `.Prompt` or `.Messages`"
            raise TemplateError(offset, f"`{token}` is not a function of Ollama's templates", hint)
