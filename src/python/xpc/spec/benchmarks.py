"""The benchmarks and the applications, each described by a manifest beside its source."""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from functools import lru_cache
from pathlib import Path
from typing import Any

import msgspec

from xpc.base import shapes, tomlfile
from xpc.base.errors import InputError, UnfitError, suggestion
from xpc.base.paths import ROOT
from xpc.isas import ISAS
from xpc.spec import params
from xpc.spec.catalog import SHIPPED, Catalog
from xpc.spec.manifests import Mechanism
from xpc.spec.params import Value, Values
from xpc.spec.targets import USUAL_MODES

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
    debian: tuple[str, ...] = ()
    """Binary packages that it runs. Of those, the guest gets only what `files` needs."""
    files: tuple[str, ...] = ()
    dynamic: tuple[tuple[str, tuple[str, ...]], ...] = ()
    """Programs and libraries of ours for Debian's C library, with their sources. It embeds them."""
    fast_forward: bool = False
    releases: Mapping[int, Mapping[str, str]] = field(default_factory=dict)
    """Words that differ between Debian's releases. `debian` and `files` have them in braces."""

    def words_on(self, isa: str) -> Mapping[str, str]:
        return self.releases.get(ISAS[isa].linux.release, {})

    def userland_on(self, isa: str) -> tuple[list[str], list[str]]:
        """`debian` and `files`."""
        words = self.words_on(isa)
        return [n.format(**words) for n in self.debian], [n.format(**words) for n in self.files]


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
    modes: tuple[str, ...] = USUAL_MODES
    application: Application | None = None
    paced: bool = False
    """Whether it waits for a clock, so that cheaper calls need not shorten it."""

    def iterations_over(self, mechanism: Mechanism | None) -> int:
        """A call through Linux's scheduler takes a hundred times the instructions."""
        scheduled = mechanism and mechanism.scheduled
        if not scheduled or "se" not in self.modes or self.application:
            return self.iterations
        return max(self.iterations // 10, min(self.iterations, 4))

    def at_scale(self, chosen: Values) -> "Benchmark":
        if self.application and chosen.get("app.scale") == "paper":
            return replace(self, **self.application.paper)
        return self

    def check(self, values: Values, iterations: int) -> None:
        """Refuses what would overflow an application's disk, store or heap."""
        if not self.application:
            return
        (low, high), size = self.application.sizes, int(values["size"])
        show = SHIPPED.params["size"].show
        if not low <= size <= high:
            raise UnfitError(
                f"{self.name} takes sizes from {show(low)} to {show(high)}, not {show(size)}"
            )
        most = min(_MAX_ITERATIONS, _MAX_BYTES // max(size, 1))
        if iterations > most:
            at = f" of {show(size)}" * bool(size)
            raise UnfitError(f"{self.name} takes at most {most} iterations{at}, not {iterations}")


class _Amounts(shapes.Table, frozen=True, kw_only=True):
    iterations: int
    params: Values = msgspec.field(default_factory=dict)
    vary: dict[str, list[Value]] = msgspec.field(default_factory=dict)


class _Manifest(_Amounts, frozen=True, kw_only=True):
    summary: str
    source: str = ""
    mechanisms: tuple[str, ...] = ()
    instances: str | None = None
    modes: tuple[str, ...] = USUAL_MODES
    paced: bool = False
    sources: tuple[str, ...] = ()
    packages: tuple[str, ...] = ()
    sizes: tuple[int | str, int | str] = (0, 0)
    counters: tuple[str, ...] = ()
    paper: dict[str, Any] = msgspec.field(default_factory=dict)
    debian: tuple[str, ...] = ()
    files: tuple[str, ...] = ()
    dynamic: dict[str, tuple[str, ...]] = msgspec.field(default_factory=dict)
    fast_forward: bool = False
    releases: dict[str, dict[str, str]] = msgspec.field(default_factory=dict)


def _amounts(table: _Amounts) -> dict[str, Any]:
    return {
        "iterations": table.iterations,
        "params": SHIPPED.parse_all(table.params),
        "vary": {
            name: list(map(SHIPPED.find(name).parse, values)) for name, values in table.vary.items()
        },
    }


def _application(path: Path, manifest: _Manifest) -> Application:
    low, high = (int(SHIPPED.params["size"].parse(size)) for size in manifest.sizes)
    quick = {name: getattr(manifest, name) for name in _Amounts.__struct_fields__}
    paper = _amounts(shapes.convert(quick | manifest.paper, _Amounts))
    return Application(
        *(path, manifest.sources, manifest.packages, (low, high), manifest.counters, paper),
        *(manifest.debian, manifest.files, tuple(manifest.dynamic.items()), manifest.fast_forward),
        {int(release): words for release, words in manifest.releases.items()},
    )


def _read(path: Path, catalog: Catalog) -> Benchmark:
    tables = tomlfile.read(path, 1)
    usual = tuple(catalog.mechanisms) if path.stem == DEFAULT else catalog.for_any_service
    try:
        manifest = shapes.convert(tables, _Manifest)
        return Benchmark(
            name=path.stem,
            summary=manifest.summary,
            program=Path(manifest.source or path.name).stem,
            mechanisms=manifest.mechanisms or usual,
            instances=manifest.instances,
            modes=manifest.modes,
            paced=manifest.paced,
            application=_application(path, manifest) if path.parent.name == "apps" else None,
            **_amounts(manifest),
        )
    except InputError as error:
        raise InputError(f"{path}: {error}") from None


def all_benchmarks(catalog: Catalog = SHIPPED) -> dict[str, Benchmark]:
    return _read_all(catalog)


@lru_cache(maxsize=64)
def _read_all(catalog: Catalog) -> dict[str, Benchmark]:
    folders = (sorted(ROOT.glob(f"guest/{folder}/*.toml")) for folder in ("bench", "apps"))
    found = {path.stem: _read(path, catalog) for paths in folders for path in paths}
    for unit in catalog.units.values():
        for name in set(unit.manifest.benchmarks) - found.keys():
            raise InputError(f"{unit.path}: unknown benchmark {name!r}{suggestion(name, found)}")
    return found
