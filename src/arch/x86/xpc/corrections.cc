#include "arch/x86/xpc/corrections.hh"

#include <cstring>
#include <typeinfo>

#include "arch/generic/xpc/add_on.hh"
#include "arch/generic/xpc/faults.hh"
#include "arch/x86/faults.hh"
#include "arch/x86/xpc/control.hh"
#include "arch/x86/xpc/folding.hh"
#include "sim/full_system.hh"
#include "sim/sim_exit.hh"
#include "sim/xpc/measure/fault_report.hh"

namespace xpc::x86
{

namespace
{

/** Linux would make it a signal, which a program might survive. */
class RefusalUnderLinux : public stock::InvalidOpcode
{
  public:
    explicit RefusalUnderLinux(Word detail) : detail(detail) {}

    void invoke(gem5::ThreadContext *tc,
                const gem5::StaticInstPtr &inst) override
    {
        gem5::exitSimLoop(gem5::csprintf("at pc %#x: %s: %s",
                                         tc->pcState().instAddr(),
                                         xpc::describe(Cause::Unsupported),
                                         describeUnsupported(detail)),
                          1);
        InvalidOpcode::invoke(tc, inst);
    }

  private:
    const Word detail;
};

MicroOp::Body
raising(AddOn &add_on, const Exception &exception)
{
    return [exception, &add_on](const Run &run) -> gem5::Fault {
        if (gem5::FullSystem)
            return std::make_shared<RefusalUnderLinux>(exception.detail);
        return kernelFault(add_on.core(run.tc()), exception.cause,
                           exception.detail);
    };
}

void
refuse(Microcode &code, const Exception &exception)
{
    code.startAfresh();
    code.add("refused", gem5::IntAluOp, {}, {},
             raising(code.addOn, exception));
}

/** Whether gem5 would skip it with a warning, or panic, and it is no hint. */
bool
isMissing(const Microcode &code)
{
    constexpr unsigned Wait = 0x9b, Prefetch = 0x0f18;
    const gem5::StaticInst &original = *code.original;
    return code.ops.empty() && code.instruction.opcode != Wait &&
           code.instruction.opcode != Prefetch &&
           std::strstr(typeid(original).name(), "Unimplemented");
}

/** With no kernel to go to, gem5 would panic in its interrupt microcode. */
void
correctInterrupts(Microcode &code)
{
    constexpr unsigned Int3 = 0xcc, Int = 0xcd, Int1 = 0xf1;
    const unsigned opcode = code.instruction.opcode;
    const Exception illegal{Cause::Illegal, 0};
    // Linkers pad with int3, so on a mispredicted path it keeps its shape.
    if (opcode == Int3) {
        const gem5::StaticInstPtr jump = code.ops[code.find("br")];
        code.replace(
            code.find("br"),
            [jump, raise = raising(code.addOn, illegal)](const Run &run) {
                jump->execute(run.xc, run.trace);
                return raise(run);
            });
    } else if (opcode == Int || opcode == Int1) {
        refuse(code, illegal);
    }
}

void
correct(Microcode &code)
{
    const bool in_program = code.emi.mode.cpl != 0;
    if (const char *name = code.instruction.refusal(); name && in_program)
        return refuse(code, unsupported(name));
    correctIntegers(code);
    if (!code.emi.legacy.lock)
        correctX87(code);
    if (!in_program)
        return;
    if (!code.emi.legacy.lock)
        correctVectors(code);
    if (const auto access = code.instruction.alignedAccess())
        code.checkAlignment(*access);
    if (code.emi.legacy.lock)
        return;
    if (!gem5::FullSystem)
        correctInterrupts(code);
    if (isMissing(code))
        refuse(code, unsupported(code.original->getName()));
}

} // anonymous namespace

const gem5::StaticInstPtr &
Corrections::of(const gem5::StaticInstPtr &stock, gem5::ThreadContext *tc,
                unsigned length)
{
    const auto [place, is_new] = known.try_emplace(stock.get());
    if (is_new) {
        if (std::exchange(cpu, tc->getCpuPtr()) != tc->getCpuPtr())
            pipeline = pipelineOf(cpu);
        if (!lateFlags && pipeline == Pipeline::O3)
            lateFlags = std::make_unique<LateFlags>(cpu);
        Microcode code(addOn, stock, lateFlags.get());
        if (code.emi.mode.submode == stock::SixtyFourBitMode) {
            correct(code);
            mendControl(code, pipeline);
            if (pipeline == Pipeline::O3 && addOn.foldsConstants)
                foldConstants(code);
        }
        place->second = code.finish(length);
    }
    return place->second;
}

} // namespace xpc::x86
