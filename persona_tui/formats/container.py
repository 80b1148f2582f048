"""A file that holds a persona among other things, such as a picture with a character card in it."""

from collections.abc import Callable
from typing import NamedTuple


class Container(NamedTuple):
    name: str
    """What the file is, for a sentence, such as "picture"."""
    unwrap: Callable[[bytes], bytes]
    """Takes the file's bytes, and returns the persona's."""
    wrap: Callable[[bytes, bytes | None], bytes]
    """Takes the persona's bytes and the old file's (None for a new file), and returns the new file's."""
