"""Runs the sweep files of configs/xpc/experiments, each into a folder of its own."""

from collections.abc import Collection
from dataclasses import dataclass, replace
from pathlib import Path

from xpc.base import progress
from xpc.base.errors import BuildError, InputError, SimulationError
from xpc.base.paths import ROOT
from xpc.reproduction import strays
from xpc.reproduction.evidence import Outcome
from xpc.results import spread
from xpc.spec import benchmarks, machines
from xpc.sweeps import driver, spec

_SLOW = "-large"
_ABOUT_THE_CORE = "kv"


@dataclass(frozen=True)
class Settings:
    engine: str
    gem5: Path | None = None
    application_engine: str | None = None
    quick: bool = False
    skip: Collection[str] = ()
    jobs: int | None = None
    layouts: int = 1


def shipped() -> dict[str, Path]:
    return {path.stem: path for path in sorted(ROOT.glob("configs/xpc/experiments/*.toml"))}


def names() -> list[str]:
    return sorted([*shipped(), strays.NAME])


def _is_application(sweep: spec.Spec) -> bool:
    known = benchmarks.all_benchmarks()
    return any(known[name].application for name in sweep.fixed.get("benchmark", ()))


def adapt(sweep: spec.Spec, settings: Settings) -> spec.Spec:
    """An application at its quick size keeps the main engine, to be set beside a run under Linux.

    So does one whose figures are about the core itself.
    """
    fixed = {"machine": machines.PLAIN} | sweep.fixed | {"engine": settings.engine}
    if settings.layouts > 1:
        fixed["layouts"] = settings.layouts
    if _is_application(sweep):
        long = fixed.get("app.scale") == "paper" and fixed["benchmark"] != [_ABOUT_THE_CORE]
        if settings.application_engine and long:
            fixed["engine"] = settings.application_engine
        if settings.quick:
            fixed["app.scale"] = "quick"
    return replace(sweep, fixed=fixed)


def _reason_to_leave(name: str, settings: Settings) -> str:
    sweep = shipped().get(name)
    if sweep and spec.load(sweep).fixed.get("mode") == "fs" and settings.engine != "gem5":
        return "it runs under Linux, which needs gem5"
    if name in settings.skip:
        return "it was left out by --skip"
    slow = name.endswith(_SLOW) or name == strays.NAME
    return "it is too long for --quick" if settings.quick and slow else ""


def _sweep(name: str, settings: Settings, out: Path) -> Outcome:
    sweep = adapt(spec.load(shipped()[name]), settings)
    result = driver.run(driver.Request(sweep, settings.jobs, gem5=settings.gem5), out / name)
    return Outcome(spread.means(result.rows), result.failures, machine=sweep.fixed["machine"])


def run(name: str, settings: Settings, out: Path) -> Outcome:
    """What an experiment lacks, such as a package, stops no other."""
    reason = _reason_to_leave(name, settings)
    if not reason:
        progress.say(f"the experiment {name}")
        try:
            return strays.run() if name == strays.NAME else _sweep(name, settings, out)
        except (BuildError, SimulationError) as error:
            return Outcome(failures=[str(error)])
        except InputError as error:
            reason = str(error)
    progress.say(f"{name} is not run: {reason}")
    return Outcome(not_run=reason)
