"""Gets the models and the server program. They are kept under .venv, for the next run."""

import os
import shutil
import subprocess
from pathlib import Path

import pytest

from persona_tui.model.errors import PersonaError
from persona_tui.routing import semantic
from tests.support import ROOT

KEPT = ROOT / ".venv/models"
CHAT_MODEL = "HuggingFaceTB/SmolLM2-135M-Instruct"
CHAT_MODEL_FILE = KEPT / "smollm2.gguf"
LLAMA_CPP = "llama.cpp=9222=cpu*"


def download(progress=lambda _: None):
    try:
        semantic.download(progress)
    except PersonaError as error:
        skip_if_unreachable(error.__cause__, semantic.MODEL)


def skip_if_unreachable(error, model):
    """Only the network's errors are a reason to skip. Any other is a fault of ours."""
    import httpx

    if not isinstance(error, OSError | httpx.HTTPError):
        raise error
    pytest.skip(f"{model} cannot be downloaded: {error}")


def server_program():
    folder = KEPT / "llama"
    if found := shutil.which("llama-server") or shutil.which("llama-server", path=folder / "bin"):
        return found
    if not shutil.which("micromamba"):
        pytest.skip("there is no llama-server on PATH, and no micromamba to install it with")
    command = ["micromamba", "create", "-y", "-q", "-r", KEPT / "mamba", "-p", folder]
    done = subprocess.run(
        [*command, "--override-channels", "-c", "conda-forge", LLAMA_CPP],
        env=os.environ | {"HOME": str(KEPT)},
        capture_output=True,
        text=True,
    )
    if done.returncode:
        pytest.skip(f"llama.cpp cannot be installed: {done.stderr[-500:]}")
    return folder / "bin/llama-server"


def chat_model():
    from huggingface_hub import hf_hub_download

    from tests.real_models.to_gguf import FILES, convert

    if not CHAT_MODEL_FILE.exists():
        try:
            paths = [hf_hub_download(CHAT_MODEL, name, cache_dir=KEPT / "hub", token=False) for name in FILES]
        except Exception as error:
            skip_if_unreachable(error, CHAT_MODEL)
        unfinished = CHAT_MODEL_FILE.with_suffix(".part")
        convert(Path(paths[0]).parent, unfinished)
        unfinished.replace(CHAT_MODEL_FILE)
    return CHAT_MODEL_FILE
