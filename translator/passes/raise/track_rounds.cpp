#include "ir/call_graph.h"
#include "raise/passes.h"

#include <algorithm>

namespace cudafy::passes {
namespace {

using namespace ir;

bool enters_round(const Function* function) {
    return has_node(*function, [](const Expr& node) { return node.is(Intrinsic::EnterRound); });
}

bool needs_round(const Function& function) {
    return std::ranges::any_of(function.blocks, [](const Block* block) { return block->exit.site != nullptr; }) ||
           has_node(function, [](const Expr& node) {
               // A recursive function can run out of stack, and may not have been looked at yet.
               return node.site || node.is(Intrinsic::EnterRound) ||
                      (node.op == Op::Call && (node.function->knows_round || node.function->is_recursive));
           });
}

} // namespace

void track_rounds(Program& program) {
    std::vector<Function*> loops;
    std::ranges::copy_if(program.functions, std::back_inserter(loops), [](Function* function) {
        return function->is_kernel && std::ranges::any_of(reachable_from(function), enters_round);
    });
    for (Function* function : reachable_from(loops)) {
        function->knows_round = needs_round(*function);
    }
}

} // namespace cudafy::passes
