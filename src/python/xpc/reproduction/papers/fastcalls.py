"""Fast Privileged Function Calls."""

from xpc.reproduction.evidence import Evidence
from xpc.reproduction.figures import TIMES, Check, Claim, Figure, Measure, Paper, rising

_MECHANISMS = ("vdso", "fastcall", "syscall", "ioctl")
_CYCLES = {"x86": (3, 87, 159, 207), "arm": (None, 105, 250, 304)}
TRAPS = (
    "On x86, a fastcall adds only about 20 instructions. So nearly all of its cost, and half of a "
    "system call's, is gem5's microcode for entering and leaving the kernel."
)


def _added(experiment: str, mechanism: str) -> Measure:
    return lambda e: e(f"fastcalls-{experiment}").added_by(mechanism)


def _table_1() -> Figure:
    def ordered(isa: str) -> Check:
        statement = f"vDSO, fastcall, system call, ioctl, from cheapest to dearest, on {isa}"
        return Check(
            "ordering", statement, lambda e: rising(_added(isa, m)(e) for m in _MECHANISMS)
        )

    def claim(isa: str, mechanism: str, paper: int | None) -> Claim:
        what = f"`{mechanism}` on {isa}"
        if mechanism != "vdso":
            return Claim(what, paper, _added(isa, mechanism), if_higher=TRAPS * (isa == "x86"))
        loop = "Ours costs no more than `call`, so it is given with the benchmark's own loop."
        return Claim(what, paper, lambda e: e(f"fastcalls-{isa}").of("vdso"), lacking=loop)

    return Figure(
        "Table 1",
        "an empty function, without mitigations",
        "Ryzen 3700X and Graviton2, Linux 5.11",
        "Less the cost of `call`. Of the paper's three x86 processors, the Ryzen has the fewest "
        "cycles.",
        [
            claim(isa, mechanism, paper)
            for isa, stated in _CYCLES.items()
            for mechanism, paper in zip(_MECHANISMS, stated, strict=True)
        ],
        [ordered(isa) for isa in _CYCLES],
    )


def _figure_5() -> Figure:
    def penalty(e: Evidence, mechanism: str) -> float:
        return _added("mitigations", mechanism)(e) - _added("x86", mechanism)(e)

    fastcall, syscall = (_added("mitigations", name) for name in ("fastcall", "syscall"))
    divisor = (
        "Mitigations add about as many cycles as in the paper, 1,100 at its 3.6 GHz. But the call "
        "that we divide by is over twice as dear: see Table 1."
    )
    newer = "That processor needs no page-table isolation, and our mitigations force it on."
    return Figure(
        "Figure 5",
        "with mitigations",
        "Core i7-4790, Linux 5.11",
        "Less the cost of `call`. The paper's ratios are of 355 ns, 47 ns and 24 ns.",
        [
            Claim(
                "Fastcall over system call",
                355 / 24,
                lambda e: syscall(e) / fastcall(e),
                TIMES,
                if_lower=divisor,
            ),
            Claim(
                "System call, without mitigations over with",
                355 / 47,
                lambda e: syscall(e) / _added("x86", "syscall")(e),
                TIMES,
                if_lower=divisor,
            ),
            Claim("Fastcall's saving on a newer processor", 33, None, "%", newer),
        ],
        [
            Check(
                "ordering", "a fastcall is still the cheaper", lambda e: fastcall(e) < syscall(e)
            ),
            Check(
                "trend",
                "mitigations cost a system call more than a fastcall",
                lambda e: penalty(e, "syscall") > max(0, penalty(e, "fastcall")),
            ),
        ],
    )


def _figure_6() -> Figure:
    def fork(region: str) -> Measure:
        return lambda e: e("fastcalls-fork").where(region=region).cycles()

    none, many = fork("no fastcalls"), fork("100 fastcalls")
    return Figure(
        "Figure 6",
        "fork",
        "Ryzen 3700X, Linux 5.11",
        "The parent's cost. Each fastcall has two private pages. The paper's text states no value, "
        "and we build no kernel without Fastcalls.",
        [Claim("With no fastcalls", None, none), Claim("With 100", None, many)],
        [
            Check(
                "trend",
                "registered fastcalls make fork dearer, by over a tenth",
                lambda e: many(e) > 1.1 * none(e),
                "Our fastcalls are not in Linux's memory areas, so `fork` has none to reset. Its "
                "cycles vary by some percent with the physical pages that it gets.",
            )
        ],
    )


PAPER = Paper("fastcalls", "Fastcalls", [_table_1(), _figure_5(), _figure_6()])
