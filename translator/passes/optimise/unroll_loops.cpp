#include "lower/passes.h"
#include "optimise/batches.h"
#include "optimise/editor.h"
#include "optimise/passes.h"

namespace cudafy::passes {

using namespace ir;

void unroll_loops(Program& program, Function& function) {
    if (!is_planned(function) || is_reshaped(function) || !function.plan->kind.facts.no_overlap) {
        return;
    }
    Builder build(program);
    bool changed = false;
    for (const Batching& plan : plan_batches(build, function)) {
        // nvcc unrolls by itself the loops whose rounds it can count.
        const Expr& step = *plan.loop.step;
        if (plan.loop.blocks.front()->unrolling == 0 && !(step.cannot_wrap && step.operands[1]->is_constant()) &&
            !step.operands[1]->is_constant(1)) {
            make_batch(build, function, plan);
            changed = true;
        }
    }
    if (changed) {
        simplify_flow(program, function);
    }
}

} // namespace cudafy::passes
