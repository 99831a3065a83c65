#include "sim/xpc/units/codoms/objects.hh"

namespace xpc::dipc
{

void
Objects::reset()
{
    handles.clear();
    names.clear();
    exports.clear();
    proxies.clear();
    callers.clear();
}

Tag
Objects::addProcess(ProcessId process)
{
    createDomain(process);
    return defaultTag(process);
}

void
Objects::dropProcess(ProcessId process)
{
    for (auto name = names.begin(); name != names.end();)
        name = name->second.owner == process ? names.erase(name)
                                             : std::next(name);
}

Answer
Objects::add(ProcessId process, const Handle &handle)
{
    auto &own = handles[process];
    if (own.size() == CODOMS_HANDLES_MAX)
        return XPC_ENOSPACE;
    own.push_back(handle);
    return static_cast<Answer>(own.size());
}

std::optional<Objects::Handle>
Objects::find(ProcessId process, Word number, Handle::Kind kind) const
{
    const auto &own = handles.at(process);
    if (number - 1 >= own.size() || own[number - 1].kind != kind)
        return {};
    return own[number - 1];
}

Answer
Objects::checkOwner(ProcessId process, Word number) const
{
    const auto domain = find(process, number, Handle::Kind::Domain);
    return codoms_may_use(domain.has_value(), domain ? domain->more : 0,
                          CODOMS_OWNER);
}

Answer
Objects::createDomain(ProcessId by)
{
    return add(by, {Handle::Kind::Domain, domains.create(), CODOMS_OWNER});
}

Answer
Objects::copyDomain(ProcessId by, Word domain, Word permission)
{
    const auto original = find(by, domain, Handle::Kind::Domain);
    if (const Answer refusal = codoms_may_use(
            original.has_value(), original ? original->more : 0, permission))
        return refusal;
    return add(by, {Handle::Kind::Domain, original.value().tag, permission});
}

Answer
Objects::remap(ProcessId by, const Arguments &args)
{
    for (const Word domain : {args[0], args[1]}) {
        if (const Answer refusal = checkOwner(by, domain))
            return refusal;
    }
    const auto &own = handles.at(by);
    return pages.remap(by, own[args[0] - 1].tag, own[args[1] - 1].tag, args[2],
                       args[3], args[4] != 0);
}

// A proxy returns wherever its caller says. Were two domains to share it, each
// could jump into the other.
Answer
Objects::admitCaller(Tag caller, Tag proxy_domain)
{
    const auto admitted = callers.find(proxy_domain);
    if (admitted == callers.end() || admitted->second == caller)
        return XPC_OK;
    if (admitted->second != Tag{})
        return XPC_EBUSY;
    domains.grant(proxy_domain, caller, Right::Read);
    admitted->second = caller;
    for (const auto &[entry, proxy] : proxies) {
        if (attributesAt(kernel, entry).tag() == proxy_domain)
            domains.write(VirtAddr{proxy.callerTag}, raw(caller));
    }
    return XPC_OK;
}

Answer
Objects::createGrant(ProcessId by, Word source, Word target)
{
    const auto to = find(by, target, Handle::Kind::Domain);
    if (const Answer refusal = to ? checkOwner(by, source) : XPC_ENOENT)
        return refusal;
    const Tag from = handles.at(by)[source - 1].tag;
    if (const Answer refusal = admitCaller(from, to->tag))
        return refusal;
    domains.grant(from, to->tag,
                  static_cast<Right>(codoms_granted_right(to->more)));
    return add(by, {Handle::Kind::Grant, to->tag, raw(from)});
}

Answer
Objects::revokeGrant(ProcessId by, Word grant)
{
    const auto found = find(by, grant, Handle::Kind::Grant);
    if (!found)
        return XPC_ENOENT;
    domains.grant(static_cast<Tag>(found->more), found->tag, Right::Nil);
    return XPC_OK;
}

std::optional<std::vector<Descriptor>>
Objects::readDescriptors(ProcessId by, Word count, VirtAddr address)
{
    if (count == 0 || count > DIPC_ENTRIES_MAX)
        return {};
    std::vector<Descriptor> descriptors(count);
    const Word registers = Assembler::of(kernel.isa)->abi().arguments.size();
    const auto sound = [&](const Descriptor &descriptor) {
        return dipc_is_sound(&descriptor, registers);
    };
    if (!kernel.memory.copy(by, address, descriptors.data(),
                            count * sizeof(Descriptor), Access::Load) ||
        !std::all_of(descriptors.begin(), descriptors.end(), sound))
        return {};
    return descriptors;
}

Answer
Objects::registerEntries(ProcessId by, Word domain, Word count,
                         VirtAddr address)
{
    if (const Answer refusal = checkOwner(by, domain))
        return refusal;
    const Tag tag = handles.at(by)[domain - 1].tag;
    const auto descriptors = readDescriptors(by, count, address);
    if (!descriptors)
        return XPC_EINVAL;
    for (const Descriptor &descriptor : *descriptors) {
        const Attributes page = attributesAt(kernel, descriptor.address);
        if (page.tag() != tag || !page.has(CODOMS_PAGE_EXECUTE))
            return XPC_EPERM;
    }
    exports.push_back({by, *descriptors});
    return add(by, {Handle::Kind::Entries, tag, exports.size() - 1});
}

Answer
Objects::requestEntries(ProcessId by, Word entries, Word count,
                        VirtAddr address)
{
    const auto handle = find(by, entries, Handle::Kind::Entries);
    if (!handle)
        return XPC_ENOENT;
    const Export &offered = exports[handle->more];
    auto wanted = readDescriptors(by, count, address);
    if (!wanted || count > offered.descriptors.size())
        return XPC_EINVAL;
    if (kernel.dead(offered.process))
        return XPC_EDEAD;
    std::vector<Proxy> made;
    for (Word i = 0; i < count; ++i) {
        if (!dipc_agree(&(*wanted)[i], &offered.descriptors[i]))
            return XPC_EPERM;
        made.push_back({offered.descriptors[i], handle->tag, offered.process,
                        offered.process != by});
        made[i].target.policy |= (*wanted)[i].policy;
    }

    const Tag tag = domains.create();
    const bool emulated = kernel.settings.flag("dipc.emulated");
    const Word first =
        raw(kernel.memory.reserve(count * maxProxyBytes(emulated)));
    const auto code = generateProxies(kernel.isa, made, first, emulated);
    domains.writeCode(VirtAddr{first}, code);
    for (Word i = 0; i < count; ++i) {
        proxies[made[i].entry] = made[i];
        (*wanted)[i].address = made[i].entry;
    }
    hardwareOf(kernel).pages.set(
        GlobalSpace, first, first + code.size(),
        Attributes::of(tag, CODOMS_PAGE_READ | CODOMS_PAGE_EXECUTE |
                                CODOMS_PAGE_PRIVILEGED));
    domains.grant(tag, Domains::Own, Right::Write);
    domains.grant(tag, handle->tag, Right::Read);
    callers[tag] = {};
    if (!kernel.memory.copy(by, address, wanted->data(),
                            count * sizeof(Descriptor), Access::Store))
        return XPC_EINVAL;
    return add(by, {Handle::Kind::Domain, tag, CODOMS_CALL});
}

Answer
Objects::publish(ProcessId by, const std::string &name, Word handle,
                 std::optional<ProcessId> to)
{
    const auto &own = handles.at(by);
    if (handle - 1 >= own.size())
        return XPC_ENOENT;
    return names.emplace(name, Name{by, to, own[handle - 1]}).second
               ? XPC_OK
               : XPC_EEXIST;
}

Answer
Objects::resolve(ProcessId by, const std::string &name)
{
    const auto found = names.find(name);
    if (found == names.end())
        return XPC_ENOENT;
    return found->second.reader.value_or(by) == by
               ? add(by, found->second.handle)
               : XPC_EPERM;
}

const Proxy *
Objects::proxyAt(Word address) const
{
    const auto after = proxies.upper_bound(address);
    if (after == proxies.begin() || address >= std::prev(after)->second.end)
        return nullptr;
    return &std::prev(after)->second;
}

} // namespace xpc::dipc
