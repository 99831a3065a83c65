"""XPC: Architectural Support for Secure and Efficient Cross Process Call (ISCA 2019)."""

from statistics import fmean

from xpc.params import KiB, MiB
from xpc.reproduction.evidence import Evidence, Rows
from xpc.reproduction.figures import TIMES, Check, Claim, Figure, Measure, Paper, falling, rising

_FPGA = "RISC-V Rocket on an FPGA"
_AS_THE_FPGA = "As on the FPGA, the TLB is untagged and the link stack does not block."
_ZIRCON = "We have no Zircon."
_REFILL = (
    "Ours runs to the retirement of the next instruction, so it has 10 to 15 cycles of pipeline "
    "refill, and its table reads go through an L1 that takes 3 cycles."
)
_WALKS = (
    "After each flush HPI walks four levels of page table through a 13-cycle L2, for every page "
    "of code and data that it touches. The paper's whole penalty is about 40 cycles."
)
_COPIES = (
    "AArch64 copies 16 bytes with a load and a store, and Rocket 8. So seL4's copies cost less "
    "here than the cycle for each byte of the paper's Table 1."
)


def _phase(trace: str, phase: str) -> Measure:
    return lambda e: e("xpc-fastpath").where(benchmark=f"sel4-arm-{trace}", region=phase).cycles()


def _instruction(name: str, blocking: bool) -> Measure:
    wanted = {"xpc.nonblocking_link_stack": not blocking}
    return lambda e: e("xpc-instructions").where(wanted, region=name).cycles()


def _oneway(e: Evidence, tagged: bool = False) -> Rows:
    return e("xpc-oneway").where({"tlb.tagged": tagged}, region="call")


def _table_1() -> Figure:
    other = (
        "HPI issues two instructions in a cycle and saves two registers with one, where Rocket "
        "has one of each. The release of seL4 differs too, and the paper gives no counts."
    )
    stated = {"trap": 107, "logic": 212, "switch": 146, "restore": 199, "all": 664}

    def long(e: Evidence) -> Rows:
        return _oneway(e).where(mechanism="sel4", size=4 * KiB)

    return Figure(
        "Table 1",
        "one way through seL4's fastpath",
        _FPGA,
        "The phases are those of the recorded path, replayed warm. The 4 KiB lines are `oneway`'s.",
        [
            *(
                Claim(f"0 B: {name}", cycles, _phase("call", name), if_lower=other)
                for name, cycles in stated.items()
            ),
            Claim(
                "4 KiB: message transfer",
                4010,
                lambda e: long(e).cycles("transfer"),
                if_lower=_COPIES,
            ),
            Claim("4 KiB: all", 4804, lambda e: long(e).cycles(), if_lower=_COPIES),
        ],
        [
            Check(
                "ordering",
                "trap, switch, restore, logic, from cheapest to dearest",
                lambda e: rising(
                    _phase("call", n)(e) for n in sorted(stated, key=stated.__getitem__)
                ),
                other,
            ),
            Check(
                "trend",
                "at 4 KiB the transfer is most of the cost",
                lambda e: long(e).cycles("transfer") > long(e).cycles() / 2,
            ),
        ],
    )


def _table_3() -> Figure:
    stated = {"swapseg": 11, "xcall": 18, "xret": 23}
    return Figure(
        "Table 3",
        "the instructions",
        _FPGA,
        "The link stack does not block.",
        [
            Claim(f"`{name}`", cycles, _instruction(name, False), if_higher=_REFILL)
            for name, cycles in stated.items()
        ],
        [
            Check(
                "ordering",
                "`swapseg`, `xcall`, `xret`, from cheapest to dearest",
                lambda e: rising(_instruction(name, False)(e) for name in stated),
                "`xcall` reads a capability and an x-entry, and then pushes a record. `xret` only "
                "reads that record, with loads that overlap.",
            )
        ],
    )


def _table_5() -> Figure:
    logic = [_phase("call", "logic"), _phase("reply-recv", "logic")]
    bare = [_instruction("xcall", True), _instruction("xret", True)]
    longer = (
        "Our logic phases are 93 and 109 instructions of seL4 16.0.0. The paper gives no release "
        "or count for its own trace."
    )
    return Figure(
        "Table 5",
        "the IPC logic alone",
        "gem5, arm hpi",
        "Neither side has the 58 cycles that the paper adds for an untagged TLB.",
        [
            Claim("seL4, call", 66, logic[0], if_higher=longer),
            Claim("seL4, reply", 79, logic[1], if_higher=longer),
            Claim("`xcall`", 7, bare[0], if_higher=_REFILL),
            Claim("`xret`", 10, bare[1], if_higher=_REFILL),
        ],
        [
            Check(
                "ordering",
                "XPC is cheaper than seL4, each way",
                lambda e: all(
                    ours(e) < theirs(e) for ours, theirs in zip(bare, logic, strict=True)
                ),
            )
        ],
    )


