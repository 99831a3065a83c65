"""Python reads from the headers what it shares with C and C++."""

import pytest

from xpc.base.headers import enumerators
from xpc.traces import format as trace_format


def test_enumerators_follow_the_header(tmp_path):
    header = tmp_path / "a.hh"
    header.write_text(
        "enum class Kinds { Other };\n"
        "enum class Kind : char\n{\n    /** One, or {two}. */\n    FloatAdd, // a, b\n    Nop\n};\n"
        "enum class Given { Some = 4 };\n"
    )
    assert enumerators(str(header), "Kind") == {"float-add": 0, "nop": 1}
    for unreadable in ("Given", "Missing"):
        with pytest.raises(LookupError, match=unreadable):
            enumerators(str(header), unreadable)


def test_the_simulators_know_each_computation_and_event_of_a_trace():
    kinds = enumerators("src/sim/xpc/kernel/stand_in.hh", "Kind")
    assert set(trace_format.COMPUTES) <= kinds.keys()
    priced = {name for name, kinds in trace_format.EVENTS.items() if kinds != ("system-read",)}
    assert priced <= enumerators("src/sim/xpc/measure/prices.hh", "Priced").keys()
