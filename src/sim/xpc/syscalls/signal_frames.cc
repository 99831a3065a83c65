#include "sim/xpc/syscalls/signal_frames.hh"

#include <algorithm>

namespace xpc
{

namespace
{

constexpr Word HasRestorer = 0x04000000;
constexpr Word DisarmsStack = Word{1} << 31;
/** Frames that longjmp has left are never popped. */
constexpr std::size_t MaxFrames = 64;

/** Places are in words from the start of the frame. */
struct Layout
{
    unsigned words, info, context, mask;
    /** Of each general register, by its number. */
    std::vector<unsigned> gprs;
    unsigned pc, flags, faultAddress, vectors, vectorCount;
    /** The flags that a program may change. */
    Word userFlags;
    /** Fill in the rest, and set up the registers that only this ISA has. */
    void (*complete)(const Call &, Word frame, std::vector<Word> &words,
                     Word restorer);
    void (*readControl)(const std::vector<Word> &words, UserState &state);
    /** The frame's address for a stack pointer, and the other way round. */
    Word (*below)(Word top);
    Word returnedFrom;
};

constexpr unsigned ContextStack = 2;

namespace arm
{

constexpr unsigned Machine = 38, FloatingPoint = Machine + 36,
                   Record = FloatingPoint + 512, Words = Record + 2;
constexpr unsigned FramePointer = 29, LinkRegister = 30;

/** What Linux's vDSO would hold. */
Word
restorerOf(const Call &call)
{
    constexpr std::array<std::uint32_t, 2> Code{0xd2801168,  // mov x8, #139
                                                0xd4000001}; // svc #0
    if (call.task.restorer)
        return call.task.restorer;
    const auto page = call.space.place(PageBytes);
    require(page.has_value(), ENOMEM);
    call.space.map(*page, {*page + PageBytes, Readable | Executable});
    call.os.supervisor.afterCall(call.thread, MmapCall.arm,
                                 {0, PageBytes, Readable | Executable},
                                 static_cast<Answer>(*page));
    call.os.memory.write(*call.space.translate(VirtAddr{*page}), Code);
    return call.task.restorer = *page;
}

void
complete(const Call &call, Word frame, std::vector<Word> &words, Word restorer)
{
    Registers &registers = call.thread.registers;
    const UserState state = call.os.machine.userState(registers);
    words[FloatingPoint] = Word{528} << 32 | 0x46508001; // its size and magic
    words[FloatingPoint + 1] = state.control << 32 | state.status;
    words[Record] = registers.gprs[FramePointer];
    words[Record + 1] = registers.gprs[LinkRegister];
    registers.gprs[FramePointer] = frame + Record * sizeof(Word);
    registers.gprs[LinkRegister] = restorer ? restorer : restorerOf(call);
}

Layout
layout()
{
    std::vector<unsigned> gprs(32);
    for (unsigned number = 0; number < gprs.size(); ++number)
        gprs[number] = Machine + 1 + number;
    return {Words,
            0,
            16,
            21,
            gprs,
            Machine + 33,
            Machine + 34,
            Machine,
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

} // namespace arm

namespace x86
{

constexpr unsigned Machine = 6, FloatingPoint = 57, Words = FloatingPoint + 64;
constexpr Word RedZone = 128, Direction = 0x400, DefaultMxcsr = 0x1f80;

void
complete(const Call &call, Word frame, std::vector<Word> &words, Word restorer)
{
    require(restorer != 0, EFAULT);
    Registers &registers = call.thread.registers;
    UserState state = call.os.machine.userState(registers);
    words[0] = restorer;
    words[Machine + 18] = 0x33; // CS
    words[Machine + 23] = frame + FloatingPoint * sizeof(Word);
    words[FloatingPoint] = 0x37f; // x87's control word
    words[FloatingPoint + 3] = Word{0xffff} << 32 | state.control;
    // A handler starts with the floating-point unit as a program does.
    registers.rest = call.process.initialRest;
    call.os.machine.setUserState(registers,
                                 {state.flags & ~Direction, DefaultMxcsr});
    registers.gprs[0] = 0;
}

Layout
layout()
{
    std::vector<unsigned> gprs{13, 14, 12, 11, 15, 10, 9, 8,
                               0,  1,  2,  3,  4,  5,  6, 7};
    for (unsigned &place : gprs)
        place += Machine;
    return {Words,
            39,
            1,
            38,
            gprs,
            Machine + 16,
            Machine + 17,
            Machine + 22,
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

} // namespace x86

const Layout &
layoutOf(Isa isa)
{
    static const std::map<Isa, Layout> layouts{{Isa::Arm, arm::layout()},
                                               {Isa::X86, x86::layout()}};
    return layouts.at(isa);
}

auto
findFrame(SignalContext &context, Word frame)
{
    return std::find_if(context.frames.begin(), context.frames.end(),
                        [&](const auto &at) { return at.address == frame; });
}

} // anonymous namespace

SignalInfo
infoOf(const Signal &signal)
{
    return {static_cast<Word>(signal.number),
            static_cast<std::uint32_t>(signal.code), signal.origin,
            signal.value};
}

void
abortSequence(const Call &call)
{
    struct Section
    {
        Word versionAndFlags, start, length, abort;
    };
    const Word current = call.thread.posix.sequence + sizeof(Word);
    if (!call.thread.posix.sequence || call.thread.home != call.process.id)
        return;
    if (const auto address = call.read<Word>(current)) {
        const auto section = call.read<Section>(address);
        Word &pc = call.thread.registers.pc;
        if (pc - section.start < section.length &&
            call.os.supervisor.inSameDomain(call.thread, section.abort))
            pc = section.abort;
        call.write(current, Word{0});
    }
}

void
pushSignalFrame(const Call &call, const Signal &signal,
                const SignalAction &action)
{
    abortSequence(call);
    const Layout &layout = layoutOf(call.os.isa);
    const Convention &convention = call.os.convention;
    Registers &registers = call.thread.registers;
    SignalContext &context = call.signals();

    SignalStack stack = context.stack;
    Word top = registers.gprs[convention.stackPointer];
    const bool nested = stack.holds(top);
    const bool switches = action.flags & SA_ONSTACK && stack.size && !nested;
    const Word frame = layout.below(switches ? stack.base + stack.size : top);
    require(!(nested || switches) || stack.holds(frame), EFAULT);
    const Word bytes = layout.words * sizeof(Word);
    require(call.extent(frame, bytes, Access::Store) == bytes, EFAULT);
    if (switches && stack.flags & DisarmsStack)
        context.stack = {};
    stack.flags |= stack.size == 0 ? SS_DISABLE : nested ? SS_ONSTACK : 0;

    std::vector<Word> words(layout.words);
    const SignalInfo info = infoOf(signal);
    std::copy(info.begin(), info.end(), &words[layout.info]);
    std::memcpy(&words[layout.context + ContextStack], &stack, sizeof(stack));
    words[layout.mask] =
        std::exchange(context.maskAfter, {}).value_or(context.mask);
    for (unsigned number = 0; number < layout.gprs.size(); ++number)
        words[layout.gprs[number]] = registers.gprs[number];
    words[layout.pc] = registers.pc;
    const UserState state = call.os.machine.userState(registers);
    words[layout.flags] = state.flags;
    std::memcpy(&words[layout.vectors], state.vectors.data(),
                layout.vectorCount * sizeof(state.vectors[0]));
    if (signal.number == SIGSEGV || signal.number == SIGBUS)
        words[layout.faultAddress] = signal.origin;

    if (const auto old = findFrame(context, frame);
        old != context.frames.end())
        context.frames.erase(old);
    else if (context.frames.size() == MaxFrames)
        context.frames.erase(context.frames.begin());
    context.frames.push_back({frame, registers.rest});

    layout.complete(call, frame, words,
                    action.flags & HasRestorer ? action.restorer : 0);
    call.copy(frame, words.data(), bytes, Access::Store);
    const auto &arguments = convention.functionArguments;
    registers.gprs[arguments[0]] = signal.number;
    registers.gprs[arguments[1]] = frame + layout.info * sizeof(Word);
    registers.gprs[arguments[2]] = frame + layout.context * sizeof(Word);
    registers.gprs[convention.stackPointer] = frame;
    registers.pc = action.handler;
}

void
popSignalFrame(const Call &call)
{
    const Layout &layout = layoutOf(call.os.isa);
    Registers &registers = call.thread.registers;
    SignalContext &context = call.signals();
    const Word frame =
        registers.gprs[call.os.convention.stackPointer] - layout.returnedFrom;
    std::vector<Word> words(layout.words);
    call.copy(frame, words.data(), words.size() * sizeof(Word), Access::Load);
    require(call.os.supervisor.inSameDomain(call.thread, words[layout.pc]),
            EFAULT);

    if (const auto saved = findFrame(context, frame);
        saved != context.frames.end()) {
        registers.rest = std::move(saved->rest);
        context.frames.erase(saved);
    }
    UserState state = call.os.machine.userState(registers);
    state.flags ^= (state.flags ^ words[layout.flags]) & layout.userFlags;
    layout.readControl(words, state);
    std::memcpy(state.vectors.data(), &words[layout.vectors],
                layout.vectorCount * sizeof(state.vectors[0]));
    call.os.machine.setUserState(registers, state);
    for (unsigned number = 0; number < layout.gprs.size(); ++number)
        registers.gprs[number] = words[layout.gprs[number]];
    registers.pc = words[layout.pc];
    context.mask = words[layout.mask] & Signals::Blockable;

    const Word *stack = &words[layout.context + ContextStack];
    if (stack[1] & DisarmsStack)
        context.stack = {stack[0], DisarmsStack, stack[2]};
}

} // namespace xpc
