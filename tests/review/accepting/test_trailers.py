"""Trailers, as people type them."""

import shlex

import pytest

from persona_tui.review.accepting.trailers import accept_command, trailer_line, trailers_in

A = "abcdefgh234567ab"
B = "zyxwvuts765432zy"


def read(message):
    return [(t.id, t.acceptance.why) for t in trailers_in(message, "Ann", "c0ffee") if t.has_reason]


@pytest.mark.parametrize(
    "message",
    [
        f"Subject\n\nAccept-Risk: {A} It is safe.\n",
        f"accept-risk:{A.upper()}   It is safe.",
        f"Subject\r\n\r\nACCEPT-RISK : {A}: It is safe.\r\n\r\nMore text.\r\n",
        f"Squashed commit of the following:\n\n    Subject\n\n    Accept-Risk: {A} - It is safe.\n    Next\n",
        f"Title (#3)\n\n* Subject\n\n* Accept-Risk: `{A}` It is safe.\n* Next\n",
        f"1. `Accept-Risk: {A} It is safe.`",
        f"Accept-Risk: {A} It is\n  safe.\n  Signed-off-by: Ann\n",
        f"Accept-Risk: {A}\n  It is safe.",
    ],
)
def test_a_trailer_is_read(message):
    assert read(message) == [(A, "It is safe.")]


def test_a_commit_may_accept_several():
    assert read(f"Accept-Risk: {A} one\nAccept-Risk: {B} two") == [(A, "one"), (B, "two")]
    assert read(f"Accept-Risk: {A}, {B} both") == [(A, "both"), (B, "both")]


@pytest.mark.parametrize("reason", ["", " ", "<reason>", "REASON", "'<reason>'", "<Reason> x", "...", B])
def test_no_reason_accepts_nothing(reason):
    message = f"Accept-Risk: {A} {reason}\nSigned-off-by: Ann"
    assert read(message) == [] and next(trailers_in(message, "Ann", "")).id == A


@pytest.mark.parametrize("start", ["# ", "> ", "Do not add ", "+"])
def test_a_mention_is_no_trailer(start):
    assert read(f"{start}Accept-Risk: {A} It is safe.") == []


@pytest.mark.parametrize("reason", ["it's fine", 'a "b" $(c) `d` \\ !e', "two\nlines"])
def test_the_command_keeps_a_reason_whole(reason):
    assert shlex.split(accept_command({A: reason}, is_uncommitted=False))[-1] == trailer_line(A, reason)
    assert read(trailer_line(A, reason)) == [(A, " ".join(reason.split()))]
