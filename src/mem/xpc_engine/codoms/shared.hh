#ifndef XPC_ENGINE_CODOMS_SHARED_HH
#define XPC_ENGINE_CODOMS_SHARED_HH

#include "mem/xpc_engine/codoms/pages.hh"

namespace xpc
{

/** The part of CODOMs that all cores see alike. */
class SharedDomains
{
  public:
    /** Each domain has revocation counters of its own. */
    Word counter(Word space, Tag owner, Word number) const
    {
        const auto found = counters.find({space, raw(owner), number});
        return found == counters.end() ? 0 : found->second;
    }
    void revoke(Word space, Tag owner, Word number)
    {
        ++counters[{space, raw(owner), number}];
        ++_revocations;
    }
    /** When this grows, every core must check again what it has in flight. */
    Word revocations() const { return _revocations; }

    void drop(Word space)
    {
        pages.drop(space);
        counters.erase(counters.lower_bound({space}),
                       counters.upper_bound({space, ~Word{0}}));
    }
    template <typename Archive>
    void transfer(Archive &archive)
    {
        archive(pages, counters);
    }

    PageAttributes pages;

  private:
    std::map<std::array<Word, 3>, Word> counters;
    Word _revocations = 0;
};

} // namespace xpc

#endif // XPC_ENGINE_CODOMS_SHARED_HH
