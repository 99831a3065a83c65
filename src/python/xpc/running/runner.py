"""Takes a plan through its builds and its simulation to a result."""

import time
from collections.abc import Sequence
from concurrent.futures import Executor, ThreadPoolExecutor
from contextlib import nullcontext
from dataclasses import dataclass, field, replace
from datetime import UTC, datetime
from functools import partial
from pathlib import Path
from typing import Any

from xpc import __version__
from xpc.base import children, digests, folders, revision
from xpc.base.paths import ROOT, write_atomically
from xpc.building import build, layouts, libraries, products
from xpc.building.packages.pins import PACKAGES
from xpc.linux import boots, checkpoints, payload, roots
from xpc.results.events import JobRecord
from xpc.results.stored import Result
from xpc.running import guest_files, job_rows, merging, timeline
from xpc.running.simulation import simulate
from xpc.running.simulators import Simulator, make_simulator
from xpc.spec import elf, params, userland, workload
from xpc.spec.benchmarks import Benchmark
from xpc.spec.handover import Boot
from xpc.spec.jobs import Job
from xpc.spec.plan import Plan
from xpc.traces import image

_SCRIPTS = (
    "src/python/xpc/running/runner.py",
    "src/python/xpc/scanning/patch.py",
    "src/python/xpc/units",
    *sorted(str(path.relative_to(ROOT)) for path in ROOT.glob("configs/xpc/*.py")),
)
"""With what they import, these are the Python that has a part in what a run's rows are."""


@dataclass(frozen=True)
class Prepared:
    """A plan with everything built."""

    plan: Plan
    simulator: Simulator
    workloads: list[workload.Workload]
    """One for each job."""
    provenance: dict[str, Any]
    directory: Path
    """Where the guests run."""
    private_files: bool
    """Whether each job works on a copy of its own of the host's files."""
    stored_files: Path | None = None
    """A tree that guests see in front of the host's. They then need private copies."""
    root: roots.Root = field(default_factory=roots.Root)


def _unseen(plan: Plan, job: Job) -> set[str]:
    """Parameters of outside units that the guests have no use for. They would move the rest."""
    own = plan.catalog.unit_of(job.mechanism)
    return {
        param.name
        for unit in plan.catalog.units.values()
        if unit.extension and unit is not own
        for param in unit.params
        if not any(elf.mentions(program.path, param.name) for program in plan.programs)
    }


def _guest_values(plan: Plan, job: Job) -> params.Values:
    unseen = _unseen(plan, job)
    values = {"mechanism": job.mechanism} | {n: v for n, v in job.values.items() if n not in unseen}
    if plan.iterations:
        values["iterations"] = plan.iterations
    elif plan.benchmark:
        values["iterations"] = plan.benchmark.iterations_over(
            plan.catalog.mechanisms.get(job.mechanism)
        )
    if plan.benchmark and plan.benchmark.instances:
        values["instances"] = job.values[plan.benchmark.instances]
    return values


def _traces(plan: Plan, job: Job) -> str:
    mechanism = plan.catalog.mechanisms.get(job.mechanism)
    lengths = [path.bytes for path in mechanism.paths] if mechanism else []
    carries = bool(mechanism and mechanism.back_end == "channel")
    apart = bool(mechanism and mechanism.crosses_cores(job.values))
    return image.build(plan.traces_of(job), lengths, carries, apart)


def workload_of(plan: Plan, job: Job, programs: Sequence[elf.Program]) -> workload.Workload:
    values = _guest_values(plan, job)
    if plan.command:
        processes = [workload.command_process([plan.command.name, *plan.arguments], values)]
    else:
        processes = workload.job_processes(
            0, programs, values, plan.arguments, plan.catalog, plan.mode
        )
    return workload.Workload(
        plan.isa,
        plan.cpu,
        job.machine,
        processes,
        plan.max_instructions,
        plan.stdin,
        _traces(plan, job),
        plan.timeline,
        plan.mode,
        sel4=plan.sel4,
        board=plan.board.sources if plan.board else {},
        seed=job.seed,
        profile=plan.study.profile,
        latencies=plan.study.latencies,
        timing=plan.study.timing,
    )


def _shared_values(jobs: list[Job]) -> params.Values:
    """Those that are the same in all the jobs on which they act."""
    shared = {}
    for name, first in jobs[0].values.items():
        value, *others = {job.values[name] for job in jobs if name not in job.inert} or {first}
        if not others:
            shared[name] = value
    return shared


def _extensions(plan: Plan) -> list[dict[str, str]]:
    """A unit goes by its own name, whatever its folder's."""
    names = {unit.extension: unit.name for unit in plan.catalog.units.values()}
    return [
        {"name": names.get(each, each.path.name), "sha256": each.digest}
        for each in plan.catalog.extensions
    ]


