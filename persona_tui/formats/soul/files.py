"""The files of an OpenClaw workspace that go into the prompt."""

from persona_tui.formats.bundle import Bundle

AGENTS = "AGENTS.md"
SOUL = "SOUL.md"
IDENTITY = "IDENTITY.md"

FILES = (SOUL, IDENTITY)
"""The files that are edited together, as one persona. AGENTS.md is only read."""
BUNDLE = Bundle(*FILES)
