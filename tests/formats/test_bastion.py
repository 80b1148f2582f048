from pathlib import PurePath

import pytest
import yaml
from hypothesis import given
from hypothesis import strategies as st

from persona_tui.formats.bastion.format import BastionFormat
from persona_tui.formats.document import Document
from persona_tui.formats.file_probe import FileProbe
from persona_tui.lint.checks import check
from persona_tui.lint.fixes import with_certain_fixes
from persona_tui.model.errors import PersonaError
from tests.support import recognised_as
from tests.syntax.test_front_matter import FORMS, assert_each_edit_is_alone, corpus, values_for

BASTION = BastionFormat()
BODY = "identity_description"
TOOLS = "capabilities.toolset"
WEIGHT = "routing.base_weight"
LOADER = """\
---
name: gardener  # keep
description: Plans the beds.
bastion:
  privacy_tier: cloud-ok
  weight: 0.8
  lane: slow
tools:
  - calendar
owner: {team: green}
---

You plan gardens.
"""
ENGINE = """\
---
name: "Chef"
slug: "chef"
base_weight: 0.9
current_weight: 0.7
domains: ['food', 'wine']
trigger_keywords: [recipe]
skills: []
voice_tone: "brisk,kind (mostly, anyway)"
active_hours:
  start: "09:00"
  end: "18:00"
---
You cook.
"""


def soul(text):
    return Document.from_bytes(BASTION, text.encode() if isinstance(text, str) else text)


def front(document):
    assert document.data.startswith(b"---")
    return yaml.safe_load(document.data.decode()[3:].partition("\n---")[0] + "\n")


def rules(document):
    return {finding.rule for finding in check(document)}


def test_both_shapes_read():
    loader = soul(LOADER).values
    engine = soul(ENGINE).values
    assert (loader[WEIGHT], loader["privacy_tier"], loader[TOOLS]) == (0.8, "cloud-ok", ("calendar",))
    assert (loader["tone"], loader["routing.domains"], loader[BODY]) == (None, None, "You plan gardens.")
    assert engine["tone"] == ("brisk", "kind (mostly, anyway)")
    assert (engine[WEIGHT], engine["routing.active_hours.end"], engine[TOOLS]) == (0.9, "18:00", None)
    assert set(soul(LOADER).parsed.extras()) == {"# keep", "bastion.lane:", "owner:"}
    assert BASTION.prompt(loader).text == "You plan gardens."
    assert not rules(soul(LOADER))


def test_a_weight_goes_where_the_file_has_it():
    assert soul(LOADER).with_values({WEIGHT: 0.25}).text == LOADER.replace("0.8", "0.25")
    assert soul(ENGINE).with_values({WEIGHT: 0.25}).text == ENGINE.replace("0.9", "0.25")
    [add_block] = [finding.fix for finding in check(soul(ENGINE)) if finding.rule == "no-bastion-block"]
    both = front(soul(ENGINE).with_fixes([add_block]).with_values({WEIGHT: 0.00001}))
    assert (both["base_weight"], both["bastion"]["weight"], both["current_weight"]) == (0.00001, 0.00001, 0.7)
    assert front(soul("---\nname: a\n---\n").with_values({WEIGHT: 1.0})) == {"name": "a", "base_weight": 1.0}


def test_tone_is_one_string_and_times_are_quoted():
    changed = soul(LOADER).with_values({"tone": ("warm", "dry"), "routing.active_hours.start": "08:00"})
    assert 'voice_tone: warm, dry\nactive_hours:\n  start: "08:00"\n---' in changed.text
    assert front(changed.with_values({"tone": ()}))["voice_tone"] == ""
    assert changed.with_values({"tone": ("warm, yet firm",)}).values["tone"] == ("warm, yet firm",)


def test_no_tools_is_not_every_tool():
    assert front(soul(LOADER).with_values({TOOLS: ()}))["tools"] == []
    bare = soul(LOADER.replace("  - calendar\n", ""))
    assert bare.values[TOOLS] is None
    assert front(bare.with_values({TOOLS: ()}))["tools"] == []


@pytest.mark.parametrize("given_values", [{}, {WEIGHT: 0.0}, {"privacy_tier": "cloud-ok"}])
def test_a_new_file_has_both_sets_of_keys(given_values):
    new = soul(BASTION.default_text()).with_values(
        {"name": "Saúde & Lar", "routing.domains": ("health",), BODY: "Hello."} | given_values
    )
    keys = front(new.with_values(BASTION.required(new.values)))
    weight = given_values.get(WEIGHT, 0.5)
    assert isinstance(keys.pop("created_at"), str)
    assert keys == {
        "name": "Saúde & Lar",
        "slug": "saude-lar",
        "description": "Helps with health.",
        "domains": ["health"],
        "trigger_keywords": [],
        "skills": [],
        "base_weight": weight,
        "current_weight": weight,
        "bastion": {"privacy_tier": given_values.get("privacy_tier", "local-only"), "weight": weight},
    }


