"""The parts of scripts/benchmark. Each prints Markdown tables."""

import areas
import domains
import engines
import errors
import fastcalls
import hardware
import linux
import live
import simulated
import skipping
import tooling

SIMULATED = {
    "applications": errors.applications,
    "linux": linux.mechanisms,
    "accuracy": errors.programs,
    "machines": errors.on_machines,
    "micro": errors.micro,
    "cores": errors.several_cores,
    "predictions": hardware.predictions,
    "calibration": hardware.calibration,
    "apl": domains.apl_cache,
    "fastcalls": fastcalls.calls,
    "dipc": domains.dipc,
    "replay": simulated.replay_error,
    "roundtrip": simulated.roundtrip,
    "optimisations": simulated.optimisations,
    "table5": simulated.table5,
    "fork": fastcalls.forks,
    "skybridge": domains.skybridge,
    "crossing": domains.crossing,
}
"""The same on every host. The longest are first."""
COUNTED = {
    "unused": engines.unused,
    "unused-linux": engines.unused_under_linux,
    "checking": domains.checking,
}
"""Host instructions, which other work does not disturb."""
TIMED_ON_GEM5 = {
    "boot": linux.boot,
    "first-boot": linux.first_boot,
    "speed": engines.speed,
    "long": skipping.long,
}
TIMED_WITHOUT_GEM5 = {
    "waiting": tooling.waiting,
    "memory": engines.memory,
    "scaling": tooling.replay_scaling,
    "sweep": tooling.sweeps,
    "compare": tooling.compare,
}
TIMED = TIMED_ON_GEM5 | TIMED_WITHOUT_GEM5
"""These need the host to themselves."""
WITH_OTHERS_CODE = {"live": live.error, "embench": errors.embench}
"""Simulated too, but run only when they are named."""
SYNTHESISED = {"area": areas.cells}
WITHOUT_GEM5 = TIMED_WITHOUT_GEM5 | SYNTHESISED
ALL = SIMULATED | COUNTED | TIMED | WITH_OTHERS_CODE | SYNTHESISED
