"""The applications give the same results under every mechanism, and notice wrong ones."""

import tempfile
from pathlib import Path

import pytest

import support
from support import EMBEDDED, USUAL, compile_guest, on, per_iteration, refusal, run, xpc
from xpc.base import digests
from xpc.base.paths import ROOT
from xpc.spec.benchmarks import all_benchmarks
from xpc.spec.plan import Options, make_plan

ARM, X86 = EMBEDDED[:2]
APPLICATIONS = [
    name for name, found in all_benchmarks().items() if found.application and "se" in found.modes
]
ATOMIC = [support.Target("gem5", isa, "atomic") for isa in ("arm", "x86")]
SERVERS = ROOT / "guest/apps/servers"


def digests_of(target, name, *arguments, settings=None):
    """The rows, and what each job printed."""
    support.need_packages(name)
    out = Path(tempfile.mkdtemp(dir="."))
    rows = run(target, name, "--out", out, "--max-instructions=2e8", *arguments, settings=settings)
    lines = (out / "guest.out").read_text().splitlines()
    return rows, [line for line in lines if line.startswith(f"{name}: digest ")]


def one_point(name):
    return {"kv": ["--size=24"], "http": ["--set=http.encrypt=true"]}.get(name, [])


def quick_or_full(name):
    """Compiling SQLite takes a minute."""
    slow = "sqlite" in all_benchmarks()[name].application.packages
    return pytest.param(name, marks=[pytest.mark.full] * slow)


@on([ARM], [X86])
@pytest.mark.parametrize("name", list(map(quick_or_full, APPLICATIONS)))
def test_every_mechanism_gives_the_same_results(target, name):
    rows, found = digests_of(target, name, *one_point(name))
    mechanisms = {row["mechanism"] for row in rows}
    assert {"call", "xpc", "sel4", "dipc-low", "dipc-high"} <= mechanisms
    assert len(found) == len(mechanisms) and len(set(found)) == 1
    for region in {row["region"] for row in rows}:
        cost = {row["mechanism"]: row["cycles"] for row in rows if row["region"] == region}
        assert cost["call"] < cost["xpc"] < cost["sel4"], region


def check_against_a_plain_call(target, name, *arguments):
    options = [
        "--iterations=2",
        *one_point(name),
        *["--set=sqlite.workload=a"] * (name == "sqlite"),
    ]
    _, (expected,) = digests_of(ARM, name, "--mechanism=call", *options)
    rows, found = digests_of(target, name, *arguments, *options)
    mechanisms = {row["mechanism"] for row in rows}
    assert found == [expected] * len(mechanisms)
    return mechanisms


@pytest.mark.parametrize("name", APPLICATIONS)
@on([], full=[t for t in USUAL if t != ARM])
def test_every_target_gives_the_same_results(target, name):
    check_against_a_plain_call(target, name, "--mechanism=xpc")


@pytest.mark.parametrize("name", APPLICATIONS)
@on([], full=ATOMIC)
def test_linux_gives_the_same_results(target, name):
    expected = {"call", "xpc", "xpc-bare", "pipe", "unix", "futex", "rpc", "binder", "binder-xpc"}
    expected |= {"dipc-low", "dipc-high", "dipc-rpc", "ashmem-xpc"}
    if target.isa == "x86":
        expected.add("skybridge")
    assert check_against_a_plain_call(target, name, "--mode=fs") == expected


@pytest.mark.parametrize("name", ["fs", "http"])
def test_xpc_hands_the_message_along_without_a_copy(name):
    support.need_packages(name)
    for row in run(ARM, name, "--mechanism=xpc", "--iterations=2"):
        assert row["counters"]["xcalls"] >= 2 * row["iterations"]
        assert row["breakdown"]["transfer"] == 0


