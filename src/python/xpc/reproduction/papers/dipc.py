"""Direct Inter-Process Communication (dIPC) (EuroSys 2017)."""

from xpc.params import KiB
from xpc.reproduction.evidence import Evidence
from xpc.reproduction.figures import TIMES, Check, Claim, Figure, Measure, Paper, rising
from xpc.reproduction.papers.fastcalls import TRAPS

_XEON = "Xeon E3-1220 v2 at 3.1 GHz, with CODOMs emulated and not enforced"
_GHZ = 3.1
_PROXY = (
    "Our Low proxy is about 70 instructions, and High about 180: even Low keeps the kernel control "
    "stack and the return capability, with instructions that are really simulated and enforced."
)
_ACROSS = (
    "Our proxy switches thread-local storage in about 40 cycles, where the paper says that its own "
    "switch slows a call by 1.54 to 3.22 times. And O3 runs Linux's side at well under one "
    "instruction a cycle."
)


def _proxy(policy: str, where: str) -> Measure:
    return lambda e: e("dipc-proxies").where(region=where).of(f"dipc-{policy}")


def _figure_5() -> Figure:
    def linux(mechanism: str) -> Measure:
        return lambda e: e("dipc-linux").added_by(mechanism)

    def syscall(e: Evidence) -> float:
        return e("dipc-syscall").added_by("syscall")

    def over(slower: Measure, faster: Measure) -> Measure:
        return lambda e: slower(e) / faster(e)

    low, high = _proxy("low", "across"), _proxy("high", "across")
    low_within, high_within = _proxy("low", "within"), _proxy("high", "within")
    return Figure(
        "Figure 5",
        "synchronous calls",
        _XEON,
        "dIPC's calls are those of the benchmark `proxy`. Linux's are on one core, less the cost "
        "of `call`; `futex` stands for the paper's semaphores.",
        [
            Claim(
                "Low over High, in one process",
                8.47,
                over(high_within, low_within),
                TIMES,
                if_lower=_PROXY,
            ),
            Claim(
                "High over semaphores, across processes",
                14.16,
                over(linux("futex"), high),
                TIMES,
                if_higher=_ACROSS,
            ),
            Claim(
                "Low over RPC, across processes",
                120.67,
                over(linux("rpc"), low),
                TIMES,
                if_higher=_ACROSS,
            ),
            Claim("An empty system call, 34 ns", round(34 * _GHZ), syscall, if_higher=TRAPS),
            Claim("Over L4", 8.87, None, TIMES, "We have no Fiasco.OC."),
        ],
        [
            Check(
                "ordering",
                "Low is cheaper than High, and one process than two",
                lambda e: (
                    rising([low_within(e), low(e), high(e)])
                    and rising([low_within(e), high_within(e), high(e)])
                ),
            ),
            Check(
                "ordering",
                "Low in one process is cheaper than a system call",
                lambda e: low_within(e) < syscall(e),
            ),
            Check(
                "ordering",
                "High across processes, semaphores, RPC, from cheapest to dearest",
                lambda e: rising([high(e), linux("futex")(e), linux("rpc")(e)]),
            ),
        ],
    )


def _figure_6() -> Figure:
    small, large = 1, 32 * KiB

    def added(mechanism: str, size: int) -> Measure:
        name = "dipc-sizes" if mechanism.startswith("dipc") else "dipc-sizes-linux"
        return lambda e: e(name).where(size=size).added_by(mechanism)

    def growth(e: Evidence, mechanism: str) -> float:
        return added(mechanism, large)(e) - added(mechanism, small)(e)

    def flat(e: Evidence) -> bool:
        work = e("dipc-sizes").where(size=large).of("call")
        return all(abs(growth(e, policy)) < work / 10 for policy in ("dipc-low", "dipc-high"))

    return Figure(
        "Figure 6",
        "calls by the argument's size",
        _XEON,
        "What each mechanism adds to `call`, when both ends touch every byte. Ours go both ways. "
        "At 32 KiB, which fills the L1, physical pages move a figure by some hundred cycles. "
        "The paper's text states no value.",
        [
            Claim(f"`{mechanism}`, {name}", None, added(mechanism, size))
            for mechanism in ("dipc-low", "dipc-high", "futex", "pipe", "rpc")
            for size, name in ((small, "1 B"), (large, "32 KiB"))
        ],
        [
            Check("trend", "dIPC's cost grows by under a tenth of that of touching the data", flat),
            Check(
                "trend",
                "the costs of pipes and RPC grow, and faster than dIPC's",
                lambda e: min(growth(e, "pipe"), growth(e, "rpc")) > max(0, growth(e, "dipc-high")),
            ),
        ],
    )


def _figure_8() -> Figure:
    def efficiency(e: Evidence) -> float:
        return e("dipc-oltp").speedup("dipc-high", "call")

    def ideal(e: Evidence) -> float:
        return e("dipc-oltp-linux").speedup("call", "unix")

    def calls(e: Evidence) -> float:
        return e("dipc-oltp").where(mechanism="xpc").count("xcalls")

    one_client = (
        "We have one client on one core. The paper's figure is its best over 4 to 512 threads on "
        "four cores, where Linux also loses time to scheduling and idling."
    )
    by_statement = (
        "Our script tier makes one call for a statement and all its rows. The paper's boundary is "
        "the interface of MariaDB's library."
    )
    return Figure(
        "Figure 8",
        "a web shop in three tiers",
        f"{_XEON}; Apache, PHP and MariaDB",
        "Ours is `oltp`, which stands in for those with Lua and SQLite. Ideal is `call`, and Linux "
        "is `unix`. dIPC does not run under Linux, so its gain is Ideal's times its own share.",
        [
            Claim("dIPC's share of Ideal, at least", 94, lambda e: 100 * efficiency(e), "%"),
            Claim("Ideal over Linux, in memory", 5.22, ideal, TIMES, if_lower=one_client),
            Claim(
                "dIPC over Linux, in memory",
                5.12,
                lambda e: ideal(e) * efficiency(e),
                TIMES,
                if_lower=one_client,
            ),
            Claim("dIPC over Linux, on disk", 3.18, None, TIMES, "We model no disk."),
            Claim("Crossings in an operation", 211, calls, "calls", if_lower=by_statement),
        ],
        [
            Check("trend", "dIPC has over 94% of Ideal's speed", lambda e: efficiency(e) > 0.94),
            Check("ordering", "dIPC is faster than Linux", lambda e: ideal(e) * efficiency(e) > 1),
        ],
    )


PAPER = Paper("dipc", "dIPC", [_figure_5(), _figure_6(), _figure_8()])
