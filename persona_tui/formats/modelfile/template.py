"""Finding the mistakes for which Go, and so Ollama, refuses to parse a TEMPLATE."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field

from persona_tui.model.errors import PersonaError
from persona_tui.model.text import nearest, quoted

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


def check(template: str) -> None:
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
            hint = f"did you mean `.{meant}`?" if meant else "use `.System`, `.Prompt` or `.Messages`"
            raise TemplateError(offset, f"`{token}` is not a function of Ollama's templates", hint)
