"""What comes from git is the persona's own text, as a checkout would give it. Failures are reported."""

import json
import sqlite3

import pytest

from persona_tui.store.history.git import commit_of
from persona_tui.store.history.git_trees import commit_entries
from persona_tui.store.history.revisions import History
from tests.store.samples import write
from tests.support import ADA, commit, git, revisions, texts

TEMPLATE = "".join(f"Rule {number}: keep to the style of the team.\n" for number in range(20))


@pytest.fixture
def repository(tmp_path):
    git(tmp_path, "init")
    return tmp_path


def commit_all(folder, message):
    git(folder, "add", "--all")
    git(folder, "commit", "-m", message)


@pytest.mark.parametrize("newline", ["\r\n", "\n"])
@pytest.mark.parametrize("setting", ["true", "input", "* text=auto", "* eol=crlf"])
def test_line_ends_that_git_converts_stay(cli, repository, setting, newline):
    if setting.startswith("*"):
        (repository / ".gitattributes").write_text(setting)
    else:
        git(repository, "config", "core.autocrlf", setting)
    path = repository / "wren.md"
    versions = [text.replace("\n", newline).encode() for text in ("One.\nTwo.\n", "One.\nThree.\n")]
    for data in versions:
        path.write_bytes(data)
        commit_all(repository, "Edit")
    assert [revision.action for revision in revisions(path)] == ["commit", "commit"]
    assert cli("restore", path, "--to", "HEAD~1").code == 0
    assert path.read_bytes() == versions[0]


def test_line_ends_that_were_committed_come_back(cli, repository):
    path = repository / "wren.md"
    for data in (b"One.\nTwo.\n", b"One.\r\nTwo.\r\n"):
        path.write_bytes(data)
        commit_all(repository, "Edit")
    cli("restore", path, "--to", "1")
    assert path.read_bytes() == b"One.\nTwo.\n"


def test_a_working_tree_encoding_is_applied(cli, repository):
    (repository / ".gitattributes").write_text("*.md working-tree-encoding=UTF-16LE-BOM")
    path = write(repository, {"sub folder/wren.md": ""})
    for text in ("Café.\n", "Tea.\n"):
        path.write_bytes(f"\ufeff{text}".encode("utf-16-le"))
        commit_all(repository, "Edit")
    cli("restore", path, "--to", "1")
    assert path.read_bytes() == "\ufeffCafé.\n".encode("utf-16-le")


def use_filter(repository):
    rot13 = "tr A-Za-z N-ZA-Mn-za-m"
    git(repository, "config", "filter.rot.clean", rot13)
    git(repository, "config", "filter.rot.smudge", f"touch '{repository}/ran'; {rot13}")
    (repository / ".gitattributes").write_text("*.md filter=rot")


def test_a_filtered_file_gets_no_encoded_revisions_and_no_filter_is_run(cli, repository):
    use_filter(repository)
    commit(path := repository / "wren.md", "First.\n", "One")
    commit(path, "Second.\n", "Two")
    assert "through the filter rot" in cli("history", path).err and texts(path) == ["Second.\n"]
    result = cli("restore", path, "--to", "HEAD~1")
    assert result.code == 1 and "through the filter rot" in result.err
    assert path.read_text() == "Second.\n" and not (repository / "ran").exists()


def test_a_commit_that_was_imported_encoded_is_not_restored(cli, repository):
    commit(path := repository / "wren.md", "Svefg.\n", "One")
    assert len(revisions(path)) == 1
    use_filter(repository)
    path.write_text("Second.\n")
    assert "through the filter rot" in cli("restore", path, "--to", "1").err
    assert path.read_text() == "Second.\n"


@pytest.fixture
def once_filtered(repository):
    use_filter(repository)
    write(repository, {"sub folder/wren.md": TEMPLATE})
    commit_all(repository, "Filtered")
    (repository / ".gitattributes").write_text("*.png filter=rot")
    git(repository, "add", "--renormalize", ".")
    commit(path := repository / "sub folder/wren.md", f"{TEMPLATE}Plain.\n", "Plain")
    commit(path, f"{TEMPLATE}Last.\n", "Last")
    return path


def test_commits_from_when_a_file_had_a_filter_are_left_out(cli, repository, once_filtered):
    path = once_filtered
    for _ in range(2):
        assert "through the filter rot" in cli("history", path).err
    assert texts(path) == [f"{TEMPLATE}Plain.\n", f"{TEMPLATE}Last.\n"]
    result = cli("restore", path, "--to", "HEAD~2")
    assert result.code == 1 and "through the filter rot" in result.err
    assert cli("restore", path, "--to", "HEAD~1").code == 0 and path.read_text() == f"{TEMPLATE}Plain.\n"
    assert not (repository / "ran").exists()


def test_such_a_commit_is_not_restored_even_if_it_was_imported(cli, once_filtered, monkeypatch):
    with monkeypatch.context() as unchecked:
        unchecked.setattr("persona_tui.store.history.git_filters.filtered_blobs", lambda *_: {})
        assert len(revisions(once_filtered)) == 3
    assert "through the filter rot" in cli("restore", once_filtered, "--to", "1").err
    assert once_filtered.read_text() == f"{TEMPLATE}Last.\n"


