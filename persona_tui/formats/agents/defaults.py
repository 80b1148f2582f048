"""Values for what a runtime requires and a new agent lacks."""

from persona_tui.model.fields import PROSE, Value, Values
from persona_tui.model.slugs import slug_of
from persona_tui.model.text import shortened

DEFAULT_PROMPT = "Do the task that you are given."

_LONGEST_DESCRIPTION = 200


def agent_slug(name: Value) -> str:
    """Return a name in lower case and hyphens, which every runtime accepts."""
    return slug_of(str(name or ""), "agent")


def default_description(values: Values) -> dict[str, Value]:
    """Return a description for an agent that has none: the opening of its prose, or else its name."""
    if values.get("description"):
        return {}
    text = _opening_line(str(values.get(PROSE) or "")) or str(values.get("name") or "agent")
    return {"description": shortened(text.replace("\\n", " "), _LONGEST_DESCRIPTION)}


def _opening_line(prose: str) -> str:
    """Return the first line that starts with a word and does more than give the agent's name."""
    for line in prose.split("\n"):
        text = line.strip()
        if text[:1].isalnum() and not text.startswith("Your name is "):
            return text
    return ""
