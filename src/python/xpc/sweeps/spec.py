"""The sweep file. See docs/sweeps.md."""

import itertools
import math
import os
import re
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import Any

from xpc import benchmarks, machines, params, tomlfile, units
from xpc.errors import InputError, choose
from xpc.plan import Options, count
from xpc.targets import CPUS, ENGINES, ISAS, MECHANISMS, MODES
from xpc.traces import format as trace_format

VERSION = 1
MAX_POINTS = 100_000
_IN_NO_ROW = ("arguments", "stdin", "iterations", "extension", "gem5")
_FILES = {"benchmark", "trace", "stdin", "extension", "gem5"}

Choices = dict[str, Any]
"""Values by the name of an option or a parameter."""


def _text(value: object) -> str:
    if not isinstance(value, str) or "\0" in value:
        raise InputError(f"{value!r} is not text")
    return value


def _several(value: object) -> list[Any]:
    return value if isinstance(value, list) else [value]


def _commas(value: object) -> list[Any]:
    return value.split(",") if isinstance(value, str) else _several(value)


class _Reader:
    """Checks one value of each option, and gives it in the one form that `Options` takes."""

    def __init__(self, folder: Path) -> None:
        self._folder = folder
        size = params.PARAMS["size"]
        self.options: dict[str, Callable[[Any], Any]] = {
            "benchmark": lambda v: [
                self._name_or_file(t, benchmarks.all_benchmarks()) for t in _several(v)
            ],
            "trace": lambda v: self._name_or_file(v, trace_format.shipped()),
            "machine": lambda v: self._name_or_file(v, machines.shipped()),
            "isa": lambda v: choose("ISA", _text(v), ISAS),
            "engine": lambda v: choose("engine", _text(v), ENGINES),
            "mode": lambda v: choose("mode", _text(v), MODES),
            "cpu": lambda v: choose("CPU", _text(v), CPUS),
            "mechanism": lambda v: [choose("mechanism", _text(m), MECHANISMS) for m in _commas(v)],
            "size": lambda v: [size.parse(item) for item in _commas(v)],
            "iterations": lambda v: count("iterations", v),
            "max_instructions": lambda v: count("max_instructions", v),
            "timeout": lambda v: count("timeout", v),
            "debug_flags": _text,
            "stdin": self._file,
            "gem5": self._file,
            "extension": lambda v: [self._file(item) for item in _several(v)],
            "arguments": lambda v: [_text(str(item)) for item in _several(v)],
        }

    def _file(self, value: object) -> str:
        return str(self._folder / Path(_text(value)).expanduser())

    def _name_or_file(self, value: object, names: Mapping[str, object]) -> str:
        name = _text(value).strip()
        if not name:
            raise InputError("it is empty")
        if name.lower() in names:
            return name.lower()
        beside = Path(self._file(name))
        return str(beside) if "/" in name or beside.exists() or beside.suffix else name

    def name(self, key: str) -> str:
        spelt = key.replace("-", "_").removeprefix("set.")
        return choose("key", spelt, [*self.options, *params.PARAMS])

    def value(self, name: str, given: object) -> Any:
        if name not in self.options:
            return params.PARAMS[name].parse(given)
        try:
            return self.options[name](given)
        except InputError as error:
            raise InputError(str(error) if name in str(error) else f"{name}: {error}") from None


def _range(name: str, ends: Mapping[str, object]) -> Sequence[int]:
    """`from` and `to` are both included. It goes up by `step`, or by the factor `times`."""
    unit = params.PARAMS[name].unit if name in params.PARAMS else ""
    numbers = {}
    for key, given in ends.items():
        number = units.parse(given, unit)
        if number is None or not 0 <= number < 1 << 62:
            raise InputError(f"the range of {name} has {key} = {given!r}, which is no whole number")
        numbers[key] = number
    first, last = numbers.get("from", 1), numbers.get("to", -1)
    step, times = numbers.get("step", 1), numbers.get("times")
    if "from" not in numbers or last < first or step < 1:
        raise InputError(f"the range of {name} needs from <= to, and a step of at least 1")
    if times is None:
        return range(first, last + 1, step)
    if "step" in numbers or times < 2 or first < 1:
        raise InputError(f"the range of {name} needs from >= 1, times >= 2, and then no step")
    return [first * times**n for n in range(64) if first * times**n <= last]


