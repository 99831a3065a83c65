"""Direct Inter-Process Communication (dIPC) (EuroSys 2017)."""

from collections.abc import Callable
from dataclasses import replace

from xpc.reproduction.amounts import Amount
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
    rising,
)
from xpc.spec.params import KiB

_XEON = "Xeon E3-1220 v2 at 3.1 GHz, with CODOMs emulated and not enforced"
_GHZ = 3.1
_IDLE = "idle_cycles"
_CORES = ("cores", "linux.cross_core")
_EMULATED = "With CODOMs' registers also in memory, as in the paper's emulation"
_LAMP = "dipc-lamp-large"


def _added(mechanism: str, size: int = 1) -> Measure:
    return lambda e: e("dipc-sizes").where(size=size).added_by(mechanism)


def _apart(mechanism: str) -> Measure:
    return lambda e: e("dipc-cross-core").added_by(mechanism)


def _beside_l4(mechanism: str) -> Measure:
    return lambda e: e("dipc-l4").added_by(mechanism)


def _syscall(e: Evidence) -> Amount:
    return e("dipc-syscall").added_by("syscall")


def _user(rows: Rows) -> Amount:
    return rows.cycles("other", "trampoline", "transfer")


def _shares(name: str, rows: Callable[[Evidence], Rows]) -> list[Claim]:
    """The kernel has the prices, and the walks of both modes."""
    blocks: dict[str, Callable[[Rows], Amount]] = {
        "user code": _user,
        "kernel": lambda found: found.less(_IDLE) - _user(found),
        "idle": lambda found: found.count(_IDLE),
    }

    def claim(block: str) -> Claim:
        return Claim(f"{name}: {block}", None, lambda e: rows(e).share(blocks[block](rows(e))), "%")

    return [claim(block) for block in blocks]


def _figure_1() -> Figure:
    def rows(mechanism: str) -> Callable[[Evidence], Rows]:
        return lambda e: e(_LAMP).where(mechanism=mechanism)

    def events(side: Callable[[Evidence], Rows], counter: str) -> Measure:
        return lambda e: side(e).count(counter)

    linux, ideal = rows("unix"), rows("call")
    return Figure(
        "Figure 1",
        "where a web shop's time goes",
        f"{_XEON}; Apache, PHP and MariaDB",
        "Ours is `lamp` at its quick size, with four clients. Ideal is `call`, and Linux is "
        "`unix`. A row's breakdown is of one core of the four, so in place of the paper's shares "
        "there are events in a visit.",
        [
            Claim("Ideal over Linux", 1.92, lambda e: linux(e).cycles() / ideal(e).cycles(), TIMES),
            *(
                Claim(f"{name}: {unit}", None, events(side, counter), unit)
                for unit, counter in (("system calls", "syscalls"), ("switches", "space_switches"))
                for name, side in (("Linux", linux), ("Ideal", ideal))
            ),
        ],
        [
            Check(
                "ordering",
                "Ideal enters the kernel less than Linux",
                lambda e: rising(each(e).count("syscalls") for each in (ideal, linux)),
            )
        ],
    )


def _figure_2() -> Figure:
    def rows(experiment: str, mechanism: str) -> Callable[[Evidence], Rows]:
        return lambda e: e(experiment).where(mechanism=mechanism, size=1)

    def whole(name: str) -> Measure:
        return lambda e: cases[name](e).cycles().named(name)

    def software(e: Evidence) -> Amount:
        found = cases["Semaphores, one CPU"](e)
        return found.share(found.cycles() - found.prices())

    cases = {
        f"{name}, {where}": rows(experiment, mechanism)
        for name, mechanism in (("Semaphores", "futex"), ("RPC", "rpc"))
        for where, experiment in (("one CPU", "dipc-sizes"), ("two", "dipc-cross-core"))
    }
    return Figure(
        "Figure 2",
        "where an IPC's time goes",
        _XEON,
        "A round trip of one byte, on the caller's core. `futex` stands for the semaphores. The "
        "paper's hardware is its traps and its writes of CR3, which are our prices. Our rows do "
        "not split the kernel into dispatch, scheduling and the rest.",
        [
            Claim("Semaphores, one CPU: software", 80, software, "%"),
            Claim("An empty system call, 34 ns", round(34 * _GHZ), _syscall),
            Claim("L4, one CPU", None, _beside_l4("fiasco")),
            Claim("L4 over a function call", 474, None, TIMES, "The paper only bounds its call."),
            *(claim for name, found in cases.items() for claim in _shares(name, found)),
        ],
        [
            Check(
                "ordering",
                "semaphores are dearer across CPUs",
                lambda e: rising(whole(f"Semaphores, {n}")(e) for n in ("one CPU", "two")),
                across=_CORES,
            ),
            Check(
                "ordering",
                "RPC has more user code than semaphores",
                lambda e: rising(_user(cases[f"{n}, one CPU"](e)) for n in ("Semaphores", "RPC")),
            ),
        ],
        [whole(name) for name in cases],
    )


