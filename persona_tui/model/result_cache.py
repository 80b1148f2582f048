"""Reusing what an earlier run of `check` worked out from the same texts. `store/check_cache.py` keeps it."""

import hashlib
import json
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from contextvars import ContextVar
from typing import Any

from persona_tui.model.secret_search import find_secrets

Results = dict[str, list[Any]]
"""Each result by the hash of its inputs. The one used last comes last."""

_results: ContextVar[Results | None] = ContextVar("results", default=None)


@contextmanager
def reusing(results: Results) -> Iterator[None]:
    """Within this, `cached` looks in `results`, and adds to them."""
    token = _results.set(results)
    try:
        yield
    finally:
        _results.reset(token)


def cached(name: str, inputs: Sequence[str], compute: Callable[[], list[Any]]) -> list[Any]:
    """Return what `compute` does, which must be JSON data that depends on nothing but `inputs`.

    It may not look at a file, the clock or the environment.
    """
    results = _results.get()
    if results is None:
        return compute()
    key = _hash_of([name, *inputs])
    result = results.pop(key, None)
    if result is None:
        result = compute()
        if result and _may_hold_secret(result, inputs):
            return result
    results[key] = result
    return result


def _may_hold_secret(result: list[Any], inputs: Sequence[str]) -> bool:
    """A result may quote an input, and so hold half of a key, which no search would find."""
    return any(map(find_secrets, [json.dumps(result), *inputs]))


def _hash_of(texts: Sequence[str]) -> str:
    digest = hashlib.sha256()
    for text in texts:
        digest.update(f"{len(text)}:".encode())
        digest.update(text.encode(errors="surrogatepass"))
    return digest.hexdigest()
