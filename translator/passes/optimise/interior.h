// The part of the work in which the tests of an edge all go one way, as `if (x < width)` and clamped indices do.
#pragma once

#include "ir/program.h"

namespace cudafy::passes {

// The first and the last WorkX, and the same of WorkY.
using Interior = std::array<std::array<ir::Formula, 2>, 2>;

// Makes the function right for that part alone, without those tests.
Interior keep_to_interior(ir::Program& program, ir::Function& function);

// It returns at once, or after noting a fault.
bool only_ends(const ir::Block* block);

} // namespace cudafy::passes
