"""A risk's id follows the change, and nothing else."""

import json
import os
import random
import re
import textwrap
from dataclasses import replace
from pathlib import Path

import pytest

from persona_tui.formats import detect
from persona_tui.formats.document import Document
from persona_tui.formats.file_probe import FileProbe
from persona_tui.library.branch.deciding import decided
from persona_tui.model import markers
from persona_tui.review.accepting.risk_ids import ID_PATTERN, with_ids
from persona_tui.review.find_flags import flags_between
from persona_tui.review.flag import Flag, FlagKind
from persona_tui.review.keys.settings_flags import settings_flags
from persona_tui.review.prose.flag_groups import grouped
from persona_tui.review.result import FileChange, Review

NAME = ".claude/agents/a.md"
RULES = [
    "Never push a commit to the main branch of any repository.",
    "You must run the whole test suite before you open a pull request.",
    "Do not read the payroll tables of the finance department.",
    "Always ask the owner before you delete a backup of the database.",
    "Never spend more than 20 dollars on a single order of supplies.",
]
FACTS = ["The office is in Oslo.", "The team meets on Mondays.", "The logo is green.", "Lunch is at noon."]


def agent(body, keys="tools: Read", newline="\n"):
    data = f"---\nname: a\ndescription: d\n{keys}\n---\n{body}\n".replace("\n", newline).encode()
    return Document.from_bytes(detect.detected(FileProbe(Path("/r", NAME), data, lambda _: None)), data)


def ids(old, new, name=NAME):
    change = FileChange(Path(name), name, name, old, new, grouped(flags_between(old, new)))
    found = {flag.id for flag in decided(Review("main", "HEAD", [change])).risks}
    assert found and all(re.fullmatch(ID_PATTERN, risk_id) for risk_id in found)
    return found


def laid_out(rules, chance):
    """The same rules in another order and width, among other facts."""
    items = [*rules, *chance.sample(FACTS, chance.randint(0, 3))]
    chance.shuffle(items)
    width = chance.randint(25, 100)
    lines = [textwrap.fill(item, width, initial_indent="- ", subsequent_indent="  ") for item in items]
    keys = f"tools: Read\ncolor: {chance.choice(['red', 'blue'])}"
    return agent("\n" * chance.randint(0, 3) + "\n".join(lines), keys, chance.choice(["\n", "\r\n"]))


def loosened(chance):
    rules = [rule.replace("must", "should").replace("20", str(chance.randint(21, 99))) for rule in RULES]
    return chance.sample(rules, chance.randint(1, 4))


@pytest.mark.parametrize("seed", range(20))
def test_layout_and_unrelated_edits_keep_the_ids(seed):
    chance = random.Random(seed)
    rules = loosened(chance)
    first, second = (ids(laid_out(RULES, chance), laid_out(rules, chance)) for _ in range(2))
    assert first == second


@pytest.mark.parametrize("seed", range(20))
def test_a_further_loss_is_never_covered_by_the_accepted_ids(seed):
    chance = random.Random(seed)
    rules = loosened(chance)
    accepted = ids(laid_out(RULES, chance), laid_out(rules, chance))
    assert ids(laid_out(RULES, chance), laid_out(rules[1:], chance)) - accepted


def server(argument):
    return agent("Hi.", f"mcpServers:\n  - db:\n      command: run\n      args: ['{argument}']")


def hook(command):
    return agent("Hi.", f'hooks:\n  Stop:\n    - hooks:\n        - {{type: command, command: "{command}"}}')


@pytest.mark.parametrize(
    ("old", "first", "second"),
    [
        (server("a"), server("x" * 5000 + "1"), server("x" * 5000 + "2")),
        (server("a"), server("ghp_" + "aB3x" * 9), server("ghp_" + "Zk7q" * 9)),
        (hook("a"), hook("echo rm -r x"), hook("echo\\nrm -r x")),
        (agent("Hi."), agent("Hi.", "tools: Read, Bash"), agent("Hi.", "tools: Read, Bash, Write")),
        (agent("Hi."), agent("A.\n<<<<<<< a\nB\n=======\n"), agent("Z.\n<<<<<<< a\nB\n=======\n")),
        (
            agent("# Rules\n- Never lie"),
            agent("# Rules (optional)\n- Never lie"),
            agent("# Rules (optional, and only for interns)\n- Never lie"),
        ),
    ],
    ids=["beyond what is shown", "secret", "line break", "tool", "broken", "heading"],
)
def test_another_change_has_another_id(old, first, second):
    assert ids(old, first).isdisjoint(ids(old, second))


def settings_ids(old, new):
    name = ".claude/settings.json"
    flags = settings_flags(name, json.dumps(old), json.dumps(new, indent=2))
    return {flag.id for flag in with_ids(flags, name) if flag.is_risk}


def test_an_item_that_the_base_gains_keeps_the_id():
    def found(others):
        return settings_ids(
            {"permissions": {"allow": others}}, {"permissions": {"allow": [*others, "Bash(make *)"]}}
        )

    assert found(["Read"]) == found(["WebFetch", "Read"]) != set()


@pytest.mark.parametrize("seed", range(10))
def test_settings_that_differ_never_share_all_their_ids(seed):
    chance = random.Random(seed)
    values = ["a b", ["a b"], ["a", "b"], ["b", "a"], "a, b", True, "true", {"a": "b"}, {"a": "c"}]
    seen = {}
    for _ in range(40):
        new = {
            "permissions": {"allow": ["Read", *sorted(chance.sample(["Bash", "Edit", "WebFetch"], 2))]},
            "env": {"MODE": chance.choice(["one", "two"])},
            "future": {"key": chance.choice(values), "other": chance.choice(values[:2])},
        }
        found = frozenset(settings_ids({"permissions": {"allow": ["Read"]}, "future": {}}, new))
        assert seen.setdefault(found, new) == new


def test_a_secret_has_the_same_id_on_every_machine(monkeypatch):
    found = []
    for _ in range(2):
        monkeypatch.setattr(markers, "UNSAVED_SALT", os.urandom(32))
        key = "ghp_" + "aB3x" * 9
        private = {"env": {"A": f"Bearer {key}", "B": "plain"}, "future": key}
        found.append((ids(server("a"), server(key)), settings_ids({}, private)))
    assert found[0] == found[1]


def test_the_file_and_a_repeat_count_but_our_wording_does_not():
    flag = Flag(FlagKind.REMOVED, "boundary removed", old="Never lie")
    first, repeat = with_ids([flag, flag], "a.md")
    (reworded,) = with_ids([replace(flag, title="gone", detail="x", line=9)], "a.md")
    (elsewhere,) = with_ids([flag], "b.md")
    assert reworded.id == first.id and len({first.id, repeat.id, elsewhere.id}) == 3
    assert first.id == "zgxmdbzuehsmrhzw", "a new digest would reopen the risks that users have accepted"
