"""Which modules a start loads. Imports are most of its time, so each job must leave the others' alone."""

import subprocess
import sys

import pytest

from tests.support import git

SAVING = ("persona_tui.store.save", "persona_tui.store.saving", "persona_tui.store.history.git")
PROSE_CHECKS = ("markdown_it", "persona_tui.prose.reader", "persona_tui.library.check")

RUN_COMMAND = """
from persona_tui.cli.main import main
try:
    main(sys.argv[1:])
except SystemExit as stop:
    assert not stop.code
"""
BUILD_APP = """
from persona_tui.library.app_target import app_target
from persona_tui.ui.app import PersonaApp
from persona_tui.ui.state import Session

target = app_target(sys.argv[1], None)
app = PersonaApp(Session(target.file) if target.file else None, target.folder)
import persona_tui.ui.{pane}.pane
"""
RUN_APP = """
from persona_tui.store.persona_file import PersonaFile
from persona_tui.ui.app import PersonaApp
from persona_tui.ui.state import Session
from persona_tui.ui.widgets.workers import wait_for_workers

async def until_idle(pilot):
    while "persona_tui.store.history.importing" not in sys.modules:
        await pilot.pause()
    await wait_for_workers(pilot.app, lambda worker: True)
    pilot.app.exit()

PersonaApp(Session(PersonaFile(sys.argv[1]))).run(headless=True, auto_pilot=until_idle)
"""


def modules_loaded_by(code, *arguments):
    script = f"import sys\n{code}\nprint(*sys.modules, file=sys.stderr)"
    result = subprocess.run([sys.executable, "-c", script, *arguments], capture_output=True, text=True)
    assert result.returncode == 0, result.stderr
    return set(result.stderr.splitlines()[-1].split())


@pytest.fixture
def project(tmp_path):
    agents = tmp_path / "project/.claude/agents"
    agents.mkdir(parents=True)
    (agents / "ada.md").write_text("---\nname: ada\ndescription: Reviews code.\n---\nYou review code.\n")
    return tmp_path / "project"


def test_help_imports_no_command_and_no_format():
    loaded = modules_loaded_by(RUN_COMMAND, "--help")
    assert "persona_tui.cli.group" in loaded
    assert not loaded & {"persona_tui.formats", "persona_tui.store", "persona_tui.library"}


def test_commands_never_import_textual(persona):
    loaded = modules_loaded_by(RUN_COMMAND, "edit", persona, "--name", "x")
    assert loaded >= set(SAVING)
    assert "textual" not in loaded


def test_check_imports_neither_saving_nor_the_parsers_of_absent_files(project):
    loaded = modules_loaded_by(RUN_COMMAND, "check", project)
    assert loaded >= set(PROSE_CHECKS)
    assert not loaded & {"persona_tui.store.save", "persona_tui.behavior.rules", "persona_tui.store.sidecars"}


def test_a_second_check_imports_neither_the_markdown_parser_nor_the_history(project):
    modules_loaded_by(RUN_COMMAND, "check", project)
    loaded = modules_loaded_by(RUN_COMMAND, "check", project)
    assert not loaded & {"markdown_it", "persona_tui.prose.reader", "sqlite3"}


def test_opening_a_persona_imports_neither_saving_nor_other_formats(persona):
    loaded = modules_loaded_by(BUILD_APP.format(pane="edit"), persona)
    assert "persona_tui.formats.missy" in loaded
    assert not loaded & {*SAVING, *PROSE_CHECKS, "persona_tui.formats.card", "persona_tui.ui.widgets.dialogs"}


def test_an_open_persona_is_checked_and_watched_without_editing_or_saving(persona):
    loaded = modules_loaded_by(RUN_APP, persona)
    assert loaded >= {"persona_tui.library.check", "persona_tui.library.proposals"}
    editing = {"persona_tui.library.edit", "persona_tui.store.save", "persona_tui.edits.dropped_instructions"}
    assert not loaded & {*editing, "persona_tui.behavior.reasoning", "persona_tui.formats.card"}
    assert ("filelock" in loaded) == (sys.platform == "win32")


def test_looking_for_the_embedding_model_imports_no_http_client():
    pytest.importorskip("huggingface_hub")
    loaded = modules_loaded_by("from persona_tui.routing import semantic\nsemantic.state(None)")
    assert "httpx" not in loaded


def test_opening_a_project_imports_neither_saving_nor_checking(project):
    loaded = modules_loaded_by(BUILD_APP.format(pane="library"), project)
    assert "persona_tui.library.discovery" in loaded
    assert not loaded & {*SAVING, *PROSE_CHECKS, "tomllib", "persona_tui.ui.widgets.dialogs"}


def test_a_change_to_a_list_imports_no_markdown_parser(persona):
    loaded = modules_loaded_by(RUN_COMMAND, "edit", persona, "--add", "boundaries=Never guess")
    assert "persona_tui.prose.reader" in loaded
    assert "markdown_it" not in loaded


def test_scenarios_that_need_no_model_import_no_client(persona):
    persona.with_name("scenarios.yaml").write_text("- name: a\n  messages: [hi]\n  expect: {urgency: low}\n")
    loaded = modules_loaded_by(RUN_COMMAND, "test", persona)
    assert "persona_tui.scenarios.runner" in loaded
    assert not loaded & {"asyncio", "persona_tui.chat.transport"}


def test_a_review_of_a_branch_imports_neither_saving_nor_the_history(project):
    for arguments in (["init"], ["add", "--all"], ["commit", "-m", "Add Ada"]):
        git(project, *arguments)
    (project / ".claude/agents/ada.md").write_text("---\nname: ada\ndescription: Reviews code.\n---\nHi.\n")
    loaded = modules_loaded_by(RUN_COMMAND, "review", project)
    assert "markdown_it" in loaded
    assert not loaded & {"persona_tui.store.save", "persona_tui.store.persona_file", "sqlite3"}
