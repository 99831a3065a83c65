"""The benchmarks in guest/bench, each described by a manifest beside its source."""

from dataclasses import dataclass
from functools import cache

from xpc import params, tomlfile
from xpc.params import Value, Values
from xpc.paths import ROOT
from xpc.targets import MECHANISMS

DEFAULT = "roundtrip"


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


@cache
def all_benchmarks() -> dict[str, Benchmark]:
    found = {}
    for path in sorted((ROOT / "guest/bench").glob("*.toml")):
        manifest = tomlfile.read(path, 1)
        found[path.stem] = Benchmark(
            name=path.stem,
            summary=manifest["summary"],
            program=manifest.get("source", path.stem).removesuffix(".c"),
            iterations=manifest["iterations"],
            mechanisms=tuple(manifest.get("mechanisms", MECHANISMS)),
            instances=manifest.get("instances"),
            params=params.parse_all(manifest.get("params", {})),
            vary={
                name: [params.PARAMS[name].parse(value) for value in values]
                for name, values in manifest.get("vary", {}).items()
            },
        )
    return found
