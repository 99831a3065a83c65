#include "sim/xpc/skybridge/eptp_lists.hh"

namespace xpc::skybridge
{

void
EptpLists::add(ProcessId process)
{
    List list{services.memory.allocate(Word{SKY_EPTP_SLOTS} * sizeof(Word),
                                       Zone::SkyBridge),
              services.memory.allocatePages(PageBytes, Zone::SkyBridge)};
    services.memory.write(list.identity, process);
    list.slots.resize(services.config.eptpSlots);
    lists[process] = list;
    put(process, 0, {0, process});
}

void
EptpLists::put(ProcessId owner, Word index, const Slot &slot)
{
    List &list = lists.at(owner);
    PhysAddr &ept = list.epts[slot.host];
    if (raw(ept) == 0 && raw(slot.host) != 0) {
        ept = services.memory.allocate(SKY_EPT_BYTES, Zone::SkyBridge);
        services.memory.write(ept + SKY_EPT_GUEST, owner);
        services.memory.write(ept + SKY_EPT_HOST, slot.host);
        services.memory.write(ept + SKY_EPT_IDENTITY,
                              lists.at(slot.host).identity);
    }
    list.slots[index] = slot;
    services.memory.write(list.table + index * sizeof(Word), ept);
}

Word
EptpLists::load(ProcessId owner, Word server, ProcessId host, Word now,
                const LastUse &last_use, Counters &counters)
{
    const std::vector<Slot> &slots = lists.at(owner).slots;
    const auto holding = [&](Word id) -> Word {
        return std::find_if(slots.begin() + 1, slots.end(),
                            [id](const Slot &s) { return s.server == id; }) -
               slots.begin();
    };
    if (holding(server) < slots.size())
        return holding(server);

    // A server's callers share one guess at its slot, so it gets the same in
    // every list if it can.
    Word index = 1 + (server - 1) % (slots.size() - 1);
    if (slots[index].server != 0)
        index = holding(0);
    if (index == slots.size()) {
        Word oldest = ~Word{0};
        for (Word at = 1; at < slots.size(); ++at) {
            if (const Word used =
                    std::max(slots[at].loaded, last_use(slots[at].server));
                used < oldest) {
                oldest = used;
                index = at;
            }
        }
        ++counters[Counter::EptpEvictions];
    }
    ++counters[Counter::EptpLoads];
    put(owner, index, {server, host, now});
    return index;
}

void
EptpLists::enter(EngineRegisters &regs, ProcessId owner, ProcessId host)
{
    regs[Reg::EptpList] = raw(lists.at(owner).table);
    regs[Reg::EptGuest] = raw(owner);
    regs[Reg::Root] = regs[Reg::EptHost] = raw(host);
    regs[Reg::EptIdentity] = raw(lists.at(host).identity);
}

void
EptpLists::drop(ProcessId dead)
{
    for (auto &[owner, list] : lists) {
        for (Word index = 0; index < list.slots.size(); ++index) {
            if (list.slots[index].host == dead)
                put(owner, index, {});
        }
    }
}

} // namespace xpc::skybridge
