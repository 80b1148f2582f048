import json

import pytest
import yaml

from persona_tui.library.template_edits import save_template
from persona_tui.lint.checks import check
from persona_tui.model.folders import data_folder
from persona_tui.store.persona_file import PersonaFile
from tests.support import HOSTILE, document
from tests.ui.driving import browsing, opened, put

SMALL = (80, 24)
USER = "---\nname: Me  # mine\npersonas: []\n---\nMy own notes.\n"


def answers(*texts):
    return [key for text in texts for key in (*text, "enter")]


def made(folder, slug):
    return yaml.safe_load((folder / "personas" / slug / "persona.yaml").read_text())


def made_for_bastion(folder, slug):
    return PersonaFile(folder / "personas" / slug / "SOUL.md").load().values


async def start(user, runtime="Bastion"):
    await user.press("ctrl+o", "ctrl+n", "n")
    await user.click(f"{runtime}  ")


async def revisit(user, line, *keys):
    lines = ["Create it", "Name", "Domains", "Voice", "Keywords", "Skills", "Weight", "Template"]
    await user.press(*["down"] * lines.index(line), "enter", *keys)


async def test_missy_is_asked_for_a_name_an_identity_and_a_tone(tmp_path):
    steps = {"Name": "Wren", "Identity": "A gruff, kind admin.", "Tone": "dry, direct"}
    async with browsing(tmp_path, SMALL) as user:
        await start(user, "Missy")
        assert "Cancel (esc)" in user.dialog
        for number, (label, text) in enumerate(steps.items(), 1):
            assert f"{number} of 4 · {label}" in user.dialog
            await user.press(*answers(text))
        await user.press("enter")
        assert user.notification == "Made Wren."
    persona = made(tmp_path, "wren")
    assert (persona["identity_description"], persona["tone"]) == ("A gruff, kind admin.", ["dry", "direct"])
    assert "trigger_keywords" not in persona.get("routing", {})


async def test_bastions_seven_steps_make_its_file(tmp_path):
    for skill in ("jira-tasks", "notes"):
        (tmp_path / "skills" / skill).mkdir(parents=True)
    steps = {"Name": "Tech Lead", "Domains": "code, team", "Voice": "dry, direct", "Keywords": "deploy, bug"}
    async with browsing(tmp_path, SMALL) as user:
        await start(user)
        for number, (label, text) in enumerate(steps.items(), 1):
            assert f"{number} of 7 · {label}" in user.dialog
            await user.press(*answers(text))
        assert "[x] jira-tasks suggested [ ] notes" in user.dialog
        assert "not there: github-integration" in user.dialog
        await user.press("down", "space", "enter")
        assert "6 of 7 · Weight" in user.dialog
        await user.press(*answers("0,8"))
        assert all(text in user.dialog for text in ("7 of 7", *steps.values(), "jira-tasks, notes", "0.8"))
        assert not (tmp_path / "personas").exists()
        await user.press("enter")
        assert "Tech Lead" in user.lines[0] and "saved" in user.lines[0]
    persona = made_for_bastion(tmp_path, "tech-lead")
    assert persona["tone"] == ("dry", "direct")
    assert persona["routing.domains"] == ("code", "team")
    assert persona["routing.trigger_keywords"] == ("deploy", "bug")
    assert persona["routing.skills"] == ("jira-tasks", "notes")
    assert persona["routing.base_weight"] == persona["routing.current_weight"] == 0.8
    assert sorted(path.name for path in (tmp_path / "skills").iterdir()) == ["jira-tasks", "notes"]


async def test_in_a_bastion_workspace_user_md_stays_in_step(tmp_path):
    user_file = tmp_path / "USER.md"
    user_file.write_text(USER)
    (tmp_path / "skills/web-search").mkdir(parents=True)
    async with browsing(tmp_path, SMALL) as user:
        await user.press("ctrl+n", "n", "enter", *answers("Saúde & Bem-estar", "health", "kind", "de, diet"))
        assert 'Keep the keyword "de"?' in user.dialog
        await user.press("y", *answers("", "0.9", ""))
        soul = (tmp_path / "personas/saude-bem-estar/SOUL.md").read_text()
        head = yaml.safe_load(soul.split("---\n")[1])
        assert (head["slug"], head["voice_tone"], head["current_weight"]) == ("saude-bem-estar", "kind", 0.9)
        assert head["bastion"]["privacy_tier"] == "local-only" and '# Warning: the keyword "de"' in soul
        skills = json.loads((tmp_path / "personas/saude-bem-estar/skills.json").read_text())["skills"]
        assert [skill["name"] for skill in skills] == ["web-search"]
        assert "saude-bem-estar" in user_file.read_text()
        await user.do("library.rename")
        await user.press(*answers("Coach"))
        assert "slug: coach" in user_file.read_text().replace('"', "")
        await user.do("library.archive")
        await user.press("y")
    assert "coach" not in user_file.read_text().lower() and "saude" not in user_file.read_text()
    assert "name: Me  # mine\n" in user_file.read_text() and user_file.read_text().endswith("My own notes.\n")


