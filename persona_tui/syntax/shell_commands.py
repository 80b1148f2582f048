"""The shell commands in the body of a skill or a command. A runtime runs them when the file is used."""

from persona_tui.model.patterns import lazy_pattern

_IN_BACKTICKS = r"(?<![\w`])!`[^`\n]+`|(?<!\S)!`[^`]+`"
_IN_BRACES = r"!\{[^}]+\}"
_IN_FENCE = r"```!(?:[^`]|`(?!``))+"

SHELL_COMMAND = lazy_pattern(f"{_IN_FENCE}|{_IN_BACKTICKS}|{_IN_BRACES}")
