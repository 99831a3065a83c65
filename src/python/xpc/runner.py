"""Takes a plan through its builds and its simulation to a result."""

import time
from concurrent.futures import Executor, ThreadPoolExecutor
from contextlib import nullcontext
from dataclasses import dataclass, replace
from datetime import UTC, datetime
from functools import partial
from pathlib import Path
from typing import Any, cast

from xpc import (
    __version__,
    build,
    children,
    digests,
    elf,
    folders,
    guest_files,
    merging,
    params,
    products,
    timeline,
    workload,
)
from xpc.engines import Engine, make_engine
from xpc.events import JobRecord
from xpc.jobs import Job
from xpc.linux import checkpoints, payload
from xpc.linux.machine import Machine
from xpc.paths import write_atomically
from xpc.plan import NO_MECHANISM, Plan
from xpc.results import Result, Row
from xpc.simulator import simulate
from xpc.traces import image

_SCRIPTS = ("src/python/xpc/runner.py", "configs/xpc/se.py", "configs/xpc/fs.py")
"""With what they import, these are the Python that has a part in what a run's rows are."""


@dataclass(frozen=True)
class Prepared:
    """A plan with everything built."""

    plan: Plan
    engine: Engine
    workloads: list[workload.Workload]
    """One for each job."""
    provenance: dict[str, Any]
    directory: Path
    """Where the guests run."""
    private_files: bool
    """Whether each job works on a copy of its own of the host's files."""


def _guest_values(plan: Plan, job: Job) -> params.Values:
    values = {"mechanism": job.mechanism, **job.values}
    if plan.iterations:
        values["iterations"] = plan.iterations
    elif plan.benchmark:
        values["iterations"] = plan.benchmark.iterations_over(job.mechanism)
    if plan.benchmark and plan.benchmark.instances:
        values["instances"] = job.values[plan.benchmark.instances]
    return values


def _shared_values(jobs: list[Job]) -> params.Values:
    """Those that are the same in all the jobs on which they act."""
    shared = {}
    for name, first in jobs[0].values.items():
        value, *others = {job.values[name] for job in jobs if name not in job.inert} or {first}
        if not others:
            shared[name] = value
    return shared


def _provenance(plan: Plan, engine: Engine, programs: list[elf.Program]) -> dict[str, Any]:
    return {
        "xpc": __version__,
        "engine": plan.engine,
        "engine_sha256": engine.product.digest,
        "scripts_sha256": digests.of_sources(_SCRIPTS),
        **engine.provenance(),
        "machine": plan.machine,
        "params": _shared_values(plan.jobs),
        "guests": [{"name": p.path.name, "sha256": digests.of_file(p.path)} for p in programs],
        "extensions": [{"name": p.name, "sha256": digests.of_file(p)} for p in plan.extensions],
        "traces": [{"name": t.name, "sha256": digests.of_file(t.path)} for t in plan.traces],
        "arguments": list(plan.arguments),
        "stdin_sha256": digests.of_file(Path(plan.stdin)),
        "max_instructions": plan.max_instructions,
    }


def _boot(plan: Plan, engine: Engine) -> tuple[list[Machine], dict[str, str]]:
    """For each job, a machine that has its checkpoint; and their provenance."""
    assert plan.gem5
    first = checkpoints.prepare(plan.isa, plan.jobs[0].values)
    machines = [replace(first, values=job.machine) for job in plan.jobs]
    for machine in {repr(machine.boot_values): machine for machine in machines}.values():
        checkpoints.ensure(plan.gem5, machine, str(engine.product.path))
    return machines, {
        "kernel_sha256": digests.of_file(Path(first.kernel)),
        "command_line": first.command_line,
        "boot_sha256": first.digest(plan.gem5),
    }


