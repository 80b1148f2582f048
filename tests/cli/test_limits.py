"""Input past a limit is refused by every reader, with memory capped."""

import os

import pytest

from scripts.bench.limits import REFUSED, capped
from tests.store.samples import write
from tests.support import git

# One for each way in which a reader could run out of memory or stack. The rest run with the slow tests.
QUICK = (
    "Missy, alias bomb",
    "front matter, deep brackets",
    "Codex, dotted key",
    "card, many values",
    "CHARX, false size",
    "PNG, zTXt bomb",
)


@pytest.mark.parametrize(
    "name", [name if name in QUICK else pytest.param(name, marks=pytest.mark.slow) for name in REFUSED]
)
def test_past_a_limit_is_a_refusal_that_names_it_even_with_memory_capped(name):
    case = REFUSED[name]
    code, message, _, _ = capped(case.path, case.content(), *case.command)
    assert code == 1 and "the limit of" in message and "Traceback" not in message


@pytest.mark.parametrize(
    "make", [os.mkfifo, lambda path: path.symlink_to("/dev/zero")], ids=["FIFO", "device"]
)
@pytest.mark.parametrize(("name", "command"), [("persona.yaml", "show"), ("scenarios.yaml", "test")])
def test_a_file_with_no_end_is_not_read(cli, persona, make, name, command):
    persona.with_name(name).unlink(missing_ok=True)
    make(persona.with_name(name))
    result = cli(command, persona)
    assert result.code == 1 and "this is not a file" in result.err


@pytest.mark.parametrize("name", ["recent.json", "drafts/a.json"])
def test_deep_nesting_in_a_state_file_does_not_stop_the_library(cli, home, name):
    path = home / "persona-tui/state" / name
    path.parent.mkdir(parents=True)
    path.write_text("[" * 100_000)
    assert cli("list").code == 0


@pytest.mark.parametrize("is_committed", [False, True])
@pytest.mark.parametrize("name", ["front matter, over 1 MB", "card, over 20 MB", "CHARX, false size"])
def test_a_review_reports_a_new_persona_that_is_past_a_limit(cli, tmp_path, name, is_committed):
    git(tmp_path, "init")
    git(tmp_path, "commit", "--allow-empty", "-m", "Start")
    write(tmp_path, {REFUSED[name].path: REFUSED[name].content()})
    commits = []
    if is_committed:
        git(tmp_path, "add", "--all")
        git(tmp_path, "commit", "-m", "Add")
        commits = ["--from", "HEAD~1", "--to", "HEAD"]
    result = cli("review", tmp_path, "--strict", *commits)
    assert result.code == 1 and "over the limit of" in result.out
