"""The front matter keys of rules, skills and commands."""

from persona_tui.formats.front_matter_keys import Style, common_key, custom_key
from persona_tui.model.fields import Guard, Kind

SKILL_NAME = common_key("name", "name", "What it is called by. It should be its folder's name.")
SKILL_DESCRIPTION = custom_key(
    "description", "Description", Kind.PROSE, "When to use it. An agent sees only this until it does."
)
COMMAND_DESCRIPTION = custom_key("description", "Description", Kind.LINE, "Shown in the list of commands.")
RULE_DESCRIPTION = custom_key(
    "description", "Description", Kind.LINE, "What it covers. The model may choose the rule by this."
)
ARGUMENT_HINT = custom_key("argument-hint", "Argument hint", Kind.LINE, "What to type after its name.")
ALLOWED_TOOLS = custom_key(
    "allowed-tools",
    "Pre-approved",
    Kind.WORDS,
    "The tools that run without asking while it is in use. It takes no tool away.",
    style=Style.NAMES,
    unset="none",
    guard=Guard(added="tool now runs without asking"),
)
PATHS = custom_key(
    "paths",
    "Paths",
    Kind.SENTENCES,
    "Globs. The rule is sent once a matching file is read.",
    unset="always sent",
)
APPLY_TO = custom_key("applyTo", "Applies to", Kind.LINE, "Globs for the files that it covers, with commas.")
GLOBS = custom_key("globs", "Globs", Kind.LINE, "The files that attach it, with commas.", style=Style.BARE)
ALWAYS_APPLY = custom_key(
    "alwaysApply", "Always sent", Kind.SWITCH, "Whether it is in every request.", default=False
)
