#include "sim/xpc/units/skybridge/rewriter.hh"

#include <algorithm>
#include <cstdio>

#include "mem/xpc_engine/units/skybridge/patch.h"

namespace xpc::skybridge
{

namespace
{

using HostFile = std::unique_ptr<FILE, int (*)(FILE *)>;

std::unique_ptr<sky_patch>
patchOf(Kernel &kernel, FILE *program, Word entry, Word room)
{
    if (!program || std::fflush(program) != 0)
        throw RunFailure("the host cannot read a program, to rewrite it");
    const std::string command =
        kernel.settings.text("python") + " xpc.scanning.patch " +
        std::to_string(entry) + " " + std::to_string(room) + " </dev/fd/" +
        std::to_string(fileno(program));
    auto patch = std::make_unique<sky_patch>();
    // NOLINTNEXTLINE(bugprone-command-processor): a guest gives only numbers
    HostFile output(popen(command.c_str(), "r"), pclose);
    const auto size =
        output ? std::fread(patch.get(), 1, sizeof(*patch), output.get()) : 0;
    if (output && pclose(output.release()) == 0 &&
        patch->count <= SKY_EDITS_MAX) {
        kernel.simulator.report("rewrote the bytes of VMFUNC in a process");
        return patch;
    }
    const std::string why(reinterpret_cast<char *>(patch->room),
                          std::min(size, sizeof(patch->room)));
    kernel.simulator.report("the bytes of VMFUNC cannot be rewritten: " +
                            (why.empty() ? command + " failed" : why));
    return {};
}

} // anonymous namespace

void
rewrite(Kernel &kernel, const Process &process)
{
    AddressSpace &space = kernel.memory.space(process.id);
    const Word entry = process.entryPc;
    Word room = sky_next_room(entry, entry);
    while (room && !space.canPlace(room, room + SKY_ROOM_BYTES))
        room = sky_next_room(entry, room);
    if (!room)
        return;
    const HostFile file(std::fopen(process.spec.path.c_str(), "rb"), fclose);
    const auto patch = patchOf(kernel, file.get(), entry, room);
    if (!patch ||
        !std::all_of(patch->edits, patch->edits + patch->count, [&](auto &e) {
            return space.allows(VirtAddr{e.address}, Access::Fetch);
        }))
        return;

    AddressSpace::Region region;
    region.end = room + SKY_ROOM_BYTES;
    space.map(room, region);
    kernel.memory.copy(process.id, VirtAddr{room}, patch->room, SKY_ROOM_BYTES,
                       Access::Store);
    space.protect(room, room + PageBytes, Readable);
    space.protect(room + PageBytes, region.end, Readable | Executable);
    for (Word i = 0; i < patch->count; ++i) {
        const auto [address, byte] = patch->edits[i];
        const Word page = address - address % PageBytes;
        space.unshare(page, page + PageBytes);
        kernel.memory.write(*space.translate(VirtAddr{address}),
                            static_cast<std::uint8_t>(byte));
    }
}

void
fillOrder(Kernel &kernel, PhysAddr place)
{
    auto order = kernel.memory.read<sky_order>(place);
    const auto page = [&](Word offset) {
        return PhysAddr{kernel.memory.read(place + sizeof(order) +
                                           offset / PageBytes * sizeof(Word))};
    };
    const HostFile file(std::tmpfile(), fclose);
    for (Word at = 0; file && at < order.bytes; at += PageBytes) {
        std::fwrite(
            kernel.memory.read<std::array<char, PageBytes>>(page(at)).data(),
            1, std::min(PageBytes, order.bytes - at), file.get());
    }
    const auto patch = patchOf(kernel, file.get(), order.entry, order.room);
    order.bytes = patch ? sizeof(*patch) : 0;
    for (Word at = 0; at < order.bytes; at += PageBytes) {
        kernel.memory.write(page(at),
                            reinterpret_cast<char *>(patch.get()) + at,
                            std::min(PageBytes, order.bytes - at));
    }
    kernel.memory.write(place, order);
}

} // namespace xpc::skybridge
