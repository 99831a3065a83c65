// The EPTs that both kernels build, as the hardware walks them.

#include <gtest/gtest.h>

#include "fixtures.hh"
#include "mem/xpc_engine/units/skybridge/ept.h"
#include "mem/xpc_engine/units/skybridge/hardware.hh"

namespace xpc
{

namespace
{

constexpr Word EptAt = 0x7000000, ClientRoot = 0x40234000, ServerRoot = 0x9000;

/** Where an address leads, and how many entries were read to find that. */
std::pair<Word, Word>
located(Word host_root, Word address, bool top = false)
{
    std::vector<Word> tables(SKY_EPT_TABLES_BYTES / sizeof(Word));
    sky_ept_fill(tables.data(), EptAt, ClientRoot, host_root);
    const Settings settings = settingsWith();
    Chip chip(settings);
    Hart &hart = chip.harts.front();
    hart.regs[Reg::EptpList] = 1;
    hart.regs[Reg::EptGuest] = ClientRoot;
    hart.regs[Reg::EptTables] = EptAt;
    hart.refresh();
    WalkReads reads{[&](PhysAddr at) {
        return tables.at((raw(at) - EptAt) / sizeof(Word));
    }};
    const Word found = raw(hart.locate(reads, PhysAddr{address}, top));
    return {found, reads.addresses.size()};
}

using Located = std::pair<Word, Word>;

TEST(Ept, AClientsOwnHasOnlyPagesOfAGigabyte)
{
    for (const Word address : {Word{8}, ClientRoot + 8, Word{0x3ffffffff}})
        EXPECT_EQ(located(ClientRoot, address), Located(address, 2));
}

TEST(Ept, AServersMovesOnePageAndSplitsOnlyThoseAroundIt)
{
    EXPECT_EQ(located(ServerRoot, ClientRoot + 8), Located(ServerRoot + 8, 4));
    EXPECT_EQ(located(ServerRoot, ClientRoot - 8), Located(ClientRoot - 8, 4));
    EXPECT_EQ(located(ServerRoot, 0x7fffffff), Located(0x7fffffff, 3));
    EXPECT_EQ(located(ServerRoot, ServerRoot), Located(ServerRoot, 2));
}

TEST(Ept, AWalkStartsFromTheClientsRoot)
{
    EXPECT_EQ(located(ServerRoot, ServerRoot + 16, true),
              Located(ServerRoot + 16, 4));
}

} // anonymous namespace

} // namespace xpc
