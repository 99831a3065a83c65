#include "sim/xpc/units/replay/trace_image.hh"

#include <fstream>
#include <iterator>

namespace xpc
{

TraceImage::TraceImage(const std::string &path)
{
    if (path.empty())
        return;
    std::ifstream file(path, std::ios::binary);
    if (!file)
        throw std::runtime_error("cannot read " + path);
    Archive archive(Archive::Bytes(std::istreambuf_iterator<char>(file), {}));
    archive(pages, insts, traces, lengths, carries, apart);
    for (const StandIn &inst : insts)
        byAddress[inst.pc] = &inst;
}

const StandIn *
TraceImage::at(Word pc) const
{
    const auto found = byAddress.find(pc);
    return found == byAddress.end() ? nullptr : found->second;
}

} // namespace xpc