def _figure_5() -> Figure:
    def proxy(e: Evidence, policy: str, where: str, experiment: str = "dipc-proxies") -> Amount:
        amount = e(experiment).where(region=where).of(f"dipc-{policy}")
        return amount.named(f"{policy.capitalize()} {where}")

    def over(what: str, paper: float, faster: str, slower: str) -> Claim:
        return Claim(what, paper, lambda e: _added(slower)(e) / _added(faster)(e), TIMES)

    def range_of(experiment: str) -> Measure:
        return lambda e: (
            proxy(e, "high", "within", experiment) / proxy(e, "low", "within", experiment)
        )

    def emulated(e: Evidence) -> Amount:
        return _added("futex")(e) / e("dipc-sizes-emulated").added_by("dipc-high")

    linuxs = ("futex", "pipe", "rpc")

    def policies(e: Evidence) -> list[Step]:
        least, most = proxy(e, "low", "within"), proxy(e, "high", "across")
        between = (proxy(e, "low", "across"), proxy(e, "high", "within"))
        return [step for middle in between for step in rising([least, middle, most])]

    return Figure(
        "Figure 5",
        "synchronous calls",
        _XEON,
        "Calls within a process are those of the benchmark `proxy`. Each ratio across processes is "
        "of `transfer` with one byte, less the cost of `call`. `futex` stands for the paper's "
        "semaphores, and `dipc-rpc` is its User RPC. The abstract names no policy for its figure, "
        "and we take High.",
        [
            Claim(
                "Low over High, in one process",
                8.47,
                range_of("dipc-proxies"),
                TIMES,
                trials={_EMULATED: range_of("dipc-proxies-emulated")},
            ),
            replace(
                over("High over semaphores, across processes", 14.16, "dipc-high", "futex"),
                trials={_EMULATED: emulated},
            ),
            over("High over RPC, the abstract's figure", 64.12, "dipc-high", "rpc"),
            over("Low over RPC, across processes", 120.67, "dipc-low", "rpc"),
            Claim(
                "High over L4, both in syscall emulation",
                8.87,
                lambda e: _beside_l4("fiasco")(e) / _beside_l4("dipc-high")(e),
                TIMES,
            ),
            Claim(
                "User RPC over RPC, across CPUs, at most",
                2,
                lambda e: _apart("rpc")(e) / _apart("dipc-rpc")(e),
                TIMES,
                'The paper says "almost twice", and states no value.',
            ),
            *(
                Claim(f"`{name}`", None, _added(name))
                for name in ("dipc-low", "dipc-high", *linuxs)
            ),
            *(
                Claim(f"`{name}`, across CPUs", None, _apart(name))
                for name in (*linuxs, "dipc-rpc")
            ),
        ],
        [
            Check("ordering", "Low is cheaper than High, and one process than two", policies),
            Check(
                "ordering",
                "Low in one process is cheaper than a system call",
                lambda e: [Step(proxy(e, "low", "within"), _syscall(e))],
            ),
            Check(
                "ordering",
                "High across processes, semaphores, RPC, from cheapest to dearest",
                lambda e: rising(_added(name)(e) for name in ("dipc-high", "futex", "rpc")),
            ),
            Check(
                "ordering",
                "across CPUs, User RPC is cheaper than RPC",
                lambda e: [Step(_apart("dipc-rpc")(e), _apart("rpc")(e))],
            ),
        ],
    )


def _figure_6() -> Figure:
    small, large = 1, 32 * KiB

    def growth(e: Evidence, mechanism: str) -> Amount:
        more = _added(mechanism, large)(e) - _added(mechanism, small)(e)
        return more.named(f"the growth of `{mechanism}`")

    def flat(e: Evidence) -> list[Step]:
        tenth = (e("dipc-sizes").where(size=large).of("call") * 0.1).named("a tenth of `call`")
        return [Step(growth(e, policy), tenth) for policy in ("dipc-low", "dipc-high")]

    return Figure(
        "Figure 6",
        "calls by the argument's size",
        _XEON,
        "What each mechanism adds to `call`, when both ends touch every byte. Ours go both ways. "
        "The paper's text states no value.",
        [
            Claim(f"`{mechanism}`, {name}", None, _added(mechanism, size))
            for mechanism in ("dipc-low", "dipc-high", "futex", "pipe", "rpc")
            for size, name in ((small, "1 B"), (large, "32 KiB"))
        ],
        [
            Check(
                "trend",
                "dIPC's cost grows by under a tenth of that of touching the data",
                flat,
                across=["size"],
            ),
            Check(
                "trend",
                "the costs of pipes and RPC grow faster than dIPC's",
                lambda e: [Step(growth(e, "dipc-high"), growth(e, n)) for n in ("pipe", "rpc")],
                across=["size"],
            ),
        ],
    )


