#ifndef XPC_EMBEDDED_TIMING_CACHE_HH
#define XPC_EMBEDDED_TIMING_CACHE_HH

#include <algorithm>
#include <vector>

#include "mem/xpc_engine/core/types.hh"

namespace xpc
{

/** The tags of a set-associative LRU cache. Lines go by their number. */
class Cache
{
  public:
    struct Line
    {
        Word number = ~Word{0};
        /** No other cache at this level has it. */
        bool exclusive = false;
        bool dirty = false;
        /** And not yet used. */
        bool prefetched = false;
        /** When its data comes. */
        Cycle arrival = 0;
    };

    Cache(Word lines, Word ways) : ways(ways), sets(lines / ways), tags(lines)
    {}

    /** The line, made the most recent of its set, or null. */
    Line *touch(Word number)
    {
        Line *first = setOf(number);
        if (first->number == number)
            return first;
        Line *line = find(number);
        if (!line)
            return nullptr;
        for (; line != first; --line)
            std::swap(line[0], line[-1]);
        return first;
    }

    Line *find(Word number)
    {
        Line *first = setOf(number);
        for (Line *line = first; line < first + ways; ++line) {
            if (line->number == number)
                return line;
        }
        return nullptr;
    }

    /** The line that `fill` would replace. */
    Line victim(Word number) { return setOf(number)[ways - 1]; }

    Line *fill(Word number)
    {
        Line *first = setOf(number);
        std::rotate(first, first + ways - 1, first + ways);
        *first = {number, false};
        return first;
    }

    void invalidate(Line *line)
    {
        Line *end = setOf(line->number) + ways;
        *line = {};
        std::rotate(line, line + 1, end);
    }

  private:
    Line *setOf(Word number) { return &tags[(number & (sets - 1)) * ways]; }

    Word ways, sets;
    std::vector<Line> tags;
};

} // namespace xpc

#endif // XPC_EMBEDDED_TIMING_CACHE_HH
