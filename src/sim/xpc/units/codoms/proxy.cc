// Writes a proxy. On the way in it checks, then saves all that it will change
// in a frame, then pushes the frame, and only then changes anything. So the
// kernel can unwind any frame that it finds.

#include "sim/xpc/units/codoms/proxy.hh"

#include <algorithm>

#include "sim/xpc/units/codoms/assembler.hh"

namespace xpc::dipc
{

namespace
{

using If = Assembler::If;
using R = Assembler::R;

/** A split stack must have this much left, or the call fails. */
constexpr int Headroom = 2048;
/** The DCS has a top, a base and a limit. */
constexpr int DcsRegisterBytes = 24;

class Writer
{
  public:
    Writer(Assembler &a, Proxy &proxy, bool emulated)
        : a(a), abi(a.abi()), proxy(proxy), signature(proxy.target),
          emulated(emulated), op(abi.callOperand), aux(a.aux()),
          third(a.third()), sp(abi.stackPointer), thread(abi.pointers[0]),
          top(abi.pointers[1]), record(abi.pointers[2])
    {}

    void write()
    {
        findThread();
        a.bind(retry);
        checkCaller();
        if (proxy.visits())
            findVisit();
        saveCaller();
        a.store(top, thread, block::KcsTop);
        switchDcs();
        proxy.splitsStack() ? switchStack() : lendStack();
        enter();

        op = abi.returnOperand;
        findFrame();
        a.load(op, top, frame::Proxy);
        a.setAddress(aux, back);
        a.branch(op, If::NotEqual, aux, refuse);
        leave(true);

        a.bind(unwind);
        findFrame();
        leave(false);
        op = abi.callOperand;
        slowPaths();

        proxy.back = a.addressOf(back);
        proxy.retry = a.addressOf(retry);
        proxy.fail = a.addressOf(fail);
        proxy.unwind = a.addressOf(unwind);
        proxy.callerTag = a.addressOf(callerTag);
    }

  private:
    static bool among(const std::vector<R> &registers, unsigned count, R reg)
    {
        return std::count(registers.begin(), registers.begin() + count, reg) !=
               0;
    }
    bool isInput(R reg) const
    {
        return among(abi.arguments, signature.inputs, reg);
    }
    /** Zeroing the caller's registers would lose them, so that saves them too.
     */
    bool savesRegisters() const
    {
        return proxy.has(DIPC_REGISTER_INTEGRITY |
                         DIPC_REGISTER_CONFIDENTIALITY);
    }
    bool guardsDcs() const
    {
        return proxy.has(DIPC_DCS_INTEGRITY | DIPC_DCS_CONFIDENTIALITY);
    }
    bool narrowsStack() const
    {
        return proxy.has(DIPC_STACK_INTEGRITY) && !proxy.splitsStack();
    }
    /** Low only checks the stack pointer and restores it, as the paper's 5.2.3
     * has it. Any other policy also keeps the stack's bounds. */
    bool guardsStack() const { return proxy.has(DIPC_HIGH); }
    int argumentSpace() const
    {
        return static_cast<int>(alignUp(signature.stack_bytes, 16));
    }

    /** See struct dipc_frame. */
    int modesPlace() const
    {
        return std::max(frame::Modes,
                        frame::Registers +
                            8 * static_cast<int>(abi.preserved.size()));
    }
    int stagedPlace(int number) const
    {
        return (modesPlace() > frame::Modes ? frame::Bytes : 0) +
               frame::Staged + number * CODOMS_CAP_BYTES;
    }
    Assembler::Modes modes() const { return {top, modesPlace(), op, aux}; }

    /** It spoils `op`. */
    void emulateRead(int bytes)
    {
        for (int at = 0; emulated && at < bytes; at += 8)
            a.load(op, thread, block::EmulatedFrom + at);
    }
    void emulateWrite(int bytes)
    {
        for (int at = 0; emulated && at < bytes; at += 8)
            a.store(op, thread, block::EmulatedTo + at);
    }

