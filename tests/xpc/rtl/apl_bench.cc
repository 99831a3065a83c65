// Random fills, grants and evictions, with a look-up in every cycle.

#include "bench.hh"
#include "mem/xpc_engine/units/codoms/apl_cache.hh"

namespace xpc
{

namespace
{

class AplBench final : public Bench
{
  public:
    AplBench(const std::string &name, Pins &pins)
        : Bench(name, pins), model(pins.at("Entries"))
    {}

    bool edge() override
    {
        const auto from = static_cast<Tag>(pins["from"]);
        const auto to = static_cast<Tag>(pins["to"]);
        const auto slot = model.slotOf(from);
        expect("from_missing", pins["from_missing"], !slot);
        expect("to_missing", pins["to_missing"], !model.slotOf(to));
        if (slot && model.slotOf(to)) {
            expect("from_slot", pins["from_slot"], *slot);
            expect("right", pins["right"], raw(model.right(from, to)));
            ++tallies["right " + std::to_string(pins["right"])];
        }
        if (pins["fill"])
            model.fill(pins["filled_slot"], from);
        if (pins["grant"])
            model.grant(from, to, static_cast<Right>(pins["granted"]));
        if (pins["evict"])
            model.evict(from);
        if (pins["clear"])
            model.clear();

        const Word action = below(100), slots = pins["Entries"] > 4 ? 8 : 4;
        pins["fill"] = action < 10;
        pins["evict"] = action == 10;
        pins["grant"] = action >= 60;
        pins["clear"] = below(1000) == 0;
        pins["filled_slot"] = below(slots);
        pins["granted"] = below(4);
        for (const char *pin : {"from", "to"})
            pins[pin] = oneOf({0, 1, 2, 3, 0x100, 0x8001, 0xffff});
        return ++tallies["cycles"] < 50000;
    }

  private:
    AplCache model;
};

} // anonymous namespace

std::unique_ptr<Bench>
makeAplBench(const std::string &name, Pins &pins)
{
    return std::make_unique<AplBench>(name, pins);
}

} // namespace xpc
