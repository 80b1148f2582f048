"""The registry of lint rules agrees with what `check` reports."""

import json

import pytest

from persona_tui.model.lint_rules import LintRule
from tests.lint.rule_examples import EXAMPLES


@pytest.mark.parametrize("rule", LintRule)
def test_check_reports_each_rule_with_its_usual_severity(rule, cli, tmp_path):
    assert rule in EXAMPLES, "add an example to tests/lint/rule_examples.py"
    project = tmp_path / "project"
    example = EXAMPLES[rule]
    files = example() if callable(example) else example
    for name, content in files.items():
        path = project / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(content if isinstance(content, bytes) else content.encode())

    findings = json.loads(cli("check", project, "--json").out)

    assert (rule.value, rule.severity.value) in [(item["rule"], item["severity"]) for item in findings]


def test_each_rule_has_a_name_of_its_own():
    """An enum silently makes a second member with the same value an alias of the first."""
    for member_name, rule in LintRule.__members__.items():
        assert rule.value == member_name.lower().replace("_", "-")
