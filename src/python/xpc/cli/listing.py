"""xpc list and xpc params"""

import json

from xpc import machines, params, tables
from xpc.benchmarks import all_benchmarks
from xpc.cli import options as shared
from xpc.errors import choose
from xpc.results import SCHEMA
from xpc.targets import CPUS, DEFAULT_CPU, ISAS, MECHANISMS
from xpc.traces import format as trace_format


def _text(value: object) -> str:
    return ", ".join(value) if isinstance(value, list | tuple) else str(value)


def list_all(as_json: shared.Json = False) -> None:
    """List the benchmarks, mechanisms, CPU models, traces and machines."""
    groups: dict[str, list[dict[str, object]]] = {
        "benchmarks": [
            {"name": b.name, "mechanisms": b.mechanisms, "summary": b.summary}
            for b in all_benchmarks().values()
        ],
        "mechanisms": [
            {"name": m.name, "isas": m.isas, "modes": m.modes, "summary": m.summary}
            for m in MECHANISMS.values()
        ],
        "cpus": [
            {"name": cpu, "gem5": isas, "embedded": [i for i in isas if DEFAULT_CPU[i] == cpu]}
            for cpu, isas in CPUS.items()
        ],
        "traces": [{"name": name} for name in trace_format.shipped()],
        "machines": [{"name": n, "file": str(path)} for n, path in machines.shipped().items()],
    }
    if as_json:
        print(json.dumps({"schema": SCHEMA, **groups}, indent=2))
        return
    for title, items in groups.items():
        tables.show([title, *list(items[0])[1:]], [list(map(_text, i.values())) for i in items])
        print()


def list_params(
    isa: shared.Isa = None,
    machine: shared.Machine = machines.DEFAULT,
    settings: shared.Settings = None,
    as_json: shared.Json = False,
) -> None:
    """List the parameters, with the values that a run would use."""
    chosen = params.parse_all(params.split_assignments(settings or ()))
    usual = params.resolve(params.defaults_on(choose("ISA", isa or ISAS[0], ISAS)))
    values = params.resolve(usual, machines.load(machine), chosen)
    declared = params.PARAMS.values()
    if as_json:
        described = [
            {"name": p.name, "type": p.kind, "unit": p.unit, "range": p.range}
            | {"default": usual[p.name], "value": values[p.name], "meaning": p.meaning}
            for p in declared
        ]
        print(json.dumps({"schema": SCHEMA, "params": described}, indent=2))
    else:
        tables.show(
            ["parameter", "value", "unit", "range", "meaning"],
            [[p.name, p.show(values[p.name]), p.unit, p.range, p.meaning] for p in declared],
        )
