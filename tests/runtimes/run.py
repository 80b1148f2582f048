"""Installs the runtimes, then runs their tests in a network namespace that has only loopback."""

import shutil
import subprocess
import sys
from contextlib import suppress

import pytest

from tests.real_models.fetching import chat_model
from tests.runtimes.programs import PROGRAMS, bring_up_loopback

_UNSHARE = ["unshare", "--net", "--map-root-user"]
_INSIDE = "--inside-namespace"


def main(arguments):
    if arguments[:1] == [_INSIDE]:
        bring_up_loopback()
        return run_tests(arguments[1:])
    for program in PROGRAMS:
        program.install()
    with suppress(pytest.skip.Exception):  # The tests that need the model say that it is missing.
        chat_model()
    if not shutil.which(_UNSHARE[0]) or subprocess.run([*_UNSHARE, "true"]).returncode:
        return run_tests(arguments)  # Each test skips, as its program cannot be isolated.
    return subprocess.run([*_UNSHARE, sys.executable, "-m", __spec__.name, _INSIDE, *arguments]).returncode


def run_tests(arguments):
    return subprocess.call([sys.executable, "-m", "pytest", "-m", "runtimes", "-rs", *arguments])


if __name__ == "__main__":
    sys.exit(main(sys.argv[1:]))
