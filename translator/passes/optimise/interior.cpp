#include "optimise/interior.h"

#include "analysis/ranges.h"
#include "ir/effects.h"
#include "lower/passes.h"
#include "optimise/editor.h"

namespace cudafy::passes {
namespace {

using namespace ir;

// A clamp takes two, and an index may be clamped again.
constexpr int most_passes = 4;

class Narrower {
public:
    Narrower(Ranges& ranges, Plan& plan, Interior& interior)
        : ranges_(ranges), plan_(plan), maths_(plan.maths), interior_(interior) {}

    // Whether the condition is so in most of the work, which the interior is then cut down to.
    bool decides(const Condition& condition, bool truth, const Context* context) {
        Interior narrowed = interior_;
        const Formula proof = ranges_.integers.shows(condition, truth, context, [&](const Polynomial& value) {
            const Formula everywhere = ranges_.bounds.is_not_negative(value, context);
            return everywhere == always || narrow(narrowed, value, context) ? always : never;
        });
        if (!plan_.assume(proof)) {
            return false;
        }
        interior_ = narrowed;
        return true;
    }

private:
    // To where the value is not negative.
    bool narrow(Interior& interior, const Polynomial& value, const Context* context) {
        for (std::uint32_t axis = 0; axis < interior.size(); ++axis) {
            const Symbol work = ranges_.index(on_axis(Intrinsic::WorkX, axis)).value.top();
            const std::int64_t slope = work == Symbol::None ? 0 : value.coefficient_of(work).constant().value_or(0);
            if (slope == 0) {
                continue;
            }
            const Formula room =
                maths_.divide(ranges_.bounds.least(value.without(work), context), maths_.constant(std::abs(slope)));
            const Formula end = slope > 0 ? maths_.negate(room) : room;
            const std::int64_t quarter = maths_.in_sample(plan_.extent[axis]) / 4;
            const Formula is_near_edge = slope > 0 ? maths_.at_most(end, quarter) : maths_.at_least(end, 2 * quarter);
            if (maths_.has_sample() ? !maths_.is_likely(is_near_edge) : end == never) {
                return false;
            }
            // An end that cannot be worked out leaves no interior.
            Formula& known = interior[axis][slope > 0 ? 0 : 1];
            known = slope > 0
                        ? maths_.greatest(known, maths_.least(end, maths_.constant(INT32_MAX)))
                        : maths_.least(known, maths_.negate(maths_.least(maths_.negate(end), maths_.constant(1))));
            return true;
        }
        return false;
    }

    Ranges& ranges_;
    Plan& plan_;
    LaunchMaths& maths_;
    Interior& interior_;
};

bool narrow_once(Function& function, Interior& interior) {
    const std::unique_ptr<Ranges> ranges = Ranges::of(function, *function.plan);
    if (!ranges) {
        return false;
    }
    Narrower narrower(*ranges, *function.plan, interior);
    const bool has_sample = function.plan->maths.has_sample();
    std::vector<std::pair<Block*, Block*>> branches;
    for (Block* block : function.blocks) {
        const Exit& exit = block->exit;
        for (std::size_t way = 0; exit.kind == ExitKind::Branch && way < 2; ++way) {
            const bool is_sought = has_sample ? !only_ends(exit.targets[way]) : only_ends(exit.targets[1 - way]);
            if (is_sought &&
                narrower.decides(*ranges->value_of(*exit.value).condition, way == 0, ranges->context_after(block))) {
                branches.emplace_back(block, exit.targets[way]);
                break;
            }
        }
    }
    std::map<const Expr*, Expr*> extremes;
    for_each_node(function, [&](const Expr& node) {
        if (!has_sample || !(node.is(Intrinsic::Min) || node.is(Intrinsic::Max)) || !is_removable(node)) {
            return;
        }
        for (const std::size_t kept : {0, 1}) {
            const Condition wins{node.is(Intrinsic::Min) ? Op::LessOrEqual : Op::GreaterOrEqual,
                                 ranges->value_of(*node.operands[kept]).integer,
                                 ranges->value_of(*node.operands[1 - kept]).integer};
            if (!extremes.contains(&node) && narrower.decides(wins, true, ranges->context_of(node))) {
                extremes[&node] = node.operands[kept];
            }
        }
    });
    for (const auto& [block, target] : branches) {
        block->exit.targets = {target, target};
    }
    rewrite(function, [&](Expr* node) { return extremes.contains(node) ? extremes[node] : node; });
    return !branches.empty() || !extremes.empty();
}

} // namespace

bool only_ends(const Block* block) {
    return block->exit.kind == ExitKind::Return &&
           std::ranges::all_of(block->statements,
                               [](const Statement& statement) { return statement.value->is(Intrinsic::NoteFault); });
}

Interior keep_to_interior(Program& program, Function& function) {
    Plan& plan = *function.plan;
    Interior interior{
        {{Formula::Zero, plan.maths.add(plan.work[0], -1)}, {Formula::Zero, plan.maths.add(plan.work[1], -1)}}};
    for (int pass = 0; pass < most_passes && narrow_once(function, interior); ++pass) {
        simplify(program, function);
    }
    return interior;
}

} // namespace cudafy::passes