def _figure_7() -> Figure:
    def time(e: Evidence, mechanism: str, size: int = 1) -> Amount:
        return e("dipc-netpipe").where(size=size).of(mechanism)

    def latency(mechanism: str) -> Measure:
        def measure(e: Evidence) -> Amount:
            plain = e("dipc-netpipe").where(size=1, mechanism="call")
            return plain.share(time(e, mechanism) - time(e, "call")).named(f"`{mechanism}`")

        return measure

    def bandwidth(mechanism: str) -> Measure:
        def measure(e: Evidence) -> Amount:
            own = e("dipc-netpipe").where(size=4 * KiB, mechanism=mechanism)
            return own.share(own.cycles() - time(e, "call", 4 * KiB)).named(f"`{mechanism}`")

        return measure

    bound = "The paper's is a bound, which is checked below."
    processes = {"semaphores": "futex", "pipes": "pipe"}
    return Figure(
        "Figure 7",
        "an isolated driver",
        f"{_XEON}; a Mellanox MT26428",
        "Ours is `netpipe`, over our own model of a card. Each line is what isolation adds to the "
        "latency of one byte, or takes from the bandwidth at 4 KiB, against a driver that is "
        "linked in. So each depends on `nic.latency`, which is our assumption. The paper calls its "
        "policy asymmetric and does not list it; ours is `dipc-high` for the driver alone.",
        [
            Claim(
                "Latency, dIPC", 1, latency("dipc-high"), "%", trials={"Low": latency("dipc-low")}
            ),
            Claim("Latency, in the kernel", 10, latency("ioctl"), "%"),
            *(
                Claim(f"Latency, {n}, at least", 100, latency(m), "%", bound)
                for n, m in processes.items()
            ),
            *(
                Claim(f"Bandwidth, {n}, at least", 60, bandwidth(m), "%", bound)
                for n, m in processes.items()
            ),
            Claim("Bandwidth, dIPC", None, bandwidth("dipc-high"), "%"),
            Claim("Bandwidth, in the kernel", None, bandwidth("ioctl"), "%"),
        ],
        [
            Check(
                "ordering",
                "dIPC, the kernel, semaphores, pipes, from quickest to slowest",
                lambda e: rising(time(e, m) for m in ("dipc-high", "ioctl", "futex", "pipe")),
            ),
            Check(
                "trend",
                "another process more than doubles the latency",
                lambda e: [
                    Step(Amount(100, "the bound"), latency(m)(e)) for m in processes.values()
                ],
            ),
            Check(
                "trend",
                "and takes over 60% of the bandwidth",
                lambda e: [
                    Step(Amount(60, "the bound"), bandwidth(m)(e)) for m in processes.values()
                ],
            ),
        ],
    )


def _figure_8() -> Figure:
    def share(experiment: str) -> Measure:
        return lambda e: (e(experiment).speedup("dipc-high", "call") * 100).named("dIPC's share")

    def over_linux(mechanism: str) -> Measure:
        return lambda e: e(_LAMP).speedup(mechanism, "unix")

    def stand_in(e: Evidence) -> Amount:
        return e("dipc-oltp-linux").of("unix") / e("dipc-oltp").of("dipc-high")

    best = "The paper's is its best over 4 to 512 threads. We have four clients."
    bound = "The paper's is a bound, which is checked below."
    calls = (
        "The paper does not say which calls of an operation cross, so no count of ours compares."
    )
    return Figure(
        "Figure 8",
        "a web shop in three tiers",
        f"{_XEON}; Apache, PHP and MariaDB",
        "Ours is `lamp` at its quick size, with four clients on four cores. Ideal is `call`, and "
        "Linux is `unix`. Under dIPC only MariaDB is behind proxies, and PHP is in Apache. `oltp` "
        "stands in for the three with Lua and SQLite, and has proxies between all of its tiers.",
        [
            Claim("dIPC's share of Ideal, at least", 94, share(_LAMP), "%", bound),
            Claim("dIPC over Linux, the paper's mean", 2.13, over_linux("dipc-high"), TIMES),
            Claim(
                "dIPC over Linux, in memory, at best", 5.12, over_linux("dipc-high"), TIMES, best
            ),
            Claim("Ideal over Linux, in memory, at best", 5.22, over_linux("call"), TIMES, best),
            Claim("`oltp`: dIPC's share of Ideal", None, share("dipc-oltp"), "%"),
            Claim("`oltp`: dIPC over Linux", None, stand_in, TIMES, across=["oltp.calls"]),
            Claim("dIPC over Linux, on disk", 3.18, None, TIMES, "We model no disk."),
            Claim("Crossings in an operation", 211, None, "calls", calls),
        ],
        [
            Check(
                "trend",
                "dIPC has over 94% of Ideal's speed",
                lambda e: [Step(Amount(94, "the bound"), share(_LAMP)(e))],
            ),
            Check(
                "ordering",
                "dIPC is faster than Linux",
                lambda e: rising(e(_LAMP).of(name) for name in ("dipc-high", "unix")),
            ),
        ],
    )


PAPER = Paper(
    "dipc",
    "dIPC",
    [_figure_1(), _figure_2(), _figure_5(), _figure_6(), _figure_7(), _figure_8()],
    {
        **dict.fromkeys((f"Table {number}" for number in (1, 2, 3)), DESCRIPTION),
        **dict.fromkeys(("Figure 3", "Figure 4"), DIAGRAM),
    },
)
