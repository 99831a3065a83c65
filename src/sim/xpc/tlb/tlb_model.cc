#include "sim/xpc/tlb/tlb_model.hh"

#include <algorithm>

namespace xpc
{

void
LruSet::erase(Word place)
{
    places[entries.back().key] = place;
    places.erase(std::exchange(entries[place], entries.back()).key);
    entries.pop_back();
}

void
LruSet::insert(Word key)
{
    if (capacity == 0 || touch(key))
        return;
    if (entries.size() == capacity) {
        const auto older = [](const Entry &a, const Entry &b) {
            return a.used < b.used;
        };
        erase(std::min_element(entries.begin(), entries.end(), older) -
              entries.begin());
    }
    places[key] = entries.size();
    entries.push_back({key, ++clock});
}

PhysAddr
ShadowTables::descriptor(ProcessId process, VirtAddr address, unsigned level)
{
    const Word span = TlbModel::key(process, address, level + 1);
    const auto [table, fresh] = tables.try_emplace({level, span});
    if (fresh)
        table->second = memory.allocatePage(
            Spot::scattered(Zone::PageTables, span ^ Word{level} << 40));
    const Word index =
        TlbModel::key(process, address, level) % (Word{1} << LevelBits);
    return table->second + index * sizeof(Word);
}

Word
firstLevelEntries(const Settings &settings, Access access)
{
    const Word own = settings.number("tlb.instruction_entries");
    return access == Access::Fetch && own ? own
                                          : settings.number("tlb.entries");
}

Cycle
l2TlbLatency(const Settings &settings)
{
    return settings.number("tlb.l2_entries")
               ? settings.number("tlb.l2_latency")
               : 0;
}

TlbModel::TlbModel(const Settings &settings, ShadowTables &tables, Hart &hart,
                   Bill &bill)
    : enabled(settings.flag("tlb.model")), l2Latency(l2TlbLatency(settings)),
      tagged(settings.flag("tlb.tagged")), tables(tables), hart(hart),
      counters(hart.counters), bill(bill),
      itlb(firstLevelEntries(settings, Access::Fetch)),
      dtlb(firstLevelEntries(settings, Access::Load)),
      l2(settings.number("tlb.l2_entries")),
      walkCache(settings.number("tlb.walk_cache"))
{}

bool
TlbModel::hitsL2(ProcessId process, VirtAddr address, Access access)
{
    const Word page = key(process, address, 0);
    if (!l2.touch(page))
        return false;
    lastHit.fill(NoPage);
    tlb(access).insert(page);
    return true;
}

TlbModel::Walk
TlbModel::beginWalk(ProcessId process, VirtAddr address, PhysAddr physical,
                    Access access)
{
    Walk walk{process, address, access, counters[Counter::TlbFlushes], {}};
    WalkReads reads{[this](PhysAddr at) { return tables.memory.read(at); }};
    // The walk cache has the last table's own place, past any second level.
    const unsigned last = inLargePage(address);
    const bool last_only = !last && walkCache.touch(key(process, address, 1));
    for (unsigned level = last_only ? 1 : tables.levels; level-- > last;) {
        PhysAddr at = tables.descriptor(process, address, level);
        if (!last_only)
            at = hart.locate(reads, at, level == tables.levels - 1);
        reads.addresses.push_back(at);
    }
    hart.locate(reads, physical, false);
    walk.reads = std::move(reads.addresses);
    ++counters[access == Access::Fetch ? Counter::ItlbMisses
                                       : Counter::DtlbMisses];
    walk.secondLevel = hart.beginWalk();
    counters[Counter::WalkReads] += walk.reads.size();
    return walk;
}

void
TlbModel::finishWalk(const Walk &walk, Cycle took)
{
    counters[Counter::WalkCycles] += took;
    bill.waited(walk.secondLevel);
    if (walk.flushesBefore != counters[Counter::TlbFlushes])
        return;
    lastHit.fill(NoPage);
    tlb(walk.access).insert(key(walk.process, walk.address, 0));
    l2.insert(key(walk.process, walk.address, 0));
    if (!inLargePage(walk.address))
        walkCache.insert(key(walk.process, walk.address, 1));
}

void
TlbModel::switchSpace()
{
    ++counters[Counter::SpaceSwitches];
    bill.spaceSwitched();
    if (tagged || !enabled)
        return;
    lastHit.fill(NoPage);
    for (LruSet *set : {&itlb, &dtlb, &l2, &walkCache})
        set->eraseIf([](Word key) { return key >> AddressBits != 0; });
    ++counters[Counter::TlbFlushes];
}

} // namespace xpc
