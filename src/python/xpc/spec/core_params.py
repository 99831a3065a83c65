"""The parameters that belong to no unit."""

from __future__ import annotations

from dataclasses import replace

from xpc.isas import ISAS
from xpc.spec.params import GiB, KiB, MiB, Param

# By gem5's names for them.
PREDICTORS = {
    "own": "",
    "local": "LocalBP",
    "tournament": "TournamentBP",
    "bimode": "BiModeBP",
    "tage": "TAGE",
    "ltage": "LTAGE",
    "tage-sc-l": "TAGE_SC_L_64KB",
    "perceptron": "MultiperspectivePerceptron64KB",
}
PREFETCHERS = {
    "none": "",
    "stride": "StridePrefetcher",
    "next-line": "TaggedPrefetcher",
    "best-offset": "BOPPrefetcher",
    "ampm": "AMPMPrefetcher",
    "signature-path": "SignaturePathPrefetcher",
}
PROTOCOLS = ("MESI_Two_Level", "MOESI_CMP_directory", "MOESI_CMP_token", "MOESI_hammer")
"""Those of Ruby's that have two L1s and an L2."""
CACHES = ("l1i", "l1d", "l2", "l3")


def _rare(*params: Param) -> list[Param]:
    return [replace(param, always_told=False) for param in params]


def _core(name: str, meaning: str, high: int, unit: str = "") -> Param:
    return Param(f"core.{name}", 0, f"{meaning}; 0 for the CPU model's own", unit, 0, high)


def _queues(name: str, title: str) -> list[Param]:
    return _rare(
        Param(f"{name}.mshrs", 4, f"Misses that {title} can have open, for each core", "", 1, 256),
        Param(f"{name}.prefetcher", "none", f"Prefetcher of {title}", choices=(*PREFETCHERS,)),
    )


def _cache(name: str, title: str, size: int, assoc: int, latency: int) -> list[Param]:
    least, none = (KiB, "") if size else (0, "; 0 for none")
    return [
        Param(f"{name}.size", size, f"Capacity of {title}{none}", "bytes", least, 256 * MiB),
        Param(f"{name}.assoc", assoc, f"Ways of {title}", "", 1, 64),
        Param(f"{name}.latency", latency, f"Tag and data latency of {title}", "cycles", 1, 1000),
    ]


def _price(name: str, event: str) -> Param:
    meaning = f"Whole latency of {event}; 0 for as simulated"
    return Param(f"cost.{name}", 0, meaning, "cycles", 0, 100_000, add_on=True)


def _with_isas(param: Param) -> Param:
    own = (isa for isa in ISAS.values() if param.name in isa.defaults)
    return replace(param, by_isa=tuple((isa.name, isa.defaults[param.name]) for isa in own))


