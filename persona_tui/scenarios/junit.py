"""A run's results as JUnit XML: a suite for each scenario, and a case for each check."""

import re
from collections.abc import Sequence
from typing import NamedTuple
from xml.etree.ElementTree import Element, SubElement, indent, tostring

from persona_tui.model.secrets import masked
from persona_tui.model.unsafe_characters import visible
from persona_tui.scenarios.report import RunReport, ScenarioRun
from persona_tui.scenarios.results import Status

_TAGS = {Status.FAILED: "failure", Status.ERROR: "error", Status.SKIPPED: "skipped"}


class _Case(NamedTuple):
    name: str
    status: Status
    message: str


def junit_report(report: RunReport) -> bytes:
    suites = [(run.result.scenario.name, _cases_of(run)) for run in report.runs]
    for path, error in report.not_run.items():
        suites.append((str(path), [_Case("read the persona and its scenarios", Status.ERROR, str(error))]))
    root = Element("testsuites", name=_xml_text(report.name))
    all_cases = []
    for name, cases in suites:
        all_cases += cases
        suite = SubElement(root, "testsuite", {"name": _xml_text(name), **_counts(cases)})
        for case in cases:
            element = SubElement(suite, "testcase", classname=_xml_text(name), name=_xml_text(case.name))
            if case.status in _TAGS:
                SubElement(element, _TAGS[case.status], message=_xml_text(case.message))
    root.attrib.update(_counts(all_cases))
    indent(root)
    return bytes(tostring(root, "utf-8", xml_declaration=True)) + b"\n"


def _cases_of(run: ScenarioRun) -> list[_Case]:
    cases = []
    for outcome in run.result.outcomes:
        cases.append(_Case(str(outcome.expectation), outcome.status, outcome.detail))
    for old in run.earlier_errors:
        cases.append(_Case(f"{old.expectation}, in the earlier revision", old.status, old.detail))
    return cases or [_Case("no checks", Status.SKIPPED, "the scenario expects nothing")]


def _counts(cases: Sequence[_Case]) -> dict[str, str]:
    statuses = [case.status for case in cases]
    return {
        "tests": str(len(statuses)),
        "failures": str(statuses.count(Status.FAILED)),
        "skipped": str(statuses.count(Status.SKIPPED)),
        "errors": str(statuses.count(Status.ERROR)),
    }


def _xml_text(text: str) -> str:
    """Mask keys, and replace the characters that XML cannot hold, even escaped."""
    return re.sub("[\ufffe\uffff]", "\ufffd", visible(masked(text)))