def _steps(e: Evidence) -> list[Rows]:
    """Figure 5's configurations, each of which adds to the one before."""
    context, engine = (e(f"xpc-{name}").where(region="call") for name in ("context", "engine"))
    return [
        context.where({"xpc.context": "full", "tlb.tagged": False}),
        context.where({"xpc.context": "partial", "tlb.tagged": False}),
        context.where({"xpc.context": "partial", "tlb.tagged": True}),
        engine.where({"xpc.engine_cache": 0}),
        engine.where({"xpc.engine_cache": 1}),
    ]


def _figure_5() -> Figure:
    def part(step: int, *parts: str) -> Measure:
        return lambda e: _steps(e)[step].cycles(*parts)

    def saved(step: int) -> Measure:
        return lambda e: _steps(e)[step - 1].cycles() - _steps(e)[step].cycles()

    gate = (
        "Our trampoline also takes a context with an atomic lock, switches stacks, and finds the "
        "message's bounds, behind an interface of function pointers."
    )
    saving = "One way has only the saving of the registers, which AArch64 stores in pairs."
    more = f"It includes `segmask` and the reads of the segment's bounds. {_REFILL}"
    overlap = "HPI's store buffer and pipelined loads already hide most of what this removes."
    return Figure(
        "Figure 5",
        "the optimisations",
        _FPGA,
        "From the client's call to the start of the handler.",
        [
            Claim(
                "Trampoline, full context",
                76,
                part(0, "trampoline"),
                if_higher=gate,
                if_lower=saving,
            ),
            Claim("Trampoline, partial context", 15, part(1, "trampoline"), if_higher=gate),
            Claim("Untagged TLB", 40, saved(2), if_higher=_WALKS),
            Claim("`xcall`, not optimised", 34, part(2, "instruction"), if_higher=more),
            Claim("Saved by the non-blocking link stack", 16, saved(3), if_lower=overlap),
            Claim("Saved by the engine cache", 12, saved(4), if_lower=overlap),
            Claim("`xcall`, optimised", 6, part(4, "instruction"), if_higher=more),
            Claim(
                "Trampoline and `xcall`, optimised",
                21,
                part(4, "instruction", "trampoline"),
                if_higher=gate,
            ),
        ],
        [
            Check(
                "ordering",
                "each configuration is faster than the one before",
                lambda e: falling(step.cycles() for step in _steps(e)),
                overlap,
            )
        ],
    )


def _speedups(rows: Rows) -> list[float]:
    return [some.speedup("xpc", "sel4") for some in rows.by_size()]


def _figure_6() -> Figure:
    def speedup(index: int, tagged: bool) -> Measure:
        return lambda e: _speedups(_oneway(e, tagged))[index]

    one_core = "Our `sel4` has a server thread on each core, and so never calls across cores."
    walks = f"Both sides pay for the untagged TLB, and for XPC that is most of the call. {_WALKS}"
    return Figure(
        "Figure 6",
        "a one-way call, by size",
        _FPGA,
        _AS_THE_FPGA,
        [
            Claim("XPC over seL4, 0 B", 5, speedup(0, False), TIMES, if_lower=walks),
            Claim("The same, with a tagged TLB", None, speedup(0, True), TIMES),
            Claim("XPC over seL4, 4 KiB", 37, speedup(-1, False), TIMES, if_lower=walks),
            Claim("The same, with a tagged TLB", None, speedup(-1, True), TIMES),
            Claim("XPC over Zircon, small", 60, None, TIMES, _ZIRCON),
            Claim("Across cores, small", 81, None, TIMES, one_core),
            Claim("Across cores, 4 KiB", 141, None, TIMES, one_core),
        ],
        [
            Check(
                "ordering", "XPC is faster at every size", lambda e: min(_speedups(_oneway(e))) > 1
            ),
            Check("trend", "its lead grows with the size", lambda e: rising(_speedups(_oneway(e)))),
        ],
    )


def _figure_7() -> Figure:
    def files(e: Evidence, region: str, copies: int) -> list[float]:
        return _speedups(e("xpc-fs").where({"sel4.copies": copies}, region=region))

    def mean(region: str, copies: int) -> Measure:
        return lambda e: fmean(files(e, region, copies))

    def tcp(e: Evidence) -> list[float]:
        return _speedups(e("xpc-tcp"))

    return Figure(
        "Figure 7",
        "the file system and TCP",
        _FPGA,
        f"{_AS_THE_FPGA} Means are over the buffer sizes. The paper does not say which of its "
        "two seL4 systems its means are against, so both are here.",
        [
            *(
                Claim(
                    f"{region.capitalize()}: XPC over seL4, {name}",
                    stated,
                    mean(region, copies),
                    TIMES,
                    if_lower=f"{_COPIES} Both sides also pay for page walks, and for the "
                    "RAM disk's own copy.",
                )
                for region, stated in (("read", 3.8), ("write", 3.0))
                for copies, name in ((1, "one copy"), (2, "two copies"))
            ),
            Claim("Read: XPC over Zircon", 7.8, None, TIMES, _ZIRCON),
            Claim("Write: XPC over Zircon", 13.2, None, TIMES, _ZIRCON),
            Claim("TCP: XPC over Zircon", 6, None, TIMES, _ZIRCON),
            Claim("The same, small buffers", 8, None, TIMES, _ZIRCON),
            Claim("TCP: XPC over seL4", None, lambda e: fmean(tcp(e)), TIMES),
            Claim("The same, small buffers", None, lambda e: tcp(e)[0], TIMES),
        ],
        [
            Check(
                "ordering",
                "XPC, seL4 with one copy, seL4 with two, from fastest to slowest",
                lambda e: all(rising([1, mean(r, 1)(e), mean(r, 2)(e)]) for r in ("read", "write")),
            ),
            Check(
                "trend",
                "XPC's lead on TCP (ours over seL4) falls as the buffer grows",
                lambda e: falling(tcp(e)),
            ),
        ],
    )


