"""Results as JUnit XML: a suite for each scenario, and a case for each check."""

import re
from collections.abc import Sequence
from xml.etree.ElementTree import Element, SubElement, indent, tostring

from persona_tui.model.wording import visible
from persona_tui.review.replay import Outcome, Result

_TAGS = {"failed": "failure", "skipped": "skipped"}


def junit(name: str, results: Sequence[Result]) -> bytes:
    root = Element(
        "testsuites", {"name": _text(name), **_counts([one for r in results for one in r.outcomes])}
    )
    for result in results:
        title = _text(result.scenario.name)
        suite = SubElement(root, "testsuite", {"name": title, **_counts(result.outcomes)})
        for outcome in result.outcomes:
            case = SubElement(suite, "testcase", classname=title, name=_text(str(outcome.expectation)))
            if outcome.status in _TAGS:
                SubElement(case, _TAGS[outcome.status], message=_text(outcome.detail))
    indent(root)
    return bytes(tostring(root, "utf-8", xml_declaration=True)) + b"\n"


def _counts(outcomes: Sequence[Outcome]) -> dict[str, str]:
    statuses = [outcome.status for outcome in outcomes]
    counts = {
        "tests": len(statuses),
        "failures": statuses.count("failed"),
        "skipped": statuses.count("skipped"),
    }
    return {name: str(count) for name, count in counts.items()} | {"errors": "0"}


def _text(text: str) -> str:
    """XML cannot hold every character, even escaped."""
    return re.sub("[\ufffe\uffff]", "\ufffd", visible(text))
