#include "embedded/timing/in_order/pipeline.hh"

namespace xpc
{

Pipeline::Pipeline(const InOrderShape &shape, Informant &informant,
                   const MemoryPort &port)
    : shape(shape), informant(informant), front(informant, port),
      queue(informant)
{}

// A micro-op issues when the scoreboard expects its sources, even if a load is
// late. It then waits at the end of its unit, since Minor computes only as it
// commits.
void
Pipeline::time(const Placed &inst, const MicroOp &op)
{
    const InOrderShape::Timing &timing = shape.timings[raw(op.work)];
    Cycle ready = std::max(front.decode(), nextIssue), sources_free = 0;
    for (const unsigned source : op.reads) {
        if (op.work == Work::Select && source == slot::Flags)
            continue; // HPI takes them as late as it needs
        const Score &score = scores[source];
        const Cycle early =
            timing.notFrom >> score.unit & 1 ? 0 : timing.early;
        ready = std::max(ready, std::min(score.committed, score.due - early));
        sources_free = std::max(sources_free, score.free);
    }

    Word number = raw(timing.unit);
    if (timing.unit == Fu::Alu && units[raw(Fu::SecondAlu)].accepts(ready) <
                                      units[number].accepts(ready))
        number = raw(Fu::SecondAlu);
    FunctionalUnit &unit = units[number];
    const Cycle issue = unit.accepts(ready);
    const Cycle reached = unit.take(issue, timing.latency, timing.occupancy);
    front.issued(issue);
    nextIssue =
        issue + (op.accessesMemory() || shape.scalar || issue == lastIssue);
    lastIssue = issue;

    Cycle commit = 0;
    if (op.accessesMemory()) {
        const Cycle entered = queue.enter(std::max(reached, sources_free));
        unit.release(reached, entered);
        const Cycle done = queue.transfer(inst, op, entered, lastCommit);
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

    const Cycle due =
        issue + timing.latency + timing.extraCommit + timing.assumed;
    for (const unsigned result : op.writes)
        scores[result] = {due, commit, nextCommit, number};
}

void
Pipeline::loop(const Placed &inst, bool again)
{
    if (again) {
        redirect();
        fetch(inst);
    }
}

[[gnu::noinline]] void
Pipeline::run(const Slice &slice)
{
    const Op &last = *slice.last->op;
    extra = last.loopEnd ? 0 : slice.rounds;
    playSlice(*this, slice);
    if (slice.flushes || last.serializing)
        redirect();
    else if (last.branch != Branch::None)
        branch(*slice.last);
}

void
Pipeline::branch(const Placed &inst)
{
    const Op &op = *inst.op;
    const Turn turn(informant.ask({Question::Kind::Branch,
                                   static_cast<std::uint8_t>(op.branch),
                                   op.indirect, op.length, 0, 0, inst.pc}));
    if (turn.predictedTaken)
        turn.wrong ? front.stray(turn.stray) : front.turn();
    if (turn.wrong)
        redirect();
}

void
Pipeline::idleUntil(Cycle time)
{
    if (time > now())
        nextCommit = lastCommit = time;
    redirect();
}

void
Pipeline::transfer(Packing &packing)
{
    packing.time(lastCommit);
    packing.time(nextCommit);
    const Cycle decodable = front.transfer(packing);
    packing.time(nextIssue, decodable);
    packing.time(lastIssue, nextIssue - 1);
    packing.time(accessCommit, nextIssue);
    for (FunctionalUnit &unit : units)
        unit.transfer(packing, nextIssue);
    queue.transfer(packing, nextIssue);
    transferScores(packing, nextIssue);
}

// Only those that can still hold something up, each after its number.
void
Pipeline::transferScores(Packing &packing, Cycle floor)
{
    if (packing.reads())
        scores = {};
    for (Word number = 0;; ++number) {
        while (number < scores.size() && scores[number].free <= floor)
            ++number;
        packing.number(number);
        if (number == scores.size())
            return;
        Score &score = scores[number];
        packing.time(score.due, floor);
        packing.time(score.committed, floor);
        packing.time(score.free);
        score.unit = score.due > floor ? score.unit : 0;
        packing.number(score.unit);
    }
}

} // namespace xpc
