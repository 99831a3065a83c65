#ifndef XPC_BINDING_FS_MEMBERS_HH
#define XPC_BINDING_FS_MEMBERS_HH

#include <array>

#include "sim/xpc/measure/functions.hh"

namespace xpc
{

class Core;

/**
 * Which of a job's processes each address space is, under Linux. Init leaves
 * that at the top of each stack, in the environment and the program's path, so
 * any program can be told with no help from it. A fork is its parent.
 */
class Members
{
  public:
    /** For an instruction that has just retired. */
    Member on(Core &core, Word pc);

  private:
    struct Seen
    {
        /** The block is 0 outside the global address space. */
        Word root = 0, block = 0;
        Member member = 0;
        bool settled = false;
    };

    std::vector<Seen> cores;
    std::map<Word, Member> spaces;
};

} // namespace xpc

#endif // XPC_BINDING_FS_MEMBERS_HH
