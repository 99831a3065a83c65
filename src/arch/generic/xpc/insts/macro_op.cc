#include "arch/generic/xpc/insts/macro_op.hh"

#include <algorithm>

#include "arch/generic/xpc/faults.hh"
#include "arch/generic/xpc/insts/static_inst.hh"
#include "base/amo.hh"
#include "mem/packet.hh"
#include "sim/faults.hh"
#include "sim/insttracer.hh"

namespace xpc
{

namespace
{

using gem5::ExecContext;
using gem5::Request;
using gem5::trace::InstRecord;

/** What the micro-ops of one instruction share. */
struct Lowering
{
    AddOn &addOn;
    Pipeline pipeline;
    Encoding encoding;
    std::uint64_t emi;
    const Program &program;
    Program::Temporaries temporaries;

    gem5::RegId gpr(unsigned role) const
    {
        return addOn.port.gpr(encoding.gprs[role]);
    }

    /**
     * Minor starts a memory access as soon as its sources are ready. One that
     * reads an engine register waits, through this, for a commit to it.
     */
    gem5::RegId token() const
    {
        return addOn.port.temporary(InstructionSet::Temporaries - 1);
    }
};

class MicroOp : public StaticInst
{
  protected:
    MicroOp(const Lowering &lowering, const std::string &name,
            gem5::OpClass op_class, const Uses &uses)
        : StaticInst(lowering.addOn, lowering.program.mnemonic + "." + name,
                     op_class, lowering.emi),
          pipeline(lowering.pipeline), program(lowering.program), uses(uses)
    {
        flags[IsMicroop] = flags[IsInteger] = true;
        _size = program.bytes;
        for (unsigned role = 0; role < NumGprs; ++role) {
            if (uses.gprs[role])
                addSource(lowering.gpr(role));
        }
        for (unsigned value = 0; value < MaxValues; ++value) {
            if (uses.values[value])
                addSource(addOn.port.temporary(*lowering.temporaries[value]));
        }
        if (uses.renamed())
            addSource(addOn.port.ticket());
        // A write of the thread pointer need not serialise.
        const gem5::RegId pointer = addOn.port.threadPointerRegister();
        if (uses.threadPointer && pointer.is(gem5::IntRegClass))
            generalPointer = addSource(pointer);
        else if (uses.threadPointer && pipeline == Pipeline::O3)
            addSource(pointer);
    }

    Frame gather(ExecContext *xc) const
    {
        Frame frame;
        Core &core = coreOf(xc);
        core.describe(frame, xc->pcState().instAddr(), program);
        int source = 0;
        for (unsigned role = 0; role < NumGprs; ++role) {
            if (uses.gprs[role])
                frame.gprs[role] = xc->getRegOperand(this, source++);
        }
        for (unsigned value = 0; value < MaxValues; ++value) {
            if (uses.values[value])
                frame.values[value] = xc->getRegOperand(this, source++);
        }
        if (uses.renamed())
            frame.regs = &core.renamed.read(xc->getRegOperand(this, source));
        if (generalPointer)
            frame.threadPointer = xc->getRegOperand(this, *generalPointer);
        return frame;
    }

    const Pipeline pipeline;
    const Program &program;
    /** The thread pointer's operand, if that is a general register. */
    std::optional<int> generalPointer;

  private:
    const Uses uses;
};

class CheckOp : public MicroOp
{
  public:
    CheckOp(const Lowering &lowering, const Step &step)
        : MicroOp(lowering, "check_" + step.name, gem5::IntAluOp,
                  withOperand(step.uses, lowering.program)),
          step(step)
    {}

    gem5::Fault execute(ExecContext *xc, InstRecord *) const override
    {
        const Frame frame = gather(xc);
        if (!step.enabled(frame) || step.subject(frame))
            return gem5::NoFault;
        const Exception exception = program.exceptionOf(step, frame);
        return kernelFault(coreOf(xc), exception.cause, exception.detail);
    }

  private:
    /** A fault reports the operand. */
    static Uses withOperand(Uses uses, const Program &program)
    {
        uses.gprs[raw(Gpr::Operand)] = program.hasOperand();
        return uses;
    }

    const Step &step;
};

class Swap : public gem5::AtomicOpFunctor
{
  public:
    Swap(const Words &words, unsigned bytes) : words(words), bytes(bytes) {}

    void operator()(std::uint8_t *p) override
    {
        std::memcpy(p, &words, bytes);
    }
    AtomicOpFunctor *clone() override { return new Swap(words, bytes); }

