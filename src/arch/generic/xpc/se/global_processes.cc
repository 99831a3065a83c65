#include "arch/generic/xpc/se/global_processes.hh"

#include "arch/generic/xpc/add_on.hh"
#include "arch/generic/xpc/faults.hh"
#include "base/loader/object_file.hh"
#include "mem/page_table.hh"
#include "sim/mem_state.hh"
#include "sim/process.hh"
#include "sim/xpc/kernel/global_space.hh"

namespace xpc
{

bool
arrangeProcess(gem5::Process &process, const LinuxAbi &abi)
{
    const auto lay = [&](Word stack_top, Word stack_bytes, Word map_top) {
        process.memState = std::make_shared<gem5::MemState>(
            &process, process.memState->getBrkPoint(), stack_top, stack_bytes,
            stack_top - stack_bytes, map_top);
    };
    const Word entry = process.objFile->entryPoint(),
               stock_top = process.memState->getStackBase();
    if (inGlobalWindow(entry))
        lay(Block(entry).stackTop(), 8 << 20, Block(entry).mapEnd());
    else if (stock_top > abi.linuxStackTop) // at the same place in its page
        lay(abi.stackTop - -stock_top % PageBytes,
            process.memState->getMaxStackSize(), abi.mapTop);
    return inGlobalWindow(entry);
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
            return pageFault(core, owner, request, access);
        request->setPaddr(physical);
    } else if (const auto physical =
                   memory.translate(KernelProcess, address)) {
        request->setPaddr(raw(*physical));
    } else {
        return accessFault(core, request, {causeOf(access), raw(address)});
    }
    return gem5::NoFault;
}

} // namespace xpc
