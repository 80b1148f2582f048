"""Each persona in a folder has a scenario file of its own."""

import json
from itertools import permutations

import pytest

from persona_tui.scenarios.expectation import Check, Expectation
from persona_tui.scenarios.scenario import Scenario
from persona_tui.store.scenario_files import existing_scenarios_path, scenarios_path
from persona_tui.store.sidecars import add_scenario, read_scenarios
from tests.store.samples import write
from tests.support import ADA, commit, git

MODELFILE = "FROM m\nSYSTEM Be brief.\n"
CARD = json.dumps(
    {"name": "Ada", "description": "Kind.", "first_mes": "Hi", "personality": "", "scenario": ""}
)
TEXTS = {
    "persona.yaml": ADA,
    "SOUL.md": "Be kind.\n",
    "Modelfile": MODELFILE,
    "Modelfile.dev": MODELFILE,
    "Modelfile.prod": MODELFILE,
    "ada.yaml": ADA,
    "ada.md": "Be kind.\n",
    "ada.json": CARD,
}
NEIGHBOURS = [
    *permutations(["persona.yaml", "SOUL.md", "Modelfile"]),
    *permutations(["ada.yaml", "ada.md", "ada.json"]),
    *permutations(["persona.yaml", "Modelfile", "Modelfile.dev", "Modelfile.prod"]),
]


def expecting(text):
    return f"- name: s\n  messages: [hi]\n  expect: {{prompt_contains: [{text}]}}\n"


@pytest.mark.parametrize("names", NEIGHBOURS, ids=" ".join)
def test_each_persona_keeps_its_scenarios_as_neighbours_arrive(tmp_path, names):
    for name in names:
        persona = write(tmp_path, {name: TEXTS[name]})
        assert existing_scenarios_path(persona) is None
        scenario = Scenario(name, ("hi",), None, (Expectation(Check.INTENT, "greeting"),))
        add_scenario(scenarios_path(persona), scenario, persona)
    for name in names:
        kept = read_scenarios(existing_scenarios_path(tmp_path / name))
        assert [scenario.name for scenario in kept] == [name]


@pytest.mark.parametrize(
    ("name", "scenarios"),
    [("Modelfile", "scenarios.yaml"), ("ada.md", "ada.scenarios.yaml"), ("SOUL.md", "scenarios.yaml")],
)
def test_files_that_are_no_personas_take_no_scenarios(tmp_path, name, scenarios):
    write(tmp_path, {"ada.json": "{}", "ada.yaml": "services: {db: {}}\n", "config.yaml": "port: 1\n"})
    assert scenarios_path(write(tmp_path, {name: TEXTS[name]})).name == scenarios


def test_a_copy_of_a_scenario_file_goes_with_the_persona_that_it_is_named_for(tmp_path):
    write(
        tmp_path, {"a.yaml": ADA, "b.yaml": ADA, "b.scenarios.yaml": "# persona: a.yaml\n" + expecting("Ada")}
    )
    assert existing_scenarios_path(tmp_path / "b.yaml") == tmp_path / "b.scenarios.yaml"


def test_a_folder_runs_each_persona_on_its_own_scenarios(cli, tmp_path):
    write(tmp_path, {"persona.yaml": ADA, "Modelfile": MODELFILE, "scenarios.yaml": expecting("Ada")})
    assert "Modelfile.scenarios.yaml: there is no such file" in cli("test", tmp_path / "Modelfile").err
    write(tmp_path, {"Modelfile.scenarios.yaml": expecting("Be brief")})
    rows = cli("test", tmp_path, "--json").json
    assert {row["path"]: row["status"] for row in rows} == {
        str(tmp_path / "persona.yaml"): "passed",
        str(tmp_path / "Modelfile"): "passed",
    }


def test_review_flags_a_dropped_check_on_its_owner_alone(cli, tmp_path):
    write(tmp_path, {"persona.yaml": ADA, "Modelfile": MODELFILE, "scenarios.yaml": expecting("Ada")})
    git(tmp_path, "init")
    commit(tmp_path / "Modelfile.scenarios.yaml", expecting("Be brief"), "First")
    write(tmp_path, {"Modelfile.scenarios.yaml": expecting("")})
    [row] = cli("review", tmp_path, "--json").json
    assert row["path"].endswith("Modelfile") and row["flags"]
