"""PyYAML's syntax errors, reworded for someone who was only writing a persona."""

import re

import yaml

from persona_tui.model.errors import PersonaError, error_at

_QUOTE_IT = "put quotes around the whole text"
_NO_BREAK_SPACE = "a no-break space is not a space to YAML", "use an ordinary one"
_LEAD = r"\s*(?:- +|[\w -]+: +)"

# Tried in order against the faulty line: the first whose group 1 is found says where and what.
_LINE_FAULTS = (
    (r" *(\t)", "a tab cannot indent YAML", "use spaces"),
    (r"(<{7}|={7}|>{7})", "a merge conflict is unresolved", "keep one side and delete the markers"),
    (r" *([*•]) ", "an item of a list starts with a dash", "write `- ` in its place"),
    (r"(```)", "a Markdown fence is not YAML", "delete both fence lines"),
    (_LEAD + r"(\{\{|\{.*\} *[^\s#]|\[.*\] *[^\s#])", "text cannot start with a bracket", _QUOTE_IT),
    (_LEAD + r"([@`%*]|[>|] *[^\s#\d+-])", "text cannot start with this sign", _QUOTE_IT),
    (_LEAD + r"(\"[^\"]*\" *[^\s#]|'[^']*' *[^\s#])", "text goes on after its closing quote", _QUOTE_IT),
    (r"[\w-]+(:)[^\s]", "a space must follow the colon", "add one"),
    (r" *(-)[^\s-]", "a space must follow the dash", "add one"),
)


def explain(text: str, error: yaml.MarkedYAMLError) -> PersonaError:
    problem, context = error.problem or "", error.context or ""
    at = error.problem_mark.index if error.problem_mark else 0
    began = error.context_mark.index if error.context_mark else at
    if "simple key" in context:
        at = began
    elif "flow" in context and "cannot start any token" not in problem:
        opener = began if text[began : began + 1] in ("[", "{") else max(text.rfind(c, 0, at) for c in "[{")
        if opener >= 0 and not text.startswith("{{", opener):
            closer = "]" if text[opener] == "[" else "}"
            mend = f"close it with `{closer}`, and put quotes around any item that holds punctuation"
            return error_at(text, opener, f"this `{text[opener]}` is not closed", mend)
    elif "quoted scalar" in context:
        if "escape" in problem:
            return error_at(text, at, "this backslash starts no escape", "double it, or use single quotes")
        return error_at(text, began, "this quote is not closed", f"end the text with {text[began]}")
    if text[at : at + 1] == "\t":
        return error_at(text, at, "a tab cannot indent or separate YAML", "use spaces")
    line_start = text.rfind("\n", 0, at) + 1
    line = text[line_start : line_start + 2000].partition("\n")[0]
    for pattern, fault, mend in _LINE_FAULTS:
        if found := re.match(pattern, line):
            return error_at(text, line_start + found.start(1), fault, mend)
    if found := re.search(r"^ *(?:-|[\w-]+:)?(\xa0)", text[: at + 200], re.MULTILINE):
        return error_at(text, found.start(1), *_NO_BREAK_SPACE)
    if "mapping values are not allowed" in problem:
        mend = f"{_QUOTE_IT}, or, if this is a key, line it up with the others"
        return error_at(text, at, "a colon here starts a new key", mend)
    if "simple key" in context:
        mend = "write `key: value` or `- item`, or indent the line to continue the text above"
        return error_at(text, at, "this line is neither a key nor an item", mend)
    if "block" in context:
        mend = "line it up with its neighbours, and check the quotes above it"
        return error_at(text, at, "this does not fit the lines before it", mend)
    return error_at(text, at, f"this is not valid YAML ({problem})", _QUOTE_IT)