def _provenance(plan: Plan, simulator: Simulator, programs: list[elf.Program]) -> dict[str, Any]:
    return {
        "xpc": __version__,
        "engine": plan.simulator,
        "engine_sha256": simulator.product.digest,
        "scripts_sha256": digests.of_sources(_SCRIPTS),
        **simulator.provenance(),
        "machine": plan.machine,
        "board": plan.board and {"name": plan.board.script.name, "sha256": plan.board.sha256},
        "params": _shared_values(plan.jobs),
        "guests": [{"name": p.path.name, "sha256": digests.of_file(p.path)} for p in programs],
        "extensions": _extensions(plan),
        "traces": [{"name": t.name, "sha256": digests.of_file(t.path)} for t in plan.traces],
        "arguments": list(plan.arguments),
        "stdin_sha256": digests.of_file(Path(plan.stdin)),
        "max_instructions": plan.max_instructions,
        "timing": plan.study.timing,
    }


def _least_memory(plan: Plan) -> params.Values:
    return min((job.values for job in plan.jobs), key=lambda values: int(values["memory.size"]))


def _boot(plan: Plan, simulator: Simulator, packages: str) -> tuple[list[Boot], dict[str, str]]:
    """For each job, a boot that has its checkpoint; and their provenance."""
    assert plan.gem5
    extensions, least = plan.catalog.extensions, _least_memory(plan)
    first = checkpoints.prepare(plan.isa, least, plan.userland, extensions=extensions)
    parts = first.kernel, first.init, first.initramfs
    each = [
        boots.describe(plan.isa, job.machine, *parts, extensions=extensions) for job in plan.jobs
    ]
    for boot in {repr(boot.boot_values): boot for boot in each}.values():
        checkpoints.ensure(plan.gem5, boot, str(simulator.product.described), packages)
    return each, {
        "kernel_sha256": digests.of_file(Path(first.kernel)),
        "command_line": first.command_line,
        "boot_sha256": boots.digest(first, plan.gem5),
    } | ({"initramfs_sha256": digests.of_file(Path(first.initramfs))} if first.initramfs else {})


def _guest(plan: Plan, benchmark: Benchmark, job: Job) -> tuple[products.Product, Path]:
    """Only a job of its own mechanism links an outside unit, so it moves no other's code."""
    app, unit = benchmark.application, plan.catalog.unit_of(job.mechanism)
    outside = unit.extension if unit and not plan.catalog.mechanisms[job.mechanism].paths else None
    if outside and not app:
        product = products.linked_with(products.one_benchmark(benchmark.program, plan.isa), outside)
        return product, product.path
    product = products.application(app, plan.isa) if app else products.benchmarks(plan.isa)
    product = products.linked_with(product, outside) if outside else product
    return product, product.path / benchmark.program


def _back_end(plan: Plan, job: Job) -> products.Product | None:
    mechanism = plan.catalog.mechanisms.get(job.mechanism)
    folder = mechanism and mechanism.library_in(plan.mode)
    if not mechanism or not folder or not (plan.benchmark or plan.programs[0].has_parts):
        return None
    return products.back_end(libraries.find(mechanism.unit, folder, plan.isa))


def _build(plan: Plan, simulator: Simulator) -> list[list[elf.Program]]:
    """Returns each job's programs."""
    guests = [_guest(plan, plan.benchmark, job) for job in plan.jobs] if plan.benchmark else []
    back_ends = [_back_end(plan, job) for job in plan.jobs]
    more = [*dict.fromkeys(filter(None, back_ends)), *([products.root_task()] if plan.sel4 else [])]
    build.ensure(*dict(guests), *more, simulator.product)
    each = [[elf.inspect(path)] for _, path in guests] or [plan.programs for _ in plan.jobs]
    return [
        [libraries.linked(p, end.path) if end and p.services and p.has_parts else p for p in own]
        for own, end in zip(each, back_ends, strict=True)
    ]


def _libraries(plan: Plan) -> list[dict[str, object]]:
    return [
        {
            "name": end.path.name,
            "sha256": end.digest,
            "archives": {PACKAGES[name].archive: PACKAGES[name].sha256 for name in end.packages},
        }
        for end in dict.fromkeys(filter(None, (_back_end(plan, job) for job in plan.jobs)))
    ]


def _as_loaded(job: Job, programs: list[elf.Program]) -> list[elf.Program]:
    return programs if job.seed is None else [layouts.laid_out(p, job.seed) for p in programs]


