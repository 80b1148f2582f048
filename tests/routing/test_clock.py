from datetime import datetime, time
from zoneinfo import ZoneInfo

import pytest

from persona_tui.model.errors import PersonaError
from persona_tui.routing.clock import moment


@pytest.mark.parametrize(
    "text", ["2025-07-01T12:00Z", " 2025-07-01 09:00:00-03:00 ", "2025-07-01T13:00 Europe/Lisbon"]
)
def test_an_instant(text):
    assert moment(text) == datetime.fromisoformat("2025-07-01T12:00+00:00")


def test_no_offset_is_local():
    assert moment("2025-07-01T12:00") == datetime(2025, 7, 1, 12).astimezone()
    assert moment("9:05").time() == time(9, 5)


def test_a_time_today_in_a_zone():
    zone = ZoneInfo("Asia/Tokyo")
    before, found, after = datetime.now(zone), moment("21:30 Asia/Tokyo"), datetime.now(zone)
    assert (found.time(), found.tzinfo) == (time(21, 30), zone)
    assert found.date() in (before.date(), after.date())


@pytest.mark.parametrize(
    "text",
    ["", "noon", "25:00", "9:00 Mars/Base", "9:00 Europe", "9:00 ../x", "0001-01-01T00:00+14:00", "\0"],
)
def test_anything_else_shows_the_forms(text):
    with pytest.raises(PersonaError, match="21:30 Europe/Lisbon"):
        moment(text)
