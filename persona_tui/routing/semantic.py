"""Matching by meaning: finding, fetching and loading the embedding model. It needs the `semantic` extra."""

import logging
import os
import threading
from collections.abc import Callable
from functools import lru_cache
from importlib.util import find_spec
from pathlib import Path
from typing import Any, Literal, Self

from persona_tui.model.errors import PersonaError
from persona_tui.model.text import shortened
from persona_tui.routing.matching import Scorer

MODEL = "Xenova/all-MiniLM-L6-v2"
SIZE = "24 MB"

_PACKAGES = ("huggingface_hub", "numpy", "onnxruntime", "tokenizers")
_INSTALL = 'run pip install ".[semantic]" in the clone'
_TOKENIZER, _WEIGHTS = "tokenizer.json", "onnx/model_quantized.onnx"
_WEIGHT_PATTERNS = ("model_quantized.onnx", "model.onnx", "*.onnx")
_LOADING = threading.Lock()


def state(folder: Path | None) -> Literal["no-extra", "not-downloaded", "ready"]:
    """A download would not fix a chosen folder, so that counts as ready and `load` says what it lacks."""
    if not _has_extra():
        return "no-extra"
    return "ready" if folder or _snapshot() else "not-downloaded"


def download(progress: Callable[[float], object]) -> None:
    """Fetch the model into the Hugging Face cache. Call it only once the user has agreed."""
    _require_extra()
    from huggingface_hub import hf_hub_download

    logger = logging.getLogger("huggingface_hub")
    level = logger.level
    logger.setLevel(logging.CRITICAL)
    progress(0.0)
    try:
        for name, report in ((_TOKENIZER, lambda _: None), (_WEIGHTS, progress)):
            hf_hub_download(MODEL, name, cache_dir=_cache(), token=False, tqdm_class=_bar_class(report))
    except Exception as error:  # The hub, its HTTP client and its transfer library share no base class.
        raise PersonaError(
            f"{MODEL} could not be downloaded ({shortened(str(error), 100)})",
            "check the connection and the free space, or choose a folder that holds the model",
        ) from error
    finally:
        logger.setLevel(level)
    progress(1.0)


def load(folder: Path | None) -> Scorer:
    """From the folder, or else the cache. It never uses the network."""
    _require_extra()
    source = Path(os.path.expanduser(folder)) if folder else _snapshot()  # noqa: PTH111 - it never raises
    if source is None:
        raise PersonaError("the embedding model is not downloaded", "run persona-tui route --download")
    files = _files(source)
    if files is None:
        hint = f"choose a folder with {_TOKENIZER} and {_WEIGHTS} or model.onnx"
        raise PersonaError("there is no embedding model here", hint, path=source)
    try:
        with _LOADING:
            return _scorer(*files)
    except ImportError as error:
        raise PersonaError(f"the semantic extra is broken ({shortened(str(error), 80)})", _INSTALL) from error
    except Exception as error:  # The runtime and the tokenizer both raise plain Exceptions.
        raise PersonaError(
            f"the embedding model cannot be loaded ({shortened(str(error), 100)})",
            f"put a whole copy of {MODEL} here" if folder else "delete this folder and download it again",
            path=source if folder else source.parent.parent,
        ) from error


@lru_cache(maxsize=2)
def _scorer(weights: Path, tokenizer: Path) -> Scorer:
    # Unless told before it is imported, the runtime sends usage data to its makers.
    os.environ["ORT_DISABLE_TELEMETRY"] = "1"
    from persona_tui.routing.embedding import Encoder, Similarity

    return Similarity(Encoder(weights, tokenizer))


def _has_extra() -> bool:
    return all(find_spec(name) for name in _PACKAGES)


def _require_extra() -> None:
    if not _has_extra():
        raise PersonaError("matching by meaning needs the semantic extra", _INSTALL)


def _cache() -> Path:
    """Where huggingface_hub keeps models, worked out here because it is slow to import."""
    setting = os.environ.get
    home = setting("HF_HOME") or f"{setting('XDG_CACHE_HOME') or '~/.cache'}/huggingface"
    cache = setting("HF_HUB_CACHE") or setting("HUGGINGFACE_HUB_CACHE") or f"{home}/hub"
    return Path(os.path.expandvars(os.path.expanduser(cache)))  # noqa: PTH111


def _snapshot() -> Path | None:
    snapshots = _cache() / f"models--{MODEL.replace('/', '--')}" / "snapshots"
    return next(filter(_files, sorted(snapshots.glob("*"))), None)


def _files(folder: Path) -> tuple[Path, Path] | None:
    """The weights and the tokenizer."""
    try:
        for pattern in _WEIGHT_PATTERNS:
            for weights in sorted(folder.glob(f"onnx/{pattern}")) + sorted(folder.glob(pattern)):
                if weights.is_file() and (folder / _TOKENIZER).is_file():
                    return weights, folder / _TOKENIZER
    except OSError:
        pass
    return None


def _bar_class(report: Callable[[float], object]) -> Any:
    """Stands in for tqdm, which prints, and whose lock cannot be made while an app holds stderr."""

    class Bar:
        furthest = 0.0  # Shared, as one file may have a bar for the transfer and another for the disk.

        def __init__(self, total: float | None = None, initial: float = 0, **_: object) -> None:
            self.total, self.n = total, initial

        def update(self, amount: float = 1) -> None:
            self.n += amount
            if self.total:
                Bar.furthest = max(Bar.furthest, min(1.0, self.n / self.total))
                report(Bar.furthest)

        def __enter__(self) -> Self:
            return self

        def __exit__(self, *_: object) -> None:
            pass

        def __getattr__(self, name: str) -> Callable[..., None]:
            return lambda *_, **__: None

    return Bar
