"""Runs points: on this machine's cores, or on Dask workers."""

import os
import shutil
import uuid
from collections.abc import Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor, as_completed
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path
from typing import Any, Protocol

from xpc import __version__, children, folders, progress, runner
from xpc.errors import InputError
from xpc.paths import ROOT, write_atomically
from xpc.results import Result
from xpc.sweeps.points import Point
from xpc.sweeps.store import Store

_CONNECT_SECONDS = 10


def run_point(point: Point, store: Store, group: str, version: str) -> str | None:
    """Leaves the point in the store, passed or failed. If it cannot, it says why."""
    shared = [store.root / "work", point.prepared.engine.product.path, point.prepared.directory]
    if linux := point.prepared.workload.linux:
        shared.append(Path(linux.kernel))
    for path in shared:
        if not path.exists():
            return f"the worker on {os.uname().nodename} does not share {path}"
    if version != __version__:
        return f"the worker on {os.uname().nodename} has xpc {__version__}, in {ROOT}"
    folder = store.new_work_folder()
    try:
        with children.member_of(group):
            result = runner.execute(point.prepared, folder, point.timeout)
    except InputError as error:
        result = Result(point.prepared.provenance, [], [str(error)])
        write_atomically(folder / folders.RESULT, result.to_json())
    if children.stopped(group):
        shutil.rmtree(folder, ignore_errors=True)
    else:
        store.publish(point.key, folder, passed=not result.failures)
    return None


class Workers(Protocol):
    def run(self, points: Sequence[Point], store: Store) -> Iterator[tuple[Point, str | None]]:
        """Each point as it ends, with what `run_point` said. Closing it stops the simulators."""


class Local:
    def __init__(self, jobs: int | None) -> None:
        self._jobs = jobs or len(os.sched_getaffinity(0))

    def run(self, points: Sequence[Point], store: Store) -> Iterator[tuple[Point, str | None]]:
        group = uuid.uuid4().hex
        pool = ThreadPoolExecutor(self._jobs)
        try:
            futures = {pool.submit(run_point, p, store, group, __version__): p for p in points}
            for future in as_completed(futures):
                yield futures[future], future.result()
        finally:
            pool.shutdown(wait=False, cancel_futures=True)
            children.stop(group)
            pool.shutdown()


class Dask:
    def __init__(self, client: Any) -> None:
        self._client = client

    def run(self, points: Sequence[Point], store: Store) -> Iterator[tuple[Point, str | None]]:
        import distributed

        group = uuid.uuid4().hex
        if points and not self._client.nthreads():
            progress.say("waiting for a worker")
        futures = {
            self._client.submit(run_point, p, store, group, __version__, pure=False): p
            for p in points
        }
        try:
            for future in distributed.as_completed(futures):
                if future.cancelled():
                    raise InputError("the scheduler dropped the sweep; run it again to resume")
                try:
                    said = future.result()
                except (distributed.KilledWorker, ImportError) as error:
                    said = f"no worker could run it: {error}"
                yield futures[future], said
        finally:
            with suppress(Exception):  # the scheduler may be what failed
                self._client.cancel(list(futures))
                self._client.run(children.stop, group, on_error="ignore")


def _slurm(settings: dict[str, Any], jobs: int | None) -> Any:
    from dask_jobqueue import SLURMCluster

    if not shutil.which("sbatch"):
        raise InputError("--scheduler slurm needs sbatch, which is not on this machine")
    options = {"cores": 1, "memory": "4GiB", **settings}
    options["scheduler_options"] = {"dashboard_address": None} | options.get(
        "scheduler_options", {}
    )
    try:
        cluster = SLURMCluster(**options)
    except (TypeError, ValueError) as error:
        raise InputError(f"[slurm]: {str(error).splitlines()[0]}") from None
    cluster.scale(jobs=jobs or 1)
    return cluster


@contextmanager
def connect(scheduler: str | None, jobs: int | None, slurm: dict[str, Any]) -> Iterator[Workers]:
    """`scheduler` is an address, a Dask scheduler file, "slurm", or None for this machine."""
    if scheduler is None:
        yield Local(jobs)
        return
    with ExitStack() as stack:
        try:
            from distributed import Client

            where: dict[str, Any] = {"address": scheduler}
            if scheduler == "slurm":
                where = {"address": stack.enter_context(_slurm(slurm, jobs))}
            elif Path(scheduler).is_file():
                where = {"scheduler_file": scheduler}
            client = stack.enter_context(Client(**where, timeout=_CONNECT_SECONDS))
        except ImportError:
            raise InputError(
                "--scheduler needs Dask; install xpc's extra `cluster`, "
                "in a checkout with `scripts/environment cluster`"
            ) from None
        except (OSError, ValueError) as error:
            raise InputError(f"no Dask scheduler answers at {scheduler}: {error}") from None
        yield Dask(client)
