#include "embedded/cpu.hh"

#include "embedded/engine_datapath.hh"
#include "embedded/timing/trace_timing.hh"

namespace xpc
{

Cpu::Cpu(const Board &board, CoreId id)
    : id(id), unicorn(board.sim.isa, board.memory, *this),
      pipeline(board.description,
               {id, board.caches, board.sim.tlbs[id], board.sim.harts[id]},
               board.sim.recorder.counter("branch_mispredictions")),
      board(board), hart(board.sim.harts[id]), bill(board.sim.bills[id])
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
    const bool global = hart.hasDomains() && registers.engine[Reg::Space];
    if (raw(process()) != 0 && process() != registers.process() && !global)
        board.sim.tlbs[id].switchSpace();
    hart.regs = registers.engine;
    forgetTranslations();
}

void
Cpu::forgetTranslations()
{
    unicorn.flushTlb();
    codePage = NoPage;
    if (std::exchange(spaceVersion, board.memory.mappingVersion) !=
        spaceVersion)
        shortcuts.clear();
}

std::optional<PhysAddr>
Cpu::translate(VirtAddr address)
{
    const auto physical = board.sim.memory.translate(process(), address);
    if (physical)
        board.memory.page(*physical).virt =
            VirtAddr{raw(address) - raw(address) % PageBytes};
    return physical;
}

std::optional<PhysAddr>
Cpu::locate(VirtAddr address, Access access)
{
    if (const auto known = shortcuts.find(process(), address, access))
        return known;
    const auto physical = translate(address, access);
    if (!physical)
        return {};
    const bool code = board.memory.page(*physical).ops != nullptr;
    shortcuts.add(process(), address, *physical,
                  rightsAt(address) & (code ? ~Writable : EveryRight));
    return access == Access::Store && code ? std::nullopt : physical;
}

VirtAddr
Cpu::originOf(PhysAddr address)
{
    // Shared mappings give a page several.
    const VirtAddr asked = Unicorn::lastAsked;
    if (rightsAt(asked) && translate(asked) == address)
        return asked;
    const VirtAddr last =
        *board.memory.page(address).virt + raw(address) % PageBytes;
    // So do the processes of one program, in the global address space.
    const VirtAddr own{Block(pc).start + raw(last) - Block(raw(last)).start};
    return hart.hasDomains() && translate(own) == address ? own : last;
}

std::uint8_t *
Cpu::reach(VirtAddr address, unsigned size, bool store)
{
    const Word offset = raw(address) % PageBytes;
    if (offset + size > PageBytes || stop)
        return nullptr;
    const Access kind = store ? Access::Store : Access::Load;
    const RelaySegment segment = RelaySegment::of(hart.regs);
    if (segment.touches(VirtAddr{raw(address) - offset}, PageBytes)) {
        if (!segment.allows(address, size, kind))
            return nullptr;
        accesses.note(store, {address, segment.translate(address), false});
        return board.memory.host(segment.translate(address));
    }
    auto physical = shortcuts.find(process(), address, kind);
    if (!physical)
        physical = locate(address, kind);
    if (!physical)
        return nullptr;
    if (hart.hasDomains()) {
        const Verdict verdict =
            Rules(hart).data({pc, raw(address), size, kind});
        if (verdict.denial)
            return nullptr;
        noted(hart, verdict);
    }
    accesses.note(store, {address, *physical, true});
    return board.memory.host(*physical);
}

Cpu::Stop
Cpu::run(Cycle until)
{
    deadline = until;
    settle();
    if (spaceVersion != board.memory.mappingVersion)
        forgetTranslations();
    while (!stop || takesMiss()) {
        if (const TraceInst *inst = board.sim.kernel.replays().next(id)) {
            if (!mustStop())
                replay(*inst);
            continue;
        }
        if (std::exchange(codeVersion, board.memory.codeVersion) !=
            codeVersion)
            unicorn.forgetCode();
        unicorn.run(pc);
        if (current && !stop) { // wfi and its like make Unicorn return
            instruction(pc + current->length);
            current = nullptr;
        }
        if (const Op *op = std::exchange(special, nullptr))
            stop = runSpecial(*op);
        if (stop)
            undoInstruction();
    }
    current = nullptr;
    flushRetirements();
    if (stop->kind == Stop::Kind::Fault)
        stop->since = pipeline.now();
    return *std::exchange(stop, {});
}

void
Cpu::settle()
{
    if (bill.owes())
        pipeline.holdFetch(bill.settle(pipeline.now(), pipeline.flush));
}

