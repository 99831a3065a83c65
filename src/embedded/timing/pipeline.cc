#include "embedded/timing/pipeline.hh"

namespace xpc
{

// A micro-op issues when the scoreboard expects its sources, even if a load is
// late. It then waits at the end of its unit, since Minor computes only as it
// commits.
inline __attribute__((always_inline)) void
Pipeline::time(const MicroOp &op, const DataAccess *access, Cycle extra)
{
    const CoreDescription::Timing &timing = description.timings[raw(op.work)];
    Cycle issue = std::max(front.decode(), nextIssue), sourcesFree = 0;
    const auto await = [&](unsigned source) {
        const Score &score = scores[source];
        const Cycle early = score.unit & timing.notFrom ? 0 : timing.early;
        issue = std::max(issue, std::min(score.committed, score.due - early));
        sourcesFree = std::max(sourcesFree, score.free);
    };
    await(op.reads[0]);
    await(op.reads[1]);
    for (unsigned i = 2; i < op.reads.size(); ++i)
        await(op.reads[i]);

    Word index = raw(timing.unit);
    const Cycle ready = std::exchange(issue, units[index].accepts(issue));
    if (timing.unit == Unit::Alu && issue != ready) {
        if (const Cycle other = units[raw(Unit::SecondAlu)].accepts(ready);
            other < issue) {
            issue = other;
            index = raw(Unit::SecondAlu);
        }
    }
    FunctionalUnit &unit = units[index];
    const Cycle reached = unit.take(issue, timing.latency, timing.occupancy);
    front.issued(issue);
    nextIssue = issue + (issue == lastIssue || op.accessesMemory());
    lastIssue = issue;

    Cycle commit = 0;
    if (op.accessesMemory()) {
        const Cycle entered = queue.enter(std::max(reached, sourcesFree));
        unit.release(reached, entered);
        const Cycle done = queue.transfer(op, access, entered, lastCommit);
        commit = accessCommit = std::max({done, nextCommit, accessCommit + 1});
        queue.committed(op, std::max(entered, lastCommit), commit);
    } else {
        commit = std::max(reached, nextCommit) + timing.extraCommit + extra;
        unit.release(reached, commit);
        if (op.work == Work::Barrier)
            queue.barrier(commit);
    }
    nextCommit = commit + (commit == lastCommit);
    lastCommit = commit;

    const Score score{
        issue + timing.latency + timing.extraCommit + timing.assumed, commit,
        nextCommit, static_cast<std::uint8_t>(1 << index)};
    scores[op.writes[0]] = score;
    for (unsigned i = 1; i < op.writes.size(); ++i)
        scores[op.writes[i]] = score;
}

void
Pipeline::run(const MicroOp &op, const DataAccess *access, Cycle extra)
{
    time(op, access, extra);
}

inline __attribute__((always_inline)) void
Pipeline::runRange(const MicroOp *op, const MicroOp *end,
                   const Accesses &accesses)
{
    for (; op != end; ++op) {
        const bool store = op->work == Work::Store;
        time(*op, accesses.made[store] ? &accesses.first[store] : nullptr, 0);
    }
}

void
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
    const Word fall_through = pc + length;
    const Word predicted =
        description.predictsBranches
            ? predictor.resolve(kind, indirect, pc, fall_through, next_pc)
            : fall_through;
    if (predicted != next_pc) {
        mispredictions += description.predictsBranches;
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
