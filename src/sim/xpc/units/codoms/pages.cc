#include "sim/xpc/units/codoms/pages.hh"

#include <sys/mman.h>

#include <cerrno>

#include "sim/xpc/kernel/elf_segments.hh"
#include "sim/xpc/syscalls/linux_abi.hh"

namespace xpc::dipc
{

namespace
{

constexpr Word Data = CODOMS_PAGE_READ | CODOMS_PAGE_WRITE;
constexpr Word Protections = Data | CODOMS_PAGE_EXECUTE;

/** As on both ISAs, whatever can be written or run can be read. */
Word
flagsOf(Word protection)
{
    const Word flags = protection << CODOMS_PROT_SHIFT & Protections;
    return flags ? flags | CODOMS_PAGE_READ : 0;
}

} // anonymous namespace

void
Pages::load(const Process &process, Tag tag)
{
    const Block block = Block::of(process.id);
    attributes.set(GlobalSpace, block.start, block.end(),
                   Attributes::of(tag, Data));
    for (const ElfSegment &segment :
         elfImage(process.spec.path, process.entryPc).segments) {
        const Word flags =
            flagsOf(PROT_READ | (segment.writable ? PROT_WRITE : 0) |
                    (segment.executable ? PROT_EXEC : 0));
        attributes.set(GlobalSpace, segment.start, segment.end,
                       Attributes::of(tag, flags));
    }
}

bool
Pages::changesOthers(Tag tag, Word number, const Arguments &args) const
{
    const auto is = [&](SyscallNumbers call) {
        return call.matches(kernel.isa, number);
    };
    if (!is(MunmapCall) && !is(MprotectCall) && !is(MadviseCall) &&
        !(is(MmapCall) && args[3] & MAP_FIXED))
        return is(BrkCall);
    if (!Block(args[0]).holds(args[0], args[1]))
        return true;
    for (Word at = args[0]; at < args[0] + args[1];
         at = attributes.at(GlobalSpace, at).end) {
        if (attributesAt(kernel, at).tag() != tag)
            return true;
    }
    return false;
}

std::optional<Answer>
Pages::before(ProcessId process, Word number, const Arguments &args)
{
    const bool own =
        Block::of(process).holds(args[0], args[1]) && args[0] % PageBytes == 0;
    const bool protects = MprotectCall.matches(kernel.isa, number);
    // It would move pages from under their attributes.
    if (MremapCall.matches(kernel.isa, number))
        return -ENOMEM;
    if (!own &&
        (protects || MunmapCall.matches(kernel.isa, number) ||
         MadviseCall.matches(kernel.isa, number) ||
         (MmapCall.matches(kernel.isa, number) && args[3] & MAP_FIXED)))
        return -EINVAL;
    if (!protects)
        return {};
    if (args[2] & PROT_WRITE)
        kernel.memory.space(process).unshare(args[0], args[0] + args[1]);
    attributes.change(
        GlobalSpace, args[0], alignUp(args[0] + args[1], PageBytes),
        [&](std::uint32_t bits) {
            const Attributes old{bits};
            return Attributes::of(old.tag(), (old.flags() & ~Protections) |
                                                 flagsOf(args[2]));
        });
    return 0;
}

Answer
Pages::after(ProcessId process, Tag tag, Word number, const Arguments &args,
             Answer result)
{
    const bool maps = MmapCall.matches(kernel.isa, number);
    if (result < 0 || !(maps || MunmapCall.matches(kernel.isa, number)))
        return result;
    const Word start = maps ? result : args[0];
    if (!Block::of(process).holds(start, args[1]))
        return -ENOMEM;
    attributes.set(GlobalSpace, start, alignUp(start + args[1], PageBytes),
                   Attributes::of(tag, maps ? flagsOf(args[2]) : Data));
    return result;
}

Answer
Pages::remap(ProcessId by, Tag to, Tag from, Word start, Word size,
             bool storage)
{
    if (const Answer refusal =
            codoms_may_move_pages(start, size, inGlobalWindow(start)))
        return refusal;
    const Word end = alignUp(start + size, PageBytes);
    for (Word at = start; at < end; at = attributes.at(GlobalSpace, at).end) {
        if (attributesAt(kernel, at).tag() != from)
            return XPC_EPERM;
    }
    for (Word at = start; storage && at < end; at += PageBytes) {
        if (!kernel.memory.translate(by, VirtAddr{at}))
            return XPC_EINVAL;
        AddressSpace &space = kernel.memory.space(ownerOf(at, by));
        if (space.fileAt(at)) // a write to it would forge capabilities
            return XPC_EINVAL;
        space.unshare(at, at + PageBytes);
        kernel.memory.write(space.translate(VirtAddr{at}).value(),
                            std::array<std::uint8_t, PageBytes>{});
    }
    attributes.change(GlobalSpace, start, end, [&](std::uint32_t bits) {
        const Attributes old{bits};
        return Attributes::of(to, old.flags() |
                                      (storage ? CODOMS_PAGE_STORAGE : 0));
    });
    return XPC_OK;
}

void
Pages::stopExecution(ProcessId dead)
{
    const Block block = Block::of(dead);
    attributes.change(
        GlobalSpace, block.start, block.end(), [](std::uint32_t bits) {
            const Attributes old{bits};
            return Attributes::of(old.tag(),
                                  old.flags() & ~Word{CODOMS_PAGE_EXECUTE});
        });
}

} // namespace xpc::dipc
