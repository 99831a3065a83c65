#ifndef XPC_ENGINE_CODOMS_PAGES_HH
#define XPC_ENGINE_CODOMS_PAGES_HH

#include <array>
#include <map>

#include "mem/xpc_engine/abi.h"
#include "mem/xpc_engine/types.hh"

namespace xpc
{

/** What CODOMs adds to a page-table entry. */
struct Attributes
{
    std::uint32_t bits = 0;

    static Attributes of(Tag tag, Word flags)
    {
        return {static_cast<std::uint32_t>(raw(tag) | flags)};
    }
    Tag tag() const { return static_cast<Tag>(bits % CODOMS_TAGS); }
    Word flags() const { return bits - raw(tag()); }
    bool has(Word flag) const { return (bits & flag) != 0; }
};

/**
 * The attributes of every page, by address space. gem5's TLBs keep no spare
 * bit of a descriptor, so they stand beside the page tables. A page that was
 * never set allows nothing.
 */
class PageAttributes
{
  public:
    struct Run
    {
        Word start = 0, end = 0;
        Attributes attributes;
    };

    /** The range that was set as one, and has the address. */
    Run at(Word space, Word address) const;
    /** Both ends are on page boundaries. */
    void set(Word space, Word start, Word end, Attributes attributes);
    /** Replace the attributes of each run in a range by a function of them. */
    template <typename Change>
    void change(Word space, Word start, Word end, Change changed)
    {
        while (start < end) {
            const Run run = at(space, start);
            const Word stop = std::min(end, run.end);
            if (run.attributes.bits)
                set(space, start, stop, changed(run.attributes));
            start = stop;
        }
    }
    void drop(Word space);

    /** Grows with each change. */
    Word version() const { return _version; }
    template <typename Archive>
    void transfer(Archive &archive)
    {
        archive(runs);
        ++_version;
    }

  private:
    void split(Word space, Word address);

    std::map<std::pair<Word, Word>, Run> runs; // by space and start
    Word _version = 1;
};

/** Saves the host from searching on every access. It models nothing. */
class AttributeMemo
{
  public:
    Attributes at(const PageAttributes &pages, Word space, Word address)
    {
        const Word page = address >> PageShift;
        Line &line = lines[page % lines.size()];
        if (line.page != page || line.space != space ||
            line.version != pages.version())
            line = {page, space, pages.version(),
                    pages.at(space, address).attributes};
        return line.attributes;
    }

  private:
    struct Line
    {
        Word page = 0, space = 0, version = 0;
        Attributes attributes;
    };
    std::array<Line, 251> lines{};
};

} // namespace xpc

#endif // XPC_ENGINE_CODOMS_PAGES_HH
