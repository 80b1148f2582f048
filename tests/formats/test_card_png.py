import base64
import json
import struct
import zipfile
import zlib
from pathlib import PurePath

import pytest
from hypothesis import given
from hypothesis import strategies as st

from persona_tui.formats import detect
from persona_tui.formats.document import Document
from persona_tui.formats.file_probe import FileProbe
from persona_tui.model.errors import PersonaError
from tests.support import ROOT, recognised_as

SIGNATURE = b"\x89PNG\r\n\x1a\n"
PATH = PurePath("/cards/wren.png")
FORMAT = detect.named("card", FileProbe(PATH, None))


def chunk(kind, body):
    return struct.pack(">I", len(body)) + kind + body + struct.pack(">I", zlib.crc32(kind + body))


def text(keyword, data):
    return chunk(b"tEXt", keyword + b"\0" + base64.b64encode(data))


def picture(before=b"", after=b""):
    head = chunk(b"IHDR", struct.pack(">IIBBBBB", 1, 1, 8, 0, 0, 0, 0))
    pixels = chunk(b"IDAT", zlib.compress(b"\0\0")) + text(b"chara-ext-asset_:0", b"asset")
    return SIGNATURE + head + before + pixels + after + chunk(b"IEND", b"") + b"trailer"


def spec(version, **data):
    label = {"spec": f"chara_card_v{version}", "spec_version": f"{version}.0"}
    return json.dumps(label | {"data": {"name": "Wren"} | data}).encode()


def both(older, newer):
    return picture(text(b"Chara", older), text(b"CCV3", newer))


def opened(content):
    card_format = recognised_as("card", FileProbe(PATH, content))
    return Document.from_bytes(card_format, card_format.container.unwrap(content))


def edited(content, **changes):
    return FORMAT.container.wrap(opened(content).with_values(changes).data, content)


def test_matching_chunks_still_match_and_stay_in_their_places():
    content = edited(both(spec(2), spec(3)), name="Zoë", nickname="Z")
    wanted = (spec(v, name="Zoë", nickname="Z").replace(b"\\u00eb", "ë".encode()) for v in (2, 3))
    assert content == both(*wanted)
    assert FORMAT.container.wrap(spec(3), content) == both(spec(2), spec(3))


def test_a_differing_card_takes_only_what_changed():
    content = both(spec(2, scenario="Own", extensions={"x": 1}), spec(3, scenario="Sea"))
    assert edited(content, name="Rook", nickname="R") == both(
        spec(2, name="Rook", scenario="Own", extensions={"x": 1}),
        spec(3, name="Rook", scenario="Sea", nickname="R"),
    )


def test_a_lorebook_that_both_held_changes_in_both():
    old = {"entries": []}
    new = {"entries": [{"id": 1}]}
    content = both(spec(2, character_book=old, own=1), spec(3, character_book=old))
    wanted = both(spec(2, character_book=new, own=1), spec(3, character_book=new))
    assert FORMAT.container.wrap(spec(3, character_book=new), content) == wanted


def test_a_v1_card_beside_a_v3_takes_the_fields_that_it_has():
    content = edited(both(b'{"name":"Wren","first_mes":""}', spec(3)), name="Rook", creator="Me")
    assert content == both(b'{"name":"Rook","first_mes":""}', spec(3, name="Rook", creator="Me"))


def test_a_broken_card_leaves_the_other_as_it_is():
    assert edited(both(b"{", spec(3)), name="Rook") == both(b"{", spec(3, name="Rook"))
    assert FORMAT.container.wrap(b"{", both(spec(2), spec(3))) == both(spec(2), b"{")
    fixed = FORMAT.container.wrap(spec(3, name="Rook"), both(spec(2), b"{"))
    assert fixed == both(spec(2), spec(3, name="Rook"))


def test_a_damaged_chunk_is_never_overwritten():
    with pytest.raises(PersonaError, match="checksum"):
        FORMAT.container.wrap(spec(3), both(spec(2), spec(3)).replace(b"CCV3", b"ccv3"))


def test_text_that_only_the_fallback_holds_is_never_overwritten():
    own = spec(2, scenario="Own")
    assert edited(both(own, spec(3, scenario="Sea")), scenario="Sky") == both(own, spec(3, scenario="Sky"))
    mirrored = json.dumps(json.loads(spec(2)) | {"name": "Own"}).encode()
    assert b'"name": "Own"' in FORMAT.container.unwrap(
        edited(both(mirrored, spec(3)), name="Rook").replace(b"CCV3", b"gone")
    )


