#include "sim/xpc/units/skybridge/eptp_lists.hh"

#include "mem/xpc_engine/units/skybridge/ept.h"

namespace xpc::skybridge
{

void
EptpLists::add(ProcessId process)
{
    List list{
        kernel.memory.allocate(Word{SKY_EPTP_SLOTS} * sizeof(Word), OwnZone),
        kernel.memory.allocatePages(PageBytes, OwnZone)};
    kernel.memory.write(list.identity, process);
    list.slots.resize(kernel.settings.number("skybridge.slots"));
    lists[process] = list;
    put(process, 0, {0, process});
}

void
EptpLists::build(PhysAddr ept, ProcessId owner, ProcessId host)
{
    const TlbModel &tlb = kernel.tlbs.front();
    const PhysAddr guest = tlb.topTable(owner);
    const PhysAddr at =
        kernel.memory.allocatePages(SKY_EPT_TABLES_BYTES, OwnZone);
    std::vector<Word> tables(SKY_EPT_TABLES_BYTES / sizeof(Word));
    sky_ept_fill(tables.data(), raw(at), raw(guest), raw(tlb.topTable(host)));
    kernel.memory.write(at, tables.data(), SKY_EPT_TABLES_BYTES);
    kernel.memory.write(ept + SKY_EPT_GUEST, guest);
    kernel.memory.write(ept + SKY_EPT_HOST, host);
    kernel.memory.write(ept + SKY_EPT_IDENTITY, lists.at(host).identity);
    kernel.memory.write(ept + SKY_EPT_TABLES, at);
}

PhysAddr
EptpLists::eptOf(ProcessId owner, ProcessId host)
{
    PhysAddr &ept = lists.at(owner).epts[host];
    if (raw(ept) == 0 && raw(host) != 0)
        build(ept = kernel.memory.allocate(SKY_EPT_BYTES, OwnZone), owner,
              host);
    return ept;
}

void
EptpLists::put(ProcessId owner, Word index, const Slot &slot)
{
    List &list = lists.at(owner);
    list.slots[index] = slot;
    kernel.memory.write(list.table + index * sizeof(Word),
                        eptOf(owner, slot.host));
}

void
EptpLists::addTables()
{
    for (const auto &[owner, list] : lists) {
        for (const auto &[host, ept] : list.epts) {
            if (raw(ept) != 0)
                build(ept, owner, host);
        }
    }
    const auto enter_again = [&](EngineRegisters &regs) {
        if (regs[Reg::EptpList])
            enter(regs, ProcessId{regs[Reg::EptGuest]},
                  ProcessId{regs[Reg::EptHost]});
    };
    for (Hart &hart : kernel.chip.harts)
        enter_again(hart.regs);
    for (Thread &thread : kernel.threads) {
        if (thread.alive())
            enter_again(thread.registers.engine);
    }
}

Word
EptpLists::load(ProcessId owner, Word server, ProcessId host, Word now,
                const LastUse &last_use, Counters &counters)
{
    struct View
    {
        const std::vector<Slot> &slots;
        const LastUse &lastUse;
    } view{lists.at(owner).slots, last_use};
    const auto server_in = [](const void *table, Word at) {
        return static_cast<const View *>(table)->slots[at].server;
    };
    const auto used = [](const void *table, Word at) {
        const auto &[slots, last] = *static_cast<const View *>(table);
        return std::max(slots[at].loaded, last(slots[at].server));
    };
    const sky_list list{&view, view.slots.size(), server_in, used};
    if (const Word held = sky_slot_of(list, server))
        return held;

    const Word index = sky_choose_slot(list, server);
    if (view.slots[index].server != 0)
        ++counters[Counter::EptpEvictions];
    ++counters[Counter::EptpLoads];
    put(owner, index, {server, host, now});
    return index;
}

void
EptpLists::enter(EngineRegisters &regs, ProcessId owner, ProcessId host)
{
    regs[Reg::EptpList] = raw(lists.at(owner).table);
    const PhysAddr ept = eptOf(owner, host);
    regs[Reg::EptGuest] = kernel.memory.read(ept + SKY_EPT_GUEST);
    regs[Reg::EptTables] = kernel.memory.read(ept + SKY_EPT_TABLES);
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
