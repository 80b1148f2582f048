"""The mistakes for which Go, and so Ollama, refuses to parse a TEMPLATE."""

import re
from collections.abc import Iterator

from persona_tui.model.errors import PersonaError
from persona_tui.model.patterns import lazy_pattern
from persona_tui.model.suggestions import did_you_mean, nearest
from persona_tui.model.text import quoted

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
"""Go's functions and constants, then those that Ollama adds."""
_FIELDS = ("System", "Prompt", "Response", "Messages")
_BLOCK_KEYWORDS = ("if", "range", "with", "define", "block")
_KEYWORDS_WITHOUT_VALUE = ("end", "else", "break", "continue")
_EXCERPT_LENGTH = 20

_COMMENT = lazy_pattern(r"(?:-\s)?/\*.*?\*/(?:\s-)?\}\}", re.DOTALL)
_TRIM_MARKER = lazy_pattern(r"-\s")
_TOKEN = lazy_pattern(
    r"""
    \s*+(?:
        (?P<end>(?:(?<=\s)-)?\}\})         # The end of the action, with any trim marker.
        | [^\W\d]\w* | \$\w*               # A word or a variable.
        | "(?:[^"\\\n]|\\.)*+" | `[^`]*+`  # A string.
        | '(?:[^'\\]|\\[^']+|\\')'         # A character.
        | [-+]?\.?[0-9][\w.]*              # A number.
        | \.\w*                            # A field.
        | := | [=,|()]
    )
    """,
    re.VERBOSE,
)


class TemplateError(PersonaError):
    def __init__(self, offset: int, problem: str, hint: str) -> None:
        super().__init__(problem, hint)
        self.offset = offset


class _OpenBlock:
    """An `if`, `range` or the like whose `end` has not yet been reached."""

    def __init__(self, keyword: str, offset: int) -> None:
        self.keyword = keyword
        self.offset = offset
        self.variables: set[str] = set()
        self.has_else = False


def check_template(template: str) -> None:
    """Raise TemplateError for the first mistake."""
    top_level = _OpenBlock("", 0)
    top_level.variables.add("$")
    blocks = [top_level]
    for offset, tokens in _actions(template):
        keyword, operands = _split_keyword(tokens)
        _update_blocks(offset, keyword, operands, blocks)
        if keyword == "else" and _continues_chain(operands):
            keyword, *operands = operands
        _check_operand_count(offset, keyword, operands)
        _check_operands(offset, operands, blocks)
    innermost = blocks[-1]
    if innermost is not top_level:
        raise TemplateError(innermost.offset, f"this `{innermost.keyword}` is never ended", "add `{{ end }}`")


def _actions(template: str) -> Iterator[tuple[int, list[str]]]:
    """Yield the offset and the tokens of each `{{ ... }}` that is not a comment."""
    offset = 0
    while (start := template.find("{{", offset)) >= 0:
        offset = start + len("{{")
        if comment := _COMMENT.match(template, offset):
            offset = comment.end()
            continue
        if _TRIM_MARKER.match(template, offset):
            offset += len("-")
        tokens = []
        while True:
            token = _TOKEN.match(template, offset)
            if token is None:
                raise _syntax_error(template, start, offset)
            offset = token.end()
            if token["end"]:
                break
            tokens.append(token[0].strip())
        yield start, tokens


def _syntax_error(template: str, action_start: int, offset: int) -> TemplateError:
    rest = template[offset:]
    if "}}" not in rest:
        return TemplateError(action_start, "this `{{` is never closed", "end it with `}}`")
    problem = f"{quoted(rest[:_EXCERPT_LENGTH])} is not Go's template syntax"
    return TemplateError(offset, problem, "write it as in `{{ .System }}`")


def _split_keyword(tokens: list[str]) -> tuple[str, list[str]]:
    """Return an action's keyword, which is empty if it only prints a value, and its other tokens."""
    if tokens and tokens[0] in (*_BLOCK_KEYWORDS, *_KEYWORDS_WITHOUT_VALUE, "template"):
        return tokens[0], tokens[1:]
    return "", tokens


def _continues_chain(operands: list[str]) -> bool:
    """Return whether an `else` is an `else if` or an `else with`, which another `else` may follow."""
    return bool(operands) and operands[0] in ("if", "with")


def _update_blocks(offset: int, keyword: str, operands: list[str], blocks: list[_OpenBlock]) -> None:
    """Open or close the action's block, if it has one. Raise if its keyword is out of place."""
    if keyword in _BLOCK_KEYWORDS:
        blocks.append(_OpenBlock(keyword, offset))
    elif keyword in ("end", "else"):
        is_second_else = keyword == "else" and blocks[-1].has_else
        if len(blocks) == 1 or is_second_else:
            raise TemplateError(offset, f"this `{keyword}` has no `if` or `range` before it", "remove it")
        if keyword == "end":
            blocks.pop()
        elif not _continues_chain(operands):
            blocks[-1].has_else = True
    elif keyword in ("break", "continue") and all(block.keyword != "range" for block in blocks):
        raise TemplateError(offset, f"`{keyword}` is outside any `range`", "remove it")


def _check_operand_count(offset: int, keyword: str, operands: list[str]) -> None:
    if keyword in _KEYWORDS_WITHOUT_VALUE:
        if operands:
            raise TemplateError(offset, f"nothing may follow `{keyword}`", f"write `{{{{ {keyword} }}}}`")
    elif not operands:
        name = keyword or "{{ }}"
        raise TemplateError(offset, f"this `{name}` has no value", "give it one, such as `.System`")


def _check_operands(offset: int, tokens: list[str], blocks: list[_OpenBlock]) -> None:
    if ":=" in tokens:
        blocks[-1].variables.update(tokens[: tokens.index(":=")])
    if tokens.count("(") != tokens.count(")"):
        raise TemplateError(offset, "these parentheses do not match", "close each one that opens")
    for token in tokens:
        if token.startswith("$") and not any(token in block.variables for block in blocks):
            raise TemplateError(offset, f"`{token}` is not defined here", f"set it with `{token} := ...`")
        if token.isidentifier() and token not in _FUNCTIONS:
            hint = "use `.System`, `.Prompt` or `.Messages`"
            if meant := nearest(token, _FIELDS):
                hint = did_you_mean(f".{meant}")
            raise TemplateError(offset, f"`{token}` is not a function of Ollama's templates", hint)
