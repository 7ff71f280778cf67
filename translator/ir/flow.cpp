#include "ir/flow.h"

#include "support/stable_sort.h"

#include <algorithm>
#include <limits>

namespace cudafy::ir {

void order_blocks(Function& function) {
    constexpr std::uint32_t unseen = std::numeric_limits<std::uint32_t>::max();
    for (Block* block : function.blocks) {
        block->id = unseen;
        block->predecessors.clear();
    }
    // Going to the latest block first leaves the result in the source's order where the graph allows.
    std::vector<std::pair<Block*, bool>> stack{{function.blocks.front(), false}};
    std::vector<Block*> finished;
    while (!stack.empty()) {
        const auto [block, expanded] = stack.back();
        stack.pop_back();
        if (expanded) {
            finished.push_back(block);
        } else if (block->id == unseen) {
            block->id = 0;
            stack.emplace_back(block, true);
            const auto first = static_cast<std::ptrdiff_t>(stack.size());
            for (Block* target : block->exit.targets) {
                stack.emplace_back(target, false);
            }
            if (block->handler) {
                stack.emplace_back(block->handler, false);
            }
            if (std::ssize(stack) > first + 1) {
                sort_stably(std::ranges::subrange(stack.begin() + first, stack.end()),
                            [](const auto& a, const auto& b) { return comes_before(a.first, b.first); });
            }
        }
    }
    function.blocks.assign(finished.rbegin(), finished.rend());
    std::uint32_t id = 0;
    for (Block* block : function.blocks) {
        block->id = id++;
        for (Block* target : block->exit.targets) {
            target->predecessors.push_back(block);
        }
    }
}

Block* branch_unless(Program& program, Function& function, Block& block, Expr* condition, Block* otherwise,
                     Location location) {
    Block* next = program.new_block(function, block.order);
    next->inner_order = block.inner_order;
    block.exit = {ExitKind::Branch, condition, {next, otherwise}, nullptr, location};
    return next;
}

} // namespace cudafy::ir
