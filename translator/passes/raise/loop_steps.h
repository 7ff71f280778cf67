// Finds the assignments that belong in the head of a `for`.
#pragma once

#include "ir/program.h"

namespace cudafy::passes {

// Gives the step of each such loop a block of its own, and orders the blocks.
std::set<const ir::Block*> separate_steps(ir::Program& program, ir::Function& function);

} // namespace cudafy::passes
