import pytest

from scripts.bench.limits import REFUSED, capped


@pytest.mark.parametrize("name", REFUSED)
def test_past_a_limit_is_a_refusal_that_names_it_even_with_memory_capped(name):
    code, message, _, _ = capped(REFUSED[name], "show")
    assert code == 1 and "the limit of" in message and "Traceback" not in message
