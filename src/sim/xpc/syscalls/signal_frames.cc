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

constexpr unsigned ContextStack = 2;

auto
findFrame(SignalContext &context, Word frame)
{
    return std::find_if(context.frames.begin(), context.frames.end(),
                        [&](const auto &at) { return at.address == frame; });
}

} // anonymous namespace

Word
restorerOf(const Call &call, const std::array<std::uint32_t, 2> &code)
{
    if (call.task.restorer)
        return call.task.restorer;
    const auto page = call.space.place(PageBytes);
    require(page.has_value(), ENOMEM);
    call.space.map(*page, {*page + PageBytes, Readable | Executable});
    call.os.supervisor.afterCall(call.thread, MmapCall.generic,
                                 {0, PageBytes, Readable | Executable},
                                 static_cast<Answer>(*page));
    call.os.memory.write(*call.space.translate(VirtAddr{*page}), code);
    return call.task.restorer = *page;
}

SignalInfo
infoOf(const Signal &signal)
{
    return {static_cast<Word>(signal.number),
            static_cast<std::uint32_t>(signal.code), signal.origin,
            signal.value, signal.more};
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
    const FrameLayout &layout = call.os.abi.frame;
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
    const UserState state = call.os.simulator.userState(registers);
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
    context.frames.push_back({frame, registers.rest, registers.engine});

    layout.complete(call, frame, words,
                    action.flags & HasRestorer ? action.restorer : 0);
    call.copy(frame, words.data(), bytes, Access::Store);
    const auto &arguments = convention.functionArguments;
    registers.gprs[arguments[0]] = signal.number;
    registers.gprs[arguments[1]] = frame + layout.info * sizeof(Word);
    registers.gprs[arguments[2]] = frame + layout.context * sizeof(Word);
    registers.gprs[convention.stackPointer] = frame;
    registers.pc = action.handler;
    registers.engine.resetProgram();
}

void
popSignalFrame(const Call &call)
{
    const FrameLayout &layout = call.os.abi.frame;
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
        registers.engine.copy(RegisterInfo::Program, saved->engine);
        context.frames.erase(saved);
    }
    UserState state = call.os.simulator.userState(registers);
    state.flags ^= (state.flags ^ words[layout.flags]) & layout.userFlags;
    layout.readControl(words, state);
    std::memcpy(state.vectors.data(), &words[layout.vectors],
                layout.vectorCount * sizeof(state.vectors[0]));
    call.os.simulator.setUserState(registers, state);
    for (unsigned number = 0; number < layout.gprs.size(); ++number)
        registers.gprs[number] = words[layout.gprs[number]];
    registers.pc = words[layout.pc];
    context.mask = words[layout.mask] & Signals::Blockable;

    const Word *stack = &words[layout.context + ContextStack];
    if (stack[1] & DisarmsStack)
        context.stack = {stack[0], DisarmsStack, stack[2]};
}

} // namespace xpc
