"""The review screen: finding the risks of a branch, deciding on them, and handing over the trailers."""

import io
import subprocess
from contextlib import redirect_stdout

import pytest

from persona_tui.library.branch.reviewing import review
from persona_tui.library.review_progress import ReviewTarget
from persona_tui.store.persona_file import PersonaFile
from persona_tui.store.review_notes import notes_path
from persona_tui.ui.app import PersonaApp, print_uncommitted_trailers
from persona_tui.ui.scopes import ScreenId
from tests.support import commit, git
from tests.ui.driving import browsing, opened, running

HEAD = "---\nname: deployer\ndescription: Deploys\ntools: Read\n---\n"
FILLER = "".join(f"Server {number} is in rack {number}.\n\n" for number in range(30))
RULES = "## Rules\n\n- Never push to main.\n- Never deploy on a Friday.\n- Never print a password.\n"
BEFORE = f"{HEAD}{FILLER}{RULES}"
AFTER = BEFORE.replace("- Never push to main.\n- Never deploy on a Friday.\n", "").replace(
    "Read", "Read, Bash"
)


@pytest.fixture
def project(tmp_path):
    root = tmp_path / "project"
    (root / ".claude/agents").mkdir(parents=True)
    git(root, "init", "-b", "main")
    commit(root / "CLAUDE.md", "The code is in src.\n", "First")
    commit(agent(root), BEFORE, "Second")
    git(root, "checkout", "-b", "topic")
    commit(agent(root), AFTER, "Relax")
    (root / "CLAUDE.md").write_text("The code is in [b]lib[/b].\n")
    return root


def agent(root):
    return root / ".claude/agents/deployer.md"


def printed_on_exit(user):
    with redirect_stdout(io.StringIO()) as output:
        print_uncommitted_trailers(user.app.state)
    return output.getvalue()


async def test_each_flag_is_above_its_line_on_a_small_screen_with_no_persona_open(project):
    async with browsing(project, (80, 24)) as user:
        await user.press("ctrl+n", "r")
        assert "main … working tree ⚠ 2 open" in user.within("#review-title")
        assert "CLAUDE.md nothing flagged" in user.within("#changed-files")
        assert user.find("▌⚠ new tool")[1] + 1 == user.find("- tools: Read")[1]
        await user.press("n")
        assert '2 boundaries removed under "Rules"' in user.within("#flagged-diff")
        assert user.find("• Never deploy")[1] < user.find("- - Never push to main")[1]
        await user.press("down")
        assert "[b]lib[/b]" in user.screen and "no risk" not in user.screen.lower()
        await user.press("n")
        assert "▌⚠ new tool" in user.screen
        await user.press("escape")
        assert user.app.main.in_library and user.app.state.current is None


async def test_accepting_ends_in_a_command_that_makes_the_gate_pass(project):
    git(project, "add", "CLAUDE.md")
    async with browsing(project) as user:
        await user.press("ctrl+n", "r", "a", "enter")
        assert "only with a reason" in user.dialog
        await user.enter("It's $needed")
        assert "⚠ 1 open ● 1 accepted, not committed" in user.within("#review-title")
        await user.press("n", "a")
        await user.enter("Moved")
        assert "2 trailers to commit" in user.dialog
        await user.press("escape")
        command = user.app.clipboard
        assert review(project, "main").open_count == 2
        assert printed_on_exit(user) == command + "\n"

        identity = "GIT_AUTHOR_NAME=Al GIT_AUTHOR_EMAIL=a@b GIT_COMMITTER_NAME=Al GIT_COMMITTER_EMAIL=a@b"
        subprocess.run(f"{identity} {command}", shell=True, cwd=project, check=True, capture_output=True)
        assert printed_on_exit(user) == ""
        await user.press("r", "left")
        assert "0 open ✓ 2 accepted" in user.within("#review-title")
        assert "accepted by Al in" in user.screen and "It's $needed" in user.screen
    assert "src" in subprocess.check_output(["git", "show", "HEAD:CLAUDE.md"], cwd=project, text=True)


