// Writes a function's code for several lanes at once. They run each statement in turn, share what does not differ among
// them, and run one after another only where they take different branches.
#pragma once

#include "optimise/editor.h"

namespace cudafy::passes {

struct Lanes {
    // Each lane's WorkX, and each one's WorkY: variables of the target.
    std::array<std::vector<ir::Variable*>, 2> work;
    // Loops are unrolled no further than this.
    std::uint32_t most_unrolling = UINT32_MAX;
};

// Gives the first of the blocks that it adds to the target, or null if the lanes cannot run together. The source has
// the target's first parameters, and its checks are exposed.
ir::Block* jam(Editor& target, const ir::Function& source, const Lanes& lanes);

} // namespace cudafy::passes
