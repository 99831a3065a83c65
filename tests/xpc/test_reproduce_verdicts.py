"""The report's notes and verdicts follow the rows, which here are made up."""

import json
import random
from functools import cache

import pytest

from xpc.reproduction import document, experiments, notes, overview, rendering, strays, verdicts
from xpc.reproduction.evidence import Outcome
from xpc.reproduction.figures import TIMES, Check, Claim, Figure, Paper, rising
from xpc.reproduction.papers import PAPERS
from xpc.spec import benchmarks, machines
from xpc.spec.catalog import SHIPPED
from xpc.sweeps import spec

PARTS = ("trampoline", "instruction", "capability", "kernel", "tlb", "transfer", "other", "assumed")
ITERATIONS = 10


def row(mechanism, cycles=0, parts=None, counters=None, settings=None, **fields):
    parts = dict.fromkeys(PARTS, 0) | (parts or {"other": cycles})
    return {
        **{"benchmark": "b", "engine": "gem5", "isa": "x86", "cpu": "o3", "mode": "se"},
        **{"mechanism": mechanism, "region": "r", "params": {"size": 0} | (settings or {})},
        "iterations": ITERATIONS,
        "instructions": 0,
        "cycles": ITERATIONS * sum(parts.values()),
        "assumed_cycles": ITERATIONS * parts["assumed"],
        "breakdown": {part: ITERATIONS * each for part, each in parts.items()},
        "counters": {name: ITERATIONS * each for name, each in (counters or {}).items()},
    } | fields


def judged(line, rows, second=()):
    claims, checks = ([line], []) if isinstance(line, Claim) else ([], [line])
    figure = Figure("Table 1", "calls", "a board", "", claims, checks)
    outcomes = {"e": rows if isinstance(rows, Outcome) else Outcome(rows), "2": Outcome([*second])}
    verdict = verdicts.judge(Paper("p", "P", [figure]), figure, outcomes)
    (found,) = verdict["values"] + verdict["checks"]
    return found, document.summary([verdict])


def cost(e):
    return e("e").of("xpc")


def ordered(name):
    return lambda e: rising(e(name).of(mechanism) for mechanism in ("call", "xpc", "sel4"))


def three(*cycles):
    return list(map(row, ("call", "xpc", "sel4"), cycles))


@pytest.mark.parametrize(("ours", "near"), [(125, True), (75, True), (126, False), (74, False)])
def test_a_gap_past_the_margin_with_no_measured_cause_is_unexplained(ours, near):
    value, summary = judged(Claim("a call", 100, cost), [row("xpc", ours), row("sel4", 999)])
    assert (value["ours"], value["ratio"], value["margin"]) == (ours, ours / 100, 0.25)
    assert (value["within_margin"], value["note"]) == (near, "" if near else notes.UNEXPLAINED)
    assert summary.startswith(f"{int(near)} of 1 ratios") and ("unexplained" in summary) != near


@pytest.mark.parametrize(("walks", "rest"), [(250, 150), (40, 300)])
def test_a_note_quotes_the_rows_own_breakdown(walks, rest):
    rows = [row("xpc", parts={"tlb": walks, "kernel": rest, "other": 2}, instructions=770)]
    note = judged(Claim("a call", 100, cost), rows)[0]["note"]
    assert note.startswith(f"`xpc` has {walks + rest + 2} cycles for 77 instructions: ")
    assert f"{walks} `tlb`" in note and f"{rest} `kernel`" in note and "other" not in note


@pytest.mark.parametrize(
    ("second", "note"),
    [
        ([row("xpc", 110)], "Tagged, ours is 110, which is within the margin."),
        ([row("xpc", 220)], f"Tagged, ours is 220, which closes 40% of the gap. {notes.PARTLY}"),
        ([row("xpc", 297)], f"Tagged, ours is 297, which is no nearer. {notes.UNEXPLAINED}"),
        ([row("xpc", 9)], f"Tagged, ours is 9, which overshoots the paper's. {notes.UNEXPLAINED}"),
        ([row("xpc", 110, engine="embedded")], notes.UNEXPLAINED),
        ([], notes.UNEXPLAINED),
    ],
)
def test_a_cause_is_named_only_as_far_as_a_second_run_shows_it(second, note):
    claim = Claim("a call", 100, cost, trials={"Tagged": lambda e: e("2").of("xpc")})
    value, _ = judged(claim, [row("xpc", 300)], second)
    assert (value["note"], value["within_margin"]) == (note, False)


