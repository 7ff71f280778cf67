// Whether a kernel's threads could run in any order, or interleaved in any way, between its barriers.
#pragma once

#include "analysis/ranges.h"

namespace cudafy::ir {

// The condition that no thread plainly writes what another touches. Threads are told apart by `indices`.
Formula are_independent(const Function& kernel, Ranges& ranges, std::span<const Intrinsic> indices);

// Whether it has warp operations, volatile accesses, a loop that an atomic may steer, printing or foreign code, or
// calls a function that shares memory or can fail.
bool must_keep_its_threads(const Function& kernel);

bool has_barrier(const Block* block);
inline bool has_barriers(const Function& kernel) {
    return std::ranges::any_of(kernel.blocks, has_barrier);
}

} // namespace cudafy::ir
