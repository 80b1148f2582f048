"""A parsed Markdown prompt, whose front matter may have values that are not valid YAML."""

import re
from collections.abc import Iterator
from dataclasses import replace

from persona_tui.formats.front_matter_fields import ParsedFrontMatter
from persona_tui.model.findings import Finding, Fix
from persona_tui.model.lint_rules import LintRule
from persona_tui.model.patches import Patch, line_end
from persona_tui.model.patterns import lazy_pattern
from persona_tui.syntax.yaml_tree import Node

BLOCK_INDENT = 2

# An opening quote or block sign, an escape or a comment: each may be syntax, or part of the text.
_MAYBE_SYNTAX = lazy_pattern(r"""\A["'|>]|\\|\s#""")
# One <example> element, with no other inside it.
_EXAMPLE = lazy_pattern(r"<example>(?:(?!</?example>).)*+</example>", re.DOTALL)
_KEY_WITH_VALUE = r"\n[ \t]*+[\w.-]++[ \t]*+:[ \t]++\S"
_LOWER_CASE_KEY = r"\n[a-z][\w.-]*+:"
_LATER_KEY = lazy_pattern(f"{_KEY_WITH_VALUE}|{_LOWER_CASE_KEY}")


class ParsedMarkdown(ParsedFrontMatter):
    def valid_source(self, text: str) -> str:
        """Return a top-level value as valid YAML: a `|` block if it has several lines, else in quotes."""
        if "\n" in text:
            return self.scalars.write(text, None, BLOCK_INDENT)
        return self.scalars.double_quoted(text)

    def findings(self) -> Iterator[Finding]:
        yield from super().findings()
        field_of_key = {entry.key: name for name, entry in self.written.items()}
        has_invalid_value = False
        for section in self.front.sections:
            if section.is_literal and section.root:
                has_invalid_value = True
                key, value = section.root.pairs[0]
                yield self._invalid_value_finding(key, value, field_of_key.get(key))
        if self.front.error and not has_invalid_value:
            yield Finding.from_error(LintRule.INVALID_YAML, self.front.error)

    def _invalid_value_finding(self, key: Node, value: Node, field: str | None) -> Finding:
        source = self.valid_source(value.text)
        if self.text[value.start - 1] == ":":
            source = f" {source}"
        end = value.end
        if "\n" in source:
            # Spaces at the end of its last line would become a part of the block.
            end = line_end(self.text, end)
        is_certain = _is_clearly_text(key.text, self.text[value.start : value.end])
        fix = Fix("Write it as valid YAML", Patch(value.start, end, source), certain=is_certain)

        problem = f"{key.text} is not valid YAML"
        hint = "put quotes around it"
        message = f"{problem}, so not every reader takes it; {hint}"
        finding = self.finding(LintRule.INVALID_YAML, key.start, message, field, fix)
        return replace(finding, problem=problem, hint=hint)


def _is_clearly_text(key: str, source: str) -> bool:
    """Return whether a value that is not valid YAML can only mean the text as it is typed."""
    if _MAYBE_SYNTAX.search(source):
        return False
    if key == "description":
        # Outside an example, a line such as `owner: me` may be the next key.
        return not _LATER_KEY.search(_EXAMPLE.sub("", source))
    # Over several lines or in brackets, it may be a list or a block with a mistake in it.
    return "\n" not in source and not source.startswith(("[", "{"))