@pytest.mark.parametrize(
    ("cycles", "agrees", "note"),
    [
        ((20, 94, 100), True, ""),
        ((20, 96, 100), None, "Within 5 of each other: `xpc` (96) and `sel4` (100)."),
        ((20, 100, 96), None, "Within 5 of each other: `xpc` (100) and `sel4` (96)."),
        ((5, 6, 100), None, "Within 1 of each other: `call` (5) and `xpc` (6)."),
        ((20, 100, 94), False, "Reversed: `xpc` (100) is above `sel4` (94)."),
    ],
)
def test_an_ordering_has_a_margin(cycles, agrees, note):
    check, _ = judged(Check("ordering", "it rises", ordered("e")), three(*cycles))
    assert (check["agrees"], check["within_margin"]) == (agrees, agrees is None)
    assert check["note"] == (note and f"{note} {notes.UNEXPLAINED}")
    answer = {True: "yes", False: "no", None: "within the margin"}[agrees]
    assert document.agreement_cells(check)[1:] == ["5%", answer]


def test_a_small_difference_of_large_figures_keeps_their_margin():
    check = Check("ordering", "", lambda e: rising(e("e").added_by(m) for m in ("xpc", "sel4")))
    assert judged(check, three(1000, 1010, 1040))[0]["within_margin"]


def test_a_second_run_can_explain_an_ordering():
    check = Check("ordering", "", ordered("e"), {"Tagged": ordered("2")})
    holds, fails = (judged(check, three(1, 99, 50), three(1, n, 50))[0] for n in (20, 99))
    assert holds["note"].endswith("Tagged, it holds.") and holds["agrees"] is False
    assert fails["note"].endswith(f"Tagged, it does not hold. {notes.UNEXPLAINED}")


@pytest.mark.parametrize(
    ("name", "other"),
    [
        *((name, {name: "another"}) for name in ("engine", "isa", "cpu")),
        *((name, {"settings": {name: 1}}) for name in ("size", "tlb.tagged", "app.scale")),
    ],
)
def test_a_ratio_comes_from_one_machine_engine_cpu_and_size(name, other):
    rows = [row("xpc", 1, settings={"tlb.tagged": 0, "app.scale": 0}), row("sel4", 2, **other)]

    def ratio(*across):
        claim = Claim("", 2, lambda e: e("e").speedup("xpc", "sel4"), TIMES, across=across)
        value, _ = judged(claim, rows)
        return value["ours"], value["not_run"]

    refused = (None, f"its rows differ in {name}")
    assert ratio() == refused
    assert ratio(name) == ((2, "") if name == "tlb.tagged" else refused)


def test_a_setting_that_cannot_act_on_a_row_does_not_set_it_apart():
    call = row("call", 1, settings={"tlb.tagged": True}, inert=["tlb.tagged"])
    claim = Claim("", 2, lambda e: e("e").where({"tlb.tagged": False}).speedup("call", "xpc"))
    assert judged(claim, [call, row("xpc", 2, settings={"tlb.tagged": False})])[0]["ours"] == 2


@pytest.mark.parametrize(("price", "scored"), [(24, True), (26, False)])
def test_what_is_mostly_prices_is_not_counted(price, scored):
    priced = {"counters": {"vmfuncs": 2}, "settings": {"skybridge.vmfunc": price}}
    rows = [row("call", 10), row("xpc", 100, **priced), row("sel4", 200)]
    for paper, measure in ((100, cost), (2, lambda e: e("e").speedup("xpc", "sel4"))):
        value, summary = judged(Claim("", paper, measure), rows)
        assert (value["ratio"], value["input"]) == (1, not scored)
        assert summary.startswith(f"{int(scored)} of {int(scored)} ratios")
        assert ("Prices are 52%" in value["note"]) != scored
    rows[0] = row("call", 0)
    check, summary = judged(Check("ordering", "", ordered("e")), rows)
    assert check["agrees"] and f"{int(scored)} agree" in summary


