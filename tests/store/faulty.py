"""Runs a command with a fault at its nth step: any call that touches the disk or the database."""

import errno
import gc
import io
import os
import signal
import sqlite3
import sys

from persona_tui import PersonaError
from persona_tui.cli.main import main

_CRASHED = 70
_NO_FAULT_REACHED = 99
_FILE_CALLS = {os.open, os.fsync, os.replace, os.rename, os.unlink, os.mkdir, os.chmod, os.utime}
_NAMES = {*(call.__name__ for call in _FILE_CALLS), *vars(sqlite3.Connection), "write", "flush"}


def _is_step(function):
    owner = getattr(function, "__self__", None)
    name = function.__name__
    if isinstance(owner, sqlite3.Connection):
        return owner.in_transaction
    return function in _FILE_CALLS or (isinstance(owner, io.BufferedIOBase) and name in ("write", "flush"))


def run_with_fault(args, step, fault):
    """Run a command or a function in a fork. Return its exit code, or None if it had fewer steps."""
    if pid := os.fork():
        code = os.waitstatus_to_exitcode(os.waitpid(pid, 0)[1])
        return None if code == _NO_FAULT_REACHED else code
    gc.disable()  # A collection would copy all of the parent's memory.
    steps_left = step

    def watch(frame, event, function):
        nonlocal steps_left
        if event != "c_call" or function.__name__ not in _NAMES:
            return
        if "persona_tui" not in _callers(frame) or not _is_step(function):
            return
        steps_left -= 1
        if steps_left < 0:
            _inject(fault, function)

    code = _CRASHED
    try:
        sys.setprofile(watch)
        if callable(args):
            args()
        else:
            main([str(arg) for arg in args])
        code = 0
    except PersonaError:
        code = 1
    except SystemExit as end:
        code = end.code
    finally:
        os._exit(code if steps_left < 0 or code else _NO_FAULT_REACHED)


def _inject(fault, function):
    if fault == "kill":
        os.kill(os.getpid(), signal.SIGKILL)
    if isinstance(function.__self__, sqlite3.Connection):
        raise sqlite3.OperationalError("database or disk is full")
    raise OSError(errno.ENOSPC, "No space left on device")


def _callers(frame):
    return frame.f_code.co_filename + (frame.f_back.f_code.co_filename if frame.f_back else "")