void
Cpu::undoInstruction()
{
    if (!undo.empty())
        unicorn.rollBack();
    for (; !undo.empty(); undo.pop_back()) {
        const Undo &last = undo.back();
        std::memcpy(board.memory.host(last.address), last.bytes.data(),
                    last.bytes.size());
    }
    if (stop->kind == Stop::Kind::Fault)
        pipeline.redirect();
    current = nullptr;
    accesses.clear();
}

bool
Cpu::takesMiss()
{
    const unsigned number = conventionOf(board.sim.isa).stackPointer;
    if (stop->kind != Stop::Kind::Fault)
        return false;
    Word stack_pointer = unicorn.gpr(number);
    if (!enterMissHandler(hart, {stop->cause, stop->detail}, pc,
                          stack_pointer))
        return false;
    unicorn.setGpr(number, stack_pointer);
    bill.note(Priced::Trap, pipeline.now());
    settle();
    stop.reset();
    return true;
}

void
Cpu::goTo(Word next)
{
    if (hart.hasDomains() && (pc ^ next) >= PageBytes)
        leavePage(hart, pc, next);
    pc = next;
}

[[gnu::noinline]] bool
Cpu::arrives()
{
    if (pc == hart.regs[Reg::Arriving]) {
        if (const auto denial = arrive(hart))
            deny(*denial);
    }
    return !stop;
}

[[gnu::noinline]] bool
Cpu::passes(const Op &op)
{
    if (const auto fault = op.check(*this))
        deny(*fault);
    return !stop;
}

inline void
Cpu::retireOrdinary()
{
    if (pc - stretch.begin < stretch.size) {
        ++retired;
        ++unreported;
        unreportedUntil = pipeline.now();
    } else {
        retire(Retirement::Kind::Ordinary, process());
        stretch = board.sim.recorder.stretchAt(id, process(), pc);
    }
}

// An instruction is timed when the next begins, since only then are its
// accesses and its branch's outcome known. This is the inner loop: all that it
// calls is inlined, but for the rare paths marked noinline.
[[gnu::flatten]] bool
Cpu::instruction(Word next)
{
    if (stop || special)
        return false;
    if (current) {
        if (__builtin_expect(current->unusual, 0)) {
            finishUnusual(next);
        } else {
            pipeline.execute(pc, codeFrame + pc % PageBytes, *current, next,
                             accesses);
            retireOrdinary();
        }
        accesses.clear();
        current = nullptr;
        goTo(next);
    }
    pc = next;
    if (mustStop() || (hart.hasDomains() && !arrives()))
        return false;
    const Op *op =
        pc - codePage < PageBytes ? (*codeOps)[pc - codePage] : nullptr;
    if (!op)
        op = findOp();
    if (!op || (hart.hasDomains() && straddles(hart, pc, op->length,
                                               op->kind == Op::Kind::Syscall)))
        deny(Access::Fetch, VirtAddr{pc});
    else if (!op->check || passes(*op))
        (op->kind == Op::Kind::Native ? current : special) = op;
    return current != nullptr;
}

[[gnu::noinline]] void
Cpu::finishUnusual(Word next)
{
    if (current->writesThreadPointer) {
        bill.note(Priced::ThreadPointer, pipeline.now());
        pipeline.execute(pc, codeFrame + pc % PageBytes, *current, next,
                         accesses);
        retireOrdinary();
        flushRetirements();
        if (bill.owes())
            pipeline.redirect();
        return settle();
    }
    const bool repeating = current->repeats && next == pc;
    timeLoop(repeating);
    if (!repeating)
        retireOrdinary();
}

// gem5's x86 finds one set bit of a quotient in each step, and takes four
// steps a round. HPI adds a cycle for each four bits.
void
Cpu::timeLoop(bool repeating)
{
    const PhysAddr physical = codeFrame + pc % PageBytes;
    if (current->repeats) {
        pipeline.iterate(pc, physical, *current, accesses, accesses.any(),
                         std::exchange(midString, repeating));
        return;
    }
    const Word quotient = unicorn.gpr(*current->quotient);
    const Word magnitude = static_cast<std::int32_t>(quotient) < 0
                               ? -quotient & 0xffffffff
                               : quotient;
    if (current->loopEnd) {
        const Word bits = current->serializing ? magnitude : quotient;
        pipeline.iterate(pc, physical, *current, accesses,
                         std::max((__builtin_popcountll(bits | 1) + 2) / 4, 1),
                         false);
        if (current->serializing)
            pipeline.redirect();
    } else {
        pipeline.fetch(pc, physical, current->length);
        pipeline.run(current->microOps.front(), nullptr,
                     (32 - __builtin_clz(magnitude | 1)) / 4);
    }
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
    bill.note(inst.event, pipeline.now());
    pipeline.fetch(pc, physical(pc), inst.length);
    timeTraceInst(pipeline, inst, outcome, physical, bill.owes());
    retire(Retirement::Kind::Ordinary, process());
    replayer.advance(id, pipeline.now());
    settle();
    pc = outcome.last ? replayer.after(id).pc : outcome.nextPc;
}

