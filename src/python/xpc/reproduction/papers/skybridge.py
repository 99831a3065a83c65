"""SkyBridge: Fast and Secure Inter-Process Communication for Microkernels (EuroSys 2019)."""

from xpc.reproduction import strays
from xpc.reproduction.amounts import Amount, mean
from xpc.reproduction.evidence import Evidence, Rows
from xpc.reproduction.figures import (
    DESCRIPTION,
    DIAGRAM,
    TIMES,
    Check,
    Claim,
    Figure,
    Measure,
    Paper,
    Step,
    Steps,
    rising,
)
from xpc.spec.catalog import SHIPPED

_SKYLAKE = "Core i7-6700K, seL4 10.0.0"
_THREE = "Core i7-6700K; seL4 10.0.0, Fiasco.OC and Zircon"
_KERNELS = {"sel4": "seL4", "fiasco": "Fiasco.OC", "zircon": "Zircon"}
_OPERATIONS = 512
_VARIANTS = {"Baseline": ("call", "kv"), "Delay": ("sel4", "delay"), "IPC": ("sel4", "kv")}
_MISSES = {
    "L1 instruction": ("l1i_misses", (15, 15, 696)),
    "L1 data": ("l1d_misses", (10624, 10639, 27054)),
    "L2": ("l2_misses", (13237, 13258, 15974)),
    "L3": ("l3_misses", (43, 43, 44)),
    "Instruction TLB": ("itlb_misses", (8, 9, 11)),
    "Data TLB": ("dtlb_misses", (17, 19, 7832)),
}
_NO_WORKLOAD = (
    "The paper gives neither its sizes, its cipher nor its warm-up, so this is not scored."
)


def _variant(e: Evidence, name: str) -> Rows:
    mechanism, region = _VARIANTS[name]
    return e("skybridge-pollution").where(mechanism=mechanism, region=region)


def _table_1() -> Figure:
    def misses(variant: str, counter: str) -> Measure:
        return lambda e: _variant(e, variant).count(counter).named(variant) * _OPERATIONS

    def pollutes(counter: str) -> Steps:
        return lambda e: rising(misses(name, counter)(e) for name in ("Delay", "IPC"))

    return Figure(
        "Table 1",
        "what IPC pollutes",
        _SKYLAKE,
        f"`kv` over `sel4`, for {_OPERATIONS} operations on keys and values of 64 bytes.",
        [
            *(
                Claim(f"{structure}: {name}", paper, misses(name, counter), "misses", _NO_WORKLOAD)
                for structure, (counter, stated) in _MISSES.items()
                for name, paper in zip(_VARIANTS, stated, strict=True)
            ),
        ],
        [
            Check("trend", "IPC misses more than Delay in the L1I", pollutes("l1i_misses")),
            Check("trend", "IPC misses more than Delay in the L1D", pollutes("l1d_misses")),
            Check("trend", "IPC misses more than Delay in the data TLB", pollutes("dtlb_misses")),
            Check(
                "ordering",
                "Baseline, Delay, IPC, from fastest to slowest",
                lambda e: rising(_variant(e, name).cycles().named(name) for name in _VARIANTS),
            ),
        ],
    )


