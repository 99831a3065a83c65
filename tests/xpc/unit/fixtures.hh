#ifndef XPC_TESTS_XPC_UNIT_FIXTURES_HH
#define XPC_TESTS_XPC_UNIT_FIXTURES_HH

#include <cstring>
#include <map>

#include "sim/xpc/simulation.hh"

namespace xpc
{

/** A small machine, with some parameters changed. */
inline Settings
settingsWith(const Settings::Values &changed = {})
{
    Settings::Values values{{"cores", "1"},
                            {"clock", "1000000000"},
                            {"line_size", "64"},
                            {"cpu", "hpi"},
                            {"core.predictor", "own"},
                            {"x86.mend_core", "1"},
                            {"timing", "all"},
                            {"l1i.size", "1024"},
                            {"l1i.assoc", "2"},
                            {"l1i.latency", "1"},
                            {"l1d.size", "1024"},
                            {"l1d.assoc", "2"},
                            {"l1d.latency", "3"},
                            {"l2.size", "65536"},
                            {"l2.assoc", "4"},
                            {"l2.latency", "13"},
                            {"l2.response_latency", "5"},
                            {"l2.shared", "1"},
                            {"l1d.mshrs", "4"},
                            {"l2.mshrs", "4"},
                            {"l1d.prefetcher", "none"},
                            {"l2.prefetcher", "none"},
                            {"l3.assoc", "4"},
                            {"l3.latency", "20"},
                            {"l3.response_latency", "2"},
                            {"memory.channels", "1"},
                            {"memory.latency", "20"},
                            {"tlb.l2_latency", "7"},
                            {"tlb.walk_from", "l2"},
                            {"memory.type", "DDR4_2400_8x8"},
                            {"tlb.model", "0"},
                            {"tlb.tagged", "1"},
                            {"tlb.entries", "2"},
                            {"tlb.walk_cache", "1"},
                            {"xpc.entries", "8"},
                            {"xpc.link_depth", "2"},
                            {"xpc.cap_table", "bitmap"},
                            {"xpc.root_write", "1"},
                            {"apl.entries", "4"},
                            {"dipc.emulated", "0"},
                            {"skybridge.slots", "4"},
                            {"skybridge.scan", "1"}};
    for (const char *name :
         {"cost.trap", "cost.trap_return", "cost.swapgs", "cost.root_write",
          "cost.thread_pointer", "cost.ipi", "tlb.switch_cost",
          "xpc.engine_cache", "xpc.nonblocking_link_stack", "skybridge.vmfunc",
          "skybridge.ept_walk", "l3.size", "tlb.instruction_entries",
          "tlb.l2_entries", "seed"})
        values[name] = "0";
    for (const std::string name :
         {"width", "issue_width", "front_end", "rob", "issue_queue",
          "load_queue", "store_queue", "alus", "load_ports", "store_ports",
          "load_cycles", "btb", "return_stack", "fold_constants"})
        values["core." + name] = "0";
    for (const char *path : {"events", "timeline", "traces", "symbols"})
        values[path] = "";
    for (const auto &[name, value] : changed)
        values[name] = value;
    return Settings(values);
}

/** Memory and a clock, with no core that runs. */
struct PlainSimulator : Simulator
{
    static constexpr Word Bytes = 16 << 20;

    Cycle now() const override { return time; }
    Word memoryBytes() const override { return Bytes; }
    std::optional<PhysAddr> allocatePages(Word count, Spot place) override
    {
        return placement.allocate(count, place);
    }
    void releasePage(PhysAddr frame) override { placement.release(frame); }
    void readPhysical(PhysAddr from, void *to, Word size) override
    {
        std::memcpy(to, &bytes[raw(from)], size);
    }
    void writePhysical(PhysAddr to, const void *from, Word size) override
    {
        std::memcpy(&bytes[raw(to)], from, size);
    }
    void mapPage(ProcessId, VirtAddr, PhysAddr) override {}
    void unmapPage(ProcessId, VirtAddr, PhysAddr) override {}
    void mappingsChanged(bool) override {}
    UserState userState(const Registers &) override { return {}; }
    void setUserState(Registers &, const UserState &) override {}
    void setAlarm(std::optional<Cycle> when) override { alarm = when; }
    void report(const std::string &text) override { reports += text; }
    void halt(int code) override { status = code; }

    Cycle time = 0;
    std::optional<Cycle> alarm;
    std::optional<int> status;
    std::string reports;
    Placement placement{Bytes};
    std::vector<std::uint8_t> bytes = std::vector<std::uint8_t>(Bytes);
};

} // namespace xpc

#endif // XPC_TESTS_XPC_UNIT_FIXTURES_HH
