#include "sim/xpc/syscalls/call.hh"

namespace xpc::x86
{

namespace
{

constexpr unsigned Context = 6, FloatingPoint = 57, Words = FloatingPoint + 64;
constexpr Word RedZone = 128, Direction = 0x400, DefaultMxcsr = 0x1f80;

void
complete(const Call &call, Word frame, std::vector<Word> &words, Word restorer)
{
    require(restorer != 0, EFAULT);
    Registers &registers = call.thread.registers;
    UserState state = call.os.simulator.userState(registers);
    words[0] = restorer;
    words[Context + 18] = 0x33; // CS
    words[Context + 23] = frame + FloatingPoint * sizeof(Word);
    words[FloatingPoint] = 0x37f; // x87's control word
    words[FloatingPoint + 3] = Word{0xffff} << 32 | state.control;
    // A handler starts with the floating-point unit as a program does.
    registers.rest = call.process.initialRest;
    call.os.simulator.setUserState(registers,
                                   {state.flags & ~Direction, DefaultMxcsr});
    registers.gprs[0] = 0;
}

FrameLayout
frameLayout()
{
    std::vector<unsigned> gprs{13, 14, 12, 11, 15, 10, 9, 8,
                               0,  1,  2,  3,  4,  5,  6, 7};
    for (unsigned &place : gprs)
        place += Context;
    return {Words,
            39,
            1,
            38,
            gprs,
            Context + 16,
            Context + 17,
            Context + 22,
            FloatingPoint + 20,
            16,
            0xcd5,
            complete,
            [](const std::vector<Word> &words, UserState &state) {
                state.control = words[FloatingPoint + 3] & 0xffff;
            },
            [](Word top) {
                return ((top - RedZone - 512) & -Word{64}) -
                       FloatingPoint * sizeof(Word);
            },
            sizeof(Word)};
}

} // anonymous namespace

const LinuxAbi &
linuxAbi()
{
    static const LinuxAbi table = [] {
        LinuxAbi abi{"x86_64", &SyscallNumbers::x86};
        abi.hwcap = 0;
        abi.mapTop = 0x7ffff7fff000;
        abi.stackTop = 0x7ffffffff000;
        abi.linuxStackTop = abi.stackTop;
        abi.threadStackPages = 0;
        abi.directory = 0200000;
        abi.noFollow = 0400000;
        abi.mapLow = 0x40;
        abi.epollData = 4; // it is packed
        abi.hasRestorer = true;
        abi.cloneChildTid = 3;
        abi.cloneThreadPointer = 4;
        abi.statWords = [](const Ownership &o) {
            return std::array<Word, 4>{o.links, o.mode | o.uid << 32, o.gid,
                                       o.special};
        };
        abi.frame = frameLayout();
        return abi;
    }();
    return table;
}

} // namespace xpc::x86
