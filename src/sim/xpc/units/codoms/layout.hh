// The places in proxies.h's structures, as generated code needs them.

#ifndef XPC_SIM_UNITS_CODOMS_LAYOUT_HH
#define XPC_SIM_UNITS_CODOMS_LAYOUT_HH

#include <cstddef>

#include "mem/xpc_engine/units/codoms/attributes.hh"
#include "mem/xpc_engine/units/codoms/proxies.h"

namespace xpc::dipc
{

namespace visit
{
constexpr int Tag = offsetof(dipc_visit, tag);
constexpr int ThreadPointer = offsetof(dipc_visit, thread_pointer);
constexpr int StackLow = offsetof(dipc_visit, stack_low);
constexpr int StackTop = offsetof(dipc_visit, stack_top);
constexpr int StackCapability = offsetof(dipc_visit, stack);
constexpr int Next = offsetof(dipc_visit, next);
constexpr int Bytes = sizeof(dipc_visit);
} // namespace visit

namespace frame
{
constexpr int Proxy = offsetof(dipc_frame, proxy);
constexpr int Return = offsetof(dipc_frame, return_address);
constexpr int StackPointer = offsetof(dipc_frame, stack_pointer);
constexpr int Process = offsetof(dipc_frame, process);
constexpr int ThreadPointer = offsetof(dipc_frame, thread_pointer);
constexpr int Owner = offsetof(dipc_frame, owner);
constexpr int Visit = offsetof(dipc_frame, visit);
constexpr int ReturnCapability = offsetof(dipc_frame, return_capability);
constexpr int StackCapability = offsetof(dipc_frame, stack_capability);
constexpr int DcsTop = offsetof(dipc_frame, dcs_top);
constexpr int DcsBase = offsetof(dipc_frame, dcs_base);
constexpr int DcsLimit = offsetof(dipc_frame, dcs_limit);
constexpr int DcsNext = offsetof(dipc_frame, dcs_next);
constexpr int Registers = offsetof(dipc_frame, registers);
constexpr int Modes = offsetof(dipc_frame, modes);
constexpr int Staged = offsetof(dipc_frame, staged);
constexpr int Bytes = sizeof(dipc_frame);
} // namespace frame

namespace block
{
constexpr int KcsTop = offsetof(dipc_block, kcs_top);
constexpr int KcsLimit = offsetof(dipc_block, kcs_limit);
constexpr int Process = offsetof(dipc_block, process);
constexpr int Owner = offsetof(dipc_block, owner);
constexpr int DcsNext = offsetof(dipc_block, dcs_next);
constexpr int Victim = offsetof(dipc_block, victim);
constexpr int Spills = offsetof(dipc_block, spills);
constexpr int MissStackTop = offsetof(dipc_block, chains);
constexpr int Chains = offsetof(dipc_block, chains);
constexpr int Cache = offsetof(dipc_block, cache);
constexpr int EmulatedFrom = offsetof(dipc_block, emulated_from);
constexpr int EmulatedTo = offsetof(dipc_block, emulated_to);
constexpr int Frames = offsetof(dipc_block, frames);
constexpr Word Bytes = sizeof(dipc_block);
} // namespace block

// Checkpoints hold these structures, and the code that works on them.
static_assert(visit::Bytes == 128 && frame::Bytes == 448 &&
              block::Cache == 1024 && block::Frames == 4096);

/** In a domain's list of grants, which ends with a source of 0. */
struct GrantRecord
{
    Word source, target, right;
};

} // namespace xpc::dipc

#endif // XPC_SIM_UNITS_CODOMS_LAYOUT_HH
