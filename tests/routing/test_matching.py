import math
from datetime import UTC, datetime

import pytest
from hypothesis import given
from hypothesis import strategies as st

from persona_tui.model.persona import PersonaConfig
from persona_tui.routing.candidate import Candidate
from persona_tui.routing.matching import route

NOON = datetime(2025, 1, 15, 12, tzinfo=UTC)


def persona(slug, *keywords, **routing):
    return Candidate.of(slug, PersonaConfig(routing={"trigger_keywords": list(keywords), **routing}))


def summary(matches):
    return [(match.candidate.slug, match.reason, match.weight) for match in matches]


def scoring(**scores):
    return lambda _, candidates: [scores[candidate.slug] for candidate in candidates]


def test_all_answer_at_once_and_only_the_rest_are_scored():
    people = [persona(slug) for slug in "abcde"] + [persona("k", "bug"), persona("z", "bug", base_weight=0.9)]
    routing = route("a bug", people, NOON, scoring(a=0.6, b=0.8, c=0.2, d=0.599, e=math.nan))
    assert summary(routing.active) == [
        ("z", "keyword", 0.9),
        ("k", "keyword", 0.5),
        ("b", "semantic", 0.5),
        ("a", "semantic", 0.5),
    ]
    assert [match.why for match in routing.near] == ["score 0.59, under 0.6", "score 0.20, under 0.6"]


@pytest.mark.parametrize(
    ("start", "end", "zone", "at", "is_out"),
    [
        ("09:00", "18:00", None, "2025-01-15T09:00+05:00", False),
        ("09:00", "18:00", None, "2025-01-15T18:00+05:00", True),
        ("09:00", "18:00", None, "2025-01-15T08:59:59", True),
        ("09:00", "18:00", "America/Sao_Paulo", "2025-01-15T11:59Z", True),
        ("09:00", "18:00", "America/New_York", "2025-03-08T13:30Z", True),
        ("09:00", "18:00", "America/New_York", "2025-03-09T13:30Z", False),
        ("22:00", "06:00", "UTC", "2025-01-15T02:00Z", False),
        ("22:00", "06:00", "UTC", "2025-01-15T06:00Z", True),
        ("18:00", "24:00", "UTC", "2025-01-15T23:59Z", False),
        ("09:00", "09:00", "UTC", "2025-01-15T03:00Z", False),
        ("09:", "18:00", "UTC", "2025-01-15T03:00Z", False),
        ("09:00", "18:00", "Europe/Lis", "2025-01-15T03:00Z", True),
    ],
)
def test_hours(start, end, zone, at, is_out):
    hours = {"start": start, "end": end, "timezone": zone}
    candidate = persona("a", "bug", base_weight=0.9, active_hours=hours)
    (match,) = route("bug", [candidate], datetime.fromisoformat(at)).active
    assert (match.is_out_of_hours, match.weight) == (is_out, 0.63 if is_out else 0.9)


def test_the_penalty_is_explained_and_does_not_apply_to_the_fallback():
    candidate = persona("a", "bug", active_hours={"start": "9:00", "end": "18:00", "timezone": "Asia/Tokyo"})
    why = route("bug", [candidate], NOON).active[0].why
    assert why == 'keyword "bug"; 30% less at 21:00 Asia/Tokyo, outside 09:00–18:00'
    assert summary(route("hi", [candidate], NOON, scoring(a=0.9)).active) == [("a", "semantic", 0.35)]
    assert summary(route("hi", [candidate], NOON).active) == [("a", "fallback", 0.5)]


@pytest.mark.parametrize(
    ("a", "b", "winner", "words"),
    [
        ({"base_weight": 0.9, "current_weight": 0}, {"base_weight": 0.1}, "b", "highest weight"),
        ({}, {"base_weight": 0.6, "current_weight": 0.5}, "b", "base weight"),
        ({"created_at": "2025-01-15T12:00Z"}, {"created_at": "2025-01-15T10:00-03:00"}, "b", "newest"),
        ({"created_at": "soon"}, {"created_at": "0001-01-01"}, "b", "newest"),
        ({"created_at": "2025-01-15T13:00+01:00"}, {"created_at": datetime(2025, 1, 15, 12)}, "a", "slug"),
    ],
)
def test_the_fallback_breaks_ties(a, b, winner, words):
    people = [persona("a", **a), persona("b", **b)]
    for order in (people, people[::-1]):
        routing = route("hi", order, NOON, scoring(a=0.1, b=0.1))
        (match,) = routing.active
        (other,) = routing.near
        assert (match.candidate.slug, match.reason) == (winner, "fallback")
        assert words in match.why
        assert other.candidate.slug != winner


def test_no_candidates():
    assert route("hi", [], NOON, scoring()).active == ()


def test_a_live_weight_counts_first():
    config = PersonaConfig(routing={"base_weight": 0.2, "current_weight": 0.4})
    assert [Candidate.of("a", config, live).current_weight for live in (0.0, None)] == [0.0, 0.4]


SCRAPS = (
    st.none() | st.booleans() | st.integers() | st.floats() | st.text() | st.sampled_from(["9:00", "UTC"])
)
HOURS = st.dictionaries(st.sampled_from(["start", "end", "timezone"]), SCRAPS)
KEYS = ["trigger_keywords", "domains", "base_weight", "current_weight", "active_hours", "created_at"]


@given(st.dictionaries(st.sampled_from(KEYS), SCRAPS | st.lists(SCRAPS) | HOURS), st.text())
def test_any_draft_routes(block, message):
    candidate = Candidate.of("a", PersonaConfig(routing=block))
    (match,) = route(message, [candidate], NOON).active
    assert match.candidate in {candidate}
    assert 0 <= match.weight <= 1
    assert "\n" not in match.why


def test_a_keyword_with_quotes_stays_whole_in_the_parts_of_its_explanation():
    (match,) = route('say "hi" now', [persona("a", 'say "hi"', "now")], NOON).active
    assert match.keyword_why() == ("keyword ", 'say "hi"', " and 1 more")
    assert match.why == 'keyword "say "hi"" and 1 more'
