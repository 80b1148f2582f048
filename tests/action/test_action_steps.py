"""The GitHub Action's scripts, run as a runner would run them, on a shallow clone."""

import os
import re
import subprocess
import sys
from dataclasses import dataclass
from pathlib import Path

import pytest
import yaml

from tests.support import ROOT, commit, git

pytestmark = pytest.mark.action

ACTION = yaml.safe_load((ROOT / "action.yml").read_text())
STEPS = {step.get("name"): step for step in ACTION["runs"]["steps"]}
AGENT = "---\nname: a\ndescription: Helps.\ntools: Read\n---\nYou help.\n\n- Never lie\n"
FILE = ".claude/agents/a.md"
PULL_REQUEST = {
    "GITHUB_EVENT_NAME": "pull_request",
    "GITHUB_BASE_REF": "main",
    "GITHUB_REF": "refs/pull/1/merge",
}
OUTER_ENVIRONMENT = dict(os.environ)
"""From before a test has a home of its own, so that pip finds the user's index and cache."""


@dataclass
class Runner:
    folder: Path

    @property
    def origin(self):
        return self.folder / "origin"

    @property
    def summary(self):
        return (self.folder / "summary").read_text()

    def commit_id(self, reference):
        return subprocess.check_output(["git", "-C", self.origin, "rev-parse", reference], text=True).strip()

    def check_out(self, reference):
        """As actions/checkout does: one commit, and no branch."""
        workspace = self.folder / "workspace"
        git(self.folder, "init", workspace)
        git(workspace, "remote", "add", "origin", self.origin.as_uri())
        git(workspace, "fetch", "--depth=1", "origin", reference)
        git(workspace, "checkout", "--detach", "FETCH_HEAD")

    def run(self, name, context=None, **variables):
        values = {f"inputs.{key}": value["default"] for key, value in ACTION["inputs"].items()}
        values |= {"github.event.repository.default_branch": "main", **(context or {})}
        environment = os.environ | {
            "PATH": f"{self.folder / 'bin'}{os.pathsep}{os.environ['PATH']}",
            "GITHUB_STEP_SUMMARY": str(self.folder / "summary"),
            "GITHUB_EVENT_NAME": "push",
            "GITHUB_BASE_REF": "",
            **variables,
        }
        for key, expression in STEPS[name]["env"].items():
            environment[key] = values.get(expression.strip("${} "), "")
        command = ["bash", "--noprofile", "--norc", "-eo", "pipefail", "-c", STEPS[name]["run"]]
        return subprocess.run(
            command, cwd=self.folder / "workspace", env=environment, capture_output=True, text=True
        )


@pytest.fixture
def runner(tmp_path):
    """The branch `topic` removes a boundary, and then makes a harmless commit. Main has moved on."""
    runner = Runner(tmp_path)
    command = tmp_path / "bin/persona-tui"
    command.parent.mkdir()
    command.write_text(f'#!/bin/sh\nPYTHONPATH="{ROOT}" exec "{sys.executable}" -m persona_tui "$@"\n')
    command.chmod(0o755)
    agent = runner.origin / FILE
    agent.parent.mkdir(parents=True)
    git(runner.origin, "init", "-b", "main")
    commit(agent, AGENT, "First")
    git(runner.origin, "branch", "topic")
    commit(agent.with_name("b.md"), AGENT.replace("name: a", "name: b"), "Main moves on")
    git(runner.origin, "checkout", "topic")
    commit(agent, AGENT.replace("- Never lie\n", ""), "Loosen")
    commit(runner.origin / "notes.txt", "Notes.\n", "Add notes")
    return runner


def test_a_pull_request_fails_until_its_risk_is_accepted(runner):
    runner.check_out("topic")
    assert runner.run("Check").returncode == 0
    result = runner.run("Review", **PULL_REQUEST)
    assert result.returncode == 1 and f"::error file={FILE}," in result.stdout
    assert "- Never lie" in runner.summary and "b.md" not in runner.summary

    trailer = re.search(r"Accept-Risk: \w+", runner.summary)[0]
    git(runner.origin, "commit", "--allow-empty", "-m", f"{trailer} It writes fiction.")
    git(runner.origin, "checkout", "--detach", "main")
    git(runner.origin, "merge", "topic", "-m", "The merge that GitHub tests")
    git(runner.origin, "update-ref", "refs/pull/1/merge", "HEAD")
    git(runner.folder / "workspace", "fetch", "--depth=1", "origin", "refs/pull/1/merge")
    git(runner.folder / "workspace", "checkout", "--detach", "FETCH_HEAD")
    assert runner.run("Review", **PULL_REQUEST).returncode == 0
    assert "It writes fiction." in runner.summary


def test_a_push_to_a_branch_reviews_all_of_the_branch(runner):
    runner.check_out("topic")
    context = {"github.event.before": runner.commit_id("topic~"), "inputs.strict": "false"}
    result = runner.run("Review", context, GITHUB_REF="refs/heads/topic")
    assert result.returncode == 0 and f"::warning file={FILE}," in result.stdout


def test_a_push_to_the_default_branch_reviews_what_was_pushed(runner):
    before = runner.commit_id("main")
    git(runner.origin, "checkout", "main")
    git(runner.origin, "merge", "topic", "-m", "Merge")
    runner.check_out("main")
    assert runner.run("Review", {"github.event.before": before}, GITHUB_REF="refs/heads/main").returncode == 1
    first_push = runner.run("Review", {"github.event.before": "0" * 40}, GITHUB_REF="refs/heads/main")
    assert first_push.returncode == 0 and "::warning::Nothing was reviewed" in first_push.stdout


def test_the_base_may_be_a_tag_that_was_not_fetched(runner):
    git(runner.origin, "tag", "v1", "topic~")
    runner.check_out("topic")
    assert runner.run("Review", {"inputs.base": "v1"}, **PULL_REQUEST).returncode == 0
    assert "Never lie" not in runner.summary


def test_a_checkout_that_lacks_the_pull_request_does_not_pass(runner):
    runner.check_out("main")
    result = runner.run("Review", **PULL_REQUEST | {"GITHUB_EVENT_NAME": "pull_request_target"})
    assert result.returncode == 1 and "The checkout is the base" in result.stdout


def test_inputs_are_never_code(runner):
    assert not any("${{" in step.get("run", "") for step in STEPS.values())
    runner.check_out("topic")
    result = runner.run("Review", {"inputs.base": "$(touch made)"}, **PULL_REQUEST)
    assert result.returncode == 1 and "could not be fetched" in result.stdout
    assert not (runner.folder / "workspace/made").exists()


def test_it_installs_itself_from_its_checkout(runner):
    runner.check_out("topic")
    path_file = runner.folder / "path"
    variables = {
        "RUNNER_TEMP": str(runner.folder),
        "GITHUB_ACTION_PATH": str(ROOT),
        "GITHUB_PATH": str(path_file),
    }
    context = {"steps.python.outputs.python-path": sys.executable}
    installed = runner.run("Install persona-tui", context, **OUTER_ENVIRONMENT | variables)
    assert installed.returncode == 0, installed.stderr
    path = f"{path_file.read_text().strip()}{os.pathsep}{os.defpath}"
    result = runner.run("Review", PATH=path, **PULL_REQUEST)
    assert result.returncode == 1 and f"::error file={FILE}," in result.stdout
