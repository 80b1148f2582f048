"""The front matter keys that Claude Code knows, with the values that it accepts."""

from persona_tui.model.patterns import lazy_pattern

KEEP_CODING = "keep-coding-instructions"
STYLE_KEYS = ("name", "description", KEEP_CODING, "force-for-plugin")
AGENT_KEYS = (
    "name",
    "description",
    "tools",
    "disallowedTools",
    "model",
    "permissionMode",
    "maxTurns",
    "skills",
    "mcpServers",
    "hooks",
    "memory",
    "background",
    "isolation",
    "effort",
    "color",
    "initialPrompt",
)
REQUIRED_KEYS = ("name", "description")
SKIPS = "Claude Code skips this agent"
"""What it does if a required key is missing or any key is unreadable, as the start of a message."""
KEY_SYNONYMS = {"allowedTools": "tools", "deniedTools": "disallowedTools"}
"""Common wrong keys. By spelling alone, `allowedTools` would be corrected to its opposite."""

MODEL_ALIASES = ("sonnet", "opus", "haiku", "fable", "inherit")
VALID_MODEL = lazy_pattern(
    r"(?i)(?:sonnet|opus|haiku|fable|opusplan|best)(?:\[1m\])?|inherit"  # An alias, in any case.
    r"|.*claude-.+|arn:.+"  # A full id, from any provider.
)
MEMORY_SCOPES = ("user", "project", "local")
CHOICES = {
    "permissionMode": ("default", "manual", "acceptEdits", "auto", "dontAsk", "bypassPermissions", "plan"),
    "effort": ("low", "medium", "high", "xhigh", "max"),
    "memory": MEMORY_SCOPES,
    "isolation": ("worktree", "remote"),
}
COLOURS = ("red", "blue", "green", "yellow", "purple", "orange", "pink", "cyan")
BLOCKING_HOOKS = ("PreToolUse", "PermissionRequest")
"""The events that can block a tool. A mistake under one of them stops the agent from loading."""
