#include "embedded/timing/in_order/load_store_queue.hh"

namespace xpc
{

namespace
{

/** The queues step before the commits of a cycle, so one that had to wait
 * moves a cycle later. */
Cycle
after(Cycle time, Cycle commit)
{
    return commit > time ? commit + 1 : time;
}

} // anonymous namespace

Cycle
LoadStoreQueue::enter(Cycle earliest) const
{
    Cycle time = std::max({earliest, requestLeft, barrierDone});
    // Minor starts no access while the oldest micro-op is waiting for one.
    for (const Transfer &older : transfers) {
        if (time > older.oldest)
            time = std::max(time, older.commit);
    }
    return time;
}

Cycle
LoadStoreQueue::transfer(const Placed &inst, const MicroOp &op, Cycle time,
                         Cycle oldest)
{
    const bool store = op.work == Work::Store;
    const bool ordered = op.order != MicroOp::Order::Buffered;
    const Location location(informant.ask(
        {Question::Kind::Locate,
         store && !ordered,
         store,
         op.size,
         op.offset,
         static_cast<std::uint16_t>(inst.firstAccess + op.access),
         0,
         {},
         time}));
    time = after(time + location.cycles, transfers[0].commit);
    if (!store)
        time = after(time, storeCommit);
    requestLeft = time;
    if (!location.made)
        return time;

    pc = inst.pc;
    crossesLines = location.crossesLines;
    buffering = store && !ordered;
    if (buffering)
        return std::max(time, buffer.back());
    if (ordered)
        time = after(time, oldest);
    if (op.order == MicroOp::Order::OldestAndDrained) {
        time = std::max(time, drained);
    } else if (const Overlap older = overlap(time); older.any) {
        if (older.covers && !ordered)
            return time;
        time = buffer[older.age];
    }
    return send(store, time, requestLeft);
}

void
LoadStoreQueue::committed(const MicroOp &op, Cycle oldest, Cycle time)
{
    transfers = {transfers[1], {oldest, time}};
    if (op.work == Work::Store)
        storeCommit = time;
    if (!std::exchange(buffering, false))
        return;
    std::copy_backward(buffer.begin(), buffer.end() - 1, buffer.end());
    buffer.front() = send(true, std::max(time + 1, storeSent), storeSent);
    drained = std::max(drained, buffer.front());
}

Overlap
LoadStoreQueue::overlap(Cycle time)
{
    std::uint8_t ages = 0;
    for (unsigned age = 0; age < buffer.size(); ++age)
        ages |= (buffer[age] > time) << age;
    return Overlap(ages ? informant.ask({Question::Kind::Overlap, ages}) : 0);
}

Cycle
LoadStoreQueue::send(bool store, Cycle time, Cycle &sent)
{
    Cycle done = 0;
    for (std::uint8_t line = 0; line <= std::uint8_t{crossesLines}; ++line) {
        Cycle &place = inMemory[inMemory[1] < inMemory[0]];
        sent = std::max(time, place);
        place =
            sent +
            informant.ask(
                {Question::Kind::Send, line, store, 0, 0, 0, pc, {}, sent});
        done = std::max(done, place);
        time = sent + 1;
    }
    return done;
}

void
LoadStoreQueue::transfer(Packing &packing, Cycle floor)
{
    std::sort(inMemory.begin(), inMemory.end());
    for (Cycle *time :
         {&requestLeft, &storeCommit, &storeSent, &drained, &barrierDone})
        packing.time(*time, floor);
    for (Transfer &older : transfers) {
        packing.time(older.oldest, floor);
        packing.time(older.commit, floor);
    }
    for (Cycle &time : inMemory)
        packing.time(time, floor);
    for (Cycle &time : buffer)
        packing.time(time, floor);
}

} // namespace xpc
