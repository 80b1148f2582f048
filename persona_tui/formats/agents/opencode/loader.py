"""How OpenCode reads front matter that is not valid YAML.

After an error, it takes each unquoted value that has a colon for text, and tries again.
"""

import re

from persona_tui.formats.markdown.parsing import ParsedMarkdown
from persona_tui.model.errors import PersonaError
from persona_tui.model.patterns import lazy_pattern
from persona_tui.syntax.yaml_tree import parse

_UNQUOTED_VALUE_WITH_COLON = lazy_pattern(r"^(\w+):[ \t]*+(?![\"'>|]).*:.*", re.MULTILINE)


def can_read_front_matter(parsed: ParsedMarkdown) -> bool:
    if not parsed.front.error:
        return True
    front_matter = parsed.text[: parsed.front.layout.end]
    try:
        parse(_UNQUOTED_VALUE_WITH_COLON.sub(r"\1: text", front_matter))
    except PersonaError:
        return False
    return True


def keys_retried_as_text(parsed: ParsedMarkdown) -> set[str]:
    return set(_UNQUOTED_VALUE_WITH_COLON.findall(parsed.text, 0, parsed.front.layout.end))
