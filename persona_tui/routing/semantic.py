"""Managing the embedding model's files, from download to a loaded scorer. It needs the `semantic` extra."""

import logging
import os
import threading
from collections.abc import Callable
from contextlib import suppress
from functools import lru_cache
from importlib.util import find_spec
from pathlib import Path
from typing import Any, Literal, Self

from persona_tui.model.errors import PersonaError
from persona_tui.model.text import shortened
from persona_tui.routing.candidate import Scorer

MODEL = "Xenova/all-MiniLM-L6-v2"
SIZE = "24 MB"

_PACKAGES = ("huggingface_hub", "numpy", "onnxruntime", "tokenizers")
_INSTALL_HINT = 'run pip install ".[semantic]" in the clone'
_TOKENIZER = "tokenizer.json"
_WEIGHTS = "onnx/model_quantized.onnx"
_WEIGHT_PATTERNS = ("model_quantized.onnx", "model.onnx", "*.onnx")
_FIRST_ANSWER_SECONDS = 2
_LOADING = threading.Lock()


def state(folder: Path | None) -> Literal["no-extra", "not-downloaded", "ready"]:
    """A chosen folder always counts as ready: a download would not fix it, and `load` reports its faults."""
    if not _has_extra():
        return "no-extra"
    if folder or _cached_folder():
        return "ready"
    return "not-downloaded"


def download(progress: Callable[[float], object]) -> None:
    """Fetch the model into the Hugging Face cache. Call it only once the user has agreed."""
    _require_extra()
    from huggingface_hub import get_hf_file_metadata, hf_hub_download, hf_hub_url

    logger = logging.getLogger("huggingface_hub")
    level = logger.level
    logger.setLevel(logging.CRITICAL)
    progress(0.0)
    try:
        # A download retries for half a minute. This asks once, to fail quickly where there is no connection.
        get_hf_file_metadata(hf_hub_url(MODEL, _TOKENIZER), token=False, timeout=_FIRST_ANSWER_SECONDS)
        hf_hub_download(MODEL, _TOKENIZER, token=False, tqdm_class=_progress_bar_class(lambda _: None))
        hf_hub_download(MODEL, _WEIGHTS, token=False, tqdm_class=_progress_bar_class(progress))
    except Exception as error:  # The hub, its HTTP client and its transfer library share no base class.
        hint = "check the connection and the free space, or choose a folder that holds the model"
        raise PersonaError(f"{MODEL} could not be downloaded ({shortened(str(error), 100)})", hint) from error
    finally:
        logger.setLevel(level)
    progress(1.0)


def load(folder: Path | None) -> Scorer:
    """Load the model from the folder, or else from the cache. This never uses the network."""
    _require_extra()
    source = _expand_home(folder) if folder else _cached_folder()
    if source is None:
        raise PersonaError("the embedding model is not downloaded", "run persona-tui route --download")
    files = _model_files(source)
    if files is None:
        hint = f"choose a folder with {_TOKENIZER} and {_WEIGHTS} or model.onnx"
        raise PersonaError("there is no embedding model here", hint, path=source)
    try:
        with _LOADING:
            return _build_scorer(*files)
    except ImportError as error:
        problem = f"the semantic extra is broken ({shortened(str(error), 80)})"
        raise PersonaError(problem, _INSTALL_HINT) from error
    except Exception as error:  # The runtime and the tokenizer both raise plain Exceptions.
        problem = f"the embedding model cannot be loaded ({shortened(str(error), 100)})"
        if folder:
            raise PersonaError(problem, f"put a whole copy of {MODEL} here", path=source) from error
        hint = "delete this folder and download it again"
        raise PersonaError(problem, hint, path=source.parent.parent) from error


@lru_cache(maxsize=2)
def _build_scorer(weights: Path, tokenizer: Path) -> Scorer:
    # onnxruntime sends telemetry unless this is set before it is imported.
    os.environ["ORT_DISABLE_TELEMETRY"] = "1"
    from persona_tui.routing.embedding import Encoder, Similarity

    return Similarity(Encoder(weights, tokenizer))


def _expand_home(folder: Path) -> Path:
    try:
        return folder.expanduser()
    except RuntimeError:  # `~name` names no user, so the folder is reported as having no model.
        return folder


def _has_extra() -> bool:
    return all(find_spec(name) for name in _PACKAGES)


def _require_extra() -> None:
    if not _has_extra():
        raise PersonaError("matching by meaning needs the semantic extra", _INSTALL_HINT)


def _cached_folder() -> Path | None:
    """Return the model's current snapshot in the Hugging Face cache, if it is complete."""
    # The hub's own look-up would import its HTTP client, which takes 120 ms and 13 MB.
    from huggingface_hub.constants import HF_HUB_CACHE

    repository = Path(HF_HUB_CACHE, "models--" + MODEL.replace("/", "--"))
    with suppress(OSError, ValueError):
        snapshot = repository / "snapshots" / (repository / "refs/main").read_text(encoding="ascii")
        if _model_files(snapshot):
            return snapshot
    return None


def _model_files(folder: Path) -> tuple[Path, Path] | None:
    """Return the paths of the weights and the tokenizer, or None if either is missing."""
    with suppress(OSError):
        for pattern in _WEIGHT_PATTERNS:
            for weights in sorted(folder.glob(f"onnx/{pattern}")) + sorted(folder.glob(pattern)):
                if weights.is_file() and (folder / _TOKENIZER).is_file():
                    return weights, folder / _TOKENIZER
    return None


def _progress_bar_class(report: Callable[[float], object]) -> Any:
    """Return a silent replacement for tqdm, which prints, and fails while the app has captured stderr."""

    class Bar:
        furthest = 0.0  # Shared, as one file may have a bar for the transfer and another for the disk.

        def __init__(self, total: float | None = None, initial: float = 0, **_: object) -> None:
            self.total = total
            self.n = initial  # The name that tqdm uses for the amount done.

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
