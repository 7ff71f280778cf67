#include "analysis/counted_loops.h"
#include "lower/passes.h"

namespace cudafy::passes {
namespace {

using namespace ir;

bool cannot_overflow(const CountedLoop& loop) {
    const std::int64_t by = loop.step->op == Op::Add ? loop.step->operands[1]->bits : -loop.step->operands[1]->bits;
    if ((by == 1 && loop.test == Op::Less) || (by == -1 && loop.test == Op::Greater)) {
        return true;
    }
    const bool nears_bound = by > 0 ? loop.test == Op::Less || loop.test == Op::LessOrEqual
                                    : loop.test == Op::Greater || loop.test == Op::GreaterOrEqual;
    return nears_bound && loop.bound->is_constant() && loop.bound->bits + by >= INT32_MIN &&
           loop.bound->bits + by <= INT32_MAX;
}

} // namespace

void mark_counters(Program&, Function& function) {
    for (const CountedLoop& loop : find_counted_loops(function)) {
        loop.step->cannot_wrap |=
            loop.counter->type == int_type() && loop.step->operands[1]->is_constant() && cannot_overflow(loop);
    }
}

} // namespace cudafy::passes
