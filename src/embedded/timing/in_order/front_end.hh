#ifndef XPC_EMBEDDED_TIMING_IN_ORDER_FRONT_END_HH
#define XPC_EMBEDDED_TIMING_IN_ORDER_FRONT_END_HH

#include "embedded/timing/in_order/packing.hh"
#include "embedded/timing/in_order/surroundings.hh"

namespace xpc
{

/**
 * Minor's Fetch1, Fetch2 and Decode. One line is fetched at a time, into a
 * buffer of two. The later stages pass on packets of up to two, one a cycle,
 * into buffers that count packets.
 */
class FrontEnd
{
  public:
    FrontEnd(Informant &informant, const MemoryPort &port)
        : informant(informant), lineBytes(port.lineBytes()),
          hitCycles(port.fetchHitCycles())
    {}

    /** An instruction goes through Fetch2. */
    void fetch(Word pc, PhysAddr physical, unsigned length)
    {
        next = pc + length;
        if (next - 1 - line >= lineBytes)
            enterLines(pc, physical);
        fetched.add(
            lineArrival,
            decodedAt[(fetched.count + 1 - InOrderShape::DecodeBuffer) %
                      Kept]);
    }

    /** One of its micro-ops goes through Decode. Returns when it could issue.
     */
    Cycle decode()
    {
        decoded.add(
            fetched.time + 1,
            issuedAt[(decoded.count + 1 - InOrderShape::ExecuteBuffer) %
                     Kept]);
        decodedAt[fetched.count % Kept] = decoded.time;
        return decoded.time + 1;
    }

    void issued(Cycle time) { issuedAt[decoded.count % Kept] = time; }

    /** Fetch2 has predicted that the latest instruction is a taken branch. */
    void turn() { changeStream(fetched.time + 1, fetched.time); }
    /** It goes there first, wrongly. */
    void stray(Word target);
    /** Execute has sent it elsewhere, in this cycle. */
    void redirect(Cycle time);
    /** After that, fetch nothing before this time. */
    void hold(Cycle until) { fetchFree = std::max(fetchFree, until); }

    /** Returns a time before which nothing more can issue. */
    Cycle transfer(Packing &packing);

  private:
    static constexpr unsigned Kept = 16;
    static constexpr unsigned Buffered =
        InOrderShape::DecodeBuffer + InOrderShape::ExecuteBuffer;
    static constexpr Word NoLine = Word{1} << 63;

    /** The packet that a stage is filling. */
    struct Packet
    {
        Cycle time = 0;
        Word count = 0;
        bool full = true;

        /** To this packet, or else to a new one once there is room. */
        void add(Cycle arrival, Cycle room)
        {
            if (full || arrival > time)
                begin(std::max(arrival, room));
            else
                full = true;
        }

        void begin(Cycle earliest)
        {
            time = std::max(earliest, time + 1);
            ++count;
            full = false;
        }
    };

    void enterLines(Word pc, PhysAddr physical);
    void enterLine(Word address, PhysAddr physical);
    void fetchLine(Word address, PhysAddr physical, Cycle start);
    /** Fetch1 hears of it at `heard`. Until then it goes on to the next lines,
     * of which the second needs the current one's place. */
    void changeStream(Cycle heard, Cycle consumed);

    Informant &informant;
    const Word lineBytes;
    const Cycle hitCycles;
    /** The current line, and the address after the latest instruction. */
    Word line = NoLine, next = 0;
    PhysAddr frame{};
    Cycle lineArrival = 0;
    /** When Fetch1 is free, and when there is room for what it fetches next.
     */
    Cycle fetchFree = 0, roomAt = 0;
    Packet fetched, decoded;
    /** By packet: when the next stage took the last of it. */
    std::array<Cycle, Kept> decodedAt{}, issuedAt{};
};

} // namespace xpc

#endif // XPC_EMBEDDED_TIMING_IN_ORDER_FRONT_END_HH
