"""SkyBridge: Fast and Secure Inter-Process Communication for Microkernels (EuroSys 2019)."""

from xpc.reproduction.evidence import Evidence, Rows
from xpc.reproduction.figures import TIMES, Check, Claim, Figure, Measure, Paper, falling, rising

_SKYLAKE = "Core i7-6700K, seL4 10.0.0"
_OPERATIONS = 512
_VARIANTS = {"Baseline": ("call", "kv"), "Delay": ("sel4", "delay"), "IPC": ("sel4", "kv")}
_MISSES = {
    "L1 instruction": ("l1i_misses", (15, 15, 696)),
    "L1 data": ("l1d_misses", (10624, 10639, 27054)),
    "L2": ("l2_misses", (13237, 13258, 15974)),
    "Instruction TLB": ("itlb_misses", (8, 9, 11)),
    "Data TLB": ("dtlb_misses", (17, 19, 7832)),
}
_SMALL = (
    "Ours is warm and small. The three processes' pages all fit in a tagged TLB of 256 entries, "
    "and the L2 misses only on new records. The paper gives neither its sizes nor its warm-up."
)
_CONFLICTS = (
    "Our L1 instruction cache has two ways, and Skylake's eight. Each process has its own copy of "
    "the same code, so how many lines collide depends on the physical pages that they get."
)
_TRAMPOLINE = (
    "Our round trip adds about 160 instructions, which check both keys, lock a stack and switch "
    "thread-local storage. The pipeline's refill after each VMFUNC is simulated on top of its "
    "assumed 134 cycles."
)
_AES = "Most of our operation is AES in software, in any mechanism. The paper names no cipher."


def _variant(e: Evidence, name: str, size: int = 64) -> Rows:
    mechanism, region = _VARIANTS[name]
    return e("skybridge-kv").where(mechanism=mechanism, region=region, size=size)


def _table_1() -> Figure:
    def misses(variant: str, counter: str) -> Measure:
        return lambda e: _OPERATIONS * _variant(e, variant).count(counter)

    def pollutes(e: Evidence) -> bool:
        return all(
            abs(misses("Delay", counter)(e) - misses("Baseline", counter)(e))
            < misses("IPC", counter)(e) - misses("Delay", counter)(e)
            for counter in ("l1i_misses", "l1d_misses")
        )

    return Figure(
        "Table 1",
        "what IPC pollutes",
        _SKYLAKE,
        f"`kv` over `sel4`, for {_OPERATIONS} operations. Keys and values have 64 bytes; the paper "
        "does not give its size.",
        [
            *(
                Claim(
                    f"{structure}: {variant}",
                    paper,
                    misses(variant, counter),
                    "misses",
                    if_lower=_SMALL,
                    if_higher=_CONFLICTS * (counter == "l1i_misses"),
                )
                for structure, (counter, stated) in _MISSES.items()
                for variant, paper in zip(_VARIANTS, stated, strict=True)
            ),
            Claim("L3: IPC", 44, None, "misses", "Our machine has no L3."),
        ],
        [
            Check(
                "trend",
                "in the L1 caches, Delay is like Baseline and IPC misses more",
                pollutes,
                _SMALL,
            ),
            Check(
                "trend",
                "IPC misses more in the data TLB",
                lambda e: misses("IPC", "dtlb_misses")(e) > misses("Delay", "dtlb_misses")(e),
                _SMALL,
            ),
            Check(
                "ordering",
                "Baseline, Delay, IPC, from fastest to slowest",
                lambda e: rising(_variant(e, name).cycles() for name in _VARIANTS),
            ),
        ],
    )


def _figure_7() -> Figure:
    def added(mechanism: str) -> Measure:
        return lambda e: e("skybridge-roundtrip").added_by(mechanism)

    def vmfunc(e: Evidence) -> float:
        return e("skybridge-roundtrip").where(mechanism="skybridge").cycles("assumed")

    sky, sel4 = added("skybridge"), added("sel4")
    assumed = "Ours is the parameter `skybridge.vmfunc`, which is taken from the paper."
    replay = (
        "A replay has no cost for the switch of address space, which the paper measures as 186 "
        "cycles each way."
    )
    others = "We have no Fiasco.OC and no Zircon."
    one_core = "Our `sel4` has a server thread on each core, and so never calls across cores."
    return Figure(
        "Figure 7",
        "an empty round trip",
        _SKYLAKE,
        "Less the cost of `call`. seL4's is twice the paper's 493 cycles, and what the paper calls "
        "an improvement of 1.49x is a ratio of 2.49.",
        [
            Claim("SkyBridge", 396, sky, if_higher=_TRAMPOLINE),
            Claim("Of that, two VMFUNCs", 2 * 134, vmfunc, lacking=assumed),
            Claim("Of that, the rest", 2 * 64, lambda e: sky(e) - vmfunc(e), if_higher=_TRAMPOLINE),
            Claim("seL4's fastpath", 2 * 493, sel4, if_lower=replay),
            Claim(
                "SkyBridge over seL4", 2.49, lambda e: sel4(e) / sky(e), TIMES, if_lower=_TRAMPOLINE
            ),
            Claim("SkyBridge over Fiasco.OC", 6.86, None, TIMES, others),
            Claim("SkyBridge over Zircon", 20.6, None, TIMES, others),
            Claim("seL4 across cores", 6764, None, lacking=one_core),
        ],
        [Check("ordering", "SkyBridge is faster than seL4", lambda e: sky(e) < sel4(e))],
    )


def _figure_8() -> Figure:
    def sizes(e: Evidence) -> list[Rows]:
        return e("skybridge-kv").where(region="kv").by_size()

    def gains(e: Evidence) -> list[float]:
        return [rows.speedup("skybridge", "sel4") for rows in sizes(e)]

    return Figure(
        "Figure 8",
        "the key-value store",
        _SKYLAKE,
        "One operation. Our small keys and values have 16 bytes, and our large ones 1 KiB.",
        [
            Claim("seL4, small", 7929, lambda e: sizes(e)[0].of("sel4")),
            Claim(
                "SkyBridge, small",
                3512,
                lambda e: sizes(e)[0].of("skybridge"),
                if_higher=f"{_AES} See also Figure 7.",
            ),
            Claim(
                "SkyBridge over seL4, small",
                7929 / 3512,
                lambda e: gains(e)[0],
                TIMES,
                if_lower=f"{_AES} See also Figure 7.",
            ),
            Claim("SkyBridge over seL4, large", None, lambda e: gains(e)[-1], TIMES),
        ],
        [
            Check(
                "ordering",
                "a function call, SkyBridge, seL4, from fastest to slowest, when small",
                lambda e: rising(sizes(e)[0].of(name) for name in ("call", "skybridge", "sel4")),
            ),
            Check(
                "trend",
                "SkyBridge's share of the cost falls as the size grows",
                lambda e: falling(rows.speedup("call", "skybridge") for rows in sizes(e)),
            ),
        ],
    )


PAPER = Paper("skybridge", "SkyBridge", [_table_1(), _figure_7(), _figure_8()])
