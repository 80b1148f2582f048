"""Random input on every screen. MONKEYS=n runs n seeds of each slow test."""

import asyncio
import os
import random
import socket
import subprocess
from urllib.parse import urlsplit

import pytest

from persona_tui.edits.draft import Draft
from persona_tui.formats.document import Document
from persona_tui.library.demo.home import throwaway_home
from persona_tui.model.errors import PersonaError
from persona_tui.store.kept_drafts import DraftKeeper
from persona_tui.store.persona_file import PersonaFile
from persona_tui.store.save import Change
from persona_tui.ui.app import PersonaApp
from persona_tui.ui.state import Session
from persona_tui.ui.tour.app import DemoApp
from tests.chat.stand_in import StandIn, says
from tests.repositories import FEWER_RULES, RULES, Repository, agent, hooks, skill
from tests.support import ROOT, texts
from tests.ui.driving import running, use_server
from tests.ui.random_input import SIZES, RandomInput

SEEDS = range(int(os.environ.get("MONKEYS", 1)))
UNSAVED = "\n# typed first, and never to be lost\n"
LISTS = "1. Fetch and pull.\n   - Never force it.\n   - Look first.\n2. Test.\n\n- Ask, and then ship.\n"
AGENT = ".claude/agents/helper.md"
# The keys that lead to each place, and those to press most often there.
PLACES = {
    "list in prose": (
        ["ctrl+n", "e", "ctrl+end", "enter", *"1.", "space", "a", "enter", "b"],
        ["tab", "shift+tab", "up", "shift+up", "ctrl+z"],
    ),
    "edit": (["ctrl+n", "e"], ["ctrl+l", "tab", "ctrl+s", "f8"]),
    "chat": (["ctrl+n", "e", "ctrl+n", "m", "h", "enter"], ["ctrl+t", "tab"]),
    "timeline": (["ctrl+n", "t"], ["down"]),
    "restore": (["ctrl+n", "t", "home", "down", "down", "r"], ["r", "u", "down", "enter", "y"]),
    "revert": (["ctrl+n", "t", "home", "down", "u"], ["r", "u", "n", "enter", "y"]),
    "preview": (["ctrl+n", "v"], []),
    "playground": (["ctrl+n", "p", "ctrl+d"], ["tab", "f7"]),
    "presenter's view": (["ctrl+n", "p", "ctrl+n", "z"], ["ctrl+d", "tab"]),
    "shaping pair": (["ctrl+n", "p", "ctrl+d", "ctrl+n", "b"], ["ctrl+d", "right"]),
    "scenarios": (["ctrl+n", "k"], []),
    "compare": (["ctrl+n", "c"], []),
    "review": (["ctrl+n", "r"], ["n", "a", "u", "x"]),
    "review's next risk": (["ctrl+n", "r", "n"], ["n", "u", "enter", "y"]),
    "menu": (["ctrl+n"], ["ctrl+n"]),
    "library": (["ctrl+n", "l"], ["down"]),
}
# Where each goes in the project, and the folder of the public corpus that has such files.
REAL_FILES = {
    AGENT: "claude-subagent/*/*.md",
    ".claude/skills/helper/SKILL.md": "claude-output-style/*/*.md",
    "soul/SOUL.md": "soul-md/**/SOUL.md",
    "card.json": "card-json/*/*.json",
    "Modelfile": "ollama-modelfile/**/Modelfile",
    "missy/persona.yaml": "missy/GENERATED/persona.yaml",
    "broken/persona.yaml": "missy/GENERATED/persona.yaml",
}


@pytest.fixture(autouse=True)
def server(monkeypatch, tmp_path):
    """Random input can type a URL or a path. It reaches only this stand-in, and starts no other program."""
    escapes = []
    connect = socket.socket.connect

    def refuse(*_, **__):
        raise PersonaError("there is no network here")

    def record_escape(*arguments, **_):
        escapes.append(arguments)
        raise OSError("not in a test")

    def connect_to_stand_in_only(client, address):
        if address != ("127.0.0.1", urlsplit(stand_in.url).port):
            record_escape(address)
        connect(client, address)

    monkeypatch.setattr("persona_tui.routing.semantic.download", refuse)
    for name in ("models", "reply", "remember_server"):
        monkeypatch.setattr(f"persona_tui.ui.server_setup.{name}", refuse)
    monkeypatch.setattr("persona_tui.ui.server_setup.local_models", list)
    monkeypatch.setattr("persona_tui.ui.flows.external_editor._run", record_escape)
    monkeypatch.setattr("webbrowser.open", record_escape)
    monkeypatch.setattr(socket.socket, "connect", connect_to_stand_in_only)
    monkeypatch.chdir(tmp_path)
    with StandIn(says("Great question! See [this](page).\n\n- One\n- Two", delay=0.002)) as stand_in:
        yield stand_in
    assert not escapes


@pytest.fixture
def saved_paths(monkeypatch):
    paths = set()
    save = PersonaFile.save

    def record_and_save(file, *arguments, **options):
        paths.add(file.real_path)
        return save(file, *arguments, **options)

    monkeypatch.setattr(PersonaFile, "save", record_and_save)
    return paths


def changed_project(root, name, text):
    """Return a repository in which a branch, and then a save, each cut lines from one file."""
    others = {"CLAUDE.md": RULES, ".claude/skills/ship/SKILL.md": skill("ship")}
    repository = Repository(root, {name: text, **others})
    repository.git("checkout", "-b", "topic")
    lines = text.splitlines(keepends=True)
    shorter = "".join(line for line in lines if "never" not in line.lower())
    repository.commit({name: shorter, "CLAUDE.md": FEWER_RULES, ".claude/settings.json": hooks("make")})
    file = PersonaFile(root / name)
    reworded = Document(file.format, shorter.replace(" and ", " or "))
    if not reworded.error:
        file.save(lambda *_: Change(reworded, verbatim=True))
    return repository


