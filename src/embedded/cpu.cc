#include "embedded/cpu.hh"

#include "embedded/engine_datapath.hh"
#include "embedded/timing/trace_timing.hh"

namespace xpc
{

Cpu::Cpu(const Board &board, CoreId id)
    : id(id), unicorn(board.sim.isa, board.memory, *this),
      pipeline(board.description, id, board.caches, board.sim.tlbs[id],
               board.sim.recorder.counter("branch_mispredictions")),
      board(board), hart(board.sim.harts[id])
{}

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
    if (raw(process()) != 0 && process() != registers.process())
        board.sim.tlbs[id].switchSpace();
    hart.regs = registers.engine;
    forgetTranslations();
}

void
Cpu::forgetTranslations()
{
    unicorn.flushTlb();
    codePage.reset();
    spaceVersion = space().version();
}

Cpu::Stop
Cpu::run(Cycle until)
{
    deadline = until;
    if (spaceVersion != space().version())
        forgetTranslations();
    while (!stop) {
        if (const TraceInst *inst = board.sim.kernel.replays().next(id)) {
            if (!mustStop())
                replay(*inst);
            continue;
        }
        unicorn.run(pc);
        if (current && !stop) { // wfi and its like make Unicorn return
            instruction(pc + current->length);
            current = nullptr;
        }
        if (const Op *op = std::exchange(special, nullptr))
            stop = runSpecial(*op);
    }

    for (; !undo.empty(); undo.pop_back()) {
        const Undo &last = undo.back();
        std::memcpy(board.memory.host(last.address), last.bytes.data(),
                    last.bytes.size());
    }
    if (stop->kind == Stop::Kind::Fault)
        pipeline.redirect();
    current = nullptr;
    accesses.clear();
    return *std::exchange(stop, {});
}

// An instruction is timed when the next begins, since only then are its
// accesses and its branch's outcome known.
bool
Cpu::instruction(Word next)
{
    if (stop || special)
        return false;
    const bool repeating = current && current->repeats && next == pc;
    if (current) {
        pipeline.execute(*current, next, accesses);
        accesses.clear();
        if (!repeating)
            retire(Retirement::Kind::Ordinary, process());
        current = nullptr;
    }

    pc = next;
    if (mustStop())
        return false;
    if (const Op *op = fetch())
        (op->kind == Op::Kind::Native ? current : special) = op;
    else
        deny(Access::Fetch, VirtAddr{pc});
    return current != nullptr;
}

bool
Cpu::mustStop()
{
    if (retired >= board.maxInstructions)
        stop = {Stop::Kind::Limit};
    else if (pipeline.now() >= deadline)
        stop = {Stop::Kind::Time};
    return stop.has_value();
}

void
Cpu::replay(const TraceInst &inst)
{
    Replayer &replayer = board.sim.kernel.replays();
    const Replayer::Outcome outcome = replayer.outcome(id, inst, 0);
    const auto physical = [&](Word address) {
        return space()
            .translate(VirtAddr{address})
            .value_or(PhysicalMemory::Void);
    };
    pipeline.fetch(process(), VirtAddr{pc}, physical(pc));
    timeTraceInst(pipeline, inst, outcome, physical);
    retire(Retirement::Kind::Ordinary, process());
    replayer.advance(id, pipeline.now());
    pc = outcome.last ? replayer.after(id).pc : outcome.nextPc;
}

const Op *
Cpu::fetch()
{
    const Word offset = pc % PageBytes;
    const VirtAddr page{pc - offset};
    if (page != codePage) {
        if (inTraceWindow(pc) ||
            RelaySegment::of(hart.regs).touches(page, PageBytes))
            return nullptr;
        const auto frame = space().translate(page);
        if (!frame)
            return nullptr;
        codePage = page;
        codeFrame = *frame;
    }
    if (board.sim.isa == Isa::Arm && pc % XPC_INSTRUCTION_BYTES != 0)
        return nullptr;

    auto &ops = board.memory.page(codeFrame).ops;
    if (!ops)
        ops = std::make_unique<std::array<const Op *, PageBytes>>();
    const Op *&op = (*ops)[offset];
    if (!op) {
        std::string bytes(guestIsa(board.sim.isa).maxInstructionBytes, '\0');
        if (!space().copy(pc, bytes.data(), bytes.size(), Access::Load))
            bytes.resize(PageBytes - offset);
        op = &board.decoder.decode(bytes);
    }
    pipeline.fetch(process(), VirtAddr{pc}, codeFrame + offset);
    return op;
}

void
Cpu::retire(Retirement::Kind kind, ProcessId in)
{
    ++retired;
    board.sim.recorder.retire(id, {in, pc, pipeline.now(), kind});
}

void
Cpu::deny(Access access, VirtAddr address)
{
    if (!stop)
        stop = {Stop::Kind::Fault, causeOf(access), raw(address)};
}

