"""For a review, the keys that Claude Code finds in front matter, which may differ from those of YAML."""

from collections.abc import Iterator

from persona_tui.formats.agents.claude.loader import load
from persona_tui.formats.front_matter_data import map_data, opening_doubts, repeat_doubts
from persona_tui.formats.front_matter_fields import ParsedFrontMatter
from persona_tui.model.key_data import KeyData


def loaded_keys(parsed: ParsedFrontMatter) -> KeyData | None:
    """Return None if it finds no keys."""
    loaded = load(parsed.text)
    if loaded.keys and loaded.root:
        return map_data(loaded.root)
    return None


def loading_doubts(parsed: ParsedFrontMatter) -> Iterator[str]:
    """Yield the doubts about front matter in which it does find keys."""
    yield from opening_doubts(parsed.front, parsed.encoding)
    yield from repeat_doubts(parsed.front)
    lost_text = parsed.text[load(parsed.text).end : parsed.front.layout.end].strip()
    if lost_text:
        yield f"the front matter ends early, at {lost_text}"
