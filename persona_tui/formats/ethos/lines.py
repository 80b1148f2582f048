"""How Ethos treats the space and quotes on a line. It is written in JavaScript, and uses no YAML parser."""

from persona_tui.model.patterns import lazy_pattern

_TYPOGRAPHIC_SPACES = "".join(chr(code) for code in range(0x2000, 0x200B))
SPACE = "\t\n\v\f\r \xa0\u1680\u2028\u2029\u202f\u205f\u3000\ufeff" + _TYPOGRAPHIC_SPACES
"""The characters that JavaScript trims. Python's differ slightly."""
LINE_BREAK = lazy_pattern("[\n\r\u2028\u2029]")
QUOTES = ("'", '"')


def trimmed(text: str) -> str:
    return text.strip(SPACE)


def trimmed_items(pieces: list[str]) -> list[str]:
    """Return the pieces trimmed, without those that are blank."""
    items = [trimmed(piece) for piece in pieces]
    return [item for item in items if item]


def unquoted(written: str) -> str:
    """Remove one quote from each end, whatever the other end has, as Ethos does."""
    if written.startswith(QUOTES):
        written = written[1:]
    if written.endswith(QUOTES):
        written = written[:-1]
    return written


def indent_of(line: str) -> int:
    return len(line) - len(line.lstrip(" \t"))


def margin_of(line: str) -> str:
    return line[: indent_of(line)]


def append_lines(lines: list[str], new_lines: list[str]) -> None:
    """Append lines, keeping the text's final newline or its lack of one."""
    end = len(lines)
    if lines and lines[-1] == "":
        end -= 1
    lines[end:end] = new_lines
