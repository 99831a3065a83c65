#include "embedded/timing/memory_system.hh"

#include <cmath>

namespace xpc
{

namespace
{

// Request and response together, through gem5's L2XBar and SystemXBar.
constexpr Cycle L2BusCycles = 3;
constexpr Cycle MemoryBusCycles = 10;
constexpr double ControllerNs = 20;
constexpr unsigned WritesInBatch = 16;
constexpr double WriteToReadNs = 7.5;

struct DramTiming
{
    double casNs, activateNs, prechargeNs, nsPer64Bytes;
    Word rowBytes, banks;
};

Cache
makeCache(const Settings &settings, const std::string &name)
{
    return {settings.number(name + ".size") / settings.number("line_size"),
            settings.number(name + ".assoc")};
}

} // anonymous namespace

MemorySystem::Dram
MemorySystem::describeDram(const Settings &settings)
{
    static const std::map<std::string, DramTiming> types{
        {"LPDDR3_1600_1x32", {15, 18, 18, 10, 4096, 8}},
        {"DDR3_1600_8x8", {13.75, 13.75, 13.75, 5, 8192, 16}},
        {"DDR4_2400_8x8", {14.16, 14.16, 14.16, 3.332, 8192, 32}},
    };
    const DramTiming &type = types.at(settings.text("memory.type"));
    const Word line = settings.number("line_size");
    const auto cycles = [hz = settings.number("clock")](double ns) {
        return static_cast<Cycle>(
            std::ceil(ns * 1e-9 * static_cast<double>(hz)));
    };
    const double hit = ControllerNs + type.casNs +
                       type.nsPer64Bytes * static_cast<double>(line) / 64;
    return {cycles(hit),
            cycles(hit + type.prechargeNs + type.activateNs),
            cycles(type.nsPer64Bytes * static_cast<double>(line) / 64),
            cycles(WriteToReadNs + type.casNs),
            type.rowBytes / line,
            std::vector<Word>(type.banks, ~Word{0})};
}

MemorySystem::MemorySystem(const Settings &settings, Recorder &recorder)
    : lineShift(__builtin_ctzll(settings.number("line_size"))),
      l1iLatency(settings.number("l1i.latency")),
      l1dLatency(settings.number("l1d.latency")),
      l2Latency(settings.number("l2.latency")),
      l2Response(settings.number("l2.response_latency")),
      l1i(settings.number("cores"), makeCache(settings, "l1i")),
      l1d(settings.number("cores"), makeCache(settings, "l1d")),
      l2(makeCache(settings, "l2")), dram(describeDram(settings)),
      l1iMisses(recorder.counter("l1i_misses")),
      l1dMisses(recorder.counter("l1d_misses")),
      l2Misses(recorder.counter("l2_misses"))
{}

Cycle
MemorySystem::Dram::occupy(Cycle start, Cycle length)
{
    for (bool moved = true; std::exchange(moved, false);) {
        for (const auto &[begin, end] : taken) {
            if (start < end && begin < start + length) {
                start = end;
                moved = true;
            }
        }
    }
    taken[uses++ % taken.size()] = {start, start + length};
    return start + length;
}

Cycle
MemorySystem::Dram::open(Word line)
{
    const Word row = line / rowLines;
    return std::exchange(openRows[row % openRows.size()], row) == row
               ? 0
               : rowMiss - rowHit;
}

// The controller saves up writes, and reads wait while it makes a batch of
// them.
Cache::Line *
MemorySystem::fillL2(Word line, Cycle time)
{
    if (l2.victim(line).dirty && ++dram.queuedWrites % WritesInBatch == 0)
        dram.occupy(time, dram.open(l2.victim(line).number) +
                              WritesInBatch * dram.burst + dram.turnaround);
    return l2.fill(line);
}

Cycle
MemorySystem::fromL2(Word line, Cycle start)
{
    const Cycle looked_up = start + L2BusCycles + l2Latency;
    if (const Cache::Line *hit = l2.touch(line))
        return std::max(looked_up, hit->arrival);
    ++l2Misses;
    const Cycle alone = looked_up + MemoryBusCycles + l2Response +
                        dram.rowHit + dram.open(line);
    const Cycle answer = dram.occupy(alone - dram.burst, dram.burst);
    return fillL2(line, answer + dram.rowHit)->arrival = answer;
}

// A miss pays the L1's latency twice: for the tags, and for the response.
[[gnu::noinline]] Cycle
MemorySystem::fetchMiss(CoreId core, Word number, Cycle start)
{
    ++l1iMisses;
    return l1i[core].fill(number)->arrival =
               fromL2(number, start + l1iLatency) + l1iLatency;
}

bool
MemorySystem::snoop(CoreId core, Word line, bool store)
{
    bool shared = false;
    for (CoreId other = 0; other < l1d.size(); ++other) {
        Cache::Line *copy = other == core ? nullptr : l1d[other].find(line);
        if (!copy)
            continue;
        shared = true;
        copy->exclusive = false;
        if (store)
            l1d[other].invalidate(copy);
    }
    return shared;
}

[[gnu::noinline]] Cycle
MemorySystem::accessMiss(CoreId core, Word number, Cache::Line *line,
                         bool store, Cycle start)
{
    ++l1dMisses;
    const bool shared = snoop(core, number, store);
    const Cycle asked = start + l1dLatency;
    const Cycle answer =
        shared ? asked + L2BusCycles + l1dLatency : fromL2(number, asked);
    if (const Cache::Line leaving = l1d[core].victim(number);
        !line && leaving.dirty) {
        Cache::Line *kept = l2.touch(leaving.number);
        (kept ? kept : fillL2(leaving.number, answer + dram.rowHit))->dirty =
            true;
    }
    if (!line)
        line = l1d[core].fill(number);
    line->exclusive = store || !shared;
    line->dirty = store;
    return line->arrival = answer + l1dLatency;
}

} // namespace xpc
