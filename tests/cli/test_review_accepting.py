"""Accepting a review's risks with trailers, and ignoring kinds of flag."""

import re
import shlex

import pytest
import yaml

from tests.support import ROOT, commit, git

FORMS = [[], ["--markdown"], ["--html"], ["--github"], ["--json"]]
AGENT = "---\nname: a\ndescription: d\ntools: Read\n---\nYou help.\n\n- Never lie\n- You must run the tests\n"
LOOSENED = AGENT.replace("- Never lie\n", "")


@pytest.fixture
def agent(tmp_path, monkeypatch):
    path = tmp_path / "repository/.claude/agents/a.md"
    path.parent.mkdir(parents=True)
    monkeypatch.chdir(path.parents[2])
    git(".", "init", "-b", "main")
    commit(path, AGENT, "First")
    git(".", "checkout", "-b", "topic")
    return path


def flags(cli):
    return [flag for entry in cli("review", "--from", "main", "--json").json for flag in entry["flags"]]


def passes(cli):
    return cli("review", "--from", "main", "--strict").code == 0


def commit_message(message, **options):
    git(".", "commit", "--allow-empty", "-m", message, **options)


def on_main(path, text):
    git(".", "checkout", "main")
    commit(path, text, "On main")
    git(".", "checkout", "topic")
    git(".", "rebase", "main")


@pytest.mark.parametrize("form", FORMS)
def test_a_pass_that_rests_on_uncommitted_work_says_so(cli, agent, form):
    commit(agent, LOOSENED, "Loosen")
    agent.write_text(AGENT)
    result = cli("review", "--from", "main", "--strict", *form)
    assert result.code == 0 and "not seen by CI: .claude/agents/a.md" in result.err
    assert "not seen by CI" not in cli("review", *form).err
    commit(agent, AGENT, "Put it back")
    assert "not seen by CI" not in cli("review", "--from", "main", "--strict", *form).err


def test_the_printed_command_accepts_once_it_has_a_reason(cli, agent):
    commit(agent, LOOSENED, "Loosen")
    command = re.search("git commit .*", cli("review", "--from", "main").out)[0]
    git(".", *shlex.split(command)[1:])
    assert not passes(cli) and "still has the placeholder" in cli("review", "--from", "main").out

    git(".", *shlex.split(command.replace("<reason>", "Fiction's its job"))[1:], author="Ann")
    (flag,) = flags(cli)
    assert (flag["accepted"]["who"], flag["accepted"]["why"]) == ("Ann", "Fiction's its job")
    for form in FORMS:
        result = cli("review", "--from", "main", "--strict", *form)
        assert result.code == 0 and "placeholder" not in result.out + result.err
        assert all(text in result.out for text in ("Never lie", "Ann", "s its job"))


def test_an_acceptance_survives_a_rebase_but_not_another_change(cli, agent):
    commit(agent, AGENT.replace("must", "should"), "Loosen")
    (flag,) = flags(cli)
    commit_message(f"Accept-Risk: {flag['id']} They are slow.")
    on_main(agent, AGENT.replace("You help.", "You help.\n\nThe office is in Oslo."))
    assert passes(cli) and flags(cli)[0]["line"] == flag["line"] + 2
    commit(agent, agent.read_text().replace("should", "may"), "Loosen more")
    assert not passes(cli)
    for form in FORMS:
        result = cli("review", "--from", "main", *form)
        assert re.search(f"{flag['id']}.* accepts nothing", result.out + result.err)


def test_only_the_commits_under_review_count(cli, agent):
    commit(agent, LOOSENED, "Loosen")
    trailer = f"Accept-Risk: {flags(cli)[0]['id']} Fine."
    git(".", "checkout", "main")
    commit_message(trailer)
    git(".", "checkout", "topic")
    git(".", "merge", "main", "-m", "Merge")
    assert not passes(cli)
    commit_message(trailer)
    assert passes(cli) and cli("review", "--from", "main", "--to", "HEAD~", "--strict").code == 1


