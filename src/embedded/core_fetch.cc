#include "embedded/core_memory.hh"

namespace xpc
{

[[gnu::noinline]] bool
CoreMemory::enterPage()
{
    const VirtAddr page{cursor.pc & -PageBytes};
    const Feed *feed = board.sim.kernel.feed;
    if ((feed && feed->covers(cursor.pc)) ||
        (hart.has(Hook::Translates) && hart.windowAt(page, PageBytes)))
        return false;
    const auto frame = locate(page, Access::Fetch);
    if (frame) {
        codePage = raw(page);
        codeFrame = *frame;
    }
    return frame.has_value();
}

const Op &
CoreMemory::decode(Word pc, PhysAddr physical)
{
    auto &ops = board.memory.page(physical).ops;
    if (!ops) {
        ops = std::make_unique<PhysicalMemory::Ops>();
        // Stores to it must now take the slow way.
        ++board.memory.mappingVersion;
        shortcuts.clear();
    }
    const Op *&op = (*ops)[pc % PageBytes];
    if (op)
        return *op;
    const Word most = guestIsaOf(board.sim.isa).maxInstructionBytes;
    const Word here = std::min(most, PageBytes - pc % PageBytes);
    const auto text = [&](PhysAddr at) {
        return reinterpret_cast<const char *>(board.memory.host(at));
    };
    std::string bytes(text(physical), here);
    if (const auto rest =
            here < most ? translate(VirtAddr{pc + here}) : std::nullopt)
        bytes.append(text(*rest), most - here);
    return *(op = &board.decoder.decode(bytes));
}

[[gnu::noinline]] const Placed *
CoreMemory::place(PhysAddr physical)
{
    const Word pc = cursor.pc;
    if (pc % board.sim.kernel.convention.alignment != 0)
        return nullptr;
    std::vector<const Op *> ops{&decode(pc, physical)};
    for (Word offset = ops.back()->length;
         ops.size() < Passages::Longest && Passages::goesOn(*ops.back()) &&
         pc % PageBytes + offset < PageBytes;
         offset += ops.back()->length) {
        const Op &op = decode(pc + offset, physical + offset);
        if (!Passages::joins(op, pc + offset))
            break;
        ops.push_back(&op);
    }
    return board.passages.add(pc, physical, ops);
}

PhysAddr
CoreMemory::frameOf(Word address)
{
    const VirtAddr virt{address};
    if (const auto known = shortcuts.find(process(), virt, Access::Load))
        return *known;
    return locate(virt, Access::Load).value_or(PhysicalMemory::Void);
}

const Placed &
CoreMemory::fetch(const Feed &feed, Word pc)
{
    const PhysAddr physical = frameOf(pc);
    if (const Placed *placed =
            board.passages.find(pc, physical, board.memory.codeVersion))
        return *ready(placed);
    std::vector<const Op *> ops;
    for (const StandIn *inst = feed.at(pc);
         inst && (inst->pc ^ pc) < PageBytes;
         inst = feed.at(inst->pc + inst->length)) {
        ops.push_back(&board.decoder.decode(*inst));
        if (ops.size() == Passages::Longest || !Passages::goesOn(*ops.back()))
            break;
    }
    return *ready(board.passages.add(pc, physical, ops));
}

void
CoreMemory::noteAccesses(const Placed &inst, const Word *addresses)
{
    for (unsigned i = 0; i < inst.op->accesses; ++i)
        accesses.note(inst.firstAccess + i,
                      {VirtAddr{addresses[i]}, frameOf(addresses[i]), true});
}

} // namespace xpc
