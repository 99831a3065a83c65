#include "sim/xpc/measure/call_tree.hh"

#include <algorithm>

#include <nlohmann/json.hpp>

namespace xpc
{

namespace
{

constexpr Member Client = 1;
constexpr Word LongestCall = 15;
/** Past so many stacks, a new one is its innermost function alone. */
constexpr std::size_t MaxNodes = 1 << 18;

} // anonymous namespace

CallTree::CallTree(const Functions &functions, Simulator &simulator,
                   const std::vector<Hart> &harts,
                   const std::deque<Bill> &bills, Sheet &sheet)
    : enabled(functions.profile || functions.latencies), functions(functions),
      simulator(simulator), harts(harts), bills(bills), sheet(sheet),
      cores(harts.size())
{}

void
CallTree::beginJob(const std::map<std::string, Word> &counters)
{
    for (std::size_t i = 0; i < shared.size(); ++i) {
        if (const auto own = counters.find(MissNames[i]);
            own != counters.end())
            shared[i] = {&own->second, own->second};
    }
}

void
CallTree::claimMisses(CoreId core)
{
    for (std::size_t i = 0; i < shared.size(); ++i) {
        if (auto &[count, claimed] = shared[i]; count)
            cores[core].waiting[i] += *count - std::exchange(claimed, *count);
    }
}

Misses
CallTree::takeMisses(CoreId core)
{
    CoreState &state = cores[core];
    const Counters &counters = harts[core].counters;
    claimMisses(core);
    const std::array<Word, 2> walks{counters[Counter::ItlbMisses],
                                    counters[Counter::DtlbMisses]};
    for (std::size_t i = 0; i < walks.size(); ++i)
        state.waiting[shared.size() + i] = walks[i] - state.walks[i];
    state.walks = walks;
    return std::exchange(state.waiting, {});
}

Costs &
CallTree::charge(CoreId core, Cycle now, const Misses &misses)
{
    CoreState &state = cores[core];
    Costs more;
    more.misses = misses;
    if (now > state.time) {
        const Cycle span = now - std::exchange(state.time, now);
        more.assumed = bills[core].passed(state.assumed, span, now);
        more.cycles = span - more.assumed;
    }
    if (!state.costs) {
        const Word node =
            state.stack.empty()
                ? childOf(NoNode, state.thread.first, state.function.id)
                : state.stack.back().node;
        state.costs = &sheet.profile[{node, core}];
    }
    state.costs->add(more);
    return *state.costs;
}

void
CallTree::retire(CoreId core, std::optional<Member> member, Word pc, Cycle now)
{
    CoreState &state = cores[core];
    const Member whose = member.value_or(state.thread.first);
    if (pc - state.function.begin >= state.function.size ||
        whose != state.thread.first)
        enter(core, whose, pc, now);
    if (functions.profile) {
        const auto known = std::exchange(state.anticipated, std::nullopt);
        ++charge(core, now, known ? *known : takeMisses(core)).instructions;
    }
    state.pc = pc;
    state.time = std::max(state.time, now);
}

void
CallTree::settle(CoreId core, Cycle now)
{
    if (!functions.profile)
        return;
    for (CoreId id = 0; id < cores.size(); ++id) {
        if (auto &known = cores[id].anticipated)
            charge(id, 0, std::exchange(*known, {}));
        charge(id, id == core ? now : 0, takeMisses(id));
        cores[id].costs = nullptr;
    }
}

// Linux changes the root and the thread pointer apart, so only a program's own
// code says which thread it is.
void
CallTree::enter(CoreId core, Member member, Word pc, Cycle now)
{
    CoreState &state = cores[core];
    const Function next = functions.at(member, pc);
    if (!state.stack.empty())
        state.stack.back().leftAt = state.pc;
    Word &pointer = state.lastThreads[member];
    if (next.kind() == Functions::OfProgram)
        pointer = simulator.threadPointer(core);
    if (const Thread thread{member, pointer}; thread != state.thread) {
        parked[std::exchange(state.thread, thread)] = state.stack;
        state.stack = parked[thread];
    }
    if (functions.latencies && member == Client)
        timeCall(state, next, pc, now);
    move(state, next, pc);
    state.costs = nullptr;
}

void
CallTree::timeCall(const CoreState &state, const Function &next, Word pc,
                   Cycle now)
{
    const auto call = open.find(state.thread);
    if (call == open.end()) {
        const bool begins = next.kind() == Functions::Generated
                                ? state.function.kind() == Functions::OfProgram
                                : pc == next.begin;
        if (next.makesCall && begins && !state.stack.empty())
            open[state.thread] = {state.time, state.stack};
        return;
    }
    const auto awaits = [&](const Frame &caller) {
        return caller.function == next.id && pc != next.begin &&
               (caller.leftAt == 0 || pc - caller.leftAt <= LongestCall);
    };
    const auto &[since, callers] = call->second;
    if (std::any_of(callers.begin(), callers.end(), awaits)) {
        sheet.calls.add(now - std::min(now, since));
        open.erase(call);
    }
}

void
CallTree::move(CoreState &state, const Function &next, Word pc)
{
    Stack &stack = state.stack;
    const Member member = state.thread.first;
    const auto own =
        std::find_if(stack.begin(), stack.end(),
                     [&](auto &frame) { return frame.function == next.id; });
    // A trap and generated code may begin anywhere.
    const bool returns = pc != next.begin &&
                         next.kind() <= Functions::OfKernel &&
                         (next.kind() == Functions::OfProgram ||
                          state.function.kind() == Functions::OfKernel);
    const auto last = lastNodes.find({member, next.id});
    if (own != stack.end()) {
        stack.erase(own + 1, stack.end());
    } else if (returns && last != lastNodes.end()) {
        stack.clear();
        for (Word node = last->second; node != NoNode;
             node = nodes[node].parent)
            stack.insert(stack.begin(), {nodes[node].function, node});
    } else {
        const Word parent = stack.empty() ? NoNode : stack.back().node;
        stack.push_back({next.id, childOf(parent, member, next.id)});
    }
    lastNodes[{member, next.id}] = stack.back().node;
    state.function = next;
}

Word
CallTree::childOf(Word parent, Member member, Word function)
{
    if (nodes.size() >= MaxNodes &&
        !children.count({parent, member, function}))
        parent = NoNode;
    const auto [child, fresh] =
        children.try_emplace({parent, member, function}, nodes.size());
    if (fresh)
        nodes.push_back({member, function, parent});
    return child->second;
}

Event
CallTree::describe(const Sheet &whole, CoreId core) const
{
    Event entries = Event::array();
    for (auto [place, costs] : whole.profile) {
        if (place.second != core)
            costs.cycles = costs.assumed = 0;
        Event misses = Event::object();
        for (std::size_t i = 0; i < MissNames.size(); ++i) {
            if (costs.misses[i])
                misses[MissNames[i]] = costs.misses[i];
        }
        if (!costs.cycles && !costs.assumed && !costs.instructions &&
            misses.empty())
            continue;
        std::deque<Word> stack;
        for (Word node = place.first; node != NoNode;
             node = nodes[node].parent)
            stack.push_front(nodes[node].function);
        entries.push_back({{"member", nodes[place.first].member},
                           {"stack", stack},
                           {"cycles", costs.cycles},
                           {"assumed_cycles", costs.assumed},
                           {"instructions", costs.instructions},
                           {"misses", misses}});
    }
    return entries;
}

} // namespace xpc