@pytest.mark.parametrize(
    ("mechanism", "mode", "counters", "pays_for_root", "prices"),
    [
        ("sel4", "se", {"traps": 2, "root_writes": 2}, True, 2 * (82 + 75 + 186)),
        ("syscall", "fs", {"traps": 1}, True, 82 + 2 * 26 + 75),
        ("fastcall", "fs", {"traps": 1}, True, 82 + 75),
        ("skybridge", "se", {"vmfuncs": 2, "root_writes": 2}, True, 2 * 134),
        ("xpc", "se", {"xcalls": 1, "xrets": 1, "root_writes": 2}, True, 2 * 186),
        ("xpc", "se", {"xcalls": 1, "xrets": 1, "root_writes": 2}, False, 0),
    ],
)
def test_each_event_is_priced_once(mechanism, mode, counters, pays_for_root, prices):
    settings = SHIPPED.resolve(SHIPPED.defaults_on("x86"), {"xpc.root_write": pays_for_root})
    rows = [row(mechanism, 5000, counters=counters, settings=settings, mode=mode)]
    assert judged(Claim("", None, lambda e: e("e").prices()), rows)[0]["ours"] == prices


def test_the_figure_that_gave_our_prices_counts_only_what_is_left_without_them():
    outcomes = every_outcome(alike)
    for each in outcomes["skybridge-roundtrip"].rows + outcomes["skybridge-cross-core"].rows:
        events = {"skybridge": {"vmfuncs": 1}, "call": {}}.get(each["mechanism"], {"traps": 1})
        each["counters"] |= {name: ITERATIONS * count for name, count in events.items()}
        each["params"] = each["params"] | SHIPPED.defaults_on("x86")
    values = report(outcomes)["skybridge", "Figure 7"]["values"]
    scored = [value["what"] for value in values if value["within_margin"] is not None]
    assert scored == ["Of that, the rest"] * 2


def test_a_baseline_that_we_lack_gives_no_ratio():
    value, _ = judged(Claim("", 100, cost, lacking="no Zircon"), [row("xpc", 5)])
    assert (value["ours"], value["ratio"], value["note"]) == (5, None, "no Zircon")


@pytest.mark.parametrize(
    ("outcome", "reason"),
    [
        (Outcome(not_run="it needs gem5"), "it needs gem5"),
        (Outcome([row("call", 1)], ["a crash"]), "e failed"),
        (Outcome([*three(1, 2, 3), row("xpc", 2, settings={"size": 64})]), "several rows"),
    ],
)
def test_what_is_missing_is_neither_a_number_nor_a_disagreement(outcome, reason):
    value, _ = judged(Claim("a call", 100, cost), outcome)
    check, _ = judged(Check("trend", "it rises", ordered("e")), outcome)
    assert (value["ours"], value["ratio"], check["agrees"]) == (None, None, None)
    assert reason in value["not_run"] and reason in check["not_run"]
    assert not check["within_margin"]


REGIONS = {
    "proxy": ("plain", "within", "across"),
    "oneway": ("call", "return"),
    "instructions": ("xcall", "xret", "swapseg"),
    "fork": ("no fastcalls", "100 fastcalls"),
    "fs": ("write", "read"),
    "kv": ("kv", "delay"),
    "sqlite": (*(f"ycsb-{name}" for name in "abcdef"), "insert", "update", "query", "delete"),
    "trace": ("trap", "logic", "switch", "restore", "all"),
}
MISSES = [f"{name}_misses" for name in ("l1i", "l1d", "l2", "l3", "itlb", "dtlb")]
COUNTERS = [*MISSES, "refill_cycles", "idle_cycles", "syscalls", "space_switches"]


@cache
def points_of(name):
    """The labels of an experiment's rows, with the applications on the embedded engine."""
    settings = experiments.Settings("gem5", application_engine="embedded")
    sweep = experiments.adapt(spec.load(experiments.shipped()[name]), settings)
    found = []
    for choices in (sweep.fixed | each for each in sweep.combinations()):
        (benchmark,) = choices.get("benchmark") or [choices["trace"]]
        known = benchmarks.all_benchmarks().get(benchmark)
        given = {k: v for k, v in choices.items() if k in SHIPPED.params and k != "size"}
        machine = machines.load(choices["machine"])
        given = machine.values | given
        fields = {"cpu": machine.cpu or "hpi", "isa": machine.isa, "mode": "se", "engine": ""}
        fields = {k: choices.get(k, v) for k, v in fields.items()} | {"benchmark": benchmark}
        found += [
            (mechanism, SHIPPED.resolve(given, {"size": size}), fields | {"region": region})
            for mechanism in choices.get("mechanism") or (known and known.mechanisms) or ["xpc"]
            for size in choices.get("size", [0])
            for region in REGIONS.get(benchmark if known else "trace", ["r"])
        ]
    return found


