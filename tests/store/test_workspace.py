import json

import pytest
from hypothesis import given
from hypothesis import strategies as st
from yaml import safe_load

from persona_tui import PersonaError
from persona_tui.edits.draft import Draft
from persona_tui.formats.bastion.roster import UserFile
from persona_tui.library import archive
from persona_tui.store import recent
from persona_tui.store.kept_drafts import DraftKeeper, drafted_paths
from persona_tui.store.persona_file import PersonaFile
from persona_tui.store.save import Change
from persona_tui.store.saving.renaming import RENAME
from tests.store.samples import (
    BASTION,
    SAMPLES,
    USER,
    files_in,
    front_matter,
    roster,
    sample,
    workspace,
    write,
)
from tests.support import revisions

ENTRY = "  - slug: wren\n    name: Wren\n    base_weight: 0.6\n    current_weight: 0.35\n"
AWKWARD = {
    "plain": USER,
    "CRLF": USER.replace("\n", "\r\n"),
    "BOM": "\ufeff" + USER,
    "mixed line ends": USER.replace("\n", "\r\n").replace("user.\r\n", "user.\n"),
    "unindented": USER.replace(ENTRY, ENTRY.replace("\n  ", "\n")[2:]),
    "comments": USER.replace("personas:", "personas:  # mine\n  # the first").replace("0.35", "0.35  # live"),
    "extra keys": USER.replace(
        "    base_", "    tags:\n      - a\n    note: |\n      Be kind.\n\n      Do.\n    base_"
    ),
    "quoted": USER.replace(": wren", ': "wren"').replace(": Wren", ": 'Wren'"),
    "list last": USER.replace("authorized_user_ids: [31337]\n", ""),
    "no last newline": USER.partition("\n\nNotes")[0],
}


def live_weights(cli, root):
    return {
        m["slug"]: m["weight"] for m in cli("route", "lamp", "--dir", root, "--no-semantic", "--json").json
    }


@pytest.mark.parametrize("user", AWKWARD.values(), ids=AWKWARD)
def test_user_md_stays_in_step_and_ends_as_it_began(cli, tmp_path, user):
    soul = workspace(tmp_path, user)
    personas = tmp_path / "personas"
    wren = roster(tmp_path)["wren"]
    rest = {**front_matter(tmp_path / "USER.md"), "personas": None}

    assert cli("new", "Tern", "--dir", tmp_path, "--format", "bastion").code == 0
    tern = {"slug": "tern", "name": "Tern", "base_weight": 0.5, "current_weight": 0.5}
    assert roster(tmp_path) == {"wren": wren, "tern": tern}

    assert cli("edit", soul, "--name", "Old Salt", "--set", "base_weight=0.9").code == 0
    salt = wren | {"slug": "old-salt", "name": "Old Salt", "base_weight": 0.9}
    assert roster(tmp_path) == {"old-salt": salt, "tern": tern} and not soul.parent.exists()
    assert front_matter(personas / "old-salt/SOUL.md")["current_weight"] == 0.6

    file = PersonaFile(personas / "old-salt")
    assert archive.toggle(file) == () and roster(tmp_path) == {"tern": tern}
    assert archive.toggle(file) == () and roster(tmp_path) == {"old-salt": salt, "tern": tern}
    assert live_weights(cli, tmp_path) == {"old-salt": 0.35}
    assert {**front_matter(tmp_path / "USER.md"), "personas": None} == rest

    assert cli("restore", personas / "old-salt", "--to", "1").code == 0
    archive.toggle(PersonaFile(personas / "tern"))
    assert soul.read_text() == BASTION and len(revisions(soul)) == 3
    assert (tmp_path / "USER.md").read_bytes().decode() == user


