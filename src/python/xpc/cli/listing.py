"""xpc list and xpc params"""

import json

from xpc.analysis import tables
from xpc.base.errors import choose
from xpc.cli import options as shared
from xpc.isas import ISAS
from xpc.results.stored import SCHEMA
from xpc.spec import gem5, machines
from xpc.spec.benchmarks import all_benchmarks
from xpc.spec.catalog import with_extensions
from xpc.spec.targets import CPUS
from xpc.traces import format as trace_format


def _text(value: object) -> str:
    return ", ".join(value) if isinstance(value, list | tuple) else str(value)


def list_all(extensions: shared.Extensions = None, as_json: shared.Json = False) -> None:
    """List the benchmarks, mechanisms, units, CPU models, traces and machines."""
    catalog = with_extensions(extensions)
    groups: dict[str, list[dict[str, object]]] = {
        "benchmarks": [
            {"name": b.name, "mechanisms": b.mechanisms, "summary": b.summary}
            for b in all_benchmarks(catalog).values()
        ],
        "mechanisms": [
            {"name": m.name, "isas": m.isas, "modes": m.modes, "summary": m.summary}
            for m in catalog.mechanisms.values()
        ],
        "units": [
            {
                "name": name,
                "mechanisms": [m.name for m in unit.mechanisms],
                "assumes": " ".join(unit.manifest.assumes.split()),
            }
            for name, unit in catalog.units.items()
        ],
        "cpus": [
            {
                "name": cpu,
                "gem5": isas,
                "embedded": [i for i in isas if cpu in ISAS[i].embedded_cpus],
            }
            for cpu, isas in CPUS.items()
        ],
        "traces": [{"name": name} for name in trace_format.shipped()],
        "machines": [
            {"name": name, "summary": machines.load(name).summary, "file": str(path)}
            for name, path in machines.shipped().items()
        ],
    }
    if as_json:
        print(json.dumps({"schema": SCHEMA, **groups}, indent=2))
        return
    for title, items in groups.items():
        tables.show([title, *list(items[0])[1:]], [list(map(_text, i.values())) for i in items])
        print()


def list_params(
    isa: shared.Isa = None,
    machine: shared.Machine = None,
    settings: shared.Settings = None,
    extensions: shared.Extensions = None,
    as_json: shared.Json = False,
) -> None:
    """List the parameters, with the values that a run would use."""
    catalog = with_extensions(extensions)
    chosen = catalog.parse_all(catalog.split_assignments(settings or ()))
    isa = choose("ISA", isa or machines.load(machine or machines.PLAIN, catalog).isa, ISAS)
    machine = machine or machines.default_for(isa, None, bool(gem5.locate()))
    described, usual = machines.load(machine, catalog), catalog.resolve(catalog.defaults_on(isa))
    values = catalog.resolve(usual, described.values, chosen)
    declared = catalog.params.values()
    if as_json:
        listed = [
            {"name": p.name, "type": p.kind, "unit": p.unit, "range": p.range}
            | {"default": usual[p.name], "value": values[p.name], "meaning": p.meaning}
            for p in declared
        ]
        print(json.dumps({"schema": SCHEMA, "params": listed}, indent=2))
    else:
        tables.show(
            ["parameter", "value", "unit", "range", "meaning"],
            [[p.name, p.show(values[p.name]), p.unit, p.range, p.meaning] for p in declared],
        )
