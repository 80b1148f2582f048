import json
import shutil
import threading

import pytest

from persona_tui.library.discovery import read_all, under
from persona_tui.library.entry import LibraryEntry
from persona_tui.model.folders import data_folder
from persona_tui.store import recent
from persona_tui.ui.actions import ACTIONS
from persona_tui.ui.library.ranking import search
from tests.support import ADA, HOSTILE, git, revisions
from tests.ui.driving import browsing, opened, put


@pytest.fixture
def ada(tmp_path):
    return put(tmp_path, "ada", domains=["servers"])


@pytest.fixture
def bob(tmp_path):
    return put(tmp_path, "bob", "tone: [gruff]\n")


def names(user):
    return [hit.entry.label for hit in user.app.main.pane.list.items]


async def switch_to(user, name):
    await user.press("ctrl+o", *name, "enter")


async def test_an_opened_folder_lists_only_its_own_personas_including_a_broken_one(tmp_path, home, ada):
    put(tmp_path, "bad", "tone: [warm\n")
    put(tmp_path / "node_modules", "hidden")
    put(tmp_path / ".git", "hidden")
    (tmp_path / "package.json").write_text('{"name": "left-pad"}')
    put(data_folder(), "own")
    recent.remember(put(home / "elsewhere", "lately"))
    (home / ".missy").mkdir()
    (home / ".missy/persona.yaml").write_text("name: Missy\n")
    async with browsing(tmp_path, (80, 24)) as user:
        assert names(user) == ["Ada", "bad"]
        assert "I am Ada myself." in user.within("#sheet") and "2 personas" in user.screen
        await user.press("down")
        assert "✗ broken" in user.screen and "Line 3" in user.within("#sheet")
        await user.press("enter")
        assert "✗ broken" in user.lines[0] and "tone: [warm" in user.screen
    async with opened(ada) as user:
        await user.press("ctrl+o")
        assert names(user) == ["Ada", "bad", "Own", "Missy", "Lately"]


async def test_the_search_is_fuzzy_and_escape_clears_it_then_goes_back(tmp_path, ada, bob):
    put(tmp_path, "saúde-lead")
    async with opened(bob) as user:
        await user.press("f4", "ctrl+o")
        assert "I am Bob myself." in user.within("#sheet")
        for query, found in {
            "sdld": ["Saúde-Lead"],
            "SAUDE": ["Saúde-Lead"],
            "servers": ["Ada"],
            "zz": [],
        }.items():
            await user.press("ctrl+u", *query)
            assert names(user) == found
        await user.press("enter")
        assert "Nothing matches." in user.screen and "no persona under the cursor" in user.notification
        await user.press("escape")
        assert len(names(user)) == 3
        await user.press("escape")
        assert user.app.main.pane.SCOPE == "preview"


async def test_a_thousand_can_be_searched_and_opened_before_they_are_read(tmp_path, monkeypatch):
    for number in range(1000):
        put(tmp_path, f"p{number:03}")
    read, hold = LibraryEntry.read, threading.Event()

    def slowly(listed, every_kind):
        hold.wait(0.05)
        return read(listed, every_kind)

    monkeypatch.setattr(LibraryEntry, "read", slowly)
    async with browsing(tmp_path, ongoing={"read"}) as user:
        await user.until("1,000 personas · reading…")
        await user.type("p987")
        await user.until("I am P987 myself.")
        assert "reading…" in user.screen
        await user.press("enter")
        await user.until("P987 · saved")
        hold.set()


async def test_each_persona_keeps_its_own_draft_undo_and_file(ada, bob):
    before = bob.read_bytes()
    async with opened(ada) as user:
        await user.type("lind")
        await switch_to(user, "bob")
        assert user.values["name"] == "Bob"
        await user.press("ctrl+z")
        assert "Nothing to undo" in user.notification
        await user.press("ctrl+o")
        assert "● Ada" in user.within("#finder")
        await user.press(*"ada", "enter")
        assert user.values["name"] == "Adalind" and bob.read_bytes() == before
        await user.press("ctrl+z")
        assert user.values["name"] == "Ada"
        await user.press("ctrl+y", "ctrl+s", "ctrl+o", *"bob", "enter", *"by", "ctrl+s")
    assert "name: Adalind\nidentity_description: I am Ada" in ada.read_text()
    assert "name: Bobby\nidentity_description: I am Bob" in bob.read_text()


async def test_a_persona_with_no_file_yet_can_be_returned_to(tmp_path, bob):
    async with opened(tmp_path / "personas/new/persona.yaml") as user:
        await user.type(" Two")
        await switch_to(user, "bob")
        await switch_to(user, "missy")
        assert user.values["name"] == "Missy Two"


