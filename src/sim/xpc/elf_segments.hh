#ifndef XPC_SIM_ELF_SEGMENTS_HH
#define XPC_SIM_ELF_SEGMENTS_HH

#include <string>
#include <vector>

#include "mem/xpc_engine/types.hh"

namespace xpc
{

/** The whole pages that one of an ELF's loadable segments lies on. */
struct ElfSegment
{
    Word start, end;
    bool writable, executable;
};

/** Of a file that an engine has already loaded. */
std::vector<ElfSegment> elfSegments(const std::string &path, Word entry_pc);

} // namespace xpc

#endif // XPC_SIM_ELF_SEGMENTS_HH
