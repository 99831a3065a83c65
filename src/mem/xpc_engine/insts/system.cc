// What a kernel needs besides: any register by its number, the engine cache's
// invalidation, and the thread pointer, for which gem5's x86 has no
// instruction.

#include "mem/xpc_engine/instruction_set.hh"

namespace xpc
{

namespace
{

/** The number is in aux. */
const Instruction get(XPC_OP_GET, "xget", [](Builder &p) {
    const Config &config = p.config();
    const Expr number = gpr(Gpr::Aux);
    Expr value = regAt(number, Reg::EntryTable);
    for (const auto &[info, fact] :
         std::initializer_list<std::pair<Word, Word>>{
             {XPC_INFO_ENTRIES, config.entries},
             {XPC_INFO_LINK_DEPTH, config.linkDepth},
             {XPC_INFO_RADIX_LEVELS, config.capabilityLevels()},
             {XPC_INFO_APL_ENTRIES, config.aplEntries},
             {XPC_INFO_EPTP_SLOTS, config.eptpSlots},
             {XPC_INFO_CLOCK, config.clockHz}}) {
        value = select(number == info, fact, value);
    }
    p.checkPrivilege();
    p.write(Gpr::Operand, value);
});

const Instruction set(XPC_OP_SET, "xset", [](Builder &p) {
    p.checkPrivilege();
    p.when(gpr(Gpr::Aux) != XPC_REG_ROOT, [&] {
        p.writeAt(gpr(Gpr::Aux), Reg::EntryTable, gpr(Gpr::Operand));
    });
});

/** Drops an entry's line for the thread in aux, or with 0 for every thread. */
const Instruction evict(XPC_OP_EVICT, "xevict", [](Builder &p) {
    p.checkPrivilege();
    p.effect({gpr(Gpr::Operand), gpr(Gpr::Aux)},
             [](Hart &hart, const auto &in) {
                 in[1] ? hart.cache.evict(PhysAddr{in[1]}, EntryId{in[0]})
                       : hart.cache.evict(EntryId{in[0]});
             });
});

const Instruction readThreadPointer(XPC_OP_TP_READ, "tp.read", [](Builder &p) {
    p.write(Gpr::Operand, threadPointer());
});

const Instruction
    writeThreadPointer(XPC_OP_TP_WRITE, "tp.write", [](Builder &p) {
        p.check("canonical", gpr(Gpr::Operand) >> 47 == 0, Cause::Illegal);
        p.writeThreadPointer(gpr(Gpr::Operand));
    });

} // anonymous namespace

} // namespace xpc