async def test_the_base_the_marks_and_even_a_half_typed_reason_outlast_the_app(project):
    git(project, "branch", "release", "main")
    async with browsing(project) as user:
        await user.press("ctrl+n", "r", "b", *"rel", "enter")
        await user.press("a", *"Fine", "enter", "x", "s", "s", "n", "n", "a", *"Half")
        await user.leave("ctrl+q")
    (project / "CLAUDE.md").write_text("The code is elsewhere.\n")
    async with browsing(project) as user:
        await user.press("ctrl+n", "r")
        title = user.within("#review-title")
        assert title.startswith("release …") and "2 open" in title and "1 of 2 seen" in title
        assert "deployer.md seen" in user.within("#changed-files")
        await user.press("a")
        assert "Fine" in user.dialog
        await user.press("escape", "n", "a")
        assert "Half" in user.dialog


async def test_broken_notes_and_a_bad_base_do_not_stop_the_review(project):
    notes_path(project).parent.mkdir(parents=True)
    notes_path(project).write_text("{")
    async with browsing(project) as user:
        await user.press("ctrl+n", "r")
        assert "starts anew" in user.notification
        await user.press("b", *"nowhere", "enter")
        assert 'no commit, branch or tag "nowhere"' in user.dialog
        await user.press("escape")
        assert "main … working tree ⚠ 2 open" in user.within("#review-title")


async def test_a_mistyped_base_stays_in_its_dialog_to_be_corrected(project):
    async with browsing(project) as user:
        await user.press("ctrl+n", "r")
        await user.press("b", *"HEAD~1x", "enter")
        await user.press("backspace", "enter")
        assert "HEAD~1 … working tree" in user.within("#review-title")


async def test_a_flag_opens_with_the_lines_above_it_in_view(project):
    commit(agent(project), BEFORE.replace("Never print", "Try not to print") + f"\n{FILLER}", "More")
    async with browsing(project) as user:
        await user.press("ctrl+n", "r")
        await user.press("e")
        assert user.app.main.pane.screen_id is ScreenId.EDIT
        assert "Never push to main" in user.screen and "Try not to print" in user.screen


async def test_a_deleted_persona_is_called_deleted_and_not_unsaved(project):
    agent(project).unlink()
    async with browsing(project) as user:
        await user.press("ctrl+n", "r")
        await user.press("e")
        assert "✗ deleted" in user.screen and "● unsaved" not in user.screen


async def test_a_persona_that_is_deleted_while_it_is_open_is_unsaved_only_once_edited(project):
    async with opened(agent(project)) as user:
        agent(project).unlink()
        await user.until(lambda: "✗ deleted" in user.screen)
        await user.press("ctrl+end", "!")
        assert "● unsaved" in user.screen


@pytest.mark.parametrize(
    ("keys", "missing"),
    [(["enter"], ""), (["down", "enter"], "- Never deploy on a Friday.\n")],
    ids=["all", "one"],
)
async def test_putting_back_saves_a_revision_and_reviews_again(project, keys, missing):
    async with browsing(project) as user:
        await user.press("ctrl+n", "r")
        await user.press("n", "u", *keys, "y")
        assert ("boundary removed" in user.screen) == bool(missing)
    assert agent(project).read_text() == BEFORE.replace("Read", "Read, Bash").replace(missing, "")
    assert PersonaFile(agent(project)).timeline().revisions[-1].note.startswith("put back")


async def test_putting_back_goes_into_a_draft_that_has_unsaved_edits(project):
    async with opened(agent(project)) as user:
        await user.press("ctrl+end", "!", "ctrl+n", "r")
        await user.press("n", "u", "enter", "y")
        assert agent(project).read_text() == AFTER
        await user.press("ctrl+s")
        assert "boundaries removed" not in user.within("#flagged-diff")
    assert "Never push to main" in agent(project).read_text() and "!" in agent(project).read_text()


