import math
import unicodedata
from datetime import UTC, datetime, time
from zoneinfo import ZoneInfo

import pytest
from hypothesis import given
from hypothesis import strategies as st

from persona_tui.model.errors import PersonaError
from persona_tui.model.persona import PersonaConfig
from persona_tui.routing.candidate import Candidate
from persona_tui.routing.hours import parse_time
from persona_tui.routing.keywords import FoldedText, folded
from persona_tui.routing.matching import route

NOON = datetime(2025, 1, 15, 12, tzinfo=UTC)


def persona(slug, *keywords, **routing):
    return Candidate.of(slug, PersonaConfig(routing={"trigger_keywords": list(keywords), **routing}))


def summary(matches):
    return [(match.candidate.slug, match.reason, match.weight) for match in matches]


def scoring(**scores):
    return lambda _, candidates: [scores[candidate.slug] for candidate in candidates]


def decomposed(text):
    return unicodedata.normalize("NFD", text)


@pytest.mark.parametrize(
    ("keyword", "message", "marked", "is_inside"),
    [
        ("deploy", "We DEPLOYED it", "DEPLOY", True),
        ("PR", "improve it", "pr", True),
        ("PR", "improve this PR", "PR", False),
        ("c++", "in c++17", "c++", False),
        ("código", decomposed("É o CÓDIGO!"), decomposed("CÓDIGO"), False),
        (decomposed("saúde"), "SAÚDE", "SAÚDE", False),
        ("strasse", "Große Straße 5", "Straße", False),
        ("bug", "ßß ﬁ İ a bug", "bug", False),
        ("istanbul", "İSTANBUL", "İSTANBUL", False),
        ("οδός", "ΟΔΌΣ", "ΟΔΌΣ", False),
        ("한국", decomposed("나는 한국"), decomposed("한국"), False),
        ("天気", "今日の天気は", "天気", False),
    ],
)
def test_a_keyword_is_marked_at_its_position(keyword, message, marked, is_inside):
    (match,) = route(message, [persona("a", keyword)], NOON).active
    (hit,) = match.hits
    assert (hit.keyword, message[hit.start : hit.end], hit.is_inside_word) == (keyword, marked, is_inside)
    assert ("inside a word" in match.why) == is_inside


@pytest.mark.parametrize(
    ("keyword", "message"),
    [("cafe", "café"), ("cafe", decomposed("café")), ("deployed", "deploy"), (" ", "a b"), ("a.c", "abc")],
)
def test_what_is_not_a_hit(keyword, message):
    assert FoldedText(message).hits([keyword]) == ()


@given(*[st.text("aAßsİiéeΣς \u0301\u0323ﬁ한\u1112\u1161\ud800", max_size=8)] * 3)
def test_hits_point_at_the_keyword_in_either_encoding(before, keyword, after):
    keyword = f"x{keyword}x"
    for message in (f"{before} {keyword} {after}", decomposed(f"{before} {keyword} {after}")):
        (hit,) = FoldedText(message).hits([keyword])
        assert folded(message[hit.start : hit.end]) == folded(keyword)


def test_a_megabyte_of_marks():
    message = "a" + "\u0301\u0323" * 250_000 + " bug"
    assert FoldedText(message).hits(["BUG"])[0].start == len(message) - 3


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
    one = persona("a", "bug", base_weight=0.9, active_hours={"start": start, "end": end, "timezone": zone})
    (match,) = route("bug", [one], datetime.fromisoformat(at)).active
    assert (match.is_out_of_hours, match.weight) == (is_out, 0.63 if is_out else 0.9)


def test_the_penalty_is_explained_and_does_not_apply_to_the_fallback():
    one = persona("a", "bug", active_hours={"start": "9:00", "end": "18:00", "timezone": "Asia/Tokyo"})
    why = route("bug", [one], NOON).active[0].why
    assert why == 'keyword "bug"; 30% less at 21:00 Asia/Tokyo, outside 09:00–18:00'
    assert summary(route("hi", [one], NOON, scoring(a=0.9)).active) == [("a", "semantic", 0.35)]
    assert summary(route("hi", [one], NOON).active) == [("a", "fallback", 0.5)]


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
        (match,), (other,) = routing.active, routing.near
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
    one = Candidate.of("a", PersonaConfig(routing=block))
    (match,) = route(message, [one], NOON).active
    assert match.candidate in {one}
    assert 0 <= match.weight <= 1
    assert "\n" not in match.why


@pytest.mark.parametrize(
    "text", ["2025-07-01T12:00Z", " 2025-07-01 09:00:00-03:00 ", "2025-07-01T13:00 Europe/Lisbon"]
)
def test_a_time_with_an_offset_or_a_zone(text):
    assert parse_time(text) == datetime.fromisoformat("2025-07-01T12:00+00:00")


def test_a_time_with_no_offset_is_local():
    assert parse_time("2025-07-01T12:00") == datetime(2025, 7, 1, 12).astimezone()
    assert parse_time("9:05").time() == time(9, 5)


def test_a_time_today_in_a_zone():
    zone = ZoneInfo("Asia/Tokyo")
    before, found, after = datetime.now(zone), parse_time("21:30 Asia/Tokyo"), datetime.now(zone)
    assert (found.time(), found.tzinfo) == (time(21, 30), zone)
    assert found.date() in (before.date(), after.date())


@pytest.mark.parametrize(
    "text",
    ["", "noon", "25:00", "9:00 Mars/Base", "9:00 Europe", "9:00 ../x", "0001-01-01T00:00+14:00", "\0"],
)
def test_an_invalid_time_shows_the_valid_forms(text):
    with pytest.raises(PersonaError, match="21:30 Europe/Lisbon"):
        parse_time(text)
