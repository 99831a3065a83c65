"""Turns a run's options into one checked description. Nothing is built or run here."""

from __future__ import annotations

import itertools
import os
import shlex
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path

from xpc.base import quantities
from xpc.base.errors import InputError, UnfitError, choose, suggestion
from xpc.isas import ISAS
from xpc.spec import (
    benchmarks,
    boards,
    effects,
    elf,
    gem5,
    limits,
    machines,
    params,
    sel4,
    userland,
    workload,
)
from xpc.spec.benchmarks import Benchmark
from xpc.spec.catalog import NO_MECHANISM, Catalog, with_extensions
from xpc.spec.handover import DEFAULT_MAX_INSTRUCTIONS
from xpc.spec.jobs import Job, make_job, without_effect
from xpc.spec.study import Study
from xpc.spec.targets import MODES, SIMULATORS, pick_cpu
from xpc.spec.userland import Command, Userland
from xpc.traces import format as trace_format

NO_GEM5 = (
    "no gem5 is known; name one with --gem5, $GEM5 or `xpc setup --gem5 PATH`, "
    "or use --engine embedded"
)


@dataclass(frozen=True)
class Options:
    """What `xpc run` takes, as the user gave it."""

    targets: Sequence[str] = ()
    """A benchmark's name, or the paths of ELFs. Under Linux, also a command."""
    isa: str | None = None
    engine: str | None = None
    mode: str = "se"
    cpu: str | None = None
    mechanisms: Sequence[str] = ()
    sizes: Sequence[int | str] = ()
    machine: str | None = None
    board: Path | None = None
    settings: Mapping[str, object] = field(default_factory=dict)
    iterations: int | str | None = None
    max_instructions: int | str = DEFAULT_MAX_INSTRUCTIONS
    stdin: Path | None = None
    debug_flags: str | None = None
    gem5: Path | None = None
    extensions: Sequence[Path] = ()
    arguments: Sequence[str] = ()
    timeline: bool = False
    trace: str | None = None
    """A trace to replay, in place of `targets`."""
    study: Study = field(default_factory=Study)
    userland: Userland = field(default_factory=Userland)


@dataclass(frozen=True)
class Plan:
    name: str
    benchmark: Benchmark | None
    programs: list[elf.Program]
    """Empty for a benchmark, which is yet to be built, and for a command."""
    isa: str
    cpu: str
    mode: str
    gem5: gem5.Gem5 | None
    machine: str
    jobs: list[Job]
    iterations: int | None
    """None leaves them to the program, or to the benchmark's manifest."""
    max_instructions: int
    stdin: str
    debug_flags: str | None
    catalog: Catalog
    arguments: Sequence[str]
    timeline: bool
    trace: trace_format.Trace | None
    """The one to replay, in place of a program."""
    settings: tuple[str, ...] = ()
    """The parameters that the user has named."""
    board: boards.Board | None = None
    asked: Study = field(default_factory=Study)
    """With no layouts, which the jobs have."""
    userland: Userland = field(default_factory=Userland)
    command: Command | None = None
    sel4: sel4.Kernel | None = None

    @property
    def study(self) -> Study:
        return self.asked.on(bool(self.gem5), self.cpu)

    @property
    def no_effect(self) -> list[str]:
        unused = self.asked.no_effect(bool(self.gem5), self.cpu)
        return [*without_effect(self.settings, self.jobs), *unused]

    @property
    def simulator(self) -> str:
        return "gem5" if self.gem5 else "embedded"

    def traces_of(self, *jobs: Job) -> list[trace_format.Trace]:
        if self.trace:
            return [self.trace]
        sets = {
            (unit, self.catalog.mechanisms[job.mechanism].traces_with(job.values)): None
            for job in jobs
            if (unit := self.catalog.unit_of(job.mechanism)) and not self.sel4
        }
        return [trace_format.find(unit.trace(n, self.isa)) for unit, names in sets for n in names]

    @property
    def traces(self) -> list[trace_format.Trace]:
        return self.traces_of(*self.jobs)


def count(option: str, given: int | str) -> int:
    number = quantities.parse(given)
    if number is None or not 1 <= number < 1 << 62:
        raise InputError(f"{option} must be a whole number from 1 to 2^62, not {given!r}")
    return number