def test_a_save_a_forced_conversion_and_a_restore_lose_nothing(cli, tmp_path):
    fallback = spec(2, scenario="Own", character_book={"entries": [{"content": "Own lore"}]}, creator="Me")
    main = spec(3, scenario="Sea", character_book={"entries": []}, creator="Me")
    (path := tmp_path / "wren.png").write_bytes(both(fallback, main))
    (other := tmp_path / "rook.png").write_bytes(
        FORMAT.container.wrap(spec(3, name="Rook", scenario="Air"), None)
    )
    for command in (
        ["edit", path, "--set", "scenario=Sky", "--set", "creator=You"],
        ["convert", other, path, "--to", "card", "--force"],
    ):
        assert cli(*command).code == 0 and FORMAT.container.unwrap(path.read_bytes()) != main
        assert cli("restore", path, "--to", "1").code == 0
        assert path.read_bytes() == both(fallback, main)


def test_a_card_is_added_before_the_end():
    assert recognised_as("card", FileProbe(PATH, picture())) is None
    assert FORMAT.container.wrap(spec(2), picture()) == picture(after=text(b"chara", spec(2)))
    assert FORMAT.container.wrap(spec(3), picture()) == picture(
        after=text(b"chara", spec(2)) + text(b"ccv3", spec(3))
    )
    assert opened(FORMAT.container.wrap(spec(2), None)).format == FORMAT


def test_loose_base64_is_read_and_left_alone():
    content = picture(chunk(b"tEXt", b"chara\0" + base64.encodebytes(spec(2, a="xy")).replace(b"=", b"")))
    assert FORMAT.container.unwrap(content) == spec(2, a="xy")
    assert FORMAT.container.wrap(spec(2, a="xy"), content) == content


@pytest.mark.parametrize(
    ("content", "words"),
    [
        (picture(), "no character card"),
        (b"GIF89a", "not a PNG"),
        (both(spec(2), spec(3))[:-30], "cut short"),
        (both(spec(2), spec(3)).replace(b"CCV3", b"ccv3"), "checksum"),
        (picture(chunk(b"tEXt", b"chara\0{}")), "not base64"),
        (picture(chunk(b"iTXt", b"chara\0\0")), "hosts do not read"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_a_picture_without_a_valid_card_is_refused(content, words):
    with pytest.raises(PersonaError, match=words) as caught:
        detect.named("card", FileProbe(PATH, content)).container.unwrap(content)
    assert caught.value.hint


@given(st.integers(0, 400), st.integers(0, 3), st.binary(max_size=3), st.binary() | st.just(spec(3, a=1)))
def test_whatever_is_wrapped_unwraps_however_the_picture_is_damaged(at, cut, noise, data):
    content = both(spec(2), spec(3))
    content = content[:at] + noise + content[at + cut :]
    card_format = recognised_as("card", FileProbe(PATH, content)) or FORMAT
    try:
        wrapped = card_format.container.wrap(data, content)
    except PersonaError as error:
        assert error.hint
    else:
        assert card_format.container.unwrap(wrapped) == data
        assert card_format.container.wrap(data, wrapped) == wrapped


def test_public_pictures():
    paths = sorted((ROOT.parent / "shared/corpus/card-png").rglob("*.png"))
    if not paths:
        pytest.skip("the public corpus is not beside this checkout")
    for content in (path.read_bytes() for path in paths):
        document = opened(content)
        assert FORMAT.container.wrap(document.data, content) == content
        for field in document.format.fields:
            if not field.editable or field.members:
                continue
            change = {field.name: ("Zoë",) if field.is_list else "Zoë"}
            changed = edited(content, **change)
            assert opened(changed).values == document.values | change
            assert FORMAT.container.wrap(document.data, changed) == content


def test_a_card_in_a_compressed_chunk_is_edited(cli, tmp_path):
    packed = zlib.compress(base64.b64encode(spec(2)))
    (path := tmp_path / "card.png").write_bytes(picture(chunk(b"zTXt", b"chara\0\0" + packed)))
    assert cli("edit", path, "--name", "Bea").code == 0
    assert opened(path.read_bytes()).values["name"] == "Bea" and path.read_bytes().count(b"chara\0") == 1


def test_a_charx_keeps_its_assets(cli, tmp_path):
    with zipfile.ZipFile(path := tmp_path / "ada.charx", "w") as archive:
        archive.writestr("card.json", spec(3))
        archive.writestr("assets/icon.png", picture())
    assert cli("edit", path, "--name", "Bea").code == 0
    with zipfile.ZipFile(path) as archive:
        assert json.loads(archive.read("card.json"))["data"]["name"] == "Bea"
        assert archive.read("assets/icon.png") == picture()
