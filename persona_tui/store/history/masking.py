"""Masking the keys in what the history stores: a persona's bytes, in any encoding, and audit entries."""

import json
from collections.abc import Callable
from contextlib import suppress
from functools import lru_cache
from typing import Any

from persona_tui.formats import packing
from persona_tui.model.errors import PersonaError
from persona_tui.model.markers import current_salt
from persona_tui.model.secrets import masked, masked_json
from persona_tui.syntax.decoding import decode
from persona_tui.syntax.encoder import encode_text

Encoder = Callable[[str], bytes]


def masked_data(data: bytes) -> bytes:
    """Return a persona's bytes with a marker in place of each key. All other bytes stay."""
    return _masked_data(data, current_salt())


@lru_cache(maxsize=4)
def _masked_data(data: bytes, _salt: bytes) -> bytes:
    """The salt is only part of the cache's key, as the markers depend on it."""
    source = text_of(data)
    if masked(source) == source:
        return data
    return rewritten(data, lambda text: masked(text, source))


@lru_cache(maxsize=2)
def text_of(data: bytes) -> str:
    """Return the text of all of a persona's files, even if they are broken."""
    return "\n".join(_decoded(content)[0] for content in packing.unpack(data, "").values())


def rewritten(data: bytes, rewrite: Callable[[str], str]) -> bytes:
    """Apply `rewrite` to the text of each of a persona's files, keeping its encoding and line ends."""
    files = packing.unpack(data, "")
    for name, content in files.items():
        text, encode = _decoded(content)
        new_text = rewrite(text)
        if new_text != text:
            files[name] = encode(new_text)
    names = list(files)
    if "" not in files:
        names.insert(0, "")  # The first name must be the main file's, which is empty here.
    return packing.pack(files, names)


def _decoded(content: bytes) -> tuple[str, Encoder]:
    """Return a file's text, and a function that encodes a new text in the same way."""
    with suppress(PersonaError):
        text, encoding = decode(content, limit=len(content))
        return text, lambda new: encode_text(new, encoding)
    # A file that is not valid text is still stored, so its keys must still be found.
    codec = json.detect_encoding(content)
    if codec.startswith("utf-16"):
        if codec == "utf-16":
            codec = "utf-16-le" if content.startswith(b"\xff") else "utf-16-be"
        even_length = len(content) // 2 * 2
        text = content[:even_length].decode(codec, "surrogatepass")
        odd_byte = content[even_length:]
        return text, lambda new: new.encode(codec, "surrogatepass") + odd_byte
    if codec.startswith("utf-32"):
        return content.decode(codec, "replace"), lambda new: new.encode(codec)
    return content.decode(errors="surrogateescape"), lambda new: new.encode(errors="surrogateescape")


def masked_entry(entry: dict[str, Any]) -> dict[str, Any]:
    """Return an audit entry with every text in it masked."""
    return {name: masked_json(value) for name, value in entry.items()}
