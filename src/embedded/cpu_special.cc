#include "embedded/cpu.hh"
#include "embedded/engine_datapath.hh"

namespace xpc
{

std::optional<Cpu::Stop>
Cpu::runSpecial(const Placed &inst)
{
    const Op &op = *inst.op;
    if (op.kind == Op::Kind::Emulated)
        return runEmulated(inst);
    if (op.kind == Op::Kind::Illegal)
        return Stop{Stop::Kind::Fault, {Cause::Illegal}};
    if (op.kind == Op::Kind::Engine)
        return runEngine(inst);

    const Cycle since = timing->now();
    timing->run({&inst, &inst, pc + op.length});
    retire(process(), pc);
    goTo(pc + op.length);
    if (op.kind == Op::Kind::M5op)
        return Stop{Stop::Kind::M5op,
                    {{}, *decodeM5op(board.sim.isa, op.word)}};
    timing->trap();
    return Stop{Stop::Kind::Syscall, {}, since};
}

std::optional<Cpu::Stop>
Cpu::runEmulated(const Placed &inst)
{
    if (const auto fault = inst.op->emulate(*this))
        return Stop{Stop::Kind::Fault, *fault};
    const Slice slice{&inst, &inst, pc + inst.op->length,
                      inst.op->loopEnd != 0};
    timing->run(slice);
    retireOrdinary(slice);
    memory.accesses.clear();
    goTo(slice.next);
    return {};
}

std::optional<Cpu::Stop>
Cpu::runEngine(const Placed &inst)
{
    const Encoding encoding = *board.sim.instructions.decode(inst.op->word);
    const Program &program = board.sim.instructions[encoding.opcode];
    EngineDatapath datapath(inst, program, board.memory, memory, *timing);
    const ProcessId before = process();
    flushRetirements();

    Frame frame;
    for (unsigned role = 0; role < NumGprs; ++role)
        frame.gprs[role] = unicorn.gpr(encoding.gprs[role]);
    frame.pc = pc;
    frame.threadPointer = unicorn.threadPointer();
    const Cycle since = timing->now();
    const auto outcome = interpret(program, hart, frame, datapath);
    if (const auto *fault = std::get_if<Exception>(&outcome))
        return Stop{Stop::Kind::Fault, *fault};

    const Commit &commit = program.commit;
    for (const auto &result : commit.results)
        unicorn.setGpr(encoding.gprs[raw(result.first)],
                       frame.gprs[raw(result.first)]);
    memory.accesses.clear();
    retire(before, pc, &program);

    const Transfer &transfer = std::get<Transfer>(outcome);
    if (commit.resumes)
        pc = transfer.pc;
    else
        goTo(transfer.pc);
    if (commit.redirects) {
        unicorn.setThreadPointer(transfer.threadPointer);
        if (transfer.switched)
            board.sim.tlbs[id].switchSpace();
        if (!hart.has(Hook::SharesSpace))
            memory.forgetTranslations();
        bill.afterCommit(program, transfer, since, timing->now());
        settle();
    }
    return {};
}

void
Cpu::runStandIn(Feed &feed, const StandIn &inst)
{
    const Feed::Outcome outcome = feed.outcome(id, inst, 0);
    const Placed &placed = memory.fetch(feed, inst.pc);
    memory.noteAccesses(placed, outcome.addresses);
    bill.note(inst.event, timing->now());
    timing->run({&placed, &placed, outcome.nextPc, 0, false, bill.owes()});
    memory.accesses.clear();
    retire(process(), pc);
    feed.advance(id, timing->now());
    settle();
    pc = outcome.last ? feed.after(id).pc : outcome.nextPc;
    while (!outcome.last && timing->now() < deadline &&
           runPlainStandIns(feed)) {
    }
}

bool
Cpu::runPlainStandIns(Feed &feed)
{
    const Placed *inst = &memory.fetch(feed, pc);
    std::array<Feed::Outcome, Passages::Longest> outcomes;
    const unsigned count =
        mayRunWhole(*inst)
            ? feed.plainAhead(id, outcomes.data(), inst->following + 1)
            : 0;
    if (count == 0)
        return false;
    for (unsigned i = 0; i < count; ++i)
        memory.noteAccesses(inst[i], outcomes[i].addresses);
    pc = outcomes[count - 1].nextPc;
    timing->run({inst, inst + count - 1, pc});
    memory.accesses.clear();
    retired += count;
    board.sim.recorder.retireAlike(id, {0, 0, Part::Kernel}, count,
                                   timing->now(), inst[count - 1].pc);
    feed.skip(id, count);
    return true;
}

} // namespace xpc
