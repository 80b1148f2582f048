"""Tests that need no real model. Those that do are in tests/real_models."""

import subprocess
import sys
import zlib
from types import SimpleNamespace
from unittest.mock import Mock

import numpy as np
import pytest
from tokenizers import Tokenizer
from tokenizers.models import WordLevel
from tokenizers.pre_tokenizers import Whitespace

from persona_tui.model.errors import PersonaError
from persona_tui.routing import semantic
from persona_tui.routing.candidate import Candidate
from persona_tui.routing.matching import THRESHOLD

pytest.importorskip("onnxruntime", reason="it has no wheel for this Python")

from persona_tui.routing.embedding import Encoder, Similarity


@pytest.fixture(autouse=True)
def snapshot(home, monkeypatch):
    """The model's current snapshot, still empty, in a Hugging Face cache of this test's own."""
    monkeypatch.setattr("huggingface_hub.constants.HF_HUB_CACHE", str(home / "hub"))
    repository = home / "hub/models--Xenova--all-MiniLM-L6-v2"
    (repository / "refs").mkdir(parents=True)
    (repository / "refs/main").write_text("bbb")
    return repository / "snapshots/bbb"


def put(path):
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text("not a model")


def test_a_partial_download_does_not_count_and_a_damaged_one_is_explained(snapshot, capfd):
    put(snapshot / "tokenizer.json")
    assert semantic.state(None) == "not-downloaded"
    with pytest.raises(PersonaError, match="--download"):
        semantic.load(None)
    put(snapshot / "onnx/model_quantized.onnx")
    assert semantic.state(None) == "ready"
    with pytest.raises(PersonaError, match="download it again"):
        semantic.load(None)
    assert capfd.readouterr() == ("", "")


def test_the_current_snapshot_is_used(snapshot, monkeypatch):
    for name in ("aaa", "bbb", "ccc"):
        put(snapshot.with_name(name) / "tokenizer.json")
        put(snapshot.with_name(name) / "onnx/model_quantized.onnx")
    monkeypatch.setattr(semantic, "_build_scorer", lambda *files: files)
    assert semantic.load(None) == (snapshot / "onnx/model_quantized.onnx", snapshot / "tokenizer.json")


def test_a_message_is_cut_at_256_tokens(tmp_path, monkeypatch):
    tokenizer = Tokenizer(WordLevel({"[UNK]": 0, "gardening": 1}, "[UNK]"))
    tokenizer.pre_tokenizer = Whitespace()
    tokenizer.enable_truncation(128)  # As in the real model's file.
    tokenizer.save(str(tmp_path / "tokenizer.json"))
    session = Mock()
    session.get_inputs.return_value = [SimpleNamespace(name="input_ids")]
    session.run.return_value = [np.ones((1, 1, 4))]
    monkeypatch.setattr("onnxruntime.InferenceSession", lambda *_: session)
    score = Similarity(Encoder(tmp_path / "model.onnx", tmp_path / "tokenizer.json"))
    for words, tokens in ((200, 200), (300, 256)):
        score("gardening " * words, [Candidate("a", domains=("plants",))])
        assert session.run.call_args.args[1]["input_ids"].size == tokens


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


@pytest.mark.parametrize(("call", "needed"), [("pass", set()), ("semantic.state(None)", {"huggingface_hub"})])
def test_heavy_packages_are_imported_only_when_needed(call, needed):
    code = f"import sys; from persona_tui.routing import semantic; {call}; print(*sys.modules)"
    loaded = subprocess.check_output([sys.executable, "-c", code], text=True).split()
    assert {"numpy", "onnxruntime", "tokenizers", "huggingface_hub"}.intersection(loaded) == needed


def test_a_failed_download_after_some_progress(monkeypatch):
    def fetch(_, name, tqdm_class, **__):
        with tqdm_class(total=8, initial=0, desc=name) as bar:
            bar.update(2)
            bar.set_postfix_str("fast")
        if name.endswith(".onnx"):
            raise OSError("No space left on device")

    monkeypatch.setattr("huggingface_hub.hf_hub_download", fetch)
    monkeypatch.setattr("huggingface_hub.get_hf_file_metadata", lambda *_, **__: None)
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
    people = []
    for number in range(1000):
        domains = tuple(f"topic{number}-{index}" for index in range(5))
        people.append(Candidate(f"p{number}", domains=domains))
    encode = BagOfWords()
    score = Similarity(encode)
    score("hell", people)
    encode.texts.clear()
    score("hello " * 100_000, people)
    assert [len(text) for text in encode.texts] == [2560]


def test_with_no_connection_the_download_is_not_retried(monkeypatch):
    def refuse(*_, **__):
        raise OSError("no route")

    monkeypatch.setattr("huggingface_hub.get_hf_file_metadata", refuse)
    monkeypatch.setattr(
        "huggingface_hub.hf_hub_download", lambda *_, **__: pytest.fail("it retries for 24 s")
    )
    with pytest.raises(PersonaError, match="no route"):
        semantic.download(lambda _: None)
