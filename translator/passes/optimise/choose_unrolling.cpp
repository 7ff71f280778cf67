#include "analysis/independence.h"
#include "optimise/editor.h"
#include "optimise/passes.h"

#include <bit>

namespace cudafy::passes {
namespace {

using namespace ir;

constexpr std::uint64_t most_whole_rounds = 128;
constexpr std::uint64_t most_factor = 32;
constexpr std::uint64_t statements_of_a_routine = 100;

struct Body {
    // With each loop inside it unrolled.
    std::uint64_t statements = 0;
    bool loads = false;
    // It has a barrier, or a loop that stays one.
    bool is_long = false;
};

// On a GPU it is a long run of code with branches, written out at each use.
bool is_routine(const Expr& node) {
    using enum Intrinsic;
    const auto is_among = [&](std::initializer_list<Intrinsic> some) {
        return std::ranges::any_of(some, [&](Intrinsic which) { return node.is(which); });
    };
    return node.does(Action::Maths) &&
           !is_among({Floor, Ceiling, Truncate, Round, RoundAway, Abs, CopySign, FusedMultiplyAdd}) &&
           (node.type->size != sizeof(float) || !is_among({Sqrt, ReciprocalSqrt, Exp, Exp2, Exp10, Log, Log2, Log10}));
}

std::uint64_t statements_in(Block& block) {
    std::uint64_t statements = block.statements.size() + 1;
    for_each_tree(block, [&](const Expr* tree) {
        for_each_node(*tree, [&](const Expr& node) { statements += is_routine(node) ? statements_of_a_routine : 0; });
    });
    return statements;
}

} // namespace

void choose_unrolling(Program&, Function& function) {
    const bool chooses = is_planned(function) && function.plan->recipe.unrolling != 0;
    const std::unique_ptr<Ranges> ranges = chooses ? Ranges::of(function, *function.plan) : nullptr;
    if (!ranges) {
        return;
    }
    const Recipe& recipe = function.plan->recipe;
    std::map<const Block*, Body> bodies;
    for (const Access& access : ranges->accesses) {
        bodies[ranges->loops.innermost(access.block)].loads |= access.reads && !access.pointer.is_local();
    }
    // A header comes before all of its loop.
    for (auto at = function.blocks.rbegin(); at != function.blocks.rend(); ++at) {
        Block* block = *at;
        Body& body = bodies[ranges->loops.innermost(block)];
        body.statements += statements_in(*block) * recipe.lane_count();
        body.is_long |= has_barrier(block);
        if (!ranges->loops.is_header(block)) {
            continue;
        }
        const Block* latch = ranges->loops.latch(block);
        const Formula last =
            latch ? ranges->bounds.most(Polynomial(ranges->round_of(block)), ranges->context_after(latch)) : never;
        const auto rounds =
            static_cast<std::uint64_t>(std::max<std::int64_t>(ranges->maths.constant_of(last).value_or(INT32_MAX), 0)) +
            1;
        const bool is_whole =
            !body.is_long && rounds <= most_whole_rounds && rounds * body.statements <= recipe.unrolling;
        const std::uint64_t factor = std::bit_floor(
            std::clamp<std::uint64_t>(recipe.unrolling / 4 / body.statements, 1, std::min(rounds, most_factor)));
        block->unrolling = static_cast<std::uint32_t>(is_whole ? rounds : !body.is_long && body.loads ? factor : 0);
        Body& outer = bodies[ranges->loops.outer(block)];
        outer.statements += is_whole ? rounds * body.statements : 0;
        outer.loads |= body.loads;
        outer.is_long |= !is_whole;
    }
}

} // namespace cudafy::passes
