#ifndef XPC_SIM_SYSCALLS_FUTEXES_HH
#define XPC_SIM_SYSCALLS_FUTEXES_HH

#include "sim/xpc/syscalls/call.hh"

namespace xpc
{

constexpr SyscallNumbers FutexCall{98, 202};

/** Whether an operation reads and writes a word, which no core may then use.
 */
bool futexChangesWord(Word operation);

/** The thread is ending: tell those who wait for it, or for its robust locks.
 */
void releaseFutexes(Call &call);

} // namespace xpc

#endif // XPC_SIM_SYSCALLS_FUTEXES_HH