def _figure_7() -> Figure:
    def rows(e: Evidence, mechanism: str) -> Rows:
        return e("skybridge-roundtrip").where(mechanism=mechanism)

    def whole(mechanism: str) -> Measure:
        return lambda e: rows(e, mechanism).cycles()

    def added(mechanism: str) -> Measure:
        return lambda e: e("skybridge-roundtrip").added_by(mechanism)

    def prices(mechanism: str) -> Measure:
        return lambda e: rows(e, mechanism).prices()

    def rest(mechanism: str) -> Measure:
        def measure(e: Evidence) -> Amount:
            left = added(mechanism)(e) - prices(mechanism)(e)
            return Amount(left.value, left.name, left.rows, left.scale, spread=left.spread)

        return measure

    def in_kernel(e: Evidence) -> Amount:
        return rows(e, "sel4").cycles("kernel", "assumed") - prices("sel4")(e)

    def lead(kernel: str) -> Measure:
        return lambda e: added(kernel)(e) / added("skybridge")(e)

    def apart(kernel: str) -> Measure:
        return lambda e: e("skybridge-cross-core").added_by(kernel)

    def lead_apart(kernel: str) -> Measure:
        return lambda e: apart(kernel)(e) / apart("skybridge")(e)

    ranked = ("skybridge", "sel4", "fiasco", "zircon")

    given = "These are our prices, which are taken from this paper."
    no_trace = "We have not recorded Zircon across cores."
    return Figure(
        "Figure 7",
        "an empty round trip",
        _SKYLAKE,
        "With no switch of thread-local storage, and less the cost of `call`. seL4's is twice 493 "
        "cycles, and what the paper calls an improvement of 1.49x is a ratio of 2.49. Its seL4 has "
        "two `swapgs` each way, and our recorded one has none. Our Fiasco.OC is seven years "
        "younger than the paper's, which does not say how it was configured.",
        [
            Claim("SkyBridge", 396, added("skybridge")),
            Claim("Of that, two VMFUNCs", 2 * 134, prices("skybridge"), lacking=given),
            Claim("Of that, the rest", 2 * 64, rest("skybridge")),
            Claim("seL4's fastpath", 2 * 493, added("sel4")),
            Claim(
                "Of that, traps and writes of CR3", 2 * (493 - 98), prices("sel4"), lacking=given
            ),
            Claim(
                "Of that, the rest",
                2 * 98,
                rest("sel4"),
                trials={"With the kernel's paths alone, and not libxpc's stubs": in_kernel},
            ),
            Claim("SkyBridge over seL4", 2.49, lead("sel4"), TIMES),
            Claim("Fiasco.OC", 2717, added("fiasco")),
            Claim("SkyBridge over Fiasco.OC", 6.86, lead("fiasco"), TIMES),
            Claim("Zircon", 8157, added("zircon")),
            Claim("SkyBridge over Zircon", 20.6, lead("zircon"), TIMES),
            Claim("seL4 across cores", 6764, apart("sel4")),
            Claim("SkyBridge over that", 17.08, lead_apart("sel4"), TIMES),
            Claim("Fiasco.OC across cores", 8440, apart("fiasco")),
            Claim("SkyBridge over that", 21.31, lead_apart("fiasco"), TIMES),
            Claim("Zircon across cores", 20099, None, lacking=no_trace),
        ],
        [
            Check(
                "ordering",
                "SkyBridge, seL4, Fiasco.OC, Zircon, from fastest to slowest",
                lambda e: rising(whole(mechanism)(e) for mechanism in ranked),
            )
        ],
        [whole(mechanism) for mechanism in ("call", *ranked)],
        gave_prices=True,
    )


def _ends(e: Evidence, experiment: str = "skybridge-kv", region: str = "kv") -> list[Rows]:
    """The smallest size, and the largest."""
    rows = e(experiment).where(region=region)
    return [rows.where(size=rows.sizes()[end]) for end in (0, -1)]


def _figure_2() -> Figure:
    def bar(name: str, end: int) -> Measure:
        mechanism, region = _VARIANTS.get(name, _VARIANTS["IPC"])
        experiment = "skybridge-kv" if name in _VARIANTS else "skybridge-kv-cross-core"
        return lambda e: _ends(e, experiment, region)[end].of(mechanism).named(name)

    def ordered(end: int, size: str) -> Check:
        return Check(
            "ordering",
            f"{', '.join(bars)}, from fastest to slowest, at {size}",
            lambda e: rising(bar(name, end)(e) for name in bars),
            across=["cores", "kv.delay"],
        )

    bars, sizes = (*_VARIANTS, "IPC across cores"), ("16 B", "1 KiB")
    return Figure(
        "Figure 2",
        "the key-value store over seL4",
        _SKYLAKE,
        "One operation, by the size of its key and its value. The paper's text states no value.",
        [
            Claim(f"{name}, {size}", None, bar(name, end))
            for end, size in enumerate(sizes)
            for name in bars
        ],
        [ordered(end, size) for end, size in enumerate(sizes)],
    )


