// The embedded simulator's pipelines and predictors. Each test checks a
// formula.

#include <gtest/gtest.h>

#include <random>

#include "embedded/timing/in_order/pipeline.hh"
#include "timed_core.hh"

namespace xpc
{

namespace
{

Settings::Values
o3With(Settings::Values changed = {})
{
    changed["cpu"] = "o3";
    return changed;
}

TEST(InOrder, AChainTakesItsLatencyAndIndependentWorkItsOccupancy)
{
    const auto timing = InOrderShape::of("hpi").timings[raw(Work::Multiply)];
    EXPECT_EQ(Core().each({Work::Multiply, {1}, {1}}), timing.latency);
    EXPECT_EQ(Core().each({Work::Multiply, {1}, {2}}), timing.occupancy);
}

TEST(AnyCore, AChainOfLoadsFollowsTheCachesLatencyAndAUnitsDelay)
{
    for (const char *cpu : {"hpi", "o3"}) {
        const auto chain = [&](const char *latency, std::uint16_t delay) {
            const DataAccess access{VirtAddr{raw(Line)}, Line, true, delay};
            return Core({{"l1d.latency", latency}, {"cpu", cpu}})
                .each({Work::Load, {1}, {1}, 8}, &access);
        };
        EXPECT_EQ(chain("12", 0) - chain("8", 0), 4) << cpu;
        EXPECT_EQ(chain("8", 5) - chain("8", 0), 5) << cpu;
    }
}

/** The pipeline with no memo before it. */
struct Unremembered : Informant
{
    explicit Unremembered(Core &core)
        : surroundings(core.description.predictor, core.wiring),
          pipeline(std::get<InOrderShape>(core.description.shape), *this,
                   core.port)
    {}

    Word ask(const Question &question) override
    {
        return surroundings.answer(question, 0);
    }