def git_state(root):
    commands = (["for-each-ref"], ["symbolic-ref", "HEAD"], ["ls-files", "--stage"])
    return [subprocess.check_output(["git", "-C", root, *command]) for command in commands]


def file_contents(root):
    paths = [path for path in root.rglob("*") if path.is_file() and ".git" not in path.parts]
    return {path: path.read_bytes() for path in paths}


async def close_dialogs(user):
    for _ in range(10):
        if user.app.screen is user.app.main:
            return
        await user.press("escape")
    pytest.fail(f"escape does not close this:\n{user.screen}")


async def send_bursts(user, chance, count, favourite_keys=()):
    source = RandomInput(user.app, chance)
    for _ in range(count):
        inputs = source.burst(favourite_keys)
        print(inputs)  # Pytest shows these if the test fails.
        user.send(*inputs)
        if chance.random() < 0.7:
            await user.settle()
        else:
            await asyncio.sleep(chance.choice([0, 0.01]))
    await user.settle()
    assert user.app.is_running


def assert_drafts_are_kept(state):
    state.autosave_all()
    for session in state.sessions:
        if session.draft.dirty:
            keeper = DraftKeeper(PersonaFile(session.file.path, session.file.format))
            kept_texts = [kept.draft.document.text for kept in keeper.left_behind(session.draft.saved)]
            assert kept_texts == [session.draft.document.text]


async def visit_every_place(path, root, chance, bursts, saved_paths, monkeypatch):
    """Fail on a crash, a hang, a lost draft, a file that changed without a save, or a change to git."""
    git_before = git_state(root)
    files_before = file_contents(root)
    saved_paths.clear()
    session = Session(PersonaFile(path))
    saved = session.draft.saved
    unsaved = "\n\n \n" if path.suffix == ".json" else UNSAVED
    session.set_draft(Draft(saved, Document(saved.format, saved.text + unsaved)))
    app = PersonaApp(session, root)
    async with running(app, chance.choice(SIZES[:3])) as user:
        monkeypatch.setattr(app, "exit", lambda: None)  # A key, the footer and the palette can quit.
        monkeypatch.setattr(Session, "discard_autosave", lambda _: None)
        for place in chance.sample(sorted(PLACES), len(PLACES)):
            print(place)
            opening_keys, favourite_keys = PLACES[place]
            await close_dialogs(user)
            await user.press(*opening_keys)
            await send_bursts(user, chance, bursts, favourite_keys)

    steps = session.undo_stack._done + session.undo_stack._undone
    drafts = [session.draft, *(step.before for step in steps)]
    reachable_texts = [draft.document.text for draft in drafts] + texts(session.file.path)
    assert any(unsaved in text for text in reachable_texts)
    assert_drafts_are_kept(app.state)
    assert git_state(root) == git_before
    contents_after = file_contents(root).values()  # Renaming and archiving move a file.
    for file_path, content in files_before.items():
        is_written_by_saves = file_path.name == "persona_audit.jsonl" or file_path.parent.name == "persona.d"
        assert is_written_by_saves or file_path in saved_paths or content in contents_after


async def test_a_little_random_input_in_every_place_loses_nothing(tmp_path, server, saved_paths, monkeypatch):
    use_server(server)
    root = changed_project(tmp_path / "project", AGENT, agent("helper", body=LISTS)).root
    await visit_every_place(root / AGENT, root, random.Random(0), 1, saved_paths, monkeypatch)


@pytest.mark.slow
@pytest.mark.parametrize("name", REAL_FILES)
@pytest.mark.parametrize("seed", SEEDS)
async def test_random_input_on_real_files_loses_nothing(
    tmp_path, name, seed, server, saved_paths, monkeypatch
):
    chance = random.Random(f"{name} {seed}")
    sources = sorted((ROOT.parent / "shared/corpus").glob(REAL_FILES[name]))
    if not sources:
        pytest.skip("the public corpus is not beside this checkout")
    if chance.random() < 0.7:
        use_server(server)
    root = changed_project(tmp_path / "project", name, chance.choice(sources).read_text()).root
    if name.startswith("broken"):
        (root / name).write_text((root / name).read_text() + "tone: [warm\n")
    await visit_every_place(root / name, root, chance, 6, saved_paths, monkeypatch)


@pytest.mark.slow
@pytest.mark.parametrize("seed", SEEDS)
async def test_the_tour_plays_to_its_end_after_random_input(seed, server, monkeypatch):
    chance = random.Random(seed)
    if seed % 2:
        use_server(server)
    with throwaway_home() as home:
        app = DemoApp(home)
        app.driver.pause = lambda seconds: asyncio.sleep(seconds / 100)
        async with running(app, SIZES[seed % 3]) as user:
            monkeypatch.setattr(app, "exit", lambda: None)
            for _ in range(8):
                await close_dialogs(user)
                user.send("ctrl+n", "T", *[chance.choice(["right", "right", "left"])] * chance.randint(1, 3))
                await asyncio.sleep(chance.random() / 4)
                await send_bursts(user, chance, 4, ["right", "left"])
            await close_dialogs(user)
            await user.press("ctrl+n", "T")
            assert app.finished_stop == app.stop, user.screen
