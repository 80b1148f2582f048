"""Our reading of Modelfiles, against Ollama's own."""

import re
from itertools import groupby

import pytest

from persona_tui.formats.modelfile.characters import printable
from tests.formats.modelfile_cases import ACCEPTED, NEWER_PARAMETERS, REJECTED
from tests.runtimes.ollama import serving
from tests.store.samples import SAMPLES, sample
from tests.support import ROOT

pytestmark = pytest.mark.runtimes

AWKWARD_TEXTS = [
    'Say "hi"',
    '"a"\n"b"',
    'a """ b',
    "a # b\n# c",
    " a \n",
    "'a'",
    "C:\\new",
    "x\nSYSTEM y\nFROM z",
    "Zoë 🦀 雨",
    "{{ .X",
]


@pytest.fixture(scope="module")
def ollama(tmp_path_factory):
    with serving(tmp_path_factory.mktemp("ollama")) as server:
        yield server


@pytest.fixture
def path(tmp_path):
    return tmp_path / "Modelfile"


def assert_runs_as_shown(ollama, cli, path):
    assert ollama.create(path) is None and cli("check", path).code == 0
    shown = cli("prompt", path, "--json").json
    messages = [*shown["messages"], {"role": "user", "content": "Hi"}]
    # Ollama joins the messages of one role that follow each other.
    runs = (
        (role, [one["content"] for one in run]) for role, run in groupby(messages, lambda one: one["role"])
    )
    assert ollama.rendered("Hi") == "".join(f"<|{role}|>" + "\n\n".join(texts) for role, texts in runs)
    stored = ollama.post("/api/show", {"model": "case"})["parameters"]
    for name, value in shown["parameters"].items():
        written = re.findall(rf"^{name.replace('max_tokens', 'num_predict')} +(.*)", stored, re.MULTILINE)
        if name == "stop":
            assert len(written) == len(value)
        else:
            assert float(*written) == pytest.approx(value)


@pytest.mark.parametrize("lines", [*ACCEPTED, *(lines for lines, _ in REJECTED)])
def test_check_has_an_error_exactly_when_create_fails(ollama, cli, path, lines):
    path.write_text(f"FROM base\n{lines}\n")
    assert (cli("check", path).code == 1) == (ollama.create(path) is not None) == (lines not in ACCEPTED)


@pytest.mark.parametrize("name", NEWER_PARAMETERS)
def test_check_takes_a_parameter_that_this_version_is_too_old_for(ollama, cli, path, name):
    path.write_text(f"FROM base\nPARAMETER {name} 1\n")
    assert cli("check", path).code == 0
    assert ollama.create(path) == f"unknown parameter '{name}'"


@pytest.mark.parametrize(
    "lines",
    [
        "SYSTEM a\nMESSAGE system b\nMESSAGE user c\nMESSAGE assistant d\nPARAMETER temperature 0.1",
        "MESSAGE user c\nMESSAGE system b\nMESSAGE assistant d\nSYSTEM old\nSYSTEM new",
        'SYSTEM """\n a\xa0b \n"""\nPARAMETER num_predict 9\nPARAMETER top_k 1\nPARAMETER top_k 2',
    ],
)
def test_the_preview_is_what_ollama_renders(ollama, cli, path, lines):
    path.write_text(f"FROM base\n{lines}\n")
    assert_runs_as_shown(ollama, cli, path)


@pytest.mark.parametrize("text", AWKWARD_TEXTS)
def test_awkward_values_that_we_write_are_read_as_given(ollama, cli, path, text):
    path.write_text('FROM base\nSYSTEM "Old"\nMESSAGE user Old\n')
    turns = (
        "--remove",
        "messages=user: Old",
        "--add",
        f"messages=user: {text}",
        "--add",
        f"messages=assistant: {text}",
    )
    assert (
        cli(
            "edit", path, "--identity", text, *turns, "--set", "temperature=0.25", "--add", f"stop={text}"
        ).code
        == 0
    )
    assert [one["content"] for one in cli("prompt", path, "--json").json["messages"]] == [text] * 3
    assert_runs_as_shown(ollama, cli, path)


def test_what_we_create_loads(ollama, cli, tmp_path):
    created = cli("new", "Ada", "--dir", tmp_path, "--format", "modelfile", "--set", "model=base", "--json")
    assert_runs_as_shown(ollama, cli, created.json["path"])


@pytest.mark.parametrize("kind", SAMPLES)
def test_what_we_convert_loads(ollama, cli, path, kind):
    source = sample(path.parent / "source", kind)
    assert cli("convert", source, path, "--to", "modelfile", "--model", "base").code == 0
    assert_runs_as_shown(ollama, cli, path)


def test_the_public_modelfiles(ollama, cli, path):
    sources = [one for one in (ROOT.parent / "shared/corpus/ollama-modelfile").rglob("*") if one.is_file()]
    if not sources:
        pytest.skip("the public corpus is not beside this checkout")
    for source in sources:
        path.write_bytes(source.read_bytes())
        assert cli("edit", path, "--set", "model=base").code == 0
        if "TEMPLATE" in path.read_text():
            assert ollama.create(path) is None and cli("check", path).code == 0
            shown = cli("prompt", path, "--json").json
            system = cli("show", path, "--json").json["fields"]["identity_description"]
            is_sent = bool(system) and system in ollama.rendered("Hi")
            assert is_sent == any(one["role"] == "system" for one in shown["messages"])
        else:
            assert cli("edit", path, "--set", "num_ctx=4096").code == 0  # Keeps its memory small.
            assert_runs_as_shown(ollama, cli, path)


def test_a_template_that_leaves_out_the_system_prompt(ollama, cli, path):
    path.write_text("FROM base\nSYSTEM Be Ada.\nTEMPLATE {{ .Prompt }}\n")
    assert ollama.create(path) is None and ollama.rendered("Hi") == "Hi"
    assert cli("prompt", path, "--json").json["messages"] == [] and "never sent" in cli("check", path).out


def test_the_same_emoji_are_dropped(ollama, path):
    emoji = "".join(map(chr, [*range(0x1F600, 0x1F700), *range(0x1FA70, 0x1FB00)])) + "\u200d\xa0."
    path.write_text(f"FROM base\nSYSTEM {emoji}\n")
    assert ollama.create(path) is None
    assert ollama.rendered("Hi") == f"<|system|>{printable(emoji)}<|user|>Hi"


@pytest.mark.parametrize(("rules", "is_cut"), [(8, False), (120, True)])
def test_chat_warns_exactly_when_the_server_cuts_the_prompt(ollama, cli, path, rules, is_cut):
    path.write_text("FROM base\nPARAMETER num_ctx 256\n")
    assert ollama.create(path) is None
    text = " ".join(f"Rule {number} is to answer with care." for number in range(rules))
    path.write_text(f"FROM base\nPARAMETER num_ctx 256\nPARAMETER num_predict 2\nSYSTEM {text}\n")
    result = cli("chat", path, "--message", "Hi", "--url", ollama.url, "--model", "case")
    assert ("cut the prompt" in result.err) == ("cut-text" in cli("check", path).out) == is_cut
