// The order of a function's blocks.
#pragma once

#include "ir/program.h"

#include <algorithm>

namespace cudafy::ir {

// Drops unreachable blocks, puts the rest in reverse postorder, and sets their ids and predecessors.
// Every analysis needs that done.
void order_blocks(Function& function);

// Ends the block with a branch, and gives the block in which it goes on if the condition holds.
Block* branch_unless(Program& program, Function& function, Block& block, Expr* condition, Block* otherwise,
                     Location location);

// Once they are in order, every cycle has such a block.
inline bool goes_back(const Block* block) {
    return std::ranges::any_of(block->exit.targets, [&](const Block* target) { return target->id <= block->id; });
}

} // namespace cudafy::ir
