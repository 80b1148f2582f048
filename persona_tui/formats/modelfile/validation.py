"""Refusing a new value that Ollama would reject, or would not read as it was given."""

from collections import Counter

from persona_tui.formats.modelfile.characters import describe, printable, unprintable_in
from persona_tui.formats.modelfile.fields import MESSAGES, Turn, parameter_name_of, turn_of
from persona_tui.formats.modelfile.parameters import PARAMETERS
from persona_tui.formats.modelfile.syntax import MODEL_NAME, TRIPLE_QUOTE
from persona_tui.model.errors import InvalidValueError
from persona_tui.model.fields import MODEL, PROSE, Field, Value, items_of
from persona_tui.model.patterns import lazy_pattern
from persona_tui.model.text import quoted

_QUOTE_AT_LINE_END = lazy_pattern(rf"{TRIPLE_QUOTE}[ \t]*[\r\n]")


def accepted(field: Field, value: Value) -> Value:
    """Return a value as it would be read back, or raise if Ollama would reject it."""
    value = field.accept(value)
    if field.name == MODEL:
        return _checked_model(str(value or "").strip())
    if field.name == MESSAGES:
        turns = [checked_turn(item) for item in items_of(value)]
        return tuple(f"{turn.role}: {turn.text}" for turn in turns) or None
    if field.name == PROSE:
        return value
    if field.is_list:
        return value or None
    return _checked_parameter(parameter_name_of(field.name), str(value or "").strip())


def checked_turn(item: str) -> Turn:
    turn = turn_of(item)
    if turn is None:
        hint = "start it with `user:`, `assistant:` or `system:`"
        raise InvalidValueError(f"the turn {quoted(item)} does not say who speaks", hint)
    return turn


def check_readable(keyword: str, text: str, old_text: str) -> None:
    """Raise if a text would close its quotes early, or adds a character that Ollama drops."""
    added = Counter(unprintable_in(text)) - Counter(unprintable_in(old_text))
    if added:
        character = next(iter(added))
        problem = f"Ollama would silently drop {describe(character)} from {keyword}"
        raise InvalidValueError(problem, "take it out, or use a plain character")
    if _QUOTE_AT_LINE_END.search(printable(text)):
        problem = (
            f"a line that ends with {TRIPLE_QUOTE} would close {keyword} early, "
            "and a Modelfile has no escapes"
        )
        raise InvalidValueError(problem, "put something after those quotes, or use others")


def _checked_model(model: str) -> str:
    if not model:
        raise InvalidValueError("a Modelfile must have a model in FROM", "name one, such as llama3.2")
    if "\n" in model or "\r" in model:
        raise InvalidValueError("a model's name cannot have a line break", "give it on one line")
    if not MODEL_NAME.fullmatch(model):
        hint = "write it with no space, or a path with `./`"
        raise InvalidValueError(f"{quoted(model)} is not a model's name", hint)
    return model


def _checked_parameter(name: str, text: str) -> str | None:
    if not text:
        return None
    parameter = PARAMETERS[name]
    if parameter.value_of(text) is None:
        raise InvalidValueError(f"Ollama rejects {quoted(text)} as {name}", f"give it {parameter.wanted}")
    return text
