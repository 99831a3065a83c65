#include "embedded/timing/memory_system.hh"

#include <utility>

namespace xpc
{

namespace
{

// Request and response together, through gem5's L2XBar and SystemXBar.
constexpr Cycle CacheBusCycles = 3;
constexpr Cycle MemoryBusCycles = 10;
/** The MSHRs that a prefetch leaves to demands. */
constexpr unsigned KeptFromPrefetches = 2;
/** From an L1D's unblocking until the core has sent its access again. */
constexpr Cycle RetryCycles = 2;

} // anonymous namespace

MemorySystem::Level::Level(const Settings &settings, Recorder &recorder,
                           const std::string &name, bool shared)
    : caches(shared ? 1 : settings.number("cores"),
             {settings.number(name + ".size") / settings.number("line_size"),
              settings.number(name + ".assoc")}),
      latency(settings.number(name + ".latency")), response(latency),
      misses(recorder.counter(name + "_misses"))
{}

void
MemorySystem::Level::addQueues(const Settings &settings,
                               const std::string &name)
{
    const Word cores = settings.number("cores");
    mshrs.assign(cores, std::vector<Cycle>(settings.number(name + ".mshrs")));
    if (settings.text(name + ".prefetcher") == "stride")
        prefetchers.resize(cores);
}

template <typename Miss>
Cycle
MemorySystem::Level::withMshr(CoreId core, unsigned spare, Cycle start,
                              Miss miss)
{
    if (mshrs.empty())
        return miss(start);
    std::vector<Cycle> &free = mshrs[core];
    const Cycle answer = free.front() = miss(std::max(start, free.at(spare)));
    std::sort(free.begin(), free.end());
    return answer;
}

MemorySystem::MemorySystem(const Settings &settings, Recorder &recorder)
    : lineShift(__builtin_ctzll(settings.number("line_size"))),
      walksThroughL1(settings.text("tlb.walk_from") == "l1d"),
      l1i(settings, recorder, "l1i", false),
      l1d(settings, recorder, "l1d", false), blocked(settings.number("cores")),
      dram(settings)
{
    for (const std::string name : {"l2", "l3"}) {
        if (settings.number(name + ".size") == 0)
            continue;
        const bool shared = !outer.empty() || settings.flag("l2.shared");
        outer.emplace_back(settings, recorder, name, shared).response =
            settings.number(name + ".response_latency");
    }
    l1d.addQueues(settings, "l1d");
    outer.front().addQueues(settings, "l2");
}

// It knows only physical addresses, and so stops at the end of the page.
template <typename Bring>
void
MemorySystem::prefetch(Level &level, Request request, Bring bring)
{
    if (level.prefetchers.empty() || request.pc == 0)
        return;
    const Word step =
        level.prefetchers[request.core].observe(request.pc, request.line);
    const auto page = [&] { return request.line << lineShift >> PageShift; };
    const Word first = page();
    request.store = false;
    for (unsigned n = 0; step != 0 && n < StridePrefetcher::Degree; ++n) {
        request.line += step;
        if (page() == first && !level.of(request.core).find(request.line))
            bring(request)->prefetched = true;
    }
}

// These four call one another once for each level.
// NOLINTBEGIN(misc-no-recursion)
void
MemorySystem::writeBack(unsigned depth, CoreId core, Word line, Cycle time)
{
    if (depth == outer.size())
        return dram.write(line, time);
    Cache::Line *kept = outer[depth].of(core).touch(line);
    (kept ? kept : fill(depth, core, line, time))->dirty = true;
}

Cache::Line *
MemorySystem::fill(unsigned depth, CoreId core, Word line, Cycle time)
{
    Cache &cache = outer[depth].of(core);
    if (const Cache::Line leaving = cache.victim(line); leaving.dirty)
        writeBack(depth + 1, core, leaving.number, time);
    return cache.fill(line);
}

Cache::Line *
MemorySystem::bring(unsigned depth, const Request &request, unsigned spare,
                    Cycle start)
{
    Level &level = outer[depth];
    const Cycle answer =
        level.withMshr(request.core, spare, start, [&](Cycle sent) {
            return from(depth + 1, request, sent + level.response);
        });
    Cache::Line *line = fill(depth, request.core, request.line, answer);
    line->arrival = answer;
    return line;
}

Cycle
MemorySystem::from(unsigned depth, const Request &request, Cycle start)
{
    if (depth == outer.size())
        return dram.read(request.line, start + MemoryBusCycles);
    Level &level = outer[depth];
    const Cycle looked_up = start + CacheBusCycles + level.latency;
    Cache::Line *line = level.of(request.core).touch(request.line);
    const bool teaches = !line || std::exchange(line->prefetched, false);
    level.misses += !line;
    const Cycle answer =
        std::max(looked_up,
                 (line ? line : bring(depth, request, 0, looked_up))->arrival);
    if (teaches) {
        prefetch(level, request, [&](const Request &next) {
            return bring(depth, next, KeptFromPrefetches, looked_up);
        });
    }
    return answer;
}
// NOLINTEND(misc-no-recursion)

// A miss pays the L1's latency twice: for the tags, and for the response.
[[gnu::noinline]] Cycle
MemorySystem::fetchMiss(const Request &request, Cycle start)
{
    ++l1i.misses;
    return l1i.caches[request.core].fill(request.line)->arrival =
               from(0, request, start + l1i.latency) + l1i.response;
}

MemorySystem::Copies
MemorySystem::snoop(const Request &request)
{
    Copies found;
    for (Level *level : {&l1d, &outer.front()}) {
        const Word cores = level->caches.size();
        for (CoreId other = 0; cores > 1 && other < cores; ++other) {
            Cache &cache = level->caches[other];
            Cache::Line *copy =
                other == request.core ? nullptr : cache.find(request.line);
            if (!copy)
                continue;
            found = {true, found.dirty || copy->dirty,
                     copy->dirty ? std::max(found.arrival, copy->arrival)
                                 : found.arrival};
            copy->exclusive = false;
            if (request.store)
                cache.invalidate(copy);
        }
    }
    return found;
}

// A cache that has changed the line answers for it. With private L2s the cores
// meet on the bus of the L3, or of the memory.
Cycle
MemorySystem::fromOtherCore(const Request &request, Copies copies, Cycle start)
{
    Level &l2 = outer.front();
    if (l2.caches.size() == 1)
        return copies.dirty ? start + CacheBusCycles + l1d.latency
                            : from(0, request, start);
    const bool own = l2.of(request.core).find(request.line);
    if (own ? !request.store : !copies.dirty)
        return from(0, request, start);
    ++l2.misses;
    const Cycle far = outer.size() > 1 ? CacheBusCycles + outer.back().latency
                                       : MemoryBusCycles;
    const Cycle answer =
        start + CacheBusCycles + 2 * l2.latency + far + l2.response;
    if (!own)
        fill(0, request.core, request.line, answer)->arrival = answer;
    return answer;
}

void
MemorySystem::block(CoreId core, Cycle from, Cycle answer)
{
    Span &span = blocked[core];
    if (answer + RetryCycles > span.until)
        span = {from > span.until ? from : std::min(from, span.from),
                answer + RetryCycles};
}

Cache::Line *
MemorySystem::fillL1d(const Request &request, Cache::Line *line,
                      unsigned spare, Cycle start)
{
    const Copies copies = snoop(request);
    const Cycle answer = l1d.withMshr(
        request.core, spare, start + l1d.latency, [&](Cycle sent) {
            return copies.any ? fromOtherCore(request, copies,
                                              std::max(sent, copies.arrival))
                              : from(0, request, sent);
        });
    if (!line) {
        Cache &cache = l1d.caches[request.core];
        if (const Cache::Line old = cache.victim(request.line); old.dirty)
            writeBack(0, request.core, old.number, answer);
        line = cache.fill(request.line);
    }
    *line = {request.line, request.store || !copies.any, request.store, false,
             answer + l1d.response};
    if (const Cycle free = l1d.mshrs[request.core].front(); free > start)
        block(request.core, start + 1, free);
    return line;
}

[[gnu::noinline]] Cycle
MemorySystem::accessSlowly(const Request &request, Cache::Line *line,
                           Cycle start)
{
    const bool usable = line && (!request.store || line->exclusive);
    l1d.misses += !usable;
    if (usable)
        line->prefetched = false;
    const Cycle answer = usable ? hit(*line, request.store, start)
                                : fillL1d(request, line, 0, start)->arrival;
    prefetch(l1d, request, [&](const Request &next) {
        return fillL1d(next, nullptr, KeptFromPrefetches, start);
    });
    return answer;
}

} // namespace xpc
