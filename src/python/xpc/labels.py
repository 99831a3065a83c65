"""What tells rows apart."""

from collections.abc import Iterable, Sequence

from xpc.params import PARAMS, Value
from xpc.results import Row

FIELDS = ("benchmark", "engine", "isa", "cpu", "mode", "mechanism", "region", "variant")
Labels = dict[str, Value]


def of(row: Row) -> Labels:
    fields = dict(row)
    return {name: str(fields[name]) for name in FIELDS if name in fields} | row["params"]


def differing(labels: Sequence[Labels]) -> list[str]:
    first = labels[0] if labels else {}
    changed = {
        name for label in labels if label != first for name, _ in label.items() ^ first.items()
    }
    return [name for name in dict.fromkeys([*first, *sorted(changed)]) if name in changed]


def show(name: str, value: Value | None) -> str:
    if value is None:
        return ""
    return PARAMS[name].show(value) if name in PARAMS else str(value)


def describe(label: Labels, names: Iterable[str]) -> str:
    """Parameters with their names, and the rest bare."""
    return ", ".join(
        ("" if name in FIELDS else f"{name}=") + show(name, label.get(name)) for name in names
    )
