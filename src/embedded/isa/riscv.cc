// RV64GC, split as gem5 splits it.

#include "mem/xpc_engine/isa/riscv.hh"

#include <numeric>

#include "embedded/isa/guest_isa.hh"
#include "embedded/isa/processor.hh"
#include "embedded/isa/riscv_floats.hh"
#include "sim/xpc/isa/riscv_instruction.hh"

namespace xpc::riscv
{

namespace
{

using Kind = Parsed::Kind;
static_assert(Parsed::Float == slot::Vector);

void
configure(uc_engine *uc)
{
    uc_ctl_set_cpu_model(uc, UC_CPU_RISCV64_SIFIVE_U54);
    const Word floating_point_on = Word{3} << 13;
    uc_reg_write(uc, UC_RISCV_REG_MSTATUS, &floating_point_on);
}

Work
workOf(const Parsed &parsed, std::uint32_t word)
{
    constexpr unsigned Multiply = 2, InjectSign = 4, Root = 11;
    const unsigned function = word >> 27;
    switch (parsed.kind) {
    case Kind::Multiply: return Work::Multiply;
    case Kind::Divide: return Work::Divide;
    case Kind::Float:
        return function == Multiply     ? Work::FloatMultiply
               : function == InjectSign ? Work::FloatOther
                                        : Work::Float;
    case Kind::FloatMultiplyAdd: return Work::FloatMultiplyAdd;
    case Kind::FloatDivide:
        if (function == Root)
            return Work::FloatRoot;
        return word >> 25 & 1 ? Work::FloatDivide64 : Work::FloatDivide32;
    case Kind::Load:
    case Kind::LoadReserved: return Work::Load;
    case Kind::Store:
    case Kind::StoreConditional:
    case Kind::Atomic: return Work::Store;
    case Kind::Fence: return Work::Barrier;
    default: return Work::Alu;
    }
}

Branch
branchOf(const Parsed &parsed)
{
    const auto links = [](unsigned reg) {
        return reg == gpr::Ra || reg == gpr::T0;
    };
    if (parsed.kind != Kind::Jump && parsed.kind != Kind::JumpRegister)
        return parsed.kind == Kind::Branch ? Branch::Conditional
                                           : Branch::None;
    return links(parsed.result)  ? Branch::Call
           : links(parsed.first) ? Branch::Return
                                 : Branch::Jump;
}

void
split(const Parsed &parsed, Op &op)
{
    if (parsed.releases)
        op.add(Work::Barrier);
    MicroOp &micro = op.add(workOf(parsed, op.word));
    for (const unsigned source : {parsed.first, parsed.second, parsed.third}) {
        if (source)
            micro.reads.add(source);
    }
    if (parsed.result)
        micro.writes.add(parsed.result);
    micro.size = parsed.size;
    if (parsed.kind == Kind::LoadReserved)
        micro.order = MicroOp::Order::Oldest;
    if (parsed.kind == Kind::StoreConditional || parsed.kind == Kind::Atomic)
        micro.order = MicroOp::Order::OldestAndDrained;
    if (parsed.kind == Kind::WriteModes || parsed.kind == Kind::FenceCode)
        micro.fences = MicroOp::NotSpeculative;
    if (parsed.kind == Kind::ReadModes)
        micro.fences = MicroOp::DrainsBefore;
    if (parsed.kind == Kind::StoreConditional)
        micro.fences = MicroOp::DrainsAfter;
    if (parsed.acquires)
        op.add(Work::Barrier);
}

void
readClock(const Parsed &parsed, Word hertz, Op &op)
{
    op.kind = Op::Kind::Emulated;
    op.emulate = [=](Processor &processor) {
        const Cycle now = processor.moment().cycle;
        if (parsed.result)
            processor.write(guestIsa().gprs[parsed.result],
                            parsed.kind == Kind::ReadTime ? timeAt(now, hertz)
                                                          : now);
        return std::optional<Exception>();
    };
}

void
describe(std::string_view bytes, const Settings &settings, Op &op)
{
    const Parsed parsed = Parsed::of(op.word);
    op.length = parsed.length;
    if (parsed.kind == Kind::Illegal || bytes.size() < parsed.length)
        return;
    op.kind =
        parsed.kind == Kind::Syscall ? Op::Kind::Syscall : Op::Kind::Native;
    op.branch = branchOf(parsed);
    op.indirect = parsed.kind == Kind::JumpRegister;
    op.serializing =
        parsed.kind == Kind::WriteModes || parsed.kind == Kind::FenceCode;
    split(parsed, op);
    emulateSingleMove(op);
    if (parsed.kind == Kind::ReadCycle || parsed.kind == Kind::ReadTime)
        readClock(parsed, settings.number("clock"), op);
    if (parsed.kind == Kind::ReadRetired)
        op.refuse("rdinstret");
}

CauseId
causeOfException(std::uint32_t number)
{
    constexpr std::uint32_t MisalignedLoad = 4, MisalignedStore = 6;
    return number == MisalignedLoad    ? Cause::Load
           : number == MisalignedStore ? Cause::Store
                                       : Cause::Illegal;
}

} // anonymous namespace

const GuestIsa &
guestIsa()
{
    static const GuestIsa isa = [] {
        std::vector<int> gprs(32);
        std::iota(gprs.begin(), gprs.end(), int{UC_RISCV_REG_X0});
        return GuestIsa{UC_ARCH_RISCV,
                        UC_MODE_RISCV64,
                        {},
                        {},
                        4,
                        gprs,
                        UC_RISCV_REG_PC,
                        UC_RISCV_REG_TP,
                        0,
                        UC_RISCV_REG_FRM,
                        UC_RISCV_REG_FFLAGS,
                        UC_RISCV_REG_F0,
                        32,
                        0,
                        configure,
                        nullptr,
                        nullptr,
                        describe,
                        causeOfException,
                        {1, false, false, false}};
    }();
    return isa;
}

} // namespace xpc::riscv
