"""Measure the manual's figures, each part in a temporary folder."""

import argparse
import os
import subprocess
import sys
import tempfile
from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor, as_completed

import pages
import parts

from xpc.base.errors import InputError, choose
from xpc.base.paths import ROOT
from xpc.spec import gem5


def show(name: str) -> None:
    with tempfile.TemporaryDirectory() as folder:
        os.chdir(folder)
        print(f"\n## {name}", flush=True)
        parts.ALL[name]()


def _measure(name: str) -> tuple[int, str, float]:
    """Its exit status, its output, and its processor seconds."""
    with subprocess.Popen([sys.executable, __file__, name], stdout=subprocess.PIPE) as child:
        assert child.stdout
        output = child.stdout.read().decode()
        _, status, used = os.wait4(child.pid, 0)
        child.returncode = os.waitstatus_to_exitcode(status)
    return child.returncode, output, used.ru_utime + used.ru_stime


def _update(names: Sequence[str], workers: int, on_gem5: str) -> list[str]:
    """Each is written as it ends, so one that fails loses no other. Returns those."""
    failed = []
    pool = ThreadPoolExecutor(workers)
    try:
        running = {pool.submit(_measure, name): name for name in names}
        for done in as_completed(running):
            name, (status, output, seconds) = running[done], done.result()
            print(f"{output}\n{name} took {seconds:.0f} processor seconds.", flush=True)
            try:
                if status:
                    raise InputError(f"{name} failed")
                caption = "" if name in parts.WITHOUT_GEM5 else on_gem5
                pages.rewrite(ROOT, name, pages.tables_in(output), caption)
            except InputError as error:
                failed.append(str(error))
    finally:
        pool.shutdown(cancel_futures=True)
    return failed


def update(names: Sequence[str]) -> None:
    binary = gem5.locate()
    if needy := [name for name in names if not binary and name not in parts.WITHOUT_GEM5]:
        raise InputError(f"{needy[0]} needs a gem5 (see `xpc setup --gem5`)")
    on_gem5 = f"On gem5 v{gem5.inspect(binary).version}." if binary else ""
    together = [name for name in parts.ALL if name in names and name not in parts.TIMED]
    failed = _update(together, len(os.sched_getaffinity(0)), on_gem5)
    failed += _update([name for name in parts.TIMED if name in names], 1, on_gem5)
    if failed:
        sys.exit(f"benchmark: not updated: {'; '.join(failed)}")


def main() -> None:
    parser = argparse.ArgumentParser("scripts/benchmark", description=__doc__)
    known = f"{', '.join(parts.ALL)}; none means all but {' and '.join(parts.WITH_OTHERS_CODE)}"
    parser.add_argument("part", nargs="*", help=known)
    parser.add_argument(
        "--update",
        action="store_true",
        help="also rewrite the tables in the manual; with no part, those in simulated cycles",
    )
    options = parser.parse_args()
    try:
        names = [choose("part", word, parts.ALL) for word in options.part]
        if options.update:
            update(names or list(parts.SIMULATED))
        else:
            for name in names or [name for name in parts.ALL if name not in parts.WITH_OTHERS_CODE]:
                show(name)
    except InputError as error:
        sys.exit(f"benchmark: {error}")


if __name__ == "__main__":
    main()
