"""Child processes that never outlive the command that started them."""

import ctypes
import os
import resource
import signal
import subprocess
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from typing import Any

_PR_SET_PDEATHSIG = 1
_prctl = ctypes.CDLL(None).prctl


def _in_child() -> None:
    _prctl(_PR_SET_PDEATHSIG, signal.SIGKILL)
    # Every guest process holds three files open.
    most = resource.getrlimit(resource.RLIMIT_NOFILE)[1]
    resource.setrlimit(resource.RLIMIT_NOFILE, (most, most))
    resource.setrlimit(resource.RLIMIT_CORE, (0, 0))


@contextmanager
def start(command: Sequence[str], **options: Any) -> Iterator["subprocess.Popen[bytes]"]:
    """Leaving the block kills the child, and its own children, if it is still running."""
    with subprocess.Popen(
        command, stdin=subprocess.DEVNULL, start_new_session=True, preexec_fn=_in_child, **options
    ) as child:
        try:
            yield child
        finally:
            if child.poll() is None:
                with suppress(ProcessLookupError):
                    os.killpg(child.pid, signal.SIGKILL)
