// gem5's x87 lacks half of the instructions, and computes in doubles. Ours run
// as the oldest instruction, on the registers that have retired.

#include "arch/x86/xpc/isa.hh"
#include "arch/x86/xpc/microcode.hh"
#include "sim/xpc/isa/x87.hh"

namespace xpc::x86
{

namespace
{

namespace misc = stock::misc_reg;

X87State
loadState(gem5::ThreadContext *tc)
{
    X87State state;
    for (unsigned i = 0; i < state.registers.size(); ++i)
        state.registers[i] = {
            tc->getReg(stock::float_reg::fpr(static_cast<int>(i))),
            signAndExponent(tc, i)};
    state.control = tc->readMiscRegNoEffect(misc::Fcw);
    state.status = tc->readMiscReg(misc::Fsw);
    state.setTags(tc->readMiscRegNoEffect(misc::Ftw));
    return state;
}

void
storeState(gem5::ThreadContext *tc, const X87State &state)
{
    for (unsigned i = 0; i < state.registers.size(); ++i) {
        tc->setReg(stock::float_reg::fpr(static_cast<int>(i)),
                   state.registers[i].significand);
        setSignAndExponent(tc, i, state.registers[i].signAndExponent);
    }
    tc->setMiscRegNoEffect(misc::Fcw, state.control);
    tc->setMiscReg(misc::Fsw, state.status);
    tc->setMiscRegNoEffect(misc::Ftw, state.tags());
}

/** A register for each word of an operand. t7 is for the PC. */
RegIds
temporariesFor(unsigned bytes)
{
    RegIds all;
    for (int word = 0; word * 8 < static_cast<int>(bytes); ++word)
        all.push_back(word < 12 ? stock::intRegMicro(word + (word < 6 ? 1 : 2))
                                : stock::float_reg::microfp(word - 10));
    return all;
}

void
addAccesses(Microcode &code, Access access, unsigned bytes)
{
    unsigned offset = 0;
    for (const gem5::RegId &reg : temporariesFor(bytes)) {
        code.addAccess(access, reg, offset, std::min(bytes - offset, 8U));
        offset += 8;
    }
}

/** Without `commits`, it only works out what is to be stored. */
MicroOp &
addStep(Microcode &code, const X87Operation &operation, bool commits)
{
    constexpr std::array Classes{gem5::IntAluOp,    gem5::FloatAddOp,
                                 gem5::FloatCmpOp,  gem5::FloatCvtOp,
                                 gem5::FloatMultOp, gem5::FloatDivOp,
                                 gem5::FloatSqrtOp};
    const RegIds loaded = temporariesFor(operation.loads),
                 stored = temporariesFor(commits ? 0 : operation.stores);
    const auto body = [=, &add_on = code.addOn](const Run &run) {
        X87State state = loadState(run.tc());
        int source = 1, result = 1;
        for (unsigned i = 0; i < loaded.size(); ++i)
            state.write(8 * i, 8, run.get(source++));
        if (operation.readsFlags)
            state.flags = run.get(source) | run.get(source + 1);
        if (!operation.run(state))
            return floatingFault(add_on, run.tc(), misc::Fsw, state.status);
        run.set(0, 0);
        for (unsigned i = 0; i < stored.size(); ++i)
            run.set(result++, state.read(8 * i, 8));
        if (operation.writesFlags)
            run.setFlags(result, state.flags);
        if (operation.writesAx)
            run.set(result, (run.get(source) & ~0xffff) | state.read(0, 2));
        if (commits)
            storeState(run.tc(), state);
        return gem5::Fault(gem5::NoFault);
    };
    // One register stands for the stack, so that each waits for the last.
    const gem5::RegId stack = stock::float_reg::microfp(1);
    const bool only_pops = commits && operation.stores;
    MicroOp &op = code.add(
        "x87", only_pops ? gem5::IntAluOp : Classes[raw(operation.work)],
        {stack}, {stack}, body);
    op.reading(loaded).writing(stored).flagged(MicroOp::IsNonSpeculative);
    if (operation.readsFlags)
        op.reading(statusRegisters());
    if (operation.writesFlags)
        op.writing(statusRegisters());
    if (operation.writesAx)
        op.reading({stock::int_reg::Rax}).writing({stock::int_reg::Rax});
    return op;
}

/** fxsave and fxrstor keep their micro-ops, which now convert nothing. */
void
correctSaving(Microcode &code)
{
    code.replace("cvtfp80h_int", [](const gem5::StaticInst &) {
        return [](const Run &run) { run.set(0, run.get(0)); };
    });
    code.replace("cvtfp80l_int", [](const gem5::StaticInst &) {
        return [](const Run &run) {
            const gem5::RegId reg =
                run.op.srcRegIdx(0).flatten(*run.tc()->getIsaPtr());
            run.set(0, signAndExponent(run.tc(), reg.index()));
        };
    });
    code.replace("cvtint_fp80", [&](const gem5::StaticInst &) {
        return [o3 = code.o3](const Run &run) {
            const gem5::RegId reg =
                run.op.destRegIdx(0).flatten(*run.tc()->getIsaPtr());
            run.set(0, run.get(0));
            writeAtRetirement(run.xc, o3, OurIsa::Exponent + reg.index(),
                              run.get(1));
        };
    });
}

} // anonymous namespace

void
correctX87(Microcode &code)
{
    const Instruction &instruction = code.instruction;
    if (instruction.opcode == 0x0fae && instruction.hasMemory() &&
        instruction.digit() <= 1 && !code.ops.empty()) {
        correctSaving(code);
        // fxsave waits for older instructions, as the kernel has on its way
        // in.
        if (instruction.digit() == 0 && code.emi.mode.cpl != 0)
            code.copy(0).flagged(MicroOp::IsSerializeBefore);
    }
    const bool fnstcw = instruction.opcode == 0xd9 &&
                        instruction.hasMemory() && instruction.digit() == 7;
    if (!instruction.isX87() || fnstcw)
        return;
    const auto operation = X87Operation::of(instruction);
    if (!operation)
        return;

    code.startAfresh();
    addAccesses(code, Access::Load, operation->loads);
    if (operation->stores) {
        addStep(code, *operation, false);
        addAccesses(code, Access::Store, operation->stores);
    }
    MicroOp &last = addStep(code, *operation, true);
    if (operation->serializes)
        last.flagged(MicroOp::IsSerializing)
            .flagged(MicroOp::IsSerializeAfter);
}

} // namespace xpc::x86
