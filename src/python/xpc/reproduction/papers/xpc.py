"""XPC: Architectural Support for Secure and Efficient Cross Process Call (ISCA 2019)."""

from collections.abc import Callable, Mapping
from operator import attrgetter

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
    falling,
    rising,
)
from xpc.spec.catalog import SHIPPED
from xpc.spec.params import KiB, MiB

_FPGA = "RISC-V Rocket on an FPGA"
_AS_THE_FPGA = (
    "XPC is `xpc-bare`. As on the FPGA, the TLB is untagged and the link stack does not block."
)
_ZIRCON = "The lines over Zircon are from AArch64 on `isca19`, since it has no trace for RISC-V."
_NO_WALKS = "Without the part `tlb` on either side"
_SIZES = ("size",)
_OURS = "xpc-bare"
_BARE, _BARE_ON_ARM = "xpc-instructions", "xpc-instructions-arm"
_REFILL = "refill_cycles"
_WORKLOADS = "abcdef"


def _instruction(name: str, experiment: str) -> Measure:
    return lambda e: e(experiment).where(region=name).less(_REFILL)


def _bare(name: str, paper: int, experiment: str, trials: Mapping[str, Measure]) -> list[Claim]:
    def whole(e: Evidence) -> Amount:
        return e(experiment).where(region=name).cycles()

    return [
        Claim(f"`{name}`", paper, _instruction(name, experiment), trials=trials),
        Claim(f"`{name}`, with the refill", None, whole),
    ]


def _oneway(e: Evidence, tagged: bool) -> Rows:
    return e("xpc-oneway" + "-tagged" * tagged).where(region="call")


def _table_1() -> Figure:
    stated = {"trap": 107, "logic": 212, "switch": 146, "restore": 199, "all": 664}

    def phase(name: str) -> Measure:
        return lambda e: e("xpc-fastpath").where(region=name).cycles()

    def long(e: Evidence, tagged: bool = False) -> Rows:
        return _oneway(e, tagged).where(mechanism="sel4", size=4 * KiB)

    def of_long(what: str, paper: int, *parts: str) -> Claim:
        trials = {"With a tagged TLB": lambda e: long(e, tagged=True).cycles(*parts)}
        return Claim(f"4 KiB: {what}", paper, lambda e: long(e).cycles(*parts), trials=trials)

    cheapest_first = sorted(stated, key=stated.__getitem__)[:-1]
    return Figure(
        "Table 1",
        "one way through seL4's fastpath",
        _FPGA,
        "The phases are those of the recorded path, replayed warm. The 4 KiB lines are `oneway`'s.",
        [
            *(Claim(f"0 B: {name}", paper, phase(name)) for name, paper in stated.items()),
            of_long("message transfer", 4010, "transfer"),
            of_long("all", 4804),
        ],
        [
            Check(
                "ordering",
                f"{', '.join(cheapest_first)}, from cheapest to dearest",
                lambda e: rising(phase(name)(e) for name in cheapest_first),
            ),
            Check(
                "trend",
                "at 4 KiB the transfer is most of the cost",
                lambda e: [
                    Step(
                        long(e).without("transfer").named("the rest"),
                        long(e).cycles("transfer").named("the transfer"),
                    )
                ],
            ),
        ],
    )


def _table_3() -> Figure:
    stated = {"swapseg": 11, "xcall": 18, "xret": 23}
    return Figure(
        "Table 3",
        "the instructions",
        _FPGA,
        "The link stack does not block. Ours end as they retire, before the pipeline's refill, "
        "and have a tagged TLB so that no walk is among their cycles.",
        [claim for name, paper in stated.items() for claim in _bare(name, paper, _BARE, {})],
        [
            Check(
                "ordering",
                "`swapseg`, `xcall`, `xret`, from cheapest to dearest",
                lambda e: rising(_instruction(name, _BARE)(e) for name in stated),
            )
        ],
    )