def _figure_8() -> Figure:
    def ycsb(e: Evidence) -> dict[str, float]:
        rows = e("xpc-sqlite")
        return {name: rows.where(region=f"ycsb-{name}").speedup("xpc", "sel4") for name in "abcdef"}

    def ranked(e: Evidence) -> list[str]:
        speedups = ycsb(e)
        return sorted(speedups, key=speedups.__getitem__)

    def one(name: str) -> Measure:
        return lambda e: ycsb(e)[name]

    scans = (
        "Each of YCSB-E's scans takes about 50 records from SQLite's own cache, for the same few "
        "calls that one read makes to see whether the file has changed."
    )

    def web(encrypt: bool) -> Measure:
        return lambda e: fmean(_speedups(e("xpc-http").where({"http.encrypt": encrypt})))

    return Figure(
        "Figure 8",
        "SQLite and the web server",
        _FPGA,
        f"{_AS_THE_FPGA} seL4 makes one copy. The paper's web server comes from lwIP, which it ran "
        "only on Zircon.",
        [
            Claim("SQLite: XPC over seL4, mean", 1.6, lambda e: fmean(ycsb(e).values()), TIMES),
            *(Claim(f"The same, YCSB-{name.upper()}", None, one(name), TIMES) for name in "abcdef"),
            Claim("SQLite: XPC over Zircon, mean", 2.08, None, TIMES, _ZIRCON),
            Claim("HTTP: XPC over Zircon", 12, None, TIMES, _ZIRCON),
            Claim("The same, encrypted", 10, None, TIMES, _ZIRCON),
            Claim("HTTP: XPC over seL4", None, web(False), TIMES),
            Claim("The same, encrypted", None, web(True), TIMES),
        ],
        [
            Check(
                "ordering", "YCSB-A and F gain most", lambda e: set(ranked(e)[-2:]) == {"a", "f"}
            ),
            Check("ordering", "YCSB-C gains least", lambda e: ranked(e)[0] == "c", scans),
            Check("trend", "encryption lessens the gain", lambda e: web(True)(e) < web(False)(e)),
        ],
    )


def _figure_9() -> Figure:
    def speedup(route: str, size: int) -> Measure:
        name = "xpc-surface-large" if size > MiB else "xpc-surface"
        wanted = {"bench.surface": route}
        return lambda e: e(name).where(wanted, size=size).speedup("binder-xpc", "binder")

    stated = [
        ("Buffer, 2 KiB", 46.2, speedup("buffer", 2 * KiB)),
        ("Buffer, 16 KiB", 30.2, speedup("buffer", 16 * KiB)),
        ("Shared memory, 4 KiB", 54.2, speedup("shared", 4 * KiB)),
        ("Shared memory, 32 MiB", 2.8, speedup("shared", 32 * MiB)),
    ]
    drawing = (
        "Over nine tenths of our Binder-XPC's time is rendering and drawing the surface, which "
        "Binder pays too. Our Binder has the real driver, but not Android's framework above it."
    )
    alone = "We have no mechanism that uses relay segments with Binder's own calls."
    return Figure(
        "Figure 9",
        "Binder",
        f"{_FPGA}, Linux 4.15",
        "Each line is Binder-XPC over Binder. The paper states times but no clock, so only these "
        "ratios compare.",
        [
            *(Claim(what, paper, ours, TIMES, if_lower=drawing) for what, paper, ours in stated),
            Claim("Relay segments alone, 4 KiB", 1.6, None, TIMES, alone),
        ],
        [
            Check(
                "ordering",
                "Binder-XPC is faster, up to 16 KiB",
                lambda e: all(ours(e) > 1 for _, _, ours in stated[:3]),
            ),
            Check("ordering", "Binder-XPC is faster at 32 MiB", lambda e: stated[3][2](e) > 1),
            Check(
                "trend",
                "its lead falls as the buffer grows",
                lambda e: stated[0][2](e) > stated[1][2](e),
            ),
        ],
    )


_FIGURES = (_table_1, _table_3, _table_5, _figure_5, _figure_6, _figure_7, _figure_8, _figure_9)
PAPER = Paper("xpc", "XPC", [figure() for figure in _FIGURES])
