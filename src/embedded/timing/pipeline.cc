#include "embedded/timing/pipeline.hh"

namespace xpc
{

namespace
{

constexpr Word NoLine = ~Word{0};

} // anonymous namespace

Pipeline::Pipeline(const CoreDescription &description, CoreId core,
                   MemorySystem &memory, TlbModel &tlb, Word &mispredictions)
    : description(description), core(core), memory(memory), tlb(tlb),
      mispredictions(mispredictions), predictor(description)
{}

Cycle
Pipeline::translate(VirtAddr address, Access access)
{
    if (tlb.hits(process, address, access))
        return 0;
    const TlbModel::Walk walk = tlb.beginWalk(process, address, access);
    Cycle took = 0;
    for (const PhysAddr read : walk.reads)
        took += memory.walk(read);
    tlb.finishWalk(walk, took);
    return took;
}

// One line is fetched at a time, and the next starts as it arrives.
void
Pipeline::fetch(ProcessId current, VirtAddr address, PhysAddr physical)
{
    process = current;
    pc = raw(address);
    if (std::exchange(line, memory.lineOf(physical)) != line) {
        fetchFree += translate(address, Access::Fetch);
        lineArrival = fetchFree + memory.fetch(core, physical) + 1;
        fetchFree = std::max(lineArrival, decodes.last());
    }
    decodes.pushInOrder(
        std::max(lineArrival, issues.ago(description.frontQueue)),
        description.width);
}

Cycle
Pipeline::issue(const SlotList &reads, Cycle earliest)
{
    earliest = std::max({earliest, decodes.last() + description.frontStages,
                         commits.ago(description.window)});
    for (const unsigned source : reads)
        earliest = std::max(earliest, usableAt[source]);
    return issues.pushInOrder(earliest, description.width);
}

void
Pipeline::commit(const SlotList &writes, Cycle usable, Cycle done)
{
    const Cycle committed = commits.pushInOrder(done, description.width);
    for (const unsigned dest : writes) {
        usableAt[dest] = usable;
        committedAt[dest] = committed;
    }
}

void
Pipeline::compute(Unit unit, const SlotList &reads, const SlotList &writes)
{
    const auto &timing = description.units[raw(unit)];
    const Cycle issued = issue(reads, unitFree[raw(unit)]);
    unitFree[raw(unit)] = issued + timing.occupancy;
    const Cycle done = issued + timing.latency;
    commit(writes, done - timing.forwarding, done);
}

/** Returns when the access can start: operands are not forwarded to it. */
Cycle
Pipeline::issueAccess(const SlotList &reads)
{
    Cycle start = issue(reads, accessIssue) + 1;
    for (const unsigned source : reads)
        start = std::max(start, committedAt[source]);
    start = std::max(
        {start, barrierDone, accessCommits.ago(description.accessesInFlight)});
    return accessIssue = start;
}

void
Pipeline::access(const DataAccess &access, const SlotList &reads,
                 const SlotList &writes, bool waits)
{
    Cycle start = issueAccess(reads);
    if (access.paged)
        start += translate(access.virt,
                           access.store ? Access::Store : Access::Load);
    const Cycle latency = memory.access(core, access.phys, access.store) + 1;

    Cycle done = 0;
    if (!access.store)
        done = std::max(start, storeCommit) + latency;
    else if (waits)
        done = std::max(start, now()) + latency;
    else
        done = std::max(start + 1, storesDone.ago(description.storeBuffer));
    commit(writes, issues.last() + description.assumedLoadUse,
           std::max(done, accessCommits.last() + 1));
    accessCommits.push(now());
    if (access.store) {
        storeCommit = now();
        storesDone.pushInOrder(waits ? now() : now() + latency,
                               description.width);
    }
}

void
Pipeline::skipAccess(const SlotList &reads, const SlotList &writes)
{
    const Cycle start = issueAccess(reads);
    commit(writes, issues.last() + description.assumedLoadUse,
           std::max(start, accessCommits.last()) + 1);
    accessCommits.push(now());
}

void
Pipeline::drainStores()
{
    barrierDone = std::max(now(), storesDone.last());
}

void
Pipeline::execute(const Op &op, Word next_pc,
                  const std::vector<DataAccess> &accesses)
{
    static const SlotList temporary = [] {
        SlotList list;
        list.add(slot::Temporary);
        return list;
    }();

    if (op.barrier)
        drainStores();
    SlotList operands = op.reads;
    for (const DataAccess &load : accesses) {
        if (load.store)
            continue;
        access(load, op.addressReads, op.computes ? temporary : op.writes);
        operands.add(slot::Temporary);
    }
    for (unsigned i = 1; i < op.computes; ++i) {
        compute(Unit::Alu, {}, temporary);
        operands.add(slot::Temporary);
    }
    if (op.computes || accesses.empty())
        compute(op.unit, operands, op.writes);
    for (const DataAccess &store : accesses) {
        if (!store.store)
            continue;
        for (const unsigned source : op.addressReads)
            operands.add(source);
        access(store, operands, op.computes ? SlotList{} : op.writes,
               op.barrier);
    }
    if (op.steps) {
        SlotList pointer;
        pointer.add(*op.steps);
        compute(Unit::Alu, pointer, pointer);
    }

    if (op.serializing)
        redirect();
    else if (op.branch != Branch::None)
        branch(op.branch, op.length, next_pc);
}

void
Pipeline::branch(Branch kind, unsigned length, Word next_pc)
{
    const Word fall_through = pc + length;
    if (!description.predictsBranches) {
        if (next_pc != fall_through)
            redirect();
    } else if (!predictor.resolve(kind, pc, fall_through, next_pc)) {
        ++mispredictions;
        redirect();
    } else if (next_pc != fall_through) {
        // Predicted as it is decoded, a stage after its line came, and a
        // stage more before the fetch unit hears.
        fetchFree = decodes.last() + 2;
        line = NoLine;
    }
}

void
Pipeline::redirect()
{
    fetchFree = now() + 1;
    line = NoLine;
}

void
Pipeline::idleUntil(Cycle time)
{
    if (time > now())
        commits.push(time);
    redirect();
}

} // namespace xpc
