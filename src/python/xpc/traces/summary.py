"""The counts and mix of a trace."""

from collections import Counter, defaultdict
from typing import Any

from xpc.traces.format import BRANCHES, Trace

COUNTS = ("instructions", "loads", "stores", "branches", "taken")


def summarise(trace: Trace) -> dict[str, Any]:
    """`loads` and `stores` count the instructions that load and store."""
    phases: defaultdict[str, Counter[str]] = defaultdict(Counter)
    classes: Counter[str] = Counter()
    forms, order, _ = trace.read()
    for number, times in Counter(order).items():
        record = forms[number]
        counts = phases[record.phase]
        classes[record.shape.kind] += times
        counts["instructions"] += times
        for kind in {access.kind for access in record.memory}:
            counts[kind + "s"] += times
        if record.shape.kind in BRANCHES:
            counts["branches"] += times
            counts["taken"] += record.taken * times
    return {
        "name": trace.name,
        "header": trace.header,
        **{name: sum(counts[name] for counts in phases.values()) for name in COUNTS},
        "classes": dict(classes.most_common()),
        "phases": {phase: {name: c[name] for name in COUNTS} for phase, c in phases.items()},
    }
