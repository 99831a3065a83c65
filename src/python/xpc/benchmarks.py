"""The benchmarks and the applications, each described by a manifest beside its source."""

from __future__ import annotations

from dataclasses import dataclass, replace
from functools import lru_cache
from pathlib import Path
from typing import Any

from xpc import params, tomlfile
from xpc.errors import UnfitError
from xpc.params import Value, Values
from xpc.paths import ROOT
from xpc.targets import FOR_ANY_SERVICE, MECHANISMS, MODES

DEFAULT = "roundtrip"
_MAX_ITERATIONS = 50_000
_MAX_BYTES = 48 * params.MiB


@dataclass(frozen=True)
class Application:
    """What a manifest in guest/apps adds."""

    manifest: Path
    sources: tuple[str, ...]
    packages: tuple[str, ...]
    sizes: tuple[int, int]
    """The least and the most that it takes."""
    counters: tuple[str, ...]
    """Shown beside its cycles."""
    paper: dict[str, Any]
    """The fields of its Benchmark that differ at the paper's size."""


@dataclass(frozen=True)
class Benchmark:
    name: str
    summary: str
    program: str
    """The stem of its source file, and the name of its ELF."""
    iterations: int
    mechanisms: tuple[str, ...]
    instances: str | None
    """The parameter that says how many of each service to start."""
    params: Values
    vary: dict[str, list[Value]]
    """It runs once for each combination of these."""
    modes: tuple[str, ...] = MODES
    application: Application | None = None

    def iterations_over(self, mechanism: str) -> int:
        """A call through Linux's scheduler takes a hundred times the instructions."""
        scheduled = mechanism in MECHANISMS and MECHANISMS[mechanism].scheduled
        if not scheduled or "se" not in self.modes or self.application:
            return self.iterations
        return max(self.iterations // 10, min(self.iterations, 4))

    def at_scale(self, chosen: Values) -> Benchmark:
        if self.application and chosen.get("app.scale") == "paper":
            return replace(self, **self.application.paper)
        return self

    def check(self, values: Values, iterations: int) -> None:
        """Refuses what would overflow an application's disk, store or heap."""
        if not self.application:
            return
        (low, high), size = self.application.sizes, int(values["size"])
        show = params.PARAMS["size"].show
        if not low <= size <= high:
            raise UnfitError(
                f"{self.name} takes sizes from {show(low)} to {show(high)}, not {show(size)}"
            )
        most = min(_MAX_ITERATIONS, _MAX_BYTES // max(size, 1))
        if iterations > most:
            at = f" of {show(size)}" * bool(size)
            raise UnfitError(f"{self.name} takes at most {most} iterations{at}, not {iterations}")


def _amounts(table: dict[str, Any]) -> dict[str, Any]:
    return {
        "iterations": table["iterations"],
        "params": params.parse_all(table.get("params", {})),
        "vary": {
            name: [params.PARAMS[name].parse(value) for value in values]
            for name, values in table.get("vary", {}).items()
        },
    }


def _application(path: Path, manifest: dict[str, Any]) -> Application:
    low, high = (int(params.PARAMS["size"].parse(size)) for size in manifest.get("sizes", (0, 0)))
    return Application(
        manifest=path,
        sources=tuple(manifest["sources"]),
        packages=tuple(manifest.get("packages", ())),
        sizes=(low, high),
        counters=tuple(manifest.get("counters", ())),
        paper=_amounts({**manifest, **manifest["paper"]}),
    )


@lru_cache(maxsize=None)
def all_benchmarks() -> dict[str, Benchmark]:
    found = {}
    applications = sorted(ROOT.glob("guest/apps/*.toml"))
    for path in (*sorted(ROOT.glob("guest/bench/*.toml")), *applications):
        manifest = tomlfile.read(path, 1)
        usual = MECHANISMS if path.stem == DEFAULT else FOR_ANY_SERVICE
        found[path.stem] = Benchmark(
            name=path.stem,
            summary=manifest["summary"],
            program=Path(manifest.get("source", path.name)).stem,
            mechanisms=tuple(manifest.get("mechanisms", usual)),
            instances=manifest.get("instances"),
            modes=tuple(manifest.get("modes", MODES)),
            application=_application(path, manifest) if path in applications else None,
            **_amounts(manifest),
        )
    return found
