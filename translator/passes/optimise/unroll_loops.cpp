#include "analysis/counted_loops.h"
#include "analysis/liveness.h"
#include "analysis/points_to.h"
#include "analysis/weight.h"
#include "ir/copier.h"
#include "lower/passes.h"
#include "optimise/editor.h"
#include "optimise/passes.h"

namespace cudafy::passes {
namespace {

using namespace ir;

// A larger body has enough work of its own to cover a load, and its copies would cost registers.
constexpr int max_weight = 176;
constexpr int max_light_weight = 48;

// `for (; counter < bound; counter += step)`, where nothing else changes any of the three.
struct Batching {
    CountedLoop loop;
    Expr* step;
    Expr* bound;
    // How many to run between tests.
    std::int64_t rounds;
    std::vector<const Variable*> own;
};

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

// nvcc unrolls by itself the loops whose rounds it can count.
std::optional<Batching> plan(Builder& build, const Function& function, const CountedLoop& loop, PointsTo& points_to) {
    if (loop.test != Op::Less || loop.counter->type->size < 4 || loop.step->op != Op::Add || loop.blocks.front()->unrolling != 0 ||
        (loop.step->cannot_wrap && loop.step->operands[1]->is_constant()) || loop.step->operands[1]->is_constant(1)) {
        return std::nullopt;
    }
    const std::optional<int> test = straight_weight(std::span(loop.blocks).first(1), max_weight);
    const std::optional<int> body = straight_weight(std::span(loop.blocks).subspan(1), max_weight - test.value_or(0));
    const int loads = test && body && has_one_way_out(loop) ? count_loads(loop, points_to) : 0;
    Expr* step = loads != 0 ? invariant_form(build, function, loop, *loop.step->operands[1]) : nullptr;
    Expr* bound = step ? invariant_form(build, function, loop, *loop.bound) : nullptr;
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

// Puts a loop of whole batches before the loop itself, which runs the rest.
void unroll(Builder& build, Function& function, const Batching& plan) {
    const std::vector<Block*>& blocks = plan.loop.blocks;
    Block* header = blocks.front();
    std::vector<Block*> outside;
    std::ranges::copy_if(function.blocks, std::back_inserter(outside),
                         [&](const Block* block) { return std::ranges::count(blocks, block) == 0; });
    Block* test = build.program().new_block(function, header->order);
    redirect(outside, header, test);
    Block* next = test;
    for (std::int64_t round = 0; round < plan.rounds; ++round) {
        Copier copier(build.program(), function, function);
        for (const Variable* variable : plan.own) {
            copier.duplicate(variable);
        }
        const std::vector<Block*> copy = copier.copy(blocks);
        redirect(copy, copy.front(), next);
        next = copy.front();
        next->exit = jump_to(next->exit.targets[std::ranges::count(blocks, header->exit.targets[0]) != 0 ? 0 : 1],
                             next->exit.location);
    }
    test->exit = {ExitKind::Branch, has_rounds(build, plan), {next, header}, nullptr, header->exit.location};
}

} // namespace

void unroll_loops(Program& program, Function& function) {
    const bool applies = is_planned(function) && !is_reshaped(function) && function.plan->kind.facts.no_overlap;
    const auto loops = applies ? find_counted_loops(function) : std::vector<CountedLoop>();
    if (loops.empty()) {
        return;
    }
    Builder build(program);
    PointsTo points_to(function);
    // Only innermost loops qualify, so no plan spoils another.
    std::vector<Batching> plans;
    for (const CountedLoop& loop : loops) {
        if (std::optional<Batching> found = plan(build, function, loop, points_to)) {
            plans.push_back(std::move(*found));
        }
    }
    for (const Batching& found : plans) {
        unroll(build, function, found);
    }
    simplify_flow(program, function);
}

} // namespace cudafy::passes
