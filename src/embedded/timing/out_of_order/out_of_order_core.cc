#include "embedded/timing/out_of_order/out_of_order_core.hh"

namespace xpc
{

namespace
{

// The delays between O3's stages, which no parameter changes.

/** From a result to its commit. */
constexpr Cycle ToCommit = 3;
/** From a commit to the fetch that follows its flush. */
constexpr Cycle ToRefetch = 2;
/** From a mispredicted branch's result to the right fetch. */
constexpr Cycle ToRecover = 2;
/** From a commit to the dispatch that takes its place in a queue. */
constexpr Cycle ToReuse = 3;
/** From the commit before a micro-op that is not speculative to its issue. */
constexpr Cycle ToRelease = 2;
/** From a store's issue to that of an access that was waiting for it. */
constexpr Cycle ToWake = 1;
/** From the commit that empties the pipeline to the dispatch that waits for
 * that. */
constexpr Cycle ToDrain = 5;

} // anonymous namespace

OutOfOrderCore::OutOfOrderCore(const CoreDescription &description,
                               const OutOfOrderShape &shape,
                               const Wiring &wiring)
    : CoreTiming({ToRefetch,
                  wiring.port.fetchHitCycles() + shape.frontEnd + 1 + ToCommit,
                  description.threadPointerFlushes}),
      shape(shape), port(wiring.port), lineBytes(port.lineBytes()),
      bufferBytes(std::min(lineBytes, OutOfOrderShape::FetchBufferBytes)),
      frontEntries(OutOfOrderShape::FetchQueue + shape.frontEnd * shape.width),
      accesses(wiring.accesses),
      predictor(description.predictor, wiring.mispredictions),
      times(std::max(shape.reorderBuffer, frontEntries)), queue(shape),
      loads(shape.loadQueue), stores(shape.storeQueue)
{}

inline void
OutOfOrderCore::fetch(const Placed &inst)
{
    if (inst.pc - line > bufferBytes - inst.op->length)
        enterLines(inst);
}

// A line is asked for in the cycle that uses up the one before.
inline void
OutOfOrderCore::enterLines(const Placed &inst)
{
    for (Word at = inst.pc & -bufferBytes; at < inst.pc + inst.op->length;
         at += bufferBytes) {
        if (at == line)
            continue;
        line = at;
        loopLine = NoLine;
        frame = inst.physical + (at - inst.pc);
        fetched = port.fetch(VirtAddr{line}, frame, fetched);
        nextFetch = std::max(nextFetch, fetched);
    }
}

inline Cycle
OutOfOrderCore::dispatch(const MicroOp &op, Cycle room)
{
    nextFetch = fetched =
        std::max({nextFetch, times.ago(shape.fetchWidth).fetch + 1,
                  times.ago(frontEntries).dispatch});
    Cycle time = std::max(
        {fetched + shape.frontEnd, nextDispatch,
         times.ago(shape.width).dispatch + 1,
         std::max(times.ago(shape.reorderBuffer).commit, room) + ToReuse});
    if (op.fences & MicroOp::DrainsBefore)
        time = std::max(time, committed + ToReuse);
    time = nextDispatch = queue.enter(time);
    time = std::max({time, registers[op.reads[0]], registers[op.reads[1]]});
    for (unsigned i = 2; i < op.reads.size(); ++i)
        time = std::max(time, registers[op.reads[i]]);
    if (op.fences & MicroOp::NotSpeculative)
        time = std::max({time, nextDispatch + ToCommit,
                         std::max(committed, drained) + ToRelease});
    return time;
}

inline void
OutOfOrderCore::commit(const MicroOp &op, Cycle done)
{
    resolved = registers[op.writes[0]] = done;
    for (unsigned i = 1; i < op.writes.size(); ++i)
        registers[op.writes[i]] = done;
    committed = std::max(
        {committed, done + ToCommit, times.ago(shape.width).commit + 1});
    times.add({fetched, nextDispatch, committed});
    if (op.fences & MicroOp::DrainsAfter)
        nextDispatch = committed + ToDrain;
}

inline Cycle
OutOfOrderCore::send(Word begin, Word end, bool store, Cycle start, Word pc)
{
    const Cycle done = port.access(PhysAddr{begin}, store, start, pc);
    return __builtin_expect((begin ^ (end - 1)) >= lineBytes, 0)
               ? std::max(done,
                          port.access(PhysAddr{end - 1}, store, start, pc))
               : done;
}

inline void
OutOfOrderCore::load(const Placed &inst, const MicroOp &op)
{
    const DataAccess *access = accesses.find(inst.firstAccess + op.access);
    const Word begin = access ? raw(access->phys) + op.offset : 0;
    const Cycle room = loads.ago(shape.loadQueue);
    Cycle ready = std::max(
        {dispatch(op, room), barrierDone, sets.awaited(inst.pc) + ToWake});
    if (const auto *older = access ? recent.find(begin) : nullptr;
        older && older->issue > ready) {
        sets.join(inst.pc, older->pc);
        refetch(older->issue + 1 + ToRecover);
        fetch(inst);
        ready = std::max(ready, dispatch(op, room));
    }

    const OutOfOrderShape::Timing &timing = shape.timings[raw(Work::Load)];
    Cycle done = queue.issue(ready, timing) + timing.latency;
    if (access) {
        const Word end = begin + op.size;
        done = port.translate(*access, false, done);
        const auto *older =
            drained > done ? recent.overlapping(begin, end, done) : nullptr;
        if (older && older->begin <= begin && end <= older->end)
            ++done;
        else
            done = send(begin, end, false,
                        older ? older->done + timing.latency : done, inst.pc);
    }
    queue.leave(done + 1);
    commit(op, done);
    loads.add(committed);
}

// It goes to the cache after its commit, and leaves its queue in order.
inline void
OutOfOrderCore::store(const Placed &inst, const MicroOp &op)
{
    const Cycle ready =
        std::max({dispatch(op, stores.ago(shape.storeQueue)), barrierDone,
                  sets.awaited(inst.pc) + ToWake});
    Cycle issue = queue.issue(ready, shape.timings[raw(Work::Store)]);
    const DataAccess *access = accesses.find(inst.firstAccess + op.access);
    if (access)
        issue = port.translate(*access, true, issue);
    sets.storeIssued(inst.pc, issue);
    queue.leave(issue + 2);
    const bool awaited = op.fences & MicroOp::NotSpeculative;
    if (!awaited)
        commit(op, issue + 1);
    if (access) {
        const Word begin = raw(access->phys) + op.offset,
                   end = begin + op.size;
        storeSent = std::max(awaited ? issue + 2 : committed + 1,
                             shape.habits.ordersStores ? drained : storeSent);
        drained =
            std::max(drained, send(begin, end, true, storeSent, inst.pc));
        recent.add({begin, end, drained}, inst.pc, issue);
    }
    if (awaited)
        commit(op, std::max(issue + 1, drained));
    stores.add(access ? drained : committed);
}

inline void
OutOfOrderCore::time(const Placed &inst, const MicroOp &op)
{
    if (op.accessesMemory())
        return op.work == Work::Load ? load(inst, op) : store(inst, op);
    const OutOfOrderShape::Timing &timing = shape.timings[raw(op.work)];
    const Cycle issue = queue.issue(dispatch(op, 0), timing);
    queue.leave(issue + 1);
    commit(op, issue + timing.latency);
    if (op.work == Work::Barrier)
        barrierDone = resolved + 1;
}

[[gnu::flatten]] void
OutOfOrderCore::run(const Slice &slice)
{
    playSlice(*this, slice);
    const Op &last = *slice.last->op;
    if (slice.flushes ||
        (last.serializing && !last.loopEnd &&
         !(last.microOps.back().fences & MicroOp::DrainsAfter)))
        redirect();
    else if (last.branch != Branch::None)
        branch(*slice.last, last.branch, last.indirect, slice.next);
}

[[gnu::noinline]] void
OutOfOrderCore::loop(const Placed &inst, bool again)
{
    branch(inst, Branch::Conditional, false,
           again ? inst.pc : inst.pc + inst.op->length);
}

inline void
OutOfOrderCore::branch(const Placed &inst, Branch kind, bool indirect,
                       Word next)
{
    const Word fall_through = inst.pc + inst.op->length;
    const Word predicted =
        predictor.resolve(kind, indirect, inst.pc, fall_through, next);
    const auto in_line = [&](Word pc) { return pc - line < bufferBytes; };
    if (next <= inst.pc && in_line(next))
        loopLine = line;
    if (predicted == next) {
        nextFetch = fetched + (next != fall_through);
        return;
    }
    // Decode knows where a direct branch goes, if it is taken.
    const bool surely_taken =
        kind != Branch::Conditional ||
        (predicted != fall_through && next != fall_through);
    const Cycle known = surely_taken && !indirect
                            ? fetched + shape.frontEnd - 1
                            : resolved + ToRecover;
    if (line == loopLine &&
        in_line(predicted)) { // the wrong path stays in it too
        nextFetch = fetched = known;
        return;
    }
    stray(predicted, known);
    refetch(known);
}

// The wrong path is taken to run straight on, to the end of the page at most.
[[gnu::noinline]] void
OutOfOrderCore::stray(Word target, Cycle known)
{
    constexpr unsigned MostLines = 2;
    const Cycle per_line = bufferBytes / 4 / shape.fetchWidth;
    Word at = target & -bufferBytes;
    Cycle time = fetched;
    for (unsigned lines = 0;
         lines < MostLines && time < known && (at ^ line) < PageBytes;
         ++lines, at += bufferBytes, time += per_line) {
        if (at != line) {
            frame = frame + (at - line);
            line = at;
            time = port.fetch(VirtAddr{line}, frame, time);
        }
    }
}

void
OutOfOrderCore::refetch(Cycle time)
{
    nextFetch = fetched = time;
    line = NoLine;
}

void
OutOfOrderCore::redirect()
{
    refetch(std::max(committed + ToRefetch, fetched));
    nextDispatch = std::min(nextDispatch, fetched);
}

void
OutOfOrderCore::trap()
{
    committed += OutOfOrderShape::TrapCycles;
    redirect();
}

void
OutOfOrderCore::holdFetch(Cycle until)
{
    if (until > fetched)
        refetch(until);
}

void
OutOfOrderCore::idleUntil(Cycle time)
{
    committed = std::max(committed, time);
    redirect();
}

} // namespace xpc
