"""Runs the parts of scripts/benchmark, in a temporary folder. Each prints Markdown."""

import os
import sys
import tempfile

import domains
import engines
import fastcalls
import linux
import simulated
import tooling

from xpc.errors import InputError, choose

PARTS = {
    "roundtrip": simulated.roundtrip,
    "optimisations": simulated.optimisations,
    "table5": simulated.table5,
    "dipc": domains.dipc,
    "apl": domains.apl_cache,
    "crossing": domains.crossing,
    "checking": domains.checking,
    "skybridge": domains.skybridge,
    "replay": simulated.replay_error,
    "linux": linux.mechanisms,
    "surface": linux.surface,
    "fastcalls": fastcalls.calls,
    "fork": fastcalls.forks,
    "boot": linux.boot,
    "first-boot": linux.first_boot,
    "accuracy": engines.accuracy,
    "applications": engines.application_accuracy,
    "speed": engines.speed,
    "memory": engines.memory,
    "unused": engines.unused,
    "unused-linux": engines.unused_under_linux,
    "scaling": tooling.replay_scaling,
    "sweep": tooling.sweeps,
    "compare": tooling.compare,
}

try:
    for name in [choose("part", word, PARTS) for word in sys.argv[1:]] or PARTS:
        with tempfile.TemporaryDirectory() as folder:
            os.chdir(folder)
            print(f"\n## {name}\n", flush=True)
            PARTS[name]()
except InputError as error:
    sys.exit(f"benchmark: {error}")
