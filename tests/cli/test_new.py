import json
from datetime import datetime
from pathlib import Path

import pytest
import yaml

from persona_tui.library.create import duplicate
from persona_tui.model.skills import suggested_skills
from persona_tui.store.persona_file import PersonaFile
from tests.store.samples import PROSE, SAMPLES, files_in, front_matter, roster, sample, workspace, write
from tests.support import revisions

FORMATS = ["missy", "bastion", "ethos", "noema", "markdown", "card", "modelfile"]


@pytest.fixture
def new(cli, tmp_path):
    def run(name, *options, format="bastion"):
        model = ["--set", "model=llama3"] * (format == "modelfile")
        return cli("new", "--dir", tmp_path, "--format", format, *model, *options, "--", name)

    return run


@pytest.mark.parametrize("template", [[], ["--template", "engineer"]], ids=["blank", "template"])
@pytest.mark.parametrize("format", FORMATS)
def test_each_format_is_made_sound_and_found_again(new, cli, tmp_path, format, template):
    made, folder = new("Tech Lead", *template, format=format), tmp_path / "personas" / "tech-lead"
    assert (made.code, made.out) == (0, f"{folder}\n")
    assert cli("show", folder, "--json").json["format"] == format
    assert cli("check", folder).code == 0 and len(revisions(folder)) == 1
    prompt = cli("prompt", folder, "--message", "hello").out
    assert "Tech Lead" in prompt and "Missy" not in prompt
    assert ("senior engineer" in prompt) == bool(template)
    assert [row["slug"] for row in cli("list", "--dir", tmp_path, "--json").json] == ["tech-lead"]


@pytest.mark.parametrize(
    ("name", "slug"),
    [
        ("Saúde & Bem-estar", "saude-bem-estar"),
        ("Pai de Família", "pai-de-familia"),
        ("Dev/Arquiteto", "dev-arquiteto"),
        ("小雨", "persona"),
        ("../../outside", "outside"),
        ("/etc/x", "etc-x"),
        ("..", "persona"),
        ("--- #1: 'No'", "1-no"),
        ("2049", "2049"),
        ("x" * 300, "x" * 60),
    ],
)
def test_a_name_gives_a_slug_inside_the_folder(new, tmp_path, name, slug):
    assert new(name).out == f"{tmp_path / 'personas' / slug}\n"
    assert set(files_in(tmp_path)) == {"USER.md", f"personas/{slug}/SOUL.md", f"personas/{slug}/skills.json"}
    head = front_matter(tmp_path / "personas" / slug / "SOUL.md")
    assert (head["name"], head["slug"], roster(tmp_path)[slug]["name"]) == (name, slug, name)


def test_a_clash_takes_the_next_number_with_a_notice(new, tmp_path):
    assert "already" not in new("Ada").err
    before = files_in(tmp_path / "personas/ada")
    assert "ada-2" in new("ADA").err and "ada-3" in new("Ada!", format="missy").err
    assert files_in(tmp_path / "personas/ada") == before
    assert front_matter(tmp_path / "personas/ada-2/SOUL.md")["slug"] == "ada-2"


def test_a_bastion_persona_has_both_sets_of_keys(new, tmp_path):
    workspace(tmp_path)
    sets = ("domains=code, team", "trigger_keywords=deploy", "skills=web-search", "base_weight=0,8")
    made = new("Lead", "--tone", "dry, exact", *(word for one in sets for word in ("--set", one)))
    assert (made.code, made.err) == (0, "")
    head = front_matter(tmp_path / "personas/lead/SOUL.md")
    assert datetime.fromisoformat(head.pop("created_at")).tzinfo and head.pop("description")
    assert head == {
        "name": "Lead",
        "slug": "lead",
        "base_weight": 0.8,
        "current_weight": 0.8,
        "domains": ["code", "team"],
        "trigger_keywords": ["deploy"],
        "skills": ["web-search"],
        "voice_tone": "dry, exact",
        "bastion": {"privacy_tier": "local-only", "weight": 0.8},
    }
    record = json.loads((tmp_path / "personas/lead/skills.json").read_text())
    assert list(record) == ["persona", "updated_at", "skills"] and record["persona"] == "lead"
    assert [list(skill) for skill in record["skills"]] == [["name", "version", "source", "installed_at"]]


