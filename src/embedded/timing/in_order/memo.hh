#ifndef XPC_EMBEDDED_TIMING_IN_ORDER_MEMO_HH
#define XPC_EMBEDDED_TIMING_IN_ORDER_MEMO_HH

#include <unordered_map>

#include "embedded/timing/in_order/surroundings.hh"

namespace xpc
{

/**
 * What a pipeline has done before: from a state, given some work, which
 * questions it asked, and for each run of answers how far its time moved and
 * in which state it ended. Its size is bounded: when full, it forgets
 * everything.
 */
class Memo
{
  public:
    using StateId = std::uint32_t;

    struct Key
    {
        Word what;
        std::uint32_t how;
        StateId state;

        bool operator==(const Key &other) const
        {
            return what == other.what && how == other.how &&
                   state == other.state;
        }
    };

    /** A question, with its start counted from the state's own time, and one
     * answer to it. What came next follows it in memory. At the End, `start`
     * is how far time has moved, and `answer` the state. */
    struct Step
    {
        Question question;
        Word answer;
        /** The same question with another answer. */
        Step *other;
    };

    /** It keeps at most so many steps. */
    explicit Memo(std::size_t capacity);

    /** Ask the known questions again. If the answers lead to an End, that is
     * returned. Otherwise they are in `heard`, and `learn` must follow. */
    const Step *recall(const Key &key, Surroundings &surroundings, Cycle base)
    {
        Step **link = &find(key).first;
        Word *log = heard.data();
        for (Step *step = *link; step; ++step) {
            if (step->question.kind == Question::Kind::End)
                return step;
            const Word answer = *log++ =
                surroundings.answer(step->question, base);
            for (; step->answer != answer && step->other; step = step->other) {
            }
            if (step->answer != answer) {
                link = &step->other;
                break;
            }
        }
        loose = link;
        heardCount = log - heard.data();
        return nullptr;
    }

    /** All the steps that followed from the key. Returns the id of the state
     * in which they ended. */
    StateId learn(const Key &key, const std::vector<Step> &all, Cycle moved,
                  const std::string &state);
    StateId idOf(const std::string &state);
    const std::string &stateOf(StateId id) const { return *states[id]; }

    std::vector<Word> heard;
    std::size_t heardCount = 0;

  private:
    struct Entry
    {
        Key key;
        Step *first;
    };

    /** The key's entry, or the empty one that it would take. */
    Entry &find(const Key &key)
    {
        Word at = (key.what ^ Word{key.state} << 20 ^ Word{key.how} << 44) *
                      0x9e3779b97f4a7c15 >>
                  shift;
        while (!(entries[at].key == key) && entries[at].first)
            at = (at + 1) & (entries.size() - 1);
        return entries[at];
    }
    void resize(std::size_t size);

    const std::size_t capacity;
    /** They never move. */
    std::vector<Step> steps;
    /** Open addressing, at most half full. */
    std::vector<Entry> entries;
    std::size_t used = 0;
    unsigned shift = 0;
    /** Where the last recall ran out. */
    Step **loose = nullptr;
    std::unordered_map<std::string, StateId> ids;
    std::vector<const std::string *> states;
};

} // namespace xpc

#endif // XPC_EMBEDDED_TIMING_IN_ORDER_MEMO_HH
