#include "embedded/cpu.hh"

namespace xpc
{

Cpu::Cpu(const Board &board, CoreId id)
    : id(id), unicorn(board.sim.isa, board.memory, *this, cursor),
      board(board), hart(board.sim.harts[id]), bill(board.sim.bills[id]),
      followed(board.sim.recorder.callTree.enabled),
      memory(board, hart, unicorn, cursor)
{
    timing =
        CoreTiming::of(board.description,
                       {{id, board.caches, board.sim.tlbs[id], hart},
                        memory.accesses,
                        board.sim.recorder.counter("branch_mispredictions")});
}

void
Cpu::save(Registers &registers) const
{
    unicorn.save(registers);
    registers.pc = pc;
    registers.engine = hart.regs;
}

void
Cpu::load(const Registers &registers)
{
    unicorn.load(registers);
    pc = registers.pc;
    if (hart.load(registers.engine))
        board.sim.tlbs[id].switchSpace();
    memory.forgetTranslations();
}

Cpu::Stop
Cpu::run(Cycle turn, Cycle alarm_time)
{
    alarm = alarm_time;
    deadline = std::min(turn, alarm);
    settle();
    memory.catchUpMappings();
    Feed *feed = board.sim.kernel.feed;
    while (!stop || takesFault()) {
        if (const StandIn *inst = feed ? feed->next(id) : nullptr) {
            if (!mustStop())
                runStandIn(*feed, *inst);
            continue;
        }
        memory.catchUpCode();
        unicorn.run(pc);
        if (first && !stop) { // wfi and its like make Unicorn return
            const Word next = pc + cursor.at->op->length;
            finish(cursor.at, next);
            goTo(next);
        } else if (first && first != cursor.at) {
            finish(cursor.at - 1, pc);
        }
        first = nullptr;
        cursor.cut();
        if (const Placed *inst = std::exchange(special, nullptr))
            stop = runSpecial(*inst);
        if (stop)
            memory.undo();
        if (stop && stop->kind == Stop::Kind::Fault) {
            stop->since = timing->now();
            timing->trap();
        }
    }
    flushRetirements();
    return *std::exchange(stop, {});
}

void
Cpu::settle()
{
    if (bill.owes())
        timing->holdFetch(bill.settle(timing->now(), timing->flush));
}

bool
Cpu::takesFault()
{
    const unsigned number = conventionOf(board.sim.isa).stackPointer;
    if (stop->kind != Stop::Kind::Fault)
        return false;
    Word stack_pointer = unicorn.gpr(number);
    if (!hart.takeFault(stop->exception, pc, stack_pointer))
        return false;
    unicorn.setGpr(number, stack_pointer);
    bill.note(Priced::Trap, stop->since);
    settle();
    stop.reset();
    return true;
}

void
Cpu::goTo(Word next)
{
    if (hart.has(Hook::ChecksFlow) && (pc ^ next) >= PageBytes)
        leavePage(next);
    pc = next;
}

[[gnu::noinline]] void
Cpu::leavePage(Word next)
{
    hart.leavePage(pc, next);
    if (hart.owed) {
        timing->redirect();
        settle();
    }
}

[[gnu::noinline]] bool
Cpu::arrives()
{
    if (const auto denial = hart.arrive(pc))
        deny(*denial);
    return !stop;
}

[[gnu::noinline]] bool
Cpu::passes(const Op &op)
{
    if (const auto fault = op.check(*this))
        deny(*fault);
    return !stop;
}

[[gnu::noinline]] void
Cpu::follow(Word at)
{
    board.sim.recorder.follow(id, {process(), at, timing->now()});
}

void
Cpu::retireOrdinary(const Slice &slice)
{
    const Word at = slice.last->pc;
    if (at - stretch.begin < stretch.size) {
        const Word count = slice.last - slice.first + 1;
        retired += count;
        unreported += count;
        unreportedPc = at;
        unreportedUntil = timing->now();
        if (followed)
            follow(at);
    } else {
        retire(process(), at);
        stretch = board.sim.recorder.stretchAt(id, process(), at);
    }
}

// Instructions are timed when the one after them begins, since only then are
// their accesses and their branch's outcome known. This is the inner loop: all
// that it calls is inlined, but for the rare paths marked noinline.
[[gnu::flatten]] bool
Cpu::instruction(Word next)
{
    if (stop || special)
        return false;
    if (first) {
        finish(cursor.at, next);
        goTo(next);
    }
    pc = next;
    const bool checked = hart.has(Hook::ChecksFlow);
    if (mustStop() || (checked && hart.awaits(pc) && !arrives()))
        return false;
    const Placed *inst = memory.fetch();
    const Op *op = inst ? inst->op : nullptr;
    if (!op || (checked &&
                !hart.admits(pc, op->length, op->kind == Op::Kind::Syscall)))
        deny({Cause::Fetch, pc});
    else if (!op->check || passes(*op))
        begin(inst);
    return first != nullptr;
}

inline void
Cpu::begin(const Placed *inst)
{
    cursor.at = cursor.last = inst;
    (inst->op->kind == Op::Kind::Native ? first : special) = inst;
    if (pc - stretch.begin >= stretch.size || hart.regs[Reg::Arriving] != 0 ||
        !mayRunWhole(*inst))
        return;
    cursor.last += inst->following;
    while (cursor.last->pc - stretch.begin >= stretch.size)
        --cursor.last;
}

inline void
Cpu::finish(const Placed *last, Word next)
{
    const Slice slice{std::exchange(first, nullptr), last, next};
    cursor.cut();
    if (__builtin_expect(last->op->unusual, 0)) {
        finishUnusual(slice);
    } else {
        timing->run(slice);
        retireOrdinary(slice);
    }
    memory.accesses.clear();
}

[[gnu::noinline]] void
Cpu::finishUnusual(Slice slice)
{
    const Op &op = *slice.last->op;
    if (op.writesThreadPointer) {
        bill.note(Priced::ThreadPointer, timing->now());
        slice.flushes = bill.owes();
        timing->run(slice);
        retireOrdinary(slice);
        flushRetirements();
        return settle();
    }
    const bool repeating = op.repeats && slice.next == pc;
    slice.rounds = roundsOf(op);
    slice.resumed = std::exchange(midString, repeating) && op.repeats;
    timing->run(slice);
    if (!repeating)
        retireOrdinary(slice);
}

// gem5's x86 finds one set bit of a quotient in each step, and takes four
// steps a round. HPI adds a cycle for each four bits.
unsigned
Cpu::roundsOf(const Op &op)
{
    if (op.repeats)
        return memory.accesses.find(0) || memory.accesses.find(1);
    const Word quotient = unicorn.gpr(*op.quotient);
    const Word magnitude = static_cast<std::int32_t>(quotient) < 0
                               ? -quotient & 0xffffffff
                               : quotient;
    if (!op.loopEnd)
        return (32 - __builtin_clz(magnitude | 1)) / 4;
    const Word bits = op.serializing ? magnitude : quotient;
    return std::max((__builtin_popcountll(bits | 1) + 2) / 4, 1);
}

bool
Cpu::mustStop()
{
    if (retired >= board.maxInstructions)
        stop = {Stop::Kind::Limit};
    else if (timing->now() >= deadline)
        stop = {Stop::Kind::Time};
    return stop.has_value();
}

[[gnu::noinline]] void
Cpu::retire(ProcessId in, Word at, const Program *program)
{
    flushRetirements();
    ++retired;
    board.sim.recorder.retire(id, {in, at, timing->now(), program});
}

void
Cpu::flushRetirements()
{
    if (unreported)
        board.sim.recorder.retireAlike(id, stretch,
                                       std::exchange(unreported, 0),
                                       unreportedUntil, unreportedPc);
    stretch = {};
}

[[gnu::noinline]] void
Cpu::deny(const Exception &exception)
{
    if (!stop)
        stop = {Stop::Kind::Fault, exception};
    cursor.cut();
}

void
Cpu::exception(CauseId cause)
{
    if (!stop && !special)
        stop = {Stop::Kind::Fault, {cause}};
}

void
Cpu::access(PhysAddr address, unsigned size, bool store)
{
    if (const auto denial =
            memory.access(address, size, store, stop.has_value()))
        deny(*denial);
}

} // namespace xpc