def _table_5() -> Figure:
    paths = {"xcall": "call", "xret": "reply-recv"}

    def logic(path: str) -> Measure:
        wanted = {"benchmark": f"sel4-arm-{path}", "region": "logic"}
        return lambda e: e("xpc-fastpath-arm").where(wanted).cycles()

    def bare(name: str, paper: int) -> list[Claim]:
        trials = {"With L1 caches of one cycle": _instruction(name, "xpc-instructions-l1")}
        return _bare(name, paper, _BARE_ON_ARM, trials)

    return Figure(
        "Table 5",
        "the IPC logic alone",
        "gem5, arm hpi",
        "Neither side has the 58 cycles that the paper adds for an untagged TLB. seL4's logic has "
        "no refill of the pipeline, so our instructions are scored without theirs.",
        [
            Claim("seL4, call", 66, logic("call")),
            Claim("seL4, reply", 79, logic("reply-recv")),
            *bare("xcall", 7),
            *bare("xret", 10),
        ],
        [
            Check(
                "ordering",
                "XPC is cheaper than seL4, each way",
                lambda e: [
                    Step(_instruction(name, _BARE_ON_ARM)(e), logic(path)(e))
                    for name, path in paths.items()
                ],
            )
        ],
    )


def _figure_1() -> Figure:
    ipc = ("kernel", "trampoline", "transfer", "assumed")

    def rows(e: Evidence, name: str) -> Rows:
        return e("xpc-sqlite").where(mechanism="sel4", region=f"ycsb-{name}")

    def whole(name: str) -> Measure:
        return lambda e: rows(e, name).cycles().named(f"YCSB-{name.upper()}")

    def in_ipc(e: Evidence, name: str, *more: str) -> Amount:
        return rows(e, name).share(rows(e, name).cycles(*ipc, *more))

    def moving(e: Evidence, name: str) -> Amount:
        return rows(e, name).cycles("transfer") / rows(e, name).cycles(*ipc) * 100

    def extreme(pick: Callable[..., Amount], share: Callable[..., Amount], *more: str) -> Measure:
        return lambda e: pick((share(e, n, *more) for n in _WORKLOADS), key=attrgetter("value"))

    def share(what: str, paper: int, pick: Callable[..., Amount]) -> Claim:
        trials = {"With the part `tlb` as IPC's": extreme(pick, in_ipc, "tlb")}
        return Claim(f"Time in IPC, {what}", paper, extreme(pick, in_ipc), "%", trials=trials)

    return Figure(
        "Figure 1",
        "SQLite's time in seL4's IPC",
        _FPGA,
        "YCSB A to F. IPC is the parts `kernel`, `trampoline`, `transfer` and `assumed`, and the "
        "TLB is untagged. No row has the time by the size of message, so (b) has only its totals.",
        [
            share("least", 18, min),
            share("most", 39, max),
            Claim("Of that, message transfer: YCSB-E", 58.7, lambda e: moving(e, "e"), "%"),
            Claim("The same, least", 45.6, extreme(min, moving), "%"),
            Claim("The same, most", 66.4, extreme(max, moving), "%"),
        ],
        [],
        [whole(name) for name in _WORKLOADS],
    )


_STEPS = (
    "full context",
    "partial context",
    "tagged TLB",
    "non-blocking link stack",
    "engine cache",
)


def _step(e: Evidence, step: int, way: str = "call") -> Rows:
    """Figure 5's configurations, each of which adds to the one before."""
    context, engine = (e(f"xpc-{name}").where(region=way) for name in ("context", "engine"))
    return [
        context.where({"xpc.context": "full", "tlb.tagged": False}),
        context.where({"xpc.context": "partial", "tlb.tagged": False}),
        context.where({"xpc.context": "partial", "tlb.tagged": True}),
        engine.where({"xpc.engine_cache": 0}),
        engine.where({"xpc.engine_cache": 1}),
    ][step]


