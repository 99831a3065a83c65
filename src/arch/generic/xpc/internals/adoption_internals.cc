// A Process's list of mappings is private.

#include "arch/generic/xpc/se/adoption.hh"

#include <unistd.h>

#include "base/loader/object_file.hh"
#include "mem/page_table.hh"
#include "sim/fd_array.hh"
#include "sim/mem_state.hh"
#include "sim/process.hh"
#include "sim/system.hh"

namespace xpc
{

namespace
{

/** The host's descriptor, or -1. */
int
descriptorOf(gem5::Process &process, int fd)
{
    const auto file =
        std::dynamic_pointer_cast<gem5::FileFDEntry>((*process.fds)[fd]);
    return file ? file->getSimFD() : -1;
}

AddressSpace::Layout
layoutOf(gem5::Process &process)
{
    const gem5::MemState &state = *process.memState;
    return {alignUp(process.image.maxAddr(), PageBytes),
            state.getBrkPoint(),
            state.getMmapEnd(),
            state.getStackMin(),
            alignUp(state.getStackBase(), PageBytes),
            state.getMaxStackSize()};
}

void
adoptPages(gem5::Process &process, AddressSpace &space)
{
    std::vector<std::pair<gem5::Addr, gem5::Addr>> pages;
    process.pTable->getMappings(&pages);
    for (const auto &[page, frame] : pages)
        space.adopt(page, PhysAddr{frame});
}

} // anonymous namespace

Launch
launchOf(gem5::Process &process)
{
    fatal_if(!process.drivers.empty(),
             "xpc: %s has an emulated driver, which the add-on's system calls "
             "cannot reach",
             process.name());
    const std::string &directory = process.tgtCwd; // which ends in a slash
    return {process.argv,
            process.envp,
            directory.substr(0, std::max<Word>(directory.size() - 1, 1)),
            {descriptorOf(process, 0), descriptorOf(process, 1),
             descriptorOf(process, 2)},
            process.uid(),
            process.euid(),
            process.gid(),
            process.egid(),
            process.ppid(),
            process.pgid(),
            process.release};
}

void
adoptProgram(gem5::Process &process, AddressSpace &space)
{
    space.lay(layoutOf(process),
              elfImage(process.executable, process.objFile->entryPoint()));
    adoptPages(process, space);
}

LoadedPages
takePages(gem5::Process &process)
{
    std::vector<std::pair<gem5::Addr, gem5::Addr>> mapped;
    process.pTable->getMappings(&mapped);
    gem5::PortProxy &memory = process.system->physProxy;
    LoadedPages pages;
    for (const auto &[page, frame] : mapped) {
        process.pTable->unmap(page, PageBytes);
        if (!process.system->isMemAddr(frame))
            continue;
        std::string bytes(PageBytes, '\0');
        memory.readBlob(frame, bytes.data(), PageBytes);
        const bool blank = bytes.find_first_not_of('\0') == std::string::npos;
        if (!blank)
            memory.memsetBlob(frame, 0, PageBytes);
        pages[page] = blank ? "" : bytes;
    }
    return pages;
}

void
placeProgram(gem5::Process &process, const LoadedPages &pages,
             KernelMemory &memory, ProcessId id)
{
    AddressSpace &space = memory.space(id);
    adoptProgram(process, space);
    for (const auto &[page, bytes] : pages) {
        if (!space.regionAt(page)) // such as x86's page of vsyscalls
            space.map(page, {page + PageBytes, EveryRight});
        memory.write(space.settle(page), bytes.data(), bytes.size());
    }
    memory.shareImage(id);
}

void
adoptRestored(gem5::Process &process, Os &os, ProcessId id)
{
    AddressSpace &space = os.memory.space(id);
    space.lay(layoutOf(process), {{}, true});
    for (gem5::VMA &area : process.memState->_vmaList) {
        AddressSpace::Region region{alignUp(area.end(), PageBytes),
                                    EveryRight};
        if (area.hasHostBuf()) {
            region.file = os.hostFiles.map(std::make_shared<HostFile>(
                open(area.getName().c_str(), O_RDONLY | O_CLOEXEC)));
            region.offset = area.getFileMappingOffset();
        }
        if (area.getName() != "stack")
            space.map(area.start(), region);
    }
    adoptPages(process, space);

    auto &files = os.task(id).files.open;
    for (int fd = 0; fd < process.fds->getSize(); ++fd) {
        if (const int opened = descriptorOf(process, fd); opened < 0)
            files.erase(fd);
        else if (fd > STDERR_FILENO)
            files[fd] = {std::make_shared<HostFile>(dup(opened))};
    }
}

} // namespace xpc
