"""Runs SConstruct for the products that are not yet in the cache."""

import re
import shutil
import subprocess
import sys
import time
from collections.abc import Sequence
from pathlib import Path

from xpc import children, locks, progress
from xpc.errors import BuildError
from xpc.packages import store
from xpc.packages.pins import PACKAGES
from xpc.paths import ROOT, cache_dir, link_atomically, link_own_python
from xpc.products import Product, needs_compiler

_STEP = re.compile(r"\[(?:CC|CXX|AR|LINK)\] (.*)")


def _last_edit(products: Sequence[Product]) -> int:
    own = ("src/arch", "src/embedded", "src/mem", "src/sim", "guest")
    files = [file for folder in own for file in (ROOT / folder).rglob("*.[chS]*")]
    files += [Path(v.partition("=")[2]) for product in products for v in product.variables]
    return max(file.stat().st_mtime_ns for file in files)


def _scons(products: Sequence[Product], last_edit: int) -> None:
    objects = cache_dir() / "objects"
    variables = dict.fromkeys(v for product in products for v in product.variables)
    command = [sys.executable, "-m", "SCons", "-Q", f"-j{children.host_cores()}"]
    command += [f"BUILD={objects}", *variables, *(product.target for product in products)]
    title = " and ".join(product.title for product in products)
    started = time.monotonic()
    log = []
    with (
        progress.task(f"building {title}") as update,
        children.start(
            command, cwd=ROOT, stdout=subprocess.PIPE, stderr=subprocess.STDOUT
        ) as scons,
    ):
        assert scons.stdout
        for line in (raw.decode(errors="replace") for raw in scons.stdout):
            if step := _STEP.match(line):
                update(step[1])
            else:
                log.append(line)
        if scons.wait():
            raise BuildError(f"could not build {title}", "".join(log))
    if _last_edit(products) > last_edit:  # the result might not be what its digest says
        raise BuildError(f"a source of {title} changed during the build; run the command again")
    for product in products:
        partial = product.path.parent.with_suffix(".partial")
        shutil.rmtree(partial, ignore_errors=True)
        partial.mkdir(parents=True)
        built = objects / product.output
        (shutil.copytree if built.is_dir() else shutil.copy)(built, partial / built.name)
        shutil.rmtree(product.path.parent, ignore_errors=True)
        partial.rename(product.path.parent)
    progress.say(f"built in {time.monotonic() - started:.0f} s")


def _build_missing(products: Sequence[Product]) -> None:
    last_edit = _last_edit(products)
    with locks.held(cache_dir() / "build.lock", "build"):
        if missing := [product for product in products if not product.path.exists()]:
            for product in missing:
                needs_compiler(product)
                for name in product.packages:
                    store.ensure(PACKAGES[name])
            _scons(missing, last_edit)


def ensure(*products: Product) -> None:
    """Afterwards each product's `path` exists. Safe beside any other command."""
    if any(product.target == "add-on" for product in products):
        link_own_python()
    if not all(product.path.exists() for product in products):
        _build_missing(products)
    for product in products:
        if product.latest:
            link_atomically(product.latest, product.path.relative_to(product.latest.parent))
