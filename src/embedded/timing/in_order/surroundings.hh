#ifndef XPC_EMBEDDED_TIMING_IN_ORDER_SURROUNDINGS_HH
#define XPC_EMBEDDED_TIMING_IN_ORDER_SURROUNDINGS_HH

#include "embedded/timing/core_timing.hh"

namespace xpc
{

/** All that the pipeline may want to know beyond its own state. The same state
 * and the same answers always lead to the same times. */
struct Question
{
    enum class Kind : std::uint8_t
    {
        /** The cycles until the line at `address` comes. */
        Fetch,
        /** A Location. The next two are about the access that it has found. */
        Locate,
        /** Of the stores whose ages are the bits of `detail`: an Overlap. */
        Overlap,
        /** The cycles that it takes, in its second line if `detail` is set. */
        Send,
        /** A Turn, for a Branch of the kind `detail`. */
        Branch,
        /** In a memo, there are no more. */
        End,
    };

    Kind kind;
    /** For Locate, whether it enters the store buffer. */
    std::uint8_t detail = 0;
    /** For a branch, whether it is indirect, and its length. */
    bool store = false;
    std::uint8_t size = 0;
    std::uint8_t offset = 0;
    std::uint16_t access = 0;
    /** But for Fetch, the PC. */
    Word address = 0;
    PhysAddr frame{};
    Cycle start = 0;
};

/** An answer that is a number, and two flags. */
struct Location
{
    explicit Location(Word answer)
        : made(answer & 1), crossesLines(answer & 2), cycles(answer >> 2)
    {}

    bool made, crossesLines;
    /** Of its translation. */
    Cycle cycles;
};

struct Overlap
{
    explicit Overlap(Word answer)
        : any(answer & 1), covers(answer & 2), age(answer >> 2)
    {}

    bool any, covers;
    Word age;
};

struct Turn
{
    explicit Turn(Word answer)
        : predictedTaken(answer & 1), wrong(answer & 2), stray(answer >> 2)
    {}

    bool predictedTaken, wrong;
    /** Where it went, if both. */
    Word stray;
};

/** What answers an in-order pipeline's questions: the TLBs and caches, the
 * predictor, and the addresses in the store buffer. */
class Surroundings
{
  public:
    Surroundings(const BranchPredictor::Shape &shape,
                 const CoreTiming::Wiring &wiring)
        : port(wiring.port), lineBytes(port.lineBytes()),
          accesses(wiring.accesses), predictor(shape, wiring.mispredictions)
    {}

    /** `base` is added to the question's start. */
    Word answer(const Question &asked, Cycle base)
    {
        const Cycle start = base + asked.start;
        switch (asked.kind) {
        case Question::Kind::Fetch:
            return port.fetch(VirtAddr{asked.address}, asked.frame, start) -
                   start;
        case Question::Kind::Locate: return locate(asked, start);
        case Question::Kind::Overlap: return overlap(asked.detail);
        case Question::Kind::Send:
            return port.access(
                       PhysAddr{asked.detail ? found.end - 1 : found.begin},
                       asked.store, start, asked.address) -
                   start;
        default: return turn(asked);
        }
    }

    MemoryPort port;
    const Word lineBytes;
    /** Of the slice in hand. */
    Word nextPc = 0;

  private:
    struct Bytes
    {
        Word begin, end;
    };

    static Word join(bool first, bool second, Word number)
    {
        return number << 2 | Word{second} << 1 | Word{first};
    }

    Word locate(const Question &asked, Cycle start)
    {
        const DataAccess *access = accesses.find(asked.access);
        if (!access)
            return 0;
        found.begin = raw(access->phys) + asked.offset;
        found.end = found.begin + asked.size;
        if (asked.detail)
            stores[++newest % stores.size()] = found;
        return join(true, (found.begin ^ (found.end - 1)) >= lineBytes,
                    port.translate(*access, asked.store, start) - start);
    }

    Word overlap(unsigned ages) const
    {
        for (; ages; ages &= ages - 1) {
            const unsigned age = __builtin_ctz(ages);
            const Bytes &store = stores[(newest - age) % stores.size()];
            if (found.begin < store.end && store.begin < found.end)
                return join(
                    true, found.begin >= store.begin && found.end <= store.end,
                    age);
        }
        return 0;
    }

    Word turn(const Question &asked)
    {
        const Word fall_through = asked.address + asked.size;
        const Word predicted =
            predictor.resolve(static_cast<Branch>(asked.detail), asked.store,
                              asked.address, fall_through, nextPc);
        const bool taken = predicted != fall_through,
                   wrong = predicted != nextPc;
        return join(taken, wrong, taken && wrong ? predicted : 0);
    }

    const Accesses &accesses;
    BranchPredictor predictor;
    Bytes found{};
    std::array<Bytes, 8> stores{};
    Word newest = 0;
    static_assert(InOrderShape::StoreBuffer <= 8);
};

/** Whom a pipeline asks. */
class Informant
{
  public:
    virtual ~Informant() = default;
    virtual Word ask(const Question &question) = 0;
};

} // namespace xpc

#endif // XPC_EMBEDDED_TIMING_IN_ORDER_SURROUNDINGS_HH