    Surroundings surroundings;
    Pipeline pipeline;
};

/** Passages of up to eight instructions, each of which ends in a branch. */
std::vector<std::vector<Placed>>
randomPassages(Core &core, std::mt19937 &random)
{
    constexpr std::array Works{Work::Alu,      Work::Alu,   Work::Load,
                               Work::Load,     Work::Store, Work::Float,
                               Work::Multiply, Work::Divide};
    std::vector<std::vector<Placed>> passages(6);
    Word pc = raw(Line);
    for (std::vector<Placed> &passage : passages) {
        for (Word left = 1 + random() % 8; left-- > 0; pc += 4) {
            const auto some = [&] {
                return static_cast<unsigned>(random() % 5);
            };
            const MicroOp op{left ? Works[random() % Works.size()] : Work::Alu,
                             {some(), some()},
                             {some()},
                             8};
            passage.push_back(
                core.place(pc, op, left ? Branch::None : Branch::Conditional));
            passage.back().firstAccess = passage.size() - 1;
        }
    }
    return passages;
}

TEST(InOrder, TheMemoChangesNoTime)
{
    for (unsigned seed = 0; seed < 24; ++seed) {
        // Many cores leave each a small memo, which fills and starts again.
        const Settings::Values settings{
            {"cpu", std::array{"hpi", "minor", "rocket"}[seed % 3]},
            {"cores", seed % 2 ? "1" : "32"},
            {"tlb.model", "1"}};
        Core core(settings), twin(settings);
        Unremembered plain(twin);
        std::mt19937 random(seed);
        const auto passages = randomPassages(core, random);
        for (Word step = 0, at = 0; step < 4000; ++step) {
            const std::vector<Placed> &passage = passages[at];
            for (const Placed &inst : passage) {
                const Word address =
                    0x20000 + 4 * (random() % (random() % 32 ? 24 : 4096));
                for (Core *each : {&core, &twin})
                    each->accesses.note(
                        inst.firstAccess,
                        {VirtAddr{address}, PhysAddr{address}, true});
            }
            at = (random() % 8 ? at + 1 : random()) % passages.size();
            const Slice slice{passage.data(), &passage.back(),
                              passages[at][0].pc};
            core.timing->run(slice);
            plain.surroundings.nextPc = slice.next;
            plain.pipeline.run(slice);
            core.accesses.clear();
            twin.accesses.clear();
            ASSERT_EQ(core.timing->now(), plain.pipeline.now())
                << seed << " " << step;
            if (random() % 64 == 0) {
                const Cycle later = core.timing->now() + random() % 40;
                core.timing->idleUntil(later);
                plain.pipeline.idleUntil(later);
            }
        }
    }
}

TEST(OutOfOrder, IndependentWorkIsBoundByTheWidthOrTheUnits)
{
    const auto each = [](const char *width, const char *alus) {
        return Core(o3With({{"core.width", width}, {"core.alus", alus}}))
            .each({Work::Alu, {1}, {2}});
    };
    EXPECT_DOUBLE_EQ(each("4", "6"), 1.0 / 4);
    EXPECT_DOUBLE_EQ(each("4", "3"), 1.0 / 3);
    EXPECT_EQ(Core(o3With()).each({Work::Alu, {1}, {1}}), 1);
}

TEST(OutOfOrder, ADivisionKeepsItsUnit)
{
    Core core(o3With());
    const auto &shape = std::get<OutOfOrderShape>(core.description.shape);
    const auto &timing = shape.timings[raw(Work::Divide)];
    EXPECT_EQ(core.each({Work::Divide, {1}, {2}}) *
                  shape.units[raw(timing.pool)],
              timing.latency);
}

TEST(OutOfOrder, MissesOverlapOnlyWithinTheReorderBuffer)
{
    const auto takes = [](const char *entries, Word misses) {
        Core core(o3With({{"core.rob", entries}, {"memory.latency", "200"}}));
        core.timing->idleUntil(1000);
        for (Word i = 0; i < 64; ++i) {
            const Word address = 0x20000 + 2 * i;
            const DataAccess access{VirtAddr{address}, PhysAddr{address},
                                    true};
            const bool loads = i % 32 == 0 && i / 32 < misses;
            core.run(core.place(raw(Line) + 4 * (i % 16),
                                {loads ? Work::Load : Work::Alu, {1}, {2}, 8}),
                     &access);
        }
        return core.timing->now();
    };
    EXPECT_LT(takes("64", 2), takes("64", 1) + 50);
    EXPECT_GT(takes("16", 2), takes("16", 1) + 200);
}

TEST(OutOfOrder, EachStageOfTheFrontEndAddsACycleToAMisprediction)
{
    const auto takes = [](const char *stages) {
        Core core(o3With({{"core.front_end", stages}}));
        core.timing->idleUntil(1000);
        const Placed branch = core.place(raw(Line), {}, Branch::Conditional);
        core.run(core.place(raw(Line) + 60, {}));
        const Cycle start = core.timing->now();
        core.timing->run({&branch, &branch, raw(Line) + 32});
        core.run(core.place(raw(Line) + 32, {}));
        EXPECT_EQ(core.mispredictions, 1U);
        return core.timing->now() - start;
    };
    EXPECT_EQ(takes("11") - takes("4"), 7U);
}

TEST(Predictor, LearnsALoopAndPairsReturnsWithCalls)
{
    Core core;
    BranchPredictor predictor(core.description.predictor, core.mispredictions);
    Word guess = 0;
    for (int i = 0; i < 32; ++i)
        guess =
            predictor.resolve(Branch::Conditional, false, 0x140, 0x144, 0x100);
    EXPECT_EQ(guess, 0x100U);
    for (const Word call : {0x200, 0x300}) {
        predictor.resolve(Branch::Call, false, call, call + 4, 0x800);
        EXPECT_EQ(
            predictor.resolve(Branch::Return, true, 0x800, 0x804, call + 4),
            call + 4);
    }
}

TEST(Predictor, OnlyTageForeseesTheEndOfALongLoop)
{
    constexpr Word Trips = 40, Loops = 200;
    const auto missed = [](const char *name) {
        Core core(o3With({{"core.predictor", name}}));
        BranchPredictor predictor(core.description.predictor,
                                  core.mispredictions);
        for (Word i = 1; i <= 2 * Loops * Trips; ++i) {
            predictor.resolve(Branch::Conditional, false, 0x140, 0x144,
                              i % Trips ? 0x100 : 0x144);
            core.mispredictions *= i > Loops * Trips;
        }
        return core.mispredictions;
    };
    EXPECT_EQ(missed("local"), Loops);
    EXPECT_EQ(missed("tournament"), Loops);
    EXPECT_EQ(missed("tage"), 0U);
}

} // anonymous namespace

} // namespace xpc
