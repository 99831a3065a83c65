// Uses private members of gem5's classes, as each *_internals.cc may.

#include "arch/generic/xpc/internals/cpu_internals.hh"
#include "arch/generic/xpc/internals/pipeline_view.hh"
#include "arch/generic/xpc/internals/versions.hh"
#include "arch/generic/xpc/listener.hh"
#include "cpu/minor/cpu.hh"
#include "cpu/minor/execute.hh"
#include "cpu/minor/pipeline.hh"
#include "cpu/o3/cpu.hh"
#include "cpu/o3/dyn_inst.hh"
#include "cpu/simple_thread.hh"

namespace xpc
{

namespace
{

Word
nextOf(const gem5::PCStateBase &pc)
{
    return pc.as<gem5::GenericISA::PCStateWithNext>().npc();
}

bool
renames(const gem5::StaticInstPtr &inst)
{
    return inst->isUnverifiable() &&
           dynamic_cast<const RenamingOp *>(inst.get());
}

const gem5::SimpleThread &
threadOf(gem5::BaseCPU *cpu)
{
    return dynamic_cast<gem5::SimpleThread &>(*cpu->getContext(0));
}

class SimpleView : public PipelineView
{
  public:
    SimpleView(gem5::BaseCPU *cpu, const Retired &retired)
        : listener(listen<Word>(cpu, "RetiredInstsPC",
                                [&thread = threadOf(cpu), retired](Word pc) {
                                    retired(pc, nextOf(*thread._pcState));
                                }))
    {}

  private:
    const std::unique_ptr<gem5::ProbeListener> listener;
};

class MinorView : public PipelineView
{
  public:
    MinorView(gem5::MinorCPU *cpu, const Retired &retired)
        : cpu(cpu), execute(cpu->pipeline->execute),
          inFlight(execute.executeInfo[0].inFlightInsts->queue),
          listener(listen<Word>(
              cpu, "RetiredInstsPC",
              [this, &thread = threadOf(cpu), retired](Word pc) {
                  const auto &state = *thread._pcState;
                  branched = TellsOfRetirementLate;
                  retired(pc, branched ? state.instAddr() : nextOf(state));
                  branched = false;
              }))
    {}

    Age retiring() const override
    {
        return inFlight.front().inst->id.execSeqNum;
    }

    void flush(Word next) override
    {
        using gem5::minor::BranchData;
        BranchData &signal = *execute.out.inputWire;
        const std::unique_ptr<gem5::PCStateBase> target(
            cpu->getContext(0)->pcState().clone());
        target->set(next);
        if (!branched) {
            // Or else Minor would go on to confirm the prediction, over our
            // word.
            inFlight.front().inst->predictedTaken = false;
        } else if (signal.isStreamChange()) {
            return;
        } else if (signal.reason == BranchData::CorrectlyPredictedBranch &&
                   signal.target->instAddr() == next) {
            return execute.updateBranchData(0, BranchData::UnpredictedBranch,
                                            signal.inst, *target, signal);
        }
        execute.updateBranchData(0, BranchData::Interrupt,
                                 gem5::minor::MinorDynInst::bubble(), *target,
                                 signal);
    }

    std::optional<Age>
    renamingBefore(gem5::BaseMMU::Translation *access) const override
    {
        const auto &self =
            static_cast<gem5::minor::LSQ::LSQRequest *>(access)->inst;
        std::optional<Age> last;
        for (const auto &queued : inFlight) {
            const auto &other = queued.inst;
            if (other == self)
                break;
            if (other->id.streamSeqNum == self->id.streamSeqNum &&
                !other->isFault() && renames(other->staticInst))
                last = other->id.execSeqNum;
        }
        return last;
    }

  private:
    gem5::MinorCPU *cpu;
    gem5::minor::Execute &execute;
    const std::deque<gem5::minor::QueuedInst> &inFlight;
    /** Minor is already done with the instruction that it is telling of. */
    bool branched = false;
    const std::unique_ptr<gem5::ProbeListener> listener;
};

/** It listens to "Commit", since O3 leaves nops out of "RetiredInstsPC". */
class O3View : public PipelineView
{
  public:
    O3View(gem5::o3::CPU *cpu, const Retired &retired)
        : cpu(cpu), listener(listen<gem5::o3::DynInstPtr>(
                        cpu, "Commit", [this, retired](const auto &inst) {
                            head = inst.get();
                            if (!inst->isMicroop() || inst->isLastMicroop())
                                retired(inst->pcState().instAddr(),
                                        nextOf(inst->pcState()));
                        }))
    {}

    bool reportsAfterCommit() const override { return false; }
    Age retiring() const override { return head->seqNum; }
    void flush(Word) override { cpu->commit.squashAfter(0, head); }
    void expectRenaming() override
    {
        horizon = cpu->globalSeqNum + MaxMicroOps;
    }

    std::optional<Age>
    renamingBefore(gem5::BaseMMU::Translation *access) const override
    {
        const Age self = static_cast<gem5::o3::LSQ::LSQRequest *>(access)
                             ->instruction()
                             ->seqNum;
        std::optional<Age> last;
        for (const auto &other : cpu->instList) {
            if (other->seqNum >= std::min(self, horizon))
                break;
            if (renames(other->staticInst) && !other->isSquashed() &&
                !other->isCommitted())
                last = other->seqNum;
        }
        return last;
    }

  private:
    static constexpr Age MaxMicroOps = 64;

    gem5::o3::CPU *cpu;
    gem5::o3::DynInst *head = nullptr;
    /** No RenamingOp is this young. */
    Age horizon = 0;
    const std::unique_ptr<gem5::ProbeListener> listener;
};

} // anonymous namespace

std::unique_ptr<PipelineView>
PipelineView::of(gem5::BaseCPU *cpu, const Retired &retired)
{
    if (auto *o3 = dynamic_cast<gem5::o3::CPU *>(cpu))
        return std::make_unique<O3View>(o3, retired);
    if (auto *minor = dynamic_cast<gem5::MinorCPU *>(cpu))
        return std::make_unique<MinorView>(minor, retired);
    return std::make_unique<SimpleView>(cpu, retired);
}

} // namespace xpc