  private:
    Words words;
    unsigned bytes;
};

class MemoryOp : public MicroOp
{
  public:
    MemoryOp(const Lowering &lowering, const Step &step)
        : MicroOp(lowering, verb(step) + step.name,
                  step.writes() ? gem5::MemWriteOp : gem5::MemReadOp,
                  step.uses),
          step(step), allBytes(step.bytes(), true),
          latched(lowering.program.commit.retireUses.values),
          requestFlags(step.paged ? ByEngine : Request::PHYSICAL)
    {
        flags[step.exchanges() ? IsAtomic
              : step.writes()  ? IsStore
                               : IsLoad] = true;
        if (step.exchanges())
            requestFlags.set(Request::ATOMIC_RETURN_OP);
        // On Minor, such a store commits only once the cache has it.
        if (step.blocking && pipeline == Pipeline::Minor)
            requestFlags.set(Request::STRICT_ORDER);
        if (pipeline == Pipeline::Minor &&
            addOn.sim.instructions.changesInFlight(step.uses)) {
            addSource(lowering.token());
        }
        for (unsigned i = 0; i < step.numValues; ++i) {
            if (const auto temporary =
                    lowering.temporaries[step.firstValue + i])
                destOf[i] = addDest(addOn.port.temporary(*temporary));
        }
    }

    gem5::Fault execute(ExecContext *xc, InstRecord *trace) const override
    {
        const Frame frame = gather(xc);
        Words words = step.evaluateData(frame);
        gem5::Fault fault;
        if (step.enabled(frame))
            fault = access(xc, frame, words, true);
        else
            xc->setPredicate(!step.writes());
        if (fault == gem5::NoFault)
            finish(xc, words, trace);
        return fault;
    }

    gem5::Fault initiateAcc(ExecContext *xc, InstRecord *trace) const override
    {
        // Minor answers a fault in an early access by trying again in order.
        if (step.uses.threadPointer && !generalPointer &&
            pipeline == Pipeline::Minor &&
            minorHasYetToWrite(xc, addOn.port.threadPointerRegister()))
            return std::make_shared<gem5::ReExec>();
        const Frame frame = gather(xc);
        Words words = step.evaluateData(frame);
        if (step.enabled(frame)) {
            if (trace && step.writes())
                trace->setData(words[0]);
            return access(xc, frame, words, false);
        }
        if (step.writes())
            xc->setPredicate(false);
        else if (pipeline == Pipeline::Simple)
            finish(xc, words, trace);
        else
            xc->setMemAccPredicate(false); // completeAcc comes with no packet
        return gem5::NoFault;
    }

    gem5::Fault completeAcc(gem5::Packet *packet, ExecContext *xc,
                            InstRecord *trace) const override
    {
        if (step.numValues == 0)
            return gem5::NoFault;
        Words words{};
        if (packet)
            std::memcpy(&words, packet->getConstPtr<std::uint8_t>(),
                        step.bytes());
        else
            words = step.evaluateData(gather(xc));
        finish(xc, words, trace);
        return gem5::NoFault;
    }

  private:
    static std::string verb(const Step &step)
    {
        return step.exchanges() ? "swap_" : step.writes() ? "st_" : "ld_";
    }

    gem5::Fault access(ExecContext *xc, const Frame &frame, Words &words,
                       bool atomic) const
    {
        const gem5::Addr address =
            step.subject(frame) ^ (step.paged ? 0 : PhysicalTag);
        const unsigned size = step.bytes();
        auto *data = reinterpret_cast<std::uint8_t *>(words.data());
        if (step.exchanges()) {
            auto swap = std::make_unique<Swap>(words, size);
            return atomic ? xc->amoMem(address, data, size, requestFlags,
                                       std::move(swap))
                          : xc->initiateMemAMO(address, size, requestFlags,
                                               std::move(swap));
        }
        if (step.writes()) {
            return xc->writeMem(data, size, address, requestFlags, nullptr,
                                allBytes);
        }
        return atomic
                   ? xc->readMem(address, data, size, requestFlags, allBytes)
                   : xc->initiateMemRead(address, size, requestFlags,
                                         allBytes);
    }