@pytest.mark.parametrize(("name", "size"), [("fs", 5001), ("tcp", 100), ("http", 1), ("kv", 9)])
def test_sizes_need_not_be_round(name, size):
    options = [f"--size={size}", "--mechanism=xpc,sel4", "--iterations=2"]
    _, found = digests_of(ARM, name, *options)
    assert len(found) >= 2 and len(set(found)) == 1


def test_a_page_is_the_same_over_tcp():
    options = ["--size=5000", "--mechanism=xpc,sel4", "--iterations=2"]
    (handed, _), expected = digests_of(ARM, "http", *options, settings={"http.encrypt": True})
    (sent, _), found = digests_of(
        ARM, "http", *options, settings={"http.encrypt": True, "http.tcp": True}
    )
    assert found == expected
    # Four segments of the response, and the request, each to the device and back.
    assert sent["counters"]["xcalls"] - handed["counters"]["xcalls"] > 2 * 5 * 2
    done = xpc("run", *ARM.options, "http", "--size=33KiB", "--set=http.tcp=true", status=1)
    assert "at most 32 KiB" in done.stderr


@pytest.mark.full
def test_only_a_query_stays_away_from_the_disk():
    rows, _ = digests_of(
        ARM, "sqlite", "--mechanism=xpc", settings={"sqlite.workload": "statements"}
    )
    calls = {row["region"]: row["counters"]["xcalls"] for row in rows}
    query = calls.pop("query")
    assert list(calls) == ["insert", "update", "delete"] and min(calls.values()) > 5 * query


@pytest.mark.full
def test_sqlites_clients_share_one_file_system():
    settings = {"sqlite.workload": "a", "app.clients": 3, "cores": 3}
    rows, found = digests_of(X86, "sqlite", "--iterations=2", settings=settings)
    assert len(found) == len(rows) > 5 and len(set(found)) == 1
    assert {(row["region"], row["iterations"]) for row in rows} == {("ycsb-a", 3 * 2)}


@on([X86])
def test_a_request_copies_only_one_way(target):
    program = compile_guest(target.isa, "programs/requests.c")
    for copies, mechanisms in ((1, []), (2, ["--mechanism=sel4"])):
        rows = run(target, program, *mechanisms, settings={"sel4.copies": copies})
        moved = {(row["mechanism"], row["region"]): row["breakdown"]["transfer"] for row in rows}
        for mechanism in ["sel4"] if mechanisms else ["sel4", "skybridge", "xpc"]:
            for way in ("in", "out"):
                assert 0.4 < moved[mechanism, way] / moved[mechanism, "both"] < 0.6


def with_file_system(*more):
    sources = [str(SERVERS / name) for name in ("files.c", "journal.c")]
    current = f"-DSOURCES={digests.of_sources(['guest/apps'])[:16]}"
    return compile_guest("arm", "programs/file_system.c", current, *sources, *more)


def test_the_file_system_matches_a_model_and_survives_power_cuts():
    assert len(run(ARM, with_file_system(), "--mechanism=xpc")) == 1


def test_one_wrong_bit_fails_the_run():
    program = with_file_system("-DCORRUPT", str(ROOT / "guest/apps/fs.c"))
    done = xpc("run", *ARM.options, program, "--mechanism=xpc", "--size=4KiB", status=1)
    assert "fs: wrong data at offset" in done.stderr


@on([ARM], USUAL)
def test_the_delay_is_the_direct_cost_of_two_round_trips(target):
    support.need_packages("kv")
    both = "--mechanism=call,sel4"
    empty = {r["mechanism"]: per_iteration(r) for r in run(target, "roundtrip", both, "--size=0")}
    rows = run(target, "kv", both, "--size=16", settings={"kv.delay": True})
    kv = {(row["mechanism"], row["region"]): row for row in rows}
    added = per_iteration(kv["sel4", "delay"]) - per_iteration(kv["call", "kv"])
    assert added == pytest.approx(2 * (empty["sel4"] - empty["call"]), rel=0.1)
    assert kv["sel4", "delay"]["counters"]["replays"] == 0 < kv["sel4", "kv"]["counters"]["replays"]


