"""Running scenarios against a persona, comparing two runs, and reporting them. No model is called here."""

import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Literal
from xml.etree.ElementTree import Element, SubElement, indent, tostring

from persona_tui.behavior.classify import read_labels
from persona_tui.behavior.clean import clean
from persona_tui.behavior.rules import Rules
from persona_tui.formats.base import Format
from persona_tui.model.fields import Values
from persona_tui.model.sequences import differences
from persona_tui.model.text import visible
from persona_tui.render.conversation import Conversation
from persona_tui.review.scenarios import LABELS, Expectation, Scenario
from persona_tui.routing.matching import Routing

Status = Literal["passed", "failed", "skipped"]
SIGNS = {"passed": "✓", "failed": "✗", "skipped": "–"}
Router = Callable[[Values, str], Routing]
"""Who answers a message, when this persona has these values."""
SEED = 1
"""For the model, so that a scenario gets the same reply each time as far as its server allows."""
NEEDS_MODEL = "it has no reply, and the model was not asked"


@dataclass(frozen=True)
class Outcome:
    expectation: Expectation
    status: Status
    detail: str = ""

    def __str__(self) -> str:
        return f"{self.expectation}{self.detail and f' ({self.detail})'}"


@dataclass(frozen=True)
class Result:
    scenario: Scenario
    prompt: str
    outcomes: tuple[Outcome, ...]

    @property
    def status(self) -> Status:
        """It has passed only if every check ran, and there was one."""
        statuses = {outcome.status for outcome in self.outcomes}
        return "failed" if "failed" in statuses else "passed" if statuses == {"passed"} else "skipped"


@dataclass(frozen=True)
class ScenarioRunner:
    format: Format
    values: Values
    rules: Rules
    router: Router | None = None

    def prompt(self, scenario: Scenario) -> str:
        return Conversation(scenario.messages).shaped_prompt("", self.format, self.values, self.rules).text

    def run(self, scenario: Scenario, reply: str | None = None, why_none: str = NEEDS_MODEL) -> Result:
        """`reply` is the model's, for a scenario that has none of its own."""
        raw, prompt = reply if scenario.reply is None else scenario.reply, self.prompt(scenario)
        labels = {kind: verdict.label for kind, verdict in read_labels(scenario.messages, self.rules).items()}
        texts = {"prompt": prompt, "reply": None if raw is None else clean(raw, self.rules).text}

        def fault(check: str, value: str) -> str | None:
            """Empty if it holds, and None if that cannot be told."""
            if check in LABELS:
                return "" if labels[check] == value else f"it is {labels[check]}"
            if check == "routes_to":
                return self._misrouted(scenario.messages[-1], value)
            subject, _, test = check.partition("_")
            if (text := texts[subject]) is None:
                return None
            if test == "max_words":
                words = len(text.split())
                return f"it has {words}" if words > int(value) else ""
            if test == "contains":
                return "" if value in text else "not found"
            return "it is there" if value in text else ""

        outcomes = []
        for one in scenario.expectations:
            if (found := fault(one.check, one.value)) is None:
                why = "the other personas are not read yet" if one.check == "routes_to" else why_none
                outcomes.append(Outcome(one, "skipped", why))
            else:
                outcomes.append(Outcome(one, "failed" if found else "passed", found))
        return Result(scenario, prompt, tuple(outcomes))

    def _misrouted(self, message: str, slug: str) -> str | None:
        if self.router is None:
            return None
        active = self.router(self.values, message).active
        if any(match.candidate.slug == slug for match in active):
            return ""
        return "it goes to " + (
            ", ".join(f"{m.candidate.slug} by {m.reason}" for m in active[:5]) or "no persona"
        )


@dataclass(frozen=True)
class ResultChange:
    """What changed for one scenario between two states."""

    old: Result
    new: Result

    @property
    def lines(self) -> tuple[list[str], list[str]]:
        """The lines that its prompt lost, and those that it gained."""
        old, new = self.old.prompt.split("\n"), self.new.prompt.split("\n")
        stretches = list(differences(old, new))
        lost = [old[n] for gone, _ in stretches for n in gone if old[n].strip()]
        return lost, [new[n] for _, added in stretches for n in added if new[n].strip()]

    @property
    def turned(self) -> list[tuple[Outcome, Outcome]]:
        """The checks that ran on both sides, and came out differently."""
        pairs = zip(self.old.outcomes, self.new.outcomes, strict=True)
        return [(old, new) for old, new in pairs if {old.status, new.status} == {"passed", "failed"}]

    def now(self, status: Status) -> list[Outcome]:
        return [new for _, new in self.turned if new.status == status]


def tally(results: Sequence[Result]) -> str:
    """Counted in checks."""
    statuses = [outcome.status for result in results for outcome in result.outcomes]
    counts = (f"{statuses.count(status)} {status}" for status in SIGNS if status in statuses)
    return ", ".join(counts) or "no checks"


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
