#include "arch/generic/xpc/global_processes.hh"

#include <cerrno>

#include "arch/generic/xpc/add_on.hh"
#include "arch/generic/xpc/faults.hh"
#include "base/loader/object_file.hh"
#include "mem/page_table.hh"
#include "sim/mem_state.hh"
#include "sim/process.hh"
#include "sim/xpc/global_space.hh"

namespace xpc
{

namespace
{

/** gem5 treats a bad buffer as fatal, so this leaves its system call instead.
 */
struct BadBuffer : std::exception
{};

/** The address after the system call being served, or 0. */
Word callingPc = 0;

} // anonymous namespace

bool
placeInBlock(gem5::Process &process)
{
    constexpr Word StackBytes = 8 << 20;
    if (!inGlobalWindow(process.objFile->entryPoint()))
        return false;
    const Block block(process.objFile->entryPoint());
    process.memState = std::make_shared<gem5::MemState>(
        &process, process.memState->getBrkPoint(), block.stackTop(),
        StackBytes, block.stackTop() - StackBytes,
        process.mmapGrowsDown() ? block.mapEnd() : block.mapStart());
    return true;
}

bool
faultIn(AddOn &add_on, gem5::Process &process, VirtAddr address)
{
    if (process.pTable->lookup(raw(address)))
        return true;
    // gem5 fills a file-backed page through the contexts that its process
    // lists.
    auto contexts = process.contextIds;
    for (CoreId id = 0; id < add_on.sim.harts.size(); ++id) {
        if (inGlobalWindow(raw(address)) && add_on.sim.harts[id].hasDomains())
            contexts = {static_cast<gem5::ContextID>(id)};
    }
    const Word caller = std::exchange(callingPc, 0);
    std::swap(contexts, process.contextIds);
    const bool mapped = process.fixupFault(raw(address));
    std::swap(contexts, process.contextIds);
    callingPc = caller;
    return mapped;
}

gem5::Fault
translateGlobal(Core &core, const gem5::RequestPtr &request, Access access)
{
    const VirtAddr address{request->getVaddr()};
    const ProcessId owner = ownerOf(raw(address), KernelProcess);
    KernelMemory &memory = core.addOn.sim.memory;
    if (owner != KernelProcess && memory.isGlobal(owner)) {
        gem5::Process &process = *core.addOn.process(owner);
        gem5::Addr physical = 0;
        if (!process.pTable->translate(raw(address), physical))
            return pageFault(core, process, request, access);
        request->setPaddr(physical);
    } else if (const auto physical =
                   memory.translate(KernelProcess, address)) {
        request->setPaddr(raw(*physical));
    } else {
        return accessFault(core, request, {causeOf(access), raw(address)});
    }
    return gem5::NoFault;
}

gem5::Fault
inspectGlobal(Core &core, const gem5::RequestPtr &request, Access access)
{
    Simulation &sim = core.addOn.sim;
    const VirtAddr address{request->getVaddr()};
    const auto physical = sim.memory.translate(KernelProcess, address);
    if (callingPc &&
        (!physical || !sim.kernel.permits(core.id, callingPc, address,
                                          request->getSize(), access)))
        throw BadBuffer();
    if (!physical)
        return std::make_shared<gem5::GenericPageTableFault>(raw(address));
    request->setPaddr(raw(*physical));
    return gem5::NoFault;
}

void
serveGlobalSyscall(Core &core, const std::function<void()> &stock)
{
    gem5::ThreadContext *tc = core.tc();
    const IsaPort &port = core.addOn.port;
    const Convention &convention = conventionOf(port.isa());
    Kernel &kernel = core.addOn.sim.kernel;
    const Word number = tc->getReg(port.gpr(convention.syscallNumber));
    Arguments args{};
    for (std::size_t i = 0; i < args.size(); ++i)
        args[i] = tc->getReg(port.gpr(convention.syscallArguments[i]));

    auto answer = kernel.beforeLinuxCall(core.hart.regs, number, args);
    if (!answer) {
        callingPc = tc->pcState().instAddr();
        try {
            stock();
            answer = kernel.afterLinuxCall(
                core.hart.regs, number, args,
                static_cast<Answer>(tc->getReg(port.gpr(convention.result))));
        } catch (const BadBuffer &) {
            answer = -EFAULT;
        }
        callingPc = 0;
    }
    tc->setReg(port.gpr(convention.result), static_cast<Word>(*answer));
}

} // namespace xpc
