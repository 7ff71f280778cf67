#include "analysis/coverage.h"
#include "ir/call_graph.h"
#include "ir/copier.h"
#include "ir/effects.h"
#include "optimise/passes.h"

namespace cudafy::passes {
namespace {

using namespace ir;

// The first element and the last. They are unknown if any access may lead anywhere.
std::pair<Formula, Formula> find_ends(Ranges& ranges, const Variable* array) {
    LaunchMaths& maths = ranges.maths;
    const Formula none = maths.constant(INT32_MIN);
    std::array greatest{none, none};
    for (const Access& access : ranges.accesses) {
        for (std::size_t end = 0; access.pointer.variable == array && end < 2; ++end) {
            const Integer& offset = access.pointer.offset;
            const Formula most =
                access.escapes
                    ? never
                    : maths.when(ranges.bounds.get(offset.validity),
                                 ranges.bounds.most(end == 0 ? -offset.value : offset.value, access.context));
            greatest[end] = maths.greatest(
                greatest[end], maths.least(most, maths.when(ranges.bounds.is_unreachable(access.context), none)));
        }
    }
    return {maths.negate(greatest[0]), greatest[1]};
}

// The condition that all of its checks pass.
Formula cannot_fail(Program& program, Function& variant) {
    Function& proved = *clone_function(program, variant);
    proved.plan = std::make_shared<Plan>(*variant.plan);
    prove_checks(program, proved);
    variant.plan->maths = proved.plan->maths;
    const bool may_fail = (effects_of(proved) & (effect::faults | effect::bad_index)) != 0 ||
                          std::ranges::any_of(reachable_from(&proved), &Function::is_recursive);
    return may_fail ? never : proved.plan->guard;
}

} // namespace

void find_reach(Program& program, Function& function) {
    Function* loop = function.plain;
    if (!loop || loop->variants.front() != &function || !loop->info || loop->info->lambdas.empty()) {
        return;
    }
    const std::unique_ptr<Ranges> ranges = Ranges::of(function, *function.plan);
    if (!ranges) {
        return;
    }
    LaunchMaths& maths = ranges->maths;
    Coverage coverage(function, *ranges);
    std::vector<Formula> results{coverage.iterations()};
    std::optional<Formula> is_safe;
    for (const Variable* parameter : function.parameters) {
        if (parameter->is_array) {
            const auto [first, last] = find_ends(*ranges, parameter);
            Formula is_covered = coverage.writes_a_run(parameter, maths.add(maths.add(last, maths.negate(first)), 1));
            if (is_covered != never) {
                is_covered =
                    maths.both(is_covered, is_safe ? *is_safe : is_safe.emplace(cannot_fail(program, function)));
            }
            results.insert(results.end(), {first, last, is_covered});
        }
    }
    loop->info->reach = maths.extract(results);
}

} // namespace cudafy::passes
