import shutil
from datetime import UTC, datetime

import pytest

from persona_tui.routing import semantic
from persona_tui.routing.candidate import Candidate
from persona_tui.routing.matching import THRESHOLD, route
from scripts.bench.routing import EVALS, evaluation_set, measure, with_examples
from tests.real_models.fetching import download

pytestmark = pytest.mark.models

NOON = datetime(2025, 1, 15, 12, tzinfo=UTC)
PEOPLE = [
    Candidate("gardener", domains=("gardening", "plants", "soil")),
    Candidate("coach", domains=("fitness", "running", "strength training")),
    Candidate("engineer", domains=("programming", "databases", "software bugs")),
    Candidate("lawyer", domains=("law", "contracts", "tenants' rights")),
]


def answering(message, scorer, people=PEOPLE):
    active = route(message, people, NOON, scorer).active
    return [match.candidate.slug for match in active if match.reason == "semantic"]


@pytest.mark.parametrize(
    ("message", "slugs"),
    [
        ("which compost is best for growing tomatoes?", ["gardener"]),
        ("plan my workouts for a first marathon", ["coach"]),
        ("can my landlord evict me without notice?", ["lawyer"]),
        ("who painted the Mona Lisa?", []),
        ("I have a question", []),
        ("help me", []),
        ("\ud800\0 🙂", []),
        pytest.param("z" * 1_000_000, [], id="a megabyte"),
    ],
)
def test_who_answers(scorer, message, slugs):
    assert answering(message, scorer) == slugs


def test_a_message_under_the_threshold_still_ranks_its_persona_first(scorer):
    scores = scorer("my SQL query throws an error", PEOPLE)
    assert PEOPLE[scores.index(max(scores))].slug == "engineer"


def test_an_example_catches_what_the_domains_miss(scorer):
    message = "slugs ate all my lettuce"
    taught = Candidate("gardener", domains=("outdoors",), examples=("snails are eating my lettuces",))
    (before,) = scorer(message, [Candidate("gardener", domains=("outdoors",))])
    assert before < THRESHOLD <= scorer(message, [taught])[0]


def test_texts_that_the_model_cannot_read_are_not_alike(scorer):
    assert answering("🚗", scorer, [Candidate("chef", domains=("🍕",), examples=("🍰",))]) == []


def test_words_count_up_to_the_256th_token(scorer):
    def scores(padding, ending):
        return scorer("the " * padding + ending, PEOPLE)

    assert scores(200, "compost") != scores(200, "lawsuit")
    assert scores(256, "compost") == scores(256, "lawsuit")


def test_a_fresh_download_then_a_folder(scorer, tmp_path, monkeypatch, capfd):
    monkeypatch.setattr("huggingface_hub.constants.HF_HUB_CACHE", str(tmp_path / "hub"))
    assert semantic.state(None) == "not-downloaded"
    fractions = []
    download(fractions.append)
    assert fractions == sorted(fractions)
    assert (fractions[0], fractions[-1]) == (0, 1)
    assert any(0 < fraction < 1 for fraction in fractions)
    assert semantic.state(None) == "ready"

    shutil.copy(next(tmp_path.rglob("tokenizer.json")), tmp_path)
    shutil.copy(next(tmp_path.rglob("*.onnx")), tmp_path / "model.onnx")
    assert semantic.load(tmp_path)("weeds", PEOPLE) == scorer("weeds", PEOPLE)
    assert semantic.load(tmp_path) is semantic.load(tmp_path)
    assert capfd.readouterr() == ("", "")


@pytest.mark.skipif(not EVALS.is_dir(), reason="the evaluation set is not beside this checkout")
def test_the_targets_on_held_back_messages(scorer):
    people, fitted, held_back = evaluation_set()
    plain = measure(scorer, people, held_back)
    taught = measure(scorer, with_examples(people, fitted, 10), held_back)
    assert taught.top_1 > plain.top_1 >= 0.60
    assert taught.recall > plain.recall >= 0.28
    assert min(plain.precision, taught.precision) >= 0.75
