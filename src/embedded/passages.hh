#ifndef XPC_EMBEDDED_PASSAGES_HH
#define XPC_EMBEDDED_PASSAGES_HH

#include <deque>
#include <map>

#include "embedded/timing/slice.hh"

namespace xpc
{

/** Where a core is among the instructions that it may run with no more ado. */
struct Cursor
{
    /** Move to the instruction at `next`, if it is the next of those. */
    bool advance(Word next)
    {
        if (at == last || at[1].pc != next)
            return false;
        ++at;
        pc = next;
        return true;
    }
    /** The one that is running is to be the last. */
    void cut() { last = at; }

    Word pc = 0;
    const Placed *at = nullptr, *last = nullptr;
};

/** The code that has been run, in passages. Each is a stretch of plain
 * instructions in one page, up to a branch, or else one instruction alone. */
class Passages
{
  public:
    static constexpr std::size_t Longest = 32;

    /** Whether a passage may go on after an instruction, and whether one at
     * `pc` may be any but its first. */
    static bool goesOn(const Op &op);
    static bool joins(const Op &op, Word pc);

    /** Null if it has not been placed. A new `version` of the code makes it
     * forget all that has. */
    const Placed *find(Word pc, PhysAddr physical, Word version)
    {
        const Placed *inst = recent[indexOf(physical)];
        return version == kept && inst && inst->pc == pc &&
                       inst->physical == physical
                   ? inst
                   : search(pc, physical, version);
    }
    /** Instructions that follow one another from `pc`. Returns the first. */
    const Placed *add(Word pc, PhysAddr physical,
                      const std::vector<const Op *> &ops);

    /** The most that any passage makes. */
    std::size_t accesses = 0;

  private:
    static constexpr Word Recent = 1 << 14;

    static Word indexOf(PhysAddr physical)
    {
        return (raw(physical) ^ raw(physical) >> 14) % Recent;
    }
    const Placed *search(Word pc, PhysAddr physical, Word version);

    std::deque<std::vector<Placed>> all;
    std::map<std::pair<Word, PhysAddr>, const Placed *> places;
    std::vector<const Placed *> recent = std::vector<const Placed *>(Recent);
    Word kept = 0, serials = 0;
};

} // namespace xpc

#endif // XPC_EMBEDDED_PASSAGES_HH
