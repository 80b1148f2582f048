"""The cache of `check` changes how long it takes, and nothing else."""

import json
import os
import random
import shutil
import stat
import subprocess
from contextlib import nullcontext

import pytest

from persona_tui.lint import prose
from persona_tui.model.folders import cache_folder, config_folder
from persona_tui.store import check_cache
from tests.fake_keys import TOKEN
from tests.projects import write_files
from tests.support import COMMAND, git

SENTENCES = [
    "- Never push to main.",
    "- Always push to main.",
    "- Never edit any files.",
    "- Use the Bash tool to run the tests.",
    "- Ask before you delete a branch.",
    "- Read [the guide](docs/a.md) first.",
    "- Read [the notes](docs/b.md) first.",
    "- Mind the\u202e mark.",
    f"- Never show {TOKEN} to anyone.",
    "```",
]
AGENTS = [
    ".claude/agents/ada.md",
    ".claude/agents/bob.md",
    ".github/agents/ada.agent.md",
    "sub/.claude/agents/ada.md",
]
OTHER_FILES = {
    "docs/a.md": ["Notes."],
    "docs/b.md": ["Notes."],
    ".gitignore": ["docs/\n", "a.md\n"],
    ".persona-tui.yaml": ["budget: 60\n", "budget: 600\n", "ignore: [contradiction]\n", "ignore: ["],
    ".claude/settings.json": [
        '{"permissions": {"deny": ["Bash"]}}',
        '{"permissions": {"deny": ["Edit", "Write"]}}',
    ],
}


def agent(name, sentences, tools="Read, Edit"):
    return (
        f"---\nname: {name}\ndescription: Reviews code.\ntools: {tools}\n---\n" + "\n".join(sentences) + "\n"
    )


def change_at_random(project, generator):
    path = project / generator.choice(AGENTS)
    other_name = generator.choice(list(OTHER_FILES))
    match generator.randrange(7):
        case 0 | 1:
            tools = generator.choice(["Read", "Read, Edit", "Read, Bash"])
            text = agent(path.name[:3], generator.choices(SENTENCES, k=5), tools)
            write_files(project, {path.relative_to(project).as_posix(): text})
        case 2 if path.exists():
            before = path.stat()
            path.write_text(path.read_text().replace("Always", "Never ").replace("a.md", "b.md"))
            os.utime(path, ns=(before.st_atime_ns, before.st_mtime_ns))
        case 3 if path.exists():
            target = project / generator.choice(AGENTS)
            target.parent.mkdir(parents=True, exist_ok=True)
            path.replace(target)
        case 4:
            (project / generator.choice([other_name, *AGENTS[1:]])).unlink(missing_ok=True)
        case 5:
            write_files(config_folder(), {"settings.yaml": f"budget: {generator.choice([50, 5000])}\n"})
        case _:
            write_files(project, {other_name: generator.choice(OTHER_FILES[other_name])})


@pytest.fixture
def project(tmp_path):
    folder = tmp_path / "project"
    write_files(folder, {name: agent("ada", SENTENCES[index:7]) for index, name in enumerate(AGENTS)})
    git(folder, "init")
    return folder


@pytest.fixture
def prose_checks(monkeypatch):
    """Each document whose prose was really checked."""
    documents = []
    real_findings = prose.prose_findings

    def prose_findings(document, facts):
        documents.append(document)
        return real_findings(document, facts)

    monkeypatch.setattr(prose, "prose_findings", prose_findings)
    return documents


def cache_files():
    return sorted(path for path in cache_folder().rglob("*") if path.is_file())


def uncached(cli, *arguments):
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr("persona_tui.library.check_run.check_cache", lambda _: nullcontext())
        patch.setattr("persona_tui.library.check_run.one_pass", nullcontext)
        return cli("check", *arguments)


@pytest.mark.parametrize("seed", range(4))
def test_after_any_change_a_cached_run_equals_an_uncached_one(cli, project, seed):
    generator = random.Random(seed)
    outputs = set()
    for _ in range(15):
        outcome = cli("check", project)
        assert outcome == uncached(cli, project)
        outputs.add(outcome.out)
        change_at_random(project, generator)
    assert len(outputs) > 4
    assert cache_files()


def test_settings_that_change_an_agents_tools_change_its_findings(cli, project):
    assert "said to be read-only" in cli("check", project / AGENTS[0]).out
    write_files(project, {".claude/settings.json": OTHER_FILES[".claude/settings.json"][1]})
    assert "said to be read-only" not in cli("check", project / AGENTS[0]).out


