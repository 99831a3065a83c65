"""`xpc run` and its fellows, with good input."""

import hashlib
import json
import os
import re
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

from support import BRIEF, EMBEDDED, GEM5, ON_ARM, USUAL, Target, compile_guest, on, run, xpc
from xpc import __version__
from xpc.base.paths import ROOT
from xpc.building import products
from xpc.spec import extensions, gem5
from xpc.spec.catalog import SHIPPED

SERVICES = {"arm": 8, "x86": 9, "riscv": 6}
"""The mechanisms that a program runs under by default."""
ROW_FIELDS = {"benchmark", "mechanism", "isa", "engine", "cpu", "mode", "params", "region"}
ROW_FIELDS |= {"iterations", "instructions", "cycles", "assumed_cycles", "breakdown", "counters"}
ROW_FIELDS |= {"inert"}


def test_with_no_options_it_prints_a_table_of_round_trips():
    lines = xpc("run").stdout.splitlines()
    assert "engine embedded, isa arm, cpu hpi" in lines[0]
    sizes, kernels = ["0B", "64B", "256B", "1KiB", "4KiB"], ["sel4", "fiasco", "zircon"]
    assert [line.split()[:2] for line in lines[3:]] == [
        [mechanism, size]
        for size in sizes
        for mechanism in ("call", "xpc", "xpc-bare", *kernels, "dipc-low", "dipc-high")
    ]


@on(BRIEF, full=USUAL)
def test_run_folder_holds_the_result_and_its_provenance(target):
    program = compile_guest(target.isa, ROOT / "examples/adder.c")
    done = xpc("run", *target.options, program, "--json", "--out", "a b", "--set", "L2.Size=512 kB")
    result = json.loads(done.stdout)
    assert json.loads(Path("a b/result.json").read_text()) == result
    assert result["schema"] == 1
    assert [set(row) for row in result["rows"]] == [ROW_FIELDS] * SERVICES[target.isa]
    assert result["rows"][0]["params"]["l2.size"] == 512 * 1024
    provenance = result["provenance"]
    assert provenance["xpc"] == __version__
    assert provenance["guests"][0]["sha256"] == hashlib.sha256(program.read_bytes()).hexdigest()
    if target.engine == "gem5":
        assert provenance["gem5"]["version"] == gem5.inspect(GEM5).version
        assert Path("a b/stats.txt").stat().st_size and Path("a b/config.json").stat().st_size


@on(ON_ARM)
def test_the_same_run_gives_the_same_rows_in_a_new_folder(target):
    assert run(target, "xcall", "--iterations=20") == run(target, "xcall", "--iterations=20")
    assert sorted(path.name for path in Path("xpc-out").iterdir()) == ["0001-xcall", "0002-xcall"]


@on(USUAL)
def test_an_ordinary_program_gets_its_arguments_input_and_files(target):
    Path("in").write_text("typed\n")
    program = compile_guest(target.isa, "programs/ordinary.c")
    done = xpc(
        "run", *target.options, program, "--stdin=in", "--out=o", "--json", "--", "-x", "a b"
    )
    assert [row["region"] for row in json.loads(done.stdout)["rows"]] == ["all"]
    assert Path("o/guest.out").read_text() == "root 12\nargument -x\nargument a b\ninput typed\n"


@pytest.mark.skipif(os.uname().machine != "x86_64", reason="the host's libc is not for x86-64")
@on([target for target in USUAL if target.isa == "x86"])
def test_a_static_glibc_program_runs(target):
    source = Path(__file__).parent / "programs/ordinary.c"
    subprocess.run(["gcc", "-static", "-O2", source, "-o", "glibc", "-lm"], check=True)
    xpc("run", *target.options, "glibc", "--out=o", "--", "threads")
    assert Path("o/guest.out").read_text() == "root 12\nargument threads\n"


