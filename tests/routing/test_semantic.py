"""All that can be told without the real model, which tests/real_models runs."""

import subprocess
import sys
import zlib

import numpy as np
import pytest

from persona_tui.model.errors import PersonaError
from persona_tui.routing import semantic
from persona_tui.routing.embedding import Similarity
from persona_tui.routing.matching import THRESHOLD, Candidate


@pytest.fixture(autouse=True)
def snapshot(home, monkeypatch):
    for name in ("HF_HOME", "HF_HUB_CACHE", "HUGGINGFACE_HUB_CACHE"):
        monkeypatch.delenv(name, raising=False)
    return home / ".cache/huggingface/hub/models--Xenova--all-MiniLM-L6-v2/snapshots/abc"


def put(path):
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text("not a model")


def test_half_a_download_is_none_and_a_damaged_one_is_explained(snapshot, capfd):
    put(snapshot / "tokenizer.json")
    assert semantic.state(None) == "not-downloaded"
    with pytest.raises(PersonaError, match="--download"):
        semantic.load(None)
    put(snapshot / "onnx/model_quantized.onnx")
    assert semantic.state(None) == "ready"
    with pytest.raises(PersonaError, match="download it again"):
        semantic.load(None)
    assert capfd.readouterr() == ("", "")


def test_a_folder_without_a_model_is_named(tmp_path):
    with pytest.raises(PersonaError, match=r"tokenizer\.json") as caught:
        semantic.load(tmp_path / "missing")
    assert caught.value.path == tmp_path / "missing"


def test_without_the_extra(monkeypatch):
    monkeypatch.setitem(sys.modules, "onnxruntime", None)
    assert semantic.state(None) == "no-extra"
    for attempt in (lambda: semantic.load(None), lambda: semantic.download(print)):
        with pytest.raises(PersonaError, match=r"\.\[semantic\]"):
            attempt()


def test_asking_for_the_state_imports_nothing_heavy():
    code = "import sys; from persona_tui.routing import semantic; semantic.state(None); print(*sys.modules)"
    loaded = subprocess.check_output([sys.executable, "-c", code], text=True).split()
    assert not {"numpy", "onnxruntime", "tokenizers", "huggingface_hub"}.intersection(loaded)


def test_a_failed_download_after_some_progress(monkeypatch):
    def fetch(_, name, tqdm_class, **__):
        with tqdm_class(total=8, initial=0, desc=name) as bar:
            bar.update(2)
            bar.set_postfix_str("fast")
        if name.endswith(".onnx"):
            raise OSError("No space left on device")

    monkeypatch.setattr("huggingface_hub.hf_hub_download", fetch)
    fractions = []
    with pytest.raises(PersonaError, match="No space left"):
        semantic.download(fractions.append)
    assert fractions == [0, 0.25]


class BagOfWords:
    def __init__(self):
        self.texts = []

    def __call__(self, text):
        self.texts.append(text)
        return np.bincount([zlib.crc32(word.encode()) % 512 for word in text.split()], minlength=512) * 1.0


def test_scores_follow_domains_and_examples():
    people = [
        Candidate("a", domains=("bread", "soup")),
        Candidate("b", examples=("fix bike",)),
        Candidate("c"),
    ]
    score = Similarity(BagOfWords())
    assert [value >= THRESHOLD for value in score("bread", people)] == [True, False, False]
    assert [value >= THRESHOLD for value in score("fix bike", people)] == [False, True, False]
    assert score("bread", people) == [*score("bread", people[:1]), *score("bread", people[1:2]), 0]
    assert score(" ", people) == [0, 0, 0]


def test_a_key_press_costs_one_short_embedding():
    people = [Candidate(f"p{n}", domains=tuple(f"topic{n}-{m}" for m in range(5))) for n in range(1000)]
    encode = BagOfWords()
    score = Similarity(encode)
    score("hell", people)
    encode.texts.clear()
    score("hello " * 100_000, people)
    assert [len(text) for text in encode.texts] == [1000]