def _figure_8() -> Figure:
    def gain(end: int) -> Measure:
        return lambda e: _ends(e)[end].speedup("skybridge", "sel4")

    def slowdown(rows: Rows) -> Amount:
        size = SHIPPED.params["size"].show(rows.wanted["size"])
        return rows.speedup("call", "skybridge").named(f"its slowdown at {size}")

    def crossings(e: Evidence) -> Amount:
        return _ends(e)[0].added_by("sel4") / _ends(e)[0].added_by("skybridge")

    return Figure(
        "Figure 8",
        "the key-value store",
        _SKYLAKE,
        "One operation. Small keys and values have 16 bytes, and large ones 1 KiB.",
        [
            Claim("seL4, small", 7929, lambda e: _ends(e)[0].of("sel4"), lacking=_NO_WORKLOAD),
            Claim(
                "SkyBridge, small",
                3512,
                lambda e: _ends(e)[0].of("skybridge"),
                lacking=_NO_WORKLOAD,
            ),
            Claim(
                "SkyBridge over seL4, small",
                7929 / 3512,
                gain(0),
                TIMES,
                trials={"Less the cost of `call`, which has the cipher and the store": crossings},
            ),
            Claim("SkyBridge over seL4, large", None, gain(1), TIMES),
        ],
        [
            Check(
                "ordering",
                "a function call, SkyBridge, seL4, from fastest to slowest, when small",
                lambda e: rising(_ends(e)[0].of(name) for name in ("call", "skybridge", "sel4")),
            ),
            Check(
                "trend",
                "SkyBridge slows a large operation less than a small one",
                lambda e: rising(map(slowdown, reversed(_ends(e)))),
                across=["size"],
            ),
        ],
    )


def _table_4() -> Figure:
    statements = ("insert", "update", "query", "delete")
    # Operations a second, with one server thread, with one on each core, and with SkyBridge.
    stated = {
        "sel4": (
            (4839, 6002, 11251),
            (3944, 4715, 7336),
            (13246, 14025, 18611),
            (4327, 5314, 7339),
        ),
        "fiasco": ((1297, 1685, 5000), (1223, 1557, 4545), (8108, 8257, 15789), (1255, 1607, 4569)),
        "zircon": ((1408, 2468, 7711), (1377, 2360, 6643), (9432, 9536, 17844), (1390, 1390, 7027)),
    }

    def gain(kernel: str, statement: str) -> Measure:
        def measure(e: Evidence) -> Amount:
            rows = e("skybridge-statements").where(region=statement)
            return rows.speedup("skybridge", kernel).named(f"{statement} on {_KERNELS[kernel]}")

        return measure

    def staying(kernel: str, statement: str) -> Measure:
        def measure(e: Evidence) -> Amount:
            apart = e("skybridge-statements-cross-core").where(region=statement).of(kernel)
            return apart / e("skybridge-statements").where(region=statement).of(kernel)

        return measure

    def claims(kernel: str, statement: str, single: int, local: int, direct: int) -> list[Claim]:
        name = f"{_KERNELS[kernel]}, {statement}"
        own = Claim(f"{name}: SkyBridge over MT", direct / local, gain(kernel, statement), TIMES)
        ours = staying(kernel, statement)
        cores = Claim(f"{name}: MT over ST", local / single, ours, TIMES, across=["cores"])
        return [own] if kernel == "zircon" else [own, cores]

    def least(e: Evidence) -> list[Step]:
        writing = [name for name in statements if name != "query"]
        return [Step(gain(k, "query")(e), gain(k, name)(e)) for k in stated for name in writing]

    return Figure(
        "Table 4",
        "SQLite's four statements",
        _THREE,
        "`sqlite` with one client. MT has the servers on its core, and ST on two others, which we "
        "lack for Zircon. The paper's file system is xv6fs, and its throughputs hold more than the "
        "calls, so only their ratios compare. Our SkyBridge is the same under each kernel.",
        [
            claim
            for kernel, lines in stated.items()
            for statement, line in zip(statements, lines, strict=True)
            for claim in claims(kernel, statement, *line)
        ],
        [Check("ordering", "a query gains least", least)],
    )