def _figure_5() -> Figure:
    def part(step: int, *parts: str) -> Measure:
        return lambda e: _step(e, step).cycles(*parts).named("It")

    def unrefilled(step: int, *parts: str) -> Measure:
        return lambda e: _step(e, step).less(_REFILL, "instruction", *parts).named("It")

    def totals(e: Evidence, step: int) -> list[Amount]:
        names = (f"without the {_STEPS[step]}", "with it")
        return [_step(e, step - 1 + n).cycles().named(name) for n, name in enumerate(names)]

    def across(step: int) -> list[str]:
        return ["tlb.tagged"] if _STEPS[step] == "tagged TLB" else []

    def saved(step: int, paper: int) -> Claim:
        def saving(e: Evidence) -> Amount:
            before, after = totals(e, step)
            return (before - after).named("The saving")

        return Claim(f"Saved by the {_STEPS[step]}", paper, saving, across=across(step))

    def faster(step: int) -> Check:
        statement = f"the {_STEPS[step]} makes a call faster"
        return Check("ordering", statement, lambda e: falling(totals(e, step)), across=across(step))

    return Figure(
        "Figure 5",
        "the optimisations",
        _FPGA,
        "From the client's call to the start of the handler. Each optimisation adds to those "
        "before it. Ours is `xpc-bare`, and `xcall` is the part `instruction` without the refill.",
        [
            Claim("Trampoline, full context", 76, part(0, "trampoline")),
            Claim("Trampoline, partial context", 15, part(1, "trampoline")),
            saved(2, 40),
            Claim("`xcall`, not optimised", 34, unrefilled(2)),
            saved(3, 16),
            saved(4, 12),
            Claim("`xcall`, optimised", 6, unrefilled(4)),
            Claim("Trampoline and `xcall`, optimised", 21, unrefilled(4, "trampoline")),
        ],
        [faster(step) for step in range(1, len(_STEPS))],
    )


def _speedups(
    rows: Rows, *without: str, kernel: str = "sel4", theirs: Rows | None = None
) -> list[Amount]:
    """XPC over a kernel, by size. That one's rows may be another experiment's."""
    return [
        (
            (theirs or rows).where(size=size).of(kernel, *without)
            / rows.where(size=size).of(_OURS, *without)
        ).named(f"the lead at {SHIPPED.params['size'].show(size)}")
        for size in rows.sizes()
    ]


def _against(e: Evidence, experiment: str, kernel: str) -> Rows:
    return e(experiment + "-zircon" * (kernel == "zircon"))


def _figure_6() -> Figure:
    def speedup(what: str, paper: int, size: int) -> Claim:
        def measure(tagged: bool) -> Measure:
            return lambda e: _oneway(e, tagged).where(size=size).speedup(_OURS, "sel4")

        trials = {"With a tagged TLB": measure(True)}
        return Claim(f"XPC over seL4, {what}", paper, measure(False), TIMES, trials=trials)

    def faster(e: Evidence) -> list[Step]:
        each = [_oneway(e, False).where(size=size) for size in _oneway(e, False).sizes()]
        return [Step(rows.of(_OURS), rows.of("sel4")) for rows in each]

    def apart(size: int) -> Measure:
        return lambda e: e("xpc-cross-core").where(size=size).speedup(_OURS, "sel4")

    return Figure(
        "Figure 6",
        "a one-way call, by size",
        _FPGA,
        f"{_AS_THE_FPGA} The lines across cores are of round trips, over seL4. `rocket` has no "
        f"price for an IPI, so it arrives at once. {_ZIRCON}",
        [
            speedup("0 B", 5, 0),
            speedup("4 KiB", 37, 4 * KiB),
            Claim(
                "XPC over Zircon, small",
                60,
                lambda e: e("xpc-oneway-zircon").where(region="call").speedup(_OURS, "zircon"),
                TIMES,
            ),
            Claim("Across cores, small", 81, apart(0), TIMES),
            Claim("Across cores, 4 KiB", 141, apart(4 * KiB), TIMES),
        ],
        [
            Check("ordering", "XPC is faster at every size", faster, across=_SIZES),
            Check(
                "trend",
                "its lead grows with the size",
                lambda e: rising(_speedups(_oneway(e, False))),
                across=_SIZES,
            ),
        ],
    )


