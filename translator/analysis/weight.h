// How much code there is, for passes that would repeat it.
#pragma once

#include "ir/program.h"

namespace cudafy::ir {

// About one for each operation in the blocks and in all that they call. Nothing if that is over `limit`, or if there is
// a loop among them, recursion, foreign code or a place where threads must meet.
std::optional<int> straight_weight(std::span<Block* const> blocks, int limit);

// Whether four rounds of this code on one thread gain from 16-byte accesses. Heavier code waits for arithmetic rather
// than for memory, and code with a loop reads best if neighbouring threads have neighbouring indices.
bool is_light(std::span<Block* const> blocks);

} // namespace cudafy::ir
