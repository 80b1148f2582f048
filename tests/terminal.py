"""A program on a real pseudo-terminal, with its screen read back."""

import fcntl
import os
import pty
import re
import select
import struct
import subprocess
import termios
import time
from contextlib import suppress

import pyte

F3, F4, F5 = "\x1bOR", "\x1bOS", "\x1b[15~"
_KEYBOARD_MODE = re.compile(rb"\x1b\[[<>=?][0-9;]*u")  # pyte would draw part of these.


def ctrl(letter):
    return chr(ord(letter) & 0x1F)


class Terminal:
    def __init__(self, argv, size=(80, 24), cwd=None):
        self.screen = pyte.Screen(*size)
        self.stream = pyte.ByteStream(self.screen)
        self.raw = b""
        self.fd, child = pty.openpty()
        fcntl.ioctl(child, termios.TIOCSWINSZ, struct.pack("HHHH", size[1], size[0], 0, 0))
        env = {name: value for name, value in os.environ.items() if name not in ("COLUMNS", "LINES")}
        self.process = subprocess.Popen(
            [str(arg) for arg in argv],
            cwd=cwd,
            env=env | {"TERM": "xterm-256color", "LANG": "C.UTF-8"},
            preexec_fn=lambda: os.login_tty(child),
        )
        os.close(child)

    def __enter__(self):
        return self

    def __exit__(self, *_):
        self.process.kill()
        self.process.wait()
        self.hang_up()

    @property
    def text(self):
        return "\n".join(self.screen.display)

    def send(self, keys):
        os.write(self.fd, keys.encode())

    def wait_for(self, wanted):
        """Wait for text to be on the screen, or for a function to return true."""
        deadline = time.monotonic() + 60
        is_over = False
        while not (wanted() if callable(wanted) else wanted in self.text):
            assert not is_over and time.monotonic() < deadline, f"never saw {wanted!r}:\n{self.text}"
            has_ended = self.process.poll() is not None
            is_over = not self._read() and has_ended

    def wait_for_exit(self):
        self.wait_for(lambda: self.process.poll() is not None)
        self._read()
        return self.process.returncode

    def feed(self, data):
        self.raw += data
        self.stream.feed(_KEYBOARD_MODE.sub(b"", data))

    def hang_up(self):
        if self.fd is not None:
            os.close(self.fd)
            self.fd = None

    def _read(self):
        """Return whether there was any output."""
        if select.select([] if self.fd is None else [self.fd], [], [], 0.02)[0]:
            with suppress(OSError):  # Linux reports a closed terminal as an error.
                self.feed(os.read(self.fd, 1 << 16))
                return True
        return False
