#include "sim/xpc/units/replay/endpoints.hh"

#include <algorithm>

namespace xpc
{

namespace
{

constexpr Word MaxEndpoints = Word{1} << XPC_ENDPOINT_BITS;

/** seL4's. Each has two traces, in this order: the call's, and then the
 * reply's. */
enum class Path : std::uint8_t
{
    Empty,
    Registers,
    Slow,
    Count
};

constexpr Word TracesNeeded = 2 * Word{raw(Path::Count)};

/** Of a message past the IPC buffer, the kernel carries only the address. */
Path
pathFor(Word bytes)
{
    if (bytes > XPC_REGISTER_BYTES && bytes <= XPC_IPC_BUFFER_BYTES)
        return Path::Slow;
    return bytes ? Path::Registers : Path::Empty;
}

} // anonymous namespace

Endpoints::Endpoint *
Endpoints::find(Word first_word)
{
    const Word id = first_word % MaxEndpoints;
    return id < endpoints.size() ? &endpoints[id] : nullptr;
}

void
Endpoints::retryLater(Thread &thread, Endpoint &endpoint)
{
    thread.registers.pc -= convention.syscallBytes;
    endpoint.waiting.push_back(thread.id);
    scheduler.stop(thread, ForEndpoint);
}

Answer
Endpoints::open(Thread &thread, const std::string &name, Word receivers)
{
    const TraceImage &image = replayer.image;
    if (image.lengths.empty() && image.traces.size() < TracesNeeded)
        return XPC_ENOENT;
    auto found =
        std::find_if(endpoints.begin(), endpoints.end(),
                     [&](const Endpoint &e) { return e.name == name; });
    if (found == endpoints.end()) {
        if (endpoints.size() == MaxEndpoints)
            return XPC_ENOSPACE;
        found = endpoints.insert(found, {name});
    }
    if (found->dead)
        return XPC_EDEAD;
    const bool served = raw(found->server) != 0;
    if (receivers) {
        if (served)
            return XPC_EEXIST;
        found->server = thread.registers.process();
        found->missing = receivers;
    } else if (!served || found->missing) {
        retryLater(thread, *found);
        return Call::Answered;
    }
    return found - endpoints.begin();
}

Answer
Endpoints::share(const Thread &thread, Word endpoint, Word bytes)
{
    const Endpoint *found = find(endpoint);
    if (!found || raw(found->server) == 0 || bytes == 0 ||
        bytes > XPC_BUFFER_MAX)
        return XPC_EINVAL;
    const ProcessId client = thread.registers.process();
    const PhysAddr block = memory.allocatePages(bytes, Zone::Buffers);
    const VirtAddr first{nextShared};
    nextShared += alignUp(bytes, PageBytes) + PageBytes;
    for (Word offset = 0; offset < bytes; offset += PageBytes) {
        memory.space(client).lend(first + offset, block + offset);
        if (found->server != client)
            memory.space(found->server).lend(first + offset, block + offset);
    }
    return static_cast<Answer>(first);
}

/**
 * Between two recorded lengths it takes each in turn, by the golden ratio's
 * even sequence, so that the mean cost lies on the line between them.
 */
Word
Endpoints::pairFor(const Thread &sender, Word bytes) const
{
    const std::vector<Word> &lengths = replayer.image.lengths;
    if (lengths.empty())
        return raw(pathFor(bytes));
    const auto above = std::upper_bound(lengths.begin(), lengths.end(), bytes);
    const Word below = above - lengths.begin() - 1;
    if (above == lengths.end())
        return below;
    const Word turn = chip.harts[sender.core].counters[Counter::Replays] / 2;
    const auto share = static_cast<std::uint32_t>(turn * 0x9e3779b9);
    const Word threshold = share * (*above - lengths[below]) >> 32;
    return below + (bytes - lengths[below] > threshold);
}

bool
Endpoints::carry(const Thread &from, const Thread &to,
                 const Arguments &message)
{
    const auto theirs = [&](int word) {
        return to.registers
            .gprs[convention.syscallArguments[XPC_FIRST_WORD + word]];
    };
    const Word bytes = message[XPC_FIRST_WORD + XPC_WORD_SENT];
    if (!replayer.image.carries || !bytes)
        return true;
    if (bytes > std::min<Word>(theirs(XPC_WORD_ROOM), XPC_BUFFER_MAX))
        return false;
    std::vector<char> held(bytes);
    const VirtAddr source{message[XPC_FIRST_WORD + XPC_WORD_ADDRESS]};
    return memory.copy(from.registers.process(), source, held.data(), bytes,
                       Access::Load) &&
           memory.copy(to.registers.process(),
                       VirtAddr{theirs(XPC_WORD_ADDRESS)}, held.data(), bytes,
                       Access::Store);
}

bool
Endpoints::sendsFirst(Thread &thread, const Arguments &message, bool reply)
{
    std::optional<Word> &sent = crossingOf(thread).sent;
    if (!replayer.image.apart || sent)
        return false;
    sent = pairFor(thread, message[0] >> XPC_ENDPOINT_BITS);
    thread.registers.pc -= convention.syscallBytes;
    replayer.begin(thread, 4 * *sent + (reply ? 2 : 0), false);
    return true;
}

/**
 * The sender's second trap stands for its way to the idle thread, and like
 * that passes while the interrupt is on its way. The price is set apart on the
 * cores that have nothing to do but wait.
 */
void
Endpoints::interrupt(Thread &from, const Hold &why, Thread &to, bool reply)
{
    const Word pair = std::exchange(crossingOf(from).sent, {}).value_or(0);
    ++chip.harts[from.core].counters[Counter::Ipis];
    scheduler.stop(from, why);
    scheduler.stop(to, ForInterrupt);
    if (!reply)
        to.core = (from.core + 1) % scheduler.cores();
    for (CoreId core = 0; core < scheduler.cores(); ++core) {
        if (!scheduler.current(core))
            chip.harts[core].counters[Counter::AssumedCycles] += ipi;
    }
    crossingOf(to).due = replayOf(from).ended + ipi;
    replayer.begin(to, 4 * pair + (reply ? 3 : 1), false);
    arrive();
}

std::optional<Cycle>
Endpoints::nextArrival() const
{
    std::optional<Cycle> next;
    for (const Thread &thread : threads) {
        if (thread.isHeld(ForInterrupt))
            next = std::min(crossingOf(thread).due, next.value_or(~Cycle{0}));
    }
    return next;
}

void
Endpoints::arrive()
{
    for (Thread &thread : threads) {
        if (thread.isHeld(ForInterrupt) &&
            crossingOf(thread).due <= simulator.now())
            scheduler.interrupt(thread);
    }
}

void
Endpoints::deliver(Thread &from, const Hold &why, Thread &to,
                   const Arguments &message, bool reply)
{
    to.registers.gprs[convention.result] = message[0];
    for (std::size_t i = 0; i < message.size(); ++i)
        to.registers.gprs[convention.syscallArguments[i]] = message[i];
    if (replayer.image.apart)
        return interrupt(from, why, to, reply);
    const Word pair = pairFor(from, message[0] >> XPC_ENDPOINT_BITS);
    scheduler.handOver(from, why, to);
    replayer.begin(to, 2 * pair + (reply ? 1 : 0), false);
}

void
Endpoints::failCaller(Thread &server, Answer error)
{
    const auto caller = std::exchange(callerOf(server), {});
    if (caller && threads[*caller].isHeld(ForReply)) {
        threads[*caller].registers.gprs[convention.result] = error;
        scheduler.makeReady(threads[*caller]);
    }
}

void
Endpoints::dropProcess(ProcessId dead)
{
    for (Endpoint &endpoint : endpoints) {
        if (endpoint.server == dead) {
            endpoint.dead = true;
            wakeWaiters(endpoint);
        }
    }
}

void
Endpoints::wakeWaiters(Endpoint &endpoint)
{
    for (const ThreadId id : std::exchange(endpoint.waiting, {})) {
        if (threads[id].isHeld(ForEndpoint))
            scheduler.makeReady(threads[id]);
    }
}

Answer
Endpoints::call(Thread &thread, const Arguments &message)
{
    Endpoint *endpoint = find(message[0]);
    if (!endpoint)
        return XPC_EINVAL;
    if (endpoint->dead)
        return XPC_EDEAD;
    auto &receiving = endpoint->receiving;
    if (receiving.empty()) {
        retryLater(thread, *endpoint);
        return Call::Answered;
    }
    if (sendsFirst(thread, message, false))
        return Call::Answered;
    // Best is the one that last ran there, whose stack is in that core's
    // cache.
    const CoreId there =
        (thread.core + replayer.image.apart) % scheduler.cores();
    auto chosen =
        std::find_if(receiving.begin(), receiving.end() - 1,
                     [&](ThreadId id) { return threads[id].core == there; });
    Thread &receiver = threads[*chosen];
    if (!receiver.isHeld(Receiving))
        return XPC_EDEAD;
    if (!carry(thread, receiver, message))
        return XPC_EINVAL;
    receiving.erase(chosen);
    callerOf(receiver) = thread.id;
    deliver(thread, ForReply, receiver, message, false);
    return Call::Answered;
}

Answer
Endpoints::replyAndReceive(Thread &thread, const Arguments &message)
{
    Endpoint *endpoint = find(message[0]);
    if (!endpoint || endpoint->server != thread.registers.process())
        return XPC_EPERM;
    if (callerOf(thread) && sendsFirst(thread, message, true))
        return Call::Answered;
    if (const auto waiting = callerOf(thread);
        waiting && threads[*waiting].isHeld(ForReply) &&
        !carry(thread, threads[*waiting], message))
        failCaller(thread, XPC_EINVAL);
    endpoint->receiving.push_back(thread.id);
    const auto caller = std::exchange(callerOf(thread), {});
    if (caller && threads[*caller].isHeld(ForReply))
        deliver(thread, Receiving, threads[*caller], message, true);
    else
        scheduler.stop(thread, Receiving);
    crossingOf(thread).sent.reset();
    if (!caller && endpoint->missing)
        --endpoint->missing;
    wakeWaiters(*endpoint);
    return Call::Answered;
}

} // namespace xpc
