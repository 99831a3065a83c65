// The embedded simulator's memory and prices. Each test checks a formula.

#include <gtest/gtest.h>

#include "mem/xpc_engine/units/replay/abi.h"
#include "timed_core.hh"

namespace xpc
{

namespace
{

TEST(Caches, EachLevelAddsItsLatency)
{
    const auto from_l2 = [](const char *latency) {
        Core core(Settings::Values{{"l2.latency", latency}});
        return core.caches.access(0, Line, false, 1000);
    };
    EXPECT_EQ(from_l2("20") - from_l2("13"), 7U);

    Core core;
    core.caches.access(0, Line, false, 1000);
    EXPECT_EQ(core.caches.access(0, Line, false, 2000), 2003U);
}

TEST(Caches, TheLeastRecentWayGoes)
{
    constexpr Word Way = 512;
    Core core;
    Cycle time = 0;
    const auto hits = [&](Word way) {
        time += 1000;
        return core.caches.access(0, Line + way * Way, false, time) ==
               time + 3;
    };
    for (const Word way : {0, 1, 0, 2})
        hits(way);
    EXPECT_TRUE(hits(0));
    EXPECT_FALSE(hits(1));
}

TEST(Caches, AStoreTakesTheLineFromAnotherCore)
{
    Core core(Settings::Values{{"cores", "2"}});
    core.caches.access(1, Line, false, 1000);
    EXPECT_EQ(core.caches.access(1, Line, false, 2000), 2003U);
    core.caches.access(0, Line, true, 3000);
    EXPECT_GT(core.caches.access(1, Line, false, 4000), 4003U);
}

TEST(Caches, AnL3KeepsWhatTheL2HasLost)
{
    Core core(Settings::Values{{"l2.size", "2048"}, {"l3.size", "65536"}});
    Cycle time = 0;
    for (Word at = 0; at < 8192; at += 64)
        core.caches.access(0, Line + at, false, time += 1000);
    time += 1000;
    // Tags and response of the L1, two buses, the L2's two, and the L3's tags.
    EXPECT_EQ(core.caches.access(0, Line, false, time) - time,
              3U + 3 + 2 * 3 + 13 + 5 + 20);
}

TEST(Caches, OnlyASharedL2ServesAnotherCoresCode)
{
    const auto fetch = [](const char *shared) {
        Core core(Settings::Values{{"cores", "2"}, {"l2.shared", shared}});
        return core.caches.fetch(1, Line, 1000) - 1000;
    };
    EXPECT_EQ(fetch("1"), 1U + 3 + 13 + 1);
    EXPECT_GT(fetch("0"), fetch("1") + 20);
}

TEST(Caches, AMissWaitsForAnMshr)
{
    const auto second = [](const char *mshrs) {
        Core core(Settings::Values{{"l1d.mshrs", mshrs}});
        core.caches.access(0, Line + 4096, false, 1000);
        return core.caches.access(0, Line, false, 1000) - 1000;
    };
    EXPECT_EQ(second("2"), 3U + 3 + 13 + 3);
    EXPECT_GT(second("1"), second("2") + 20);
}

TEST(Caches, APrefetcherFollowsAStrideToTheEndOfThePage)
{
    Core core(
        Settings::Values{{"l1d.prefetcher", "stride"}, {"l1d.size", "8192"}});
    Cycle time = 0;
    const auto hits = [&](Word offset) {
        time += 1000;
        return core.caches.access(0, Line + offset, false, time, 0x40) ==
               time + 3;
    };
    for (Word at = 0; at < PageBytes; at += 192)
        EXPECT_EQ(hits(at), at >= Word{3} * 192) << at;
    EXPECT_FALSE(hits(Word{22} * 192));
}

TEST(Dram, ChannelsWorkSideBySide)
{
    const auto spread = [](const char *channels) {
        Dram dram(settingsWith({{"memory.channels", channels}}));
        dram.read(0, 0);
        dram.read(2, 0);
        const Cycle first = dram.read(0, 1000);
        return dram.read(2, 1000) - first;
    };
    EXPECT_EQ(spread("1"), 4U); // a burst of 3.332 ns
    EXPECT_EQ(spread("2"), 0U);
}

TEST(Tlb, TheSecondLevelAnswersForWhatTheFirstHasLost)
{
    Core core(Settings::Values{
        {"tlb.model", "1"}, {"tlb.entries", "1"}, {"tlb.l2_entries", "2"}});
    const auto takes = [&](Word page) {
        return core.port.translate(VirtAddr{page * PageBytes}, {},
                                   Access::Load, 0);
    };
    takes(1);
    takes(2);
    EXPECT_EQ(takes(2), 0U);
    EXPECT_EQ(takes(1), 7U);
    takes(3);
    EXPECT_GT(takes(2), 7U + 13);
}

TEST(Tlb, AWalkReadsFourLevelsOrOne)
{
    Core core(Settings::Values{{"tlb.model", "1"}, {"tlb.tagged", "0"}});
    const Counters &counters = core.sim.harts[0].counters;
    const auto reads = [&](Word page) {
        const Word before = counters[Counter::WalkReads];
        core.port.translate(VirtAddr{page * PageBytes}, {}, Access::Load, 0);
        return counters[Counter::WalkReads] - before;
    };
    EXPECT_EQ(reads(1), 4U);
    EXPECT_EQ(reads(2), 1U);
    EXPECT_EQ(reads(1), 0U);
    core.sim.tlbs[0].switchSpace();
    EXPECT_EQ(reads(1), 4U);
}

TEST(Tlb, AReplayedKernelsPagesAreLarge)
{
    Core core(Settings::Values{{"tlb.model", "1"}});
    for (const Word offset : {0, 4096, (2 << 20) - 1, 2 << 20}) {
        core.port.translate(VirtAddr{XPC_TRACE_WINDOW + offset}, {},
                            Access::Load, 0);
    }
    EXPECT_EQ(core.sim.harts[0].counters[Counter::WalkReads], 2U * 3);
}

TEST(Prices, OnlyWhatIsNotSimulatedIsWaitedFor)
{
    const auto wait = [](const char *price) {
        Core core(Settings::Values{{"cost.trap", price}});
        core.sim.bills[0].note(Priced::Trap, 100);
        core.sim.bills[0].settle(104, {1, 9});
        return core.sim.harts[0].counters[Counter::AssumedCycles];
    };
    EXPECT_EQ(wait("14"), 0U);
    EXPECT_EQ(wait("15"), 1U);
    EXPECT_EQ(wait("82"), 68U);
}

} // anonymous namespace

} // namespace xpc
