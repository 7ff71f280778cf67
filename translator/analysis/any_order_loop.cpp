#include "analysis/any_order_loop.h"

#include "analysis/dominators.h"

namespace cudafy::ir {

std::optional<AnyOrderLoop> find_any_order_loop(const Function& function) {
    for (Block* header : function.blocks) {
        const Exit& exit = header->exit;
        if (exit.kind != ExitKind::Branch || header->statements.empty()) {
            continue;
        }
        const Statement& test = header->statements.back();
        if (!test.assigns() || !test.value->is(Intrinsic::HasRound) || !exit.value->is_get(test.variable)) {
            continue;
        }
        AnyOrderLoop loop{header, test.value->operands[0], test.value->operands[1], {}, exit.targets[1]};
        const Dominators dominators(function);
        std::ranges::copy_if(function.blocks, std::back_inserter(loop.body),
                             [&](const Block* block) { return dominators.dominates(exit.targets[0], block); });
        return loop;
    }
    return std::nullopt;
}

} // namespace cudafy::ir