@pytest.mark.parametrize(
    "user",
    ["", "# About me\n\n---\n\nI sail.", "---\nuser_bio: x\n---\nI sail.\n"]
    + [f"---\npersonas:{empty}\nuser_bio: x\n---\n" for empty in ("", " []", " null  # none yet")],
)
def test_a_user_md_with_no_list_gets_one(cli, tmp_path, user):
    soul = workspace(tmp_path, user)
    assert "does not list wren" in cli("check", soul).out
    assert cli("edit", soul, "--identity", "New.").code == 0
    assert roster(tmp_path) == {
        "wren": {"slug": "wren", "name": "Wren", "base_weight": 0.6, "current_weight": 0.6}
    }
    text = (tmp_path / "USER.md").read_text()
    assert all(line in text for line in user.splitlines() if not line.startswith("personas"))


@pytest.mark.parametrize(
    "user",
    [
        "---\npersonas:\n  - slug: wren\n",
        "---\npersonas: [wren\n---\n",
        "---\npersonas: [wren]\n---\n",
        "---\npersonas:\n  - slug: wren\npersonas:\n  - slug: tern\n---\n",
    ],
)
def test_a_broken_user_md_is_never_written(cli, tmp_path, user):
    soul = workspace(tmp_path, user)
    before = files_in(tmp_path)
    for command in (
        ["new", "Tern", "--dir", tmp_path, "--format", "bastion"],
        ["edit", soul, "--name", "Tern"],
    ):
        result = cli(*command)
        assert result.code == 1 and "USER.md:" in result.err
    with pytest.raises(PersonaError, match=r"USER\.md"):
        archive.toggle(PersonaFile(soul))
    assert files_in(tmp_path) == before and live_weights(cli, tmp_path) == {"wren": 0.6}

    edited = cli("edit", soul, "--set", "base_weight=0.9")
    assert edited.code == 0 and "USER.md:" in edited.err and "USER.md:" in cli("check", soul).out
    assert (tmp_path / "USER.md").read_text() == user
    (tmp_path / "USER.md").write_text(USER)
    cli("history", soul)
    assert roster(tmp_path)["wren"]["base_weight"] == 0.9


def test_a_live_weight_that_is_no_number_is_reported(cli, tmp_path):
    soul = workspace(tmp_path, USER.replace("0.35", "high"))
    routed = cli("route", "lamp", "--dir", tmp_path, "--no-semantic")
    assert "0.60" in routed.out and "USER.md:5:" in routed.err and "USER.md:5:" in cli("check", soul).out


def test_a_comment_at_the_margin_does_not_break_an_entry(cli, tmp_path):
    cli("edit", workspace(tmp_path, USER.replace("    base_", "# Was 0.9\n    base_")), "--name", "Tern")
    assert live_weights(cli, tmp_path) == {"tern": 0.35} and "# Was 0.9" in (tmp_path / "USER.md").read_text()


def test_a_slug_stands_before_those_that_start_with_it(cli, tmp_path):
    soul = workspace(tmp_path, USER.replace("personas:\n", "personas:\n  - slug: dev-ops\n  - slug: terns\n"))
    cli("new", "Tern", "--dir", tmp_path, "--format", "bastion")
    cli("edit", soul, "--name", "Dev")
    assert list(roster(tmp_path)) == ["dev", "dev-ops", "tern", "terns"]
    assert roster(tmp_path)["dev"]["current_weight"] == 0.35


@given(
    st.text(min_size=1),
    st.integers(0, 10_000).map(lambda n: n / 10_000),
    st.sampled_from([USER, AWKWARD["unindented"], ""]),
)
def test_any_name_and_weight_can_be_listed_and_taken_off(name, weight, user):
    entry = {"slug": "tern", "name": name, "base_weight": weight, "current_weight": weight}
    longer = UserFile(user).with_entry("tern", "", entry)
    assert safe_load(longer.text[4:].partition("\n---\n")[0] + "\n")["personas"][-1] == entry
    assert not user or longer.without("tern").text == user


