"""The action and the manual's workflow pass actionlint, which `make test-action` installs."""

import re
import shutil
import subprocess

import pytest
import yaml

from tests.support import ROOT, git

pytestmark = pytest.mark.action
PROGRAMS = ROOT / ".venv/actionlint/bin"


@pytest.fixture
def problems_in(tmp_path):
    git(tmp_path, "init")
    shutil.copy(ROOT / "action.yml", tmp_path)
    file = tmp_path / ".github/workflows/personas.yml"
    file.parent.mkdir(parents=True)

    def lint(workflow):
        file.write_text(workflow)
        command = [PROGRAMS / "actionlint", "-shellcheck", PROGRAMS / "shellcheck", "-pyflakes=", file]
        result = subprocess.run(command, cwd=tmp_path, capture_output=True, text=True)
        assert bool(result.returncode) == bool(result.stdout), result.stderr
        return result.stdout

    return lint


def test_the_documented_workflow(problems_in):
    (workflow,) = re.findall(r"```yaml\n(on:.*?)```", (ROOT / "docs/review.md").read_text(), re.DOTALL)
    assert problems_in(workflow) == ""
    # Only for a local action does actionlint read action.yml, and compare the inputs with it.
    local, count = re.subn(r"OWNER/REPO@\S+", "./", workflow)
    assert count == 1 and problems_in(local) == ""
    assert "stritc" in problems_in(local + "        with: {stritc: false}\n")


def test_the_steps_of_the_action(problems_in):
    """Actionlint checks expressions and scripts only in a workflow, so the steps are put in one."""
    action = yaml.safe_load((ROOT / "action.yml").read_text())
    inputs = {name: {"type": "string"} for name in action["inputs"]}
    job = {"runs-on": "ubuntu-latest", "steps": action["runs"]["steps"]}
    workflow = {"on": {"workflow_call": {"inputs": inputs}}, "jobs": {"action": job}}
    assert problems_in(yaml.safe_dump(workflow)) == ""
    job["steps"].append({"run": "ls $HOME"})
    assert "shellcheck" in problems_in(yaml.safe_dump(workflow))
