#include "sim/xpc/domain_calls.hh"

namespace xpc
{

Answer
DomainCalls::publishHandle()
{
    const auto text = name(args[0]);
    const bool open = static_cast<Answer>(args[2]) == DIPC_ANYONE;
    const Process *reader = open ? nullptr : member(args[2]);
    if (!text || (!open && !reader))
        return text ? XPC_ENOENT : XPC_EINVAL;
    announce(*text);
    return kernel.dipc.objects.publish(process.id, *text, args[1],
                                       open ? std::nullopt
                                            : std::optional(reader->id));
}

std::optional<Answer>
DomainCalls::ofDipc(Word call)
{
    if (call < XPC_SYS_DOM_DEFAULT || !thread.dipc.active())
        return call < XPC_SYS_DOM_DEFAULT ? XPC_EINVAL : XPC_ENODEV;
    dipc::Objects &objects = kernel.dipc.objects;
    switch (call) {
    case XPC_SYS_DOM_DEFAULT: return dipc::Objects::DefaultHandle;
    case XPC_SYS_DOM_CREATE: return objects.createDomain(process.id);
    case XPC_SYS_DOM_COPY:
        return objects.copyDomain(process.id, args[0], args[1]);
    case XPC_SYS_DOM_REMAP: return objects.remap(process.id, args);
    case XPC_SYS_GRANT_CREATE:
        return objects.createGrant(process.id, args[0], args[1]);
    case XPC_SYS_GRANT_REVOKE: return objects.revokeGrant(process.id, args[0]);
    case XPC_SYS_ENTRY_REGISTER:
        return objects.registerEntries(process.id, args[0], args[1],
                                       VirtAddr{args[2]});
    case XPC_SYS_ENTRY_REQUEST:
        return objects.requestEntries(process.id, args[0], args[1],
                                      VirtAddr{args[2]});
    case XPC_SYS_HANDLE_PUBLISH: return publishHandle();
    case XPC_SYS_HANDLE_RESOLVE:
        if (const auto text = name(args[0]))
            return awaiting(*text, objects.resolve(process.id, *text));
        return XPC_EINVAL;
    case XPC_SYS_DIPC_ERROR: return std::exchange(thread.dipc.error, 0);
    case XPC_SYS_DIPC_TIMEOUT:
        return kernel.dipc.limitCall(thread, expiry(), args[1]);
    case XPC_SYS_DIPC_MANAGE:
        if (thread.depth != 0)
            return XPC_EPERM;
        kernel.dipc.stacks.manage(thread, args[0] != 0);
        return XPC_OK;
    case XPC_SYS_DIPC_VISIT:
        if (!objects.proxyAt(thread.registers.pc))
            return XPC_EPERM;
        kernel.dipc.stacks.visit(thread);
        return {};
    default: return XPC_EINVAL;
    }
}

std::optional<Answer>
DomainCalls::unless(bool dealt_with)
{
    if (!dealt_with) {
        kernel.skyBridge.lists.enter(thread.registers.engine, thread.home,
                                     thread.home);
        kernel.crash(thread, Cause::Vmfunc, 0);
    }
    return {};
}

std::optional<Answer>
DomainCalls::ofSkyBridge(Word call)
{
    skybridge::SkyBridge &sky = kernel.skyBridge;
    const bool from_trampoline =
        sky.takesPart(thread) && sky.inTrampoline(thread);
    const auto text = call == XPC_SYS_SKY_PUBLISH || call == XPC_SYS_SKY_LOOKUP
                          ? name(args[0])
                          : "";
    if (!text)
        return XPC_EINVAL;
    switch (call) {
    case XPC_SYS_SKY_SERVER:
        return sky.connections.addServer(
            process.id, args[0], args[1],
            args[2] ? thread.registers.threadPointer : 0);
    case XPC_SYS_SKY_CLIENT:
        return sky.connections.connect(thread, args[0], args[1]);
    case XPC_SYS_SKY_RESIZE:
        return sky.connections.resize(process.id, args[0], args[1]);
    case XPC_SYS_SKY_PUBLISH:
        announce(*text);
        return sky.connections.publish(process.id, *text, args[1]);
    case XPC_SYS_SKY_LOOKUP:
        return awaiting(*text, sky.connections.lookup(*text));
    case XPC_SYS_SKY_TIMEOUT:
        if (!sky.takesPart(thread))
            return XPC_EINVAL;
        return thread.limitCall(
            SKY_TRAMPOLINE + SKY_OUT + (args[1] << SKY_ROW_SHIFT), expiry());
    case XPC_SYS_SKY_SWITCH:
        return from_trampoline ? unless(sky.switchTo(thread, args[3]))
                               : XPC_EPERM;
    case XPC_SYS_SKY_REFUSE:
        return from_trampoline ? unless(sky.refuse(thread)) : XPC_EPERM;
    default: return XPC_EINVAL;
    }
}

} // namespace xpc
