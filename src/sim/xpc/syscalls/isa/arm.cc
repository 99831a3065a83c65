#include "sim/xpc/syscalls/call.hh"

namespace xpc::arm
{

namespace
{

constexpr unsigned Context = 38, FloatingPoint = Context + 36,
                   Record = FloatingPoint + 512, Words = Record + 2;
constexpr unsigned FramePointer = 29, LinkRegister = 30;

constexpr std::array<std::uint32_t, 2> Return{0xd2801168,  // mov x8, #139
                                              0xd4000001}; // svc #0

void
complete(const Call &call, Word frame, std::vector<Word> &words, Word restorer)
{
    Registers &registers = call.thread.registers;
    const UserState state = call.os.simulator.userState(registers);
    words[FloatingPoint] = Word{528} << 32 | 0x46508001; // its size and magic
    words[FloatingPoint + 1] = state.control << 32 | state.status;
    words[Record] = registers.gprs[FramePointer];
    words[Record + 1] = registers.gprs[LinkRegister];
    registers.gprs[FramePointer] = frame + Record * sizeof(Word);
    registers.gprs[LinkRegister] =
        restorer ? restorer : restorerOf(call, Return);
}

FrameLayout
frameLayout()
{
    std::vector<unsigned> gprs(32);
    for (unsigned number = 0; number < gprs.size(); ++number)
        gprs[number] = Context + 1 + number;
    return {Words,
            0,
            16,
            21,
            gprs,
            Context + 33,
            Context + 34,
            Context,
            FloatingPoint + 2,
            32,
            0xf0000000,
            complete,
            [](const std::vector<Word> &words, UserState &state) {
                state.control = words[FloatingPoint + 1] >> 32;
                state.status = words[FloatingPoint + 1] & 0xffffffff;
            },
            [](Word top) { return (top - Words * sizeof(Word)) & -Word{16}; },
            0};
}

} // anonymous namespace

const LinuxAbi &
linuxAbi()
{
    static const LinuxAbi table = [] {
        LinuxAbi abi{"aarch64", &SyscallNumbers::generic};
        constexpr Word FpAndSimd = 3;
        abi.hwcap = FpAndSimd;
        abi.mapTop = 0x4000000000;
        abi.stackTop = 0x7fffff0000;
        abi.linuxStackTop = Word{1} << 48;
        abi.threadStackPages = 1;
        abi.directory = 040000;
        abi.noFollow = 0100000;
        abi.mapLow = 0;
        abi.epollData = 8;
        abi.hasRestorer = true;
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

} // namespace xpc::arm
