"""Which keys do not reach the app, because a keyboard lacks them or another program keeps them."""

import os
import re

# A laptop hides its function keys, and Terminal.app types a character for alt. macOS keeps ctrl with space
# or an arrow, and terminals keep ctrl with a page key. ctrl+] needs a third key on many layouts.
_UNRELIABLE = re.compile(r"(shift\+)?f\d+|insert|.*alt\+.+|ctrl\+(?![a-z]$).+")

_KEPT_BY_TMUX = {"ctrl+b"}
_KEPT_BY_SCREEN = {"ctrl+a"}
_KEPT_BY_VS_CODE = {"ctrl+e", "ctrl+f", "ctrl+g", "ctrl+j", "ctrl+k", "ctrl+p", "ctrl+q"}  # On any system.


def is_unreliable(key: str) -> bool:
    """Return whether some keyboards or terminals cannot send a key. The app cannot tell which it has."""
    return _UNRELIABLE.fullmatch(key) is not None


def keys_kept_here() -> frozenset[str]:
    """Return the keys that are kept by the programs that the app is running in."""
    kept = set()
    terminal = os.environ.get("TERM", "")  # Only this is passed on by ssh. tmux may call itself "screen".
    if "TMUX" in os.environ or terminal.startswith(("tmux", "screen")):
        kept |= _KEPT_BY_TMUX
    if "STY" in os.environ or terminal.startswith("screen"):
        kept |= _KEPT_BY_SCREEN
    # tmux replaces TERM_PROGRAM, but leaves VS Code's own variables.
    if os.environ.get("TERM_PROGRAM") == "vscode" or any(name.startswith("VSCODE_") for name in os.environ):
        kept |= _KEPT_BY_VS_CODE
    return frozenset(kept)
