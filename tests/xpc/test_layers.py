"""Dependencies point one way, as docs/architecture.md says."""

import re

import pytest

from xpc.base.paths import ROOT

ENGINE, KERNEL, BINDING = "mem/xpc_engine", "sim/xpc", "arch/generic/xpc"
MAY_INCLUDE = {
    ENGINE: [],
    KERNEL: [ENGINE],
    "embedded": [ENGINE, KERNEL],
    BINDING: [ENGINE, KERNEL],
    "arch/arm/xpc": [ENGINE, KERNEL, BINDING],
    "arch/x86/xpc": [ENGINE, KERNEL, BINDING],
}


def includes(folder):
    files = list((ROOT / folder).rglob("*.[chS]*"))
    assert files
    pattern = re.compile(r'^#include "(.*)"', re.M)
    return {(file.name, name) for file in files for name in pattern.findall(file.read_text())}


def layer_of(name):
    return next((layer for layer in MAY_INCLUDE if name.startswith(f"{layer}/")), "another's")


@pytest.mark.parametrize("layer", MAY_INCLUDE)
def test_a_layer_includes_only_those_below(layer):
    allowed = {layer, *MAY_INCLUDE[layer]} | ({"another's"} if layer.startswith("arch") else set())
    assert not {found for found in includes(f"src/{layer}") if layer_of(found[1]) not in allowed}


def test_guests_share_only_the_abi_with_the_model():
    ours = {name for _, name in includes("guest") if layer_of(name) in MAY_INCLUDE}
    shared = ("abi.h", "core/named_calls.h", "devices/queue_pair.h")
    assert ours == {f"{ENGINE}/{name}" for name in shared}
