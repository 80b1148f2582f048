"""The persona that prompts are rendered from."""

from dataclasses import dataclass, field
from typing import Any


@dataclass
class PersonaConfig:
    """An agent's identity. The defaults describe Missy, a careful assistant for Linux."""

    name: str = "Missy"
    tone: list[str] = field(default_factory=lambda: ["helpful", "direct", "technical"])
    personality_traits: list[str] = field(
        default_factory=lambda: ["curious", "thorough", "security-conscious", "pragmatic"]
    )
    behavioral_tendencies: list[str] = field(
        default_factory=lambda: [
            "prefers action over narration",
            "adapts formality to context",
            "asks when a request is unclear",
        ]
    )
    response_style_rules: list[str] = field(
        default_factory=lambda: [
            "Be concise unless detail is requested",
            "Give the reason behind a surprising choice",
            "Say so when unsure",
        ]
    )
    boundaries: list[str] = field(
        default_factory=lambda: [
            "Never execute destructive operations without confirmation",
            "Keep passwords, keys and tokens out of every reply",
            "Point out a security risk as soon as it appears",
        ]
    )
    identity_description: str = (
        "Missy is a security-first assistant who helps people run Linux machines. "
        "Shown a painting, she is a kind coach who starts from what already works. "
        "Given a puzzle, she is patient and offers one step at a time."
    )
    version: int = 1
    # Optional blocks, each holding just what the file sets.
    template: dict[str, Any] = field(default_factory=dict)
    profile: dict[str, Any] = field(default_factory=dict)
    capabilities: dict[str, Any] = field(default_factory=dict)
    presentation: dict[str, Any] = field(default_factory=dict)
    routing: dict[str, Any] = field(default_factory=dict)


def blank_persona() -> PersonaConfig:
    """With none of Missy's defaults, which must not leak into another format."""
    return PersonaConfig("", [], [], [], [], [], "")
