"""Runs SConstruct for the products that are not yet in the cache."""

import re
import shutil
import subprocess
import sys
import time
from collections.abc import Sequence
from pathlib import Path

from xpc.base import children, locks, progress
from xpc.base.errors import BuildError
from xpc.base.paths import ROOT, cache_dir
from xpc.building import add_on
from xpc.building.packages import store
from xpc.building.packages.pins import PACKAGES
from xpc.building.products import Product, copy_name, needs_compiler
from xpc.spec import extensions

_STEP = re.compile(r"\[(?:CC|CXX|AR|LINK)\] (.*)")


def _last_edit(products: Sequence[Product]) -> int:
    own = ("src/arch", "src/embedded", "src/mem", "src/sim", "guest")
    files = [file for folder in own for file in (ROOT / folder).rglob("*.[chS]*")]
    named = (variable.partition("=") for product in products for variable in product.variables)
    files += [Path(value) for name, _, value in named if not name.endswith(("UNIT", "LIBRARY"))]
    return max(file.stat().st_mtime_ns for file in files)


def _copy_unit(unit: extensions.Extension, copy: Path) -> None:
    """So that neither a build nor what it makes depends on where the unit lies."""
    shutil.rmtree(copy, ignore_errors=True)
    for name in unit.code:
        (copy / name).parent.mkdir(parents=True, exist_ok=True)
        shutil.copyfile(unit.path / name, copy / name)
    if extensions.digest_of(copy, unit.code) != unit.code_digest:
        raise BuildError(f"{unit.path} changed during the build; run the command again")


def _scons(products: Sequence[Product], last_edit: int) -> None:
    objects = cache_dir() / "objects"
    units = (each for product in products for each in product.extensions if each.is_unit)
    copies = {objects / "units" / copy_name(unit): unit for unit in units}
    for copy, unit in copies.items():
        _copy_unit(unit, copy)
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
            said = "".join(log)
            for copy, unit in copies.items():
                said = said.replace(str(copy), str(unit.path))
            raise BuildError(f"could not build {title}", said)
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
            for unit in dict.fromkeys(product.guest_unit for product in missing):
                _scons([product for product in missing if product.guest_unit == unit], last_edit)


def ensure(*products: Product) -> None:
    """Afterwards each product's `path` exists. Safe beside any other command."""
    if not all(product.path.exists() for product in products):
        _build_missing(products)
    for product in products:
        if product.latest:
            add_on.publish(product)
