"""A terminal that notes when output arrives. It emulates the screen later, so that is not timed."""

import os
import select
import time
from collections import deque
from collections.abc import Callable, Iterable, Sequence
from pathlib import Path

from tests.terminal import Terminal

SIZE = (120, 40)
_READ_SIZE = 65_536
_TIMEOUT_SECONDS = 120

Wanted = str | Callable[[str], bool]
"""Text to find on the screen, or a test of the screen's text."""


class Stopwatch(Terminal):
    def __init__(self, argv: Sequence[str | Path]) -> None:
        self.chunks: deque[tuple[float, bytes]] = deque()
        self.started = time.perf_counter()
        self.painted = self.started
        super().__init__(argv, SIZE)

    def listen(self, seconds: float, until_quiet: float | None = None) -> None:
        """Collect output for some seconds, or until there has been none for `until_quiet` seconds."""
        end = time.perf_counter() + seconds
        while (remaining := end - time.perf_counter()) > 0:
            readable, _, _ = select.select([self.fd], [], [], min(remaining, until_quiet or remaining))
            if readable:
                self.chunks.append((time.perf_counter(), os.read(self.fd, _READ_SIZE)))
            elif until_quiet:
                return

    def seen(self, wanted: Wanted) -> float:
        """Return the time at which the screen first showed it."""
        deadline = time.perf_counter() + _TIMEOUT_SECONDS
        while not self._is_on_screen(wanted):
            while not self.chunks:
                assert time.perf_counter() < deadline, f"never saw {wanted!r}:\n{self.text}"
                self.listen(1, until_quiet=0.1)
            self.painted, data = self.chunks.popleft()
            self.feed(data)
            self.listen(0.0001)  # Otherwise what arrives while emulating would be noted late.
        return self.painted

    def _is_on_screen(self, wanted: Wanted) -> bool:
        if callable(wanted):
            return wanted(self.text)
        return wanted in self.text

    def settle(self, quiet: float = 0.5) -> None:
        self.listen(20, until_quiet=quiet)
        while self.chunks:
            _, data = self.chunks.popleft()
            self.feed(data)

    def _seconds_until(self, wanted: Wanted, sent_at: float) -> float:
        seconds = self.seen(wanted) - sent_at
        assert seconds > 0, f"{wanted!r} was there before the key:\n{self.text}"
        return seconds

    def timed(self, keys: str, wanted: Wanted) -> float:
        """Send keys, and return the seconds until their effect shows."""
        sent_at = time.perf_counter()
        self.send(keys)
        self.listen(1)
        return self._seconds_until(wanted, sent_at)

    def typed(self, keys: Iterable[str], rate: int, wanted_after: Callable[[int], str]) -> list[float]:
        """Send keys at a steady rate, and time each. `wanted_after(n)` is what shows after n keys."""
        send_times = []
        for key in keys:
            send_times.append(time.perf_counter())
            self.send(key)
            next_key_at = send_times[0] + len(send_times) / rate
            self.listen(next_key_at - time.perf_counter())
        delays = []
        for count, sent_at in enumerate(send_times, 1):
            delays.append(self._seconds_until(wanted_after(count), sent_at))
        return delays

    def peak_megabytes(self) -> float:
        status = Path(f"/proc/{self.process.pid}/status").read_text()
        kilobytes = status.partition("VmHWM:")[2].split()[0]
        return int(kilobytes) / 1024

    def processor_seconds(self) -> float:
        stat = Path(f"/proc/{self.process.pid}/stat").read_text()
        fields_after_name = stat.rpartition(")")[2].split()
        user_ticks, system_ticks = fields_after_name[11:13]
        return (int(user_ticks) + int(system_ticks)) / os.sysconf("SC_CLK_TCK")