    void onCapability(unsigned opcode, Word operand)
    {
        if (opcode != XPC_OP_CAP_MAKE)
            emulateRead(CODOMS_CAP_BYTES);
        emulateWrite(CODOMS_CAP_BYTES);
        a.set(op, operand);
        a.engine(opcode, op);
    }
    void readDcs()
    {
        emulateRead(DcsRegisterBytes);
        a.engine(XPC_OP_DCS_READ, op);
    }
    void writeDcs(R from)
    {
        emulateWrite(DcsRegisterBytes);
        a.engine(XPC_OP_DCS_WRITE, from);
    }
    void moveCapability(unsigned opcode, unsigned number, R base, int offset)
    {
        a.add(aux, base, offset);
        onCapability(opcode, number);
    }
    void getThread(R to)
    {
        a.set(aux, XPC_REG_THREAD_BLOCK);
        a.engine(XPC_OP_GET, to);
    }

    void findThread()
    {
        if (std::none_of(abi.pointers.begin(), abi.pointers.end(),
                         [&](R reg) { return isInput(reg); }))
            return getThread(thread);
        getThread(op);
        for (int i = 0; i < 3; ++i) {
            if (isInput(abi.pointers[i]))
                a.store(abi.pointers[i], op, block::Spills + 8 * i);
        }
        a.move(thread, op);
    }

    void findFrame()
    {
        getThread(thread);
        a.load(top, thread, block::KcsTop);
    }

    /** The stack is this thread's, the return address is the caller's, and
     * there is room for the frame. */
    void checkCaller()
    {
        a.load(top, thread, block::KcsTop);
        a.load(record, thread, block::Owner);
        a.add(third, sp, abi.returnBytes);
        a.loadPair(op, aux, record, visit::StackLow);
        a.branch(third, If::BelowOrEqual, op, refuse);
        a.branch(third, If::Above, aux, refuse);
        if (signature.stack_bytes) {
            a.add(op, third, signature.stack_bytes);
            a.branch(op, If::Above, aux, refuse);
        }
        a.keepLowBits(op, third, 4);
        a.branchIfZero(op, false, refuse);
        a.add(top, top, frame::Bytes);
        if (guardsStack())
            a.storePair(third, aux, top, frame::StackPointer);
        else
            a.store(third, top, frame::StackPointer);

        a.peekReturnAddress(third);
        a.setAddress(aux, back);
        a.storePair(aux, third, top, frame::Proxy);
        a.move(op, third);
        a.engine(XPC_OP_PAGE_READ, op);
        a.keepLowBits(op, op, CODOMS_PROT_SHIFT);
        a.setAddress(aux, callerTag);
        a.load(aux, aux, 0);
        a.branch(op, If::NotEqual, aux, tailCall);
        a.bind(checked);
        a.load(op, thread, block::KcsLimit);
        a.branch(top, If::Above, op, cold);
    }

    /** The hot path of the paper's 6.1.2: an array by hardware tag. */
    void findVisit()
    {
        a.set(aux, raw(proxy.domain));
        a.move(op, aux);
        a.engine(XPC_OP_APL_LOOKUP, op);
        a.addWords(third, thread, op);
        a.load(record, third, block::Cache);
        a.load(op, record, visit::Tag);
        a.branch(op, If::NotEqual, aux, warm);
        a.bind(found);
        if (guardsStack())
            a.store(record, top, frame::Visit);
        if (proxy.splitsStack()) {
            a.loadPair(op, aux, record, visit::StackLow);
            a.add(op, op, Headroom);
            a.branch(op, If::Above, aux, cold);
        }
    }

    void moveRegisters(bool save)
    {
        for (std::size_t i = 0; i < abi.preserved.size(); i += 2) {
            const int at = frame::Registers + static_cast<int>(8 * i);
            const R first = abi.preserved[i];
            if (i + 1 == abi.preserved.size())
                save ? a.store(first, top, at) : a.load(first, top, at);
            else if (save)
                a.storePair(first, abi.preserved[i + 1], top, at);
            else
                a.loadPair(first, abi.preserved[i + 1], top, at);
        }
        a.moveVectors(save, top, modesPlace() + 8);
    }

