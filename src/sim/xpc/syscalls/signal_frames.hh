// What Linux puts on the stack for a signal's handler.

#ifndef XPC_SIM_SYSCALLS_SIGNAL_FRAMES_HH
#define XPC_SIM_SYSCALLS_SIGNAL_FRAMES_HH

#include "sim/xpc/syscalls/call.hh"

namespace xpc
{

/** Laid out as siginfo_t. */
using SignalInfo = std::array<Word, 16>;
SignalInfo infoOf(const Signal &signal);

/** Save a thread's registers and mask, and send it into the handler. */
void pushSignalFrame(const Call &call, const Signal &signal,
                     const SignalAction &action);
/** rt_sigreturn. */
void popSignalFrame(const Call &call);

/** A thread loses its core, or is about to run a handler. If it is in a
 * restartable sequence, send it to that one's abort code. */
void abortSequence(const Call &call);

} // namespace xpc

#endif // XPC_SIM_SYSCALLS_SIGNAL_FRAMES_HH
