#include "optimise/batches.h"

#include "analysis/liveness.h"
#include "analysis/points_to.h"
#include "analysis/weight.h"
#include "ir/copier.h"
#include "ir/plan.h"

namespace cudafy::passes {
namespace {

using namespace ir;

// A larger body has enough work of its own to cover a load, and its copies would cost registers.
constexpr int max_weight = 176;
constexpr int max_light_weight = 48;
// Each plan looks at the whole function.
constexpr std::size_t most_blocks = 200;

// Whether it leaves only by its test, or by ending the thread.
bool has_one_way_out(const CountedLoop& loop) {
    return std::ranges::all_of(std::span(loop.blocks).subspan(1), [&](const Block* block) {
        return std::ranges::all_of(block->exit.targets, [&](const Block* target) {
            return std::ranges::count(loop.blocks, target) != 0 ||
                   (target->statements.empty() && target->exit.targets.empty());
        });
    });
}

// Those that may have to wait for global memory.
int count_loads(const CountedLoop& loop, PointsTo& points_to) {
    int loads = 0;
    const auto count = [&](const Expr& node) {
        loads += (node.op == Op::Load && points_to.space_of(*node.operands[0]) == AddressSpace::Any) ||
                 (node.op == Op::Call && !node.function->accesses->read.empty());
    };
    for (Block* block : loop.blocks) {
        for_each_tree(*block, [&](const Expr* tree) { for_each_node(*tree, count); });
    }
    return loads;
}

std::optional<Batching> plan_batch(Builder& build, const Function& function, const CountedLoop& loop,
                                   PointsTo& points_to) {
    if (loop.test != Op::Less || loop.counter->type->size < 4 || loop.step->op != Op::Add) {
        return std::nullopt;
    }
    const std::optional<int> test = straight_weight(std::span(loop.blocks).first(1), max_weight);
    const std::optional<int> body = straight_weight(std::span(loop.blocks).subspan(1), max_weight - test.value_or(0));
    const int loads = test && body && has_one_way_out(loop) ? count_loads(loop, points_to) : 0;
    Expr* step = loads != 0 ? invariant_form(build, function, loop, *loop.step->operands[1]) : nullptr;
    Expr* bound = step ? invariant_form(build, function, loop, *loop.bound, {.may_load = only_reads(loop)}) : nullptr;
    if (!bound) {
        return std::nullopt;
    }
    return Batching{loop, step, bound, loads == 1 && *test + *body <= max_light_weight ? 8 : 4,
                    private_variables(function, loop.blocks)};
}

// Whether a whole batch of rounds is left, none of them after a wrap.
Expr* has_rounds(Builder& build, const Batching& plan) {
    Variable* counter = plan.loop.counter;
    const bool is_narrow = counter->type->size == 4;
    const Type* type = integer_type(8, is_narrow);
    const auto wide = [&](const Expr* value) { return build.convert(type, build.clone(value)); };
    Expr* later_rounds = build.constant(type, plan.rounds - 1);
    Expr* rises = build.binary(Op::Greater, build.clone(plan.step), build.zero(counter->type));
    if (is_narrow) {
        Expr* stride = build.binary(Op::Multiply, wide(plan.step), later_rounds);
        Expr* last = build.binary(Op::Add, wide(build.get(counter)), stride);
        stride->cannot_wrap = last->cannot_wrap = true;
        return build.binary(Op::AndAlso, rises, build.binary(Op::Less, last, wide(plan.bound)));
    }
    Expr* distance = build.binary(Op::Subtract, wide(plan.bound), wide(build.get(counter)));
    Expr* room = build.binary(Op::Divide, build.binary(Op::Subtract, distance, build.constant(type, 1)), later_rounds);
    Expr* runs = build.binary(Op::AndAlso, rises, build.binary(Op::Less, build.get(counter), build.clone(plan.bound)));
    return build.binary(Op::AndAlso, runs, build.binary(Op::LessOrEqual, wide(plan.step), room));
}

} // namespace

std::vector<Batching> plan_batches(Builder& build, const Function& function) {
    std::vector<Batching> plans;
    if (function.blocks.size() > most_blocks) {
        return plans;
    }
    std::optional<PointsTo> points_to;
    for (const CountedLoop& loop : find_counted_loops(function)) {
        if (std::optional<Batching> found =
                plan_batch(build, function, loop, points_to ? *points_to : points_to.emplace(function))) {
            plans.push_back(std::move(*found));
        }
    }
    return plans;
}

Batch make_batch(Builder& build, Function& function, const Batching& plan) {
    const std::vector<Block*>& blocks = plan.loop.blocks;
    Block* header = blocks.front();
    std::vector<Block*> outside;
    std::ranges::copy_if(function.blocks, std::back_inserter(outside),
                         [&](const Block* block) { return std::ranges::count(blocks, block) == 0; });
    function.plan->has_batches = true;
    Batch batch{build.program().new_block(function, header->order)};
    redirect(outside, header, batch.test);
    Block* next = batch.test;
    for (std::int64_t round = 0; round < plan.rounds; ++round) {
        Copier copier(build.program(), function, function);
        for (const Variable* variable : plan.own) {
            copier.duplicate(variable);
        }
        const std::vector<Block*>& copy = *batch.rounds.insert(batch.rounds.begin(), copier.copy(blocks));
        redirect(copy, copy.front(), next);
        next = copy.front();
        next->unrolling = 0;
        next->exit = jump_to(next->exit.targets[std::ranges::count(blocks, header->exit.targets[0]) != 0 ? 0 : 1],
                             next->exit.location);
    }
    batch.test->exit = {ExitKind::Branch, has_rounds(build, plan), {next, header}, nullptr, header->exit.location};
    return batch;
}

} // namespace cudafy::passes
