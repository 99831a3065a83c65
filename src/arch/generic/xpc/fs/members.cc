#include "arch/generic/xpc/fs/members.hh"

#include "arch/generic/xpc/add_on.hh"
#include "sim/xpc/syscalls/linux_abi.hh"

namespace xpc
{

namespace
{

/** See of_workload in xpc/linux/payload.py. */
Member
readMember(AddOn &add_on, Word root, Word block)
{
    constexpr std::string_view Variable = "xpc:process=";
    std::string top(PageBytes / 4, '\0');
    const Word end = block ? Block(block).stackTop()
                           : linuxAbiOf(add_on.sim.isa).linuxStackTop;
    const auto place = add_on.host->walk(root, VirtAddr{end - top.size()});
    if (place)
        add_on.readPhysical(*place, top.data(), top.size());
    const std::size_t found = top.rfind(Variable);
    if (found == top.npos || top.find("/xpc/programs/", found) == top.npos)
        return 0;
    return std::strtoul(&top[found + Variable.size()], nullptr, 10) + 1;
}

} // anonymous namespace

// A dead process's root may be another's by now, so where that matters it is
// read again after each switch.
Member
Members::on(Core &core, Word pc)
{
    Recorder &recorder = core.addOn.sim.recorder;
    if (cores.size() <= core.id)
        cores.resize(core.id + 1);
    Seen &seen = cores[core.id];
    const Word root = core.hart.regs[Reg::Root];
    const Word block = inGlobalWindow(pc) ? Block(pc).start : 0;
    if (root == seen.root && ((seen.settled && block == seen.block) ||
                              inLinuxKernel(pc) || inKernelBlock(pc)))
        return seen.member;

    const Word space = block ? block : core.paging->port().spaceOf(root);
    const auto known = spaces.find(space);
    seen = {root, block, known == spaces.end() ? 0 : known->second,
            !inLinuxKernel(pc)};
    const bool matters =
        recorder.callTree.enabled || recorder.timeline.enabled();
    if (seen.settled && (matters || known == spaces.end())) {
        seen.member = spaces[space] = readMember(core.addOn, root, block);
        if (seen.member)
            recorder.functions.entries.try_emplace(seen.member, pc);
    }
    return seen.member;
}

} // namespace xpc