[[gnu::noinline]] const Op *
Cpu::findOp()
{
    const Word offset = pc % PageBytes;
    const VirtAddr page{pc - offset};
    if (raw(page) != codePage) {
        if (inTraceWindow(pc) ||
            RelaySegment::of(hart.regs).touches(page, PageBytes))
            return nullptr;
        const auto frame = locate(page, Access::Fetch);
        if (!frame)
            return nullptr;
        auto &ops = board.memory.page(*frame).ops;
        if (!ops) {
            ops = std::make_unique<PhysicalMemory::Ops>();
            ++board.memory
                  .mappingVersion; // stores to it must now take the slow way
            shortcuts.clear();
        }
        codePage = raw(page);
        codeFrame = *frame;
        codeOps = ops.get();
    }
    if (board.sim.isa == Isa::Arm && pc % XPC_INSTRUCTION_BYTES != 0)
        return nullptr;

    const Op *&op = (*codeOps)[offset];
    if (!op) {
        std::string bytes(guestIsa(board.sim.isa).maxInstructionBytes, '\0');
        for (std::size_t i = 0; i < bytes.size(); ++i) {
            if (const auto byte = translate(VirtAddr{pc + i}))
                bytes[i] = static_cast<char>(*board.memory.host(*byte));
            else
                bytes.resize(i);
        }
        op = &board.decoder.decode(bytes);
    }
    return op;
}

[[gnu::noinline]] void
Cpu::retire(Retirement::Kind kind, ProcessId in)
{
    flushRetirements();
    ++retired;
    board.sim.recorder.retire(id, {in, pc, pipeline.now(), kind});
}

void
Cpu::flushRetirements()
{
    if (unreported)
        board.sim.recorder.retireAlike(
            id, stretch, std::exchange(unreported, 0), unreportedUntil);
    stretch = {};
}

[[gnu::noinline]] void
Cpu::deny(Access access, VirtAddr address)
{
    deny({causeOf(access), raw(address)});
}

void
Cpu::deny(const Exception &exception)
{
    if (!stop)
        stop = {Stop::Kind::Fault, exception.cause, exception.detail};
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
        if (const auto frame = translate(page, Access::Load))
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
    const bool paged = board.memory.page(address).virt.has_value();
    const RelaySegment segment = RelaySegment::of(hart.regs);
    VirtAddr virt = voidPage + offset;
    if (paged) {
        virt = originOf(address);
        const VirtAddr next_page = virt + (PageBytes - offset);
        if (!(rightsAt(virt) & rightFor(kind)))
            deny(kind, virt);
        if (offset + size > PageBytes && !translate(next_page, kind))
            deny(kind, next_page);
        if (hart.hasDomains() && !stop) {
            if (const auto denial =
                    noted(hart, Rules(hart).data({pc, raw(virt), size, kind})))
                deny(*denial);
        }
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
        if (undo.empty())
            unicorn.mark();
        std::uint8_t *bytes = board.memory.host(address);
        const Word part = std::min<Word>(size, PageBytes - offset);
        undo.push_back({address, {bytes, bytes + part}});
        std::memset(bytes, 0, part);
        if (const auto rest =
                part < size ? translate(virt + part) : std::nullopt)
            undo.push_back({*rest,
                            {board.memory.host(*rest),
                             board.memory.host(*rest) + size - part}});
        return;
    }

    // This core's Unicorn sees the store for itself.
    if (store) {
        const Word before = board.memory.codeVersion;
        board.memory.overwriteCode(address, size);
        codeVersion += board.memory.codeVersion - before;
    }
    accesses.note(store, {virt, address, paged});
}

std::variant<PhysAddr, Exception>
Cpu::resolve(Access access, VirtAddr address, unsigned size)
{
    const bool store = access == Access::Store;
    const RelaySegment segment = RelaySegment::of(hart.regs);
    const Exception invalid{causeOf(access), raw(address)};
    if (segment.touches(VirtAddr{raw(address) & ~(PageBytes - 1)},
                        PageBytes)) {
        if (!segment.allows(address, size, access))
            return invalid;
        accesses.note(store, {address, segment.translate(address), false});
        return segment.translate(address);
    }
    const auto physical = translate(address, access);
    if (!physical)
        return invalid;
    if (hart.hasDomains()) {
        if (const auto denial = noted(
                hart, Rules(hart).data({pc, raw(address), size, access})))
            return *denial;
    }
    if (store)
        board.memory.overwriteCode(*physical, size);
    accesses.note(store, {address, *physical, true});
    return *physical;
}

