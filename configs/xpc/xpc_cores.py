"""The cores that xpc's parameters describe, made of gem5's CPU models."""

from __future__ import annotations

import importlib.util
import re
from functools import lru_cache
from typing import Any

from m5 import objects

import xpc_addon
from xpc.base.errors import InputError
from xpc.isas import ISAS
from xpc.spec.core_params import PREDICTORS
from xpc.spec.params import Values

_O3_WIDTHS = ("decodeWidth", "renameWidth", "dispatchWidth", "commitWidth")
_MINOR_WIDTHS = ("decodeInputWidth", "executeInputWidth", "executeIssueLimit", "executeCommitLimit")
_SPARE_REGISTERS = 64
"""For the architectural ones, beside one for each entry of the reorder buffer."""
_BTB_WAYS = 4
_MODELS = {
    "minor": "MinorCPU",
    "o3": "O3CPU",
    "timing": "TimingSimpleCPU",
    "atomic": "AtomicSimpleCPU",
    "boot": "NonCachingSimpleCPU",
}


@lru_cache(maxsize=None)
def _hpi() -> Any:
    """HPI is one of gem5's scripts, and not part of its binary."""
    path = xpc_addon.this_gem5().source / "configs/common/cores/arm/HPI.py"
    spec = importlib.util.spec_from_file_location("HPI", path)
    if not path.is_file() or not spec or not spec.loader:
        raise InputError(f"the CPU hpi needs {path}, which is missing")
    module = importlib.util.module_from_spec(spec)
    spec.loader.exec_module(module)
    return module.HPI


def cpu_class(isa: str, cpu: str) -> Any:
    if cpu == "rocket":
        return importlib.import_module("xpc_rocket").Rocket
    return _hpi() if cpu == "hpi" else getattr(objects, ISAS[isa].gem5 + _MODELS[cpu])


def _serve_all_simd(core: Any) -> None:
    """HPI has no unit for AES, SHA or, from v25.1, CRC32, and would wait for one for ever."""
    units = core.executeFuncUnits.funcUnits
    served = [[str(kind.opClass) for kind in unit.opClasses.opClasses] for unit in units]
    lacking = [
        name
        for name in objects.OpClass.vals
        if re.fullmatch("Simd.*(?<!Load)(?<!Store)", name) and not any(name in s for s in served)
    ]
    for unit, names in zip(units, served):
        if "SimdAlu" in names:
            unit.opClasses = objects.minorMakeOpClassSet(names + lacking)


def _set(owner: Any, value: object, *names: str) -> None:
    for name in names if value else ():
        setattr(owner, name, value)


def _at_least(owner: Any, value: int, *names: str) -> None:
    for name in (name for name in names if int(getattr(owner, name)) < value):
        setattr(owner, name, value)


def _shape_units(pool: Any, shape: dict[str, Any]) -> None:
    loads, stores = shape["load_ports"], shape["store_ports"]
    units = {unit.__class__.__name__: unit for unit in pool.FUList}
    _set(units.get("IntALU"), shape["alus"], "count")
    if loads or stores:
        either = int(units["RdWrPort"].count)
        units["RdWrPort"].count = 0
        units["ReadPort"].count, units["WritePort"].count = loads or either, stores or either
    for op in (op for unit in pool.FUList for op in unit.opList):
        if re.search("MemRead$|Load$", str(op.opClass)):
            _set(op, shape["load_cycles"], "opLat")


def _shape_o3(core: Any, shape: dict[str, Any]) -> None:
    _set(core, shape["width"], *_O3_WIDTHS)
    _at_least(core, shape["width"], "fetchWidth", "issueWidth")
    _set(core, shape["issue_width"], "issueWidth")
    _at_least(core, int(core.issueWidth), "wbWidth")
    if stages := shape["front_end"]:
        core.fetchToDecodeDelay = (
            stages - int(core.decodeToRenameDelay) - int(core.renameToIEWDelay)
        )
        _at_least(core, stages, "backComSize", "forwardComSize")
    _set(core, shape["rob"], "numROBEntries")
    registers = ("numPhysIntRegs", "numPhysFloatRegs", "numPhysVecRegs")
    _at_least(core, shape["rob"] + _SPARE_REGISTERS, *registers)
    _set(core, shape["load_queue"], "LQEntries")
    _set(core, shape["store_queue"], "SQEntries")
    split = "instQueues" in core._params  # from v25.1
    queue = core.instQueues[0] if split else core
    _set(queue, shape["issue_queue"], "numEntries" if split else "numIQEntries")
    _shape_units(queue.fuPool, shape)


def _shape_predictor(core: Any, shape: dict[str, Any]) -> None:
    if kind := PREDICTORS[shape["predictor"]]:
        old = core.branchPred
        if "conditionalBranchPred" in old._params:  # from v25.1
            old.conditionalBranchPred = getattr(objects, kind)()
        else:
            kept = {"btb": old.btb, "ras": old.ras}
            for part in kept.values():
                part.clear_parent(old)
            core.branchPred = getattr(objects, kind)(**kept)
    btb = core.branchPred.btb
    _set(btb, shape["btb"], "numEntries")
    if shape["btb"] and "associativity" in btb._params:  # from v24.1
        btb.associativity = shape.get("btb_ways", _BTB_WAYS)
    _set(core.branchPred.ras, shape["return_stack"], "numEntries")


def make_cores(isa: str, cpu: str, values: Values, **more: object) -> list[Any]:
    shape = {n[len("core.") :]: value for n, value in values.items() if n.startswith("core.")}
    cores = [cpu_class(isa, cpu)(cpu_id=core, **more) for core in range(int(values["cores"]))]
    for core in cores:
        if cpu == "o3":
            core.fetchBufferSize = min(int(core.fetchBufferSize), int(values["line_size"]))
            _shape_o3(core, shape)
        if cpu == "hpi":
            _serve_all_simd(core)
        if cpu in ("minor", "hpi", "rocket"):
            _set(core, shape["width"], *_MINOR_WIDTHS)
        if cpu in ("o3", "minor", "hpi", "rocket"):
            _shape_predictor(core, shape)
        core.createThreads()
        xpc_addon.rules_of(isa).complete_core(core, cpu, values)
    return cores
