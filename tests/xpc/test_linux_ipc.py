"""The back ends over Linux's own IPC: on the host, under QEMU and on gem5."""

import os
import shutil
import socket
import struct
import subprocess
import time
from contextlib import contextmanager

import pytest

from support import HOST, UNDER_LINUX, compile_guest, on, per_iteration, run, with_back_end
from xpc.isas import ISAS
from xpc.linux import qemu
from xpc.spec.catalog import SHIPPED

PROGRAM = "programs/linux_ipc.c"
SCHEDULED = [m.name for m in SHIPPED.mechanisms.values() if m.unit == "linux-ipc" and m.scheduled]
ON_THE_ENGINE = [m.name for m in SHIPPED.mechanisms.values() if m.unit == "linux-ipc" and m.uses]
PASSED = "all replies were right\n"


def on_the_host(mechanism, *arguments):
    command = [with_back_end(compile_guest(HOST, PROGRAM), mechanism), "spawn", *arguments]
    options = {"capture_output": True, "text": True, "timeout": 60, "start_new_session": True}
    return subprocess.run(command, env={"xpc:mechanism": mechanism}, **options)


@pytest.mark.parametrize("mechanism", ["pipe", "unix", "futex", "rpc"])
def test_messages_arrive_whole_on_the_host(mechanism):
    done = on_the_host(mechanism)
    assert (done.returncode, done.stdout) == (0, PASSED), done.stderr


@pytest.mark.parametrize("mechanism", ["pipe", "unix", "rpc"])
def test_a_server_that_dies_ends_its_caller(mechanism):
    done = on_the_host(mechanism, "die")
    assert (done.returncode, done.stderr) == (1, "ipc: call: the callee is dead\n")


@contextmanager
def rpc_connection():
    """To the program's service `worker`, past the greeting that opens every channel."""
    environment = {"xpc:mechanism": "rpc", "xpc:server": "0"}
    program = with_back_end(compile_guest(HOST, PROGRAM), "rpc")
    with (
        subprocess.Popen([program], env=environment, start_new_session=True) as server,
        socket.socket(socket.AF_UNIX) as client,
    ):
        try:
            address = f"\0xpc/{os.getpgid(server.pid)}/ipc/0/worker".ljust(108, "\0")
            while client.connect_ex(address) and server.poll() is None:
                time.sleep(0.01)
            client.sendall(bytes(8))
            client.recv(8, socket.MSG_WAITALL)
            yield client
        finally:
            server.kill()


def test_rpc_speaks_the_wire_format_of_rfc_5531():
    def record(body):
        return struct.pack(">I", 1 << 31 | len(body)) + body

    transaction, no_authentication, invert = 77, bytes(8), 1
    call = struct.pack(">6I", transaction, 0, 2, 0x20585043, 1, 1) + 2 * no_authentication
    call += struct.pack(">qII", invert, 3, 3) + b"\x00\x0f\xff\x00"
    reply = struct.pack(">3I", transaction, 1, 0) + no_authentication + struct.pack(">I", 0)
    reply += struct.pack(">qI", -3, 3) + b"\xff\xf0\x00\x00"
    with rpc_connection() as client:
        client.sendall(record(call))
        assert client.recv(4096) == record(reply)


@pytest.mark.full
@pytest.mark.parametrize("cross_core", [0, 1])
@pytest.mark.parametrize("mechanism", [m for m in SCHEDULED if m not in ON_THE_ENGINE])
@pytest.mark.parametrize("isa", ISAS)
def test_messages_and_cores_are_right_under_qemu(isa, mechanism, cross_core):
    if not shutil.which(qemu.program_of(isa)):
        pytest.skip("QEMU is not installed")
    environment = [f"xpc:mechanism={mechanism}", f"xpc:linux.cross_core={cross_core}"]
    program = with_back_end(compile_guest(isa, PROGRAM), mechanism)
    status, console = qemu.run(isa, program, ["spawn"], cores=2, environment=environment)
    assert status == 0 and PASSED in console, console


@pytest.mark.parametrize("mechanism", ON_THE_ENGINE)
@on([], full=UNDER_LINUX)
def test_those_on_the_engine_pass_the_same_checks(target, mechanism):
    program = compile_guest(target.isa, PROGRAM)
    options = ["--mode=fs", "--cpu=atomic", f"--mechanism={mechanism}", "--set=cores=2"]
    (row,) = run(target, program, *options, "--max-instructions=1e8")
    counters = row["counters"]
    assert counters["xcalls"] == counters["xrets"]
    assert (counters["xcalls"] > 50) == (mechanism == "binder-xpc")


@pytest.mark.parametrize(
    ("mechanism", "symbol"), [("rpc", "clnt_vc_create"), ("binder", "IPCThreadState")]
)
def test_only_a_mechanisms_own_jobs_have_its_library(mechanism, symbol):
    plain = compile_guest(HOST, PROGRAM)
    assert symbol.encode() not in plain.read_bytes()
    assert symbol.encode() in with_back_end(plain, mechanism).read_bytes()


@on([], full=UNDER_LINUX)
def test_linuxs_own_ipc_costs_more_than_xpc(target):
    mechanisms = ",".join(["xpc", "binder-xpc", *SCHEDULED])
    rows = run(target, "--mode=fs", "--size=64", "--iterations=8", "--mechanism", mechanisms)
    cycles = {row["mechanism"]: per_iteration(row) for row in rows}
    assert cycles["xpc"] < cycles["binder-xpc"] < min(cycles[name] for name in SCHEDULED) / 4
    assert cycles["futex"] < cycles["pipe"] < cycles["binder"]
    for row in rows:
        assert sum(row["breakdown"].values()) == row["cycles"]
        assert row["counters"]["xcalls"] == (0 if row["mechanism"] in SCHEDULED else 8)


@on([], full=UNDER_LINUX)
def test_an_idle_core_wakes_for_every_call(target):
    """One that slept until the next tick would add millions of cycles."""
    options = ["--mode=fs", "--size=0", "--iterations=20", "--mechanism=unix,futex"]
    for row in run(target, *options, settings={"cores": 2, "linux.cross_core": True}):
        assert row["cycles"] < 5 * row["instructions"], row["mechanism"]


@on([], full=UNDER_LINUX[:1])
def test_only_binder_copies_a_shared_surface(target):
    options = ["--mode=fs", "--size=4KiB", "--iterations=2", "--set=bench.surface=shared"]
    rows = run(target, "surface", *options)
    assert [row["mechanism"] for row in rows] == ["binder", "binder-xpc", "ashmem-xpc"]
    assert [row["breakdown"]["transfer"] > 0 for row in rows] == [True, False, False]
    assert rows[1]["cycles"] < rows[2]["cycles"] < rows[0]["cycles"]