def _figure_7() -> Figure:
    systems = {"one copy": "xpc-fs", "two copies": "xpc-fs-two-copies"}

    def files(region: str, system: str, *without: str) -> Measure:
        def measure(e: Evidence) -> Amount:
            ours, theirs = (e(name).where(region=region) for name in ("xpc-fs", systems[system]))
            return mean(_speedups(ours, *without, theirs=theirs)).named(f"{region}, {system}")

        return measure

    def ordered(e: Evidence) -> list[Step]:
        return [
            step
            for region in ("read", "write")
            for step in rising([Amount(1, "no lead"), *(files(region, s)(e) for s in systems)])
        ]

    def tcp(e: Evidence, kernel: str = "zircon") -> list[Amount]:
        return _speedups(_against(e, "xpc-tcp", kernel), kernel=kernel)

    def over_zircon(region: str) -> Measure:
        return lambda e: mean(_speedups(e("xpc-fs-zircon").where(region=region), kernel="zircon"))

    return Figure(
        "Figure 7",
        "the file system and TCP",
        _FPGA,
        f"{_AS_THE_FPGA} Means are over the buffer sizes. The paper does not say which of its "
        f"two seL4 systems its means are against, so both are here. {_ZIRCON}",
        [
            *(
                Claim(
                    f"{region.capitalize()}: XPC over seL4, {system}",
                    stated,
                    files(region, system),
                    TIMES,
                    trials={_NO_WALKS: files(region, system, "tlb")},
                    across=_SIZES,
                )
                for region, stated in (("read", 3.8), ("write", 3.0))
                for system in systems
            ),
            Claim("Read: XPC over Zircon", 7.8, over_zircon("read"), TIMES, across=_SIZES),
            Claim("Write: XPC over Zircon", 13.2, over_zircon("write"), TIMES, across=_SIZES),
            Claim("TCP: XPC over Zircon", 6, lambda e: mean(tcp(e)), TIMES, across=_SIZES),
            Claim("The same, small buffers", 8, lambda e: tcp(e)[0], TIMES),
            Claim("TCP: XPC over seL4", None, lambda e: mean(tcp(e, "sel4")), TIMES, across=_SIZES),
            Claim("The same, small buffers", None, lambda e: tcp(e, "sel4")[0], TIMES),
        ],
        [
            Check(
                "ordering",
                "XPC, seL4 with one copy, seL4 with two, from fastest to slowest",
                ordered,
                across=_SIZES,
            ),
            Check(
                "trend",
                "XPC's lead over Zircon on TCP is less with large buffers than with small",
                lambda e: [Step(tcp(e)[-1], tcp(e)[0])],
                across=_SIZES,
            ),
        ],
    )


def _figure_8() -> Figure:
    def ycsb(name: str, *without: str, kernel: str = "sel4") -> Measure:
        def measure(e: Evidence) -> Amount:
            rows = _against(e, "xpc-sqlite", kernel).where(region=f"ycsb-{name}")
            return rows.speedup(_OURS, kernel, *without).named(f"YCSB-{name.upper()}")

        return measure

    def sqlite(*without: str, kernel: str = "sel4") -> Measure:
        return lambda e: mean(ycsb(name, *without, kernel=kernel)(e) for name in _WORKLOADS)

    def below(statement: str, lower: str, higher: str) -> Check:
        return Check(
            "ordering",
            statement,
            lambda e: [Step(ycsb(low)(e), ycsb(high)(e)) for low in lower for high in higher],
        )

    def web(encrypt: bool, kernel: str = "zircon") -> Measure:
        def measure(e: Evidence) -> Amount:
            rows = _against(e, "xpc-http", kernel).where({"http.encrypt": encrypt})
            each = _speedups(rows, kernel=kernel)
            return mean(each).named("encrypted" if encrypt else "plain")

        return measure

    return Figure(
        "Figure 8",
        "SQLite and the web server",
        _FPGA,
        f"{_AS_THE_FPGA} seL4 makes one copy. The paper's web server is lwIP's. Ours is our own, "
        f"and its requests and responses go through lwIP's TCP and the loopback device. {_ZIRCON}",
        [
            Claim(
                "SQLite: XPC over seL4, mean",
                1.6,
                sqlite(),
                TIMES,
                trials={_NO_WALKS: sqlite("tlb")},
            ),
            *(Claim(f"The same, YCSB-{n.upper()}", None, ycsb(n), TIMES) for n in _WORKLOADS),
            Claim("SQLite: XPC over Zircon, mean", 2.08, sqlite(kernel="zircon"), TIMES),
            Claim("HTTP: XPC over Zircon", 12, web(False), TIMES, across=_SIZES),
            Claim("The same, encrypted", 10, web(True), TIMES, across=_SIZES),
            Claim("HTTP: XPC over seL4", None, web(False, "sel4"), TIMES, across=_SIZES),
            Claim("The same, encrypted", None, web(True, "sel4"), TIMES, across=_SIZES),
        ],
        [
            below("YCSB-A and F gain most", "bcde", "af"),
            below("YCSB-C gains least", "c", "abdef"),
            Check(
                "trend",
                "encryption lessens the gain",
                lambda e: [Step(web(True)(e), web(False)(e))],
                across=[*_SIZES, "http.encrypt"],
            ),
        ],
    )


