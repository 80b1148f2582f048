from datetime import datetime, time
from zoneinfo import ZoneInfo

import pytest

from persona_tui.model.errors import PersonaError
from persona_tui.routing.hours import parse_time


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
    before = datetime.now(zone)
    parsed = parse_time("21:30 Asia/Tokyo")
    after = datetime.now(zone)
    assert (parsed.time(), parsed.tzinfo) == (time(21, 30), zone)
    assert parsed.date() in (before.date(), after.date())


@pytest.mark.parametrize(
    "text",
    ["", "noon", "25:00", "9:00 Mars/Base", "9:00 Europe", "9:00 ../x", "0001-01-01T00:00+14:00", "\0"],
)
def test_an_invalid_time_shows_the_valid_forms(text):
    with pytest.raises(PersonaError, match="21:30 Europe/Lisbon"):
        parse_time(text)
