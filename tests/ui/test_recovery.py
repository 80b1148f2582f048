"""Drafts and history after a move or a deletion, and files that need care before they are saved."""

import shutil

import pytest

from tests.store.samples import sample, write
from tests.support import ADA, commit, git, revisions
from tests.ui.driving import browsing, opened


async def leave_draft(path):
    async with opened(path) as user:
        await user.press("end", "x")
        await user.leave("ctrl+q", "k")


async def test_a_moved_and_changed_file_is_offered_its_draft_and_its_history(cli, persona, tmp_path):
    cli("edit", persona, "--add", "tone=dry", "--note", "Before the move")
    await leave_draft(persona)
    moved = persona.parent.rename(tmp_path / "new") / persona.name
    moved.write_text(moved.read_text() + "# Appended\n")
    async with opened(moved, (80, 24)) as user:
        assert "which is gone" in user.dialog
        await user.press("enter")
        await user.until("has moved")
        await user.press("f8", "enter")
        assert user.values["name"] == "Adax" and "Is this the same persona?" in user.dialog
        await user.press("y", "ctrl+s", "f3")
        assert "Before the move" in user.screen and "has moved" not in user.screen
    assert [revision.action for revision in revisions(moved)] == ["found", "save", "outside", "save"]
    assert moved.read_text().endswith("# Appended\n")


@pytest.mark.parametrize("kind", ["missy", "soul", "agent"])
async def test_the_library_leads_to_a_draft_whose_file_is_gone(cli, tmp_path, kind):
    path = sample(tmp_path / "gone", kind)
    before = cli("show", path, "--json").json["fields"]
    await leave_draft(path)
    shutil.rmtree(tmp_path / "gone")
    async with browsing(tmp_path, (80, 24)) as user:
        assert "no file" in user.screen and "a draft is kept" in user.within("#sheet")
        await user.press("enter")
        await user.press("enter", "ctrl+s")
    after = cli("show", path, "--json").json["fields"]
    edited = "name" if kind == "missy" else "identity_description"
    assert after[edited].replace("x", "") == before[edited] != after[edited]
    assert after | {"version": 0, edited: ""} == before | {"version": 0, edited: ""}


async def test_the_library_lists_both_personas_that_share_a_linked_file(tmp_path):
    target = write(tmp_path, {"ann/SOUL.md": "Be kind.\n", "ann/IDENTITY.md": "- Name: Ann\n"})
    write(tmp_path, {"bob/IDENTITY.md": "- Name: Bob\n"}).with_name("SOUL.md").symlink_to(target)
    async with browsing(tmp_path) as user:
        assert "2 personas" in user.screen
        await user.press("down", "enter")
        assert user.values["name"] == "Bob"


async def test_a_guessed_encoding_is_converted_only_after_showing_the_text(tmp_path):
    path = write(tmp_path, {"SOUL.md": "Tu es très aimable.\n".encode("cp1252")})
    with pytest.warns(match="Windows-1252"):
        async with opened(path) as user:
            assert "not UTF-8, and was read as Windows-1252" in user.notification
            await user.press("f8", "enter")
            assert "Tu es très aimable." in user.dialog
            assert "Windows-1252" in user.dialog
            await user.press("enter")
            assert not user.app.session.draft.dirty
            await user.press("f8", "enter", "y", "ctrl+s")
    assert path.read_text("utf-8") == "Tu es très aimable.\n"


async def test_a_broken_revision_is_restored_after_a_warning(cli, persona):
    persona.write_text(broken := ADA.replace("[warm, direct]", "[warm, direct"))
    cli("history", persona)
    persona.write_text(ADA)
    async with opened(persona) as user:
        await user.press("f3", "down", "r")
        assert "It is broken on line" in user.dialog
        await user.press("y", "f2")
        assert persona.read_text() == broken and "tone: [warm, direct " in user.screen


async def test_a_read_only_file_is_not_saved_and_keeps_its_draft(persona):
    persona.chmod(0o444)
    async with opened(persona) as user:
        await user.press("x", "ctrl+s")
        assert "read-only" in user.notification and user.values["name"] == "Adax"
    assert persona.read_text() == ADA


async def test_the_timeline_says_why_commits_are_missing(persona, monkeypatch):
    git(persona.parent, "init")
    commit(persona, ADA, "First")
    monkeypatch.setenv("PATH", "")
    async with opened(persona, (80, 24)) as user:
        await user.press("f3")
        assert "git is not installed" in user.within("#about")