def prepare(plan: Plan) -> Prepared:
    traces = {m: image.build(plan.traces_of(m)) for m in {job.mechanism for job in plan.jobs}}
    engine = make_engine(plan.gem5, plan.extensions, plan.debug_flags)
    if plan.benchmark:
        app = plan.benchmark.application
        guests = products.application(app, plan.isa) if app else products.benchmarks(plan.isa)
        build.ensure(guests, engine.product)
        programs = [elf.inspect(guests.path / plan.benchmark.program)]
    else:
        build.ensure(engine.product)
        programs = plan.programs
    workloads = [
        workload.Workload(
            plan.isa,
            plan.cpu,
            job.machine,
            workload.job_processes(0, programs, _guest_values(plan, job), plan.arguments),
            plan.max_instructions,
            plan.stdin,
            traces[job.mechanism],
            plan.timeline,
            plan.mode,
        )
        for job in plan.jobs
    ]
    provenance = _provenance(plan, engine, programs)
    if plan.mode == "fs":
        for job in plan.jobs:
            payload.check_size([*{p.path for p in programs}, Path(plan.stdin)], job.values)
        machines, provenance["linux"] = _boot(plan, engine)
        workloads = [replace(w, linux=m) for w, m in zip(workloads, machines, strict=True)]
    return Prepared(plan, engine, workloads, provenance, Path.cwd(), len(workloads) > 1)


def _row(plan: Plan, job: Job, region: dict[str, Any]) -> Row:
    labels = {"benchmark": plan.name, "mechanism": job.mechanism, "isa": plan.isa}
    labels |= {"engine": plan.engine, "cpu": plan.cpu, "mode": plan.mode}
    return cast(Row, {**labels, "params": job.values, "inert": list(job.inert), **region})


def _with_total(phases: list[dict[str, Any]]) -> list[dict[str, Any]]:
    """A replay's phases, after their sum."""
    total = {"region": "all", "iterations": phases[0]["iterations"]}
    for key in ("instructions", "cycles", "assumed_cycles"):
        total[key] = sum(phase[key] for phase in phases)
    for key in ("breakdown", "counters"):
        total[key] = {name: sum(phase[key][name] for phase in phases) for name in phases[0][key]}
    return [total, *phases]


def _label(plan: Plan, job: Job) -> str:
    """What tells a job from the others of its run."""
    words = [] if job.mechanism == NO_MECHANISM else [job.mechanism]
    for name, value in job.values.items():
        acting = {other.values[name] for other in plan.jobs if name not in other.inert}
        if name not in job.inert and len(acting) > 1:
            words.append(f"{name}={params.PARAMS[name].show(value)}")
    return ", ".join([plan.name, *words])


def _simulate_jobs(
    prepared: Prepared, folder: Path, timeout: float | None, pool: Executor
) -> tuple[list[JobRecord], guest_files.Reads | None]:
    plan, several = prepared.plan, len(prepared.workloads) > 1
    places = [folder / folders.JOBS / str(n) if several else folder for n in range(len(plan.jobs))]
    reads = []

    def simulate_job(work: workload.Workload, place: Path) -> JobRecord:
        place.mkdir(parents=True, exist_ok=True)
        with guest_files.private_copy() if prepared.private_files else nullcontext() as copy:
            (record,) = simulate(prepared.engine, work, place, timeout, prepared.directory, copy)
            if copy:
                reads.append(guest_files.keep(copy, prepared.directory, place))
        return record

    jobs = list(zip(prepared.workloads, places, strict=True))
    try:
        records = children.run_all(pool, (partial(simulate_job, *job) for job in jobs))
        if plan.timeline:
            names = (_label(plan, job) for job in plan.jobs)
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
        "date": date.isoformat(timespec="seconds"),
        "host_seconds": round(time.monotonic() - started, 3),
    }
    files = {"files": reads} if reads else {}
    result = Result(prepared.provenance | files | timing, [], [], {}, folder)
    for job, record in zip(plan.jobs, records, strict=True):
        if record.passed:
            replay = plan.benchmark and plan.benchmark.program == "replay"
            regions = _with_total(record.regions) if replay else record.regions
            result.rows.extend(_row(plan, job, region) for region in regions)
        result.failures.extend(f"{_label(plan, job)}: {problem}" for problem in record.problems)
    write_atomically(folder / folders.RESULT, result.to_json())
    return result