    void saveCaller()
    {
        moveCapability(XPC_OP_CAP_STORE, DIPC_CAP_RETURN, top,
                       frame::ReturnCapability);
        if (savesRegisters()) {
            a.saveModes(modes());
            moveRegisters(true);
        }
        if (proxy.crossesProcesses) {
            a.load(op, thread, block::Process);
            a.readThreadPointer(aux);
            a.storePair(op, aux, top, frame::Process);
        }
        if (guardsDcs()) {
            readDcs();
            a.storePair(op, aux, top, frame::DcsTop);
            a.load(record, thread, block::DcsNext);
            a.storePair(third, record, top, frame::DcsLimit);
            if (signature.stacked_capabilities) {
                a.add(aux, aux,
                      signature.stacked_capabilities * CODOMS_CAP_BYTES);
                a.branch(aux, If::Above, op, refuse);
            }
        }
        if (!guardsStack())
            return;
        a.load(record, thread, block::Owner);
        if (proxy.splitsStack())
            a.store(record, top, frame::Owner);
        // Whatever the caller has left in the register, the callee gets a
        // stack that works, unless the caller's stub has narrowed it.
        if (proxy.splitsStack() ? signature.stack_bytes != 0
                                : !proxy.has(DIPC_STACK_BY_STUB))
            moveCapability(XPC_OP_CAP_LOAD, DIPC_CAP_STACK, record,
                           visit::StackCapability);
        if (narrowsStack())
            moveCapability(XPC_OP_CAP_STORE, DIPC_CAP_STACK, top,
                           frame::StackCapability);
    }

    void switchDcs()
    {
        const int count = signature.stacked_capabilities;
        if (proxy.has(DIPC_DCS_CONFIDENTIALITY)) {
            for (int i = 0; i < count; ++i) {
                onCapability(XPC_OP_CAP_POP, DIPC_CAP_RETURN);
                moveCapability(XPC_OP_CAP_STORE, DIPC_CAP_RETURN, top,
                               stagedPlace(i));
            }
            a.load(aux, thread, block::DcsNext);
            a.add(third, aux, DIPC_DCS_SLICE_BYTES);
            a.store(third, thread, block::DcsNext);
            writeDcs(aux);
            for (int i = count; i-- > 0;) {
                moveCapability(XPC_OP_CAP_LOAD, DIPC_CAP_RETURN, top,
                               stagedPlace(i));
                onCapability(XPC_OP_CAP_PUSH, DIPC_CAP_RETURN);
            }
        } else if (proxy.has(DIPC_DCS_INTEGRITY)) {
            readDcs();
            a.add(aux, op, -count * CODOMS_CAP_BYTES);
            writeDcs(op);
        }
    }

    /** The callee runs below the caller's frames, and its own calls may start
     * no higher. */
    void lendStack()
    {
        if (abi.returnBytes)
            a.add(sp, sp, abi.returnBytes);
        if (!guardsStack())
            return;
        a.add(third, sp, signature.stack_bytes);
        a.store(third, record, visit::StackTop);
        if (!narrowsStack())
            return;
        a.load(aux, record, visit::StackLow);
        a.subtract(third, aux);
        onCapability(XPC_OP_CAP_NARROW, DIPC_CAP_STACK |
                                            CODOMS_SOURCE(DIPC_CAP_STACK) |
                                            CODOMS_RIGHT(CODOMS_WRITE));
        moveCapability(XPC_OP_CAP_STORE, DIPC_CAP_STACK, record,
                       visit::StackCapability);
    }

    void copyArguments(R to, R from, int skip)
    {
        for (int at = 0; at < signature.stack_bytes; at += 8) {
            a.load(op, from, at + skip);
            a.store(op, to, at);
        }
    }

    void switchStack()
    {
        a.add(third, sp, abi.returnBytes);
        a.store(third, record, visit::StackTop);
        a.load(record, top, frame::Visit);
        a.store(record, thread, block::Owner);
        a.load(third, record, visit::StackTop);
        if (signature.stack_bytes) {
            a.add(third, third, -argumentSpace());
            moveCapability(XPC_OP_CAP_LOAD, DIPC_CAP_RETURN, record,
                           visit::StackCapability);
            copyArguments(third, sp, abi.returnBytes);
        }
        a.move(sp, third);
        moveCapability(XPC_OP_CAP_LOAD, DIPC_CAP_STACK, record,
                       visit::StackCapability);
    }

    void clearCapabilities(unsigned kept)
    {
        if (kept >= DIPC_CAP_STACK)
            return;
        a.set(op, (1U << DIPC_CAP_STACK) - (1U << kept));
        a.engine(XPC_OP_CAP_CLEAR, op);
    }
    /** Apart from that, since `thread` may be an argument by then. */
    void emulateClearing()
    {
        for (unsigned n = signature.capabilities; n < DIPC_CAP_STACK; ++n)
            emulateWrite(CODOMS_CAP_BYTES);
    }

