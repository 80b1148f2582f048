"""The private members of Textual that the app uses. Pass these before allowing a newer Textual."""

import ast
import inspect

import pytest
from textual._xterm_parser import XTermParser
from textual.app import App
from textual.screen import Screen
from textual.widget import Widget

from tests.support import ROOT

METHODS = {
    "_fatal_error": (App, ["self"]),
    "_on_timer_update": (Screen, ["self"]),
    "_sequence_to_key_events": (XTermParser, ["self", "sequence", "alt"]),
}
ATTRIBUTES = {
    "_driver": App,
    "_exception": App,
    "_return_code": App,
    "_dirty_widgets": Screen,
    "_repaint_required": Widget,
}
OF_NAMED_TUPLES = {"_replace", "_asdict", "_fields"}


@pytest.mark.parametrize("name", METHODS)
def test_a_private_method_is_still_there_and_still_called(name):
    """This reads Textual's source, because the app replaces one of the methods."""
    owner, parameters = METHODS[name]
    source = inspect.getsource(owner)
    methods = {node.name: node for node in ast.walk(ast.parse(source)) if isinstance(node, ast.FunctionDef)}
    assert name in methods, f"Textual's {owner.__name__} no longer has {name}"
    assert [argument.arg for argument in methods[name].args.args] == parameters
    assert f"self.{name}" in source


@pytest.mark.parametrize("name", ATTRIBUTES)
def test_a_private_attribute_is_still_there(name):
    owner = ATTRIBUTES[name]
    assert hasattr(owner(), name), f"Textual's {owner.__name__} no longer has {name}"


def test_every_private_member_of_another_object_is_listed_here():
    used = set()
    for path in (ROOT / "persona_tui/ui").rglob("*.py"):
        for node in ast.walk(ast.parse(path.read_text(encoding="utf-8"))):
            is_private = isinstance(node, ast.Attribute) and node.attr[0] == "_" and node.attr[1] != "_"
            if is_private and ast.unparse(node.value) not in ("self", "cls", "os"):
                used.add(node.attr)
    assert used - OF_NAMED_TUPLES <= {*METHODS, *ATTRIBUTES}
