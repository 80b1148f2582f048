"""Several files as one byte string, which is how a revision or a draft stores them.

After a signature, each file has a line with its size and name, and then its bytes. A main file that is
alone is stored as it is.
"""

from collections.abc import Mapping, Sequence

from persona_tui.model.patterns import lazy_pattern

_SIGNATURE = b"\0persona-tui files 1\n"
_SIZE_AND_NAME = lazy_pattern(rb"(?P<size>[0-9]{1,12}) (?P<name>.*)\n")


def pack(files: Mapping[str, bytes], names: Sequence[str]) -> bytes:
    """Pack the files in the order of `names`, whose first is the main file's."""
    main = names[0]
    if list(files) == [main] and not files[main].startswith(_SIGNATURE):
        return files[main]
    pieces = [_SIGNATURE]
    for name in names:
        if name in files:
            pieces.append(f"{len(files[name])} {name}\n".encode())
            pieces.append(files[name])
    return b"".join(pieces)


def unpack(data: bytes, main: str) -> dict[str, bytes]:
    """Return the files by name. Bytes that are not packed are the file `main`."""
    if not data.startswith(_SIGNATURE):
        return {main: data}
    files = {}
    offset = len(_SIGNATURE)
    while header := _SIZE_AND_NAME.match(data, offset):
        name = header["name"].decode(errors="replace")
        offset = header.end() + int(header["size"])
        files[name] = data[header.end() : offset]
    return files
