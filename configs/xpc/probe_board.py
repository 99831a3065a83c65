"""Run by gem5, to tell `xpc` what a user's script makes: probe_board.py SCRIPT OVERRIDES_JSON"""

from __future__ import annotations

import io
import json
import sys
from importlib.machinery import SourceFileLoader
from pathlib import Path
from typing import Any

import m5
from m5 import objects

import xpc_addon
import xpc_system
import xpc_user_board
from xpc.base import digests
from xpc.base.errors import InputError

_MODELS = {
    "HPI": "hpi",
    "Rocket": "rocket",
    "BaseMinorCPU": "minor",
    "BaseO3CPU": "o3",
    "BaseTimingSimpleCPU": "timing",
    "BaseAtomicSimpleCPU": "atomic",
}


def _model(core: Any) -> str:
    for kind in (kind.__name__ for kind in type(core).__mro__ if kind.__name__ in _MODELS):
        return _MODELS[kind]
    raise InputError(f"its CPU, a {core.type}, is of no model that xpc knows")


def _caches(system: Any, core: Any) -> dict[str, list[Any]]:
    ruby = [part for part in system.descendants() if part.type == "RubyCache"]
    if ruby:  # which has no ports to follow
        data = core.dcache_port.peer.simobj.dcache
        code = [cache for cache in ruby if cache.is_icache]
        larger = {int(c.size): c for c in ruby if int(c.size) > int(data.size) and not c.is_icache}
        way = [data, *(larger[size] for size in sorted(larger))]
    else:
        code, way = map(xpc_system.caches_from, (core.icache_port, core.dcache_port))
    return {"l1i": code[:1], "l1d": way[:1], "l2": way[1:2], "l3": way[2:][-1:]}


def _unfit_for_linux(system: Any) -> str:
    kinds = {type(part) for part in system.descendants()}
    if any(issubclass(kind, objects.Platform) for kind in kinds):
        return "it has devices of its own, where xpc's must go"
    peer = system.system_port.peer
    if not peer or not isinstance(peer.simobj, objects.CoherentXBar):
        return "its system_port must be on a classic crossbar, for the devices"
    return "its memory must be one range" * (len(system.mem_ranges) != 1)


def _sources(script: Path, before: set[str]) -> dict[str, str]:
    """The script, and then the files that it has imported."""
    new = (module for name, module in sys.modules.items() if name not in before)
    loaders = (getattr(module, "__loader__", None) for module in new)
    files = (loader.path for loader in loaders if isinstance(loader, SourceFileLoader))
    return {name: digests.of_file(Path(name)) for name in (str(script), *files)}


def describe(script: Path, overrides: dict[str, Any]) -> dict[str, Any]:
    imported = set(sys.modules)
    system = xpc_user_board.load(script, overrides)
    root = xpc_system.root_of(system, full_system=False)
    m5.ticks.fixGlobalFrequency()
    whole = io.StringIO()
    for step in ("adoptOrphanParams", "unproxyParams"):
        for part in root.descendants():
            getattr(part, step)()
    for part in root.descendants():
        part.print_ini(whole)
    cores = xpc_system.cpus_of(system)
    values = {
        "cores": len(cores),
        "clock": xpc_addon.clock_hz(cores[0]),
        "line_size": int(system.cache_line_size),
        "memory.size": sum(int(span.size()) for span in system.mem_ranges),
    }
    for name, caches in _caches(system, cores[0]).items():
        values[f"{name}.size"] = sum(int(cache.size) for cache in caches)
        values.update({f"{name}.assoc": int(cache.assoc) for cache in caches})
    return {
        "sha256": digests.of_bytes(whole.getvalue().encode()),
        "sources": _sources(script, imported),
        "isa": xpc_addon.isa_of(cores[0]),
        "cpu": _model(cores[0]),
        "values": values,
        "unfit_for_linux": _unfit_for_linux(system),
    }


if __name__ == "__m5_main__":
    try:
        facts = describe(Path(sys.argv[1]), json.loads(sys.argv[2]))
    except InputError as error:
        print(f"fatal: {error}", file=sys.stderr)
        sys.exit(2)
    (Path(m5.options.outdir) / "board.json").write_text(json.dumps(facts))