def _figure_9() -> Figure:
    stated = {
        "Buffer, 2 KiB": (46.2, "xpc-surface", 2 * KiB),
        "Buffer, 16 KiB": (30.2, "xpc-surface", 16 * KiB),
        "Shared memory, 4 KiB": (54.2, "xpc-surface-shared", 4 * KiB),
        "Shared memory, 32 MiB": (2.8, "xpc-surface-large", 32 * MiB),
    }

    def speedup(what: str, *without: str) -> Measure:
        _, name, size = stated[what]
        return lambda e: (
            e(name).where(size=size).speedup("binder-xpc", "binder", *without).named(what.lower())
        )

    def faster(statement: str, cases: list[str]) -> Check:
        return Check(
            "ordering",
            statement,
            lambda e: [Step(Amount(1, "no lead"), speedup(what)(e)) for what in cases],
            across=[*_SIZES, "bench.surface"],
        )

    *small, large = stated

    def ashmem(what: str, paper: float) -> Claim:
        _, name, size = stated[what]
        return Claim(
            f"Ashmem-XPC over Binder, {what.partition(', ')[2]}",
            paper,
            lambda e: e(name).where(size=size).speedup("ashmem-xpc", "binder"),
            TIMES,
        )

    return Figure(
        "Figure 9",
        "Binder",
        f"{_FPGA}, Linux 4.15",
        "A line is Binder-XPC over Binder, unless it says otherwise. The paper states times but no "
        "clock, so only ratios compare. Ours are Android 10's libbinder on Linux's driver.",
        [
            *(
                Claim(
                    what,
                    paper,
                    speedup(what),
                    TIMES,
                    trials={
                        "Without the parts `transfer` and `other`, which have the surface's own "
                        "work": speedup(what, "transfer", "other")
                    },
                )
                for what, (paper, _, _) in stated.items()
            ),
            ashmem(small[-1], 1.6),
            ashmem(large, 2.8),
        ],
        [
            faster("Binder-XPC is faster, up to 16 KiB", small),
            faster("Binder-XPC is faster at 32 MiB", [large]),
            Check(
                "trend",
                "its lead falls as the buffer grows",
                lambda e: falling(speedup(what)(e) for what in small[:2]),
                across=_SIZES,
            ),
        ],
    )


_TABLES = (_table_1, _table_3, _table_5)
_FIGURES = (_figure_1, _figure_5, _figure_6, _figure_7, _figure_8, _figure_9)
PAPER = Paper(
    "xpc",
    "XPC",
    [figure() for figure in (*_TABLES, *_FIGURES)],
    {
        "Table 2": DESCRIPTION,
        "Table 4": "It is an input: the machine `isca19`.",
        "Table 6": "It is the engine's area on an FPGA, which `xpc area` sets beside ours.",
        "Table 7": DESCRIPTION,
        **dict.fromkeys((f"Figure {number}" for number in (2, 3, 4, 10)), DIAGRAM),
    },
)
