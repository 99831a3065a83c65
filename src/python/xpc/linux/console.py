"""Runs one command under Linux, with the console on our own output and, if asked, input."""

import os
import subprocess
import sys
import tempfile
import termios
import tty
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import replace
from pathlib import Path

from xpc import children, folders, gem5
from xpc.errors import InputError, SimulationError
from xpc.linux.launch import Launch, Outcome
from xpc.linux.machine import CONSOLE

_POLL_SECONDS = 0.05


def show(data: bytes) -> None:
    sys.stdout.buffer.write(data.replace(b"\r", b""))
    sys.stdout.buffer.flush()


@contextmanager
def _keyboard() -> Iterator[int]:
    """The guest echoes and edits lines. Ctrl-C still ends the simulation."""
    keys = os.dup(sys.stdin.fileno())
    before = termios.tcgetattr(keys) if os.isatty(keys) else None
    try:
        if before:
            tty.setcbreak(keys, termios.TCSANOW)
        yield keys
    finally:
        if before:
            termios.tcsetattr(keys, termios.TCSADRAIN, before)
        os.close(keys)


def _simulate(binary: Path, launch: Launch, folder: Path, scratch: Path) -> int:
    (folder / CONSOLE).touch()
    command = launch.command(binary, folder, scratch)
    keys = [launch.keyboard] if launch.keyboard >= 0 else []
    with (
        (folder / folders.LOG).open("wb") as log,
        (folder / CONSOLE).open("rb", buffering=0) as console,
        children.start(
            command, stdout=log, stderr=log, env=gem5.environment(), pass_fds=keys
        ) as child,
    ):
        while child.returncode is None:
            with suppress(subprocess.TimeoutExpired):
                child.wait(_POLL_SECONDS)
            show(console.readall())
        return child.returncode


def run(binary: Path, launch: Launch, payload: bytes, out: Path | None, terminal: bool) -> int:
    """The command's exit status. `out` is a claimed folder for gem5's files, if they are wanted."""
    with tempfile.TemporaryDirectory(prefix="xpc-") as name:
        scratch = Path(name)
        folder = out.absolute() if out else scratch
        (scratch / "payload").write_bytes(payload)
        launch = replace(launch, payload=str(scratch / "payload"))
        if terminal:
            with _keyboard() as keys:
                status = _simulate(binary, replace(launch, keyboard=keys), folder, scratch)
        else:
            status = _simulate(binary, launch, folder, scratch)
        outcome, words = Outcome.read(folder), gem5.last_words(folder / folders.LOG)
    if not outcome and status == 2 and words:
        raise InputError(words.partition("fatal: ")[2])
    if not outcome:
        raise SimulationError(f"the simulator failed: {words or f'exit status {status}'}")
    if outcome.problem:
        raise SimulationError(outcome.problem)
    return outcome.status