def test_kv_shows_its_misses_beside_its_cycles():
    support.need_packages("kv")
    table = xpc("run", *ARM.options, "kv", "--mechanism=call", "--iterations=2").stdout
    assert {"cycles", "l1d_misses", "dtlb_misses"} <= set(table.splitlines()[1].split())


@pytest.mark.full
def test_a_trusting_script_tier_runs_on_its_callers_stack():
    """Lending a stack and taking it back is six capability instructions, and switching to another
    is two. Guarding the capability stack takes one read more than hiding it."""
    support.need_packages("oltp")
    asymmetric, mutual = (
        run(ARM, "oltp", "--mechanism=dipc-high", settings={"oltp.policy": policy})[0]["counters"]
        for policy in ("asymmetric", "mutual")
    )
    pages = 5
    assert asymmetric["crossings"] == mutual["crossings"]
    assert asymmetric["capability_ops"] - mutual["capability_ops"] == pages * (6 - 2 + 1)


@pytest.mark.full
def test_rows_and_clients_change_the_calls_and_not_the_pages():
    def shop(clients, calls, mechanisms="call,xpc,dipc-high"):
        settings = {"app.clients": clients, "cores": clients, "oltp.calls": calls}
        rows, found = digests_of(ARM, "oltp", f"--mechanism={mechanisms}", settings=settings)
        (own,) = [row for row in rows if row["mechanism"] == "xpc"]
        (digest,) = set(found)
        return own, digest

    (few, digest), (many, same) = shop(1, "statements"), shop(1, "rows")
    assert digest == same
    assert few["counters"]["xcalls"] == 23 < many["counters"]["xcalls"]
    together, other = shop(4, "rows")
    assert other != digest and together["iterations"] == 4
    assert together["counters"]["xcalls"] > 3 * many["counters"]["xcalls"]
    assert per_iteration(together) < per_iteration(many) / 2


@on([], full=ATOMIC)
def test_a_message_takes_the_cards_time_and_its_drivers(target):
    def one_way(*arguments, **card):
        settings = {"clock": "1GHz", **{f"nic.{name}": value for name, value in card.items()}}
        options = ["--mode=fs", "--iterations=8", *arguments]
        rows, found = digests_of(target, "netpipe", *options, settings=settings)
        assert len(set(found)) == 1
        return {row["mechanism"]: per_iteration(row) for row in rows}

    each = one_way("--size=1")
    assert 1300 < each["call"] < each["dipc-high"] < each["ioctl"] < each["futex"]
    slow = one_way("--size=1000", "--mechanism=call", latency=5000, bandwidth=1000)
    software = each["call"] - 1300
    assert slow["call"] == pytest.approx(5000 + 8000 + software, abs=100)


def test_the_papers_size_can_still_be_overridden():
    def planned(**settings):
        plan = make_plan(Options(["sqlite"], engine="embedded", settings=settings))
        return plan.iterations, plan.jobs[0].values["app.records"]

    quick, paper = planned(), planned(**{"app.scale": "paper"})
    assert paper[1] == 1000 and paper[0] > quick[0] and paper[1] > quick[1]
    assert planned(**{"app.scale": "paper", "app.records": 50}) == (paper[0], 50)


@pytest.mark.parametrize(
    ("arguments", "words"),
    [
        (["tcp", "--size=17KiB"], "tcp takes sizes from 1B to 16KiB"),
        (["kv", "--size=0"], "kv takes sizes from 8B"),
        (["fs", "--size=1MiB", "--iterations=49"], "at most 48 iterations of 1MiB"),
        (["oltp", "--iterations=1e6"], "at most 50000 iterations"),
        (["sqlite", "--size=64"], "sqlite takes no size"),
        (["oltp", "--set=size=64"], "oltp takes no size"),
    ],
)
def test_a_size_that_does_not_fit_is_refused(arguments, words):
    assert words in refusal("run", *arguments)