PERSONAS = {
    "named": lambda name: {f"{name.lower()}.md": f"---\nname: {name}\n---\n{TEMPLATE}"},
    "nameless": lambda name: {f"{name.lower()}.md": f"You are {name}.\n{TEMPLATE}"},
    "missy": lambda name: {f"{name.lower()}/persona.yaml": ADA.replace("name: Ada", f"name: {name}")},
    "two files": lambda name: {
        f"{name.lower()}/SOUL.md": TEMPLATE,
        f"{name.lower()}/IDENTITY.md": f"- Name: {name}\n\n{TEMPLATE}",
    },
}


@pytest.mark.parametrize("kind", PERSONAS)
def test_a_persona_added_as_another_is_deleted_starts_afresh(repository, kind):
    write(repository, PERSONAS[kind]("Alice"))
    commit_all(repository, "Add Alice")
    git(repository, "rm", "-r", ".")
    bob = write(repository, PERSONAS[kind]("Bob"))
    commit_all(repository, "Replace Alice with Bob")
    assert [revision.note for revision in revisions(bob)] == ["Replace Alice with Bob"]
    commit(bob, bob.read_text() + "# Later\n", "Edit Bob")
    assert [revision.note for revision in revisions(bob)] == ["Replace Alice with Bob", "Edit Bob"]


@pytest.mark.parametrize("kind", PERSONAS)
def test_a_persona_that_is_moved_and_edited_in_one_commit_keeps_its_commits(repository, kind):
    write(repository, files := PERSONAS[kind]("Alice"))
    commit_all(repository, "Add")
    git(repository, "rm", "-r", ".")
    moved = write(repository / "team", files)
    moved.write_text(moved.read_text() + "# One more line\n")
    commit_all(repository, "Move")
    assert [revision.note for revision in revisions(moved)] == ["Add", "Move"]


def test_a_missing_git_is_reported_and_its_commits_come_later(cli, repository, monkeypatch):
    commit(path := repository / "wren.md", "First.\n", "One")
    with monkeypatch.context() as patch:
        patch.setenv("PATH", "")
        for command in (["history"], ["diff"], ["restore", "--to", "HEAD"]):
            assert "git is not installed" in cli(*command, path).err
        assert cli("edit", path, "--identity", "Second.").code == 0
    assert cli("history", path).err == "" and "One" in [revision.note for revision in revisions(path)]


def test_a_folder_that_git_refuses_is_reported_with_its_reason(cli, repository, monkeypatch):
    commit(path := repository / "wren.md", "First.\n", "One")
    monkeypatch.setenv("GIT_TEST_ASSUME_DIFFERENT_OWNER", "1")
    result = cli("history", path, "--json")
    assert len(result.json) == 1 and "dubious ownership" in result.err and "safe.directory" in result.err


def test_no_repository_and_no_commits_are_not_failures(cli, persona):
    assert cli("history", persona).err == ""
    git(persona.parent, "init")
    assert cli("history", persona).err == ""


def test_an_sqlite_without_json_is_not_called_damage(cli, persona, monkeypatch):
    def fail(_):
        raise sqlite3.OperationalError("no such function: json_group_array")

    monkeypatch.setattr(History, "revisions", fail)
    message = cli("history", persona).err
    assert "SQLite 3.38 or later" in message and "damaged" not in message and "aside" not in message


@pytest.fixture
def once_too_large(repository):
    """A persona whose second of three commits is over the size limit, and that commit's short id."""
    path = repository / "wren.md"
    for text in ("Be kind. Never share passwords.\n", "Be long.\n" * 120_000, "Be kind.\n"):
        path.write_text(text)
        commit_all(repository, "Edit")
    return path, commit_of(repository, "HEAD~1")[:7]


@pytest.mark.parametrize("command", ["history", "diff", "blame"])
def test_a_commit_over_the_size_limit_is_reported_each_time(cli, once_too_large, command):
    path, large_commit = once_too_large
    for _ in range(2):
        result = cli(command, path)
        assert result.code == 0
        assert f"left out, as wren.md is over the limit of 1 MB in {large_commit};" in result.err


def test_the_commit_after_one_over_the_size_limit_is_still_flagged(cli, once_too_large):
    path, _ = once_too_large
    git(path.parent, "tag", "v2")
    first, last = json.loads(cli("history", path, "--json").out)
    assert first["flags"] == []
    assert "Never share passwords" in str(last["flags"])
    assert last["labels"] == ["v2"]


def test_a_reference_over_the_size_limit_is_refused_for_that_reason(cli, once_too_large):
    path, _ = once_too_large
    result = cli("restore", path, "--to", "HEAD~1")
    assert result.code != 0
    assert "wren.md is over the limit of 1 MB in HEAD~1" in result.err
    assert path.read_text() == "Be kind.\n"


def test_a_commit_whose_text_the_clone_lacks_is_reported(cli, repository):
    path = repository / "wren.md"
    for text in ("One.\n", "Two.\n"):
        path.write_text(text)
        commit_all(repository, "Edit")
    first = commit_of(repository, "HEAD~1")
    blob = commit_entries(repository, first)["wren.md"].object_id
    (repository / ".git" / "objects" / blob[:2] / blob[2:]).unlink()
    assert f"this clone has not fetched wren.md in {first[:7]}" in cli("history", path).err
