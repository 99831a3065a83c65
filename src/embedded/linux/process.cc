#include "embedded/linux/process.hh"

#include <elf.h>

#include <cstring>
#include <fstream>
#include <iterator>

#include "sim/xpc/convention.hh"
#include "sim/xpc/global_space.hh"

namespace xpc
{

namespace
{

constexpr Word PositionIndependentBase = 0x400000;
constexpr Word ArmFpAndSimd = 3;

struct Image
{
    Word entry = 0;
    Word headers = 0;
    Word headerCount = 0;
};

Image
loadElf(const std::string &path, AddressSpace &space)
{
    std::ifstream stream(path, std::ios::binary);
    std::string file(std::istreambuf_iterator<char>(stream), {});
    const auto bytes = [&](Word offset, Word size) {
        if (offset > file.size() || size > file.size() - offset)
            throw std::runtime_error(path + " is cut short");
        return file.data() + offset;
    };

    Elf64_Ehdr header{};
    std::memcpy(&header, bytes(0, sizeof(header)), sizeof(header));
    const Word bias =
        header.e_type == ET_DYN && header.e_entry < PositionIndependentBase
            ? PositionIndependentBase
            : 0;
    Image image{header.e_entry + bias, 0, header.e_phnum};
    Word end = 0;
    for (unsigned i = 0; i < header.e_phnum; ++i) {
        Elf64_Phdr segment{};
        std::memcpy(
            &segment,
            bytes(header.e_phoff + i * sizeof(segment), sizeof(segment)),
            sizeof(segment));
        if (segment.p_type != PT_LOAD || segment.p_memsz == 0)
            continue;
        const Word start = segment.p_vaddr + bias;
        space.map(start, segment.p_memsz);
        space.copy(start, bytes(segment.p_offset, segment.p_filesz),
                   segment.p_filesz, Access::Store);
        if (header.e_phoff - segment.p_offset < segment.p_filesz)
            image.headers = start + header.e_phoff - segment.p_offset;
        end = std::max(end, start + segment.p_memsz);
    }
    space.setInitialBreak(alignUp(end, PageBytes));
    return image;
}

} // anonymous namespace

void
LinuxProcess::load(Isa isa, Registers &registers)
{
    const Image image = loadElf(launch.path, space);
    Word top = AddressSpace::StackTop;
    if (inGlobalWindow(image.entry)) {
        const Block block(image.entry);
        space.setFreeRange(block.mapStart(), block.mapEnd());
        top = block.stackTop();
    }
    space.map(top - AddressSpace::StackBytes, AddressSpace::StackBytes);
    const auto push = [&](std::string text) {
        top -= text.size() + 1;
        space.copy(top, text.data(), text.size() + 1, Access::Store);
        return top;
    };
    std::vector<Word> words{launch.arguments.size()};
    for (const auto *strings : {&launch.arguments, &launch.environment}) {
        for (const std::string &text : *strings)
            words.push_back(push(text));
        words.push_back(0);
    }
    words.insert(words.end(), {AT_PHDR,   image.headers,
                               AT_PHENT,  sizeof(Elf64_Phdr),
                               AT_PHNUM,  image.headerCount,
                               AT_PAGESZ, PageBytes,
                               AT_ENTRY,  image.entry,
                               AT_HWCAP,  isa == Isa::Arm ? ArmFpAndSimd : 0,
                               AT_CLKTCK, 100,
                               AT_RANDOM, push("not at all random"),
                               AT_UID,    0,
                               AT_EUID,   0,
                               AT_GID,    0,
                               AT_EGID,   0,
                               AT_SECURE, 0,
                               AT_NULL,   0});

    const Word bytes = words.size() * sizeof(Word);
    top = (top - bytes) & ~Word{15};
    space.copy(top, words.data(), bytes, Access::Store);
    registers.gprs[conventionOf(isa).stackPointer] = top;
    registers.pc = image.entry;
}

} // namespace xpc
