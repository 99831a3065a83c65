#include "arch/generic/xpc/insts/substitutes.hh"

#include "arch/generic/xpc/faults.hh"
#include "arch/generic/xpc/insts/forwarding_context.hh"
#include "arch/generic/xpc/insts/macro_op.hh"
#include "arch/generic/xpc/insts/stand_in_inst.hh"
#include "arch/generic/xpc/insts/static_inst.hh"
#include "arch/generic/xpc/internals/dram.hh"
#include "sim/xpc/measure/m5ops.hh"

namespace xpc
{

namespace
{

using gem5::ExecContext;
using gem5::trace::InstRecord;

class Faulting : public StaticInst
{
  public:
    using Raise = gem5::Fault (*)(Core &, Word pc);

    Faulting(AddOn &add_on, const char *text, Raise raise)
        : StaticInst(add_on, text, gem5::IntAluOp, 0), raise(raise)
    {}

    gem5::Fault execute(ExecContext *xc, InstRecord *) const override
    {
        return raise(coreOf(xc), xc->pcState().instAddr());
    }

  private:
    const Raise raise;
};

/**
 * A stock instruction with something done around its execution. It has the
 * same flags, class and operands, so it takes exactly the same time.
 */
class Wrapper : public StaticInst
{
  public:
    using Execute = std::function<gem5::Fault(Core &, const gem5::StaticInst &,
                                              ExecContext *, InstRecord *)>;

    Wrapper(AddOn &add_on, const gem5::StaticInstPtr &inner, Execute around,
            bool holds_interrupts = false)
        : StaticInst(add_on, inner->getName(), inner->opClass(),
                     inner->getEMI()),
          inner(inner), around(std::move(around))
    {
        flags = (*inner).*(&Wrapper::flags);
        if (holds_interrupts)
            setDelayedCommit();
        _size = (*inner).*(&Wrapper::_size);
        for (int i = 0; i < inner->numSrcRegs(); ++i)
            addSource(inner->srcRegIdx(i));
        for (int i = 0; i < inner->numDestRegs(); ++i)
            addDest(inner->destRegIdx(i));
        _numTypedDestRegs = (*inner).*(&Wrapper::_numTypedDestRegs);
    }

    void clearFlag(Flags flag) { flags[flag] = false; }

    gem5::Fault execute(ExecContext *xc, InstRecord *trace) const override
    {
        return around(coreOf(xc), *inner, xc, trace);
    }

    gem5::StaticInstPtr fetchMicroop(gem5::MicroPC upc) const override
    {
        gem5::StaticInstPtr &micro = microOps[upc];
        if (!micro) {
            micro = inner->fetchMicroop(upc);
            if (!micro->isMemRef())
                micro = new Wrapper(addOn, micro, around, isDelayedCommit());
        }
        return micro;
    }

    void advancePC(gem5::PCStateBase &pc) const override
    {
        inner->advancePC(pc);
    }
    void advancePC(gem5::ThreadContext *tc) const override
    {
        inner->advancePC(tc);
    }

    std::unique_ptr<gem5::PCStateBase>
    branchTarget(const gem5::PCStateBase &pc) const override
    {
        return inner->branchTarget(pc);
    }

    using StaticInst::branchTarget;

    const std::string &
    disassemble(gem5::Addr pc,
                const gem5::loader::SymbolTable *symbols) const override
    {
        return inner->disassemble(pc, symbols);
    }

  private:
    const gem5::StaticInstPtr inner;
    const Execute around;
    mutable std::map<gem5::MicroPC, gem5::StaticInstPtr> microOps;
};

/** Gives a store that has no data a line of zeros. */
class Zeroing : public ForwardingContext
{
  public:
    using ForwardingContext::ForwardingContext;
    using ForwardingContext::getRegOperand, ForwardingContext::setRegOperand;

