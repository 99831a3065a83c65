#include "mem/xpc_engine/core/interpreter.hh"

#include <algorithm>

namespace xpc
{

std::variant<Transfer, Exception>
interpret(const Program &program, Hart &hart, Frame &frame, Datapath &datapath)
{
    frame.hart = &hart;
    frame.regs = &hart.regs;
    frame.nextPc = frame.pc + program.bytes;
    for (const Step &step : program.steps) {
        const bool enabled = step.enabled(frame) != 0;
        Words words = step.evaluateData(frame);
        if (!enabled || !step.accessesMemory())
            datapath.pass(step);
        else if (const auto fault =
                     datapath.access(step, step.subject(frame), words))
            return *fault;
        if (enabled && !step.accessesMemory() && !step.subject(frame))
            return program.exceptionOf(step, frame);
        std::copy_n(words.begin(), step.numValues,
                    frame.values.begin() + step.firstValue);
    }

    datapath.beforeCommit();
    auto gprs = frame.gprs;
    for (const auto &[role, value] : program.commit.results)
        gprs[raw(role)] = value(frame);
    const Transfer transfer = program.commit.apply(hart, frame);
    frame.gprs = gprs;
    return transfer;
}

} // namespace xpc
