#include "mem/xpc_engine/interpreter.hh"

#include <algorithm>

namespace xpc
{

std::variant<Transfer, Cause>
interpret(const Program &program, Hart &hart, Frame &frame, Datapath &datapath)
{
    frame.hart = &hart;
    for (const Step &step : program.steps) {
        const bool enabled = step.enabled(frame) != 0;
        Words words = step.evaluateData(frame);
        if (enabled && step.accessesMemory())
            datapath.access(step, PhysAddr{step.subject(frame)}, words);
        else
            datapath.pass(step);
        if (enabled && !step.accessesMemory() && !step.subject(frame))
            return step.cause;
        std::copy_n(words.begin(), step.numValues,
                    frame.values.begin() + step.firstValue);
    }

    auto gprs = frame.gprs;
    for (const auto &[role, value] : program.commit.results)
        gprs[raw(role)] = value(frame);
    const Transfer transfer = program.commit.apply(hart, frame);
    frame.gprs = gprs;
    return transfer;
}

} // namespace xpc
