"""How a file's text is stored: its codec, byte order mark and line ends."""

import re
from dataclasses import dataclass, replace


@dataclass(frozen=True)
class Encoding:
    codec: str = "utf-8"
    bom: bytes = b""
    newline: str = "\n"
    companions: tuple[tuple[str, "Encoding"], ...] = ()
    """The encodings of a persona's other files, by name, where they are not plain UTF-8."""

    def of(self, companion: str) -> "Encoding":
        return dict(self.companions).get(companion, Encoding())

    def with_companion(self, name: str, encoding: "Encoding") -> "Encoding":
        by_name = {**dict(self.companions), name: encoding}
        companions = []
        for companion in sorted(by_name):
            if by_name[companion] != Encoding():
                companions.append((companion, by_name[companion]))
        return replace(self, companions=tuple(companions))

    @property
    def name(self) -> str:
        """The name that people know, such as UTF-16 or Windows-1252. `--encoding` accepts it."""
        name = re.sub("-([bl]e|sig)$", "", self.codec).upper()
        return re.sub("^CP(?=125)", "Windows-", name).replace("ISO8859", "ISO-8859")

    @property
    def is_guessed(self) -> bool:
        """Only Unicode can be recognised from the bytes. Any other codec is a guess."""
        return not self.codec.startswith("utf-")

    @property
    def is_utf_16_or_32(self) -> bool:
        return self.codec.startswith(("utf-16", "utf-32"))

    def can_hold(self, text: str) -> bool:
        try:
            text.encode(self.codec)
        except UnicodeEncodeError:
            return False
        return True