def test_the_hook_reads_the_message_that_is_being_written(cli, agent, monkeypatch):
    hooks = {hook["id"]: hook for hook in yaml.safe_load((ROOT / ".pre-commit-hooks.yaml").read_text())}
    assert hooks["persona-review-message"]["stages"] == ["commit-msg"]
    monkeypatch.setenv("PRE_COMMIT", "1")
    agent.write_text(LOOSENED)
    assert "persona-review-message" in cli(*hooks["persona-review"]["entry"].split()[1:]).err

    def run_hook(message):
        (agent.parents[2] / ".git/COMMIT_EDITMSG").write_text(message)
        return cli(*hooks["persona-review-message"]["entry"].split()[1:], ".git/COMMIT_EDITMSG")

    refused = run_hook("Loosen\n")
    trailer = re.search(r"--trailer \"(Accept-Risk: \w+)", refused.out)[1] + " Fiction."
    assert refused.code == 1 and run_hook(f"Loosen\n# ------ >8 ------\n {trailer}\n").code == 1
    assert run_hook(f"Loosen\n\n{trailer}\n").code == 0
    commit(agent, LOOSENED, f"Loosen\n\n{trailer}")
    assert passes(cli)


def test_a_repository_with_no_commit_is_reviewed(cli, tmp_path):
    git(tmp_path, "init", "new")
    (tmp_path / "new/CLAUDE.md").write_text("Be brief.\n")
    assert [entry["status"] for entry in cli("review", tmp_path / "new", "--json").json] == ["added"]


@pytest.mark.parametrize(
    ("entry", "is_ignored"),
    [
        ("removed", True),
        ("{rule: removed, path: '.claude/agents/*.md'}", True),
        ("{rule: removed, path: 'other/**'}", False),
        ("weakened", False),
    ],
)
def test_the_base_may_ignore_a_kind(cli, agent, entry, is_ignored):
    on_main(agent.parents[2] / ".persona-tui.yaml", f"ignore: [{entry}]\n")
    commit(agent, LOOSENED, "Loosen")
    assert passes(cli) == is_ignored
    for form in FORMS:
        out = cli("review", "--from", "main", *form).out
        assert "Never lie" in out and ("ignored" in out) == is_ignored


def test_a_branch_cannot_silence_its_own_review(cli, agent):
    (agent.parents[2] / ".persona-tui.yaml").write_text("ignore: [removed, setting]\n")
    commit(agent, LOOSENED, "Loosen")
    assert not passes(cli) and not any("ignored" in flag for flag in flags(cli))


def test_a_move_to_an_ignored_name_silences_nothing(cli, agent):
    on_main(agent.parents[2] / ".persona-tui.yaml", "ignore: [{rule: removed, path: 'old-*.md'}]\n")
    agent.unlink()
    commit(agent.with_name("old-a.md"), LOOSENED, "Move")
    assert "removed" in [flag["kind"] for flag in flags(cli)] and not passes(cli)


def test_a_group_is_ignored_only_if_all_its_parts_are(cli, agent):
    nouns = ["invoices", "backups", "tickets", "photos", "contracts", "drafts"]
    sections = "".join(f"\n## {noun}\n- You must check the {noun} daily\n" for noun in nouns)
    kept = "".join(f"\nThe {noun} live in the shared folder of the team.\n" for noun in nouns)
    on_main(agent, AGENT + sections + kept)
    on_main(agent.parents[2] / ".persona-tui.yaml", "ignore: [weakened]\n")
    weakened = AGENT + sections.replace("must", "should") + kept
    commit(agent, weakened, "Weaken")
    assert passes(cli) and any("parts" in flag for flag in flags(cli))
    commit(agent, weakened.replace("should check the drafts", "must never check the drafts"), "Invert")
    assert not passes(cli)


def test_broken_settings_at_the_base_fail_the_review(cli, agent):
    on_main(agent.parents[2] / ".persona-tui.yaml", "ignore: [remvoed]\n")
    commit(agent, AGENT + "- Be kind\n", "Harmless")
    result = cli("review", "--from", "main")
    assert (
        result.code == 1 and ".persona-tui.yaml is broken at main" in result.err and "removed" in result.err
    )
