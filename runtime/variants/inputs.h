// The integers of a launch, of which formulas speak.
#pragma once

#include "device/device.h"

#include <cstring>

namespace cudafy::variants {

// Calls `take(index, value)` for each.
void read_inputs(const FunctionInfo& function, const Launch& launch, auto take) {
    for (std::size_t axis = 0; axis < launch.grid.size(); ++axis) {
        take(grid_input + axis, launch.grid[axis]);
        take(block_input + axis, launch.block[axis]);
    }
    std::size_t index = first_argument_input;
    for (const IntegerArgument& integer : function.integers) {
        std::uint64_t bits = 0;
        const std::byte* place = &launch.arguments[launch.offsets[integer.parameter] + integer.offset];
        integer.size == 4 ? std::memcpy(&bits, place, 4) : std::memcpy(&bits, place, integer.size);
        const std::uint32_t spare = 64 - 8 * integer.size;
        take(index++,
             integer.is_signed ? static_cast<std::int64_t>(bits << spare) >> spare : static_cast<std::int64_t>(bits));
    }
}

} // namespace cudafy::variants
