"""The shell commands in the body of a skill or a command. A runtime runs them when the file is used."""

import re

_IN_BACKTICKS = r"(?<![\w`])!`[^`\n]+`|(?<!\S)!`[^`]+`"
_IN_BRACES = r"!\{[^}]+\}"
_IN_FENCE = r"```!(?:[^`]|`(?!``))+"

SHELL_COMMAND = re.compile(f"{_IN_FENCE}|{_IN_BACKTICKS}|{_IN_BRACES}")
