"""Writing a TOML string in the style of the one that it replaces."""

_LITERAL_QUOTES = "'''"
_BASIC_QUOTES = '"""'


def toml_string(text: str, old_text: str, old_source: str) -> str:
    """Return the source for `text`. `old_source` is the start of the old string, with its quotes.

    A one-line string gets triple quotes when it gains a line, and loses them again with that line.
    """
    import tomlkit

    had_triple_quotes = old_source.startswith((_LITERAL_QUOTES, _BASIC_QUOTES))
    began_on_first_line = had_triple_quotes and not old_source[len(_BASIC_QUOTES) :].startswith(("\n", "\r"))
    is_literal = old_source.startswith("'") and _fits_literal(text)
    if "\n" in text:
        had_escaped_breaks = "\n" in old_text and not had_triple_quotes and bool(old_source)
        is_one_line = had_escaped_breaks
    else:
        has_lost_its_lines = "\n" in old_text and not began_on_first_line
        is_one_line = has_lost_its_lines or not had_triple_quotes
    if is_one_line:
        if is_literal and "'" not in text and "\n" not in text:
            return f"'{text}'"
        return tomlkit.string(text).as_string()
    # TOML drops the line break that follows the opening quotes.
    first_break = "" if began_on_first_line and not text.startswith("\n") else "\n"
    if is_literal:
        return f"{_LITERAL_QUOTES}{first_break}{text}{_LITERAL_QUOTES}"
    lines = []
    for line in text.split("\n"):
        source = tomlkit.string(line, multiline=True).as_string()
        lines.append(source.removeprefix(_BASIC_QUOTES).removesuffix(_BASIC_QUOTES).replace("\r", "\\r"))
    return _BASIC_QUOTES + first_break + "\n".join(lines) + _BASIC_QUOTES


def _fits_literal(text: str) -> bool:
    return _LITERAL_QUOTES not in text and text.replace("\n", "").replace("\t", "").isprintable()