async def test_bad_answers_are_asked_for_again(tmp_path):
    put(tmp_path, "ada")
    async with browsing(tmp_path, SMALL) as user:
        await start(user)
        await user.press(*answers("  "))
        assert "needs a name" in user.dialog
        await user.press(*answers("Ada", "null", "null", "the, deploy"))
        assert "very common word" in user.dialog
        await user.press("n")
        assert '"the" is removed' in user.dialog and user.app.screen.box.value == "deploy"
        await user.enter("")
        assert "by meaning alone" in user.dialog
        await user.press("n", "enter", "y", "enter")
        for weight in ("1.5", "-0.1", "high", "null", "nan"):
            await user.press(*answers(weight))
            assert f'"{weight}" is not a weight' in user.dialog
        await user.press(*answers("0"))
        assert "as ada is taken" in user.dialog
        await user.press("enter")
        assert "this one is ada-2" in user.notification
    persona = made_for_bastion(tmp_path, "ada-2")
    assert persona["tone"] == persona["routing.domains"] == ("null",)
    assert (persona["routing.trigger_keywords"], persona["routing.base_weight"]) == ((), 0)


async def test_going_back_cancelling_and_revisiting_lose_no_answer(tmp_path):
    async with browsing(tmp_path, SMALL) as user:
        await start(user)
        await user.press(*answers("Ada", "code"), *"dr", "shift+tab")
        assert "2 of 7" in user.dialog and user.app.screen.box.value == "code"
        await user.press("enter", "y", "escape")
        assert len(user.app.screen_stack) == 1
        await start(user)
        await user.press(*answers("", "", "", "bug", "", ""))
        assert "Name Ada Domains code Voice dry Keywords bug" in user.dialog
        await revisit(user, "Name", *answers("lind"))
        await revisit(user, "Weight", *"junk", "escape")
        assert "Name Adalind" in user.dialog and "Weight 0.5" in user.dialog
        await user.click("Create it")
        assert (tmp_path / "personas/adalind/SOUL.md").exists()
        await start(user)
        assert user.app.screen.box.value == ""


async def test_a_template_fills_in_only_what_was_not_typed_and_the_summary_is_what_is_made(persona):
    save_template("mine", document("tone: [odd]\nrouting: {domains: [tea], skills: [absent]}\n"))
    async with opened(persona, SMALL) as user:
        await start(user, "Missy")
        await user.press(*"Eve")
        await user.click("Template…")
        await user.click("engineer")
        await user.press(*answers("", "A tester.", ""))
        assert "Tone direct, calm, technical" in user.dialog
        await user.click("Template ")
        await user.click("mine ")
        assert "Identity A tester. Tone odd" in user.dialog
        await user.press("enter")
    eve = made(data_folder(), "eve")
    assert (eve["template"]["name"], eve["tone"], eve["identity_description"]) == (
        "mine",
        ["odd"],
        "A tester.",
    )
    assert eve["routing"]["skills"] == []


async def test_any_answer_is_literal_and_a_name_cannot_leave_the_folder(tmp_path):
    name = "../../小雨"
    async with browsing(tmp_path, SMALL) as user:
        await start(user)
        await user.press(*answers(name, *HOSTILE[:2], ", ".join(HOSTILE[2:]), "", ""))
        assert all(text in user.dialog for text in HOSTILE)
        await user.press("enter")
        assert user.values["name"] == name and name in user.notification
        assert user.app.session.file.real_path.parents[1] == tmp_path / "personas"


async def test_a_refusal_keeps_the_answers(tmp_path):
    (tmp_path / "USER.md").write_text("---\npersonas: [\n---\n")
    async with browsing(tmp_path, SMALL) as user:
        await user.press("ctrl+n", "n", "enter", *answers("Ada", "", "", "bug", "", "", ""))
        assert "USER.md" in user.notification
        (tmp_path / "USER.md").write_text(USER)
        await user.press("ctrl+n", "n", *["enter"] * 8)
        assert user.values["routing.trigger_keywords"] == ("bug",)


async def test_the_folder_s_runtime_comes_first_and_asks_only_its_own_questions(tmp_path):
    (folder := tmp_path / ".gemini/agents").mkdir(parents=True)
    (folder / "docs.md").write_text("---\nname: docs\ndescription: Writes manuals\n---\nHelp.\n")
    async with browsing(folder, SMALL) as user:
        await user.press("ctrl+n", "n")
        assert "Gemini CLI .gemini/agents/NAME.md · used here Claude Code" in user.dialog
        await user.press("enter", *answers("API Tester", "", "Use to test: an API"))
        assert "3 of 4 · Access" in user.dialog
        assert "[ ] run_shell_command run any command" in user.dialog
        await user.press("down", "down", "space", "down", "space", "o", *answers("mcp_jira_find"))
        await user.press("enter", "enter")
    keys = yaml.safe_load((folder / "api-tester.md").read_text().split("---")[1])
    tools = ["read_file", "list_directory", "mcp_jira_find"]
    assert keys == {"name": "api-tester", "description": "Use to test: an API", "tools": tools}


@pytest.mark.parametrize(
    "runtime", ["Codex", "Cursor", "OpenCode", "Character card", "Ethos", "Modelfile", "Noema", "SOUL.md"]
)
async def test_each_runtime_gets_a_file_with_no_error_and_nothing_of_missys(tmp_path, runtime):
    async with browsing(tmp_path, SMALL) as user:
        await user.press("ctrl+n", "n")
        await user.click(f"{runtime} ")
        while user.app.dialog:
            await user.press(*(() if "Summary" in user.dialog or "Access" in user.dialog else "Pip"), "enter")
        document = user.app.session.draft.saved
        assert document.format.label == runtime and "Missy" not in document.text
        assert [finding.message for finding in check(document) if finding.severity == "error"] == []
