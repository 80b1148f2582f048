import unicodedata
from datetime import UTC, datetime

import pytest
from hypothesis import given
from hypothesis import strategies as st

from persona_tui.model.persona import PersonaConfig
from persona_tui.routing.candidate import Candidate
from persona_tui.routing.keywords import FoldedText, folded
from persona_tui.routing.matching import route

NOON = datetime(2025, 1, 15, 12, tzinfo=UTC)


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
    candidate = Candidate.of("a", PersonaConfig(routing={"trigger_keywords": [keyword]}))
    (match,) = route(message, [candidate], NOON).active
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