std::optional<Exception>
Cpu::move(Access access, VirtAddr address, void *bytes, unsigned size)
{
    const unsigned first =
        std::min<Word>(size, PageBytes - raw(address) % PageBytes);
    const std::array<unsigned, 2> sizes{first, size - first};
    std::array<std::uint8_t *, 2> places{};
    for (unsigned i = 0; i < 2 && sizes[i]; ++i) {
        const auto found =
            resolve(access, address + Word{i} * first, sizes[i]);
        if (const auto *fault = std::get_if<Exception>(&found))
            return *fault;
        places[i] = board.memory.host(std::get<PhysAddr>(found));
    }
    for (unsigned i = 0; i < 2 && sizes[i]; ++i) {
        std::uint8_t *own =
            static_cast<std::uint8_t *>(bytes) + Word{i} * first;
        if (access == Access::Store)
            std::memcpy(places[i], own, sizes[i]);
        else
            std::memcpy(own, places[i], sizes[i]);
    }
    return {};
}

std::optional<Cpu::Stop>
Cpu::runEmulated(const Op &op)
{
    if (const auto fault = op.emulate(*this))
        return Stop{Stop::Kind::Fault, fault->cause, fault->detail};
    const Word next = pc + op.length;
    pipeline.execute(pc, codeFrame + pc % PageBytes, op, next, accesses);
    retireOrdinary();
    accesses.clear();
    goTo(next);
    return {};
}

std::optional<Cpu::Stop>
Cpu::runSpecial(const Op &op)
{
    if (op.kind == Op::Kind::Emulated)
        return runEmulated(op);
    if (op.kind == Op::Kind::Illegal)
        return Stop{Stop::Kind::Fault, Cause::Illegal};
    pipeline.fetch(pc, codeFrame + pc % PageBytes, op.length);
    if (op.kind == Op::Kind::Engine)
        return runEngine(op);

    const Cycle since = pipeline.now();
    pipeline.run({});
    retire(Retirement::Kind::Ordinary, process());
    goTo(pc + op.length);
    if (op.kind == Op::Kind::M5op)
        return Stop{Stop::Kind::M5op, Cause::Illegal,
                    *decodeM5op(board.sim.isa, op.word)};
    pipeline.redirect();
    return Stop{Stop::Kind::Syscall, Cause::Illegal, 0, since};
}

std::optional<Cpu::Stop>
Cpu::runEngine(const Op &op)
{
    const Encoding encoding = *decode(board.sim.isa, op.word);
    const Program &program = board.sim.instructions[encoding.opcode];
    EngineDatapath datapath(
        board.sim.isa, encoding, board.memory, pipeline,
        [this](Word address,
               Access access) -> std::variant<PhysAddr, Exception> {
            if (const auto denial = noted(
                    hart, Rules(hart).data(
                              {pc, address, CODOMS_CAP_BYTES, access, true})))
                return *denial;
            if (const auto physical = translate(VirtAddr{address}))
                return *physical;
            return Exception{causeOf(access), address};
        });
    const ProcessId before = process();
    flushRetirements();

    Frame frame;
    for (unsigned role = 0; role < NumGprs; ++role)
        frame.gprs[role] = unicorn.gpr(datapath.number(role));
    frame.pc = pc;
    frame.threadPointer = unicorn.threadPointer();

    const Cycle since = pipeline.now();
    bill.beforeCommit();
    const auto outcome = interpret(program, hart, frame, datapath);
    if (const auto *fault = std::get_if<Exception>(&outcome))
        return Stop{Stop::Kind::Fault, fault->cause, fault->detail};

    const Commit &commit = program.commit;
    for (const auto &result : commit.results) {
        const unsigned role = raw(result.first);
        unicorn.setGpr(datapath.number(role), frame.gprs[role]);
    }
    datapath.commit(commit);
    retire(Retirement::kindOf(program), before);
    const Transfer &transfer = std::get<Transfer>(outcome);
    if (commit.resumes)
        pc = transfer.pc;
    else
        goTo(transfer.pc);
    if (commit.redirects) {
        unicorn.setThreadPointer(transfer.threadPointer);
        if (process() != before)
            board.sim.tlbs[id].switchSpace();
        if (!hart.hasDomains())
            forgetTranslations();
        bill.afterCommit(commit.resumes, since, pipeline.now());
        settle();
    }
    return {};
}

} // namespace xpc
