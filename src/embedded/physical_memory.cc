#include "embedded/physical_memory.hh"

#include <sys/mman.h>

#include <cstring>
#include <stdexcept>

namespace xpc
{

PhysicalMemory::PhysicalMemory(Word size) : _size(size), pages(1)
{
    void *mapping = mmap(nullptr, size, PROT_READ | PROT_WRITE,
                         MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
    if (mapping == MAP_FAILED)
        throw std::runtime_error("the host has no room for memory.size");
    bytes = static_cast<std::uint8_t *>(mapping);
}

PhysicalMemory::~PhysicalMemory()
{
    munmap(bytes, _size);
}

std::optional<PhysAddr>
PhysicalMemory::allocate(Word count)
{
    if (count == 1 && !spare.empty()) {
        const PhysAddr reused = spare.back();
        spare.pop_back();
        std::memset(host(reused), 0, PageBytes);
        return reused;
    }
    const Word first = pages.size();
    if (count > (_size >> PageShift) - first)
        return {};
    pages.resize(first + count);
    return PhysAddr{first << PageShift};
}

void
PhysicalMemory::release(PhysAddr address)
{
    page(address).virt.reset();
    // Unicorn may still hold translations of a page that had code.
    if (!page(address).ops)
        spare.push_back(address);
}

} // namespace xpc
