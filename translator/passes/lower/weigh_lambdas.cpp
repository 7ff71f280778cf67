#include "analysis/weight.h"
#include "ir/builder.h"
#include "lower/passes.h"

namespace cudafy::passes {

using namespace ir;

void weigh_lambdas(Program& program, Function& function) {
    bool changed = false;
    rewrite(function, [&](Expr* node) {
        if (!node->is(Intrinsic::IsLight)) {
            return node;
        }
        changed = true;
        const Expr& lambda = *node->operands[0];
        return Builder(program).boolean(lambda.op == Op::FunctionId && is_light(lambda.function->blocks));
    });
    if (changed) {
        simplify(program, function);
    }
}

} // namespace cudafy::passes
