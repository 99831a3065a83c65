#include "sim/xpc/isa/sse.hh"

namespace xpc::x86
{

const SseOperation *
SseOperation::of(const Instruction &instruction)
{
    static const SseTable table = [] {
        SseTable all;
        addFloatingOperations(all);
        for (auto &entry : all)
            entry.second.floating = true;
        addIntegerOperations(all);
        return all;
    }();
    const auto found = table.find({instruction.prefix, instruction.opcode});
    return found == table.end() ? nullptr : &found->second;
}

} // namespace xpc::x86