def test_skills_json_follows_and_keeps_what_is_not_ours(cli, tmp_path):
    soul = workspace(tmp_path)
    kept = {"name": "web-search", "version": "2.1", "source": "hub"}
    soul.with_name("skills.json").write_text("\ufeff" + json.dumps({"skills": [kept], "owner": "Zoë"}))
    assert "no skill jira" in cli("edit", soul, "--add", "skills=jira").err
    cli("edit", soul, "--name", "Tern", "--set", "skills=notion-tasks, web-search")
    record = json.loads((tmp_path / "personas/tern/skills.json").read_bytes())
    assert (record["persona"], record["owner"], record["skills"][1]) == ("tern", "Zoë", kept)
    assert record["skills"][0]["name"] == "notion-tasks"


def test_a_rename_takes_everything_along_and_no_one_elses_folder(cli, tmp_path):
    soul = workspace(tmp_path)
    write(tmp_path, {"personas/wren/weight-history.md": "- kept\n", "personas/tern/notes.md": "Theirs."})
    file = PersonaFile(soul)
    DraftKeeper(file).keep(Draft.of(file.load()).with_value("description", "Unsaved"))
    recent.remember(soul)
    moved = tmp_path / "personas/tern-2/SOUL.md"
    result = cli("edit", soul, "--name", "Tern", "--json")
    assert result.json["path"] == str(moved) and "tern-2" in result.err
    assert front_matter(moved)["slug"] == "tern-2" and moved.with_name("weight-history.md").exists()
    assert drafted_paths() == {moved} and recent.recent_paths() == [moved] and len(revisions(moved)) == 2
    assert cli("edit", moved, "--name", "TERN", "--json").json["path"] == str(moved)
    cli("new", "Wren", "--dir", tmp_path, "--format", "bastion")
    assert len(revisions(soul)) == 1


@pytest.mark.parametrize("kind", ["missy", "bastion", "ethos"])
def test_without_user_md_only_a_rename_moves_the_folder(cli, tmp_path, kind):
    path = sample(tmp_path / "personas/wren", kind)
    assert cli("edit", path, "--name", "Gull", "--json").json["path"] == str(path)
    file = PersonaFile(path)
    file.save(lambda now, _: Change(now.with_values({"name": "Tern"}), RENAME))
    assert [folder.name for folder in (tmp_path / "personas").iterdir()] == ["tern"]
    assert len(revisions(file.path)) == 3 and not (tmp_path / "USER.md").exists()


@pytest.mark.parametrize("place", ["personas/wren", "."])
@pytest.mark.parametrize("kind", SAMPLES)
def test_any_persona_is_archived_and_brought_back(cli, tmp_path, kind, place):
    file = PersonaFile(path := sample(tmp_path / place, kind))
    before = files_in(tmp_path)
    archive.toggle(file)
    assert not path.exists() and cli("route", "lamp", "--dir", tmp_path, "--json").json == []
    listed = cli("list", "--dir", tmp_path, "--json").json
    assert [(row["path"], row["format"], row["archived"]) for row in listed] == [
        (str(file.path), SAMPLES[kind][0], True)
    ]
    archive.toggle(PersonaFile(file.path))
    assert files_in(tmp_path) == before and len(revisions(path)) == 1
    assert [entry["action"] for entry in cli("log", path, "--json").json] == ["archive", "unarchive"]


def test_bringing_back_overwrites_nothing(cli, tmp_path):
    file = PersonaFile(workspace(tmp_path))
    loose = PersonaFile(sample(tmp_path / "cards", "card"))
    archive.toggle(file)
    archive.toggle(loose)
    cli("new", "Wren", "--dir", tmp_path, "--format", "bastion")
    archive.toggle(file)
    assert file.path.parent.name == file.load().values["slug"] == "wren-2"
    assert {slug: e["current_weight"] for slug, e in roster(tmp_path).items()} == {
        "wren": 0.5,
        "wren-2": 0.35,
    }
    sample(tmp_path / "cards", "noema")
    with pytest.raises(PersonaError, match="there already"):
        archive.toggle(loose)