    void finish(ExecContext *xc, const Words &words, InstRecord *trace) const
    {
        for (unsigned i = 0; i < step.numValues; ++i) {
            const unsigned value = step.firstValue + i;
            if (destOf[i])
                xc->setRegOperand(this, *destOf[i], words[i]);
            if (latched[value])
                xc->setMiscReg(static_cast<int>(latch::Value + value),
                               words[i]);
        }
        if (trace)
            trace->setData(words[0]);
    }

    const Step &step;
    const std::vector<bool> allBytes;
    const std::bitset<MaxValues> latched;
    Request::Flags requestFlags;
    std::array<std::optional<int>, MaxAccessWords> destOf;
};

class CommitOp : public MicroOp, public RenamingOp
{
  public:
    explicit CommitOp(const Lowering &lowering)
        : MicroOp(lowering, "commit", gem5::IntAluOp,
                  sourcesOf(lowering.program.commit)),
          commit(lowering.program.commit), opcode(lowering.encoding.opcode)
    {
        for (const auto &result : commit.results)
            addDest(lowering.gpr(raw(result.first)));

        if (commit.renames) {
            flags[IsUnverifiable] = true;
            ticket = addDest(addOn.port.ticket());
        }
        const bool changes_state = commit.changesState();
        if (commit.redirects)
            flags[IsSquashAfter] = true;
        else if (changes_state && pipeline == Pipeline::O3)
            flags[IsSerializeAfter] = true; // holds rename; no refetch
        else if (changes_state && pipeline == Pipeline::Minor)
            token = addDest(lowering.token());
    }

    gem5::Fault execute(ExecContext *xc, InstRecord *trace) const override
    {
        const Frame frame = gather(xc);
        int dest = 0;
        for (const auto &result : commit.results) {
            const Word value = result.second(frame);
            xc->setRegOperand(this, dest++, value);
            if (trace)
                trace->setData(value);
        }
        if (token)
            xc->setRegOperand(this, *token, Word{0});
        if (ticket) {
            const Word issued = coreOf(xc).renamed.write(commit.next(frame));
            xc->setRegOperand(this, *ticket, issued);
            xc->setMiscReg(latch::Ticket, issued);
        }
        for (unsigned role = 0; role < NumGprs; ++role) {
            if (commit.retireUses.gprs[role])
                xc->setMiscReg(static_cast<int>(latch::Gpr + role),
                               frame.gprs[role]);
        }
        xc->setMiscReg(latch::Commit, opcode);
        return gem5::NoFault;
    }

  private:
    static Uses sourcesOf(const Commit &commit)
    {
        Uses uses = commit.resultUses;
        uses.gprs |= commit.retireUses.gprs;
        if (commit.renames)
            uses.regs |= registersOf(RegisterInfo::Renamed);
        return uses;
    }

    const Commit &commit;
    const unsigned opcode;
    std::optional<int> token, ticket;
};

class MacroOp : public StaticInst
{
  public:
    explicit MacroOp(const Lowering &lowering)
        : StaticInst(
              lowering.addOn,
              lowering.addOn.sim.instructions.disassemble(lowering.encoding),
              gem5::No_OpClass, lowering.emi)
    {
        flags[IsMacroop] = true;
        _size = lowering.program.bytes;
        for (const Step &step : lowering.program.steps) {
            if (step.accessesMemory())
                microOps.emplace_back(new MemoryOp(lowering, step));
            else
                microOps.emplace_back(new CheckOp(lowering, step));
            microOps.back()->setDelayedCommit();
        }
        microOps.emplace_back(new CommitOp(lowering));
        microOps.front()->setFirstMicroop();
        microOps.back()->setLastMicroop();
        if (const auto fence = lowering.program.storeFence();
            fence && lowering.pipeline == Pipeline::O3)
            microOps[*fence]->setFlag(IsNonSpeculative);
    }

    gem5::StaticInstPtr fetchMicroop(gem5::MicroPC upc) const override
    {
        return microOps.at(upc);
    }

    gem5::Fault execute(ExecContext *, InstRecord *) const override
    {
        panic("a macro-op is never executed");
    }

  private:
    std::vector<gem5::StaticInstPtr> microOps;
};

} // anonymous namespace

gem5::StaticInstPtr
makeMacroOp(AddOn &add_on, Pipeline pipeline, Encoding encoding,
            std::uint64_t emi)
{
    const Program &program = add_on.sim.instructions[encoding.opcode];
    return new MacroOp(
        {add_on, pipeline, encoding, emi, program,
         program.allocateTemporaries(InstructionSet::Temporaries)});
}

} // namespace xpc
