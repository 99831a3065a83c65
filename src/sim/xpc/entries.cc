#include "sim/xpc/entries.hh"

namespace xpc
{

namespace
{

constexpr Word AllRights = XPC_RIGHT_CALL | XPC_RIGHT_GRANT;

} // anonymous namespace

void
Entries::boot()
{
    _table =
        memory.allocate(config.entries * XPC_ENTRY_BYTES, Zone::EngineTables);
}

PhysAddr
Entries::address(EntryId id) const
{
    return _table + raw(id) * XPC_ENTRY_BYTES;
}

PhysAddr
Entries::createRuntime(ProcessId process, Word thread_pointer)
{
    const PhysAddr identity = tables.create();
    runtimes[identity] = {process, thread_pointer, {}};
    return identity;
}

void
Entries::setThreadPointer(PhysAddr runtime, Word thread_pointer)
{
    if (const auto found = runtimes.find(runtime); found != runtimes.end())
        found->second.threadPointer = thread_pointer;
}

std::optional<ProcessId>
Entries::processOf(PhysAddr runtime) const
{
    const auto found = runtimes.find(runtime);
    if (found == runtimes.end())
        return {};
    return found->second.process;
}

bool
Entries::valid(EntryId id) const
{
    const auto found = entries.find(id);
    return found != entries.end() &&
           found->second.state == Entry::State::Valid;
}

bool
Entries::orphaned(EntryId id) const
{
    const auto found = entries.find(id);
    return found != entries.end() &&
           found->second.state == Entry::State::Orphaned;
}

// Ids go round, so a stale one keeps failing for as long as possible. Id 0
// is left out, since it has no negative to prefetch it by.
std::optional<EntryId>
Entries::freeId()
{
    for (Word tries = 1; tries < config.entries; ++tries) {
        lastId = lastId % (config.entries - 1) + 1;
        if (!valid(EntryId{lastId}))
            return EntryId{lastId};
    }
    return {};
}

Answer
Entries::add(const Process &process, PhysAddr creator, PhysAddr handler,
             VirtAddr pc, Word cookie)
{
    if (processOf(handler) != process.id || !processOf(creator))
        return XPC_EPERM;
    const auto id = freeId();
    if (!id)
        return XPC_ENOSPACE;
    if (entries.count(*id)) {
        for (const auto &runtime : runtimes)
            setRights(runtime.first, *id, 0);
    }
    setRights(creator, *id, AllRights);
    entries[*id] = {Entry::State::Valid, process.id, handler};

    const PhysAddr entry = address(*id);
    memory.write(entry + XPC_ENTRY_COOKIE, cookie);
    memory.write(entry + XPC_ENTRY_ROOT, process.id);
    memory.write(entry + XPC_ENTRY_PC, pc);
    memory.write(entry + XPC_ENTRY_SEG_LIST, process.segList);
    memory.write(entry + XPC_ENTRY_THREAD_POINTER,
                 runtimes.at(handler).threadPointer);
    memory.write(entry + XPC_ENTRY_CAP, raw(handler) | XPC_VALID);
    return static_cast<Answer>(*id);
}

void
Entries::invalidate(EntryId id, Entry::State why)
{
    Entry &entry = entries.at(id);
    entry.state = why;
    memory.write(address(id) + XPC_ENTRY_CAP, entry.handler);
    for (Hart &hart : harts)
        hart.cache.evict(id);
    for (auto name = names.begin(); name != names.end();)
        name = name->second.id == id ? names.erase(name) : std::next(name);
}

Answer
Entries::remove(ProcessId by, EntryId id)
{
    if (!valid(id))
        return XPC_ENOENT;
    if (entries.at(id).process != by)
        return XPC_EPERM;
    invalidate(id, Entry::State::Removed);
    return XPC_OK;
}

Answer
Entries::publish(PhysAddr by, EntryId id, const std::string &name, bool open)
{
    if (const Answer refusal = checkChange(by, by, id, XPC_RIGHT_CALL))
        return refusal;
    return names.emplace(name, Name{id, open}).second ? XPC_OK : XPC_EEXIST;
}

Answer
Entries::lookup(PhysAddr by, const std::string &name, bool acquire)
{
    const auto found = names.find(name);
    if (found == names.end())
        return XPC_ENOENT;
    const auto [id, open] = found->second;
    if (acquire && !(rightsOf(by, id) & XPC_RIGHT_CALL)) {
        if (!open || !processOf(by))
            return XPC_EPERM;
        setRights(by, id, rightsOf(by, id) | XPC_RIGHT_CALL);
    }
    return static_cast<Answer>(id);
}

Word
Entries::rightsOf(PhysAddr runtime, EntryId id) const
{
    const auto holder = runtimes.find(runtime);
    if (holder == runtimes.end())
        return 0;
    const auto found = holder->second.rights.find(id);
    return found == holder->second.rights.end() ? 0 : found->second;
}

void
Entries::setRights(PhysAddr runtime, EntryId id, Word rights)
{
    if (rights == rightsOf(runtime, id))
        return;
    const bool capable = (rights & XPC_RIGHT_CALL) != 0;
    tables.set(runtime, id, capable);
    runtimes.at(runtime).rights[id] = rights;
    if (capable)
        return;
    for (Hart &hart : harts)
        hart.cache.evict(runtime, id);
}

Answer
Entries::checkChange(PhysAddr by, PhysAddr of, EntryId id, Word rights) const
{
    if (rights == 0 || (rights & ~AllRights))
        return XPC_EINVAL;
    if (!valid(id) || !processOf(of))
        return XPC_ENOENT;
    return rightsOf(by, id) & XPC_RIGHT_GRANT ? XPC_OK : XPC_EPERM;
}

Answer
Entries::grant(PhysAddr by, PhysAddr to, EntryId id, Word rights)
{
    if (const Answer refusal = checkChange(by, to, id, rights))
        return refusal;
    setRights(to, id, rightsOf(to, id) | rights);
    return XPC_OK;
}

Answer
Entries::revoke(PhysAddr by, PhysAddr from, EntryId id, Word rights)
{
    if (const Answer refusal = checkChange(by, from, id, rights))
        return refusal;
    // A delegate cannot lock a server out of its own entry.
    const ProcessId server = entries.at(id).process;
    if (processOf(from) == server && processOf(by) != server)
        return XPC_EPERM;
    setRights(from, id, rightsOf(from, id) & ~rights);
    return XPC_OK;
}

void
Entries::dropRuntime(PhysAddr runtime)
{
    const auto found = runtimes.find(runtime);
    if (found == runtimes.end())
        return;
    for (const auto &[id, entry] : entries) {
        if (entry.handler == runtime && valid(id))
            invalidate(id, Entry::State::Orphaned);
    }
    // A call that is still running in this state loses its rights too.
    for (const auto &right : found->second.rights)
        setRights(runtime, right.first, 0);
    runtimes.erase(found);
}

void
Entries::dropProcess(ProcessId process)
{
    for (auto next = runtimes.begin(); next != runtimes.end();) {
        const auto &[identity, runtime] = *next++;
        if (runtime.process == process)
            dropRuntime(identity);
    }
}

void
Entries::reset()
{
    entries.clear();
    lastId = 0;
}

} // namespace xpc