def every_outcome(cycles):
    """`cycles` gives those of each part, from the experiment, the mechanism and the region."""
    return {strays.NAME: Outcome(totals={"GIMP matches": 2})} | {
        name: Outcome(
            [
                row(
                    mechanism,
                    parts=dict.fromkeys(PARTS[:-1], cycles(name, mechanism, fields["region"])),
                    counters=dict.fromkeys(COUNTERS, 3),
                    settings=settings,
                    **fields,
                )
                for mechanism, settings, fields in points_of(name)
            ]
        )
        for name in experiments.shipped()
    }


def report(outcomes):
    return {
        (paper.name, figure.name): verdicts.judge(paper, figure, outcomes)
        for paper in PAPERS.values()
        for figure in paper.figures
    }


def alike(name, mechanism, region):
    return 10 if mechanism == "call" else 100


@pytest.mark.parametrize("seed", range(3))
def test_every_line_of_every_paper_finds_its_rows_on_one_machine(seed):
    rng = random.Random(seed)
    outcomes = every_outcome(lambda *where: alike(*where) * rng.randint(1, 9))
    judged = list(report(outcomes).values())
    lines = [line for verdict in judged for line in verdict["values"] + verdict["checks"]]
    assert [line for line in lines if line["not_run"]] == []
    assert all(
        line["note"] for line in lines if line.get("within_margin") is False and "ratio" in line
    )
    entries = overview.entries(outcomes)
    shown = entries, document.Picture("Every mechanism", "plot.svg", overview.draw(entries))
    blocks = list(document.compose("xpc reproduce", [*PAPERS.values()], judged, outcomes, shown))
    assert "64.12x" in rendering.markdown(blocks) and "2.13x" in rendering.html(blocks)
    assert json.loads(json.dumps(judged)) == judged


def test_a_saving_of_nothing_and_a_fork_within_its_noise_are_no_agreement():
    found = report(every_outcome(lambda *where: alike(*where) + 8 * (where[2] == "100 fastcalls")))
    checks = found["xpc", "Figure 5"]["checks"] + found["fastcalls", "Figure 6"]["checks"]
    assert [(check["agrees"], check["within_margin"]) for check in checks] == [(None, True)] * 5


def test_no_count_is_scored_whose_workload_the_paper_does_not_give():
    found = report(every_outcome(alike))
    counts = found["skybridge", "Table 1"]["values"] + found["skybridge", "Figure 8"]["values"][:2]
    counts += [v for v in found["dipc", "Figure 8"]["values"] if v["unit"] == "calls"]
    assert {(value["ratio"], value["within_margin"]) for value in counts} == {(None, None)}


def test_table_1_of_xpc_has_one_kind_of_tlb():
    def table(tagged):
        outcomes = every_outcome(lambda name, *_: tagged if name == "xpc-oneway-tagged" else 100)
        return [value["ours"] for value in report(outcomes)["xpc", "Table 1"]["values"]]

    assert table(100) == table(900)


def test_the_overview_has_both_of_xpcs_bounds():
    outcomes = every_outcome(lambda name, *_: 10 if name.endswith("lower-bound") else 30)
    entries = overview.entries(outcomes)
    bounds = {(e["mechanism"], e["mode"]): (e["lower_bound"], e["cycles"]) for e in entries}
    both = [("xpc", "se"), ("xpc-bare", "se"), ("xpc", "fs"), ("binder-xpc", "fs")]
    assert {key: pair for key, pair in bounds.items() if pair[0]} == dict.fromkeys(both, (70, 210))
    assert ("fastcall", "fs") in bounds and overview.draw(entries).count(b"70 to 210") == 4


@pytest.mark.parametrize(
    ("name", "tables", "figures"),
    [("xpc", 7, 10), ("dipc", 3, 8), ("skybridge", 6, 11), ("fastcalls", 1, 6)],
)
def test_each_table_and_figure_is_reproduced_or_listed_with_a_reason(name, tables, figures):
    every = [f"Table {n + 1}" for n in range(tables)] + [f"Figure {n + 1}" for n in range(figures)]
    paper = PAPERS[name]
    assert sorted([*paper.not_reproduced, *(f.name for f in paper.figures)]) == sorted(every)
    assert all(paper.not_reproduced.values())