def _ycsb(number: int, kernel: str, stated: float) -> Figure:
    counts = (1, 2, 4)

    def gain(clients: int) -> Measure:
        def measure(e: Evidence) -> Amount:
            rows = e("skybridge-ycsb").where({"app.clients": clients}, region="ycsb-a")
            return rows.speedup("skybridge", kernel).named(f"the gain with {clients}")

        return measure

    return Figure(
        f"Figure {number}",
        f"YCSB-A by the number of clients, against {_KERNELS[kernel]}",
        _THREE,
        "Each client has a core, a thread of each server on it, and a database of 100 records. The "
        "file system has one lock. The paper has 10,000 records and also eight hardware threads, "
        f"and what it calls a speedup of {stated}x is a ratio of {stated + 1:g}. It does not say "
        "over which kind of server.",
        [
            Claim(
                f"SkyBridge over {_KERNELS[kernel]}, mean",
                stated + 1,
                lambda e: mean(gain(clients)(e) for clients in counts),
                TIMES,
                across=["app.clients"],
            ),
            *(Claim(f"The same, with {clients}", None, gain(clients), TIMES) for clients in counts),
        ],
        [
            Check(
                "ordering",
                "SkyBridge is faster with any number",
                lambda e: [Step(Amount(1, "no lead"), gain(clients)(e)) for clients in counts],
                across=["app.clients"],
            )
        ],
    )


def _table_6() -> Figure:
    stated = {"Nginx": (979, 0), "Apache": (666, 0), "Memcached": (121, 0), "Redis": (729, 0)}
    other = "Ours are other versions, from another compiler."

    def line(name: str, unit: str, paper: int | None) -> Claim:
        what = f"{name}: {'code' if unit == 'KiB' else 'strays'}"
        lacking = "" if paper is None else other
        return Claim(what, paper, lambda e: e(strays.NAME).total(f"{name} {unit}"), unit, lacking)

    return Figure(
        "Table 6",
        "stray bytes of VMFUNC",
        "Its own builds, among some 5,600 programs and modules",
        "`xpc scan` of each program's package in Debian 12 for x86-64, with any modules and tools "
        "in it. The rest are all the packages that these five depend on.",
        [
            line(name, unit, paper)
            for name, values in (stated | {"GIMP": (None, 1), strays.REST: (None, None)}).items()
            for unit, paper in zip(("KiB", "matches"), values, strict=True)
        ],
        [],
    )


PAPER = Paper(
    "skybridge",
    "SkyBridge",
    [
        *(figure() for figure in (_table_1, _table_4, _table_6, _figure_2, _figure_7, _figure_8)),
        _ycsb(9, "sel4", 0.819),
        _ycsb(10, "fiasco", 1.442),
        _ycsb(11, "zircon", 9.593),
    ],
    {
        "Table 2": "Its write of CR3 and its `VMFUNC` are our prices, and its system calls are "
        "mostly those of their traps.",
        "Table 3": DESCRIPTION,
        "Table 5": "It is the cost of the hypervisor to programs that do not use SkyBridge. Ours "
        "puts only those that do under an EPT.",
        "Figure 1": DIAGRAM,
        **dict.fromkeys((f"Figure {number}" for number in (3, 4, 5, 6)), DESCRIPTION),
    },
)
