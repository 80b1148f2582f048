"""Recognising the fields and keys that set an agent's access, which a text replacement must not change."""

from functools import lru_cache

from persona_tui.model.fields import Field
from persona_tui.model.patterns import lazy_pattern

# Files have keys that we know nothing about, such as `allowed-tools`, so a key is judged by its words.
_ACCESS_WORDS = frozenset(
    """
    abilities access agents allow allowed approval commands denied deny disable disabled disallowed handoffs
    hooks isolation mcp memory mode network permission permissions plugins readonly sandbox skills subagents
    tool tools toolset toolsets
    """.split()  # noqa: SIM905
)
_WORD = lazy_pattern(r"[A-Z]?[a-z]+|[A-Z]+(?![a-z])")  # It splits camelCase too.


@lru_cache(maxsize=1024)
def is_access_key(key: str) -> bool:
    return any(word.lower() in _ACCESS_WORDS for word in _WORD.findall(key))


def is_access_field(field: Field) -> bool:
    if field.holds_instructions:
        return False
    return field.guard is not None or is_access_key(field.name)