def _find_targets(
    targets: Sequence[str], catalog: Catalog
) -> tuple[Benchmark | None, list[elf.Program]]:
    known = benchmarks.all_benchmarks(catalog)
    first = targets[0] if targets else benchmarks.DEFAULT
    if len(targets) <= 1 and first in known:
        return known[first], []
    for target in targets:
        if "/" not in target and not Path(target).exists():
            if len(targets) == 1 and target.lower() in known:
                return known[target.lower()], []
            if target in known:
                raise InputError(f"the benchmark {target} runs alone; guest arguments follow --")
            raise InputError(f"{target!r} is no benchmark and no file{suggestion(target, known)}")
    return None, [elf.inspect(Path(target)) for target in targets]


def _find_command(options: Options, mode: str, catalog: Catalog) -> tuple[Command | None, Userland]:
    options.userland.check(mode)
    found = None
    if mode == "fs" and len(options.targets) == 1:
        target, known = options.targets[0], benchmarks.all_benchmarks(catalog)
        found = None if target in known else userland.find_command(target, options.userland)
    return found or (None, options.userland)


def _find_sel4(options: Options, mode: str) -> sel4.Kernel | None:
    if mode != "sel4":
        return None
    if not options.userland.kernel:
        raise InputError("--mode sel4 needs --kernel, with the kernel.elf of your seL4 build")
    study = options.study
    asked = {"board": options.board, "timeline": options.timeline, "stdin": options.stdin}
    asked |= {"profile": study.profile, "latencies": study.latencies}
    for name in (
        name for name, given in (asked | {study.timing: study.timing != "all"}).items() if given
    ):
        raise UnfitError(f"--{name} does not work with --mode sel4")
    if options.isa not in (None, sel4.ISA):
        raise UnfitError(f"seL4 runs live only on {sel4.ISA}; use --isa {sel4.ISA}")
    return sel4.inspect(Path(options.userland.kernel))


