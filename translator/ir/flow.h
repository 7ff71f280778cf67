// The order of a function's blocks.
#pragma once

#include "ir/program.h"

namespace cudafy::ir {

// Drops unreachable blocks, puts the rest in reverse postorder, and sets their ids and predecessors.
// Every analysis needs that done.
void order_blocks(Function& function);

} // namespace cudafy::ir