def _on(boot: Boot, root: roots.Root, work: workload.Workload) -> workload.Workload:
    return replace(
        work,
        linux=boot,
        packages=root.packages,
        bundles=[str(root.own.path)] if root.own else [],
        given={n: what for n, what in root.index.items() if n.startswith(f"{userland.HOME}/")},
        on_console=not checkpoints.has_driver(Path(boot.kernel)),
    )


def prepare(plan: Plan) -> Prepared:
    # What is wrong with these is refused before any long build.
    image.build(plan.traces if plan.trace else [])
    in_linux = plan.programs if plan.mode == "fs" else []
    app = plan.benchmark.application if plan.benchmark else None
    root = roots.prepare(plan.userland, plan.isa, _least_memory(plan), plan.command, in_linux, app)
    if plan.command and not plan.userland.initramfs:
        roots.check_command(plan.command, root)
    roots.check_room(root, 0, _least_memory(plan))
    simulator = make_simulator(plan.gem5, plan.catalog.extensions, plan.debug_flags)
    jobs = list(zip(plan.jobs, _build(plan, simulator), strict=True))
    workloads = [workload_of(plan, job, _as_loaded(job, programs)) for job, programs in jobs]
    every = plan.programs or list(dict.fromkeys(p for _, programs in jobs for p in programs))
    provenance = _provenance(plan, simulator, every)
    if (seed := plan.jobs[0].seed) is not None:
        unmoved = (p for p in plan.programs if layouts.laid_out(p, seed) == p)
        provenance["not_relinked"] = [p.path.name for p in unmoved] + [plan.name] * bool(
            plan.command
        )
    if plan.mode == "fs":
        for job, programs in jobs:
            files = [*{p.path for p in programs}, Path(plan.stdin)]
            payload.check_size(files, job.values)
            roots.check_room(root, sum(path.stat().st_size for path in files), job.values)
        each, provenance["linux"] = _boot(plan, simulator, root.packages)
        provenance |= root.provenance | {"libraries": _libraries(plan)}
        workloads = [_on(boot, root, w) for w, boot in zip(workloads, each, strict=True)]
    if plan.sel4:
        provenance["sel4"] = {
            "kernel_sha256": digests.of_file(plan.sel4.path),
            "root_task_sha256": digests.of_file(products.root_task().path),
        }
    return Prepared(
        plan, simulator, workloads, provenance, Path.cwd(), len(workloads) > 1, root=root
    )


def _simulate_jobs(
    prepared: Prepared, folder: Path, timeout: float | None, pool: Executor
) -> tuple[list[JobRecord], guest_files.Reads | None]:
    plan, several = prepared.plan, len(prepared.workloads) > 1
    places = [folder / folders.JOBS / str(n) if several else folder for n in range(len(plan.jobs))]
    reads = []

    def simulate_job(work: workload.Workload, place: Path) -> JobRecord:
        place.mkdir(parents=True, exist_ok=True)
        with guest_files.view(
            prepared.directory, prepared.private_files, prepared.stored_files
        ) as view:
            (record,) = simulate(prepared.simulator, work, place, timeout, view)
            reads.append(view.keep(place))
        return record

    jobs = list(zip(prepared.workloads, places, strict=True))
    try:
        records = children.run_all(pool, (partial(simulate_job, *job) for job in jobs))
        if plan.timeline:
            names = (job_rows.label(plan, job) for job in plan.jobs)
            timeline.convert(folder, zip(places, prepared.workloads, names, strict=True))
        return records, guest_files.together(reads)
    finally:
        if several:
            merging.merge(folder, places)


def execute(
    prepared: Prepared, folder: Path, timeout: float | None = None, pool: Executor | None = None
) -> Result:
    """Simulate into a folder that has been claimed, and leave result.json there.

    Each job is a simulation of its own, which may take `timeout` seconds. They run on the threads
    of `pool`, or else on all of the host's cores.
    """
    plan = prepared.plan
    date, started = datetime.now(UTC), time.monotonic()
    with nullcontext(pool) if pool else ThreadPoolExecutor(children.host_cores()) as threads:
        records, reads = _simulate_jobs(prepared, folder, timeout, threads)
    timing = {
        "commit": revision.commit(),
        "date": date.isoformat(timespec="seconds"),
        "host_seconds": round(time.monotonic() - started, 3),
    }
    files = {"files": reads} if reads else {}
    result = Result(prepared.provenance | files | timing, [], [], {}, folder)
    for job, work, record in zip(plan.jobs, prepared.workloads, records, strict=True):
        job_rows.add_job(result, plan, job, work, record)
    job_rows.write_profile(result, folder)
    write_atomically(folder / folders.RESULT, result.to_json())
    return result
