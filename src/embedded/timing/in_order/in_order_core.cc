#include "embedded/timing/in_order/in_order_core.hh"

namespace xpc
{

namespace
{

/** Of all the cores' memos together, and the least of one. */
constexpr std::size_t MemoSteps = 1 << 19, LeastMemoSteps = 1 << 14;

/** The low bits of a key's `how`. */
enum Task : std::uint8_t
{
    RunSlice,
    Redirect,
    HoldFetch,
    Idle
};

} // anonymous namespace

// A flush takes a cycle each to hear of it, and for Fetch1, Fetch2 and Decode.
InOrderCore::InOrderCore(const CoreDescription &description,
                         const InOrderShape &shape, const Wiring &wiring)
    : CoreTiming({1,
                  wiring.port.fetchHitCycles() + 3 +
                      shape.timings[raw(Work::Alu)].latency,
                  description.threadPointerFlushes}),
      surroundings(description.predictor, wiring),
      memo(std::max(MemoSteps / description.copies, LeastMemoSteps)),
      pipeline(shape, *this, wiring.port)
{
    Packing packing(committed, packed);
    pipeline.transfer(packing);
    state = memo.idOf(packed);
}

template <typename Body>
inline void
InOrderCore::perform(Word what, std::uint32_t how, Body body)
{
    const Memo::Key key{what, how, state};
    if (const Memo::Step *end = memo.recall(key, surroundings, committed)) {
        committed += end->question.start;
        state = end->answer;
        behind = true;
        return;
    }
    beginLearning();
    body();
    endLearning(key);
}

[[gnu::noinline]] void
InOrderCore::beginLearning()
{
    asked.clear();
    if (std::exchange(behind, false)) {
        Packing packing(committed, memo.stateOf(state).data());
        pipeline.transfer(packing);
    }
}

// The caches must not hear a question twice.
Word
InOrderCore::ask(const Question &question)
{
    const Word answer = asked.size() < memo.heardCount
                            ? memo.heard[asked.size()]
                            : surroundings.answer(question, 0);
    asked.push_back({question, answer, nullptr});
    asked.back().question.start -= committed;
    return answer;
}

[[gnu::noinline]] void
InOrderCore::endLearning(const Memo::Key &key)
{
    const Cycle before = std::exchange(committed, pipeline.now());
    Packing packing(committed, packed);
    pipeline.transfer(packing);
    state = memo.learn(key, asked, committed - before, packed);
}

[[gnu::flatten]] void
InOrderCore::run(const Slice &slice)
{
    surroundings.nextPc = slice.next;
    const auto following = static_cast<unsigned>(slice.last - slice.first);
    perform(slice.first->serial,
            RunSlice | slice.resumed << 2 | slice.flushes << 3 |
                slice.rounds << 4 | following << 12,
            [&] { pipeline.run(slice); });
}

void
InOrderCore::redirect()
{
    perform(0, Redirect, [&] { pipeline.redirect(); });
}

void
InOrderCore::holdFetch(Cycle until)
{
    if (until > committed)
        perform(until - committed, HoldFetch,
                [&] { pipeline.holdFetch(until); });
}

void
InOrderCore::idleUntil(Cycle time)
{
    perform(time - std::min(time, committed), Idle,
            [&] { pipeline.idleUntil(time); });
}

} // namespace xpc
