"""Child processes that never outlive the command that started them."""

from __future__ import annotations

import ctypes
import os
import resource
import signal
import subprocess
import tempfile
import threading
import time
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from contextvars import ContextVar
from typing import Any

_PR_SET_PDEATHSIG = 1
_prctl = ctypes.CDLL(None).prctl

_group: ContextVar[str] = ContextVar("group", default="")
_lock = threading.Lock()
_running: dict[subprocess.Popen[bytes], str] = {}
_stopped: set[str] = set()


def _in_child() -> None:
    _prctl(_PR_SET_PDEATHSIG, signal.SIGKILL)
    # Every guest process holds three files open.
    most = resource.getrlimit(resource.RLIMIT_NOFILE)[1]
    resource.setrlimit(resource.RLIMIT_NOFILE, (most, most))
    resource.setrlimit(resource.RLIMIT_CORE, (0, 0))


def kill(child: subprocess.Popen[bytes]) -> None:
    """With its own children."""
    if child.returncode is None:
        with suppress(ProcessLookupError):
            os.killpg(child.pid, signal.SIGKILL)


@contextmanager
def start(command: Sequence[str], **options: Any) -> Iterator[subprocess.Popen[bytes]]:
    """Leaving the block kills the child, if it is still running."""
    with subprocess.Popen(
        command, stdin=subprocess.DEVNULL, start_new_session=True, preexec_fn=_in_child, **options
    ) as child:
        try:
            with _lock:
                _running[child] = _group.get()
                if stopped(_group.get()):
                    kill(child)
            yield child
        finally:
            kill(child)
            with _lock:
                _running.pop(child, None)


@contextmanager
def member_of(group: str) -> Iterator[None]:
    """Children that this thread starts can be stopped from another, by the group's name."""
    token = _group.set(group)
    try:
        yield
    finally:
        _group.reset(token)


def stop(group: str) -> None:
    """Kill a group's children, now and whenever it starts more."""
    with _lock:
        _stopped.add(group)
        for child, owner in _running.items():
            if owner == group:
                kill(child)


def stopped(group: str) -> bool:
    return group in _stopped


def wait(child: subprocess.Popen[bytes], seconds: float | None) -> int | None:
    """Its exit status, or None if time ran out. Unlike Popen.wait, it does not poll."""
    if seconds is None:
        return child.wait()
    deadline = time.monotonic() + seconds
    timer = threading.Timer(seconds, kill, [child])
    timer.start()
    try:
        status = child.wait()
        return None if status == -signal.SIGKILL and time.monotonic() >= deadline else status
    finally:
        timer.cancel()


def run(command: Sequence[str], seconds: float, **options: Any) -> tuple[int | None, str]:
    """Its status, as `wait` gives it, and all that it printed."""
    with tempfile.TemporaryFile() as said:
        with start(command, stdout=said, stderr=subprocess.STDOUT, **options) as child:
            status = wait(child, seconds)
        said.seek(0)
        return status, said.read().decode(errors="replace")