    RegVal getRegOperand(const StaticInst *op, int index) override
    {
        return inner.getRegOperand(op, index);
    }
    void setRegOperand(const StaticInst *op, int index, RegVal value) override
    {
        inner.setRegOperand(op, index, value);
    }
    Fault writeMem(std::uint8_t *, unsigned size, Addr at, Flags flags,
                   std::uint64_t *result, const Bytes &used) override
    {
        std::vector<std::uint8_t> zeros(size);
        return inner.writeMem(zeros.data(), size, at, flags, result, used);
    }
};

gem5::Fault
unchanged(Core &, const gem5::StaticInst &inner, ExecContext *xc,
          InstRecord *trace)
{
    return inner.execute(xc, trace);
}

Wrapper::Execute
reportingFaults(CauseId cause)
{
    return [cause](Core &core, const auto &inner, auto *xc, auto *trace) {
        const gem5::Fault fault = inner.execute(xc, trace);
        return fault ? kernelFault(core, cause, 0) : fault;
    };
}

/** Under Linux, init and the driver also talk to us by m5_work_begin. */
bool
beginsRow(Word function, const Arguments &args)
{
    if (function == XPC_M5_WORK_BEGIN)
        return args[1] != XPC_LATENCY_TAG &&
               (args[1] < XPC_MARKS_TAG || args[1] > XPC_LAST_TAG);
    return function == XPC_M5_RESET_STATS;
}

/** m5ops are not speculative, so the context's registers are current. */
Wrapper::Execute
watchingM5op(Word function)
{
    return [function](Core &core, const auto &inner, auto *xc, auto *trace) {
        AddOn &add_on = core.addOn;
        Recorder &recorder = add_on.sim.recorder;
        const Arguments args =
            core.arguments(conventionOf(add_on.sim.isa).functionArguments);
        core.flushRetirement();
        const auto failure =
            add_on.ownScript ? m5opFailure(function, args) : std::nullopt;
        if (failure) {
            recorder.misuse(*failure);
            add_on.traps.requestExit(1);
            return gem5::Fault(gem5::NoFault);
        }
        if (beginsRow(function, args)) {
            if (std::exchange(add_on.rephasesDram, false))
                rephaseDram(add_on.system());
            recorder.beginTiming(core.id);
        }
        if (function == XPC_M5_WORK_BEGIN && core.paging)
            add_on.host->beginWork(core, args);
        else if (isMark(function))
            recorder.mark(core.id, core.process(), function, args);
        return inner.execute(xc, trace);
    };
}

} // anonymous namespace

const gem5::StaticInstPtr &
Substitutes::illegal()
{
    if (!_illegal) {
        _illegal = new Faulting(addOn, "illegal", [](Core &core, Word) {
            return kernelFault(core, Cause::Illegal, 0);
        });
    }
    return _illegal;
}

gem5::StaticInstPtr
Substitutes::holdingInterrupts(const gem5::StaticInstPtr &stock)
{
    gem5::StaticInstPtr &ours = known[stock.get()];
    if (!ours)
        ours = new Wrapper(addOn, stock, unchanged, true);
    return ours;
}

// It is never speculative.
gem5::StaticInstPtr
Substitutes::payingThreadPointer(const gem5::StaticInstPtr &stock)
{
    gem5::StaticInstPtr &ours = known[stock.get()];
    if (!ours) {
        const auto run = [](Core &core, const auto &inner, auto *xc,
                            auto *trace) {
            core.flushRetirement();
            core.stall.note(Priced::ThreadPointer);
            return inner.execute(xc, trace);
        };
        ours = new Wrapper(addOn, stock, run);
        if (addOn.sim.prices.delays(Priced::ThreadPointer))
            ours->setFlag(gem5::StaticInstFlags::IsSquashAfter);
    }
    return ours;
}

gem5::StaticInstPtr
Substitutes::refetching(const gem5::StaticInstPtr &stock)
{
    gem5::StaticInstPtr &ours = known[stock.get()];
    if (!ours) {
        ours = new Wrapper(addOn, stock, unchanged);
        ours->setFlag(gem5::StaticInstFlags::IsSquashAfter);
    }
    return ours;
}

gem5::StaticInstPtr
Substitutes::withZeros(const gem5::StaticInstPtr &stock)
{
    gem5::StaticInstPtr &ours = known[stock.get()];
    if (!ours) {
        const auto run = [stock](Core &core, const auto &, auto *xc,
                                 auto *trace) {
            Zeroing context(*xc);
            const gem5::Fault fault = stock->execute(&context, trace);
            // Arm's faults take their instruction for one of gem5's own.
            const auto take = [=, &core] { fault->invoke(core.tc(), stock); };
            return fault ? hostFault(core, fault->name(), take) : fault;
        };
        ours = new Wrapper(addOn, stock, run);
    }
    return ours;
}

gem5::StaticInstPtr
Substitutes::unserialised(const gem5::StaticInstPtr &stock)
{
    gem5::StaticInstPtr &ours = known[stock.get()];
    if (!ours) {
        auto *plain = new Wrapper(addOn, stock, unchanged);
        plain->clearFlag(gem5::StaticInstFlags::IsSerializeAfter);
        plain->clearFlag(gem5::StaticInstFlags::IsSquashAfter);
        ours = plain;
    }
    return ours;
}

gem5::StaticInstPtr
Substitutes::wakeful(const gem5::StaticInstPtr &halt)
{
    gem5::StaticInstPtr &ours = known[halt.get()];
    if (!ours) {
        const auto run = [](Core &, const auto &inner, auto *xc, auto *trace) {
            gem5::ThreadContext *tc = xc->tcBase();
            gem5::BaseCPU *cpu = tc->getCpuPtr();
            if (!inner.isQuiesce() || !cpu->checkInterrupts(tc->threadId()))
                return inner.execute(xc, trace);
            // O3 has stopped fetching, and only a wake-up starts it again.
            tc->quiesceTick(cpu->nextCycle() + 1);
            return gem5::Fault(gem5::NoFault);
        };
        ours = new Wrapper(addOn, halt, run);
    }
    return ours;
}

gem5::StaticInstPtr
Substitutes::barred(gem5::ThreadContext *tc, Word pc, Word length,
                    bool syscall)
{
    Core &core = addOn.core(tc);
    if (!core.hart.has(Hook::ChecksFlow) || core.interruptPending ||
        inLinuxKernel(pc))
        return nullptr;
    core.checks.watch();
    if (core.hart.awaits(pc)) {
        if (!arrival)
            arrival = new Faulting(addOn, "arrival", [](Core &core, Word) {
                return arrivalFault(core);
            });
        return arrival;
    }
    if (core.hart.admits(pc, length, syscall))
        return nullptr;
    if (!straddler) {
        straddler = new Faulting(addOn, "straddler", [](Core &core, Word at) {
            return kernelFault(core, Cause::Fetch, at);
        });
    }
    return straddler;
}

bool
Substitutes::claims(std::uint32_t word) const
{
    return addOn.sim.instructions.decode(word).has_value();
}

gem5::StaticInstPtr
Substitutes::of(const gem5::StaticInstPtr &stock, gem5::ThreadContext *tc,
                Word pc, Word length, std::uint32_t word,
                std::optional<CauseId> risk)
{
    if (addOn.core(tc).interruptPending) {
        if (!interrupt)
            interrupt =
                new Faulting(addOn, "xpc interrupt", [](Core &core, Word) {
                    return interruptFault(core);
                });
        return interrupt;
    }

    const Feed *feed = addOn.sim.kernel.feed;
    if (const StandIn *inst =
            feed && feed->covers(pc) ? feed->at(pc) : nullptr) {
        gem5::StaticInstPtr &ours = fed[pc];
        if (!ours)
            ours = makeStandIn(addOn, pipelineOf(tc->getCpuPtr()), *inst,
                               stock->getEMI());
        return ours;
    }
    const auto encoding = addOn.sim.instructions.decode(word);
    const auto m5op = decodeM5op(addOn.sim.isa, word);
    const bool watched = m5op && (isMark(*m5op) || addOn.ownScript);
    // In a full system, the guest's kernel takes the stock faults.
    if (!encoding && !watched && (!risk || addOn.host)) {
        // Stand-ins go by their address.
        if (!feed) {
            const Word key = keyOf(*stock, length);
            passed[placeOf(key)] = key;
            passer = &addOn.core(tc);
        }
        return stock;
    }

    if (encoding)
        addOn.core(tc).checks.decoded(
            addOn.sim.instructions[encoding->opcode]);
    gem5::StaticInstPtr &ours = known[stock.get()];
    if (ours)
        return ours;
    if (encoding) {
        if (addOn.sim.instructions[encoding->opcode].price) // for its start
            addOn.watchRetirements();
        ours = makeMacroOp(addOn, pipelineOf(tc->getCpuPtr()), *encoding,
                           stock->getEMI());
    } else {
        ours = new Wrapper(addOn, stock,
                           watched ? watchingM5op(*m5op)
                                   : reportingFaults(*risk));
    }
    return ours;
}

} // namespace xpc