    template <typename Keep>
    void zeroRegisters(Keep keep)
    {
        for (const R reg : abi.all) {
            if (reg != op && !keep(reg))
                a.set(reg, 0);
        }
    }

    void enter()
    {
        if (proxy.has(DIPC_REGISTER_CONFIDENTIALITY)) {
            a.branchUnlessDefault(modes(), resetModes);
            a.emptyX87Stack();
            a.bind(modesReset);
            emulateClearing();
        }
        if (proxy.crossesProcesses) {
            if (guardsStack() && !proxy.splitsStack())
                a.load(record, top, frame::Visit);
            a.load(op, record, visit::ThreadPointer);
            a.writeThreadPointer(op);
            a.set(op, raw(proxy.process));
            a.store(op, thread, block::Process);
        }
        a.setAddress(aux, back);
        a.set(third, 1);
        onCapability(XPC_OP_CAP_MAKE,
                     DIPC_CAP_RETURN | CODOMS_RIGHT(CODOMS_READ));
        for (int i = 3; i-- > 0;) {
            if (isInput(abi.pointers[i]))
                a.load(abi.pointers[i], thread, block::Spills + 8 * i);
        }
        if (proxy.has(DIPC_REGISTER_CONFIDENTIALITY)) {
            clearCapabilities(signature.capabilities);
            zeroRegisters([&](R reg) { return isInput(reg); });
            for (unsigned number = signature.floats; number < abi.vectors;
                 ++number)
                a.zeroVector(number);
        }
        a.clearDirection();
        a.set(op, proxy.target.address);
        a.call(op);
        a.bind(back);
    }

    /** Pops the frame first, so that a fault on the caller's stack is the
     * caller's. */
    void leave(bool returned)
    {
        a.add(op, top, -frame::Bytes);
        a.store(op, thread, block::KcsTop);
        if (proxy.crossesProcesses) {
            a.loadPair(op, aux, top, frame::Process);
            a.store(op, thread, block::Process);
            a.writeThreadPointer(aux);
        }
        if (guardsDcs()) {
            a.loadPair(third, record, top, frame::DcsLimit);
            a.store(record, thread, block::DcsNext);
            a.loadPair(op, aux, top, frame::DcsTop);
            writeDcs(op);
        }
        restoreStack(returned);
        moveCapability(XPC_OP_CAP_LOAD, DIPC_CAP_RETURN, top,
                       frame::ReturnCapability);

        const bool hides = proxy.has(DIPC_REGISTER_CONFIDENTIALITY);
        if (hides) {
            emulateClearing();
            clearCapabilities(returned ? signature.capabilities : 0);
            for (unsigned number = returned ? signature.floats : 0;
                 number < abi.vectors; ++number)
                a.zeroVector(number);
        }
        if (savesRegisters()) {
            if (returned) {
                a.branchUnlessCurrent(modes(), restoreModes);
                a.emptyX87Stack();
                a.bind(modesRestored);
            } else {
                a.loadModes(modes());
            }
            moveRegisters(false);
        }
        a.load(op, top, frame::Return);
        if (hides)
            zeroRegisters([&](R reg) {
                return among(abi.results, signature.outputs, reg) ||
                       among(abi.preserved, abi.preserved.size(), reg);
            });
        a.clearDirection();
        a.returnTo(op);
    }

    void restoreStack(bool returned)
    {
        if (!guardsStack()) {
            a.load(op, top, frame::StackPointer);
            a.move(sp, op);
            if (!returned) {
                a.load(record, thread, block::Owner);
                moveCapability(XPC_OP_CAP_LOAD, DIPC_CAP_STACK, record,
                               visit::StackCapability);
            }
            return;
        }
        const bool copies =
            returned && proxy.splitsStack() && signature.stack_bytes;
        if (copies) {
            a.load(record, top, frame::Visit);
            moveCapability(XPC_OP_CAP_LOAD, DIPC_CAP_RETURN, record,
                           visit::StackCapability);
            a.load(third, record, visit::StackTop);
            a.add(third, third, -argumentSpace());
        }
        if (proxy.splitsStack()) {
            a.load(record, top, frame::Owner);
            a.store(record, thread, block::Owner);
        } else {
            a.load(record, thread, block::Owner);
        }
        a.loadPair(op, aux, top, frame::StackPointer);
        a.move(sp, op);
        a.store(aux, record, visit::StackTop);
        if (narrowsStack()) {
            moveCapability(XPC_OP_CAP_LOAD, DIPC_CAP_STACK, top,
                           frame::StackCapability);
            moveCapability(XPC_OP_CAP_STORE, DIPC_CAP_STACK, record,
                           visit::StackCapability);
        } else {
            moveCapability(XPC_OP_CAP_LOAD, DIPC_CAP_STACK, record,
                           visit::StackCapability);
        }
        if (copies)
            copyArguments(sp, third, 0);
    }

