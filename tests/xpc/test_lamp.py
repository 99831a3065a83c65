"""Apache, PHP and MariaDB serve the pages that the stand-in does, in each configuration."""

import json
import shutil
from pathlib import Path

import pytest

import support
from support import EMBEDDED, on, refusal, run
from xpc.base.errors import InputError
from xpc.building import build, products
from xpc.isas import ISAS
from xpc.linux import qemu, roots
from xpc.spec.benchmarks import all_benchmarks
from xpc.spec.catalog import SHIPPED
from xpc.spec.userland import Userland

LAMP = all_benchmarks()["lamp"]
SIGILL = 128 + 4


def root_of(isa):
    try:
        return roots.prepare(Userland(), isa, SHIPPED.resolve(LAMP.params), app=LAMP.application)
    except InputError as error:
        pytest.skip(str(error))


def test_its_parts_link_against_glibc():
    product = products.application(LAMP.application, "x86")
    build.ensure(product)
    assert b"libc.so.6" in (product.path / "lamp").read_bytes()


@pytest.mark.full
@pytest.mark.parametrize("mechanism", ["call", "unix"])
@pytest.mark.parametrize("isa", ISAS)
def test_several_clients_get_the_right_pages_under_qemu(isa, mechanism):
    """QEMU has no m5ops, so it ends where the region would begin, after a visit by each."""
    if not shutil.which(qemu.program_of(isa)):
        pytest.skip("QEMU is not installed")
    root, product = root_of(isa), products.application(LAMP.application, isa)
    build.ensure(product)
    settings = {"mechanism": mechanism, "cores": 2, "app.clients": 3, "app.records": 20}
    status, console = qemu.run(
        isa,
        product.path / "lamp",
        cores=2,
        environment=[f"xpc:{name}={value}" for name, value in settings.items()],
        bundles=[root.packaged.path],
        seconds=300,
        memory=1 << 30,
    )
    assert status == SIGILL and "lamp:" not in console, console


@on([], full=[support.Target("gem5", isa, "atomic") for isa in ("x86", "riscv")])
def test_mariadb_behind_proxies_gives_the_stand_ins_pages(target):
    root_of(target.isa)
    support.need_packages("oltp")
    settings = {"app.clients": 1, "app.records": 20}
    run(EMBEDDED[0], "oltp", "--mechanism=call", "--out=oltp", settings=settings)
    # It warms up with one visit fewer.
    options = ["--mode=fs", "--mechanism=dipc-high", "--iterations=2", "--out=lamp"]
    options.append("--max-instructions=1e9")
    (row,) = run(target, "lamp", *options, settings=settings)
    ours, theirs = (Path(name, "guest.out").read_text().split()[-1] for name in ("lamp", "oltp"))
    assert ours == theirs
    assert row["counters"]["crossings"] > 23
    provenance = json.loads(Path("lamp/result.json").read_text())["provenance"]
    assert "libmariadbd19" in json.dumps(provenance)


@on([support.Target("gem5", "x86", "atomic")])
def test_too_little_memory_is_refused_before_any_boot(target):
    root_of(target.isa)
    said = refusal("run", *target.options, "lamp", "--mode=fs", "--set=memory.size=256MiB")
    assert "memory.size" in said
