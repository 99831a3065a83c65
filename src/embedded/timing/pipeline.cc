#include "embedded/timing/pipeline.hh"

namespace xpc
{

namespace
{

/** A cycle each to hear of it, and for Fetch1, Fetch2 and Decode. */
Flush
flushOf(const CoreDescription &core, const MemoryPort &memory)
{
    return {1,
            memory.fetchHitCycles() + 3 + core.timings[raw(Work::Alu)].latency,
            core.threadPointerFlushes};
}

} // anonymous namespace

Pipeline::Pipeline(const CoreDescription &description,
                   const MemoryPort &memory, Word &mispredictions)
    : flush(flushOf(description, memory)),
      predictsBranches(description.predictsBranches),
      scalar(description.scalar), port(memory), front(port), queue(port),
      predictor(description), mispredictions(mispredictions)
{
    for (std::size_t work = 0; work < NumWorks; ++work) {
        const CoreDescription::Timing &timing = description.timings[work];
        Rule &rule = rules[work];
        for (std::size_t from = 0; from < NumFus; ++from)
            rule.early[from] = timing.notFrom >> from & 1 ? 0 : timing.early;
        rule.unitNumber = raw(timing.unit);
        rule.unit = &units[rule.unitNumber];
        rule.latency = timing.latency;
        rule.occupancy = timing.occupancy;
        rule.extraCommit = timing.extraCommit;
        rule.due = timing.latency + timing.extraCommit + timing.assumed;
    }
}

// A micro-op issues when the scoreboard expects its sources, even if a load is
// late. It then waits at the end of its unit, since Minor computes only as it
// commits.
template <bool Memory>
inline void
Pipeline::time(const MicroOp &op, const DataAccess *access, Cycle extra)
{
    const Rule &rule = rules[raw(op.work)];
    Cycle ready = std::max(front.decode(), nextIssue), sourcesFree = 0;
    const auto await = [&](unsigned source) {
        const Score &score = scores[source];
        ready = std::max(ready, std::min(score.committed,
                                         score.due - rule.early[score.unit]));
        sourcesFree = std::max(sourcesFree, score.free);
    };
    await(op.reads[0]);
    await(op.reads[1]);
    for (unsigned i = 2; i < op.reads.size(); ++i)
        await(op.reads[i]);

    Word number = rule.unitNumber;
    FunctionalUnit *unit = rule.unit;
    Cycle issue = unit->accepts(ready);
    if (!Memory && issue != ready && number == raw(Fu::Alu)) {
        FunctionalUnit &second = units[raw(Fu::SecondAlu)];
        if (const Cycle other = second.accepts(ready); other < issue) {
            issue = other;
            number = raw(Fu::SecondAlu);
            unit = &second;
        }
    }
    const Cycle reached = unit->take(issue, rule.latency, rule.occupancy);
    front.issued(issue);
    nextIssue = issue + (Memory | scalar | (issue == lastIssue));
    lastIssue = issue;

    Cycle commit = 0;
    if constexpr (Memory) {
        const Cycle entered = queue.enter(std::max(reached, sourcesFree));
        unit->release(reached, entered);
        const Cycle done = queue.transfer(op, access, entered, lastCommit);
        commit = accessCommit = std::max({done, nextCommit, accessCommit + 1});
        queue.committed(op, std::max(entered, lastCommit), commit);
    } else {
        commit = std::max(reached, nextCommit) + rule.extraCommit + extra;
        unit->release(reached, commit);
        if (op.work == Work::Barrier)
            queue.barrier(commit);
    }
    nextCommit = commit + (commit == lastCommit);
    lastCommit = commit;

    const Score score{issue + rule.due, commit, nextCommit, number};
    scores[op.writes[0]] = score;
    for (unsigned i = 1; i < op.writes.size(); ++i)
        scores[op.writes[i]] = score;
}

[[gnu::flatten]] void
Pipeline::run(const MicroOp &op, const DataAccess *access, Cycle extra)
{
    if (op.accessesMemory())
        time<true>(op, access, extra);
    else
        time<false>(op, access, extra);
}

inline void
Pipeline::runRange(const MicroOp *op, const MicroOp *end,
                   const Accesses &accesses)
{
    for (; op != end; ++op) {
        const bool store = op->work == Work::Store;
        if (op->accessesMemory())
            time<true>(*op,
                       accesses.made[store] ? &accesses.first[store] : nullptr,
                       0);
        else
            time<false>(*op, nullptr, 0);
    }
}

[[gnu::flatten]] void
Pipeline::execute(Word address, PhysAddr physical, const Op &op, Word next_pc,
                  const Accesses &accesses)
{
    fetch(address, physical, op.length);
    runRange(op.microOps.data(), op.microOps.data() + op.microOps.size(),
             accesses);
    if (op.branch != Branch::None)
        branch(op.branch, op.indirect, op.length, next_pc);
    else if (op.serializing)
        redirect();
}

void
Pipeline::iterate(Word address, PhysAddr physical, const Op &op,
                  const Accesses &accesses, unsigned rounds, bool resumed)
{
    const auto each = [&](std::size_t from, std::size_t to) {
        runRange(op.microOps.data() + from, op.microOps.data() + to, accesses);
    };
    if (!resumed) {
        fetch(address, physical, op.length);
        each(0, op.loopBegin);
    }
    for (unsigned round = 0; round < rounds; ++round) {
        if (resumed || round > 0) {
            redirect();
            fetch(address, physical, op.length);
        }
        each(op.loopBegin, op.loopEnd);
    }
    each(op.loopEnd, op.microOps.size());
}

void
Pipeline::branch(Branch kind, bool indirect, unsigned length, Word next_pc)
{
    const Word fall_through = port.pc + length;
    const Word predicted =
        predictsBranches
            ? predictor.resolve(kind, indirect, port.pc, fall_through, next_pc)
            : fall_through;
    if (predicted != next_pc) {
        mispredictions += predictsBranches;
        if (predicted != fall_through)
            front.stray(predicted);
        redirect();
    } else if (next_pc != fall_through) {
        front.turn();
    }
}

void
Pipeline::idleUntil(Cycle time)
{
    if (time > now())
        nextCommit = lastCommit = time;
    redirect();
}

} // namespace xpc
