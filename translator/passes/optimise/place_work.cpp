#include "analysis/independence.h"
#include "ir/effects.h"
#include "lower/passes.h"
#include "manifest/fault_record.h"
#include "optimise/editor.h"
#include "optimise/passes.h"

#include <unordered_set>

namespace cudafy::passes {
namespace {

using namespace ir;

class Placer {
public:
    Placer(Program& program, Function& function)
        : function_(function), plan_(*function.plan), maths_(plan_.maths), editor_(program, function) {}

    // Only the threads of one block are merged.
    void within_blocks() {
        for (std::uint32_t axis = 0; axis < 2; ++axis) {
            plan_.work[axis] = maths_.block(axis);
            plan_.require(maths_.constant_of(plan_.work[axis]) == plan_.recipe.lanes[axis] * plan_.recipe.block[axis]
                              ? always
                              : never);
            replace(on_axis(Intrinsic::ThreadIdxX, axis), [&] { return work(axis); });
        }
        name_threads([&](std::uint32_t axis) {
            return editor_.binary(Op::Add,
                                  editor_.binary(Op::Multiply, editor_.index(Intrinsic::BlockIdxX, axis), block(axis)),
                                  work(axis));
        });
    }

    // Blocks mean nothing, so the work is the whole grid.
    void across_blocks(Ranges& ranges) {
        const std::array uses{uses_axis(0), uses_axis(1)};
        const std::array sums{find_sums(ranges, 0), find_sums(ranges, 1)};
        for (std::uint32_t axis = 0; axis < 2; ++axis) {
            rewrite(function_, [&](Expr* node) {
                return sums[axis].contains(node) ? editor_.convert(node->type, work(axis)) : node;
            });
        }
        simplify(editor_.program(), function_);
        for (std::uint32_t axis = 0; axis < 2; ++axis) {
            const bool is_one_block = maths_.constant_of(maths_.grid(axis)) == 1;
            replace(on_axis(Intrinsic::ThreadIdxX, axis),
                    [&] { return is_one_block ? work(axis) : part(Op::Remainder, axis); });
            replace(on_axis(Intrinsic::BlockIdxX, axis), [&] { return part(Op::Divide, axis); });
            replace(on_axis(Intrinsic::BlockDimX, axis), [&] { return block(axis); });
            replace(on_axis(Intrinsic::GridDimX, axis), [&] { return editor_.launch_value(maths_.grid(axis)); });
        }
        name_threads([&](std::uint32_t axis) { return uses[axis] ? work(axis) : editor_.integer(0); });
        for (std::uint32_t axis = 0; axis < 2; ++axis) {
            const Formula extent = maths_.multiply(maths_.grid(axis), maths_.block(axis));
            plan_.require(uses[axis] ? always : maths_.at_most(extent, 1));
            plan_.extent[axis] = uses[axis] ? extent : maths_.constant(1);
            if (!plan_.recipe.spreads) {
                editor_.limit_work(axis, plan_.extent[axis]);
            }
        }
    }

private:
    Expr* work(std::uint32_t axis) { return editor_.index(Intrinsic::WorkX, axis); }
    Expr* block(std::uint32_t axis) { return editor_.launch_value(maths_.block(axis)); }
    Expr* part(Op op, std::uint32_t axis) { return editor_.binary(op, work(axis), block(axis)); }

    bool uses_axis(std::uint32_t axis) const {
        return has_node(function_, [&](const Expr& node) {
            return node.is(on_axis(Intrinsic::ThreadIdxX, axis)) || node.is(on_axis(Intrinsic::BlockIdxX, axis));
        });
    }

    // The nodes that give `blockIdx * blockDim + threadIdx`.
    std::unordered_set<const Expr*> find_sums(Ranges& ranges, std::uint32_t axis) {
        const Polynomial sum =
            ranges.index(on_axis(Intrinsic::BlockIdxX, axis)).value * Polynomial(maths_.block(axis), maths_) +
            ranges.index(on_axis(Intrinsic::ThreadIdxX, axis)).value;
        std::unordered_set<const Expr*> found;
        for_each_node(function_, [&](const Expr& node) {
            const Integer& value = ranges.value_of(node).integer;
            if (node.op == Op::Add && node.type->is_integer() && node.type->size >= 4 && value.value == sum &&
                sum != 0 && is_removable(node) && plan_.assume(ranges.bounds.get(value.validity))) {
                found.insert(&node);
            }
        });
        return found;
    }

    void replace(Intrinsic which, const std::function<Expr*()>& make) {
        rewrite(function_, [&](Expr* node) { return node->is(which) ? make() : node; });
    }

    // A fault is to name the launch's own thread, unless it names a loop's round.
    void name_threads(const std::function<Expr*(std::uint32_t)>& place) {
        if (!has_node(function_, [](const Expr& node) { return node.is(Intrinsic::EnterRound); })) {
            const Formula rank = maths_.negate(
                maths_.add(maths_.block(0), maths_.multiply(maths_.block(1), maths_.constant(block_rank_unit))));
            std::vector<Statement>& first = function_.blocks.front()->statements;
            first.insert(first.begin(), {.value = editor_.intrinsic(Intrinsic::EnterRound, void_type(),
                                                                    {editor_.launch_value(rank), place(0), place(1)})});
        }
    }

    Function& function_;
    Plan& plan_;
    LaunchMaths& maths_;
    Editor editor_;
};

} // namespace

void place_work(Program& program, Function& function) {
    if (!is_reshaped(function)) {
        return;
    }
    Plan& plan = *function.plan;
    const std::unique_ptr<Ranges> ranges = Ranges::of(function, plan);
    const auto is_shared = [](const Expr& node) {
        return node.op == Op::GlobalAddress && node.global->storage == Storage::Shared;
    };
    if (!ranges || !plan.kind.facts.no_overlap || must_keep_its_threads(function) ||
        (has_barriers(function) ? plan.recipe.spreads || plan.recipe.privatises : has_node(function, is_shared))) {
        return plan.give_up();
    }
    has_barriers(function) ? Placer(program, function).within_blocks()
                           : Placer(program, function).across_blocks(*ranges);
    simplify(program, function);
}

} // namespace cudafy::passes