async def test_one_that_has_gone_since_it_was_listed_does_not_open_as_defaults(tmp_path, ada):
    async with browsing(tmp_path) as user:
        shutil.rmtree(ada.parent)
        await user.press("enter")
        assert "no longer there" in user.notification and user.app.state.current is None


async def test_a_rename_takes_the_folder_history_draft_and_undo_along(tmp_path, ada, bob):
    async with opened(ada) as user:
        await user.press("tab", "!")
        await switch_to(user, "bob")
        await user.press("ctrl+o", *"ada")
        await user.do("library.rename")
        await user.press(*"Zoë B", "enter", "enter")
        moved = tmp_path / "personas/zoe-b/persona.yaml"
        assert user.app.session.file.path == moved and not ada.parent.exists()
        assert user.values["name"] == "Zoë B" and "!" in user.values["identity_description"]
        assert "changed on disk" not in user.notification
        await user.press("ctrl+z")
        assert user.values["name"] == "Zoë B" and not user.app.session.draft.dirty
        await user.press("ctrl+y", "ctrl+s")
    assert len(revisions(moved)) == 3 and "!" in moved.read_text() and not ada.parent.exists()


async def test_duplicate_compare_archive_and_bring_back_by_keyboard(tmp_path, ada, bob):
    async with browsing(tmp_path, (80, 24)) as user:
        await user.do("library.duplicate")
        await user.press("backspace", "enter")
        assert "needs a name" in user.notification
        await user.do("library.duplicate")
        await user.press(*"Ada", "enter")
        assert names(user) == ["Ada", "Ada (2)", "Bob"] and "ada-2" in user.notification
        await user.do("library.archive")
        assert "Archive Ada (2)?" in user.dialog
        await user.press("y")
        assert names(user) == ["Ada", "Bob", "Ada (2)"] and "archived" in user.within("#finder")
        assert sorted(path.name for path in (tmp_path / "personas").iterdir()) == ["ada", "bob"]
        await user.do("library.archive")
        await user.press("y")
        assert (tmp_path / "personas/ada-2/persona.yaml").exists() and names(user)[1] == "Ada (2)"
        await user.press("up", "ctrl+@", "down", "down")
        assert "- Ada" in user.within("#sheet") and "+ Bob" in user.within("#sheet")
        await user.press("ctrl+l", "ctrl+l")
        assert "+ name: Bob" in user.within("#sheet")
        await user.press("escape")
        assert "Character sheet" in user.screen


async def test_all_of_it_by_mouse(tmp_path, ada, bob):
    async with browsing(tmp_path) as user:
        for text in ("^n m mark", "Bob  ", "Source"):
            await user.click(text)
        assert "+ name: Bob" in user.within("#sheet")
        for text in (
            "esc back",
            "^e change",
            "Duplicate",
            "Duplicate (enter)",
            "^e change",
            "Archive",
            "Archive (y)",
        ):
            await user.click(text)
        assert (tmp_path / ".archive/personas/bob-copy").is_dir()
        for text in ("^e change", "Bring back", "Bring back (y)", "^e change", "Rename"):
            await user.click(text)
        await user.type("Cy")
        for text in ("Rename (enter)", "enter open"):
            await user.click(text)
        assert user.app.session.file.path == tmp_path / "personas/cy/persona.yaml"
        await user.click("Cy")
        await user.click("^n n new")
        assert "What will run it?" in user.dialog


async def test_quitting_asks_about_each_draft_and_going_back_keeps_them_all(ada, bob):
    async with opened(ada) as user:
        await user.press("!", "ctrl+o", *"bob", "enter", "?", "ctrl+q")
        assert "changes to Bob" in user.dialog
        await user.press("d")
        assert "changes to Ada" in user.dialog
        await user.press("escape")
        assert [session.draft.values["name"] for session in user.app.state.sessions] == ["Ada!", "Bob?"]
        await user.press("ctrl+q", "s")
        await user.leave("d")
    assert "Ada!" in ada.read_text() and "Bob?" not in bob.read_text()


async def test_no_key_or_action_fails_while_no_persona_is_open(tmp_path):
    actions = [action for action in ACTIONS if action.name != "quit"]
    async with browsing(tmp_path, (80, 24)) as user:
        assert "No personas yet." in user.screen and "makes a new persona" in user.screen
        for action in actions:
            user.app.main.start_action(action.id)
            await user.app.wait_until_ready()
            if len(user.app.screen_stack) > 1:
                await user.press()
                await user.press("escape")
        keys = {key for action in actions for key in action.default_keys.split(",") if key}
        await user.press(*sorted(keys - {"ctrl+p", "ctrl+n", "f1"}))
        await user.press("ctrl+p")
        await user.press("escape")
        assert user.app.state.current is None and len(user.app.screen_stack) == 1
        put(tmp_path, "ada")
        await user.press("ctrl+o", "escape", "f4")
        assert user.app.main.pane.SCOPE == "preview" and "I am Ada myself." in user.screen


