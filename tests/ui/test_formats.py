import json
import os
import shutil

import pytest

from persona_tui.library import discovery
from persona_tui.store.persona_file import PersonaFile
from tests.support import ADA, HOSTILE, ROOT, revisions
from tests.ui.driving import browsing, opened

PROSE = "identity_description"
WORDS = "Be brief. " + " ".join(HOSTILE)
FILES = {
    "agent": {
        ".claude/agents/scout.md": f"---\r\nname: scout\r\ndescription: Use: often\r\n---\r\n{WORDS}\r\n"
    },
    "ethos": {
        "personalities/scout/SOUL.md": f"{WORDS}\n",
        "personalities/scout/config.yaml": "name: Scout\n",
        "personalities/scout/toolset.yaml": "- read_file\n",
    },
    "card": {
        "scout.json": json.dumps({"spec": "chara_card_v2", "data": {"name": "Zoë", "description": WORDS}})
    },
    "modelfile": {"Modelfile": f'# mine\nFROM llama3\nSYSTEM """{WORDS}"""\nPARAMETER top_k 4\n'},
}


def write(folder, files):
    for name, text in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_bytes(text.encode())
    return folder / next(iter(files))


def contents(folder):
    return {str(p.relative_to(folder)): p.read_bytes().decode() for p in folder.rglob("*") if p.is_file()}


async def go_to_prose(user):
    user.app.main.pane.reveal(PROSE)
    await user.press()


async def export(user, target, *keys):
    await user.press("ctrl+n", "x")
    await user.click(f" {target}  ")
    await user.press(*keys)


@pytest.mark.slow
async def test_every_persona_of_the_corpus_shows_on_every_screen(tmp_path):
    if not (corpus := ROOT.parent / "shared/corpus").is_dir():
        pytest.skip("the public corpus is not beside this checkout")
    shutil.copytree(corpus, tmp_path / "corpus", copy_function=shutil.copyfile)
    for folder in (tmp_path / "corpus", *(path for path in tmp_path.rglob("*") if path.is_dir())):
        folder.chmod(0o700)
    found = list(discovery.read_all(discovery.under(tmp_path)))
    assert len(found) > 50
    async with browsing(tmp_path, (60, 20)) as user:
        for listed in found:
            await user.app.open_persona(PersonaFile(listed.path))
            for screen in ("timeline", "preview", "playground"):
                await user.app.show_screen(screen)
                await user.app.wait_until_ready()
                assert " saved" in user.lines[0], listed.path
            assert user.app.session.draft.document.data == listed.document.data


@pytest.mark.parametrize("kind", FILES)
async def test_an_edit_changes_only_itself_and_restoring_brings_the_bytes_back(tmp_path, kind):
    path = write(tmp_path, FILES[kind])
    async with opened(path) as user:
        assert "Traits" not in user.screen and "Missy" not in user.screen
        await user.press("ctrl+s")
        assert "Nothing to save" in user.notification
        await go_to_prose(user)
        await user.press("pageup", "home", *"Olá. ", "ctrl+s", "f4")
        assert f"Olá. {WORDS}" in user.within("#parts").replace("\\u00e1", "á")
        edited = {name: text.replace("\\u00e1", "á") for name, text in contents(tmp_path).items()}
        assert edited == {
            name: text.replace("Be brief", "Olá. Be brief") for name, text in FILES[kind].items()
        }
        await user.press("f3")
        await user.press("down", "r", "y")
        assert contents(tmp_path) == FILES[kind] and len(revisions(path)) == 3


async def test_the_outline_leads_to_a_heading(tmp_path):
    filler = "line\n" * 60
    text = f"# Top\n\n```\n# not one\n```\n{filler}## {HOSTILE[2]}\nThe end.\n"
    async with opened(write(tmp_path, {"SOUL.md": text}), (140, 24)) as user:
        assert (
            user.within("Outline").startswith(f"Outline Top {HOSTILE[2]} █") and "The end." not in user.screen
        )
        await user.click(HOSTILE[2])
        await user.press("end", "!")
        assert f"## {HOSTILE[2]}!" in user.within("#editor")