@pytest.mark.parametrize("isa", ["arm", "x86"])
def test_cc_builds_a_client_and_a_server(isa):
    xpc("cc", "--isa", isa, "-c", "-Wall", "-O1", ROOT / "examples/client.c", "-o", "client.o")
    xpc("cc", "--isa", isa, "client.o", "-o", "client")
    xpc("cc", "--isa", isa, ROOT / "examples/server.c", "-o", "server")
    done = xpc("run", "client", "server", "--json")
    assert "HELLO" in done.stderr
    (row,) = json.loads(done.stdout)["rows"]
    assert (row["isa"], row["counters"]["xcalls"]) == (isa, 100)
    assert bytes(ROOT) not in Path("server").read_bytes()


@on([*EMBEDDED, Target("gem5", "x86", "minor")], full=USUAL)
def test_messages_from_anywhere_arrive_and_names_stay_text(target):
    table = xpc(
        "run", *target.options, compile_guest(target.isa, "programs/stray_messages.c")
    ).stdout
    assert table.count('[red]<b>"=1"\\x1b[2J') == SERVICES[target.isa]


FAILURES = {
    "store": r"process 0 \(misbehave\) at pc 0x\w+: invalid store of address 0x10$",
    "jump": r"at pc 0x10: invalid fetch",
    "illegal": r"at pc 0x\w+: illegal instruction",
    "abort": r"fatal signal 6",
    "xcall": r"at pc 0x\w+: invalid xcall-cap calling entry 7",
    "wait": r"waits for the name 'nobody'",
    "region": r"a region never ended",
    "status": r"exited with status 3",
    "loop": r"the limit of 20000 instructions",
}


@pytest.mark.parametrize("way", FAILURES)
@on(BRIEF, full=[*USUAL, Target("gem5", "arm", "o3"), Target("gem5", "x86", "o3")])
def test_a_failing_guest_exits_1_with_the_cause_and_no_row(target, way):
    program = compile_guest(target.isa, "programs/misbehave.c")
    options = [*target.options, "--max-instructions=2e4", "--json"]
    done = xpc("run", *options, program, "--", way, status=1)
    assert re.search(FAILURES[way], done.stderr.splitlines()[-1])
    assert json.loads(done.stdout)["rows"] == []


def test_partial_context_ends_a_caller_whose_callee_dies():
    program = compile_guest("arm", "conformance/core/death_by_exit.c")
    done = xpc("run", program, program, "--set", "xpc.context=partial", status=1)
    assert "the caller's registers died with it" in done.stderr


def test_two_commands_at_once_build_once():
    """An extension with new content forces a build."""
    Path("new.cc").write_text(f"// {os.urandom(8).hex()}\n")
    EMBEDDED[0].built_engine()
    command = [sys.executable, "-m", "xpc", "run", "xcall", "--extension", "new.cc"]
    both = [subprocess.Popen(command, stdout=-1, stderr=-1, text=True) for _ in range(2)]
    tables, logs = zip(*(process.communicate() for process in both), strict=True)
    assert [process.returncode for process in both] == [0, 0]
    assert tables[0] == tables[1]
    assert sum("building" in log for log in logs) == 1
    assert len(list(Path("xpc-out").iterdir())) == 2
    shutil.rmtree(products.embedded(extensions.find([Path("new.cc")])).path.parent)


@pytest.mark.gem5
def test_setup_makes_gem5_the_engine_until_it_is_forgotten():
    def engine():
        return json.loads(xpc("run", "xcall", "--iterations=1", "--json").stdout)["rows"][0][
            "engine"
        ]

    xpc("setup", "--gem5", GEM5)
    assert engine() == "gem5"
    assert "add-on built" in xpc("doctor").stdout
    xpc("setup", "--forget")
    assert engine() == "embedded"


def test_list_params_and_doctor_give_json():
    assert "roundtrip" in [
        b["name"] for b in json.loads(xpc("list", "--json").stdout)["benchmarks"]
    ]
    listed = json.loads(xpc("params", "--json", "--set", "cores=2").stdout)["params"]
    assert {p["name"]: p["value"] for p in listed} == SHIPPED.resolve({"cores": 2})
    assert {c["state"] for c in json.loads(xpc("doctor", "--json").stdout)["checks"]} == {"ok"}
    assert "problem" in xpc("doctor", "--gem5", "absent", status=2).stdout
