"""What the tests share: the simulated targets, compiled guests, and the command line."""

import json
import os
import platform
import shutil
import subprocess
import sys
from dataclasses import dataclass
from pathlib import Path

import pytest
from filelock import FileLock

from xpc.base import digests
from xpc.base.errors import BuildError, InputError
from xpc.base.paths import cache_dir
from xpc.building import build, libraries, link_parts, products, toolchain
from xpc.building.packages import store
from xpc.building.packages.pins import PACKAGES
from xpc.isas import ISAS
from xpc.running.simulators import make_simulator
from xpc.spec import elf, gem5, machines, targets
from xpc.spec.benchmarks import all_benchmarks
from xpc.spec.catalog import SHIPPED

MACHINES = {name: isa.gnu for name, isa in ISAS.items()}
HOST = {machine: isa for isa, machine in MACHINES.items()}[platform.machine()]
HERE = Path(__file__).parent
GEM5 = gem5.locate() and gem5.locate().absolute()


@dataclass(frozen=True)
class Target:
    engine: str
    isa: str
    cpu: str

    def __str__(self):
        return f"{self.engine}-{self.isa}-{self.cpu}"

    @property
    def options(self):
        chosen = ["--engine", self.engine, "--isa", self.isa, "--cpu", self.cpu]
        chosen.append(f"--machine={machines.PLAIN}")  # so that all targets have the same
        return [*chosen, "--gem5", GEM5] if self.engine == "gem5" else chosen

    @property
    def marks(self):
        return [pytest.mark.gem5] if self.engine == "gem5" else []

    def built_engine(self, extensions=()):
        engine = make_simulator(gem5.inspect(GEM5) if self.engine == "gem5" else None, extensions)
        build.ensure(engine.product)
        return engine


EMBEDDED = [Target("embedded", name, isa.cpu) for name, isa in ISAS.items()]
ON_GEM5 = [Target("gem5", isa, cpu) for cpu, isas in targets.CPUS.items() for isa in isas]
EMBEDDED_O3 = [Target("embedded", name, "o3") for name in ISAS]
EVERY = EMBEDDED + EMBEDDED_O3 + ON_GEM5
USUAL = [target for target in EVERY if target.cpu == ISAS[target.isa].cpu]
"""Every ISA on both engines, each with its default CPU."""
ON_ARM = [target for target in USUAL if target.isa == "arm"]
BRIEF = [*EMBEDDED, ON_ARM[1]]
PRINCIPAL = [*USUAL, Target("gem5", "x86", "o3")]
"""The usual ones, and a core that is out of order."""
UNDER_LINUX = [Target("gem5", "arm", "hpi"), Target("gem5", "x86", "o3")]
MICROBENCHMARKS = [n for n, b in all_benchmarks().items() if "se" in b.modes and not b.application]
"""Those that need no Linux."""


def having(mechanism, targets):
    """Those of the targets on whose ISA it exists."""
    return [target for target in targets if target.isa in SHIPPED.mechanisms[mechanism].isas]


def on(quick, full=()):
    """Run a test for each of some targets, and under --full for more."""
    cases = [pytest.param(target, marks=target.marks) for target in quick]
    cases += [pytest.param(t, marks=[*t.marks, pytest.mark.full]) for t in full if t not in quick]
    return pytest.mark.parametrize("target", cases, ids=str)


def compile_guest(isa, source, *flags, files=None):
    """The ELF of a C file under tests/xpc. `files` are headers to generate for it."""
    source, files = HERE / source, files or {}
    library = products.library(isa)
    headers = [digests.of_file(path) for path in sorted(HERE.rglob("*.h"))]
    key = digests.of_value([library.digest, digests.of_file(source), headers, flags, files])
    folder = cache_dir() / "test-guests" / key[:20]
    program = folder / source.stem
    if not program.exists():
        build.ensure(library)
        folder.mkdir(parents=True, exist_ok=True)
        with FileLock(folder / "lock"):
            for name, text in files.items():
                (folder / name).write_text(text)
            arguments = [*flags, f"-I{folder}", str(source), "-o", f"{program}.new"]
            command = toolchain.command(isa, arguments, library.path)
            link_parts.compile_keeping(command)
            Path(f"{program}.new").replace(program)
    return program


def with_back_end(program, mechanism):
    """As `xpc run` links it for a mechanism's jobs."""
    own, found = SHIPPED.mechanisms[mechanism], elf.inspect(program)
    if not own.library:
        return program
    product = products.back_end(libraries.find(own.unit, own.library, found.isa))
    build.ensure(product)
    return libraries.linked(found, product.path).path


def compile_with(source, tool, *arguments, **variables):
    """By a compiler of the host's."""
    if not shutil.which(tool):
        pytest.skip(f"{tool} is not installed")
    source = HERE / source
    inputs = [digests.of_file(path) for path in (source, HERE / "ordinary/expect.h")]
    key = digests.of_value([inputs, tool, arguments, variables])
    program = cache_dir() / "test-guests" / key[:20] / source.stem
    if not program.exists():
        program.parent.mkdir(parents=True, exist_ok=True)
        partial = program.with_name(f"partial{os.getpid()}")
        command = [tool, *(word.format(source=source, out=partial) for word in arguments)]
        subprocess.run(command, env=os.environ | variables, check=True)
        partial.replace(program)
    return program


def compile_with_glibc(isa, source):
    flags = ("-O2", "-w", "-static", "{source}", "-lm", "-latomic", "-o", "{out}")
    return compile_with(source, f"{MACHINES[isa]}-linux-gnu-gcc", *flags)


def need_packages(*applications):
    """Skip a test where the applications' packages cannot be had."""
    for application in applications:
        for name in all_benchmarks()[application].application.packages:
            try:
                store.ensure(PACKAGES[name])
            except BuildError:
                raise
            except InputError as error:
                pytest.skip(str(error))


def xpc(*arguments, status=0, **options):
    """Run the command as a user would, and check its exit status."""
    command = [sys.executable, "-m", "xpc", *map(str, arguments)]
    done = subprocess.run(command, capture_output=True, text=True, **options)
    assert done.returncode == status, done.stderr
    return done


def refusal(*arguments):
    """The one line with which bad input is refused."""
    done = xpc(*arguments, status=2)
    assert done.stdout == ""
    (line,) = done.stderr.splitlines()
    return line


def run(target, *arguments, settings=None):
    """The rows of a run that succeeds."""
    chosen = [f"--set={name}={value}" for name, value in (settings or {}).items()]
    return json.loads(
        xpc("run", *target.options, "--json", "--max-instructions=3e7", *chosen, *arguments).stdout
    )["rows"]


def per_iteration(row, part=None):
    return (row["breakdown"][part] if part else row["cycles"]) / row["iterations"]
