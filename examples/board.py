"""A standard-library board with the add-on: gem5.opt board.py arm|x86 CLIENT SERVER...

It starts on the atomic CPU, and changes to O3 when the guest asks.
"""

import sys
from pathlib import Path

import m5

# A gem5 without Ruby leaves this empty, which the standard library does not expect.
m5.defines.buildEnv["PROTOCOL"] = m5.defines.buildEnv.get("PROTOCOL") or "MI_example"

from gem5.components.boards.simple_board import SimpleBoard
from gem5.components.cachehierarchies.classic.private_l1_cache_hierarchy import (
    PrivateL1CacheHierarchy,
)
from gem5.components.memory import SingleChannelDDR3_1600
from gem5.components.processors.cpu_types import CPUTypes
from gem5.components.processors.simple_switchable_processor import SimpleSwitchableProcessor
from gem5.isas import get_isa_from_str
from gem5.resources.resource import BinaryResource
from gem5.simulate.exit_event import ExitEvent
from gem5.simulate.simulator import Simulator

sys.path.append(str(Path(__file__).resolve().parents[1] / "configs/xpc"))
import xpc_addon

isa, client, *servers = sys.argv[1:]
board = SimpleBoard(
    clk_freq="2GHz",
    processor=SimpleSwitchableProcessor(CPUTypes.ATOMIC, CPUTypes.O3, 1, get_isa_from_str(isa)),
    memory=SingleChannelDDR3_1600("512MiB"),
    cache_hierarchy=PrivateL1CacheHierarchy("32KiB", "32KiB"),
)
board.set_se_binary_workload(BinaryResource(client))

xpc_addon.attach(board, servers, {"xpc.engine_cache": 1})


def switch() -> bool:
    """From v25.0, gem5's default for this request fails its own assertion."""
    board.get_processor().switch()
    return False


simulator = Simulator(board, on_exit_event={ExitEvent.SWITCHCPU: switch})
simulator.run()
sys.exit(simulator._last_exit_event.getCode())
