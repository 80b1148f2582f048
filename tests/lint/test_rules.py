"""The registry of lint rules agrees with what `check` reports."""

import json

import pytest

from persona_tui.library.check import check_persona
from persona_tui.model.lint_rules import EDITOR_ONLY_RULES, LintRule
from persona_tui.store.reader import PersonaReader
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

    reported = [(item["rule"], item["severity"]) for item in findings]
    if rule in EDITOR_ONLY_RULES:
        assert reported == []
        file = PersonaReader(project)
        in_editor = check_persona(file, file.read(), None, in_editor=True).in_document
        reported = [(finding.rule, finding.severity) for finding in in_editor]
    assert (rule.value, rule.severity.value) in reported


def test_each_rule_has_a_name_of_its_own():
    """An enum silently makes a second member with the same value an alias of the first."""
    for member_name, rule in LintRule.__members__.items():
        assert rule.value == member_name.lower().replace("_", "-")
