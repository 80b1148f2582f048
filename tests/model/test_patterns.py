import gc
import importlib
import pkgutil
import re

import pytest

import persona_tui
from persona_tui.model.patterns import LazyPattern, lazy_pattern


def test_a_lazy_pattern_keeps_its_flags():
    pattern = lazy_pattern("ne+ver", re.IGNORECASE)
    assert pattern.findall("Never, NEEVER") == ["Never", "NEEVER"]
    assert pattern.sub("always", "Never push") == "always push"


def test_a_pattern_is_not_compiled_until_it_is_used():
    pattern = lazy_pattern("(")
    assert pattern.pattern == "("
    with pytest.raises(re.error):
        pattern.search("")
    pattern.pattern = ""  # The next test compiles every pattern that is still in memory.


def test_every_pattern_of_the_program_compiles():
    left_out = ("persona_tui.ui.", "persona_tui.__main__", "persona_tui.routing.embedding")
    for module in pkgutil.walk_packages(persona_tui.__path__, "persona_tui."):
        if not module.name.startswith(left_out):
            importlib.import_module(module.name)
    patterns = [value for value in gc.get_objects() if type(value) is LazyPattern]
    assert len(patterns) > 100
    for pattern in patterns:
        pattern.search(pattern.pattern[:0])
