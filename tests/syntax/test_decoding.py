"""Bytes become text that turns back into the same bytes, and only Unicode is taken for certain."""

import subprocess
import sys

import pytest
from hypothesis import given
from hypothesis import strategies as st

from persona_tui.model.errors import PersonaError
from persona_tui.syntax.decoding import decode
from persona_tui.syntax.encoder import encode_text

TEXT = "Zoë says “hi” – twice…\n"


@given(st.text(st.characters(codec="utf-8", exclude_characters="\0\r\ufeff")))
def test_valid_utf8_is_never_misread(text):
    read, encoding = decode(text.encode())
    assert (read, encoding.codec) == (text, "utf-8")


@pytest.mark.parametrize("codec", ["utf-8", "utf-16-le", "utf-16-be", "utf-32-le", "utf-32-be"])
@pytest.mark.parametrize("written", [TEXT, f"\ufeff{TEXT}", "\ufeff"])
def test_unicode_keeps_its_byte_order_and_mark(capsys, codec, written):
    data = written.encode(codec)
    text, encoding = decode(data)
    assert text == written.removeprefix("\ufeff") and not encoding.is_guessed
    assert encode_text(text, encoding) == data and not capsys.readouterr().err


@pytest.mark.parametrize("text", [TEXT, "é", "5 €", "<?xml version='1.0' encoding='koi8-r'?>é"])
def test_other_text_is_guessed_to_be_windows_1252(text):
    read, encoding = decode(text.encode("cp1252"))
    assert (read, encoding.name, encoding.is_guessed) == (text, "Windows-1252", True)


@given(st.binary().map(lambda data: b"a" + data.replace(b"\0", b"")))
def test_any_bytes_are_kept_unless_they_are_damaged_utf8(data):
    try:
        text, encoding = decode(data)
    except PersonaError as error:
        assert "is not UTF-8" in error.problem
        assert not data.decode(errors="ignore").isascii()
    else:
        assert encode_text(text, encoding) == data


def test_an_installed_detector_is_never_asked(monkeypatch):
    monkeypatch.setattr("bs4.dammit._chardet_dammit", lambda _: pytest.fail("a detector was asked"))
    text, encoding = decode("やさしい助手です。".encode("sjis"))
    assert encoding.name == "ISO-8859-1" and encoding.is_guessed
    assert encode_text(text, encoding).decode("sjis") == "やさしい助手です。"


@pytest.mark.parametrize(
    ("data", "name"),
    [
        (b"\xef\xbb\xbfa\nb\xe9", "UTF-8"),
        ("a\nb".encode("utf-16") + b"c", "UTF-16"),
        ("a\nb".encode("utf-16-be") + b"c", "UTF-16"),
    ],
)
def test_damaged_unicode_is_refused_at_its_place(data, name):
    with pytest.raises(PersonaError, match=f"is not {name} text") as raised:
        decode(data)
    assert (raised.value.line, raised.value.column) == (2, 2)


def test_utf8_and_pictures_do_not_import_the_detector():
    script = (
        "import sys, pathlib; from persona_tui.formats.base import FileProbe\n"
        "from persona_tui.formats.card.png import plain_picture\n"
        "for data in ('Zo\\xeb'.encode(), b'', plain_picture()): FileProbe(pathlib.Path('a'), data).text\n"
        "sys.exit('bs4' in sys.modules)"
    )
    assert subprocess.run([sys.executable, "-c", script], check=False).returncode == 0
