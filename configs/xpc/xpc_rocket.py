"""Rocket, made of gem5's Minor. docs/machines.md has the sources of its figures."""

from __future__ import annotations

import re
from typing import Any

from m5 import objects

_UNITS = (  # The classes that each serves, its latency, and whether it is pipelined
    ("IntAlu", 1, True),
    ("IntMult", 5, False),
    ("IntDiv|FloatDiv|FloatSqrt", 33, False),
    ("(Float)?Mem(Read|Write)", 1, True),
    ("Float.*", 4, True),
    ("(?!No_OpClass).*", 1, True),
)
_COUNTERS, _RETURN_STACK = 512, 6


def _units() -> Any:
    left, units = list(objects.OpClass.vals), []
    for pattern, latency, pipelined in _UNITS:
        own = [name for name in left if re.fullmatch(pattern, name)]
        left = [name for name in left if name not in own]
        unit = objects.MinorFU(opClasses=objects.minorMakeOpClassSet(own), opLat=latency)
        unit.issueLat = 1 if pipelined else latency
        if "MemRead" in own:
            unit.timings = [objects.MinorFUTiming(srcRegsRelativeLats=[0], extraAssumedLat=1)]
        units.append(unit)
    return objects.MinorFUPool(funcUnits=units)


def _predictor() -> Any:
    """Rocket's fetch works a direct target out itself, so the target buffer stays large."""
    counters = objects.LocalBP(localPredictorSize=2 * _COUNTERS)
    apart = "conditionalBranchPred" in objects.BranchPredictor._params  # from v25.1
    whole = objects.BranchPredictor(conditionalBranchPred=counters) if apart else counters
    whole.ras = objects.ReturnAddrStack(numEntries=_RETURN_STACK)
    whole.indirectBranchPred = objects.NULL
    return whole


class Rocket(objects.RiscvMinorCPU):  # type: ignore[misc]
    """Its front end stays two wide. That hides the bubbles which Minor has after a predicted
    jump, and Rocket has not. So does its commit, of which an access takes two places."""

    executeIssueLimit = 1
    executeFuncUnits = _units()
    branchPred = _predictor()
