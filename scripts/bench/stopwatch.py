"""A terminal that notes when output arrives and reads it later, so emulating costs the timings nothing."""

import os
import select
import time
from collections import deque
from pathlib import Path

from tests.terminal import Terminal

SIZE = (120, 40)


class Stopwatch(Terminal):
    def __init__(self, argv):
        self.chunks = deque()
        self.started = self.painted = time.perf_counter()
        super().__init__(argv, SIZE)

    def listen(self, seconds, until_quiet=None):
        end = time.perf_counter() + seconds
        while (left := end - time.perf_counter()) > 0:
            if select.select([self.fd], [], [], min(left, until_quiet or left))[0]:
                self.chunks.append((time.perf_counter(), os.read(self.fd, 1 << 16)))
            elif until_quiet:
                return

    def seen(self, wanted):
        """When the screen first held the text, or a function first said yes to it."""
        deadline = time.perf_counter() + 120
        while not (wanted(self.text) if callable(wanted) else wanted in self.text):
            while not self.chunks:
                assert time.perf_counter() < deadline, f"never saw {wanted!r}:\n{self.text}"
                self.listen(1, until_quiet=0.1)
            self.painted, data = self.chunks.popleft()
            self.feed(data)
            self.listen(0.0001)  # Otherwise what arrives while emulating would be noted late.
        return self.painted

    def settle(self, quiet=0.5):
        self.listen(20, until_quiet=quiet)
        while self.chunks:
            self.feed(self.chunks.popleft()[1])

    def since(self, sent, wanted):
        seconds = self.seen(wanted) - sent
        assert seconds > 0, f"{wanted!r} was there before the key:\n{self.text}"
        return seconds

    def timed(self, keys, wanted):
        sent = time.perf_counter()
        self.send(keys)
        self.listen(1)
        return self.since(sent, wanted)

    def typed(self, keys, rate, wanted):
        """Send keys at a steady rate. `wanted` says what shows that the first n have had their effect."""
        sent = []
        for key in keys:
            sent.append(time.perf_counter())
            self.send(key)
            self.listen(sent[0] + len(sent) / rate - time.perf_counter())
        return [self.since(at, wanted(count)) for count, at in enumerate(sent, 1)]

    def peak_megabytes(self):
        return int(Path(f"/proc/{self.process.pid}/status").read_text().split("VmHWM:")[1].split()[0]) / 1024

    def processor_seconds(self):
        fields = Path(f"/proc/{self.process.pid}/stat").read_text().rpartition(")")[2].split()
        return (int(fields[11]) + int(fields[12])) / os.sysconf("SC_CLK_TCK")
