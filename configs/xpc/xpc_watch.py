"""Runs a full system until its next request, and notices a panic or a hang on the way."""

from __future__ import annotations

import os
import re
import select
from pathlib import Path
from typing import Any

import _m5.core
import m5

from xpc.linux.machine import CONSOLE

_SLICE_SECONDS = 0.001
_TIME_UP = "simulate() limit reached"
_IDLE_SECONDS = 10.0
_IDLE_INSTRUCTIONS = 5_000_000
"""With no add-on to tell user mode apart: more than an idle kernel runs in that time."""
_KERNEL_INSTRUCTIONS = 500_000_000
_BOOT_INSTRUCTIONS = 2_000_000_000
_PANIC = re.compile(rb"---\[ end (Kernel panic - not syncing: .*?) \]---", re.DOTALL)
_OVERLAP_BYTES = 1024
_KEYS_PER_SLICE = 16
_KEY_WAIT_SECONDS = 0.02
_END_OF_FILE = b"\x04"


class StoppedError(Exception):
    """Linux will come no further."""


class Watch:
    def __init__(self, system: Any, add_on: Any) -> None:
        self._system, self._add_on = system, add_on
        self._cpus = [*system.boot_cpu, *getattr(system, "cpu", ())]
        self._console = Path(m5.options.outdir) / CONSOLE
        self._read = 0
        self._keyboard = -1
        self._progress = self._now()

    def _now(self) -> tuple[int, int, int]:
        total = sum(cpu.totalInsts() for cpu in self._cpus)
        user = self._add_on.user_instructions() if self._add_on else total // _IDLE_INSTRUCTIONS
        return user, total, m5.curTick()

    def attach_keyboard(self, descriptor: int) -> None:
        self._keyboard = descriptor

    def _type(self) -> None:
        """While a person can still type, waiting is no hang."""
        if self._keyboard < 0:
            return
        idle = self._now()[1] == self._progress[1]
        self._progress = self._now()
        if select.select([self._keyboard], [], [], _KEY_WAIT_SECONDS * idle)[0]:
            keys = os.read(self._keyboard, _KEYS_PER_SLICE)
            if not keys:  # the first ends an unfinished line
                keys, self._keyboard = _END_OF_FILE * 2, -1
            self._add_on.getCCObject().type(self._system.terminal.getCCObject(), keys)

    def _check_console(self) -> None:
        if self._console.stat().st_size == self._read:
            return
        with self._console.open("rb") as file:
            file.seek(max(0, self._read - _OVERLAP_BYTES))
            text, self._read = file.read(), file.tell()
        if panic := _PANIC.search(text):
            raise StoppedError(" ".join(panic[1].decode(errors="replace").split()))

    def _check_progress(self, booting: bool) -> None:
        user, total, tick = now = self._now()
        if booting and total > _BOOT_INSTRUCTIONS:
            raise StoppedError(f"init had not started after {_BOOT_INSTRUCTIONS} instructions")
        if user != self._progress[0] or (
            booting and total > self._progress[1] + _IDLE_INSTRUCTIONS
        ):
            self._progress = now
        elif tick - self._progress[2] > m5.ticks.fromSeconds(_IDLE_SECONDS):
            raise StoppedError(f"a hang: no program ran for {_IDLE_SECONDS:g} simulated seconds")
        elif total - self._progress[1] > _KERNEL_INSTRUCTIONS:
            raise StoppedError(
                f"a hang: only the kernel ran for {_KERNEL_INSTRUCTIONS} instructions"
            )

    def next_event(self, booting: bool = False) -> Any:
        while True:
            event = m5.simulate(m5.ticks.fromSeconds(_SLICE_SECONDS))
            _m5.core.setLogLevel(_m5.core.LogLevel.WARN)  # or gem5 would announce every slice
            self._check_console()
            if event.getCause() != _TIME_UP:
                return event
            self._type()
            self._check_progress(booting)