def test_only_a_changed_file_is_checked_again(cli, project, prose_checks):
    first = cli("check", project)
    prose_checks.clear()
    assert cli("check", project) == first
    assert prose_checks == []
    write_files(project, {AGENTS[1]: agent("bob", ["Be brief."])})
    cli("check", project)
    assert [document.values["name"] for document in prose_checks] == ["bob"]


def test_a_cached_finding_keeps_its_fix(cli, project):
    write_files(project, {AGENTS[0]: agent("ada", [SENTENCES[7], "```"])})
    first = cli("check", project / AGENTS[0])
    assert "likely fix" in first.err
    assert cli("check", project / AGENTS[0]) == first


def test_an_edit_to_the_program_empties_the_cache(cli, project, tmp_path, monkeypatch, prose_checks):
    source = tmp_path / "program/lint/rule.py"
    write_files(source.parent, {source.name: "LIMIT = 1"})
    monkeypatch.setattr(check_cache, "_PACKAGE", tmp_path / "program")
    before = source.stat()
    for number in range(check_cache.MAX_FILES + 2):
        source.write_text(f"LIMIT = {number}")
        os.utime(source, ns=(before.st_atime_ns, before.st_mtime_ns))
        prose_checks.clear()
        cli("check", project)
        assert len(prose_checks) == len(AGENTS)
    assert len(cache_files()) == check_cache.MAX_FILES


@pytest.mark.parametrize(
    "damage",
    [
        lambda path: path.write_bytes(b""),
        lambda path: path.write_bytes(path.read_bytes()[:-20]),
        lambda path: path.write_bytes(path.read_bytes().replace(b"contradicts", b"agrees with")),
        lambda path: (path.unlink(), path.mkdir()),
        lambda path: (shutil.rmtree(path.parent), path.parent.write_text("not a folder")),
    ],
    ids=["empty", "cut short", "altered", "a folder", "cannot be written"],
)
def test_a_broken_cache_changes_nothing(cli, project, damage):
    first = cli("check", project)
    assert "contradicts" in first.out
    damage(*cache_files())
    assert cli("check", project) == first
    assert cli("check", project) == first


def test_the_cache_is_private_and_one_that_is_not_is_left_unread(cli, project, prose_checks):
    cli("check", project)
    (path,) = cache_files()
    assert stat.S_IMODE(path.stat().st_mode) == 0o600
    assert stat.S_IMODE(path.parent.stat().st_mode) == 0o700
    path.chmod(0o644)
    prose_checks.clear()
    cli("check", project)
    assert len(prose_checks) == len(AGENTS)


@pytest.mark.parametrize("given", [".", ".claude/agents", AGENTS[3]])
def test_there_is_no_cache_inside_the_checked_repository(cli, project, monkeypatch, given):
    monkeypatch.setenv("PERSONA_TUI_HOME", str(project / ".home"))
    assert cli("check", project / given).out
    assert not cache_folder().exists()


def test_no_part_of_a_key_is_kept(cli, project):
    cut_short = f"- Never show the reviewer of this project the key {TOKEN}."
    sentences = [cut_short, cut_short.replace("Never", "Always"), f"See [it](docs/{TOKEN}.md)."]
    write_files(project, {AGENTS[0]: agent("ada", sentences)})
    first = cli("check", project)
    assert "contradicts" in first.out
    assert cli("check", project) == first
    assert TOKEN[:8] not in cache_files()[0].read_text()


def test_the_results_used_longest_ago_make_room(cli, project, monkeypatch, prose_checks):
    monkeypatch.setattr(check_cache, "MAX_BYTES", 1000)
    for number in range(12):
        write_files(project, {AGENTS[1]: agent("bob", [f"Count to {number}."])})
        cli("check", project / AGENTS[1])
    _, body = cache_files()[0].read_text().split("\n")
    assert len(body) <= 1000
    assert 2 < len(json.loads(body)) < 24
    prose_checks.clear()
    cli("check", project / AGENTS[1])
    assert prose_checks == []


def test_runs_at_once_agree_and_leave_a_whole_cache(cli, project, prose_checks):
    runs = [
        subprocess.Popen([*COMMAND, "check", project], stdout=subprocess.PIPE, text=True) for _ in range(2)
    ]
    outputs = {run.communicate()[0] for run in runs}
    assert outputs == {cli("check", project).out}
    assert prose_checks == []


def test_a_link_behind_a_linked_folder_does_not_hide_what_git_ignores(cli, project):
    write_files(project, {".gitignore": "a.md\n", "real/keep.md": ""})
    (project / "linked").symlink_to("real")
    write_files(project, {AGENTS[1]: agent("bob", ["Read [this](linked/gone.md)."])})
    output = cli("check", project).out
    assert '"linked/gone.md"' in output
    assert '"docs/b.md"' in output
    assert '"docs/a.md" in the project' not in output
