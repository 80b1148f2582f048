"""A review in the app says what CI does not see yet, and knows when it is out of date."""

import pytest

from persona_tui.library.review_progress import ReviewTarget, known_bases, load_progress
from tests.repositories import FEWER_RULES, RULES, Repository, agent

AGENT = ".claude/agents/coder.md"


@pytest.fixture
def repository(tmp_path):
    files = {"CLAUDE.md": RULES, AGENT: agent("coder"), "main.py": "1\n", ".gitignore": "*.log\n"}
    repository = Repository(tmp_path / "project", files)
    repository.git("checkout", "-b", "topic")
    repository.commit({"CLAUDE.md": FEWER_RULES})
    return repository


@pytest.mark.parametrize(
    ("files", "names"),
    [
        ({}, []),
        ({"main.py": "2\n", "new.py": ""}, []),
        ({"CLAUDE.md": RULES}, ["CLAUDE.md"]),
        ({"CLAUDE.md": FEWER_RULES.replace("\n", "\r\n")}, []),
        ({AGENT: None, ".mcp.json": "{}"}, [AGENT, ".mcp.json"]),
    ],
    ids=["clean", "not examined", "put back whole", "line ends", "deleted and new"],
)
def test_the_files_that_ci_sees_otherwise_are_named(repository, files, names):
    repository.write(files)
    progress = load_progress(ReviewTarget(repository.root))
    assert progress.uncommitted == names
    assert ("after you commit" in progress.where_to_commit) == bool(names)


@pytest.mark.parametrize(("base", "end"), [("HEAD", None), ("main", "topic")])
def test_nothing_is_named_if_all_or_none_of_the_review_is_uncommitted(repository, base, end):
    repository.write({"CLAUDE.md": RULES})
    assert load_progress(ReviewTarget(repository.root, base, end)).uncommitted == []


@pytest.mark.parametrize("files", [{"CLAUDE.md": RULES}, {AGENT: None}, {AGENT: "x"}, {"AGENTS.md": RULES}])
def test_any_edit_and_any_commit_outdate_a_review(repository, files):
    repository.write({"CLAUDE.md": "Edited already.\n"})
    progress = load_progress(ReviewTarget(repository.root))
    repository.write({"build.log": "ignored"})
    assert not progress.is_out_of_date()
    repository.write(files)
    assert progress.is_out_of_date()

    progress = progress.refreshed()
    assert not progress.is_out_of_date()
    repository.git("commit", "--allow-empty", "-m", "A trailer")
    assert progress.is_out_of_date()


@pytest.mark.parametrize("name", ["", "persona.yaml"])
def test_an_edit_outdates_a_review_of_backups(cli, tmp_path, name):
    path = tmp_path / "missy/persona.yaml"
    path.parent.mkdir()
    path.write_text("name: Ada\nboundaries:\n- Never delete files\n- Never share keys\n")
    cli("edit", path, "--remove", "boundaries=Never delete files")
    progress = load_progress(ReviewTarget(path.parent / name))
    assert not progress.is_out_of_date()
    path.write_text("name: Ada\n")
    assert progress.is_out_of_date()


def test_the_checked_out_branch_is_offered_as_what_it_reviews(repository):
    assert known_bases(repository.root)["topic"] == "this branch: only what is not committed"
