"""Installs the real runtimes under .venv, and runs them with no network and an empty environment."""

import fcntl
import os
import platform
import shutil
import socket
import struct
import subprocess
from dataclasses import dataclass
from pathlib import Path

import pytest

from tests.support import ROOT

KEPT = ROOT / ".venv/runtimes"
_GET_FLAGS, _SET_FLAGS, _IS_UP = 0x8913, 0x8914, 1  # From linux/sockios.h and net/if.h.
_INTERFACE_REQUEST = struct.Struct("16sH22x")


@dataclass(frozen=True)
class Program:
    folder: Path
    binary: str
    installer: tuple[str, ...]

    @property
    def _outcome(self):
        """A file that is empty once the program is installed, and otherwise says why it is not."""
        return self.folder.with_name(f"{self.folder.name}.outcome")

    def install(self):
        if self._outcome.exists() and not self._outcome.read_text():
            return
        shutil.rmtree(self.folder, ignore_errors=True)
        KEPT.mkdir(parents=True, exist_ok=True)
        if not shutil.which(self.installer[0]):
            self._outcome.write_text(f"there is no {self.installer[0]} to install it with")
            return
        own_folders = {"MAMBA_ROOT_PREFIX": str(KEPT / "mamba"), "npm_config_cache": str(KEPT / "npm")}
        done = subprocess.run(self.installer, env=os.environ | own_folders, capture_output=True, text=True)
        self._outcome.write_text(f"its installer failed: {done.stderr[-500:]}" if done.returncode else "")

    def path(self):
        """Return the installed program, or skip the test if it is missing or could reach a network."""
        if not self._outcome.exists():
            pytest.skip(f"{self.folder.name} is not installed; `make test-runtimes` installs it")
        if reason := self._outcome.read_text():
            pytest.skip(f"{self.folder.name} cannot be installed: {reason}")
        if _interfaces_that_are_up() != ["lo"]:
            pytest.skip(f"{self.folder.name} cannot be isolated: `unshare` gave no network namespace")
        return self.folder / self.binary


def _from_conda_forge(name, version, build, binary=None):
    folder = KEPT / f"{name}-{version}"
    options = ("-y", "-q", "-p", str(folder), "--override-channels", "-c", "conda-forge")
    installer = ("micromamba", "create", *options, f"{name}={version}={build}")
    return Program(folder, f"bin/{binary or name}", installer)


def _from_npm(name, version, package, binary=None):
    folder = KEPT / f"{name}-{version}"
    options = ("--ignore-scripts", "--no-audit", "--no-fund", "--no-save", "--prefix", str(folder))
    installer = ("npm", "install", *options, f"{package}@{version}")
    return Program(folder, f"node_modules/{binary or f'{package}/{name}'}", installer)


_PROCESSOR = "arm64" if platform.machine() == "aarch64" else "x64"
_LINUX = f"linux-{_PROCESSOR}"
_CODEX_BINARY = f"@openai/codex-{_LINUX}/vendor/{platform.machine()}-unknown-linux-musl/bin/codex"
OLLAMA = _from_conda_forge("ollama", "0.24.0", "cpu*")
CLAUDE = _from_npm("claude", "2.1.358", f"@anthropic-ai/claude-code-{_LINUX}")
COPILOT = _from_npm("copilot", "1.0.102", f"@github/copilot-{_LINUX}")
OPENCODE = _from_npm("opencode", "1.19.5", f"opencode-{_LINUX}", f"opencode-{_LINUX}/bin/opencode")
OPENCODE_2 = _from_npm("opencode", "2.2.5", f"@opencode/cli-{_LINUX}", f"@opencode/cli-{_LINUX}/bin/opencode")
CODEX = _from_npm("codex", "0.177.3", "@openai/codex", _CODEX_BINARY)
GEMINI = _from_npm("gemini", "0.72.0", "@google/gemini-cli", "@google/gemini-cli/bundle/gemini.js")
NODE = _from_conda_forge("nodejs", "24.16.0", "*", "node")  # Gemini CLI is a script.
PROGRAMS = (OLLAMA, CLAUDE, COPILOT, OPENCODE, OPENCODE_2, CODEX, GEMINI, NODE)


def environment(home, **variables):
    """Return all that a runtime is given: a scratch home, and these variables."""
    home.mkdir(parents=True, exist_ok=True)
    return {"HOME": str(home), "TMPDIR": str(home), "PATH": "/usr/bin:/bin", "DO_NOT_TRACK": "1", **variables}


def bring_up_loopback():
    with socket.socket() as probe:
        fcntl.ioctl(probe, _SET_FLAGS, _INTERFACE_REQUEST.pack(b"lo", _flags("lo") | _IS_UP))


def _interfaces_that_are_up():
    return [name for _, name in socket.if_nameindex() if _flags(name) & _IS_UP]


def _flags(interface):
    with socket.socket() as probe:
        answer = fcntl.ioctl(probe, _GET_FLAGS, _INTERFACE_REQUEST.pack(interface.encode(), 0))
    return _INTERFACE_REQUEST.unpack(answer)[1]