void
Cpu::exception(Cause cause)
{
    if (!stop && !special)
        stop = {Stop::Kind::Fault, cause};
}

// Unicorn can refuse only whole pages, and imprecisely. So no mapping ever
// fails: a missing page leads to the void, and access() finds it out.
PhysAddr
Cpu::mapPage(VirtAddr page, bool fetch)
{
    const RelaySegment segment = RelaySegment::of(hart.regs);
    if (!segment.touches(page, PageBytes)) {
        if (const auto frame = space().translate(page))
            return *frame;
    } else if (!fetch) {
        return segment.translate(page);
    }
    if (!fetch)
        voidPage = page;
    return PhysicalMemory::Void;
}

void
Cpu::access(PhysAddr address, unsigned size, bool store)
{
    const Word offset = raw(address) % PageBytes;
    const Access kind = store ? Access::Store : Access::Load;
    PhysicalMemory::Page &page = board.memory.page(address);
    const RelaySegment segment = RelaySegment::of(hart.regs);
    VirtAddr virt = voidPage + offset;
    if (page.virt) {
        virt = *page.virt + offset;
        const VirtAddr next_page = *page.virt + PageBytes;
        if (offset + size > PageBytes && !space().translate(next_page))
            deny(kind, next_page);
    } else if (raw(address) < PageBytes) {
        deny(kind, virt);
    } else {
        virt = segment.virt + (raw(address) - raw(segment.phys));
        if (!segment.allows(virt, size, kind))
            deny(kind, virt);
    }

    // A hook cannot stop the instruction. So it gets zeros to read, and what
    // it writes is put back.
    if (stop) {
        std::uint8_t *bytes = board.memory.host(address);
        const Word part = std::min<Word>(size, PageBytes - offset);
        undo.push_back({address, {bytes, bytes + part}});
        std::memset(bytes, 0, part);
        return;
    }

    if (store && page.ops) {
        const Word first = offset - std::min<Word>(offset, 15);
        std::fill(page.ops->begin() + first,
                  page.ops->begin() + std::min(offset + size, PageBytes),
                  nullptr);
    }
    const DataAccess made{virt, address, store, page.virt.has_value()};
    if (accesses.empty() || accesses.back().store != store ||
        board.caches.lineOf(accesses.back().phys) !=
            board.caches.lineOf(address)) {
        accesses.push_back(made);
    }
}

std::optional<Cpu::Stop>
Cpu::runSpecial(const Op &op)
{
    if (op.kind == Op::Kind::Illegal)
        return Stop{Stop::Kind::Fault, Cause::Illegal};
    if (op.kind == Op::Kind::Engine)
        return runEngine(op);

    pipeline.compute(Unit::Alu, {}, {});
    retire(Retirement::Kind::Ordinary, process());
    pc += op.length;
    if (op.kind == Op::Kind::M5op)
        return Stop{Stop::Kind::M5op, Cause::Illegal,
                    *decodeM5op(board.sim.isa, op.word)};
    pipeline.redirect();
    return Stop{Stop::Kind::Syscall};
}

std::optional<Cpu::Stop>
Cpu::runEngine(const Op &op)
{
    const Encoding encoding = *decode(board.sim.isa, op.word);
    const Program &program = board.sim.instructions[encoding.opcode];
    EngineDatapath datapath(board.sim.isa, encoding, board.memory, pipeline);
    const ProcessId before = process();

    Frame frame;
    for (unsigned role = 0; role < NumGprs; ++role)
        frame.gprs[role] = unicorn.gpr(datapath.number(role));
    frame.nextPc = pc + op.length;
    frame.threadPointer = unicorn.threadPointer();

    std::variant<Transfer, Cause> outcome;
    try {
        outcome = interpret(program, hart, frame, datapath);
    } catch (const BusError &error) {
        return Stop{Stop::Kind::Fault, error.cause, raw(error.address)};
    }
    if (const Cause *cause = std::get_if<Cause>(&outcome)) {
        return Stop{Stop::Kind::Fault, *cause,
                    program.hasOperand() ? frame.gprs[raw(Gpr::Operand)] : 0};
    }

    const Commit &commit = program.commit;
    for (const auto &result : commit.results) {
        const unsigned role = raw(result.first);
        unicorn.setGpr(datapath.number(role), frame.gprs[role]);
    }
    datapath.commit(commit);
    retire(commit.redirects ? Retirement::Kind::EngineRedirect
                            : Retirement::Kind::Engine,
           before);
    const Transfer &transfer = std::get<Transfer>(outcome);
    pc = transfer.pc;
    if (commit.redirects) {
        unicorn.setThreadPointer(transfer.threadPointer);
        if (process() != before)
            board.sim.tlbs[id].switchSpace();
        forgetTranslations();
    }
    return {};
}

} // namespace xpc