def _replayer(trace: trace_format.Trace) -> Benchmark:
    """A long trace gets fewer iterations."""
    iterations = max(1, min(100, 50_000 // trace.header["instructions"]))
    return Benchmark(trace.name, "", "replay", iterations, (), None, {}, {}, ("se",))


def _pick_gem5(options: Options, mode: str) -> gem5.Gem5 | None:
    simulator = options.engine and choose("engine", options.engine, SIMULATORS)
    if mode == "fs":
        if simulator == "embedded":
            raise UnfitError(
                "the embedded engine cannot run Linux; use --engine gem5, or --mode se"
            )
        return gem5.for_linux(options.gem5)
    if mode == "sel4" and simulator == "embedded":
        raise UnfitError("the embedded engine cannot run seL4; use --engine gem5, or --mode se")
    if options.board and simulator == "embedded":
        raise UnfitError("the embedded engine cannot run a --board; use --engine gem5")
    binary = None if simulator == "embedded" else gem5.locate(options.gem5)
    if (simulator == "gem5" or options.board or mode == "sel4") and not binary:
        raise InputError(NO_GEM5)
    if options.debug_flags and not binary:
        raise UnfitError("--debug-flags is for gem5, and the engine is embedded; use --engine gem5")
    return gem5.inspect(binary) if binary else None


def _possible_for(programs: Sequence[elf.Program], catalog: Catalog) -> Iterator[str]:
    """The mechanisms that a user's programs can run over."""
    used = [unit for program in programs for unit in catalog.used_by(program.sections)]
    movable = all(program.movable for program in programs)
    client = programs[0]
    for name in catalog.for_any_service if client.services else ():
        linked_later = catalog.mechanisms[name].library and client.has_parts
        if not (
            (
                any(each.manifest.global_addresses for each in catalog.units_under(name))
                and not movable
            )
            or any(name in other.manifest.excludes for other in used)
            or not (linked_later or elf.mentions(client.path, catalog.mechanisms[name].in_guest))
        ):
            yield name


def _pick_mechanisms(
    catalog: Catalog, asked: Sequence[str], possible: Sequence[str], name: str, isa: str, mode: str
) -> list[str]:
    """Asking for one that does not exist on this ISA or in this mode is refused by name."""
    chosen = [choose("mechanism", word, catalog.mechanisms) for word in asked]
    for mechanism in chosen:
        catalog.mechanisms[mechanism].require(isa, mode)
    if not possible:
        return [NO_MECHANISM]
    fitting = [m for m in possible if catalog.mechanisms[m].fits(isa, mode)]
    if not fitting:
        raise UnfitError(f"none of {name}'s mechanisms runs on {isa} with --mode {mode}")
    for mechanism in (m for m in chosen if m not in fitting):
        raise UnfitError(f"{name} cannot run over {mechanism}; use {', '.join(fitting)}")
    return list(dict.fromkeys(chosen or fitting))


def _check_linked(programs: Sequence[elf.Program], asked: Sequence[str], catalog: Catalog) -> None:
    for name in (choose("mechanism", word, catalog.mechanisms) for word in asked):
        unit, client = catalog.units[catalog.mechanisms[name].unit], programs[0]
        if catalog.mechanisms[name].library and client.has_parts:
            continue
        if client.services and not elf.mentions(client.path, catalog.mechanisms[name].in_guest):
            more = unit.extension and f" --extension {shlex.quote(str(unit.extension.path))}"
            raise UnfitError(
                f"{client.path.name} lacks the mechanism {name}; build it with "
                + (f"`xpc cc{more}`" if more else "`xpc cc`, and do not strip it")
            )


def _default_machine(options: Options, isa: str, mode: str) -> str:
    embedded = options.engine and choose("engine", options.engine, SIMULATORS) == "embedded"
    on_gem5 = mode != "se" or bool(not embedded and gem5.locate(options.gem5))
    return machines.PLAIN if options.board else machines.default_for(isa, options.cpu, on_gem5)


def _find_board(
    options: Options, mode: str, isa: str | None, settings: params.Values, given: params.Values
) -> boards.Board | None:
    if not options.board or not (simulator := _pick_gem5(options, mode)):
        return None
    board = boards.inspect(options.board, simulator, params.for_gem5(given))
    board.check(isa, options.cpu, mode, settings)
    return board


def _points(
    options: Options,
    catalog: Catalog,
    isa: str,
    benchmark: Benchmark | None,
    chosen: params.Values,
    board: boards.Board | None,
) -> list[params.Values]:
    """The parameters of each job under one mechanism."""
    usual = benchmark.vary if benchmark else {}
    # A default machine is nobody's choice, so it fixes nothing that a manifest varies.
    nobodys = options.machine in (None, machines.PLAIN)
    fixed = catalog.parse_all(options.settings) if nobodys else chosen
    vary = {name: values for name, values in usual.items() if name not in fixed}
    if options.sizes:
        vary["size"] = list(dict.fromkeys(map(catalog.params["size"].parse, options.sizes)))
    if benchmark and "size" not in usual and any(vary.get("size", [chosen.get("size")])):
        if benchmark.application:
            raise UnfitError(f"{benchmark.name} takes no size; see app.records")
        raise UnfitError(f"{benchmark.name} sends no message, so it takes no size; see roundtrip")
    own = benchmark.params if benchmark else {}
    return [
        catalog.resolve(catalog.defaults_on(isa), own, chosen, dict(zip(vary, point, strict=True)))
        | (board.values if board else {})
        for point in itertools.product(*vary.values())
    ]


def make_plan(options: Options) -> Plan:
    """Raises InputError; UnfitError if only the combination is at fault."""
    catalog = with_extensions(options.extensions)
    mode = choose("mode", options.mode, MODES)
    seeds = options.study.seeds()
    isa = options.isa and choose("ISA", options.isa, ISAS)
    trace = trace_format.find(options.trace) if options.trace else None
    if trace and isa not in (None, trace.isa):
        raise UnfitError(f"{trace.path}: the header record says {trace.isa}, not {isa}")
    command, root = _find_command(options, mode, catalog)
    benchmark, programs = (
        (None, []) if trace or command else _find_targets(options.targets, catalog)
    )
    benchmark = _replayer(trace) if trace else benchmark
    if live := _find_sel4(options, mode):
        if not benchmark or mode not in benchmark.modes:
            fit = (b.name for b in benchmarks.all_benchmarks(catalog).values() if mode in b.modes)
            raise UnfitError(f"--mode sel4 runs only the benchmarks {' and '.join(fit)}")
        live.check(catalog.parse_all(options.settings))
        isa = sel4.ISA
    else:
        isa = userland.isa_of(command, root, trace.isa if trace else isa)
    machine = machines.load(options.machine or machines.PLAIN, catalog)
    settings = catalog.parse_all(options.settings)
    board = _find_board(options, mode, isa, settings, machine.values | settings)
    isa = board.isa if board else isa
    if benchmark:
        benchmark = benchmark.at_scale(machine.values | settings)
        isa, name, possible = isa or machine.isa, benchmark.name, benchmark.mechanisms
        if mode not in benchmark.modes:
            raise UnfitError(f"{name} needs --mode {benchmark.modes[0]}")
    elif command:
        isa, name, possible = isa or machine.isa, Path(command.name).name, ()
    else:
        isa, name = elf.common_isa(programs, isa), programs[0].path.name
        _check_linked(programs, options.mechanisms, catalog)
        possible = tuple(_possible_for(programs, catalog))
    mechanisms = _pick_mechanisms(catalog, options.mechanisms, possible, name, isa, mode)
    machine_name = options.machine or _default_machine(options, isa, mode)
    machine = machine if options.machine else machines.load(machine_name, catalog)
    cpu = pick_cpu(isa, "gem5", board.cpu if board else options.cpu, mode, machine.cpu)
    chosen = machine.values_on(cpu) | settings | (live.fixes() if live else {})
    points = _points(options, catalog, isa, benchmark, chosen, board)
    for values in points:
        limits.check_mode(isa, mode, values)
    iterations = benchmark.iterations if benchmark and mode != "fs" else None
    if trace and points[0]["replay.cold"]:
        iterations = min(iterations or 1, 3)
    if options.iterations is not None:
        iterations = count("--iterations", options.iterations)
    if benchmark:
        for values in points:
            benchmark.check(values, iterations or benchmark.iterations)
    max_instructions = count("--max-instructions", options.max_instructions)
    stdin = workload.check_input(options.stdin or Path(os.devnull))
    if command and options.study.latencies:
        raise UnfitError(f"--latencies needs a program from `xpc cc`, which {name} is not")
    simulator = _pick_gem5(options, mode)
    if simulator:
        simulator.require(isa)
    else:
        cpu = pick_cpu(isa, "embedded", cpu)
    for values in points:
        limits.check_simulator(simulator, cpu, values)
        options.study.on(bool(simulator), cpu).check(values, programs, options.timeline)
    asked = replace(options.study, seed=None, layouts=None)
    app = benchmark.application if benchmark else None
    if app and app.fast_forward and simulator and cpu != "atomic":
        asked = replace(asked, fast_forward=all(v["caches"] == "classic" for v in points))
    reads = any(p.reads_parameters or "xpc:" in "".join(options.arguments) for p in programs)
    reads |= not benchmark and bool(root.add or root.initramfs)
    cases = (
        effects.Case(catalog, isa, cpu, mode, mechanism, values, benchmark, reads, board)
        for values in points
        for mechanism in mechanisms
    )
    jobs = {repr([job.mechanism, job.values]): job for job in map(make_job, cases)}
    named = [*settings, *["size"] * bool(options.sizes)]
    if points[0]["caches"] != "classic" and points[0]["l3.size"]:  # the machine loses a level
        named.append("l3.size")
    return Plan(
        name=name,
        benchmark=benchmark,
        programs=programs,
        isa=isa,
        cpu=cpu,
        mode=mode,
        gem5=simulator,
        machine=machine_name,
        jobs=[replace(job, seed=seed) for job in jobs.values() for seed in seeds],
        iterations=iterations,
        max_instructions=max_instructions,
        stdin=stdin,
        debug_flags=options.debug_flags,
        catalog=catalog,
        arguments=options.arguments,
        timeline=options.timeline,
        trace=trace,
        settings=tuple(dict.fromkeys(named)),
        board=board,
        asked=asked,
        userland=root,
        command=command,
        sel4=live,
    )