async def test_hostile_names_are_literal(tmp_path):
    texts = [*HOSTILE, "\x1b]0;x\x07"]
    for number, text in enumerate(texts):
        (tmp_path / f"{number}.yaml").write_text(ADA.replace("Ada  # keep", json.dumps(text)))
    async with browsing(tmp_path) as user:
        assert "\x1b" not in user.screen and "␛]0;x␇" in user.screen
        for text in HOSTILE:
            await user.press("ctrl+u", *text)
            assert f"# {text}" in user.within("#sheet") and user.within("#finder").count(text) == 2
            await user.do("library.archive")
            assert f"Archive {text}?" in user.dialog
            await user.press("y")
            assert f"{text} is archived" in user.notification


async def test_the_sheet_follows_a_draft_made_while_it_was_hidden(tmp_path):
    put(tmp_path, "ada")
    async with browsing(tmp_path) as user:
        await user.press("enter", "tab", *" ZEBRA", "ctrl+o")
        assert "ZEBRA" in user.within("#sheet")


def test_the_search_ranks_whole_words_first_and_copes_with_a_long_name(tmp_path):
    for slug in ("a-lead", "lemonade", "misleading", "ab" * 100):
        put(tmp_path, slug)
    entries = list(read_all(under(tmp_path)))
    assert [hit.entry.name for hit in search(entries, "lead")] == ["A-Lead", "Misleading"]
    assert [hit.entry.name for hit in search(entries, "lmnd")] == ["Lemonade"]
    assert len(search(entries, "a" * 9)) == 1


@pytest.fixture
def agents(tmp_path):
    (folder := tmp_path / ".claude/agents").mkdir(parents=True)
    for name, tools, extra in (
        ("api", "Read, Bash", "Run pytest."),
        ("docs", "Read", ""),
        ("ops", "Bash", ""),
    ):
        head = f"---\nname: {name}\ndescription: About {name}\ntools: {tools}\n---\n"
        (folder / f"{name}.md").write_text(f"{head}Help.\n\n## Rules\n\n- Never lie.\n\n{extra}\n")
    (tmp_path / "agents").mkdir()
    (tmp_path / "agents/bare.md").write_text("No front matter.\n")
    for arguments in (["init"], ["add", "--all"], ["commit", "-m", "All"]):
        git(tmp_path, *arguments)
    return folder


@pytest.mark.parametrize("size", [(80, 24), (120, 40)])
async def test_a_row_shows_access_size_problems_and_git_s_status(tmp_path, agents, size):
    (agents / "ops.md").write_text((agents / "ops.md").read_text().replace("Bash", "Bash, Raed"))
    async with browsing(tmp_path, size) as user:
        table = " ".join(user.within("#finder").split())
        assert "api read shell 11 docs read 8 M ops shell 8 ⚠ 1" in table and "claude " not in table[70:]
        assert "3 personas · 1 changed" in user.screen and "1 file skipped: no front matter" in user.screen
        await user.type("is:changed")
        assert names(user) == ["ops"] and "Raed" in user.within("#sheet")


async def test_a_search_shows_the_line_and_opens_at_it(tmp_path, agents):
    async with browsing(tmp_path) as user:
        await user.type("pytest")
        assert names(user) == ["api"] and "12 Run pytest." in user.within("#sheet")
        await user.press("enter", "!")
        assert "Run !pytest." in user.values["identity_description"]


async def test_a_batch_is_previewed_saved_and_taken_back(tmp_path, agents):
    before = {path: path.read_text() for path in agents.iterdir()}
    async with browsing(tmp_path, (80, 24)) as user:
        await user.press(*"api", "enter", *"Draft. ", "ctrl+o", *"tool:shell", "ctrl+a")
        assert "2 marked" in user.screen
        await user.press("ctrl+e", "down", "enter", *"Never lie", "enter")
        assert "changes 2 of 2 · ⚠ 2 risks" in user.dialog and user.dialog.count("- - Never lie.") == 2
        assert {path: path.read_text() for path in agents.iterdir()} == before
        await user.press("y")
        assert [path.stem for path in before if "Never lie" in path.read_text()] == ["docs"]
        assert "Never lie" not in user.values["identity_description"]
        await user.press("ctrl+z", "y")
        assert {path: path.read_text() for path in agents.iterdir()} == before
        assert user.values["identity_description"].startswith("Draft. Help.")
