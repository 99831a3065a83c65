"""The benchmarks in guest/bench, each described by a manifest beside its source."""

from dataclasses import dataclass
from functools import cache

from xpc import params, tomlfile
from xpc.params import Value, Values
from xpc.paths import ROOT
from xpc.targets import FOR_ANY_SERVICE, MECHANISMS, MODES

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
    modes: tuple[str, ...] = MODES

    def iterations_in(self, mode: str) -> int:
        """Under Linux an iteration may take a hundred times the instructions."""
        if mode == "se" or "se" not in self.modes:
            return self.iterations
        return max(self.iterations // 10, min(self.iterations, 4))


@cache
def all_benchmarks() -> dict[str, Benchmark]:
    found = {}
    for path in sorted((ROOT / "guest/bench").glob("*.toml")):
        manifest = tomlfile.read(path, 1)
        usual = MECHANISMS if path.stem == DEFAULT else FOR_ANY_SERVICE
        found[path.stem] = Benchmark(
            name=path.stem,
            summary=manifest["summary"],
            program=manifest.get("source", path.stem).removesuffix(".c"),
            iterations=manifest["iterations"],
            mechanisms=tuple(manifest.get("mechanisms", usual)),
            instances=manifest.get("instances"),
            params=params.parse_all(manifest.get("params", {})),
            vary={
                name: [params.PARAMS[name].parse(value) for value in values]
                for name, values in manifest.get("vary", {}).items()
            },
            modes=tuple(manifest.get("modes", MODES)),
        )
    return found
