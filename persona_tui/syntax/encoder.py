"""Turning text back into a file's bytes."""

from persona_tui.model.encoding import Encoding
from persona_tui.model.errors import error_at


def encode_text(text: str, encoding: Encoding) -> bytes:
    """Return the bytes to write, or raise an error at the first character that the encoding cannot hold."""
    try:
        text.encode(encoding.codec)  # Before the line ends change, so that an error's offset is right.
    except UnicodeEncodeError as error:
        problem = f"this {encoding.name} file cannot hold {text[error.start]!r}"
        hint = "remove it"
        if encoding.is_guessed:
            hint = f"that encoding is a guess; {convert_hint(encoding)}"
        raise error_at(text, error.start, problem, hint) from error
    return encoding.bom + text.replace("\n", encoding.newline).encode(encoding.codec)


def convert_hint(guessed: Encoding) -> str:
    """Say how to convert a file whose encoding was guessed."""
    command = f"`check --fix --encoding {guessed.name.lower()}`"
    return f"if that is right, convert it with {command}, and if not, give the real encoding there"