async def test_a_value_that_the_format_cannot_hold_is_refused_with_the_reason(tmp_path):
    async with opened(write(tmp_path, FILES["modelfile"])) as user:
        await go_to_prose(user)
        await user.paste('"""\nmore')
        await user.until("1 problem")
        await user.press("ctrl+s")
        assert "would close SYSTEM early" in user.notification and "moreBe brief" in user.screen
    assert contents(tmp_path) == FILES["modelfile"]


async def test_export_shows_what_is_lost_and_overwrites_only_when_told(persona, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    keys = "".join(f"unknown_key_number_{number}: 1\n" for number in range(80))
    persona.write_text(ADA + keys + "capabilities: {toolset: [read_file]}\n")
    out = tmp_path / "adalind.Modelfile"
    async with opened(persona, (80, 24)) as user:
        await user.type("lind")
        await export(user, "Modelfile", *"llama3", "enter", "enter")
        assert "Moved into the prose" in user.dialog and "Export (y)" in user.dialog and not out.exists()
        await user.press(*["pagedown"] * 5)
        assert "number_79" in user.dialog
        await user.press("y")
        assert out.read_text().startswith("FROM llama3") and "Adalind" in out.read_text()
        await export(user, "Modelfile", *"other", "enter", "enter")
        assert "exists" in user.dialog
        await user.press("enter")
        assert "FROM llama3" in out.read_text()
        await export(user, "Modelfile", *"other", "enter", "enter", "y")
        assert "FROM other" in out.read_text()
        await export(user, "Missy", *"ada/persona.yaml", "enter")
        assert "the persona itself" in user.dialog


async def test_export_refuses_a_closed_folder_before_it_asks(persona, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    closed = tmp_path / "closed"
    closed.mkdir()
    real_access = os.access  # Patched, as permissions do not stop root.
    monkeypatch.setattr(
        os, "access", lambda path, *rest, **keys: path != closed and real_access(path, *rest, **keys)
    )
    async with opened(persona, (80, 24)) as user:
        await export(user, "Missy", *"closed/persona.yaml", "enter")
        assert "cannot save it in" in user.dialog


async def test_import_is_a_revision_and_refuses_what_is_no_persona(persona, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    write(tmp_path, {**FILES["card"], "package.json": '{"name": "left-pad"}'})
    async with opened(persona, (80, 24)) as user:
        for name, expected in {"package.json": "not a persona", "absent.md": "no such file"}.items():
            await user.press("ctrl+n", "I", *name, "enter")
            assert expected in user.dialog and name in user.dialog
            await user.press("escape")
        await user.press("ctrl+n", "I", *"scout.json", "enter")
        assert "+ name: Zoë" in user.dialog and persona.read_text() == ADA
        await user.press("y")
        assert user.values["name"] == "Zoë" and WORDS in user.values[PROSE]
    assert [revision.action for revision in revisions(persona)][1:] == ["import"]
    assert "owner: platform" in persona.read_text()


@pytest.mark.parametrize("last", ["\r\n", "\n"])
async def test_a_crlf_within_a_text_is_one_line_break(tmp_path, last):
    path = tmp_path / "card.json"
    texts = dict.fromkeys(("name", "personality", "scenario", "first_mes", "mes_example"), "")
    path.write_text(json.dumps({**texts, "description": f"One\r\nTwo\r\nThree{last}Four"}))
    async with opened(path) as user:
        await user.press("end", "!", "enter", "n", "ctrl+s")
        assert "␍" not in user.within("#editor")
    assert json.loads(path.read_text())["description"] == f"One!\r\nn\r\nTwo\r\nThree{last}Four"


async def test_a_long_document_gets_the_rest_of_the_form(tmp_path):
    async with opened(write(tmp_path, {"SOUL.md": "# Top\n" + "line\n" * 60})) as user:
        assert user.within("#editor").count("line") > 18