    void slowPaths()
    {
        // A callee that ends in a call returns straight to the proxy that
        // called it.
        a.bind(tailCall);
        a.add(op, top, -frame::Bytes);
        a.load(op, op, frame::Proxy);
        a.branchIfZero(op, true, refuse);
        a.branch(op, If::Equal, third, checked);
        a.bind(refuse);
        a.trap();

        if (proxy.visits()) {
            const auto loop = a.label(), cache = a.label();
            a.bind(warm);
            a.load(record, thread,
                   block::Chains +
                       static_cast<int>(raw(proxy.domain) % DIPC_CHAINS) * 8);
            a.bind(loop);
            a.branchIfZero(record, true, cold);
            a.load(op, record, visit::Tag);
            a.branch(op, If::Equal, aux, cache);
            a.load(record, record, visit::Next);
            a.jump(loop);
            a.bind(cache);
            a.store(record, third, block::Cache);
            a.jump(found);
        }
        if (proxy.has(DIPC_REGISTER_CONFIDENTIALITY)) {
            a.bind(resetModes);
            a.resetModes(modes());
            a.jump(modesReset);
        }
        a.bind(cold);
        a.syscall(XPC_SYS_BASE + XPC_SYS_DIPC_VISIT);

        a.bind(fail);
        op = abi.returnOperand;
        a.load(op, top, frame::StackPointer);
        a.move(sp, op);
        a.load(op, top, frame::Return);
        for (const R reg : abi.results)
            a.set(reg, 0);
        a.returnTo(op);

        if (savesRegisters()) {
            a.bind(restoreModes);
            a.loadModes(modes());
            a.jump(modesRestored);
        }
        a.reserveWord(callerTag);
    }

    Assembler &a;
    const Assembler::Abi &abi;
    Proxy &proxy;
    const Descriptor signature;
    const bool emulated;
    /** An instruction's operands; and the thread's block, the top frame, and a
     * visit. */
    R op;
    const R aux, third, sp, thread, top, record;
    const Assembler::Label retry = a.label(), checked = a.label(),
                           found = a.label(), back = a.label(),
                           unwind = a.label(), tailCall = a.label(),
                           refuse = a.label(), warm = a.label(),
                           cold = a.label(), fail = a.label(),
                           resetModes = a.label(), modesReset = a.label(),
                           restoreModes = a.label(), modesRestored = a.label(),
                           callerTag = a.label();
};

} // anonymous namespace

std::vector<std::uint8_t>
generateProxy(Isa isa, Proxy &proxy, bool emulated)
{
    auto code = Assembler::assemble(isa, proxy.entry, [&](Assembler &a) {
                    Writer(a, proxy, emulated).write();
                })->finish(CODOMS_ENTRY_ALIGNMENT);
    proxy.end = proxy.entry + code.size();
    return code;
}

std::vector<std::uint8_t>
generateProxies(Isa isa, std::vector<Proxy> &proxies, Word first,
                bool emulated)
{
    std::vector<std::uint8_t> code;
    const auto append = [&](const std::vector<std::uint8_t> &more) {
        code.insert(code.end(), more.begin(), more.end());
    };
    for (Proxy &proxy : proxies) {
        proxy.entry = first + code.size();
        append(generateProxy(isa, proxy, emulated));
    }
    if (const Word rest = alignUp(code.size(), PageBytes) - code.size()) {
        append(Assembler::assemble(isa, 0, [](Assembler &a) {
                   a.trap();
               })->finish(rest));
    }
    return code;
}

} // namespace xpc::dipc