# fmt: off
_DECLARED = [
    Param("cores", 1, "Cores, each with its own L1 caches, TLBs and engine", "", 1, 64),
    Param("clock", 2 * 10**9, "Clock of the cores, caches and buses", "Hz", 10**8, 10**10),
    *_rare(
        _core("width", "Micro-ops that a core decodes and commits in a cycle", 12),
        _core("issue_width", "Micro-ops that O3 issues in a cycle", 12),
        _core("front_end", "O3's pipeline from fetch to issue, at least 4", 32, "cycles"),
        _core("rob", "Entries of O3's reorder buffer", 4096),
        _core("issue_queue", "Entries of O3's issue queue", 4096),
        _core("load_queue", "Entries of O3's load queue", 1024),
        _core("store_queue", "Entries of O3's store queue", 1024),
        _core("alus", "O3's integer ALUs", 12),
        _core("load_ports", "Loads that O3 issues in a cycle", 12),
        _core("load_cycles", "O3's time for a load before it reaches the L1", 16, "cycles"),
        _core("store_ports", "Stores that O3 issues in a cycle", 12),
        Param("core.fold_constants", False,
              "Whether x86's O3 takes an immediate or the PC with no micro-op for it", add_on=True),
        Param("core.predictor", "own", "Predictor of branches' directions",
              choices=(*PREDICTORS,)),
        _core("btb", "Entries of the branch target buffer, a power of two", 65536),
        _core("return_stack", "Entries of the return-address stack", 1024),
        Param("caches", "classic", "gem5's classic caches, or a protocol of Ruby's",
              choices=("classic", *PROTOCOLS)),
    ),
    Param("line_size", 64, "Cache line; a power of two", "bytes", 32, 128),
    *_cache("l1i", "each L1 instruction cache", 32 * KiB, 2, 3),
    *_cache("l1d", "each L1 data cache", 32 * KiB, 4, 3),
    *_queues("l1d", "an L1 data cache"),
    *_cache("l2", "an L2 cache", MiB, 16, 13),
    Param("l2.response_latency", 5, "Time for the L2 to pass on a miss's data", "cycles", 1, 1000),
    *_queues("l2", "an L2 cache"),
    *_rare(
        Param("l2.shared", True, "Whether all cores share one L2, or each has its own"),
        *_cache("l3", "the shared L3 cache", 0, 16, 20),
        Param("l3.response_latency", 5, "Time for the L3 to pass on a miss's data", "cycles", 1,
              1000),
    ),
    Param("memory.size", 512 * MiB, "Physical memory; a power of two", "bytes", 16 * MiB, 16 * GiB),
    Param("memory.type", "LPDDR3_1600_1x32", "DRAM timing, by gem5's name for it",
          choices=("LPDDR3_1600_1x32", "DDR3_1600_8x8", "DDR3_2133_8x8", "DDR4_2400_8x8",
                   "DDR5_4400_4x8", "DDR5_6400_4x8")),
    *_rare(
        Param("memory.channels", 1, "Channels of that DRAM; a power of two", "", 1, 16),
        Param("memory.latency", 20, "What the way to the controller and back adds to DRAM's time",
              "ns", 0, 10_000),
    ),
    _price("trap", "an entry to the kernel"),
    _price("trap_return", "a return from the kernel"),
    _price("swapgs", "x86's swapgs"),
    _price("root_write", "a write of the page-table root"),
    _price("thread_pointer", "a write of the thread pointer"),
    _price("ipi", "an interrupt from another core"),
    Param("x86.mend_core", False,
          "Let Minor predict x86's branches, and shorten the microcode of Linux's system calls",
          add_on=True),
    Param("tlb.model", True, "Charge page walks, which stock syscall emulation leaves out",
          add_on=True),
    Param("tlb.entries", 256, "Entries in each instruction TLB and each data TLB", "", 1, 65536,
          add_on=True),
    *_rare(
        Param("tlb.instruction_entries", 0, "Entries in each instruction TLB; 0 for tlb.entries",
              "", 0, 65536, add_on=True),
        Param("tlb.l2_entries", 0, "Entries in each core's second-level TLB; 0 for none", "", 0,
              65536, add_on=True),
        Param("tlb.l2_latency", 7, "Time to ask the second-level TLB", "cycles", 1, 1000,
              add_on=True),
        Param("tlb.walk_from", "l2", "The first cache that a page walk reads",
              choices=("l1d", "l2")),
    ),
    Param("tlb.tagged", True, "Tag TLB entries by address space; if false, a switch flushes them",
          add_on=True),
    Param("tlb.walk_cache", 16, "Last-level page tables that a walker remembers", "", 0, 1024,
          add_on=True),
    Param("tlb.switch_cost", 0,
          "Added to each untagged switch, for its flush; the XPC paper adds 58",
          "cycles", 0, 100_000, add_on=True),
    Param("shared.copies", 1,
          "Copies of a message each way through shared memory; with 2 the server has a private one",
          "", 1, 2),
    Param("linux.mitigations", False,
          "Force on Linux's page-table isolation and, on x86, its retpolines"),
    Param("linux.cross_core", False,
          "Run a server of Linux's own IPC on the core after its client's"),
    Param("linux.preempt", 0, "Period of a timer that preempts every core under Linux; 0 for none",
          "ns", 0, 10**9),
    *_rare(
        Param("nic.latency", 1300, "Time from the network card's doorbell to an empty message's "
              "arrival", "ns", 0, 10**6, add_on=True),
        Param("nic.bandwidth", 10_000, "Megabits that its link carries in a second", "", 1, 10**7,
              add_on=True),
    ),
    Param("replay.cold", False, "Fill the caches and TLBs with other work before each replay"),
    Param("size", 0, "Message size", "bytes", 0, 256 * MiB),
    Param("bench.touch", "few", "Whether both ends touch a message's last byte, or all of it",
          choices=("few", "all")),
    Param("bench.surface", "buffer", "Whether a surface travels in the parcel, or in shared memory",
          choices=("buffer", "shared")),
    Param("bench.depth", 1, "Servers in the benchmark chain", "", 1, 127),
    Param("bench.servers", 1, "Servers in the benchmark servers", "", 1, 512),
    Param("bench.domains", 1, "Domains that the benchmark domains calls in turn", "", 1, 512),
    *_rare(
        Param("bench.clients", 16, "Clients in the benchmark load, shared out among the cores", "",
              1, 64),
        Param("bench.load", 1000, "Calls that they ask for in a million cycles, in all", "", 1,
              10**6),
    ),
    Param("app.scale", "quick", "Whether an application has its quick size, or its paper's",
          choices=("quick", "paper")),
    Param("app.records", 1000, "Records of sqlite, or products of a shop; app.scale changes it",
          "", 16, 10_000),
    *_rare(Param("app.clients", 1, "Clients of sqlite or a shop, over the cores", "", 1, 16)),
    Param("kv.delay", False, "Also run kv in one process, with a delay loop for each crossing"),
    Param("sqlite.workload", "all", "The YCSB workload that sqlite runs, or four statements apart",
          choices=("all", "a", "b", "c", "d", "e", "f", "statements")),
    Param("http.encrypt", False, "Pass http's requests and responses through its AES server"),
    *_rare(Param("http.tcp", False, "Carry them over lwIP's TCP, with pages of at most 32 KiB")),
    Param("oltp.policy", "asymmetric",
          "Under dipc-high, whether oltp's script tier trusts the others, or no tier trusts any",
          choices=("asymmetric", "mutual")),
    *_rare(
        Param("oltp.calls", "statements", "Whether oltp's script calls the database for each row, "
              "as through a client library, or once a statement", choices=("statements", "rows")),
    ),
]
# fmt: on

CORE = tuple(map(_with_isas, _DECLARED))
