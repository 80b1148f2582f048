"""What the commands send to a server and report, with a persona that names its model."""

import pytest

from persona_tui.store.settings import change_settings
from tests.chat.providers import Ollama


@pytest.fixture
def modelfile(tmp_path):
    path = tmp_path / "Modelfile"
    path.write_text("FROM b\nSYSTEM Be kind.\n")
    return path


@pytest.mark.parametrize(
    ("models", "options", "answering"),
    [
        (["a", "b:latest"], [], "b:latest"),
        (["a", "b:latest"], ["--shape"], "b:latest"),
        (["a", "b:latest"], ["--model", "a"], "a"),
        (["a"], [], "a"),
    ],
)
def test_which_model_answers_a_modelfile(cli, modelfile, models, options, answering):
    with Ollama(models=models) as stand_in:
        change_settings({"chat": {"url": stand_in.url, "model": "a"}})
        result = cli("chat", modelfile, "--message", "Hello", *options)
    assert [sent["model"] for sent in stand_in.bodies] == [answering]
    assert ("a answers instead" in result.err) == (models == ["a"])