@pytest.mark.parametrize("format", ["missy", "bastion"])
@pytest.mark.parametrize(
    ("name", "setting", "words"),
    [
        *(("Ada", f"base_weight={bad}", "from 0 to 1") for bad in ("1.5", "-0.1", "high", "nan", "80%")),
        ("Ada", "skills=jira-tasks", "no skill jira-tasks"),
        ("Ada", "skills=../skills/web-search", "no skill"),
        ("Ada", "current_weight=0.9", "cannot be edited"),
        ("Ada", "routing.active_hours.timezone=Mars/Olympus", "time zone"),
        (" ", "base_weight=1", "needs a name"),
    ],
)
def test_a_refusal_makes_nothing(new, tmp_path, format, name, setting, words):
    workspace(tmp_path)
    before, result = sorted(tmp_path.rglob("*")), new(name, "--set", setting, format=format)
    assert (result.code, result.out) == (1, "") and words in result.err
    assert sorted(tmp_path.rglob("*")) == before


@pytest.mark.parametrize("format", ["missy", "bastion"])
def test_generic_keywords_are_recorded_and_none_is_a_warning(new, cli, format):
    made = new("Ada", "--set", "trigger_keywords=PR, The, não, deploy", format=format)
    text = next(
        path for path in Path(made.out.strip()).iterdir() if path.suffix in (".md", ".yaml")
    ).read_text()
    comments = "".join(line for line in text.splitlines() if line.lstrip().startswith("#"))
    assert all(f'"{word}"' in comments and f'"{word}"' in made.err for word in ("PR", "The", "não"))
    assert "deploy" not in comments + made.err and "generic-keyword" not in cli("check", made.out.strip()).out
    assert "no keywords" in new("Bob", format=format).err


def test_without_a_folder_it_goes_to_the_library(cli, home):
    path = Path(cli("new", "Ada", "--set", "base_weight=0", "--json").json["path"])
    assert path.is_relative_to(home) and path.stat().st_mode & 0o777 == 0o600
    assert yaml.safe_load(path.read_text())["routing"]["current_weight"] == 0
    assert cli("route", "hello", "--no-semantic", "--json").json == [
        {"slug": "ada", "weight": 0, "reason": "fallback"}
    ]


@pytest.mark.parametrize("format", ["missy", "bastion"])
def test_options_change_what_a_template_gave(new, cli, format):
    made = new("Ada", "--template", "engineer", "--remove", "tone=calm", "--add", "tone=dry", format=format)
    assert cli("show", made.out.strip(), "--json").json["fields"]["tone"] == ["direct", "technical", "dry"]
    assert "style is direct, technical, dry." in cli("prompt", made.out.strip()).out


def test_what_a_format_cannot_hold_or_needs_is_refused(new, cli, tmp_path):
    assert "no place for tone" in new("Ada", "--tone", "droll", format="ethos").err
    assert "needs a model" in cli("new", "Ada", "--dir", tmp_path, "--format", "modelfile").err
    assert not list(tmp_path.iterdir())


def test_a_folder_for_another_program_is_not_made_private(new, cli, persona, tmp_path):
    (tmp_path / "usual").mkdir()
    new("Ada", format="ethos")
    cli("convert", persona, tmp_path / "out/agents/ada.md", "--to", "markdown")
    modes = {(tmp_path / name).stat().st_mode for name in ("usual", "personas/ada", "out", "out/agents")}
    assert len(modes) == 1


def test_skills_are_suggested_by_domain():
    assert suggested_skills(["Software", "family"]) == [
        *("github-integration", "code-review-helper", "jira-tasks", "google-calendar")
    ]
    assert suggested_skills(["beekeeping"]) == ["web-search"]


@pytest.mark.parametrize("kind", [*SAMPLES, "named modelfile"])
def test_a_duplicate_is_listed_and_has_a_history_of_its_own(cli, tmp_path, kind):
    named = {"KeeperModelfile": f"FROM llama3\nSYSTEM {PROSE}\n"}
    source = PersonaFile(sample(tmp_path, kind) if kind in SAMPLES else write(tmp_path, named))
    cli("edit", source.path, "--identity", "Second.")
    before = source.contents()
    copy = duplicate(source, source.load(), "Tern").file
    assert source.contents() == before and len(revisions(copy.path)) == 1
    assert cli("show", copy.path, "--json").json["format"] == source.format.name
    assert copy.load().values["identity_description"].strip() == "Second."
    listed = [row["path"] for row in cli("list", "--dir", tmp_path, "--json").json]
    assert kind == "prompt" or sorted(listed) == sorted([str(source.path), str(copy.path)])
