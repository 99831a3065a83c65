"""The units that a command knows, and so its mechanisms and parameters."""

from collections.abc import Collection, Iterable, Mapping, Sequence
from functools import lru_cache
from pathlib import Path

from xpc import units
from xpc.base.errors import InputError, UnfitError, choose
from xpc.spec import extensions, manifests
from xpc.spec.core_params import CACHES, CORE
from xpc.spec.extensions import Extension
from xpc.spec.manifests import Mechanism, Unit
from xpc.spec.params import Param, Value, Values, of_gem5, split_assignments

NO_MECHANISM = "none"
"""For a program that does not use ipc.h, and so makes its calls in its own way."""
NEEDS_IN_WORDS = ("unit", "reader")
"""What a unit's parameter may need, beside NAME=VALUE."""


def _nearest_power_of_two(number: float) -> int:
    return min((1 << shift for shift in range(40)), key=lambda power: abs(power - number))


def _check_least(values: Values) -> None:
    """Below these, gem5 would stop or never prefetch."""
    least = {"core.front_end": 4, "core.btb": 4, "core.rob": 8, "core.issue_queue": 4}
    least |= {"core.load_queue": 4, "core.store_queue": 4}
    for name in (name for name in least if 0 < int(values[name]) < least[name]):
        raise UnfitError(f"{name}={values[name]} is too small; it takes 0, or {least[name]} and up")
    for cache in ("l1d", "l2"):
        if values[f"{cache}.prefetcher"] != "none" and int(values[f"{cache}.mshrs"]) < 3:
            raise UnfitError(f"{cache}.prefetcher needs {cache}.mshrs of 3 or more")


def _require(what: str, names: Iterable[str], known: Collection[str]) -> None:
    for name in names:
        if (spelt := choose(what, name, known)) != name:
            raise InputError(f"the {what} {name!r} is spelt {spelt!r}")


class Catalog:
    """The shipped units, and then those among `extensions`."""

    def __init__(self, shipped: Sequence[Unit], given: tuple[Extension, ...] = ()) -> None:
        self.extensions = given
        self.units: dict[str, Unit] = {}
        self.mechanisms: dict[str, Mechanism] = {}
        self.params = {param.name: param for param in CORE}
        outside = [manifests.read(each.path, each) for each in given if each.is_unit]
        for step in (self._add, self._check):
            for unit in (*shipped, *outside):
                try:
                    step(unit)
                except InputError as error:
                    raise InputError(f"{unit.path}: {error}") from None

    def __repr__(self) -> str:
        return f"Catalog({self.extensions!r})"

    def _add(self, unit: Unit) -> None:
        if other := self.units.get(unit.name):
            raise InputError(f"there is already a unit {unit.name}, in {other.path.parent}")
        self.units[unit.name] = unit
        for mechanism in unit.mechanisms:
            if mechanism.name in (*self.mechanisms, NO_MECHANISM):
                raise InputError(f"there is already a mechanism {mechanism.name}")
            self.mechanisms[mechanism.name] = mechanism
        listed, after = list(self.params.values()), unit.manifest.listed_after
        _require("parameter", filter(None, [after]), self.params)
        first = list(self.params).index(after) + 1 if after else len(listed)
        for place, param in enumerate(unit.params, first):
            if of_gem5(param.name):
                raise InputError(f"the name {param.name} is kept for gem5's own parameters")
            for same in (other for other in listed if other.attribute == param.attribute):
                raise InputError(f"there is already a parameter {same.name}")
            listed.insert(place, param)
        self.params = {param.name: param for param in listed}

    def _check(self, unit: Unit) -> None:
        """That what it names exists."""
        _require("mechanism", unit.manifest.excludes, self.mechanisms)
        for mechanism in unit.mechanisms:
            _require("unit", mechanism.uses, self.units)
            _require("parameter", mechanism.reads, self.params)
        for declared in unit.manifest.parameter:
            _require("need", (n for n in declared.needs if "=" not in n), NEEDS_IN_WORDS)
            self.parse_all(self.split_assignments(n for n in declared.needs if "=" in n))
            if "reader" in declared.needs and not self.readers(declared.name):
                raise InputError(f"{declared.name} needs a reader, and no mechanism reads it")

    @property
    def for_any_service(self) -> tuple[str, ...]:
        return tuple(name for name, m in self.mechanisms.items() if not m.into_kernel)

    def readers(self, parameter: str) -> tuple[str, ...]:
        return tuple(name for name, m in self.mechanisms.items() if parameter in m.reads)

    def unit_of(self, mechanism: str) -> Unit | None:
        return None if mechanism == NO_MECHANISM else self.units[self.mechanisms[mechanism].unit]

    def units_under(self, mechanism: str) -> list[Unit]:
        """Its own, and those whose hardware it runs on."""
        own = self.mechanisms[mechanism]
        return [self.units[name] for name in (own.unit, *own.uses)]

    def used_by(self, sections: Collection[str]) -> list[Unit]:
        """The units that a program with these sections uses under any mechanism."""
        return [unit for unit in self.units.values() if unit.manifest.section in sections]

    def find(self, name: str) -> Param:
        known = self.params.get(name) or of_gem5(name)
        return known or self.params[choose("parameter", name, self.params)]

    def show(self, name: str, value: Value) -> str:
        """A stored row may have the parameter of a unit that is not here."""
        return (self.params.get(name) or Param(name, value, "")).show(value)

    def parse_all(self, given: Mapping[str, object]) -> Values:
        return {self.find(name).name: self.find(name).parse(value) for name, value in given.items()}

    def split_assignments(self, assignments: Iterable[str]) -> dict[str, object]:
        return split_assignments(assignments, self.params)

    def defaults_on(self, isa: str) -> Values:
        """The first layer of a run's values."""
        return {
            p.name: value for p in self.params.values() for own, value in p.by_isa if own == isa
        }

    def _check_multiple(self, values: Values, name: str, step: int, why: str) -> None:
        size = int(values[name])
        valid = step * _nearest_power_of_two(size / step)
        if size not in (0, valid):
            show = self.params[name].show
            raise UnfitError(f"{name}={show(size)} {why}; the nearest valid value is {show(valid)}")

    def resolve(self, *layers: Mapping[str, Value]) -> Values:
        """A value for every parameter. Each layer wins over the defaults and those before it."""
        values: Values = {name: param.default for name, param in self.params.items()}
        for layer in layers:
            values.update(layer)
        for name in ("line_size", "memory.size", "memory.channels", "core.btb"):
            self._check_multiple(values, name, 1, "is not a power of two")
        for cache in CACHES:
            ways = int(values[f"{cache}.assoc"])
            why = f"does not give a power of two of sets with {cache}.assoc={ways}"
            self._check_multiple(values, f"{cache}.size", ways * int(values["line_size"]), why)
        _check_least(values)
        return values


SHIPPED = Catalog([manifests.read(Path(units.__file__).parent / name) for name in units.NAMES])


@lru_cache(maxsize=64)
def catalog_of(given: tuple[Extension, ...]) -> Catalog:
    return Catalog(list(SHIPPED.units.values()), given) if given else SHIPPED


def with_extensions(paths: Iterable[Path] | None) -> Catalog:
    return catalog_of(extensions.find(paths or ()))
