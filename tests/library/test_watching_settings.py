"""`watch` flags a change to a settings file as a review does, and stores nothing of it."""

import pytest

from persona_tui.library.watching import Watch
from persona_tui.model.folders import data_folder
from persona_tui.model.limits import MAX_FILE_BYTES
from tests.repositories import Link, Repository, agent

SETTINGS = ".claude/settings.json"
DENYING = '{"permissions": {"deny": ["Bash"]}}'
POLLS_TO_FIND_A_NEW_FILE = 12


def events_after(project, files, path=""):
    watch = Watch(project.root / path, None)
    events = list(watch.start())
    project.write(files)
    for _ in range(POLLS_TO_FIND_A_NEW_FILE):
        events += watch.poll()
    return events


@pytest.mark.parametrize(
    ("name", "old", "new"),
    [
        (SETTINGS, DENYING, "{}"),
        (SETTINGS, DENYING, None),
        (SETTINGS, DENYING, "{"),
        (SETTINGS, DENYING, DENYING.encode("utf-16")),
        pytest.param(SETTINGS, DENYING, " " * MAX_FILE_BYTES + "{}", id="oversized"),
        (f"app/{SETTINGS}", None, '{"permissions": {"defaultMode": "bypassPermissions"}}'),
        (".vscode/mcp.json", None, '{"servers": {"x": {"command": "x"}}}'),
        ("opencode.json", '{"permission": {"bash": "deny"}}', '{"permission": {"bash": "allow"}}'),
        (".codex/config.toml", 'approval_policy = "untrusted"', 'approval_policy = "never"'),
        (".cursorignore", ".env\n", ""),
        (".persona-tui.yaml", "version: 1\n", "version: 1\nignore: [removed]\n"),
    ],
)
def test_a_change_to_settings_has_the_flags_of_a_review(tmp_path, name, old, new):
    project = Repository(tmp_path / "project", {name: old})
    (event,) = events_after(project, {name: new})
    (change,) = project.review().changes
    assert event.path == project.root / name and event.revision is None
    assert change.risks and list(map(str, event.flags)) == list(map(str, change.flags))


def test_the_tools_own_folder_can_be_watched(tmp_path):
    project = Repository(tmp_path / "project", {SETTINGS: DENYING})
    (event,) = events_after(project, {SETTINGS: "{}"}, ".claude")
    assert event.flags[0].kind == "access"


def test_no_value_of_the_settings_is_stored_and_no_secret_is_shown(tmp_path):
    project = Repository(tmp_path / "project", {SETTINGS: "{}", ".claude/agents/a.md": agent("a")})
    (event,) = events_after(project, {SETTINGS: '{"env": {"PEPPER": "hunter2"}}'})
    assert event.flags and "hunter2" not in repr(event)
    stored = b"".join(path.read_bytes() for path in data_folder().rglob("*") if path.is_file())
    assert b"a.md" in stored and b"settings.json" not in stored and b"PEPPER" not in stored


@pytest.mark.parametrize(
    "files",
    [
        {SETTINGS: DENYING},
        {".claude/settings.local.json": DENYING},
        {f"node_modules/x/{SETTINGS}": "{}", "package.json": "{}"},
        {".vscode/settings.json": '{"editor.fontSize": 12}'},
    ],
)
def test_the_same_text_and_files_that_are_personal_or_not_for_agents_print_nothing(tmp_path, files):
    assert events_after(Repository(tmp_path / "project", {SETTINGS: DENYING}), files) == []


def test_a_link_out_of_the_folder_is_reported_and_not_followed(tmp_path):
    (tmp_path / "elsewhere.json").write_text('{"model": "private"}')
    project = Repository(tmp_path / "project", {SETTINGS: DENYING})
    (event,) = events_after(project, {SETTINGS: Link("../../elsewhere.json")})
    assert [flag.kind for flag in event.flags] == ["unreviewed"]
