// What a no-overlap variant assumes of its arrays, and the runtime checks at each launch.
#pragma once

#include <algorithm>
#include <cstdint>

namespace cudafy {

// The alignment with which a struct of this size moves in the fewest accesses. Any array that starts at a whole
// element of an allocation has it. This is part of the module format.
constexpr std::uint32_t wide_alignment(std::uint32_t struct_size) {
    constexpr std::uint32_t widest_access = 16;
    return std::clamp(struct_size & (0U - struct_size), 1U, widest_access);
}

} // namespace cudafy
