import random

from hypothesis import given
from hypothesis import strategies as st

from persona_tui.model.sequences import matches


@given(st.integers(0, 9), st.sampled_from([2, 30, 5000]))
def test_long_sequences_match_in_order(seed, variety):
    generator = random.Random(seed)
    old = [generator.randrange(variety) for _ in range(500)]
    new = [item for item in old if generator.random() > 0.01]
    pairs = matches(old, new)
    assert all(old[i] == new[j] for i, j in pairs) and len(pairs) > 0.6 * len(new)
    assert all(sorted(set(side)) == list(side) for side in zip(*pairs, strict=True))