def _axes(table: Mapping[str, Any], reader: _Reader) -> dict[str, Sequence[Any]]:
    axes: dict[str, Sequence[Any]] = {}
    ranges: dict[str, dict[str, object]] = {}
    for key, value in tomlfile.flatten(table).items():
        stem, _, last = key.rpartition(".")
        if stem.replace("-", "_") in (*reader.options, *params.PARAMS):
            end = choose(f"key in the range of {stem}:", last, ("from", "to", "step", "times"))
            ranges.setdefault(reader.name(stem), {})[end] = value
        elif reader.name(key) in axes:
            raise InputError(f"{key} is given twice")
        elif value == []:
            raise InputError(f"{key} has no values")
        else:
            axes[reader.name(key)] = _several(value)
    if twice := axes.keys() & ranges.keys():
        raise InputError(f"{twice.pop()} is given twice")
    axes |= {name: _range(name, ends) for name, ends in ranges.items()}
    points = math.prod(map(len, axes.values()))
    if points > MAX_POINTS:
        raise InputError(f"the sweep has {points} points, and the limit is {MAX_POINTS}")
    return {
        name: list({repr(v): v for v in (reader.value(name, given) for given in values)}.values())
        for name, values in axes.items()
    }


def _fixed(table: Mapping[str, Any], reader: _Reader) -> Choices:
    flat = tomlfile.flatten(table)
    given = list(params.split_assignments(map(_text, _several(flat.pop("set", [])))).items())
    fixed: Choices = {}
    for key, value in [*given, *flat.items()]:
        if (name := reader.name(key)) in fixed:
            raise InputError(f"{name} is given twice")
        fixed[name] = reader.value(name, value)
    return fixed


@dataclass(frozen=True)
class Spec:
    origin: str
    fixed: Choices
    axes: dict[str, Sequence[Any]]
    slurm: dict[str, Any]

    def combinations(self) -> Iterator[Choices]:
        for values in itertools.product(*self.axes.values()):
            yield dict(zip(self.axes, values, strict=True))


def from_tables(tables: Mapping[str, Any], folder: Path, origin: str) -> Spec:
    """Paths in it count from `folder`."""
    try:
        named = {choose("table", key, ("run", "sweep", "slurm")): v for key, v in tables.items()}
        if len(named) < len(tables) or not all(isinstance(v, dict) for v in named.values()):
            raise InputError("[run], [sweep] and [slurm] must be tables, each given once")
        reader = _Reader(folder.absolute())
        axes = _axes(named.get("sweep", {}), reader)
        fixed = _fixed(named.get("run", {}), reader)
        if {"benchmark", "trace"} <= {*fixed, *axes}:
            raise InputError("a sweep runs a benchmark or a trace, not both")
        if not fixed and not axes:
            raise InputError("it has nothing in a [run] or [sweep] table")
        return Spec(origin, fixed, axes, named.get("slurm", {}))
    except InputError as error:
        raise InputError(f"{origin}: {error}") from None


def load(path: Path) -> Spec:
    return from_tables(tomlfile.read(path, VERSION), path.parent, str(path))


def describe(choices: Choices) -> str:
    def show(name: str, value: Any) -> str:
        if isinstance(value, list):
            return "+".join(show(name, item) for item in value)
        return params.PARAMS[name].show(value) if name in params.PARAMS else str(value)

    return ", ".join(f"{name}={show(name, value)}" for name, value in choices.items()) or "the run"


def variant(choices: Choices) -> str:
    """Those of a point's choices that its rows would not show, such as the guest's arguments."""

    def hidden(name: str, value: Any) -> bool:
        if name in ("benchmark", "trace"):  # a row has only the first file's name
            return any("/" in item for item in _several(value))
        return name in _IN_NO_ROW

    unseen = {name: value for name, value in choices.items() if hidden(name, value)}
    return describe(unseen) if unseen else ""


def variant_shortener(axes: Mapping[str, Sequence[Any]]) -> Callable[[str], str]:
    """Takes from a variant the folder that an axis's files share, so that a sweep can be moved."""
    shared = {}
    for name in axes.keys() & _FILES:
        files = [item for value in axes[name] for item in _several(value) if item.startswith("/")]
        if files:
            shared[name] = os.path.commonpath([Path(file).parent for file in files]).rstrip("/")

    def shorten(text: str) -> str:
        for name, folder in shared.items():
            pattern = rf"(?:^|(?<=, )){name}=.*?(?=, [\w.]+=|$)"
            text = re.sub(pattern, partial(_without_folder, folder), text)
        return text

    return shorten


def _without_folder(folder: str, choice: re.Match[str]) -> str:
    return choice[0].replace(f"={folder}/", "=").replace(f"+{folder}/", "+")


def to_options(choices: Choices) -> Options:
    plural = {"benchmark": "targets", "mechanism": "mechanisms", "size": "sizes"}
    fields: dict[str, Any] = {"settings": {}}
    for name, value in choices.items():
        if name in ("stdin", "gem5"):
            fields[name] = Path(value)
        elif name == "extension":
            fields["extensions"] = [Path(item) for item in value]
        elif name in params.PARAMS and name != "size":
            fields["settings"][name] = value
        elif name != "timeout":
            fields[plural.get(name, name)] = value
    return Options(**fields)
