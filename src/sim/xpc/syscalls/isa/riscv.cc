#include <numeric>

#include "mem/xpc_engine/isa/riscv.hh"
#include "sim/xpc/syscalls/call.hh"

namespace xpc::riscv
{

namespace
{

/** Padding takes what the frame has no place for: x0, flags, an address. */
constexpr unsigned Padding = 22, Context = 38, FloatingPoint = Context + 32,
                   Fcsr = FloatingPoint + 32, Words = FloatingPoint + 66;
constexpr unsigned FlagBits = 5;

constexpr std::array<std::uint32_t, 2> Return{0x08b00893,  // li a7, 139
                                              0x00000073}; // ecall

void
complete(const Call &call, Word, std::vector<Word> &words, Word)
{
    Registers &registers = call.thread.registers;
    const UserState state = call.os.simulator.userState(registers);
    for (unsigned number = 0; number < state.vectors.size(); ++number)
        words[FloatingPoint + number] = state.vectors[number][0];
    words[Fcsr] = state.control << FlagBits | state.status;
    words[Padding] = 0;
    registers.gprs[gpr::Ra] = restorerOf(call, Return);
}

void
readControl(const std::vector<Word> &words, UserState &state)
{
    for (unsigned number = 0; number < state.vectors.size(); ++number)
        state.vectors[number][0] = words[FloatingPoint + number];
    state.control = words[Fcsr] >> FlagBits & 7;
    state.status = words[Fcsr] % (1 << FlagBits);
}

FrameLayout
frameLayout()
{
    std::vector<unsigned> gprs(32);
    std::iota(gprs.begin(), gprs.end(), Context);
    gprs[0] = Padding;
    return {Words,
            0,
            16,
            21,
            gprs,
            Context,
            Padding,
            Padding,
            FloatingPoint,
            0,
            0,
            complete,
            readControl,
            [](Word top) { return (top - Words * sizeof(Word)) & -Word{16}; },
            0};
}

} // anonymous namespace

const LinuxAbi &
linuxAbi()
{
    static const LinuxAbi table = [] {
        LinuxAbi abi{"riscv64", &SyscallNumbers::generic};
        for (const char extension : {'i', 'm', 'a', 'f', 'd', 'c'})
            abi.hwcap |= Word{1} << (extension - 'a');
        abi.mapTop = 0x3ff7fff000;
        abi.stackTop = 0x3ffffff000;
        abi.linuxStackTop = Word{1} << 38;
        abi.threadStackPages = 1;
        abi.directory = 0200000;
        abi.noFollow = 0400000;
        abi.mapLow = 0;
        abi.epollData = 8;
        abi.hasRestorer = false;
        abi.cloneChildTid = 4;
        abi.cloneThreadPointer = 3;
        abi.statWords = [](const Ownership &o) {
            return std::array<Word, 4>{o.mode | o.links << 32,
                                       o.uid | o.gid << 32, o.special, 0};
        };
        abi.frame = frameLayout();
        return abi;
    }();
    return table;
}

} // namespace xpc::riscv
