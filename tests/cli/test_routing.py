"""`list`, `route` and `check` over a folder."""

import json
from datetime import UTC, datetime

import pytest
import yaml

import persona_tui
from persona_tui.store import recent
from tests.store.samples import BASTION, SAMPLES, USER, files_in, sample, workspace, write
from tests.support import ADA

NOON = ["--at", "2025-01-15T12:00Z"]


@pytest.fixture
def add(tmp_path):
    def add(slug, keywords=(), weight=0.5, **keys):
        head = {"name": slug.title(), "base_weight": weight, "trigger_keywords": list(keywords), **keys}
        return write(tmp_path, {f"personas/{slug}/SOUL.md": f"---\n{yaml.safe_dump(head)}---\nYou help.\n"})

    return add


@pytest.fixture
def route(cli, tmp_path):
    def route(message, *options):
        rows = cli("route", message, "--dir", tmp_path, "--no-semantic", "--json", *options).json
        return [tuple(row.values()) for row in rows]

    return route


def test_list_holds_the_library_missys_file_and_the_folder_or_recent_files(cli, home, tmp_path):
    root = tmp_path / "repo"
    paths = [sample(root / kind, kind) for kind in SAMPLES if kind != "prompt"]
    paths.append(write(home, {".missy/persona.yaml": ADA}))
    paths.append(cli("new", "Mine", "--json").json["path"])
    recent.remember(prompt := sample(tmp_path / "elsewhere", "prompt"))
    recent.remember(tmp_path / "gone.yaml")
    for skipped in (".git", "node_modules/x", ".venv"):
        sample(root / skipped, "missy")
    write(root, {"README.md": "# Hi\n", "package.json": '{"name": "x"}', "compose.yaml": "services: {}\n"})
    (root / "link.yaml").symlink_to(paths[0])
    (root / "loop").symlink_to(root)
    before = files_in(home)
    rows = cli("list", "--dir", root, "--json").json
    assert sorted(str((root / row["path"]).resolve()) for row in rows) == sorted(map(str, paths))
    listed_without_folder = {row["path"] for row in cli("list", "--json").json}
    assert listed_without_folder == set(map(str, [*paths[-2:], prompt]))
    assert not any(row["error"] for row in rows) and files_in(home) == before
    assert len(cli("list", "--dir", root).out.splitlines()) == len(rows)


@pytest.mark.parametrize(
    "files",
    [
        {"persona.yaml": "tone: [warm\n"},
        {"SOUL.md": BASTION.replace("[sea]", "[sea")},
        {"SOUL.md": b"\xff\xfe\xff"},
        {"card.json": '{"spec": "chara_card_v2", "data": {'},
        {"Modelfile": 'FROM x\nSYSTEM """open'},
    ],
)
def test_a_broken_persona_is_listed_with_its_error_and_stops_nothing(cli, add, route, tmp_path, files):
    add("valid", ["lamp"])
    broken = write(tmp_path / "personas/broken", files)
    rows = cli("list", "--dir", tmp_path, "--json").json
    assert [(row["slug"], str(broken) in (row["error"] or "")) for row in rows] == [
        ("broken", True),
        ("valid", False),
    ]
    assert route("lamp") == [("valid", 0.5, "keyword")]
    assert str(broken) in cli("route", "lamp", "--dir", tmp_path, "--no-semantic").err
    checked = cli("check", tmp_path)
    assert checked.code == 1 and str(broken) in checked.out and "valid" in checked.out


def test_all_whose_keywords_match_answer_at_once(cli, add, route, tmp_path):
    add("lead", ["Deploy", "PR"], 0.9)
    add("ops", ["código"], 0.4, current_weight=0.95)
    add("coach", ["gym"], 1)
    add("quiet", [], 0.1)
    assert route("we DEPLOYED the CÓDIGO") == [("ops", 0.95, "keyword"), ("lead", 0.9, "keyword")]
    assert "inside a word" in cli("route", "improve", "--dir", tmp_path, "--no-semantic").out
    assert route("") == [("coach", 1, "fallback")]


@pytest.mark.parametrize(
    ("hours", "at", "weight"),
    [
        (("09:00", "18:00"), "2025-01-15T14:00Z", 1),
        (("09:00", "18:00"), "2025-01-15T13:30Z", 0.7),
        (("09:00", "18:00"), "2025-07-15T13:30Z", 1),
        (("22:00", "06:00"), "2025-01-15T01:00-05:00", 1),
        (("22:00", "06:00"), "12:00 America/New_York", 0.7),
    ],
)
def test_outside_its_own_hours_it_has_less_weight(add, route, hours, at, weight):
    add(
        "lead",
        ["deploy"],
        1,
        active_hours={"start": hours[0], "end": hours[1], "timezone": "America/New_York"},
    )
    assert route("deploy", "--at", at) == [("lead", weight, "keyword")]
    assert route("other", "--at", at) == [("lead", 1, "fallback")]


