"""Regular expressions that are compiled on first use. A run uses few of those that it imports."""

import re
from typing import AnyStr, cast


class LazyPattern:
    def __init__(self, source: str | bytes, flags: int) -> None:
        self.pattern = source
        self._flags = flags

    def __getattr__(self, name: str) -> object:
        value = getattr(re.compile(self.pattern, self._flags), name)
        setattr(self, name, value)  # Later calls go straight to the compiled pattern.
        return value


def lazy_pattern(source: AnyStr, flags: int = 0) -> re.Pattern[AnyStr]:
    """Use this for a constant, in place of `re.compile`. Call its methods, as `re.sub` does not take it."""
    return cast("re.Pattern[AnyStr]", LazyPattern(source, flags))
