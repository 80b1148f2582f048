"""Telling whether a file has changed, without reading it."""

from pathlib import Path


def signature(path: Path) -> tuple[int, ...] | None:
    """Return a value that changes whenever the file does, and is cheap enough to poll."""
    try:
        status = path.stat()
    except OSError:
        return None
    return status.st_ino, status.st_size, status.st_mtime_ns, status.st_ctime_ns
