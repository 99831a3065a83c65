#include "embedded/timing/in_order/memo.hh"

namespace xpc
{

namespace
{

constexpr std::size_t FirstEntries = 1024;
/** A state takes as much room as several steps. */
constexpr std::size_t StepsPerState = 4;

} // anonymous namespace

Memo::Memo(std::size_t capacity) : capacity(capacity)
{
    steps.reserve(capacity);
    resize(FirstEntries);
}

void
Memo::resize(std::size_t size)
{
    const std::vector<Entry> old =
        std::exchange(entries, std::vector<Entry>(size));
    shift = 64 - __builtin_ctzll(size);
    for (const Entry &entry : old) {
        if (entry.first)
            find(entry.key) = entry;
    }
}

Memo::StateId
Memo::idOf(const std::string &state)
{
    const auto [found, fresh] = ids.try_emplace(state, states.size());
    if (fresh)
        states.push_back(&found->first);
    return found->second;
}

Memo::StateId
Memo::learn(const Key &key, const std::vector<Step> &all, Cycle moved,
            const std::string &state)
{
    if (steps.size() + all.size() >= capacity ||
        states.size() * StepsPerState >= capacity) {
        steps.clear();
        std::fill(entries.begin(), entries.end(), Entry{});
        used = 0;
        ids.clear();
        states.clear();
        return idOf(state);
    }
    heard.resize(std::max(heard.size(), all.size()));
    // The last answer that was heard is the first that is new.
    const auto known =
        static_cast<std::ptrdiff_t>(heardCount ? heardCount - 1 : 0);
    const std::size_t first = steps.size();
    steps.insert(steps.end(), all.begin() + known, all.end());
    Question end{Question::Kind::End};
    end.start = moved;
    steps.push_back({end, idOf(state), nullptr});
    if (heardCount == 0) {
        find(key).key = key;
        ++used;
    }
    *loose = &steps[first];
    if (2 * used > entries.size())
        resize(2 * entries.size());
    return steps.back().answer;
}

} // namespace xpc