async def test_a_clicked_flag_opens_in_edit_at_its_line_and_coming_back_reviews_again(project):
    commit(
        agent(project), BEFORE.replace("Never deploy", "Try not to deploy").replace("Read", "Bash"), "More"
    )
    async with browsing(project) as user:
        await user.press("ctrl+n", "r")
        await user.click("boundary weakened")
        await user.click("e open")
        assert user.app.main.pane.screen_id is ScreenId.EDIT
        await user.press("end", "!", "ctrl+s")
        await user.press("ctrl+n", "r")
        assert "Try not to deploy on a Friday.!" in user.within("#flagged-diff")


async def test_a_settings_file_shows_whom_it_reaches_and_opens_in_the_users_editor(project, monkeypatch):
    settings = project / ".claude/settings.json"
    settings.write_text('{\n  "permissions": {\n    "defaultMode": "bypassPermissions"\n  }\n}\n')
    (project / "main.py").write_text("print()\n")
    monkeypatch.setenv("EDITOR", "vi")
    async with browsing(project) as user:
        await user.press("ctrl+n", "r", "b", *"HEAD", "enter")
        assert "reaches 1 agent: deployer" in user.screen and "u put back" not in user.screen
        assert user.find("▌⚠")[1] < user.find('"defaultMode"')[1] <= user.find("▌⚠")[1] + 3
        await user.press("e")  # A test has no terminal to hand over.
        assert "settings.json, line 3" in user.notification
        await user.press("pagedown")
        assert "1 other file not examined" in user.within("#changed-files")
        assert "main.py" in user.within("#flagged-diff")


async def test_on_the_base_itself_the_trailer_goes_in_the_commit_of_the_work(project):
    git(project, "checkout", "main")
    agent(project).write_text(BEFORE.replace("Read", "Read, Bash"))
    async with browsing(project) as user:
        await user.press("ctrl+n", "r", "a", *"Needed", "enter")
        assert user.app.clipboard.startswith("git commit --trailer")


async def test_a_review_of_two_commits_writes_nothing(project):
    app = PersonaApp(None, project)
    app.state.review_target = ReviewTarget(project, "main", "topic")
    async with running(app) as user:
        await user.press("u")
        assert "main … topic" in user.screen and "not of the working tree" in user.notification


async def test_a_missy_file_with_no_git_is_reviewed_against_its_backups(cli, tmp_path):
    path = tmp_path / "missy/persona.yaml"
    path.parent.mkdir()
    path.write_text("name: Ada\nboundaries:\n- Never delete files\n- Never share keys\n")
    cli("edit", path, "--remove", "boundaries=Never delete files")
    async with opened(path) as user:
        await user.press("ctrl+n", "r", "a", *"Fine", "enter")
        assert "1 accepted here only" in user.screen and "trailers" not in user.screen
        await user.press("u", "y")
        assert "boundary removed" not in user.within("#flagged-diff")
        assert user.values["boundaries"] == ("Never delete files", "Never share keys")


async def test_a_folder_with_neither_git_nor_backups_says_that_it_was_not_reviewed(tmp_path):
    async with browsing(tmp_path) as user:
        await user.press("ctrl+n", "r", "n", "s", "t", "a", "e", "right")
        assert "Not reviewed" in user.screen


async def test_a_long_diff_scrolls_from_the_list_and_a_run_of_new_rules_has_one_note(project):
    rules = "".join(f"- Never restart server {number}.\n" for number in range(30))
    agent(project).write_text(BEFORE + rules)
    async with browsing(project, (80, 24)) as user:
        await user.press("ctrl+n", "r")
        assert user.within("#flagged-diff").count("boundary added") == 1 and "29 more" in user.screen
        assert "server 29" not in user.screen
        await user.press("J", "J")
        assert "server 29" in user.screen


@pytest.mark.parametrize("option", ["--strict", "--json"])
def test_the_app_is_no_gate_and_prints_no_report(cli, option):
    result = cli("review", "--app", option)
    assert result.code == 2 and "--app" in result.err