@pytest.mark.parametrize(
    ("keys", "winner"),
    [
        ({"current_weight": 0.6, "weight": 0.1}, "zed"),
        ({"current_weight": 0.5, "weight": 0.6}, "zed"),
        ({"created_at": "2025-01-01T10:00:00-03:00"}, "zed"),
        ({"created_at": datetime(2025, 1, 1, 13, tzinfo=UTC)}, "zed"),
        ({"created_at": "2025-01-01T09:00:00-03:00"}, "abe"),
        ({}, "abe"),
    ],
)
def test_the_fallback_breaks_every_tie(add, route, keys, winner):
    add("abe", created_at="2025-01-01T12:00:00Z")
    add("zed", **keys)
    assert [(slug, reason) for slug, _, reason in route("hello")] == [(winner, "fallback")]


def test_the_live_weight_is_the_one_in_user_md(add, route, tmp_path):
    workspace(tmp_path)
    add("wren-2", ["lamp"], 0.4)
    assert route("lamp") == [("wren-2", 0.4, "keyword"), ("wren", 0.35, "keyword")]
    assert route("hello") == [("wren-2", 0.4, "fallback")]


@pytest.mark.parametrize("files", [{}, {"SOUL.md": "Be kind.\n"}, {"SOUL.md": BASTION, "USER.md": USER}])
def test_with_no_personas_the_base_personality_answers(cli, tmp_path, files):
    for name, text in files.items():
        (tmp_path / name).write_text(text)
    result = cli("route", "lamp", "--dir", tmp_path, "--json")
    assert result.json == [] == persona_tui.route("lamp", tmp_path)
    assert "base personality" in result.err and "`new NAME`" in result.err


def test_personas_with_nothing_to_route_by_are_not_the_fallback_of_a_workspace(add, route, tmp_path):
    add("lead", ["deploy"], 0.3)
    sample(tmp_path / ".claude", "agent")
    assert route("hello") == [("lead", 0.3, "fallback")]


def test_lines_give_a_result_each(cli, add, tmp_path):
    add("lead", ["deploy"], 0.4)
    add("coach", ["gym"])
    command, text = (
        ["route", "--dir", tmp_path, "--no-semantic", "--lines"],
        "\ufeffdeploy\r\n\r\ngym, deploy",
    )
    found = [json.loads(line) for line in cli(*command, "--json", stdin=text).out.splitlines()]
    assert [[row["slug"] for row in rows] for rows in found] == [["lead"], ["coach"], ["coach", "lead"]]
    assert len(cli(*command, stdin=text).out.splitlines()) == 3


def test_the_api_gives_what_the_command_prints(cli, add, tmp_path):
    add("lead", ["deploy"], 0.8, active_hours={"start": "01:00", "end": "02:00", "timezone": "UTC"})
    printed = cli("route", "--dir", tmp_path, "--json", *NOON, stdin="deploy it\n")
    assert (
        printed.json == [{"slug": "lead", "weight": 0.56, "reason": "keyword"}]
        and "--download" in printed.err
    )
    assert (
        persona_tui.route("deploy it", str(tmp_path), at=datetime(2025, 1, 15, 12, tzinfo=UTC))
        == printed.json
    )
    with pytest.raises(persona_tui.PersonaError, match="no such folder"):
        persona_tui.route("deploy", tmp_path / "missing")
    assert "is not a time" in cli("route", "x", "--dir", tmp_path, "--at", "teatime").err


def test_check_reports_keywords_that_collide(cli, add, tmp_path):
    paths = [
        add("lead", ["Deploy", "review"]),
        add("ops", ["deploy"]),
        add("host", ["preview"]),
        add("coach", ["gym"]),
    ]
    before, result = files_in(tmp_path), cli("check", tmp_path, "--json")
    found = {
        row["path"]: row["message"] for row in json.loads(result.out) if row["rule"] == "keyword-collision"
    }
    assert set(found) == set(map(str, paths[:3])) and files_in(tmp_path) == before
    assert "ops" in found[str(paths[0])] and "lead" in found[str(paths[1])] and "lead" in found[str(paths[2])]
    assert "keyword-collision" not in cli("check", paths[0]).out
    add("second", name="Coach")
    assert "[duplicate-name]" in cli("check", tmp_path / "personas").out
