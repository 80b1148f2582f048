"""Text that is not Unicode is read on a guess. Every command says so, and none converts it unasked."""

import pytest

from tests.store.samples import SAMPLES, files_in, sample, write

RUSSIAN = "Ты добрый помощник.\r\n"


@pytest.fixture
def soul(tmp_path):
    return write(tmp_path, {"SOUL.md": RUSSIAN.encode("cp1251")})


@pytest.mark.parametrize(
    "command", ["show", "prompt", "sheet", "check", "history", "diff", "log", "list --dir"]
)
def test_each_command_says_once_how_the_file_was_read(cli, soul, command):
    result = cli(*command.split(), soul.parent)
    assert (result.out + result.err).count(f"{soul}:1: ") == 1
    assert "this is not UTF-8, and was read as Windows-1252, a guess" in result.out + result.err


@pytest.mark.parametrize("kind", [kind for kind in SAMPLES if kind != "picture"])
def test_fixing_leaves_it_untouched_until_the_encoding_is_given(cli, tmp_path, kind):
    path = sample(tmp_path, kind)
    text = path.read_text().replace("Keeps the lighthouse lit.", RUSSIAN.strip())
    path.write_bytes(text.encode("cp1251"))
    before = files_in(tmp_path)
    assert "[encoding]" in cli("check", "--fix", path).out and files_in(tmp_path) == before
    result = cli("check", "--fix", "--encoding", "windows-1251", path)
    assert "[encoding]" not in result.out and RUSSIAN.strip() in path.read_text("utf-8")
    cli("restore", path, "--to", "1")
    assert RUSSIAN.strip().encode("cp1251") in path.read_bytes()


def test_the_given_encoding_beats_the_guess_and_line_ends_stay(cli, soul):
    cli("check", "--fix", "--encoding", "koi8-r", soul)
    assert soul.read_bytes() == RUSSIAN.encode("cp1251").decode("koi8-r").encode()


def test_only_the_files_that_are_not_unicode_are_converted(cli, soul):
    identity = write(soul.parent, {"IDENTITY.md": "- Name: Zoë\n"})
    cli("check", "--fix", "--encoding", "cp1251", soul)
    assert (soul.read_bytes(), identity.read_text()) == (RUSSIAN.encode(), "- Name: Zoë\n")


@pytest.mark.parametrize(
    ("options", "words"),
    [
        (["--fix", "--encoding", "klingon"], "is not an encoding"),
        (["--fix", "--encoding", "rot13"], "is not an encoding"),
        (["--encoding", "cp1251"], "needs --fix"),
        (["--fix", "--encoding", "ascii"], "byte 0xd2 is not ASCII text"),
    ],
)
def test_a_wrong_encoding_changes_nothing(cli, soul, options, words):
    result = cli("check", soul, *options)
    assert result.code and words in result.err and soul.read_bytes() == RUSSIAN.encode("cp1251")


@pytest.mark.parametrize(
    ("codec", "text"),
    [
        ("cp1252", "Zoë says “hi”…"),
        ("cp1251", "Ты добрый"),
        ("cp866", "Ты добра."),
        ("sjis", "やさしいなあ。"),
    ],
)
def test_an_edit_keeps_the_bytes_whatever_the_guess(cli, soul, codec, text):
    original = f"{text}\r\n".encode(codec)
    soul.write_bytes(original)
    assert cli("edit", soul, "--add", "boundaries=Never lie.").code == 0
    assert soul.read_bytes().startswith(original) and b"Never lie.\r\n" in soul.read_bytes()


@pytest.mark.parametrize("kind", ["soul", "agent", "card", "modelfile"])
@pytest.mark.parametrize(("codec", "text"), [("cp866", "Ты добра"), ("sjis", "やさしいなあ")])
def test_a_last_byte_that_reads_as_a_space_stays_with_its_letter(cli, tmp_path, kind, codec, text):
    path = sample(tmp_path, kind)
    path.write_bytes(path.read_text().replace("Keeps the lighthouse lit.", text).encode(codec))
    result = cli("edit", path, "--add", "boundaries=Never lie.")
    assert text.encode(codec) in path.read_bytes()
    assert b"Never lie." in path.read_bytes() or "cut a letter in two" in result.err


def test_an_edit_that_the_guess_cannot_hold_is_refused(cli, soul):
    result = cli("edit", soul, "--identity", "Ты строгий помощник.")
    assert result.code == 1 and "a guess" in result.err and "check --fix --encoding" in result.err
    assert soul.read_bytes() == RUSSIAN.encode("cp1251")


@pytest.mark.parametrize("codec", ["utf-16", "utf-16-be", "utf-32"])
def test_other_unicode_is_converted_unasked(cli, soul, codec):
    soul.write_bytes("Be kind. Будь добр.\n".encode(codec))
    assert cli("check", "--fix", soul).code == 0 and soul.read_text("utf-8") == "Be kind. Будь добр.\n"


def test_standard_input_names_the_line(cli):
    result = cli("classify", "--lines", stdin=b"hello\n" + RUSSIAN.encode("cp1251"))
    assert len(result.out.splitlines()) == 2 and "<stdin>:2: this is not UTF-8" in result.err


@pytest.mark.parametrize("paths", [["."], ["ru", "fr", "ja"]])
@pytest.mark.parametrize("encoding", ["windows-1251", "windows-1252"])
def test_one_encoding_is_not_applied_to_several_personas(cli, tmp_path, paths, encoding):
    files = {
        "ru/SOUL.md": RUSSIAN.encode("cp1251"),
        "fr/SOUL.md": "Café, naïve.\n".encode("cp1252"),
        "ja/SOUL.md": "やさしい助手です。\n".encode("sjis"),
    }
    write(tmp_path, files)
    result = cli("check", "--fix", "--encoding", encoding, *(tmp_path / path for path in paths))
    assert result.err.count("is not converted") == 3
    assert {name: (tmp_path / name).read_bytes() for name in files} == files