@pytest.mark.parametrize(
    ("text", "rule", "is_fixed"),
    [
        (ENGINE, "no-bastion-block", False),
        (LOADER.replace("  weight: 0.8\n", ""), "no-bastion-block", False),
        ("\ufeff" + LOADER, "encoding", True),
        ("\n" + LOADER, "leading-blank", True),
        (LOADER.replace("0.8", '"0,8"'), "wrong-type", True),
        (LOADER.replace("\n  - calendar", " a, b"), "wrong-type", True),
        (LOADER.replace("calendar", "Rule: be brief"), "wrong-type", True),
        (LOADER.replace("cloud-ok", "Cloud-OK"), "wrong-type", True),
        (LOADER.replace("0.8", "heavy"), "wrong-type", False),
        ("---\nname: a\nbastion: yes\n---\n", "wrong-type", False),
        (LOADER.replace("cloud-ok", "public"), "bad-tier", False),
        (LOADER.replace("name:", "title:"), "missing-name", False),
        (ENGINE.replace('"18:00"', "18:00"), "bare-time", True),
        (ENGINE, "every-tool", False),
        (LOADER.replace("\n  - calendar", " []"), "no-tools", False),
        (LOADER.replace("owner", "base_weight: 0.1\nowner"), "weights-differ", False),
        (LOADER.replace("0.8", "1.5"), "bad-value", False),
        ("Only prose.\n", "no-front-matter", False),
        (LOADER.replace("Plans the", "Plans: the"), "syntax", False),
        ("---\nbase_weight: 1\n", "syntax", False),
    ],
)
def test_findings(text, rule, is_fixed):
    assert rule in rules(soul(text))
    assert (rule not in rules(with_certain_fixes(soul(text)))) == is_fixed


def test_any_line_that_starts_with_dashes_ends_the_front_matter():
    document = soul("---\nname: a\n--- so\nscope: b\n---\n")
    assert (document.values["scope"], document.values[BODY]) == (None, " so\nscope: b\n---")
    assert document.with_values({BODY: "New"}).text == "---\nname: a\n---\nNew\n"


@pytest.mark.parametrize(
    ("name", "text", "is_bastion"),
    [
        ("SOUL.md", "\ufeff\n" + ENGINE, True),
        ("soul.md", "---\nname: [\nbastion:\n", True),
        ("SOUL.md", '---\n{"name": "a", "base_weight": 1}\n---\n', True),
        ("chef.md", ENGINE, True),
        ("SOUL.md", "---\nname: a\n---\nbastion: no\n", False),
        ("ssh.md", "---\nbastion: jump\n---\n", False),
        ("SOUL.md.bak-1", LOADER, False),
    ],
)
def test_recognising(name, text, is_bastion):
    assert recognised_as("bastion", FileProbe(PurePath("/w", name), text.encode())) == (
        BASTION if is_bastion else None
    )


@given(st.sampled_from([LOADER, ENGINE, BASTION.default_text(), "Prose"]), values_for(BASTION.fields))
def test_what_is_written_reads_back(text, changes):
    before = soul(text)
    after = soul(before.with_values(changes).data)
    assert after.values == {**before.values, **changes}
    if changes.get("scope") is not None:
        assert front(after)["scope"] == changes["scope"]


PIECES = [*LOADER.splitlines(keepends=True), *ENGINE.splitlines(keepends=True), *"[]{}:#&*|-\r\t\n "]


@given(st.lists(st.sampled_from(PIECES), max_size=8), values_for(BASTION.fields))
def test_any_text_gives_a_result_or_an_error(pieces, changes):
    document = soul(f"---\n{''.join(pieces)}\n---\n")
    assert bool(with_certain_fixes(document).error) == bool(document.error)
    try:
        expected = {**document.values, **changes}
        written = document.with_values(changes)
    except PersonaError:
        return
    assert soul(written.data).values == expected


@pytest.mark.parametrize("encoding", FORMS)
def test_the_corpus(encoding):
    for path in corpus("bastion"):
        data = encoding(path.read_bytes())
        assert recognised_as("bastion", FileProbe(path, data)) == BASTION
        assert_each_edit_is_alone(BASTION, data)
